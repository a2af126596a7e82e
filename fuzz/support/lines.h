/* What the harnesses of the two listings share. */
#ifndef FUZZ_SUPPORT_LINES_H
#define FUZZ_SUPPORT_LINES_H

#include "fuzz/harness.h"

/* Passes each line, with its end, until `check` returns false. */
void check_lines(const uint8_t *data, size_t size, bool (*check)(const uint8_t *line, size_t size));

/* Whether two lines are alike but for what spellings may differ in, and more: case, zeros, signs and white
 * space. */
bool spell_the_same(const void *left, size_t left_size, const void *right, size_t right_size);

#endif
