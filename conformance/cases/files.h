/* Whole files, in and out of memory. */
#ifndef CONFORMANCE_CASES_FILES_H
#define CONFORMANCE_CASES_FILES_H

#include "view.h"

/* "-" is standard input. Dies if it cannot be read. The caller frees the buffer. */
output read_file(const char *path);

/* Both return false with errno set. A folder that exists already is no failure. */
bool save_file(const char *path, view content);
bool make_folder(const char *path);

#endif
