/* Writes version 2's chunks and events (sections 1 to 3 and 6 of its spec). */
#include "../groups.h"

#include <tprof/encoder2.h>

/* Where the reach lies in an EVTS chunk. */
enum { REACH_OFFSET = TPROF2_CHUNK_HEADER_SIZE + 4 + 4 + 8 };

/* A u32 or a u64. */
static void put_fixed(tprof_write_cursor *out, unsigned size, uint64_t number)
{
    for (unsigned i = 0; i < size; i++)
        tprof_put_byte(out, (uint8_t)(number >> (8 * i)));
}

static void put_number(tprof_write_cursor *out, uint64_t number)
{
    unsigned count = tprof_fewest_groups(number);
    tprof_put_byte(out, (uint8_t)count);
    tprof_put_groups(out, count, number);
}

static void put_counted_text(tprof_write_cursor *out, tprof2_text text)
{
    put_number(out, text.size);
    tprof_put_text(out, text.bytes, text.size);
}

static void put_site_or_text(tprof_write_cursor *out, tprof2_name name)
{
    put_number(out, name.site);
    if (name.site == 0)
        put_counted_text(out, name.text);
}

/* The size is filled in by seal_chunk. */
static void begin_chunk(tprof_write_cursor *out, uint32_t kind)
{
    put_fixed(out, 4, kind);
    put_fixed(out, 4, 0);
}

/* Completes the chunk that began at `start`, and returns its end. */
static size_t seal_chunk(tprof_write_cursor *out, size_t start, tprof2_checksum *checksum)
{
    size_t body_size = out->used - start - TPROF2_CHUNK_HEADER_SIZE;
    if (body_size > TPROF2_MAX_BODY)
        return 0;
    tprof_write_cursor size_field = {out->bytes, out->size, start + 4};
    put_fixed(&size_field, 4, body_size);
    bool is_written = out->used <= out->size;
    put_fixed(out, TPROF2_CHECKSUM_SIZE, is_written ? checksum(out->bytes + start, out->used - start) : 0);
    return out->used;
}

size_t tprof2_encode_start(void *buffer, size_t capacity, const tprof2_header *header,
                           tprof2_checksum *checksum)
{
    if (header->process_name.size > TPROF2_MAX_TEXT)
        return 0;
    tprof_write_cursor out = {(uint8_t *)buffer, capacity, 0};
    tprof_put_text(&out, (const uint8_t *)TPROF2_SIGNATURE, TPROF2_SIGNATURE_SIZE);
    begin_chunk(&out, TPROF2_HEAD);
    put_number(&out, header->wall_start_ns);
    put_number(&out, header->monotonic_start_ns);
    put_number(&out, header->process_id);
    put_number(&out, header->zone_cost_ps);
    put_counted_text(&out, header->process_name);
    return seal_chunk(&out, TPROF2_SIGNATURE_SIZE, checksum);
}

size_t tprof2_encode_sites(void *buffer, size_t capacity, uint64_t first_site, const tprof2_site *sites,
                           size_t count, tprof2_checksum *checksum)
{
    tprof_write_cursor out = {(uint8_t *)buffer, capacity, 0};
    begin_chunk(&out, TPROF2_SITE);
    put_number(&out, first_site);
    for (size_t i = 0; i < count; i++) {
        if (sites[i].name.size > TPROF2_MAX_TEXT || sites[i].file.size > TPROF2_MAX_TEXT)
            return 0;
        put_counted_text(&out, sites[i].name);
        put_counted_text(&out, sites[i].file);
        put_number(&out, sites[i].line);
    }
    return seal_chunk(&out, 0, checksum);
}

size_t tprof2_encode_end(void *buffer, size_t capacity, uint64_t chunk_count, tprof2_checksum *checksum)
{
    tprof_write_cursor out = {(uint8_t *)buffer, capacity, 0};
    begin_chunk(&out, TPROF2_DONE); /* DONE-4 */
    put_number(&out, chunk_count);
    return seal_chunk(&out, 0, checksum);
}

void tprof2_encoder_init(tprof2_encoder *encoder, uint32_t thread, void *buffer, size_t capacity,
                         tprof2_open_zone *zones, size_t zone_capacity)
{
    *encoder = (tprof2_encoder){.thread = thread,
                                .restating = {.zones = zones, .capacity = zone_capacity},
                                .buffer = (uint8_t *)buffer,
                                .capacity = capacity};
}

