/* Each thread validates a share of the piece, from bytes that look like a checkpoint. Its result counts
 * only if the reading of all before it arrives there, and it met no fault or finding. Any other share is
 * read again in turn, so a wrong guess costs time and nothing else (SEEK-3). */
#include "parallel.h"

#include "../../refcodec/read/pieces.h"
#include "../platform/platform.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_SHARE_SIZE = 512 * 1024 /* pays for starting a thread */ };

typedef struct validation_share {
    const uint8_t *checkpoint, *end;
    tprof_validator validator;
    tprof_os_thread thread;
    bool has_thread, is_validated;
} validation_share;

static tprof_status validate_range(tprof_validator *validator, const uint8_t *from, const uint8_t *to)
{
    if (validator->decoder.status == TPROF_OK)
        tprof_decoder_feed(&validator->decoder, from, (size_t)(to - from), TPROF_MORE_FOLLOWS);
    return tprof_validate(validator);
}

/* Counts from after the checkpoint, with no zone open. */
static void validate_share(void *argument)
{
    validation_share *share = argument;
    tprof_validator *own = &share->validator;
    validate_range(own, share->checkpoint, share->checkpoint + TPROF_CHECKPOINT_SIZE);
    own->classifier.depth = own->event_count = own->finding_count = own->findings[TPROF_STRAY_END].count = 0;
    validate_range(own, share->checkpoint + TPROF_CHECKPOINT_SIZE, share->end);
    share->is_validated = true;
}

/* Returns `end` if there is none. */
static const uint8_t *guess_checkpoint(const uint8_t *at, const uint8_t *end)
{
    for (tprof_event event; (at = memchr(at, TPROF_CHECKPOINT, (size_t)(end - at))) != NULL; at++)
        if (tprof_read_event(at, (size_t)(end - at), 0, &event) == TPROF_OK)
            return at;
    return end;
}

static void start_share(validation_share *share, const tprof_validator *whole)
{
    const tprof_decoder *decoder = &whole->decoder;
    tprof_validator_init(&share->validator);
    share->validator.classifier = whole->classifier;
    share->validator.decoder.reference_only = decoder->reference_only;
    share->validator.decoder.offset =
        decoder->offset + decoder->carried + (size_t)(share->checkpoint - decoder->at);
    share->thread = (tprof_os_thread){.run = validate_share, .argument = share};
    share->has_thread = share->checkpoint < share->end && tprof_os_start_thread(&share->thread);
}

/* The share's stray ends are the ends of zones that were open before it. */
static void join_share(tprof_validator *whole, validation_share *share)
{
    const tprof_validator *own = &share->validator;
    const uint8_t *rest = share->checkpoint;
    if (share->has_thread)
        tprof_os_join_thread(&share->thread);
    if (share->is_validated && !tprof_decoder_holds_part(&whole->decoder)) {
        rest += TPROF_CHECKPOINT_SIZE;
        uint64_t earlier_zones = own->findings[TPROF_STRAY_END].count;
        uint64_t depth = whole->classifier.depth;
        if (validate_range(whole, share->checkpoint, rest) == TPROF_NEED_INPUT &&
            own->decoder.status == TPROF_OK && own->finding_count == earlier_zones &&
            earlier_zones <= depth) {
            whole->decoder = own->decoder;
            whole->classifier = own->classifier;
            whole->classifier.depth += depth - earlier_zones;
            whole->event_count += own->event_count;
            return;
        }
    }
    validate_range(whole, rest, share->end);
}

tprof_status tprof_internal_validate_in_shares(tprof_validator *validator, size_t share_count)
{
    tprof_decoder *decoder = &validator->decoder;
    validation_share *shares = share_count > 1 ? calloc(share_count, sizeof *shares) : NULL;
    if (shares == NULL)
        return tprof_validate(validator);
    const uint8_t *begin = decoder->at, *end = decoder->end;
    size_t share_size = tprof_bytes_left(decoder) / share_count;
    for (size_t i = share_count - 1; i > 0; i--) {
        shares[i].end = end;
        end = shares[i].checkpoint = guess_checkpoint(begin + i * share_size, end);
        start_share(&shares[i], validator);
    }

    /* The piece is taken back, and fed again in ranges. */
    tprof_piece piece = decoder->piece;
    decoder->end = decoder->run_limit = begin;
    decoder->piece = TPROF_MORE_FOLLOWS;
    validate_range(validator, begin, end);
    for (size_t i = 1; i < share_count; i++)
        join_share(validator, &shares[i]);
    free(shares);
    decoder->piece = piece;
    return tprof_validate(validator);
}

tprof_status tprof_validate_in_parallel(tprof_validator *validator, unsigned threads)
{
    size_t most = tprof_bytes_left(&validator->decoder) / LEAST_SHARE_SIZE;
    size_t wanted = threads > 0 || most < 2 ? threads : tprof_os_count_cpus();
    return tprof_internal_validate_in_shares(validator, wanted < most ? wanted : most);
}
