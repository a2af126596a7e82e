#include "parts.h"

#include <math.h>
#include <stdlib.h>

/* What a browser unpacks in well under a second, however small it packs. */
static const double MOST_EVENTS = 8000000, MOST_NAMES = 300000, MOST_THREADS = 100000,
                    MOST_TEXT_SIZE = 32 << 20;
enum { MOST_LISTED_FRAMES = 2000000 };

enum { FIRST_ALLOWANCE = 1500000, ALLOWANCE_A_FRAME = 30, ALLOWANCE_A_LEADING_NAME = 100 };

/* One try at what the page might hold. */
typedef struct detail {
    packed_events *events; /* the report's, or `fewer` */
    packed_events fewer;
    bool is_rounded;
    thinning plan;
    frame_listing frames;
    document data;
} detail;

static void put_event_counts(document *data, const char *key, const packed_events *events)
{
    put_object(data, key);
    put_count(data, "event", events->count);
    put_count(data, "zone", events->counts[EVENT_ZONE_START]);
    put_count(data, "span", events->counts[EVENT_SPAN]);
    put_count(data, "mark", events->counts[EVENT_MARK]);
    put_count(data, "wait", events->counts[EVENT_WAIT]);
    put_count(data, "drop", events->counts[EVENT_DROPPED]);
    put_count(data, "value", events->counts[EVENT_VARIABLE]);
    end_object(data);
}

static void put_windows(document *data, const thinning *plan, uint64_t origin)
{
    put_count(data, "shortest", plan->shortest);
    put_list(data, "windows");
    for (size_t i = 0; i < plan->window_count; i++) {
        const window *kept = &plan->windows[i];
        put_list(data, NULL);
        put_count(data, NULL, kept->start > origin ? kept->start - origin : 0);
        put_count(data, NULL, kept->end - origin);
        put_count(data, NULL, kept->shortest);
        end_list(data);
    }
    end_list(data);
}

static void put_sites(document *data, const capture *whole)
{
    size_t budget = budget_of(data, SITES_BUDGET);
    size_t count = whole->options->is_by_site ? 0 : capture_site_count(whole); /* the labels have them */
    uint32_t number = 1;
    put_list(data, "sites");
    for (; number <= count && within(data, budget); number++) {
        name_site site = capture_site_of(whole, number);
        if (!data->has_name[site.name] || site.file == EMPTY_NAME)
            continue;
        put_list(data, NULL);
        put_count(data, NULL, site.name);
        put_name(data, NULL, site.file);
        put_count(data, NULL, site.line);
        end_list(data);
    }
    end_list(data);
    if (number <= count)
        note_omission(data, "Files and lines are given for the first %u of %zu sites.", number - 1, count);
}

static uint64_t used_name_count(const packed_events *events)
{
    uint64_t count = 0;
    for (size_t i = 0; i < events->name_count; i++)
        count += events->uses_name[i];
    return count;
}

/* How many times too much they are for a browser, if that is over 1. */
static double unpacking_load(const packed_events *events)
{
    return fmax(fmax((double)events->count / MOST_EVENTS, (double)used_name_count(events) / MOST_NAMES),
                fmax((double)events->columns[TEXTS].size / MOST_TEXT_SIZE,
                     (double)events->thread_count / MOST_THREADS));
}

static uint64_t packed_size(const column *columns, size_t count)
{
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += columns[i].packed_size;
    return size;
}

typedef struct detail_job {
    report *page;
    const capture *whole;
    const document *summary;
    uint64_t room;
    output *out;
} detail_job;

static void write_document(const detail_job *job, detail *tried)
{
    document *data = &tried->data;
    const packed_events *events = tried->events;
    uint64_t unit = tried->frames.unit, origin = job->page->origin;
    document_open(data, &job->page->names, job->summary);
    put_count(data, "unit", unit);
    put_count(data, "isRounded", tried->is_rounded);
    put_count(data, "baseTime", events->count > 0 ? events->base_time * unit - origin : 0);
    put_event_counts(data, "captured", &job->page->events);
    put_event_counts(data, "held", events);
    put_windows(data, &tried->plan, origin);
    list_frames(&tried->frames, job->page, data);
    for (uint32_t name = 0; name < events->name_count; name++)
        data->has_name[name] |= events->uses_name[name];
    put_sites(data, job->whole);
    data->cut_text_count += job->page->events.cut_text_count;
    document_close(data);
}

