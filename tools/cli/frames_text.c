#include "frames_output.h"
#include "result_cells.h"

#include "tools/base/units.h"

#include <inttypes.h>
#include <stdlib.h>

/* Growth below this part of the greatest is noise. */
enum { NOISE_DIVISOR = 50, MOST_IN_A_LINE = 12 };

static void put_name(output *out, const frame_analysis *frames, uint32_t name)
{
    output_name(out, name_of(frames->names, name));
}

void describe_frame_times(output *out, frame_analysis *frames)
{
    uint64_t count = frames->durations.count;
    output_format(out, "%" PRIu64 " frame%s: median %s, p90 %s, p99 %s, max %s", count, plural(count),
                  format_duration(frames_percentile(frames, 50)).text,
                  format_duration(frames_percentile(frames, 90)).text,
                  format_duration(frames_percentile(frames, 99)).text, format_duration(frames->max).text);
}

static void print_summary(output *out, frame_analysis *frames)
{
    uint64_t count = frames->durations.count, spikes = frames_spike_count(frames);
    if (count > 0) {
        describe_frame_times(out, frames);
        output_format(out, " (min %s, mean %s)\n", format_duration(frames->min).text,
                      format_duration(frames->total / count).text);
        output_format(out, "%" PRIu64 " of them took more than %g x the median.\n", spikes, SPIKE_FACTOR);
    }
    if (frames->cut_count > 0)
        output_format(out, "%" PRIu64 " %sframe%s cut short by the end of the capture, --start or --end%s.\n",
                      frames->cut_count, count > 0 ? "more " : "", frames->cut_count == 1 ? " is" : "s are",
                      count > 0 ? ", and not counted" : "; none is whole");
}

static void put_identity(output *out, const frames_view *view, const frame *slow)
{
    output_format(out, "Frame %" PRIu64 " of ", slow->number);
    output_thread(out, view->whole, slow->thread);
    output_format(out, ", at %s", format_time(slow->start).text);
}

static void put_headline(output *out, const frames_view *view, const frame *slow)
{
    uint64_t median = frames_percentile(view->frames, 50);
    put_identity(out, view, slow);
    output_format(out, ", took %s%s", slow->flags != 0 ? "at least " : "",
                  format_duration(slow->duration).text);
    if (median > 0)
        output_format(out, ", %.1f x the median", (double)slow->duration / (double)median);
    if (slow->flags != 0)
        output_text(out, slow->flags & EVENT_UNFINISHED ? " (unfinished)" : " (clipped)");
}

static void put_culprit(output *out, const frame_analysis *frames, const zone_growth *culprit)
{
    put_name(out, frames, culprit->zone->name);
    if (culprit->zone->parent != NO_NAME) {
        output_text(out, ", in ");
        put_name(out, frames, culprit->zone->parent);
    } else {
        output_text(out, " itself, outside its zones");
    }
    output_format(out, ", +%s", format_duration(culprit->growth).text);
    if (culprit->typical_calls == 0 && frames->durations.count > 0)
        output_text(out, "; a typical frame has none");
    else if (culprit->typical_calls > 0 && culprit->zone->calls >= 2 * culprit->typical_calls)
        output_format(out, "; %" PRIu64 " calls, where a typical frame has %" PRIu64, culprit->zone->calls,
                      culprit->typical_calls);
}

void describe_spike(output *out, const frames_view *view, const frame *slow)
{
    put_headline(out, view, slow);
    size_t count;
    zone_growth *grown = frame_growth(view->frames, slow, &count);
    if (count > 0) {
        output_text(out, ": ");
        put_culprit(out, view->frames, grown);
    }
    free(grown);
}

static void print_growth(output *out, const frames_view *view, const frame *slow)
{
    static const table_column columns[] = {{"", "growth", 11}, {"", "self", 9},    {"", "typical", 9},
                                           {"", "calls", 7},   {"", "typical", 7}, {"", "zone", 0}};
    size_t count;
    zone_growth *grown = frame_growth(view->frames, slow, &count);
    table rows;
    if (count > 0) {
        output_text(out, slow->duration > frames_spike_time(view->frames) ? "  Culprit: " : "  Grew most: ");
        put_culprit(out, view->frames, grown);
        output_text(out, "\n");
        table_begin(&rows, out, FORMAT_TEXT, columns, COUNT_OF(columns));
    } else {
        output_text(out, "  No zone took longer than in a typical frame.\n");
    }
    for (size_t i = 0; i < count && i < view->zone_limit && grown[i].growth >= grown->growth / NOISE_DIVISOR;
         i++) {
        table_duration(&rows, grown[i].growth);
        table_duration(&rows, grown[i].zone->self);
        table_duration(&rows, grown[i].typical_self);
        table_count(&rows, grown[i].zone->calls);
        table_count(&rows, grown[i].typical_calls);
        table_known_name(&rows, view->frames->names, grown[i].zone->name);
    }
    free(grown);
}

