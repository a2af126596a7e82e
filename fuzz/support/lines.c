#include "lines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void check_lines(const uint8_t *data, size_t size, bool (*check)(const uint8_t *line, size_t size))
{
    for (size_t length = 0; size > 0; data += length, size -= length) {
        const uint8_t *end = memchr(data, '\n', size);
        length = end != NULL ? (size_t)(end + 1 - data) : size;
        if (!check(data, length))
            break;
    }
}

static size_t keep_essence(uint8_t *line, size_t size)
{
    size_t kept = 0;
    for (size_t i = 0; i < size; i++)
        if (line[i] != '0' && line[i] != '-' && !isspace(line[i]))
            line[kept++] = (uint8_t)tolower(line[i]);
    return kept;
}

bool spell_the_same(const void *left, size_t left_size, const void *right, size_t right_size)
{
    uint8_t *first = exact_copy(left, left_size), *second = exact_copy(right, right_size);
    bool is_same =
        same_bytes(first, keep_essence(first, left_size), second, keep_essence(second, right_size));
    free(second);
    free(first);
    return is_same;
}
