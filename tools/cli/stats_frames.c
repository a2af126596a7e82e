#include "frames_output.h"
#include "results.h"

/* The log keeps no sites, so a name has one in a frame only if it has no other in the capture. */
#define MANY_SITES UINT32_MAX

typedef struct frame_statistics {
    frame_analysis frames;
    live_report live;
    zone_table *zones;
    pool_order order;
    uint32_t *sites; /* by name, plus 1 */
    size_t site_count, site_capacity;
} frame_statistics;

static void take(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    frame_statistics *run = whole->context;
    EXTEND(run->sites, run->site_count, run->site_capacity, whole->names->count);
    for (const capture_event *event = events; event < events + count; event++)
        if (event->kind == EVENT_ZONE_START || event->kind == EVENT_SPAN) {
            uint32_t *site = &run->sites[event->name];
            *site = *site == 0 || *site == event->site + 1 ? event->site + 1 : MANY_SITES;
        }
    frames_take(&run->frames, thread->index, events, count);
    if (whole->is_live)
        live_poll(&run->live);
}

/* A zone that crosses an edge of the frame counts, as cut, for its part inside. */
static void add_frame(frame_statistics *run, const frame *one)
{
    statistics *stats = run->zones->stats;
    log_window window = frame_window(one);
    log_reader reader = log_open(&run->frames.intake.log, one->thread, &window);
    capture_event event = {window.start, one->name, .kind = EVENT_ZONE_START, .flags = one->flags};
    size_t depth = 0;
    for (bool has_event = window.is_zone || log_read(&reader, &event); has_event;
         has_event = log_read(&reader, &event)) {
        depth += (size_t)depth_step(&event);
        if (event.kind == EVENT_ZONE_START || event.kind == EVENT_ZONE_END || event.kind == EVENT_SPAN)
            statistics_take(stats, one->thread, &event, 1);
    }
    event = (capture_event){window.end, .kind = EVENT_ZONE_END, .flags = window.is_zone ? 0 : EVENT_CLIPPED};
    for (; depth > 0; depth--)
        statistics_take(stats, one->thread, &event, 1);
}

static void print_frame(void *context, const frame *one)
{
    frame_statistics *run = context;
    zone_table *zones = run->zones;
    if (zones->rows.out == NULL) {
        zones->name_width = capture_site_count(zones->whole) > 0 ? -WIDEST_NAME : 0;
        begin_zone_table(zones);
    }
    add_frame(run, one);
    if (one->thread >= zones->stats->thread_count)
        return;
    size_t count;
    ranked *pools = statistics_sorted_thread_pools(zones->stats, one->thread, run->order, &count);
    for (size_t i = 0; i < count; i++) {
        zone_pool *pool = &zones->stats->pools[pools[i].index];
        pool->has_many_sites = run->sites[pool->name] == MANY_SITES;
        pool->site = pool->has_many_sites ? NO_SITE : run->sites[pool->name] - 1;
    }
    print_zone_rows(zones, pools, count, one->duration, one->number);
    free(pools);
    statistics_empty_thread_pools(zones->stats, one->thread);
}

int print_frame_statistics(capture *whole, zone_table *zones, const frame_rule *rule, pool_order order)
{
    frame_statistics run = {{.whole = whole, .rule = *rule},
                            {&run.frames, .list = print_frame, .context = &run},
                            zones,
                            order,
                            .sites = NULL};
    whole->read_faster = NULL;
    whole->receive = take;
    whole->context = &run;
    int status = capture_read(whole);
    frames_update(&run.frames);
    int choice_status = report_frame_choice(&run.frames);
    live_end(&run.live);
    if (zones->rows.out == NULL)
        begin_zone_table(zones);
    frames_free(&run.frames);
    free(run.sites);
    return status != EXIT_FINE ? status : choice_status;
}
