/* A capture as one HTML page, gathered in one pass.
 *
 *     report page;
 *     report_init(&page);
 *     ... report_take(&page, thread->index, events, count) for each batch of VIEW_ANALYSIS ...
 *     report_write(&page, &whole, is_damaged, out);
 *     report_free(&page);
 */
#ifndef TOOLS_REPORT_REPORT_H
#define TOOLS_REPORT_REPORT_H

#include "series.h"

#include "tools/analysis/frames.h"
#include "tools/analysis/statistics.h"
#include "tools/analysis/tree.h"
#include "tools/base/output.h"
#include "tools/capture/capture.h"

enum { REPORT_WORST_FRAMES = 20, REPORT_VARIABLES = 48 };

typedef struct report {
    name_table names;      /* give it to the capture */
    frame_analysis frames; /* its rule may be set before the first batch */
    statistics stats;
    path_tree tree;
    series frame_times;
    series variables[REPORT_VARIABLES]; /* as in `stats.variables` */
    uint64_t unplottable_count;         /* infinities and NaNs */
    uint64_t first_time, last_time;
} report;

void report_init(report *page);
void report_take(report *page, unsigned thread, const capture_event *events, size_t count);
void report_write(report *page, const capture *whole, bool is_damaged, output *out);
void report_free(report *page);

#endif
