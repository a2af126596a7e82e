/* Charges each failure to the requirements that there is evidence against. */
#ifndef CONFORMANCE_RUNNER_CHARGES_H
#define CONFORMANCE_RUNNER_CHARGES_H

#include "results.h"

/* Fills in `broken`, once all cases have run. */
void charge_failures(suite_run *run);

bool is_charged_to(const case_result *result, const char *id);

#endif
