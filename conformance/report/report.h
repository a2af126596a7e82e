/* The reports of a run. */
#ifndef CONFORMANCE_REPORT_REPORT_H
#define CONFORMANCE_REPORT_REPORT_H

#include "conformance/runner/runner.h"

void report_text(output *out, const suite_run *run);
void report_junit(output *out, const suite_run *run);
void report_tap(output *out, const suite_run *run);
void report_json(output *out, const suite_run *run);
void report_known_failures(output *out, const suite_run *run);

/* A matrix with a column for `run`, which may be NULL, and one for each JSON report in `others`. */
void report_html(output *out, const suite_run *run, const word_list *others);

/* A line for each part of the run's shortfall. */
void list_shortfall(output *out, const suite_run *run);

/* Any bytes, as text or an attribute's value in XML or HTML. */
void output_markup(output *out, const char *text);

#endif
