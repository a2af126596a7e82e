/* What `stats` and `tree` both print about figures that are missing, cut or not to be trusted. */
#ifndef TOOLS_CLI_SUMMARY_CELLS_H
#define TOOLS_CLI_SUMMARY_CELLS_H

#include "result_cells.h"

void table_duration_if(table *rows, bool is_known, uint64_t ns);
void table_cut_calls(table *rows, uint64_t count);

/* Marks a name whose mean call is little more than the cost of recording it, and returns whether it did. */
bool table_too_short(table *rows, const capture *whole, bool has_mean, uint64_t mean);

/* The nanoseconds that it took to record so many zones; 0 if that is not known. */
uint64_t recording_time(const capture *whole, uint64_t zones);

/* The notes under a text table. */
void explain_cut_calls(void);
void explain_recording_time(const capture *whole, uint64_t zones, uint64_t active, bool has_short);

#endif
