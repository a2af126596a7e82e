/* Input given whole and input split at any bytes give the same records and the same error, from each
 * reader and from the framing.
 *
 * Seeds: vectors/golden .tprof .despiker
 */
#include "refcodec/tests/pieces.h"
#include "fuzz/support/subject.h"

#include <stdlib.h>
#include <xxhash.h>

/* The reader and the splits follow from a hash, so that a vector serves as a seed as it is, and every
 * mutation tries other splits. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    choices source = choices_from_seed(XXH32(data, size, 0));
    reader_kind kind = (reader_kind)choose_below(&source, READER_KINDS);
    subject input = make_subject(kind == READ_THREADS ? generate_framing : generate_stream, data, size);
    size_t sizes[] = {(size_t)choose_below(&source, input.size + 1), (size_t)choose_below(&source, 4),
                      1 + (size_t)choose_number(&source, 9)};
    piece_plan plan = {sizes, COUNT_OF(sizes), choose_one_in(&source, 2)};
    REQUIRE(reads_alike_in_pieces(kind, input.bytes, input.size, plan));
    free(input.bytes);
    return 0;
}
