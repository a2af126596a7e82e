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
        return false;
    for (size_t i = 0; i < size; i++)
        if (name[i] == 0)
            return false;
    return true;
}

static tprof_status check_request(const tprof_encoder *encoder, const request *asked)
{
    if (asked->time < encoder->time)
        return TPROF_TIME_BACKWARD;
    if (asked->time > TPROF_MAX_TIME)
        return TPROF_TIME_OVERFLOW;
    if (asked->id != TPROF_CHECKPOINT && asked->time - encoder->time > TPROF_MAX_GAP)
        return TPROF_GAP_TOO_LARGE;
    if (asked->id == TPROF_ZONE_END && encoder->depth == 0)
        return TPROF_NO_OPEN_ZONE;
    if (asked->id == TPROF_VARIABLE && (asked->type < TPROF_INT || asked->type > TPROF_FLOAT))
        return TPROF_UNKNOWN_TYPE;
    if (tprof_takes_name(asked->id) && !is_canonical_name(asked->name, asked->name_size))
        return TPROF_BAD_NAME;
    return TPROF_OK;
}

static uint8_t *write_request(uint8_t *at, uint64_t previous_time, const request *asked)
{
    if (asked->id == TPROF_CHECKPOINT)
        return tprof_write_checkpoint(at, asked->time);
    at = tprof_write_head(at, asked->id, asked->time - previous_time);
    if (asked->id == TPROF_VARIABLE)
        at = tprof_write_value(at, asked->type, asked->bits);
    if (tprof_takes_name(asked->id))
        at = tprof_write_name(at, asked->name, asked->name_size);
    return at;
}

/* The bytes are staged, so that a request may fill the buffer exactly and one that does not fit
 * leaves no trace. */
static tprof_status append_request(tprof_encoder *encoder, const request *asked)
{
    uint8_t staged[TPROF_MAX_REQUEST_SIZE + TPROF_WRITE_SLACK];
    size_t size = (size_t)(write_request(staged, encoder->time, asked) - staged);
    if (size > encoder->capacity - encoder->used)
        return TPROF_FULL;
    uint8_t *at = encoder->buffer + encoder->used;
    for (size_t i = 0; i < size; i++)
        at[i] = staged[i];
    encoder->used += size;
    encoder->time = asked->time;
    encoder->depth += asked->id == TPROF_ZONE_START;
    encoder->depth -= asked->id == TPROF_ZONE_END;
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