/* Prints the detail if it fits, and frees it. Returns how much of the room it needs, which fits up to 1. */
static double try_detail(const detail_job *job, detail *tried)
{
    static const char *const event_columns[EVENT_COLUMN_COUNT] = {"kinds", "gaps", "details", "texts"};
    static const char *const frame_columns[FRAME_COLUMN_COUNT] = {"frameTimes", "frameNotes", "frameGrowth",
                                                                  "frameVerdicts"};
    uint64_t size = packed_size(tried->events->columns, EVENT_COLUMN_COUNT);
    double load = fmax(unpacking_load(tried->events), (double)size / (double)job->room);
    if (load <= 1) {
        tried->frames.wanted = &tried->plan;
        write_document(job, tried);
        packed_events_finish(tried->events); /* which went on while the frames were explained */
        size = packed_size(tried->events->columns, EVENT_COLUMN_COUNT) +
               packed_size(tried->frames.columns, FRAME_COLUMN_COUNT) + tried->data.text.packed_size;
        load = fmax((double)size / (double)job->room, (double)tried->data.text.size / MOST_TEXT_SIZE);
        if (load <= 1) {
            column_print(&tried->data.text, "detail", job->out);
            for (size_t i = 0; i < EVENT_COLUMN_COUNT; i++)
                column_print(&tried->events->columns[i], event_columns[i], job->out);
            for (size_t i = 0; i < FRAME_COLUMN_COUNT; i++)
                column_print(&tried->frames.columns[i], frame_columns[i], job->out);
        }
        document_free(&tried->data);
        for (size_t i = 0; i < FRAME_COLUMN_COUNT; i++)
            column_free(&tried->frames.columns[i]);
    }
    packed_events_free(&tried->fewer);
    return load;
}

/* The mean time between a thread's events, or an eighth of a typical frame, but at least the clock's step. */
static uint64_t coarsest_unit(const detail_job *job)
{
    report *page = job->page;
    uint64_t active = statistics_active_time(&page->stats), length = page->last_time - page->first_time;
    uint64_t unit = (active > length ? active : length) / (page->events.count + 1);
    if (page->frames.durations.count > 0 && frames_percentile(&page->frames, 50) / 8 < unit)
        unit = frames_percentile(&page->frames, 50) / 8;
    unit = unit < NS_PER_SECOND ? unit : NS_PER_SECOND;
    return unit > job->whole->time_step ? unit : job->whole->time_step;
}

/* Tries every event, with times ever coarser. */
static bool print_everything(const detail_job *job)
{
    packed_events *all = &job->page->events;
    if (unpacking_load(all) > 1 || frame_total(&job->page->frames) > MOST_LISTED_FRAMES)
        return false;
    if (try_detail(job, &(detail){.events = all, .frames = {.unit = 1, .most = MOST_LISTED_FRAMES}}) <= 1)
        return true;
    packed_events_finish(all);
    if (all->columns[KINDS].packed_size + all->columns[TEXTS].packed_size > job->room)
        return false;
    for (uint64_t unit = 10, coarsest = coarsest_unit(job); unit <= coarsest; unit *= 10) {
        detail tried = {.events = &tried.fewer, .frames = {.unit = unit, .most = MOST_LISTED_FRAMES}};
        tried.is_rounded = round_events(&tried.fewer, all, unit);
        if (try_detail(job, &tried) <= 1)
            return true;
    }
    return false;
}

/* Tries ever fewer events. An allowance of 0 keeps none, which fits. */
static void print_selection(const detail_job *job)
{
    report *page = job->page;
    packed_events_finish(&page->events);
    size_t name_count;
    ranked *pools = statistics_sorted_pools(&page->stats, BY_TOTAL, &name_count);
    uint32_t *leading = allocate(name_count + 1, sizeof *leading);
    for (size_t i = 0; i < name_count; i++)
        leading[i] = page->stats.pools[pools[i].index].name;
    free(pools);

    /* An item is mostly two events, and the frames and the long calls need room too. */
    double event_size =
        (double)packed_size(page->events.columns, EVENT_COLUMN_COUNT) / (double)(page->events.count + 1);
    uint64_t allowance = (uint64_t)fmin(FIRST_ALLOWANCE, (double)job->room / (3.5 * event_size + 0.01));
    for (double load = 2; load > 1; allowance = (uint64_t)((double)allowance * 0.7 / fmax(1, load))) {
        uint64_t most_leading = allowance / ALLOWANCE_A_LEADING_NAME;
        detail tried = {.events = &tried.fewer,
                        .plan = {.allowance = allowance,
                                 .first_time = page->first_time,
                                 .last_time = page->last_time,
                                 .leading_names = leading,
                                 .leading_count = name_count < most_leading ? name_count : most_leading},
                        .frames = {.unit = 1, .most = allowance / ALLOWANCE_A_FRAME}};
        choose_windows(&tried.plan, page, tried.frames.most);
        thin_events(&tried.fewer, &page->events, &tried.plan);
        load = try_detail(job, &tried);
        free(tried.plan.windows);
    }
    free(leading);
}

void print_detail(report *page, const capture *whole, const document *summary, uint64_t room, output *out)
{
    detail_job job = {page, whole, summary, room, out};
    if (!print_everything(&job))
        print_selection(&job);
}
