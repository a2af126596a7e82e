/* A capture as one HTML page, gathered in one pass.
 *
 *     report page;
 *     report_init(&page);
 *     ... report_take(&page, thread->index, events, count) for each batch of VIEW_ANALYSIS ...
 *     report_finish(&page);
 *     ... write_page ...
 *     report_free(&page);
 */
#ifndef TOOLS_REPORT_REPORT_H
#define TOOLS_REPORT_REPORT_H

#include "events.h"
#include "tools/analysis/frames/frame_words.h"
#include "tools/analysis/stats/statistics.h"
#include "tools/analysis/stats/tree.h"

#define NS_PER_SECOND UINT64_C(1000000000)

typedef struct report {
    name_table names;      /* for the capture to fill */
    frame_analysis frames; /* set its capture, and perhaps its rule, before the first batch */
    statistics stats;
    path_tree tree;
    packed_events events;
    uint64_t first_time, last_time;
    uint64_t origin; /* the page's zero: 0 or a whole second, so that doubles stay exact */
} report;

void report_init(report *page);
void report_take(report *page, unsigned thread, const capture_event *events, size_t count);
void report_finish(report *page);
void report_free(report *page);

/* Writes a finished report as its page. */

enum { LARGEST_PAGE = 5000000 };

void write_page(report *page, const capture *whole, bool is_damaged, output *out);

#endif
