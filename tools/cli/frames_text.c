#include "frames_output.h"
#include "results.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Other threads' work below this part of the frame is not worth a line. */
enum { TRIFLE_DIVISOR = 10, MOST_IN_A_LINE = 12, MOST_FINDINGS = 8 };

/* Frees the words. */
static void put_words(output *out, const char *before, output *words, const char *after)
{
    output_text(out, before);
    output_escaped(out, words->buffer, words->used, ESCAPE_NAME);
    output_text(out, after);
    free(words->buffer);
}

static void put_name(output *out, const frame_analysis *frames, uint32_t name)
{
    output_name(out, name_label(frames->names, name));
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
    uint64_t count = frames->durations.count;
    if (count > 0) {
        describe_frame_times(out, frames);
        output_format(out, " (min %s, mean %s)\n", format_duration(frames->min).text,
                      format_duration(frames->total / count).text);
    }
    if (frames->cut_count > 0)
        output_format(out, "%" PRIu64 " %sframe%s cut short by the end of the capture, --start or --end%s.\n",
                      frames->cut_count, count > 0 ? "more " : "", frames->cut_count == 1 ? " is" : "s are",
                      count > 0 ? ", and not counted" : "; none is whole");
}

static void print_findings(output *out, const frame_analysis *frames)
{
    for (size_t i = 0; i < frames->change_count && i < MOST_FINDINGS; i++) {
        output words = {0};
        describe_change(&words, frames, &frames->changes[i]);
        put_words(out, "", &words, ".\n");
    }
    if (frames->change_count > MOST_FINDINGS)
        output_format(out, "--table=changes has all %zu lasting changes.\n", frames->change_count);
    if (frames->durations.count > 0)
        output_format(out, "%" PRIu64 " spike%s took more than %g x the median around %s%s\n",
                      frames->spike_count, plural(frames->spike_count), SPIKE_FACTOR,
                      frames->spike_count == 1 ? "it" : "them", frames->spike_count > 0 ? ":" : ".");
    uint64_t others = frames->spike_count;
    for (size_t i = 0; i < frames->cause_count && i < MOST_FINDINGS; others -= frames->causes[i++].count) {
        output words = {0};
        describe_spike_group(&words, frames, &frames->causes[i]);
        put_words(out, "  ", &words, "\n");
    }
    if (others > 0)
        output_format(out, "  and %" PRIu64 " more\n", others);
}

static void put_identity(output *out, const frames_view *view, const frame *slow)
{
    output_format(out, "Frame %" PRIu32 " of ", slow->number);
    output_thread(out, view->whole, slow->thread);
    output_format(out, ", at %s", format_time(slow->start).text);
}

static void put_headline(output *out, const frames_view *view, const frame *slow)
{
    put_identity(out, view, slow);
    output_format(out, ", took %s%s", slow->flags != 0 ? "at least " : "",
                  format_duration(slow->duration).text);
    if (slow->typical > 0)
        output_format(out, ", %.1f x the median around it", (double)slow->duration / (double)slow->typical);
    if (slow->flags != 0)
        output_text(out, slow->flags & EVENT_UNFINISHED ? " (unfinished)" : " (clipped)");
}

static void put_culprit(output *out, const char *label, const frames_view *view, const frame *slow,
                        const frame_explanation *found)
{
    output words = {0};
    describe_culprit(&words, view->frames, slow, found);
    put_words(out, label, &words, "");
}

void describe_spike(output *out, const frames_view *view, const frame *slow)
{
    put_headline(out, view, slow);
    frame_explanation found = frame_explain(view->frames, slow);
    if (found.count > 0)
        put_culprit(out, ": ", view, slow, &found);
}

static void print_growth(output *out, const frames_view *view, const frame *slow)
{
    static const table_column columns[] = {{"", "growth", 11}, {"", "self", 9},    {"", "typical", 9},
                                           {"", "calls", 7},   {"", "typical", 7}, {"", "longest", 9},
                                           {"", "zone", 0}};
    frame_explanation found = frame_explain(view->frames, slow);
    if (found.count == 0) {
        output_text(out, "  No zone took longer than in a typical frame.\n");
        return;
    }
    put_culprit(out, is_frame_slow(slow) ? "  Culprit: " : "  Grew most: ", view, slow, &found);
    output_text(out, found.is_rough
                         ? "\n  These are estimates; --start and --end around the frame make them exact.\n"
                         : "\n");
    table rows;
    table_begin(&rows, out, FORMAT_TEXT, columns, COUNT_OF(columns));
    for (size_t i = 0; i == 0 || (i < found.notable_count && i < view->zone_limit); i++) {
        const name_growth *grown = &found.grown[i];
        table_duration(&rows, grown->growth);
        table_duration(&rows, grown->now.self);
        table_duration(&rows, grown->typical.self);
        table_count(&rows, grown->now.calls);
        table_count(&rows, grown->typical.calls);
        table_duration(&rows, grown->now.longest);
        uint32_t name = grown->now.name != NO_NAME ? grown->now.name : slow->name;
        if (name != NO_NAME)
            table_known_name(&rows, view->frames->names, name);
        else
            table_word(&rows, "(no zone)");
    }
}

