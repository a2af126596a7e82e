/* Version 2's listing, of any capture. */
#ifndef TOOLS_FORMATS_V2_LISTING_H
#define TOOLS_FORMATS_V2_LISTING_H

#include "tools/capture/capture.h"

/* Prints it to standard output, and returns the exit status. */
int print_listing2(const capture_options *options);

#endif
