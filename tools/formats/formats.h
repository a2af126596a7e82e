/* Every format. To read one, give detect_format to capture_read; to write one, call export_capture. */
#ifndef TOOLS_FORMATS_FORMATS_H
#define TOOLS_FORMATS_FORMATS_H

#include "tools/formats/v1/v1.h"
#include "tools/formats/v2/v2.h"

extern const input_format easy_profiler_format, utrace_format, chrome_format, csv_format;
extern const export_format utrace_export, chrome_export, folded_export;

/* Whether it is a form of version 1, or version 2. */
static inline bool is_native(const input_format *format)
{
    return format == &raw_format || format == &framing_format || format == &version2_format;
}

/* NULL ends it. */
extern const input_format *const input_formats[];

/* The format that the input's content shows. Reads no more of a pipe than that takes. */
const input_format *detect_format(input *in);

/* NULL ends it. */
extern const export_format *const export_formats[];

/* Reads the capture and writes it to `path`, as output_open takes it. Returns the exit status. */
int export_capture(const export_format *format, const capture_options *options, const char *path);

#endif
