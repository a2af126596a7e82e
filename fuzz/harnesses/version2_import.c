/* Any version 2 file becomes events that keep their promises, and the command fails on every invalid one.
 *
 * Seeds: vectors/golden2 .tprof2
 * Dictionary: stream2
 */
#include "fuzz/support/import.h"
#include "fuzz/support/v2/subject.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    subject input = make_file2(data, size);
    reading2 reading = read_by_reference(input.bytes, input.size, SIZE_MAX);
    int status = fuzz_import(&version2_format, input.bytes, input.size);
    REQUIRE(status != 0 || reading.file.status == TPROF_DONE || reading.file.status == TPROF_TRUNCATED_CHUNK);
    free_reading(&reading);
    free(input.bytes);
    return 0;
}
