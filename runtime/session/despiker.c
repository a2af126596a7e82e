#include "store.h"

#include <string.h>

#define FRAMED_CHUNK_SIZE ((size_t)256 << 10)
#define FRAMED_CHUNK_ROOM (FRAMED_CHUNK_SIZE + 2 * TPROF_NARROWED_ROOM)

/* A chunk of the framing that is being written at the end of what is staged. */
typedef struct framed_chunk {
    tprof_despiker *despiker;
    tprof_lane *lane;
    tprof_output *out;
    bool is_open;
} framed_chunk;

static uint8_t *framed_body(const framed_chunk *chunk)
{
    return chunk->out->staged + chunk->out->staged_size + TPROF_CHUNK_HEADER_SIZE;
}

static void close_framed_chunk(framed_chunk *chunk)
{
    if (!chunk->is_open)
        return;
    size_t size = chunk->lane->encoder.used;
    tprof_write_chunk_header(chunk->out->staged + chunk->out->staged_size,
                             (unsigned)(chunk->lane - chunk->despiker->lanes), (uint32_t)size);
    chunk->out->staged_size += TPROF_CHUNK_HEADER_SIZE + size;
    chunk->is_open = false;
}

static void add_to_framed_chunk(framed_chunk *chunk, const tprof2_event *event)
{
    tprof_encoder *encoder = &chunk->lane->encoder;
    uint64_t time = event->time / TPROF_NS_PER_TICK;
    time = time < encoder->time ? encoder->time : time < TPROF_MAX_TIME ? time : TPROF_MAX_TIME;
    if (encoder->used >= FRAMED_CHUNK_SIZE)
        close_framed_chunk(chunk);
    if (!chunk->is_open) {
        tprof_stage_output(chunk->out, TPROF_CHUNK_HEADER_SIZE + FRAMED_CHUNK_ROOM);
        chunk->is_open = true;
        tprof_encoder_continue_in(encoder, framed_body(chunk), FRAMED_CHUNK_ROOM);
        if (event->kind != TPROF2_HEARTBEAT)
            tprof_encode_checkpoint(encoder, time);
    }
    tprof_narrowing done = tprof_encode_narrowed(encoder, time, event);
    chunk->despiker->narrowings += done.has_repaired_name || done.has_narrowed_value;
}

/* Totals add up, so one of over 32 bits goes in parts. */
static void add_in_parts(framed_chunk *chunk, tprof2_event event)
{
    for (; (event.kind == TPROF2_WAIT || event.kind == TPROF2_DROPPED) && event.number > UINT32_MAX;
         event.number -= UINT32_MAX)
        add_to_framed_chunk(
            chunk, &(tprof2_event){event.time, event.kind, .number = UINT32_MAX, .reason = event.reason});
    add_to_framed_chunk(chunk, &event);
}

/* The fast loop: starts that have a site, whose names are sound but for their size, and ends. */
static void add_usual_events(framed_chunk *chunk, const tprof_sites *sites)
{
    tprof_encoder *encoder = &chunk->lane->encoder;
    tprof2_decoder *decoder = &chunk->lane->decoder;
    if (!chunk->is_open || decoder->time / TPROF_NS_PER_TICK != encoder->time ||
        encoder->time > TPROF_MAX_TIME / 2)
        return;
    uint8_t *body = framed_body(chunk), *at = body + encoder->used;
    uint64_t time = encoder->time, depth = encoder->depth;
    tprof2_run run = tprof2_begin_run(decoder);
    for (tprof2_event event; at < body + FRAMED_CHUNK_SIZE && tprof2_run_event(&run, &event);) {
        uint64_t gap = event.time / TPROF_NS_PER_TICK - time;
        tprof_event_id id = event.kind == TPROF2_ZONE_END ? TPROF_ZONE_END : TPROF_ZONE_START;
        at = gap <= TPROF_MAX_SHORT_GAP ? tprof_write_short_head(at, id, gap) : tprof_write_head(at, id, gap);
        time += gap;
        if (id == TPROF_ZONE_END) {
            depth--;
            continue;
        }
        tprof2_text name = sites->sites[event.name.site - 1].name;
        if (TPROF_UNLIKELY(name.size > TPROF_MAX_NAME))
            chunk->despiker->narrowings += tprof_repair_name(&name, TPROF_MAX_NAME);
        at = tprof_write_name_head(at, name.size);
        tprof_copy_name(at, name.bytes, name.size);
        at += name.size;
        depth++;
    }
    tprof2_end_run(decoder, &run);
    encoder->used = (size_t)(at - body);
    encoder->time = time;
    encoder->depth = depth;
}

