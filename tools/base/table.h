/* Rows of results as aligned text, CSV or JSON Lines, written as they come. Give each row's cells in
 * the order of the columns; the last one ends the row. */
#ifndef TOOLS_BASE_TABLE_H
#define TOOLS_BASE_TABLE_H

#include "output.h"
#include "value.h"

typedef enum table_format {
    FORMAT_TEXT,
    FORMAT_CSV,
    FORMAT_JSONL,
    FORMAT_LISTING,
    FORMAT_LISTING2
} table_format;

typedef struct table_column {
    const char *key;     /* in CSV and JSON; a time's ends in _ns */
    const char *heading; /* in text; NULL leaves the column out of it */
    int width;           /* in text; negative aligns left. A longer cell is never cut */
} table_column;

enum { TABLE_MOST_COLUMNS = 32 };

/* What precedes a cell in CSV or JSON. It has room for a key of 26 bytes. */
typedef struct table_opening {
    char text[31];
    uint8_t size;
} table_opening;

typedef struct table {
    output *out;
    table_format format;
    const table_column *columns;
    size_t column_count;
    size_t column; /* of the next cell */

    /* Private. */
    size_t owed_spaces;
    table_opening openings[TABLE_MOST_COLUMNS];
} table;

/* Prints the heading row. A table is neither listing. */
void table_begin(table *rows, output *out, table_format format, const table_column *columns, size_t count);

void table_count(table *rows, uint64_t number);
void table_time(table *rows, uint64_t ns);     /* exact in text */
void table_duration(table *rows, uint64_t ns); /* rounded in text */
void table_value(table *rows, value_type type, value number);
void table_word(table *rows, const char *word); /* our own plain ASCII */
void table_blank(table *rows);                  /* null in JSON */

/* A number as `exact` in CSV and JSON, and as `readable` in text. */
void table_number(table *rows, const char *exact, const char *readable);

/* Deeper zones are indented no further, or the text would grow with the square of the depth. */
enum { DEEPEST_INDENT = 32 };

/* Any bytes. In text it is moved right by `indent` spaces. */
void table_name(table *rows, const void *bytes, size_t size, size_t indent);

#endif
