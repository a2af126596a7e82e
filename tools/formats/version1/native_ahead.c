#include "native_ahead.h"

#include "native_batch.h"
#include "tools/base/read_ahead.h"

enum {
    MOST_RUNS = AHEAD_PIECE_SIZE / TPROF_CHUNK_HEADER_SIZE + 1,
    MOST_EVENTS = AHEAD_PIECE_SIZE + MOST_RUNS /* a run may open with an event that waited for its name */
};

/* Sized for the worst case, but only the pages that are used cost memory. */
typedef struct decoded_piece {
    size_t run_count;
    uint8_t spanning_name[TPROF_MAX_NAME + NAME_PADDING];
    struct run {
        unsigned thread;
        uint32_t event_count;
    } runs[MOST_RUNS];
    capture_event events[MOST_EVENTS];
} decoded_piece;

typedef struct decoding {
    source *from;          /* the first thread's */
    native_reader *native; /* the second's */
} decoding;

static size_t decode_run(decoded_piece *decoded, tprof_named_reader *events, capture_event *first)
{
    size_t count = 0;
    /* An event that began in the last piece lies in the decoder, where the end of this one will go. */
    for (; events->decoder.carried > 0; count++) {
        capture_event *spanning = first + count;
        if (decode_batch(events, spanning, 1) == 0)
            return count;
        spanning->name = memcpy(decoded->spanning_name, spanning->name, spanning->name_size);
    }
    return count +
           decode_batch(events, first + count, (size_t)(decoded->events + MOST_EVENTS - first) - count);
}

static bool decode_piece(void *context, ahead_piece *piece)
{
    native_reader *native = ((decoding *)context)->native;
    decoded_piece *decoded = piece->work;
    capture_event *next = decoded->events;
    decoded->run_count = 0;
    native_feed(native, piece->bytes, AHEAD_PIECE_SIZE, TPROF_MORE_FOLLOWS);
    for (tprof_named_reader *events; (events = native_next_fed(native)) != NULL;) {
        size_t count = decode_run(decoded, events, next);
        decoded->runs[decoded->run_count++] = (struct run){native->thread, (uint32_t)count};
        next += count;
    }
    return native->status == TPROF_OK;
}

static bool send_decoded(void *context, ahead_piece *piece)
{
    source *from = ((decoding *)context)->from;
    decoded_piece *decoded = piece->work;
    capture_event *next = decoded->events;
    for (size_t i = 0; i < decoded->run_count && !source_is_done(from); i++) {
        capture_thread *thread = source_thread(from, decoded->runs[i].thread);
        for (size_t left = decoded->runs[i].event_count, count; left > 0; left -= count, next += count) {
            count = left < BATCH_SIZE ? left : BATCH_SIZE;
            source_send(from, thread, next, count);
        }
    }
    return !source_is_done(from);
}

void decode_ahead(source *from, native_reader *native)
{
    read_ahead(from->in,
               &(ahead_plan){decode_piece, send_decoded, &(decoding){from, native}, sizeof(decoded_piece)});
}
