/* The reference decoder of version 2, a chunk at a time. For a file that is all in memory, reader2.h is
 * simpler to use, and faster.
 *
 *     tprof2_file file;
 *     tprof2_file_init(&file, tprof2_plain_checksum);
 *     tprof2_chunk chunk;
 *     while (tprof2_next_chunk(&file, bytes + file.offset, size - file.offset, TPROF_LAST_PIECE, &chunk) ==
 *            TPROF_OK) {
 *         for (tprof2_site site; tprof2_next_site(&chunk, &site);)
 *             remember(&site);
 *         if (chunk.kind != TPROF2_EVTS)
 *             continue;
 *         tprof2_decoder *decoder = decoder_of(chunk.thread);   zeroed before the thread's first chunk
 *         tprof2_enter_chunk(decoder, &chunk);
 *         for (tprof2_event event; tprof2_decode(decoder, &event) == TPROF_OK;)
 *             use(chunk.thread, &event);
 *         tprof2_leave_chunk(&file, decoder);
 *     }
 *     if (file.status != TPROF_DONE)
 *         report(tprof2_describe_status(file.status), file.offset);
 *
 * Texts point into the bytes. On any bytes it reads only what it was given, in time linear in that, and
 * delivers nothing from the fault on. */
#ifndef TPROF_DECODER2_H
#define TPROF_DECODER2_H

#include "decoder.h"
#include "format2.h"

TPROF_BEGIN_DECLS

typedef struct tprof2_chunk {
    uint32_t kind;
    uint64_t offset;
    const uint8_t *bytes; /* all of it, from its kind to its checksum */
    size_t size;
    tprof2_text rest; /* what is not yet taken of its sites; or its restating and events */

    tprof2_header header; /* HEAD */
    uint64_t first_site;  /* SITE */

    /* EVTS. */
    uint32_t thread, depth;
    uint64_t time, reach;
    uint64_t site_count;   /* defined before it */
    size_t restating_size; /* in bytes */
    size_t restated;       /* events that the restating gives */
} tprof2_chunk;

typedef struct tprof2_file {
    tprof_status status; /* TPROF_OK until the end or a fault, which then sticks */
    uint64_t offset;     /* of the next byte to read, or of the fault */
    uint64_t chunk_count, site_count;
    bool is_finished; /* its DONE chunk has been read */
    tprof2_checksum *checksum;
} tprof2_file;

/* With `checksum` NULL, the caller must see to tprof2_checksum_holds, as on another thread. */
void tprof2_file_init(tprof2_file *file, tprof2_checksum *checksum);

/* Reads the signature if it is due, and a chunk of any kind. `bytes` are the input from `file->offset` on.
 * Returns TPROF_OK, TPROF_DONE, an error class, or TPROF_NEED_INPUT: call again with more of them. */
tprof_status tprof2_next_chunk(tprof2_file *file, const void *bytes, size_t size, tprof_piece piece,
                               tprof2_chunk *chunk);

bool tprof2_checksum_holds(const tprof2_chunk *chunk, tprof2_checksum *checksum);

/* Takes the next site of a chunk. Returns false if it has no more, or is of another kind. */
bool tprof2_next_site(tprof2_chunk *chunk, tprof2_site *site);

/* To skip a chunk, look at its first TPROF2_GLANCE_SIZE bytes, or all the rest of the input if that is less.
 * This fills in its kind and size and, for EVTS, its thread, depth, time and reach, none of them checked. It
 * returns TPROF_OK, TPROF_CHUNK_SIZE or TPROF_TRUNCATED_CHUNK. */
#define TPROF2_GLANCE_SIZE 32
tprof_status tprof2_glance(const void *bytes, size_t size, tprof2_chunk *chunk);
void tprof2_skip_chunk(tprof2_file *file, const tprof2_chunk *chunk);

/* Where one thread stands. A zeroed one takes any chunk as the thread's first. */
typedef struct tprof2_decoder {
    uint64_t offset; /* of the next event, or of the fault */
    uint64_t time;   /* the thread's current time */
    uint64_t depth;
    size_t restated_left; /* events of the restating that are still to be delivered */
    tprof_status status;  /* TPROF_OK, or a fault, which sticks */

    /* Private. */
    bool has_begun;
    tprof2_text restating, events;
    size_t restated_zones_left;
    uint64_t first_offset; /* of the chunk's first event */
    uint64_t floor;        /* OPEN-6; 0 once no zone is hidden */
    uint64_t reach, site_count;
} tprof2_decoder;

/* Goes on in the thread's next chunk, once its last is read. Returns the decoder's status. */
tprof_status tprof2_enter_chunk(tprof2_decoder *decoder, const tprof2_chunk *chunk);

/* Returns TPROF_OK with the next event, TPROF_DONE at the end of the chunk, or an error class. */
tprof_status tprof2_decode(tprof2_decoder *decoder, tprof2_event *event);

/* Makes the decoder's fault, if it has one, the file's. */
void tprof2_leave_chunk(tprof2_file *file, const tprof2_decoder *decoder);

TPROF_END_DECLS

#endif
