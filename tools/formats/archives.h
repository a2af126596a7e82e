/* Archives that are not unpacked, so that they can be refused by name. */
#ifndef TOOLS_FORMATS_ARCHIVES_H
#define TOOLS_FORMATS_ARCHIVES_H

#include "tools/capture/source.h"

/* A format whose reader only says what the file is, or NULL. */
const input_format *find_archive(const uint8_t *bytes, size_t size);

#endif
