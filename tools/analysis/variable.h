/* What the values of one variable came to. */
#ifndef TOOLS_ANALYSIS_VARIABLE_H
#define TOOLS_ANALYSIS_VARIABLE_H

#include "tools/capture/event.h"

typedef struct typed_value {
    value number;
    value_type type;
} typed_value;

/* A zeroed one has no values. They may differ in type. */
typedef struct variable_summary {
    uint64_t count;
    typed_value min, max; /* NaN only if every value is */
    typed_value last;     /* by time, and then by the order they were added */
    uint64_t last_time;

    /* Private. */
    double rough_min, rough_max;
} variable_summary;

void variable_add(variable_summary *summary, const capture_event *variable);

/* Adds values that came after those of `summary`. */
void variable_merge(variable_summary *summary, const variable_summary *later);

#endif
