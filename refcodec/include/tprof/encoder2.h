/* The reference encoder of version 2: chunks, made in the caller's memory. The caller saves them in order.
 *
 *     save(out, tprof2_encode_start(out, sizeof out, &header, tprof2_fast_checksum));
 *     save(out, tprof2_encode_sites(out, sizeof out, 1, sites, site_count, tprof2_fast_checksum));
 *
 *     static tprof2_open_zone zones[TPROF2_MAX_RESTATED];
 *     static uint8_t buffer[TPROF2_AMPLE_BUFFER];
 *     tprof2_encoder encoder;                                   one for each thread
 *     tprof2_encoder_init(&encoder, 0, buffer, sizeof buffer, zones, TPROF2_MAX_RESTATED);
 *     for each event:
 *         while (tprof2_encode(&encoder, &event) == TPROF_FULL)
 *             save(buffer, tprof2_close_chunk(&encoder, tprof2_fast_checksum));
 *     save(buffer, tprof2_close_chunk(&encoder, tprof2_fast_checksum));
 *
 *     save(out, tprof2_encode_end(out, sizeof out, chunks_saved, tprof2_fast_checksum));
 *
 * A site must be saved before any chunk that uses it; that, and the count of chunks, are left to the caller.
 */
#ifndef TPROF_ENCODER2_H
#define TPROF_ENCODER2_H

#include "decoder2.h"

TPROF_BEGIN_DECLS

/* These three return the size of what they encode, and have written it only if that is at most `capacity`.
 * They return 0 if a text or the chunk passes the format's limit. The first gives the signature too. */
size_t tprof2_encode_start(void *buffer, size_t capacity, const tprof2_header *header,
                           tprof2_checksum *checksum);
size_t tprof2_encode_sites(void *buffer, size_t capacity, uint64_t first_site, const tprof2_site *sites,
                           size_t count, tprof2_checksum *checksum);
size_t tprof2_encode_end(void *buffer, size_t capacity, uint64_t chunk_count, tprof2_checksum *checksum);

/* A name, with a copy of its text. `size` and `text` count only if `site` is 0. */
typedef struct tprof2_kept_name {
    uint64_t site;
    uint8_t size;
    uint8_t text[TPROF_MAX_NAME];
} tprof2_kept_name;

typedef struct tprof2_open_zone {
    uint64_t start;
    tprof2_kept_name name;
} tprof2_open_zone;

/* What a thread's next chunk must restate. Zero it, and give it `zones`, which may be moved or grown at any
 * time. TPROF2_MAX_RESTATED of them serve for any depth. */
typedef struct tprof2_restating {
    uint64_t depth;
    tprof2_open_zone *zones;
    size_t capacity;
    tprof2_kept_name thread_name;
} tprof2_restating;

/* Takes note of a valid event. Returns TPROF_OK, or TPROF_TOO_DEEP having changed nothing. */
tprof_status tprof2_follow(tprof2_restating *restating, const tprof2_event *event);

/* Whether an EVTS chunk restates just this. If a later chunk does not, that is TPROF2_WRONG_RESTATING. */
bool tprof2_restates(const tprof2_chunk *chunk, const tprof2_restating *restating);

tprof2_name tprof2_name_of(const tprof2_kept_name *kept);
bool tprof2_is_kept_as(const tprof2_kept_name *kept, tprof2_name name);

/* Holds the longest restating and any event after it. Only the part that is used is touched. */
#define TPROF2_AMPLE_BUFFER (384 * 1024)

/* A chunk is full once its events have this many bytes. */
#define TPROF2_CHUNK_EVENTS_SIZE (128 * 1024)

typedef struct tprof2_encoder {
    uint32_t thread;
    uint64_t time; /* of the last event written */
    tprof2_restating restating;
    uint8_t *buffer; /* with its capacity, it may be changed while no chunk is open, or grown by copying */
    size_t capacity;
    size_t used; /* 0 while no chunk is open */

    /* Private. */
    size_t events_start;
    uint64_t reach;
} tprof2_encoder;

void tprof2_encoder_init(tprof2_encoder *encoder, uint32_t thread, void *buffer, size_t capacity,
                         tprof2_open_zone *zones, size_t zone_capacity);

/* Writes the event, opening a chunk if none is open, or changes nothing and returns why:
 *
 *   TPROF_FULL         close the chunk and try again; if none is open, the buffer is too small
 *   TPROF_TOO_DEEP     it needs more `zones`, or 2^32 - 1 zones are open
 *   an error class     the request is bad, or the name is too long to be inline */
tprof_status tprof2_encode(tprof2_encoder *encoder, const tprof2_event *event);

/* Completes the chunk at the start of the buffer, and returns its size: 0 if none is open. */
size_t tprof2_close_chunk(tprof2_encoder *encoder, tprof2_checksum *checksum);

TPROF_END_DECLS

#endif
