/* The variable reader: delivers the named variables of one stream, in order.
 *
 *     tprof_named_reader reader;
 *     tprof_named_reader_init(&reader);
 *     tprof_decoder_feed(&reader.decoder, bytes, size, TPROF_LAST_PIECE);
 *     tprof_variable variable;
 *     while (tprof_next_variable(&reader, &variable) == TPROF_OK)
 *         use(&variable);
 *
 * It takes pieces, and is safe on any bytes, as the decoder is. */
#ifndef TPROF_VARIABLES_H
#define TPROF_VARIABLES_H

#include "decoder.h"

TPROF_BEGIN_DECLS

typedef struct tprof_variable {
    uint64_t time;       /* in ticks */
    const uint8_t *name; /* lasts as an Info's text does */
    size_t name_size;
    tprof_type type;
    union {
        uint32_t bits;
        int32_t as_int;
        uint32_t as_uint;
        float as_float;
    } value;
} tprof_variable;

/* Returns TPROF_OK with the next variable, TPROF_NEED_INPUT, TPROF_DONE or an error class. */
tprof_status tprof_next_variable(tprof_named_reader *reader, tprof_variable *variable);

TPROF_END_DECLS

#endif
