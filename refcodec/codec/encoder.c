/* The reference encoder: section 5 of the spec, with the layouts of section 2. */
#include "groups.h"

#include <tprof/encoder.h>

typedef struct request {
    tprof_event_id id;
    uint64_t time;
    const uint8_t *name;
    size_t name_size;
    tprof_type type;
    uint32_t bits;
} request;

void tprof_encoder_init(tprof_encoder *encoder, void *buffer, size_t capacity)
{
    encoder->status = TPROF_OK;
    encoder->time = 0;
    encoder->depth = 0;
    tprof_encoder_continue_in(encoder, buffer, capacity);
}

void tprof_encoder_continue_in(tprof_encoder *encoder, void *buffer, size_t capacity)
{
    encoder->buffer = (uint8_t *)buffer;
    encoder->capacity = capacity;
    encoder->used = 0;
    if (encoder->status == TPROF_FULL)
        encoder->status = TPROF_OK;
}

static bool is_canonical_name(const uint8_t *name, size_t size)
{
    if (size == 0 || size > TPROF_MAX_NAME)
        return false; /* INFO-1 */
    for (size_t i = 0; i < size; i++)
        if (name[i] == 0)
            return false; /* INFO-2 */
    return true;
}

/* A bad request is refused (WRITE-2). */
static tprof_status check_request(const tprof_encoder *encoder, const request *asked)
{
    if (asked->time < encoder->time)
        return TPROF_TIME_BACKWARD;
    if (asked->time > TPROF_MAX_TIME)
        return TPROF_TIME_OVERFLOW;
    if (asked->id != TPROF_CHECKPOINT && asked->time - encoder->time > TPROF_MAX_GAP)
        return TPROF_GAP_TOO_LARGE;
    if (asked->id == TPROF_ZONE_END && encoder->depth == 0)
        return TPROF_NO_OPEN_ZONE; /* ZONE-1 */
    if (asked->id == TPROF_VARIABLE && (asked->type < TPROF_INT || asked->type > TPROF_FLOAT))
        return TPROF_UNKNOWN_TYPE;
    if (tprof_takes_name(asked->id) && !is_canonical_name(asked->name, asked->name_size))
        return TPROF_BAD_NAME;
    return TPROF_OK;
}

static inline void write_request(tprof_write_cursor *out, uint64_t previous_time, const request *asked)
{
    if (asked->id == TPROF_CHECKPOINT) { /* CKPT-4 */
        tprof_put_byte(out, TPROF_CHECKPOINT);
        tprof_put_groups(out, TPROF_CHECKPOINT_GROUPS, asked->time);
        return;
    }
    uint64_t gap = asked->time - previous_time;
    unsigned count = tprof_fewest_groups(gap); /* GAP-1 */
    tprof_put_byte(out, (uint8_t)(count << TPROF_ID_BITS | asked->id));
    tprof_put_groups(out, count, gap);
    if (asked->id == TPROF_VARIABLE) { /* VAL-3 */
        tprof_put_byte(out, (uint8_t)asked->type);
        tprof_put_groups(out, TPROF_VALUE_GROUPS, tprof_reversed_bytes(asked->bits));
    }
    if (tprof_takes_name(asked->id)) { /* NAME-1 */
        tprof_put_byte(out, TPROF_INFO);
        tprof_put_byte(out, (uint8_t)asked->name_size);
        tprof_put_text(out, asked->name, asked->name_size);
    }
}

static bool has_room_for(const tprof_encoder *encoder, const request *asked)
{
    size_t room = encoder->capacity - encoder->used;
    if (room >= TPROF_MAX_REQUEST_SIZE)
        return true;
    tprof_write_cursor measure = {NULL, 0, 0};
    write_request(&measure, encoder->time, asked);
    return measure.used <= room;
}

static tprof_status append_request(tprof_encoder *encoder, const request *asked)
{
    if (!has_room_for(encoder, asked))
        return TPROF_FULL; /* NAME-1: both events or neither */
    tprof_write_cursor out = {encoder->buffer, encoder->capacity, encoder->used};
    write_request(&out, encoder->time, asked);
    encoder->used = out.used;
    encoder->time = asked->time;
    if (asked->id == TPROF_ZONE_START)
        encoder->depth++;
    if (asked->id == TPROF_ZONE_END)
        encoder->depth--;
    return TPROF_OK;
}

static tprof_status encode_request(tprof_encoder *encoder, const request *asked)
{
    if (encoder->status == TPROF_OK)
        encoder->status = check_request(encoder, asked);
    if (encoder->status == TPROF_OK)
        encoder->status = append_request(encoder, asked);
    return encoder->status;
}

tprof_status tprof_encode_checkpoint(tprof_encoder *encoder, uint64_t time)
{
    return encode_request(encoder, &(request){.id = TPROF_CHECKPOINT, .time = time});
}

tprof_status tprof_encode_zone_start(tprof_encoder *encoder, uint64_t time, const void *name,
                                     size_t name_size)
{
    request asked = {.id = TPROF_ZONE_START, .time = time, .name = name, .name_size = name_size};
    return encode_request(encoder, &asked);
}

tprof_status tprof_encode_zone_end(tprof_encoder *encoder, uint64_t time)
{
    return encode_request(encoder, &(request){.id = TPROF_ZONE_END, .time = time});
}

tprof_status tprof_encode_variable(tprof_encoder *encoder, uint64_t time, tprof_type type, uint32_t bits,
                                   const void *name, size_t name_size)
{
    return encode_request(encoder, &(request){TPROF_VARIABLE, time, name, name_size, type, bits});
}
