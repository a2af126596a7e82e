/* The reference encoder: explicit times in, canonical bytes out.
 *
 *     tprof_encoder encoder;
 *     tprof_encoder_init(&encoder, buffer, sizeof buffer);
 *     tprof_encode_zone_start(&encoder, 5, "frame", 5);
 *     tprof_encode_zone_end(&encoder, 300);
 *     if (encoder.status == TPROF_OK)
 *         save(buffer, encoder.used);
 *
 * A request is written whole, name included, or not at all. The first refusal sticks and every call
 * returns it, so the used bytes are always a canonical stream of the requests before it. */
#ifndef TPROF_ENCODER_H
#define TPROF_ENCODER_H

#include "status.h"

TPROF_BEGIN_DECLS

typedef struct tprof_encoder {
    tprof_status status;
    size_t used;    /* bytes written to the current buffer */
    uint64_t time;  /* of the last event written */
    uint64_t depth; /* zones open */

    /* Private. */
    uint8_t *buffer;
    size_t capacity;
} tprof_encoder;

void tprof_encoder_init(tprof_encoder *encoder, void *buffer, size_t capacity);

/* Goes on with the same stream at the start of a buffer, and lifts TPROF_FULL so that the request
 * can be made again. Any request fits in TPROF_MAX_REQUEST_SIZE bytes. */
void tprof_encoder_continue_in(tprof_encoder *encoder, void *buffer, size_t capacity);

/* Times are ticks. They never fall, and only a checkpoint may be over TPROF_MAX_GAP after the event
 * before it. A name has 1 to 255 bytes, none of them 0x00. */
tprof_status tprof_encode_checkpoint(tprof_encoder *encoder, uint64_t time);
tprof_status tprof_encode_zone_start(tprof_encoder *encoder, uint64_t time, const void *name,
                                     size_t name_size);
tprof_status tprof_encode_zone_end(tprof_encoder *encoder, uint64_t time);
tprof_status tprof_encode_variable(tprof_encoder *encoder, uint64_t time, tprof_type type, uint32_t bits,
                                   const void *name, size_t name_size);

TPROF_END_DECLS

#endif
