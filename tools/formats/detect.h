/* Finds which of the input formats a file has. */
#ifndef TOOLS_FORMATS_DETECT_H
#define TOOLS_FORMATS_DETECT_H

#include "tools/formats/common/formats.h"

/* NULL ends it. */
extern const input_format *const input_formats[];

/* The format that the input's content shows. Reads no more of a pipe than that takes. */
const input_format *detect_format(input *in);

#endif
