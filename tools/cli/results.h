/* How the commands print their results, as text, CSV or JSON Lines, through base/table.h. */
#ifndef TOOLS_CLI_RESULTS_H
#define TOOLS_CLI_RESULTS_H

#include "commands.h"
#include "tools/analysis/stats/statistics.h"
#include "tools/analysis/stats/tree.h"

#include <tprof/listing.h>

/* Text lists only so many threads, unless more are asked for. */
enum { MOST_THREADS_IN_TEXT = 100 };

/* cells.c: how the analysing commands print a share, a variable, a name or a thread. */

void table_percent(table *rows, double percent);
void table_variable(table *rows, const variable_summary *values); /* count, min, max and last */
void table_growth(table *rows, int64_t ns);                       /* with its sign */
void table_flag(table *rows, bool is_set, const char *readable);

/* Each is blank where there is none. In text, a name from --by-site has its site. */
void table_known_name(table *rows, const name_table *names, uint32_t name);
void table_thread_name(table *rows, const capture *whole, unsigned thread);

/* The last two columns of a table of zones. Except in `stats`, only --by-site has them. */
/* clang-format off */
#define SITE_COLUMNS {"file", NULL, 0}, {"line", NULL, 0}
/* clang-format on */

static inline size_t columns_in_use(size_t count, const capture_options *options)
{
    return options->is_by_site ? count : count - 2;
}

/* Fills those, unless the row has ended without them. */
void table_site(table *rows, const name_table *names, name_site site);

/* "thread 2", with its name in brackets if it has one. */
void output_thread(output *out, const capture *whole, unsigned thread);

/* Escapes the words for a terminal, and empties them. If there are none, it prints nothing. */
void output_words(output *out, const char *before, output *words, const char *after);

/* Escaped for a terminal. */
void output_name(output *out, name_text name);

bool has_several_threads(const capture *whole);

/* What `stats` and `tree` both print about figures that are missing, cut or not to be trusted. */

void table_duration_if(table *rows, bool is_known, uint64_t ns);
void table_cut_calls(table *rows, uint64_t count);

/* Marks a name whose mean call is little more than the cost of recording it, and returns whether it did. */
bool table_too_short(table *rows, const capture *whole, bool has_mean, uint64_t mean);

/* The nanoseconds that it took to record so many zones; 0 if that is not known. */
uint64_t recording_time(const capture *whole, uint64_t zones);

/* The notes under a text table. */
void explain_cut_calls(void);
void explain_dump(const capture *whole); /* if the capture says why it was made */
void explain_recording_time(const capture *whole, uint64_t zones, uint64_t active, bool has_short);

/* record_list.c: what dump, zones and vars share: one record a line, after its thread if there may be
 * several. */

#define THREAD_COLUMN                                                                                        \
    {                                                                                                        \
        "thread", "thread", 6                                                                                \
    }

typedef struct record_list {
    table_format format;
    const table_column *columns; /* THREAD_COLUMN comes first */
    size_t column_count;
    table rows; /* begun with the first record */
} record_list;

/* Opens a row of `rows` and fills its thread cell. */
table *begin_record(record_list *list, const capture *whole, const capture_thread *thread);

/* Opens a line of a listing, with TPROF_MAX_LINE bytes of room. Pass its end to output_commit. */
static inline char *begin_listing_line(output *out, const capture *whole, const capture_thread *thread)
{
    char *at = output_reserve(out, TPROF_MAX_DECIMAL + TPROF_MAX_LINE);
    if (whole->has_many_threads) {
        at = tprof_list_decimal(at, thread->index);
        *at++ = '\t';
    }
    return at;
}

/* A name of any length, as a listing has it. */
void list_hex_name(output *out, name_text name);

/* Reads the capture, whose receiver prints the records. Returns the exit status. */
int list_records(record_list *list, capture *whole);

/* tree_calls.c: a name's callers and callees. Returns whether any zone has that name. */

bool print_calls(path_tree *tree, const char *wanted, const shared_options *shared);

/* stats_tables.c: the three tables of `tprof stats`. */

/* In text, a longer name moves its site to the right. */
enum { WIDEST_NAME = 32 };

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

/* Of more than `most` threads it has the most active, and says so in text. */
void print_thread_table(const capture *whole, const statistics *stats, table_format format, size_t most);
void print_variable_table(statistics *stats, table_format format);

/* stats_frames.c: reads the capture, and prints each frame's zones. Returns the exit status. */
int print_frame_statistics(capture *whole, zone_table *zones, const frame_rule *rule, pool_order order);

#endif
