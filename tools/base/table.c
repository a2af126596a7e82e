#include "table.h"

#include <tprof/listing.h>

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

enum { COLUMN_GAP = 2 };

/* In CSV and JSON: writes what precedes the cell, and gives room for a number. */
static inline char *open_cell(table *rows)
{
    const table_opening *opening = &rows->openings[rows->column];
    char *at = output_reserve(rows->out, sizeof *opening + TPROF_MAX_DECIMAL);
    memcpy(at, opening, sizeof *opening);
    output_commit(rows->out, at + opening->size);
    return at + opening->size;
}

static void end_row(table *rows)
{
    if (rows->format == FORMAT_JSONL)
        output_text(rows->out, "}");
    output_text(rows->out, "\n");
    rows->column = 0;
    rows->owed_spaces = 0;
}

static inline void close_cell(table *rows)
{
    if (++rows->column == rows->column_count)
        end_row(rows);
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
            char *at = output_reserve(rows->out, rows->owed_spaces + size);
            memset(at, ' ', rows->owed_spaces);
            output_commit(rows->out, mempcpy(at + rows->owed_spaces, text, size));
            rows->owed_spaces = 0;
        }
        rows->owed_spaces += (column->width < 0 ? padding : 0) + COLUMN_GAP;
    }
    close_cell(rows);
}

static inline void put_plain(table *rows, const char *text)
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

static table_opening opening_of(table_format format, const char *key, bool is_first)
{
    table_opening opening = {",", !is_first};
    if (format == FORMAT_JSONL)
        opening.size =
            (uint8_t)snprintf(opening.text, sizeof opening.text, "%c\"%s\":", is_first ? '{' : ',', key);
    assert(opening.size < sizeof opening.text);
    return opening;
}

void table_begin(table *rows, output *out, table_format format, const table_column *columns, size_t count)
{
    assert(count <= TABLE_MOST_COLUMNS);
    *rows = (table){.out = out, .format = format, .columns = columns, .column_count = count};
    for (size_t i = 0; i < count; i++)
        rows->openings[i] = opening_of(format, columns[i].key, i == 0);
    for (size_t i = 0; i < count && format != FORMAT_JSONL; i++)
        put_plain(rows,
                  format == FORMAT_TEXT && columns[i].heading != NULL ? columns[i].heading : columns[i].key);
}

void table_number(table *rows, const char *exact, const char *readable)
{
    put_plain(rows, rows->format == FORMAT_TEXT ? readable : exact);
}

static inline void put_integer(table *rows, uint64_t number,
                               char *(*print_readably)(char *at, uint64_t number))
{
    if (rows->format != FORMAT_TEXT) {
        output_commit(rows->out, tprof_list_decimal(open_cell(rows), number));
        close_cell(rows);
    } else if (rows->columns[rows->column].heading == NULL) {
        close_cell(rows);
    } else {
        time_text printed;
        size_t size = (size_t)(print_readably(printed.text, number) - printed.text);
        put_aligned(rows, printed.text, size, size);
    }
}

void table_count(table *rows, uint64_t number)
{
    put_integer(rows, number, tprof_list_decimal);
}

void table_time(table *rows, uint64_t ns)
{
    put_integer(rows, ns, print_time);
}

void table_duration(table *rows, uint64_t ns)
{
    put_integer(rows, ns, print_duration);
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
    if (rows->format == FORMAT_JSONL)
        put_plain(rows, "null");
    else
        put_plain(rows, "");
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
