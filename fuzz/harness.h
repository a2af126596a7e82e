/* What a harness is written with. Each file in harnesses/ is one, and harnesses/v2/NAME.c is NAME2.
 *
 * It defines LLVMFuzzerTestOneInput, states its property with REQUIRE, frees what it allocates and
 * returns 0. It may call libtprof, generator.h and all of tools/ but cli/. These lines of its opening
 * comment, all optional, say how it is run:
 *
 *     Seeds: PATH [END...]   a file, or the files below a folder whose names have one of these ends;
 *                            relative to the repository. The line may be repeated
 *     Converted: FORMAT...   more seeds: small captures, through `tprof convert --to=FORMAT`
 *     Dictionary: NAME       dictionaries/NAME.dict, in place of stream.dict
 *     Longest: BYTES         of an input, in place of 512; seeds are cut to that for fuzzing
 *
 * The files in corpus/NAME/ are seeds too. support/import.h has a whole harness for an input format. */
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include "tools/base/memory.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : property_failed(__FILE__, __LINE__, #condition))

_Noreturn void property_failed(const char *file, int line, const char *condition);

/* A copy with nothing before or after it, so that ASan sees any read outside. Free it. */
uint8_t *exact_copy(const void *bytes, size_t size);

/* As memcmp, but either may be NULL if it is empty. */
bool same_bytes(const void *left, size_t left_size, const void *right, size_t right_size);

#endif
