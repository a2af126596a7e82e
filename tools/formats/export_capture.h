/* Runs a capture through one of the output formats. */
#ifndef TOOLS_FORMATS_EXPORT_CAPTURE_H
#define TOOLS_FORMATS_EXPORT_CAPTURE_H

#include "tools/formats/common/export.h"

/* NULL ends it. */
extern const export_format *const export_formats[];

/* Reads the capture and writes it to `path`, as output_open takes it. Returns the exit status. */
int export_capture(const export_format *format, const capture_options *options, const char *path);

#endif