/* A thread takes a new index while there are any, and then the one that has been idle longest. */
static tprof_lane *find_lane(tprof_despiker *despiker, const tprof2_chunk *chunk)
{
    tprof_lane *idlest = NULL;
    for (tprof_lane *lane = despiker->lanes; lane < despiker->lanes + despiker->lane_count; lane++) {
        if (lane->thread == chunk->thread)
            return lane;
        if (lane->decoder.depth == 0 && lane->decoder.time <= (idlest ? idlest->decoder.time : chunk->time))
            idlest = lane;
    }
    if (despiker->lane_count == TPROF_MAX_THREADS)
        return idlest;
    tprof_lane *lane = &despiker->lanes[despiker->lane_count++];
    *lane = (tprof_lane){.thread = chunk->thread};
    tprof_encoder_init(&lane->encoder, NULL, 0);
    return lane;
}

static void note_chunk_as_dropped(tprof_despiker *despiker, const tprof2_chunk *chunk, tprof_output *out)
{
    tprof2_decoder decoder = {.status = TPROF_OK};
    tprof2_enter_chunk(&decoder, chunk);
    tprof2_event event, note = {.kind = TPROF2_DROPPED, .reason = TPROF2_LOST_EVENTS};
    for (size_t i = 0; tprof2_decode(&decoder, &event) == TPROF_OK; i++)
        note.number += i >= chunk->restated && event.kind < TPROF2_WAIT;
    despiker->dropped_events += note.number;
    framed_chunk framed = {despiker, despiker->lanes, out, false};
    if (note.number > 0)
        add_to_framed_chunk(&framed, &note);
    close_framed_chunk(&framed);
}

/* The index gets a name, or its new thread would go by the old one's. */
static void hand_lane_over(framed_chunk *framed, const tprof2_chunk *chunk)
{
    framed->lane->thread = chunk->thread;
    framed->lane->decoder = (tprof2_decoder){.status = TPROF_OK};
    char name[32];
    TPROF_JOIN_INTO(name, "thread ", tprof_decimal(chunk->thread).text);
    add_to_framed_chunk(framed, &(tprof2_event){.time = chunk->depth == 0 ? chunk->time : 0,
                                                .kind = TPROF2_THREAD_NAME,
                                                .name.text = {(const uint8_t *)name, strlen(name)}});
}

void tprof_to_despiker(tprof_despiker *despiker, const tprof_sites *sites, tprof2_text events,
                       tprof_output *output)
{
    tprof2_file after_sites = {.offset = TPROF2_SIGNATURE_SIZE, .chunk_count = 1, .site_count = sites->count};
    tprof2_chunk chunk;
    tprof2_next_chunk(&after_sites, events.bytes, events.size, TPROF_LAST_PIECE, &chunk);
    framed_chunk framed = {despiker, find_lane(despiker, &chunk), output, false};
    if (!framed.lane) {
        note_chunk_as_dropped(despiker, &chunk, output);
        return;
    }
    if (framed.lane->thread != chunk.thread)
        hand_lane_over(&framed, &chunk);
    tprof2_enter_chunk(&framed.lane->decoder, &chunk);
    for (tprof2_event event; tprof2_decode(&framed.lane->decoder, &event) == TPROF_OK;) {
        if (tprof2_has_name(event.kind))
            event.name.text = tprof_text_of_name(sites, event.name);
        add_in_parts(&framed, event);
        add_usual_events(&framed, sites);
    }
    close_framed_chunk(&framed);
}