/* Opens item `index` of a labelled line. Once it returns false, the line has been ended. */
static bool next_item(output *out, const char *label, size_t index, size_t count)
{
    if (index < count && index < MOST_IN_A_LINE) {
        output_text(out, index == 0 ? label : "; ");
        return true;
    }
    if (count > MOST_IN_A_LINE)
        output_format(out, "; and %zu more", count - MOST_IN_A_LINE);
    output_text(out, count > 0 ? "\n" : "");
    return false;
}

static void print_variables(output *out, const frame_analysis *frames, const frame *slow)
{
    size_t count;
    frame_item *variables = frame_items(frames, slow, EVENT_VARIABLE, &count);
    for (size_t i = 0; next_item(out, "  Variables: ", i, count); i++) {
        const variable_summary *values = &variables[i].values;
        put_name(out, frames, variables[i].name);
        output_format(out, " = %s", format_value(values->last.type, values->last.number).text);
        if (values->count > 1)
            output_format(out, ", the last of %" PRIu64 " from %s to %s", values->count,
                          format_value(values->min.type, values->min.number).text,
                          format_value(values->max.type, values->max.number).text);
        double usual = variable_nearby(frames, slow, variables[i].name);
        if (!isnan(usual))
            output_format(out, " (%g nearby)", usual);
    }
    free(variables);
}

static void print_metadata(output *out, const frame_analysis *frames, const frame *slow)
{
    size_t count;
    frame_item *marks = frame_items(frames, slow, EVENT_MARK, &count);
    for (size_t i = 0; next_item(out, "  Marks: ", i, count); i++) {
        output_name(out, name_of(&frames->intake.marks, marks[i].name));
        if (marks[i].values.count > 1)
            output_format(out, ", %" PRIu64 " times", marks[i].values.count);
    }
    free(marks);
    if (slow->wait > slow->duration / 100)
        output_format(out, "  Off the CPU for %s.\n", format_duration(slow->wait).text);
    if (slow->dropped_events > 0)
        output_format(out, "  The recorder dropped %" PRIu64 " event%s here.\n", slow->dropped_events,
                      plural(slow->dropped_events));
}

static void print_other_work(output *out, const frames_view *view, const frame *slow)
{
    size_t count;
    name_cost *work = frame_other_work(view->frames, slow, &count, &(uint64_t){0});
    for (size_t i = 0; i < count && i < view->zone_limit && work[i].self >= slow->duration / TRIFLE_DIVISOR;
         i++) {
        output_format(out, "%s%11s  ", i == 0 ? "  Meanwhile, by self time:\n" : "",
                      format_duration(work[i].self).text);
        put_name(out, view->frames, work[i].name);
        if (work[i].calls > 1)
            output_format(out, ", %" PRIu64 " calls,", work[i].calls);
        output_text(out, " in ");
        output_thread(out, view->whole, work[i].thread);
        output_text(out, "\n");
    }
    free(work);
}

/* A hung thread records nothing, so its frame may look short. Only the other threads show the silence. */
static void print_unfinished(output *out, const frames_view *view, const frame *open)
{
    put_identity(out, view, open);
    output_format(out, ", is unfinished: after %s its thread's events stop inside ",
                  format_duration(open->duration).text);
    put_name(out, view->frames, view->frames->threads[open->thread].stopped_in);
    uint64_t silence = view->frames->intake.evidence.last_time - (open->start + open->duration);
    if (silence > 0)
        output_format(out, ", while other threads go on for %s", format_duration(silence).text);
    output_text(out, ".\n");
}

static void print_outside(output *out, const frames_view *view)
{
    size_t count;
    frame *stalls = stalls_outside_frames(view->frames, &count);
    for (size_t i = 0; i < count; i++) {
        bool is_stop = stalls[i].flags != 0;
        if (i >= (is_stop ? MOST_THREADS_IN_TEXT : MOST_FINDINGS))
            continue;
        output_text(out, "Outside the frames, ");
        output_thread(out, view->whole, stalls[i].thread);
        output_format(out, " spends %s from %s, %s ", format_duration(stalls[i].duration).text,
                      format_time(stalls[i].start).text,
                      is_stop ? "and then its events stop inside" : "the largest part in");
        put_name(out, view->frames, stalls[i].name);
        output_text(out, ".\n");
    }
    if (count > MOST_FINDINGS)
        output_format(out, "--table=outside has all %zu such stretches.\n", count);
    free(stalls);
}

void print_frames_text(const frames_view *view)
{
    output *out = standard_output();
    frame_analysis *frames = view->frames;
    print_summary(out, frames);
    print_findings(out, frames);
    size_t unfinished = 0;
    for (size_t i = 0; i < frames->thread_count; i++)
        if (unfinished_frame(&frames->threads[i]) != NULL && ++unfinished <= MOST_THREADS_IN_TEXT)
            print_unfinished(out, view, unfinished_frame(&frames->threads[i]));
    if (unfinished > MOST_THREADS_IN_TEXT)
        output_format(out, "--table=unfinished has all %zu unfinished frames.\n", unfinished);
    print_outside(out, view);
    for (size_t i = 0; i < frames->worst_count; i++) {
        const frame *slow = frames->worst[i];
        output_text(out, "\n");
        put_headline(out, view, slow);
        output_text(out, "\n");
        print_growth(out, view, slow);
        print_variables(out, frames, slow);
        print_metadata(out, frames, slow);
        print_other_work(out, view, slow);
    }
}
