/* On any bytes, recover writes a valid version 2 file with no wrong restating. Of a canonical file it loses
 * nothing.
 *
 * Seeds: vectors/golden2 .tprof2
 * Dictionary: stream2
 */
#include "fuzz/support/import.h"
#include "fuzz/support/v2/subject.h"
#include "tools/formats/v2/v2.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    subject damaged = make_file2(data, size);
    input in;
    input_open(&in, fuzz_file(damaged.bytes, damaged.size));
    output saved = {0};
    recovered2 result = recover_version2(&in, &saved);
    input_close(&in);

    reading2 before = read_by_reference(damaged.bytes, damaged.size, SIZE_MAX);
    reading2 after = read_by_reference(saved.buffer, saved.used, SIZE_MAX);
    REQUIRE(after.file.status == TPROF_DONE && !after.has_wrong_restating);
    REQUIRE(!is_canonical(&before) || (result.range_count == 0 && after.record_count == before.record_count));
    free_reading(&after);
    free_reading(&before);
    free(saved.buffer);
    free(damaged.bytes);
    return 0;
}
