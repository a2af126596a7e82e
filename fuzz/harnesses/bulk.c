/* On any bytes, bulk validation gives the verdict, first error and findings of a plain read: whole, in
 * two pieces, and on several threads.
 *
 * Seeds: vectors/golden .tprof
 */
#include "fuzz/support/subject.h"
#include "refcodec/tests/plain_verdict.h"
#include "runtime/validation/parallel.h"

#include <stdlib.h>
#include <xxhash.h>

static void validate_piece(tprof_validator *bulk, choices *source, const uint8_t *bytes, size_t size,
                           tprof_piece kind)
{
    uint8_t *piece = exact_copy(bytes, size);
    tprof_decoder_feed(&bulk->decoder, piece, size, kind);
    tprof_internal_validate_in_shares(bulk,
                                      choose_one_in(source, 8) ? 2 + (size_t)choose_below(source, 3) : 1);
    free(piece);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    choices source = choices_from_seed(XXH32(data, size, 0));
    subject input = make_long_subject(&source, data, size);
    tprof_validator plain, bulk;
    tprof_validator_init(&plain);
    tprof_validator_init(&bulk);
    validate_plainly(&plain, input.bytes, input.size);

    size_t split = choose_one_in(&source, 2) ? 0 : (size_t)choose_below(&source, input.size + 1);
    validate_piece(&bulk, &source, input.bytes, split, TPROF_MORE_FOLLOWS);
    validate_piece(&bulk, &source, input.bytes + split, input.size - split, TPROF_LAST_PIECE);
    REQUIRE(same_verdict(&bulk, &plain));
    free(input.bytes);
    return 0;
}
