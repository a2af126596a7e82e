#include "table.h"

#include "quote.h"
#include "units.h"

#include <stdlib.h>

enum { COLUMN_GAP = 2 };

static void open_cell(table *rows)
{
    if (rows->format == FORMAT_JSONL) {
        output_bytes(rows->out, rows->column == 0 ? "{\"" : ",\"", 2);
        output_text(rows->out, rows->columns[rows->column].key);
        output_text(rows->out, "\":");
    } else if (rows->column > 0) {
        output_text(rows->out, ",");
    }
}

static void close_cell(table *rows)
{
    if (++rows->column < rows->column_count)
        return;
    if (rows->format == FORMAT_JSONL)
        output_text(rows->out, "}");
    output_text(rows->out, "\n");
    rows->column = 0;
    rows->owed_spaces = 0;
}

/* Spaces are owed until text follows them, so that no line ends in any. */
static void put_aligned(table *rows, const char *text, size_t size, size_t width)
{
    const table_column *column = &rows->columns[rows->column];
    if (column->heading != NULL) {
        size_t room = (size_t)abs(column->width);
        size_t padding = room > width ? room - width : 0;
        rows->owed_spaces += column->width > 0 ? padding : 0;
        if (size > 0) {
            output_spaces(rows->out, rows->owed_spaces);
            output_bytes(rows->out, text, size);
            rows->owed_spaces = 0;
        }
        rows->owed_spaces += (column->width < 0 ? padding : 0) + COLUMN_GAP;
    }
    close_cell(rows);
}

static void put_plain(table *rows, const char *text)
{
    size_t size = strlen(text);
    if (rows->format == FORMAT_TEXT) {
        put_aligned(rows, text, size, size);
        return;
    }
    open_cell(rows);
    output_bytes(rows->out, text, size);
    close_cell(rows);
}

void table_begin(table *rows, output *out, table_format format, const table_column *columns, size_t count)
{
    *rows = (table){.out = out, .format = format, .columns = columns, .column_count = count};
    for (size_t i = 0; i < count && format != FORMAT_JSONL; i++)
        put_plain(rows,
                  format == FORMAT_TEXT && columns[i].heading != NULL ? columns[i].heading : columns[i].key);
}

void table_number(table *rows, const char *exact, const char *readable)
{
    put_plain(rows, rows->format == FORMAT_TEXT ? readable : exact);
}

void table_count(table *rows, uint64_t number)
{
    if (rows->format == FORMAT_TEXT) {
        table_value(rows, VALUE_UINT, (value){.as_uint = number});
        return;
    }
    open_cell(rows);
    output_decimal(rows->out, number);
    close_cell(rows);
}

void table_time(table *rows, uint64_t ns)
{
    if (rows->format == FORMAT_TEXT)
        put_plain(rows, format_time(ns).text);
    else
        table_count(rows, ns);
}

void table_duration(table *rows, uint64_t ns)
{
    if (rows->format == FORMAT_TEXT)
        put_plain(rows, format_duration(ns).text);
    else
        table_count(rows, ns);
}

void table_value(table *rows, value_type type, value number)
{
    value_text printed = format_value(type, number);
    if (printed.is_finite)
        put_plain(rows, printed.text);
    else
        table_name(rows, printed.text, strlen(printed.text), 0);
}

void table_word(table *rows, const char *word)
{
    if (rows->format != FORMAT_JSONL) {
        put_plain(rows, word);
        return;
    }
    open_cell(rows);
    output_text(rows->out, "\"");
    output_text(rows->out, word);
    output_text(rows->out, "\"");
    close_cell(rows);
}

void table_blank(table *rows)
{
    put_plain(rows, rows->format == FORMAT_JSONL ? "null" : "");
}

void table_name(table *rows, const void *bytes, size_t size, size_t indent)
{
    if (rows->format == FORMAT_TEXT) {
        static output shown;
        shown.used = 0;
        output_spaces(&shown, size > 0 ? indent : 0);
        output_escaped(&shown, bytes, size, ESCAPE_NAME);
        bool is_last = rows->column + 1 == rows->column_count;
        put_aligned(rows, shown.buffer, shown.used, is_last ? 0 : text_width(shown.buffer, shown.used));
        return;
    }
    open_cell(rows);
    (rows->format == FORMAT_CSV ? output_csv_string : output_json_string)(rows->out, bytes, size);
    close_cell(rows);
}