/* PUT-2 */
static tprof_status judge_request(const tprof2_encoder *encoder, const tprof2_event *event)
{
    tprof2_kind kind = event->kind;
    if (kind != TPROF2_ZONE_END && (kind < TPROF2_ZONE_START || kind > TPROF2_HEARTBEAT))
        return TPROF_RESERVED_ID;
    if (event->time > TPROF2_MAX_TIME)
        return TPROF_TIME_OVERFLOW;
    if (event->time < encoder->time)
        return TPROF_TIME_BACKWARD;
    if (kind == TPROF2_ZONE_END && encoder->restating.depth == 0)
        return TPROF_NO_OPEN_ZONE;
    if (kind == TPROF2_ZONE_START && encoder->restating.depth == UINT32_MAX)
        return TPROF_TOO_DEEP;
    if (tprof2_has_name(kind) && event->name.site == 0 && event->name.text.size > tprof2_inline_limit(kind))
        return TPROF_TEXT_LENGTH;
    if (kind == TPROF2_SPAN && event->number > event->time)
        return TPROF_SPAN_REACH;
    if (kind == TPROF2_VALUE && (event->type < TPROF2_INT || event->type > TPROF2_DOUBLE))
        return TPROF_UNKNOWN_TYPE;
    if (kind == TPROF2_VALUE && event->type == TPROF2_FLOAT && event->number > UINT32_MAX)
        return TPROF_SPARE_BITS;
    return TPROF_OK;
}

static void put_opening(tprof_write_cursor *out, const tprof2_encoder *encoder, uint64_t time)
{
    const tprof2_restating *open = &encoder->restating;
    begin_chunk(out, TPROF2_EVTS);
    put_fixed(out, 4, encoder->thread);
    put_fixed(out, 4, open->depth);
    put_fixed(out, 8, time);
    put_fixed(out, 8, 0); /* the reach, which is known when the chunk closes */
    for (size_t i = 0; i < open->depth && i < TPROF2_MAX_RESTATED; i++) { /* OPEN-7 */
        put_number(out, open->zones[i].start);
        put_site_or_text(out, tprof2_name_of(&open->zones[i].name));
    }
    put_site_or_text(out, tprof2_name_of(&open->thread_name));
}

static void put_event2(tprof_write_cursor *out, const tprof2_event *event, uint64_t gap)
{
    unsigned site_groups = event->kind == TPROF2_ZONE_START ? tprof_fewest_groups(event->name.site) : 0;
    bool is_short_form = site_groups > 0 && site_groups <= TPROF2_MAX_SITE_GROUPS;
    unsigned id = is_short_form ? site_groups : (unsigned)event->kind;
    unsigned gap_groups = tprof_fewest_groups(gap);
    tprof_put_byte(out, (uint8_t)(gap_groups << TPROF_ID_BITS | id));
    tprof_put_groups(out, gap_groups, gap);
    if (is_short_form)
        tprof_put_groups(out, site_groups, event->name.site);
    else if (tprof2_has_name(event->kind))
        put_site_or_text(out, event->name);
    if (event->kind == TPROF2_VALUE)
        tprof_put_byte(out, (uint8_t)event->type);
    if (event->kind == TPROF2_DROPPED)
        put_number(out, event->reason);
    if (tprof2_has_number(event->kind))
        put_number(out, event->number);
}

tprof_status tprof2_encode(tprof2_encoder *encoder, const tprof2_event *event)
{
    tprof_status status = judge_request(encoder, event);
    if (status != TPROF_OK)
        return status;
    tprof_write_cursor out = {encoder->buffer, encoder->capacity, encoder->used};
    uint64_t gap = event->time - encoder->time;
    if (encoder->used == 0) {
        put_opening(&out, encoder, event->time);
        encoder->events_start = out.used;
        encoder->reach = event->time;
        gap = 0;
    }
    if (gap > TPROF_MAX_GAP || out.used - encoder->events_start >= TPROF2_CHUNK_EVENTS_SIZE)
        return TPROF_FULL;
    put_event2(&out, event, gap);
    if (out.used + TPROF2_CHECKSUM_SIZE > out.size)
        return TPROF_FULL;
    status = tprof2_follow(&encoder->restating, event);
    if (status != TPROF_OK)
        return status;
    if (event->kind == TPROF2_SPAN && event->time - event->number < encoder->reach)
        encoder->reach = event->time - event->number;
    encoder->used = out.used;
    encoder->time = event->time;
    return TPROF_OK;
}

size_t tprof2_close_chunk(tprof2_encoder *encoder, tprof2_checksum *checksum)
{
    if (encoder->used == 0)
        return 0;
    tprof_write_cursor out = {encoder->buffer, encoder->capacity, REACH_OFFSET};
    put_fixed(&out, 8, encoder->reach);
    out.used = encoder->used;
    encoder->used = 0;
    return seal_chunk(&out, 0, checksum);
}