/* Opens item `index` of a labelled line. Once it returns false, the line has been ended. */
static bool next_item(output *out, const char *label, size_t index, size_t count, size_t limit)
{
    if (index < count && index < limit) {
        output_text(out, index == 0 ? label : "; ");
        return true;
    }
    if (count > limit)
        output_format(out, "; and %zu more", count - limit);
    output_text(out, count > 0 ? "\n" : "");
    return false;
}

static void print_variables(output *out, const frame_analysis *frames, const frame *slow)
{
    for (size_t i = 0; next_item(out, "  Variables: ", i, slow->variable_count, MOST_IN_A_LINE); i++) {
        const variable_summary *values = &slow->variables[i].values;
        const name_history *usual = &frames->history[slow->variables[i].name];
        put_name(out, frames, slow->variables[i].name);
        output_format(out, " = %s", format_value(values->last.type, values->last.number).text);
        if (values->count > 1)
            output_format(out, ", the last of %" PRIu64 " from %s to %s", values->count,
                          format_value(values->min.type, values->min.number).text,
                          format_value(values->max.type, values->max.number).text);
        if (usual->value_count > 1)
            output_format(out, " (mean %g)", usual->value_sum / (double)usual->value_count);
    }
}

static void print_metadata(output *out, const frame_analysis *frames, const frame *slow)
{
    for (size_t i = 0; next_item(out, "  Marks: ", i, slow->mark_count, MOST_IN_A_LINE); i++) {
        put_name(out, frames, slow->marks[i].name);
        if (slow->marks[i].count > 1)
            output_format(out, ", %" PRIu64 " times", slow->marks[i].count);
    }
    if (slow->wait > 0)
        output_format(out, "  Off the CPU for %s.\n", format_duration(slow->wait).text);
    if (slow->dropped_events > 0)
        output_format(out, "  The recorder dropped %" PRIu64 " event%s here.\n", slow->dropped_events,
                      plural(slow->dropped_events));
}

static void print_other_work(output *out, const frames_view *view, const frame *slow)
{
    size_t count;
    other_work *work = frame_other_work(view->frames, slow, &count);
    for (size_t i = 0; i < count && i < view->zone_limit && work[i].self >= work->self / NOISE_DIVISOR; i++) {
        output_format(out, "%s%11s  ", i == 0 ? "  Meanwhile, by self time:\n" : "",
                      format_duration(work[i].self).text);
        put_name(out, view->frames, work[i].name);
        if (work[i].calls > 1)
            output_format(out, ", %" PRIu64 " calls,", work[i].calls);
        output_text(out, " in ");
        output_thread(out, view->whole, work[i].thread);
        output_text(out, "\n");
    }
    if (slow->unlogged_below > 0 && has_several_threads(view->whole))
        output_format(
            out,
            "  Other threads' zones shorter than %s may be missing; --start and --end bring them back.\n",
            format_duration(slow->unlogged_below).text);
    free(work);
}

/* A hung thread records nothing, so its frame may look short. Only the other threads show the silence. */
static void print_unfinished(output *out, const frames_view *view, const frame *open)
{
    put_identity(out, view, open);
    output_format(out, ", is unfinished: after %s its thread's events stop inside ",
                  format_duration(open->duration).text);
    put_name(out, view->frames, open->stopped_in);
    uint64_t silence = view->frames->last_time - (open->start + open->duration);
    if (silence > 0)
        output_format(out, ", while other threads go on for %s", format_duration(silence).text);
    output_text(out, ".\n");
}

void print_frames_text(const frames_view *view)
{
    output *out = standard_output();
    frame_analysis *frames = view->frames;
    print_summary(out, frames);
    for (size_t i = 0; i < frames->unfinished.count; i++)
        print_unfinished(out, view, frames->unfinished.frames[i]);
    for (size_t i = 0; i < frames->worst.count; i++) {
        const frame *slow = frames->worst.frames[i];
        output_text(out, "\n");
        put_headline(out, view, slow);
        output_text(out, "\n");
        print_growth(out, view, slow);
        print_variables(out, frames, slow);
        print_metadata(out, frames, slow);
        print_other_work(out, view, slow);
    }
}
