/* Whatever version 2's reference delivers, the encoder accepts, and writes as a canonical file that reads the
 * same, wherever its chunks end.
 *
 * Seeds: vectors/golden2 .tprof2
 * Dictionary: stream2
 */
#include "fuzz/support/v2/writer.h"

#include <stdlib.h>
#include <xxhash.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    subject input = make_file2(data, size);
    reading2 reading = read_by_reference(input.bytes, input.size, SIZE_MAX);
    writer2 writer =
        start_writing(&reading, reading.window_count, 1 + input.size / 2 + XXH32(data, size, 0) % 128);
    for (size_t i = 0; i < reading.record_count; i++)
        REQUIRE(write_record(&writer, &reading.records[i]) == TPROF_OK);
    finish_writing(&writer, &reading);
    free_reading(&reading);
    free(input.bytes);
    return 0;
}
