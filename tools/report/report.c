#include "report.h"

#include <math.h>
#include <stdlib.h>

enum { FRAME_POINTS = 4096, VARIABLE_POINTS = 512 };

void report_init(report *page)
{
    *page = (report){.frames = {.worst_limit = REPORT_WORST_FRAMES},
                     .frame_times.limit = FRAME_POINTS,
                     .first_time = UINT64_MAX};
    page->frames.names = page->stats.names = page->tree.names = &page->names;
    for (size_t i = 0; i < REPORT_VARIABLES; i++)
        page->variables[i].limit = VARIABLE_POINTS;
}

static void plot_variable(report *page, unsigned thread, const capture_event *variable)
{
    uint32_t index = statistics_variable(&page->stats, thread, variable->name);
    if (index >= REPORT_VARIABLES)
        return;
    double number = value_as_double(variable->type, variable->value);
    if (isfinite(number))
        series_add(&page->variables[index], (series_point){1, number, number, variable->time, 0, thread});
    else
        page->unplottable_count++;
}

void report_take(report *page, unsigned thread, const capture_event *events, size_t count)
{
    statistics_take(&page->stats, thread, events, count);
    tree_take(&page->tree, thread, events, count);
    frames_take(&page->frames, thread, events, count);
    for (const capture_event *event = events; event < events + count; event++) {
        if (event->kind == EVENT_VARIABLE)
            plot_variable(page, thread, event);
        /* A checkpoint or a thread's name may stand long before the first thing that happens. */
        if (event->time < page->first_time && event->kind != EVENT_CHECKPOINT &&
            event->kind != EVENT_THREAD_NAME)
            page->first_time = event->time;
    }
    if (events[count - 1].time > page->last_time)
        page->last_time = events[count - 1].time;
}

void report_free(report *page)
{
    frames_free(&page->frames);
    statistics_free(&page->stats);
    tree_free(&page->tree);
    name_table_free(&page->names);
    free(page->frame_times.points);
    for (size_t i = 0; i < REPORT_VARIABLES; i++)
        free(page->variables[i].points);
}
