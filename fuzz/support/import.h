/* Runs code that reads files on a fuzzer's bytes. The harness of an input format is one call:
 *
 *     int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
 *     {
 *         fuzz_import(&framing_format, data, size);
 *         return 0;
 *     }
 *
 * In every harness, ASan sees a read beyond an input's window and padding, and `die` is a finding. */
#ifndef FUZZ_SUPPORT_IMPORT_H
#define FUZZ_SUPPORT_IMPORT_H

#include "fuzz/harness.h"
#include "tools/formats/formats.h"

/* The path of a file in memory that holds these bytes, until the next call. */
char *fuzz_file(const uint8_t *data, size_t size);

/* Reads the bytes as `format`, or as what they seem to be if that is NULL, and requires what event.h
 * and capture.h promise of the events. It reads them again in small pieces, to the same end.
 * Returns the exit status that a command would give. */
int fuzz_import(const input_format *format, const uint8_t *data, size_t size);

#endif
