/* The three tables of `tprof stats`. */
#ifndef TOOLS_CLI_STATS_TABLES_H
#define TOOLS_CLI_STATS_TABLES_H

#include "analysis_options.h"

#include "tools/analysis/stats/statistics.h"

/* Zero it, and set the first group. */
typedef struct zone_table {
    const capture *whole;
    statistics *stats;
    table_format format;
    bool is_per_frame;
    bool is_wide;                 /* text shows every column */
    bool shows_cuts, shows_spans; /* text shows that column */
    int name_width;               /* in text, negative, if sites follow the names; or else 0 */
    uint64_t top;                 /* the most rows for one thread, parent or frame */

    bool has_short, has_many_sites; /* some row so far */
    table rows;
    table_column columns[TABLE_MOST_COLUMNS];
} zone_table;

void begin_zone_table(zone_table *zones);

/* Shares are of `active`. `frame_number` matters only per frame. */
void print_zone_rows(zone_table *zones, const ranked *pools, size_t count, uint64_t active,
                     uint64_t frame_number);

void print_thread_table(const capture *whole, const statistics *stats, table_format format);
void print_variable_table(statistics *stats, table_format format);

#endif
