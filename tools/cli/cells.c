#include "results.h"

#include <tprof/listing.h>

#include <inttypes.h>
#include <stdio.h>

/* Whole numbers print several times faster than printf's %f. */
void table_percent(table *rows, double percent)
{
    bool is_text = rows->format == FORMAT_TEXT;
    uint64_t scale = is_text ? 10 : 1000;
    uint64_t scaled = (uint64_t)(percent * (double)scale + 0.5);
    char text[2 * TPROF_MAX_DECIMAL];
    char *point = tprof_list_decimal(text, scaled / scale);
    memcpy(tprof_list_decimal(point, scale + scaled % scale), is_text ? "%" : "\0", 2);
    *point = '.';
    table_number(rows, text, text);
}

void table_variable(table *rows, const variable_summary *values)
{
    table_count(rows, values->count);
    table_value(rows, values->min.type, values->min.number);
    table_value(rows, values->max.type, values->max.number);
    table_value(rows, values->last.type, values->last.number);
}

void table_growth(table *rows, int64_t ns)
{
    char exact[32], readable[64];
    snprintf(exact, sizeof exact, "%" PRId64, ns);
    stpcpy(stpcpy(readable, ns == 0 ? "" : ns > 0 ? "+" : "-"), format_duration((uint64_t)llabs(ns)).text);
    table_number(rows, exact, readable);
}

void table_flag(table *rows, bool is_set, const char *readable)
{
    table_number(rows, is_set ? "true" : "false", is_set ? readable : "");
}

void table_known_name(table *rows, const name_table *names, uint32_t name)
{
    if (name == NO_NAME) {
        table_blank(rows);
        return;
    }
    name_text text = rows->format == FORMAT_TEXT ? name_label(names, name) : name_of(names, name);
    table_name(rows, text.bytes, text.size, 0);
}

void table_site(table *rows, const name_table *names, name_site site)
{
    if (rows->column == 0)
        return;
    table_known_name(rows, names, site.file != EMPTY_NAME ? site.file : NO_NAME);
    if (site.line != 0)
        table_count(rows, site.line);
    else
        table_blank(rows);
}

void table_thread_name(table *rows, const capture *whole, unsigned thread)
{
    const capture_thread *known = whole->threads[thread];
    if (known->name != NULL)
        table_name(rows, known->name, known->name_size, 0);
    else
        table_blank(rows);
}

void output_words(output *out, const char *before, output *words, const char *after)
{
    if (words->used > 0) {
        output_text(out, before);
        output_escaped(out, words->buffer, words->used, ESCAPE_NAME);
        output_text(out, after);
    }
    free(words->buffer);
    *words = (output){0};
}

void output_thread(output *out, const capture *whole, unsigned thread)
{
    output words = {0};
    describe_thread(&words, whole, thread);
    output_words(out, "", &words, "");
}

void output_name(output *out, name_text name)
{
    if (name.size == 0)
        output_text(out, "(unnamed)");
    output_escaped(out, name.bytes, name.size, ESCAPE_NAME);
}

bool has_several_threads(const capture *whole)
{
    size_t count = 0;
    for (size_t i = 0; i < whole->thread_count; i++)
        count += whole->threads[i] != NULL;
    return count > 1;
}

/* A call that lasts less than this many times a zone's cost is too short to trust. */
enum { TRUSTED_COSTS = 5 };

void table_duration_if(table *rows, bool is_known, uint64_t ns)
{
    if (is_known)
        table_duration(rows, ns);
    else
        table_blank(rows);
}

void table_cut_calls(table *rows, uint64_t count)
{
    if (rows->format != FORMAT_TEXT || count > 0)
        table_count(rows, count);
    else
        table_blank(rows);
}

bool table_too_short(table *rows, const capture *whole, bool has_mean, uint64_t mean)
{
    bool is_short = has_mean && (double)mean < (double)TRUSTED_COSTS * whole->zone_cost;
    if (whole->zone_cost > 0)
        table_flag(rows, is_short, "~");
    else
        table_blank(rows);
    return is_short;
}

uint64_t recording_time(const capture *whole, uint64_t zones)
{
    double time = whole->zone_cost * (double)zones;
    return time < (double)MAX_TIME_NS ? (uint64_t)time : MAX_TIME_NS;
}

void explain_dump(const capture *whole)
{
    output words = {0};
    if (whole->dump.is_known)
        describe_dump(&words, whole);
    output_words(standard_output(), "", &words, ".\n");
}

void explain_cut_calls(void)
{
    output_text(standard_output(),
                "A cut call was unfinished, or crossed --start or --end. It counts as far as it "
                "goes, but in no minimum, mean or percentile.\n");
}

void explain_recording_time(const capture *whole, uint64_t zones, uint64_t active, bool has_short)
{
    uint64_t own = recording_time(whole, zones);
    if (own > 0)
        output_format(standard_output(),
                      "Recording itself took about %s, %.1f%% of the active time, at %.1f ns a zone.\n",
                      format_duration(own).text, percent_of(own < active ? own : active, active),
                      whole->zone_cost);
    if (has_short)
        output_format(standard_output(),
                      "~ Too short to trust: the mean call is under %d times the cost of recording it.\n",
                      TRUSTED_COSTS);
}
