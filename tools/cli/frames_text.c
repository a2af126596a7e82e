#include "frames_output.h"
#include "results.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_IN_A_LINE = 12, MOST_FINDINGS = 8, OFF_CPU_DIVISOR = 100 /* of a frame: less is not told */ };

static void print_finding(void *context, const frame_finding *found)
{
    output_text(context, found->is_detail ? "  " : "");
    output_escaped(context, found->words.buffer, found->words.used, ESCAPE_NAME);
    output_text(context, "\n");
}

void print_findings(frame_analysis *frames)
{
    tell_findings(frames, MOST_FINDINGS, print_finding, standard_output());
}

static void put_headline(output *out, const frame_analysis *frames, const frame *slow)
{
    output_format(out, "Frame %" PRIu32 " of ", slow->number);
    output_thread(out, frames->whole, slow->thread);
    output_format(out, ", at %s, ", format_time(slow->start).text);
    describe_length(out, slow);
}

static void put_culprit(output *out, const char *label, const frame_analysis *frames, const frame *slow,
                        const frame_explanation *found)
{
    output words = {0};
    if (found->cause.kind != CAUSE_UNKNOWN)
        describe_culprit(&words, frames, slow, found, "a typical frame");
    output_words(out, label, &words, "");
}

void describe_spike(output *out, const frames_view *view, const frame *slow)
{
    put_headline(out, view->frames, slow);
    frame_explanation found = explain_frame(view->frames, slow);
    put_culprit(out, ": ", view->frames, slow, &found);
}

static void print_growth_row(table *rows, const name_table *names, const frame *slow,
                             const name_growth *grown)
{
    table_growth(rows, grown->growth);
    table_duration(rows, grown->now.total);
    table_duration(rows, grown->typical.total);
    table_count(rows, grown->now.calls);
    table_count(rows, grown->typical.calls);
    uint32_t name = name_in_frame(slow, grown->name);
    if (name != NO_NAME)
        table_known_name(rows, names, name);
    else
        table_word(rows, "(no zone)");
}

static void print_growth(output *out, const frames_view *view, const frame *slow,
                         const frame_explanation *found)
{
    static const table_column columns[] = {{"", "growth", 12}, {"", "time", 9},    {"", "typical", 9},
                                           {"", "calls", 7},   {"", "typical", 7}, {"", "zone", 0}};
    if (found->typical == slow) {
        output_text(out, "  It is the median frame there, so nothing grew.\n");
        return;
    }
    if (found->typical != NULL)
        output_format(out, "  Against frame %" PRIu32 ", a typical one, it %s %s:\n", found->typical->number,
                      found->lost < 0 ? "saved" : "lost", format_duration((uint64_t)llabs(found->lost)).text);
    else
        output_text(out, "  There is no good frame to compare it with, so all of its time counts:\n");
    size_t count;
    int64_t rest;
    const name_growth *grown =
        explain_notable_names(view->frames, slow, found, view->zone_limit, &count, &rest);
    table rows;
    table_begin(&rows, out, FORMAT_TEXT, columns, COUNT_OF(columns));
    for (size_t i = 0; i < count; i++)
        print_growth_row(&rows, view->frames->whole->names, slow, &grown[i]);
    if (rest == 0)
        return;
    table_growth(&rows, rest);
    while (rows.column + 1 < COUNT_OF(columns))
        table_blank(&rows);
    table_word(&rows, "(all others)");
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

static void print_variables(output *out, frame_analysis *frames, const frame *slow)
{
    size_t count;
    frame_item *variables = frame_items(frames, slow, EVENT_VARIABLE, &count);
    for (size_t i = 0; next_item(out, "  Variables: ", i, count); i++) {
        const variable_summary *values = &variables[i].values;
        output_name(out, name_label(frames->whole->names, variables[i].name));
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

static void print_metadata(output *out, frame_analysis *frames, const frame *slow, uint64_t off_cpu)
{
    size_t count;
    frame_item *marks = frame_items(frames, slow, EVENT_MARK, &count);
    for (size_t i = 0; next_item(out, "  Marks: ", i, count); i++) {
        output_name(out, name_of(&frames->intake.marks, marks[i].name));
        if (marks[i].values.count > 1)
            output_format(out, ", %" PRIu64 " times", marks[i].values.count);
    }
    free(marks);
    if (off_cpu > busy_time(slow) / OFF_CPU_DIVISOR)
        output_format(out, "  Off the CPU for %s.\n", format_duration(off_cpu).text);
    if (slow->dropped_events > 0)
        output_format(out, "  The recorder dropped %" PRIu64 " event%s here.\n", slow->dropped_events,
                      plural(slow->dropped_events));
}

void print_explanations(const frames_view *view, bool follows_findings)
{
    output *out = standard_output();
    frame_analysis *frames = view->frames;
    for (size_t i = 0; i < frames->worst_count; i++) {
        const frame *slow = frames->worst[i];
        frame_explanation found = explain_frame(frames, slow);
        output_text(out, follows_findings || i > 0 ? "\n" : "");
        put_headline(out, frames, slow);
        put_culprit(out, slow->is_spike || is_frame_slow(slow) ? "\n  Culprit: " : "\n  Grew most: ", frames,
                    slow, &found);
        output_text(out, "\n");
        print_growth(out, view, slow, &found);
        print_variables(out, frames, slow);
        print_metadata(out, frames, slow, found.off_cpu);
        output words = {0};
        describe_other_threads(&words, frames, slow, view->zone_limit);
        output_words(out, "  Meanwhile ", &words, ".\n");
    }
}
