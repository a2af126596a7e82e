#include "result_cells.h"

#include <tprof/listing.h>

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
