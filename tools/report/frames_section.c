/* The section of the document with the frame times, and why the worst frames were slow. */
#include "document.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_GROWN_ZONES = 8 };

static void put_frame_times(document *data, series *times, uint64_t frame_count)
{
    series_finish(times);
    put_list(data, "points");
    for (size_t i = 0; i < times->count; i++) {
        const series_point *point = &times->points[i];
        put_list(data, NULL);
        put_time(data, NULL, point->time);
        put_real(data, NULL, point->max);
        put_count(data, NULL, point->number);
        put_count(data, NULL, point->thread);
        put_count(data, NULL, point->count);
        end_list(data);
    }
    end_list(data);
    if (times->count < frame_count)
        note_omission(data,
                      "The chart has %zu bars for %" PRIu64
                      " frames. Each is the slowest of its stretch of time.",
                      times->count, frame_count);
}

static void put_growth(document *data, frame_analysis *frames, const frame *slow)
{
    size_t budget = budget_of(data, FRAME_LIST_BUDGET), count;
    zone_growth *grown = frame_growth(frames, slow, &count);
    put_count(data, "grownCount", count);
    put_list(data, "grown");
    for (size_t i = 0; i < count && i < MOST_GROWN_ZONES && within(data, budget); i++) {
        put_object(data, NULL);
        put_name(data, "name", name_of(frames->names, grown[i].zone->name));
        put_count(data, "growth", grown[i].growth);
        put_count(data, "self", grown[i].zone->self);
        put_count(data, "typicalSelf", grown[i].typical_self);
        put_count(data, "calls", grown[i].zone->calls);
        put_count(data, "typicalCalls", grown[i].typical_calls);
        end_object(data);
    }
    end_list(data);
    free(grown);
}

static void put_frame_variables(document *data, const frame_analysis *frames, const frame *slow)
{
    size_t budget = budget_of(data, FRAME_LIST_BUDGET);
    put_count(data, "variableCount", slow->variable_count);
    put_list(data, "variables");
    for (size_t i = 0; i < slow->variable_count && within(data, budget); i++) {
        const frame_variable *variable = &slow->variables[i];
        const name_history *history = &frames->history[variable->name];
        put_object(data, NULL);
        put_name(data, "name", name_of(frames->names, variable->name));
        put_value(data, "last", variable->values.last);
        if (history->value_count > 0)
            put_real(data, "mean", history->value_sum / (double)history->value_count);
        end_object(data);
    }
    end_list(data);
}

static void put_marks(document *data, const frame_analysis *frames, const frame *slow)
{
    size_t budget = budget_of(data, FRAME_LIST_BUDGET);
    put_count(data, "markCount", slow->mark_count);
    put_list(data, "marks");
    for (size_t i = 0; i < slow->mark_count && within(data, budget); i++) {
        put_object(data, NULL);
        put_name(data, "name", name_of(frames->names, slow->marks[i].name));
        put_count(data, "count", slow->marks[i].count);
        end_object(data);
    }
    end_list(data);
}

static void put_worst_frame(document *data, frame_analysis *frames, const frame *slow)
{
    put_object(data, NULL);
    put_count(data, "number", slow->number);
    put_count(data, "thread", slow->thread);
    put_time(data, "start", slow->start);
    put_count(data, "duration", slow->duration);
    put_count(data, "isCut", slow->flags != 0);
    put_growth(data, frames, slow);
    put_frame_variables(data, frames, slow);
    put_marks(data, frames, slow);
    end_object(data);
}

void put_frames(document *data, report *page)
{
    frame_analysis *frames = &page->frames;
    uint64_t count = frames->durations.count + frames->cut_count;
    put_object(data, "frames");
    put_count(data, "count", count);
    put_count(data, "median", frames_percentile(frames, 50));
    put_count(data, "p99", frames_percentile(frames, 99));
    put_count(data, "spikeTime", frames_spike_time(frames));
    put_count(data, "spikeCount", frames_spike_count(frames));
    put_frame_times(data, &page->frame_times, count);
    put_list(data, "worst");
    for (size_t i = 0; i < frames->worst.count; i++)
        put_worst_frame(data, frames, frames->worst.frames[i]);
    end_list(data);
    end_object(data);
}
