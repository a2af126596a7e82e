#include "analysis_options.h"

#include <tprof/listing.h>

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_SUGGESTIONS = 8 };

error_t parse_frame_option(frame_rule *rule, int key, const char *argument)
{
    if (key == KEY_FRAME)
        rule->name = argument;
    else if (key == KEY_LEVEL)
        rule->level = (size_t)count_argument("--level", argument, 1, MAX_DEPTH);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

void report_no_frames(const frame_rule *rule, const name_text *suggested, size_t count)
{
    output line = {0};
    output_text(&line, "no frames: no zone");
    if (rule->level != 0)
        output_format(&line, rule->name != NULL ? " at level %zu" : " is at level %zu", rule->level);
    if (rule->name != NULL || rule->level == 0)
        output_format(&line, " is named '%s'", rule->name != NULL ? rule->name : DEFAULT_FRAME_NAME);
    output_text(&line, "; choose them with --frame=NAME or --level=N");
    for (size_t i = 0; i < count && i < MOST_SUGGESTIONS; i++)
        output_format(&line, "%s'%.60s'", i == 0 ? ". At the top level are " : ", ", suggested[i].bytes);
    if (count > MOST_SUGGESTIONS)
        output_format(&line, " and %zu more", count - MOST_SUGGESTIONS);
    message("%.*s", (int)line.used, line.buffer);
    free(line.buffer);
}

double percent_argument(const char *option, const char *text, double most)
{
    char *end;
    double percent = strtod(text, &end);
    bool is_number = end > text && (isdigit((unsigned char)*text) || *text == '.');
    if (!is_number || end[*end == '%'] != '\0' || percent > most)
        die("%s: '%s' is not a percentage from 0 to %.0f", option, text, most);
    return percent;
}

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
    name_text text = name_of(names, name);
    table_name(rows, text.bytes, text.size, 0);
}

void table_thread_name(table *rows, const capture *whole, unsigned thread)
{
    const capture_thread *known = whole->threads[thread];
    if (known->name != NULL)
        table_name(rows, known->name, known->name_size, 0);
    else
        table_blank(rows);
}

void output_thread(output *out, const capture *whole, unsigned thread)
{
    const capture_thread *known = whole->threads[thread];
    output_format(out, "thread %u", thread);
    if (known->name_size > 0) {
        output_text(out, " (");
        output_escaped(out, known->name, known->name_size, ESCAPE_NAME);
        output_text(out, ")");
    }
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
