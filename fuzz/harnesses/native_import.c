/* Any file, taken for the format that it seems to have, becomes events that keep their promises.
 *
 * Seeds: vectors/golden .tprof .despiker
 */
#include "fuzz/support/import.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_import(NULL, data, size);
    return 0;
}
