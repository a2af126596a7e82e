/* Any bytes, read as an Unreal trace, become events that keep their promises.
 *
 * Seeds: tools/formats/tests/unreal .utrace
 * Seeds: tools/formats/tests/data/cases event.utrace field.utrace capture.utrace id.utrace
 * Converted: utrace
 * Dictionary: utrace
 * Longest: 2048
 */
#include "fuzz/support/import.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_import(&utrace_format, data, size);
    return 0;
}
