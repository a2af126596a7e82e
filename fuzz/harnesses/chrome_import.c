/* Any text, read as Chrome trace JSON, becomes events that keep their promises.
 *
 * Seeds: tools/formats/tests/data .json
 * Converted: chrome
 * Dictionary: chrome
 * Longest: 1024
 */
#include "fuzz/support/import.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_import(&chrome_format, data, size);
    return 0;
}
