/* The input formats. */
#ifndef TOOLS_FORMATS_COMMON_FORMATS_H
#define TOOLS_FORMATS_COMMON_FORMATS_H

#include "tools/capture/source.h"

/* A signature shows within this many bytes. */
#define SNIFF_SIZE 4096

extern const input_format raw_format;
extern const input_format framing_format;
extern const input_format version2_format;
extern const input_format easy_profiler_format;
extern const input_format utrace_format;
extern const input_format chrome_format;
extern const input_format csv_format;

/* Whether it is a form of version 1, or version 2. */
static inline bool is_native(const input_format *format)
{
    return format == &raw_format || format == &framing_format || format == &version2_format;
}

#endif
