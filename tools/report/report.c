#include "report.h"

enum { WORST_FRAMES = 20, MOST_PATHS = 1 << 17 };

/* A capture that starts later than this is on some clock of the machine's, whose zero means nothing. */
#define LATEST_OWN_START (1000 * NS_PER_SECOND)

void report_init(report *page)
{
    *page = (report){.frames.worst_limit = WORST_FRAMES,
                     .tree = {.root_limit = USUAL_THREADS, .node_limit = MOST_PATHS},
                     .first_time = UINT64_MAX};
    page->stats.names = page->tree.names = &page->names;
}

static void widen_time(report *page, const capture_event *events, size_t count)
{
    if (events[count - 1].time > page->last_time)
        page->last_time = events[count - 1].time;
    /* A checkpoint or a thread's name may stand long before the first thing that happens. */
    const capture_event *first = events;
    while (first < events + count && (first->kind == EVENT_CHECKPOINT || first->kind == EVENT_THREAD_NAME))
        first++;
    if (first < events + count && first->time < page->first_time)
        page->first_time = first->time;
}

void report_take(report *page, unsigned thread, const capture_event *events, size_t count)
{
    frames_take(&page->frames, thread, events, count);
    if (!is_chosen_thread(page->frames.whole->options, thread))
        return; /* it may still be the cause of a slow frame */
    statistics_take(&page->stats, thread, events, count);
    tree_take(&page->tree, thread, events, count);
    pack_events(&page->events, thread, events, count);
    widen_time(page, events, count);
}

void report_finish(report *page)
{
    packed_events_end(&page->events);
    frames_finish(&page->frames);
    if (page->events.counts[EVENT_SPAN] > 0 && page->events.first_span_start < page->first_time)
        page->first_time = page->events.first_span_start;
    if (page->first_time > page->last_time)
        page->first_time = page->last_time;
    page->origin = page->first_time < LATEST_OWN_START ? 0 : page->first_time / NS_PER_SECOND * NS_PER_SECOND;
}

void report_free(report *page)
{
    frames_free(&page->frames);
    statistics_free(&page->stats);
    tree_free(&page->tree);
    packed_events_free(&page->events);
    name_table_free(&page->names);
}
