/* Statistics of a large file on two processors, with the same result as on one. */
#ifndef TOOLS_ANALYSIS_STATS_STATISTICS_HALVES_H
#define TOOLS_ANALYSIS_STATS_STATISTICS_HALVES_H

#include "statistics.h"
#include "tools/capture/source.h"

/* For a capture's `read_faster`. `stats` has taken nothing yet. */
bool statistics_read_halves(statistics *stats, capture *whole, const input *in, const input_format *format);

#endif
