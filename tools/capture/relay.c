#include "relay.h"

#include "tools/base/loss.h"
#include "tools/base/memory.h"
#include "tools/base/processors.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    LEAST_EVENTS = 32 * 1024, /* pay for a thread */
    PIECE_EVENTS = 2048,
    PIECE_RUNS = 64,
    RING_PIECES = 8,
    SPINS = 8000 /* outlast a piece, as waking a thread takes longer than one */
};

_Static_assert(sizeof(capture_event) % 16 == 0, "events are copied 16 bytes at a time");

typedef struct relay_piece {
    _Alignas(64) capture_event events[PIECE_EVENTS];
    struct relay_run {
        uint32_t thread, count;
    } runs[PIECE_RUNS];
    size_t run_count; /* 0 in the last */
} relay_piece;

typedef struct relay_ring {
    relay_piece pieces[RING_PIECES];
    _Alignas(64) sem_t filled;
    _Alignas(64) sem_t emptied;

    /* The first thread's. */
    _Alignas(64) relay to;
    pthread_t taker;
    size_t sent;
    size_t event_count, run_count; /* in the piece being filled */
} relay_ring;

/* Takers spin, so each needs a processor of its own. */
static _Thread_local int taker_count;

static void wait_for(sem_t *semaphore)
{
    for (int i = 0; i < SPINS; i++)
        if (sem_trywait(semaphore) == 0)
            return;
    while (sem_wait(semaphore) != 0)
        continue;
}

static void *take_pieces(void *argument)
{
    relay_ring *ring = argument;
    const relay to = ring->to;
    for (size_t taken = 0;; taken++) {
        wait_for(&ring->filled);
        const relay_piece *piece = &ring->pieces[taken % RING_PIECES];
        if (piece->run_count == 0)
            break;
        const capture_event *events = piece->events;
        for (const struct relay_run *run = piece->runs; run < piece->runs + piece->run_count;
             events += run++->count)
            to.take(to.context, run->thread, events, run->count);
        sem_post(&ring->emptied);
    }
    report_losses();
    return NULL;
}

static void start_taker(relay *aside)
{
    if (usable_processors() < 2 + taker_count)
        return;
    relay_ring *ring = allocated(aligned_alloc(_Alignof(relay_ring), sizeof *ring));
    ring->to = *aside;
    ring->sent = ring->event_count = ring->run_count = 0;
    sem_init(&ring->filled, 0, 0);
    sem_init(&ring->emptied, 0, RING_PIECES - 1);
    if (pthread_create(&ring->taker, NULL, take_pieces, ring) != 0) {
        free(ring);
        return;
    }
    aside->ring = ring;
    taker_count++;
}

/* Ordinary stores would first claim each line back from the taker's cache, which can cost more than it saves.
 */
static void copy_for_taker(capture_event *to, const capture_event *events, size_t count)
{
#ifdef __SSE2__
    for (size_t i = 0; i < count * sizeof *events / sizeof(__m128i); i++)
        _mm_stream_si128((__m128i *)to + i, _mm_loadu_si128((const __m128i *)events + i));
#else
    memcpy(to, events, count * sizeof *events);
#endif
}

static void send_piece(relay_ring *ring)
{
    ring->pieces[ring->sent++ % RING_PIECES].run_count = ring->run_count;
    ring->event_count = ring->run_count = 0;
#ifdef __SSE2__
    _mm_sfence();
#endif
    sem_post(&ring->filled);
    wait_for(&ring->emptied);
}

void relay_pass(relay *aside, unsigned thread, const capture_event *events, size_t count)
{
    relay_ring *ring = aside->ring;
    if (ring == NULL) {
        aside->take(aside->context, thread, events, count);
        if (aside->passed < LEAST_EVENTS && (aside->passed += count) >= LEAST_EVENTS)
            start_taker(aside);
        return;
    }
    for (size_t part; count > 0; events += part, count -= part) {
        relay_piece *piece = &ring->pieces[ring->sent % RING_PIECES];
        part = count < PIECE_EVENTS - ring->event_count ? count : PIECE_EVENTS - ring->event_count;
        copy_for_taker(piece->events + ring->event_count, events, part);
        piece->runs[ring->run_count++] = (struct relay_run){thread, (uint32_t)part};
        ring->event_count += part;
        if (ring->event_count == PIECE_EVENTS || ring->run_count == PIECE_RUNS)
            send_piece(ring);
    }
}

void relay_finish(relay *aside)
{
    relay_ring *ring = aside->ring;
    if (ring == NULL)
        return;
    if (ring->run_count > 0)
        send_piece(ring);
    send_piece(ring);
    pthread_join(ring->taker, NULL);
    taker_count--;
    free(ring);
    aside->ring = NULL;
}
