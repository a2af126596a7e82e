/* Bulk validation: the verdict of the decoder and the classifier on a whole stream, several times faster.
 *
 *     tprof_validator validator;
 *     tprof_validator_init(&validator);
 *     tprof_decoder_feed(&validator.decoder, bytes, size, TPROF_LAST_PIECE);
 *     if (tprof_validate(&validator) != TPROF_DONE)
 *         report(tprof_describe_status(validator.decoder.status), validator.decoder.offset);
 *     else if (validator.finding_count == 0)
 *         puts("canonical");
 *
 * It takes pieces as the decoder does. On any bytes the outcome is that of a plain read. */
#ifndef TPROF_VALIDATOR_H
#define TPROF_VALIDATOR_H

#include "decoder.h"

TPROF_BEGIN_DECLS

typedef struct tprof_finding_tally {
    uint64_t count;
    uint64_t first_offset;
} tprof_finding_tally;

typedef struct tprof_validator {
    tprof_decoder decoder;       /* has the status, the offset and the time */
    tprof_classifier classifier; /* has the depth; in the framing, tell it of each chunk */
    uint64_t event_count;
    uint64_t finding_count;
    tprof_finding_tally findings[TPROF_FINDING_KINDS];

    /* Set these to be told of every finding, in order and on the caller's thread. */
    void (*on_finding)(void *context, const tprof_finding *finding);
    void *context;
} tprof_validator;

void tprof_validator_init(tprof_validator *validator);

/* Reads all that was fed. Returns TPROF_NEED_INPUT, TPROF_DONE or an error class. In the framing, stop
 * the decoder with the framing's last status and call this once more. */
tprof_status tprof_validate(tprof_validator *validator);

/* The same on up to `threads` threads, the caller's among them; 0 means one for each processor. Only
 * a piece of a megabyte or more is shared out, at its checkpoints. It needs a hosted build. */
tprof_status tprof_validate_in_parallel(tprof_validator *validator, unsigned threads);

TPROF_END_DECLS

#endif
