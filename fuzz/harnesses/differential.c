/* Another decoder, behind fuzz/candidate.h, gives the same events and the same verdict as ours.
 * `make fuzz DECODER=FILES` supplies it; otherwise it is fuzz/example_decoder.c.
 *
 * Seeds: vectors/golden .tprof
 */
#include "fuzz/candidate.h"
#include "fuzz/support/subject.h"

#include <stdlib.h>
#include <tprof/decoder.h>

static void compare_event(void *reference, const candidate_event *theirs)
{
    tprof_event ours;
    bool reference_has_event = tprof_decode(reference, &ours) == TPROF_OK;
    REQUIRE(reference_has_event);
    REQUIRE(theirs->id == ours.id);
    REQUIRE(theirs->time == ours.time);
    if (ours.id == TPROF_INFO)
        REQUIRE(same_bytes(theirs->text, theirs->text_size, ours.text, ours.text_size));
    if (ours.id == TPROF_VARIABLE)
        REQUIRE(theirs->type == ours.type && theirs->bits == ours.bits);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    subject input = make_subject(generate_stream, data, size);
    tprof_decoder reference;
    tprof_decoder_init(&reference);
    tprof_decoder_feed(&reference, input.bytes, input.size, TPROF_LAST_PIECE);
    bool candidate_accepts = candidate_decode(input.bytes, input.size, compare_event, &reference);

    /* A decoder that rejects may have held events back. */
    size_t events_missed = 0;
    for (tprof_event event; tprof_decode(&reference, &event) == TPROF_OK;)
        events_missed++;
    bool reference_accepts = reference.status == TPROF_DONE;
    REQUIRE(candidate_accepts == reference_accepts);
    REQUIRE(events_missed == 0 || !reference_accepts);
    free(input.bytes);
    return 0;
}
