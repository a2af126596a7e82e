#include "read_ahead.h"

#include "memory.h"
#include "progress.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    RING_SIZE = 8,
    LEAST_PIECES = 16 /* pays for the thread and the ring */
};

typedef struct piece_ring {
    input *in;
    uint64_t offset; /* of the first piece */
    const ahead_plan *plan;
    ahead_piece pieces[RING_SIZE];

    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t prepared, consumed;
    bool is_over; /* either thread wants no more pieces prepared */
} piece_ring;

/* Once the ring is full this sleeps until half is free, as waking it costs the first thread time. */
static ahead_piece *wait_for_room(piece_ring *ring)
{
    if (ring->prepared - ring->consumed == RING_SIZE)
        while (ring->prepared - ring->consumed > RING_SIZE / 2 && !ring->is_over)
            pthread_cond_wait(&ring->changed, &ring->lock);
    if (ring->is_over)
        return NULL;
    ahead_piece *piece = &ring->pieces[ring->prepared % RING_SIZE];
    piece->is_early = ring->prepared - ring->consumed > RING_SIZE / 2;
    return piece;
}

static void *prepare_pieces(void *argument)
{
    piece_ring *ring = argument;
    pthread_mutex_lock(&ring->lock);
    for (ahead_piece *piece; (piece = wait_for_room(ring)) != NULL;) {
        off_t offset = (off_t)(ring->in->origin + ring->offset + ring->prepared * AHEAD_PIECE_SIZE);
        pthread_mutex_unlock(&ring->lock);
        bool is_whole =
            pread(ring->in->descriptor, piece->bytes, AHEAD_PIECE_SIZE, offset) == AHEAD_PIECE_SIZE;
        bool goes_on = is_whole && ring->plan->prepare(ring->plan->context, piece);
        pthread_mutex_lock(&ring->lock);
        ring->prepared += is_whole;
        ring->is_over |= !goes_on;
        pthread_cond_signal(&ring->changed);
    }
    pthread_mutex_unlock(&ring->lock);
    return NULL;
}

static void consume_pieces(piece_ring *ring)
{
    pthread_mutex_lock(&ring->lock);
    for (bool goes_on = true; goes_on;) {
        while (ring->consumed == ring->prepared && !ring->is_over)
            pthread_cond_wait(&ring->changed, &ring->lock);
        if (ring->consumed == ring->prepared)
            break;
        ahead_piece *piece = &ring->pieces[ring->consumed % RING_SIZE];
        uint64_t end = ring->offset + (ring->consumed + 1) * AHEAD_PIECE_SIZE;
        pthread_mutex_unlock(&ring->lock);
        ring->in->offset = end;
        goes_on = ring->plan->consume(ring->plan->context, piece);
        progress_show("reading", end >> 20, ring->in->file_size >> 20, "MiB");
        pthread_mutex_lock(&ring->lock);
        ring->is_over |= !goes_on;
        if (ring->prepared - ++ring->consumed <= RING_SIZE / 2 || !goes_on)
            pthread_cond_signal(&ring->changed);
    }
    pthread_mutex_unlock(&ring->lock);
}

static bool has_second_processor(void)
{
    cpu_set_t usable;
    return sched_getaffinity(0, sizeof usable, &usable) != 0 || CPU_COUNT(&usable) > 1;
}

void read_ahead(input *in, const ahead_plan *plan)
{
    if (!in->is_file || in->offset + LEAST_PIECES * AHEAD_PIECE_SIZE > in->file_size ||
        !has_second_processor())
        return;
    piece_ring ring = {in, in->offset, plan, .lock = PTHREAD_MUTEX_INITIALIZER,
                       .changed = PTHREAD_COND_INITIALIZER};
    for (size_t i = 0; i < RING_SIZE; i++) {
        ring.pieces[i].bytes = allocate(1, AHEAD_PIECE_SIZE + INPUT_PADDING);
        ring.pieces[i].work = allocate(1, plan->work_size);
    }
    pthread_t second;
    if (pthread_create(&second, NULL, prepare_pieces, &ring) == 0) {
        consume_pieces(&ring);
        pthread_join(second, NULL);
        input_seek(in, in->offset);
    }
    for (size_t i = 0; i < RING_SIZE; i++) {
        free(ring.pieces[i].bytes);
        free(ring.pieces[i].work);
    }
}
