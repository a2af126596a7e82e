/* Little-endian numbers of 0 to 8 bytes, at any address. */
#ifndef TOOLS_FORMATS_COMMON_LITTLE_ENDIAN_H
#define TOOLS_FORMATS_COMMON_LITTLE_ENDIAN_H

#include "tools/base/output.h"

#include <endian.h>

static inline uint64_t load_number(const uint8_t *at, size_t size)
{
    uint64_t number = 0;
    memcpy(&number, at, size);
    return le64toh(number);
}

static inline void output_number(output *out, uint64_t number, size_t size)
{
    number = htole64(number);
    output_bytes(out, &number, size);
}

#endif
