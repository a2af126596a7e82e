/* Saves generated cases in the form of the golden vectors, for those who cannot run the runner. */
#ifndef CONFORMANCE_CASES_EXPORT_H
#define CONFORMANCE_CASES_EXPORT_H

#include "selection.h"

/* Returns how many it saved. Dies unless the folder is new or empty, and can be written. */
size_t export_cases(const char *folder, const selection *wanted);

#endif
