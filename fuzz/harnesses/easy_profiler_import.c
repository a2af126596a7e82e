/* Any bytes, read as an easy_profiler file, become events that keep their promises.
 *
 * Seeds: tools/formats/tests/easy_profiler .prof
 * Dictionary: easy_profiler
 * Longest: 2048
 */
#include "fuzz/support/import.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_import(&easy_profiler_format, data, size);
    return 0;
}
