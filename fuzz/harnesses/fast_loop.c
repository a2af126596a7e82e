/* On any bytes, from any time, every reader gives the same records and the same error with the fast loop
 * as with the reference alone.
 *
 * Seeds: vectors/golden .tprof
 */
#include "fuzz/support/subject.h"
#include "refcodec/tests/pieces.h"

#include <stdlib.h>
#include <string.h>
#include <tprof/encoder.h>
#include <xxhash.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    choices source = choices_from_seed(XXH32(data, size, 0));
    subject input = make_subject(generate_stream, data, size);

    /* The reference always takes the first event. This one also brings the end of time near. */
    size_t total = TPROF_CHECKPOINT_SIZE + input.size;
    uint8_t *stream = malloc(total);
    tprof_encoder encoder;
    tprof_encoder_init(&encoder, stream, total);
    tprof_encode_checkpoint(&encoder,
                            choose_one_in(&source, 4) ? TPROF_MAX_TIME - choose_number(&source, 32) : 0);
    memcpy(stream + encoder.used, input.bytes, input.size);

    piece_plan whole = {&(size_t){SIZE_MAX}, 1, false};
    REQUIRE(reads_alike_in_pieces(READ_EVENTS, stream, total, whole));
    REQUIRE(reads_alike_in_pieces(READ_ZONES, stream, total, whole));
    REQUIRE(reads_alike_in_pieces(READ_VARIABLES, stream, total, whole));
    free(stream);
    free(input.bytes);
    return 0;
}
