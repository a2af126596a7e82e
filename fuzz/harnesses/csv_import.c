/* Any text, read as Tharsis.prof's CSV, becomes events that keep their promises.
 *
 * Seeds: tools/formats/tests/data .csv
 * Dictionary: csv
 */
#include "fuzz/support/import.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    csv_format.matches(data, size);
    fuzz_import(&csv_format, data, size);
    return 0;
}
