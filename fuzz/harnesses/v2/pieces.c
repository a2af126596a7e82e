/* A version 2 file given whole and one given a few bytes at a time give the same events and the same error.
 *
 * Seeds: vectors/golden2 .tprof2
 * Dictionary: stream2
 */
#include "fuzz/support/v2/subject.h"

#include <stdlib.h>
#include <xxhash.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    choices source = choices_from_seed(XXH32(data, size, 0));
    subject input = make_file2(data, size);
    size_t step = 1 + input.size / 256 + (size_t)choose_number(&source, 7); /* each step copies the chunk */
    reading2 whole = read_by_reference(input.bytes, input.size, SIZE_MAX);
    reading2 split = read_by_reference(input.bytes, input.size, step);
    REQUIRE(same_end(&whole.file, &split.file) && same_header(&whole.header, &split.header));
    REQUIRE(whole.record_count == split.record_count && opens_with_events_of(&whole, &split));
    free_reading(&split);
    free_reading(&whole);
    free(input.bytes);
    return 0;
}
