/* On any bytes, raw or framed, recover writes a valid stream that opens with every event before the
 * first fault. It reports a loss exactly if the input is invalid, and copies a valid one. Asked to drop
 * early leaps, it keeps every event before the first time that it reports as damaged.
 *
 * Seeds: vectors/golden .tprof .despiker
 */
#include "fuzz/support/import.h"
#include "fuzz/support/subject.h"
#include "tools/formats/v1/v1.h"

#include <stdlib.h>
#include <tprof/framing.h>

typedef struct losses {
    size_t count, input_size;
    uint64_t first_offset, first_damaged_time;
} losses;

static void note_loss(void *context, const lost_range *range)
{
    losses *seen = context;
    REQUIRE(range->offset <= range->end_offset && range->end_offset <= seen->input_size);
    seen->count++;
    if (range->offset < seen->first_offset)
        seen->first_offset = range->offset;
    if (range->cause == TPROF_OK && range->offset < seen->first_damaged_time)
        seen->first_damaged_time = range->offset;
}

/* Each event before `limit` as its thread, time and bytes. */
static void list_events(output *list, tprof_decoder *decoder, unsigned thread, const uint8_t *bytes,
                        uint64_t limit)
{
    for (tprof_event event; tprof_decode(decoder, &event) == TPROF_OK;) {
        if (event.offset < limit) {
            output_bytes(list, (const uint64_t[]){thread, event.time}, 2 * sizeof(uint64_t));
            output_bytes(list, bytes + event.offset, event.size);
        }
    }
}

/* Returns the offset of the first fault, or UINT64_MAX. */
static uint64_t read_plainly(output *list, const uint8_t *bytes, size_t size, bool is_framed, uint64_t limit)
{
    static tprof_decoder decoders[TPROF_MAX_THREADS];
    if (!is_framed) {
        tprof_decoder_init(decoders);
        tprof_decoder_feed(decoders, bytes, size, TPROF_LAST_PIECE);
        list_events(list, decoders, 0, bytes, limit);
        return decoders->status == TPROF_DONE ? UINT64_MAX : decoders->offset;
    }
    bool is_started[TPROF_MAX_THREADS] = {false};
    tprof_framing framing;
    tprof_framing_init(&framing);
    tprof_framing_feed(&framing, bytes, size, TPROF_LAST_PIECE);
    for (tprof_span span; tprof_next_span(&framing, &span) == TPROF_OK; is_started[span.thread] = true) {
        if (!is_started[span.thread])
            tprof_decoder_init(&decoders[span.thread]);
        tprof_framing_deliver(&framing, &span, &decoders[span.thread]);
        list_events(list, &decoders[span.thread], span.thread, bytes, limit);
    }
    return framing.status == TPROF_DONE ? UINT64_MAX : framing.offset;
}

/* Returns whether a leap was kept. */
static bool recover_once(subject damaged, bool is_framed, bool drops_early_leaps)
{
    input in;
    input_open(&in, fuzz_file(damaged.bytes, damaged.size));
    output saved = {0}, prefix = {0}, kept = {0};
    losses seen = {0, damaged.size, UINT64_MAX, UINT64_MAX};
    recovered result = recover(&(recovery){&in, is_framed, &saved, note_loss, &seen, drops_early_leaps});
    input_close(&in);

    uint64_t kept_until = drops_early_leaps ? seen.first_damaged_time : UINT64_MAX;
    uint64_t fault = read_plainly(&prefix, damaged.bytes, damaged.size, is_framed, kept_until);
    REQUIRE(read_plainly(&kept, (const uint8_t *)saved.buffer, saved.used, is_framed, UINT64_MAX) ==
            UINT64_MAX);
    REQUIRE(kept.used >= prefix.used && same_bytes(kept.buffer, prefix.used, prefix.buffer, prefix.used));
    REQUIRE((seen.count > 0) == (fault != UINT64_MAX));
    REQUIRE(seen.first_offset == (kept_until < fault ? kept_until : fault));
    REQUIRE(seen.count > 0 || same_bytes(saved.buffer, saved.used, damaged.bytes, damaged.size));
    free(saved.buffer);
    free(prefix.buffer);
    free(kept.buffer);
    return result.kept_leap;
}

static void check_recovery(subject damaged, bool is_framed)
{
    if (recover_once(damaged, is_framed, false))
        REQUIRE(!recover_once(damaged, is_framed, true));
    free(damaged.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_recovery(make_subject(generate_stream, data, size), false);
    check_recovery(make_subject(generate_framing, data, size), true);
    return 0;
}
