/* One thread's words, on their way to the writer. Neither side ever locks it. */
#ifndef TPROF_RING_H
#define TPROF_RING_H

#include "../platform/platform.h"
#include "ring_words.h"

TPROF_BEGIN_HIDDEN

/* While `at` is below `limit`, this many words fit: a start with the longest name. */
#define TPROF_FAST_WORDS (1 + (TPROF_MAX_NAME + 7) / 8)

typedef struct tprof_ring {
    /* The thread's. */
    uint64_t *_Atomic at;
    uint64_t *_Atomic limit; /* NULL to keep the thread off its fast path */
    uint64_t key;            /* marks the tags that are this session's; has no bit of a tag */
    unsigned salt;           /* of its tokens, as a later ring may have the same address */
    uint64_t *start, *end;
    const uint64_t *reported_tail; /* at the last call for the writer */
    tprof_clock clock;
    bool has_cpu_counter, drops_when_behind;
    uint64_t dropped_depth; /* open zones whose starts were dropped */
    uint64_t repaired_names;
    _Atomic uint64_t dropped_behind, dropped_nested;

    /* The writer's. */
    _Alignas(128) const uint64_t *_Atomic tail;
    atomic_bool is_closed;
} tprof_ring;

TPROF_INLINE size_t tprof_ring_capacity(const tprof_ring *ring)
{
    return (size_t)(ring->end - ring->start);
}

/* The words from `tail` up to `at`. */
TPROF_INLINE size_t tprof_ring_distance(const tprof_ring *ring, const uint64_t *tail, const uint64_t *at)
{
    return at >= tail ? (size_t)(at - tail) : tprof_ring_capacity(ring) - (size_t)(tail - at);
}

/* A thread that stores this many words at once is busy. */
TPROF_INLINE size_t tprof_ring_burst(const tprof_ring *ring)
{
    return tprof_ring_capacity(ring) / 32;
}

/* Returns where `count` words go, or NULL unless they fit with `spare` more left. */
uint64_t *tprof_ring_reserve(tprof_ring *ring, size_t count, size_t spare);

TPROF_INLINE void tprof_ring_publish(tprof_ring *ring, uint64_t *end)
{
    atomic_store_explicit(&ring->at, end, memory_order_release);
}

/* Lets the fast path run on for a while, if it may and `spare` words stay. Returns whether to call the
 * writer. */
bool tprof_ring_renew(tprof_ring *ring, size_t spare);

/* From any thread. */
void tprof_ring_close(tprof_ring *ring);

TPROF_END_HIDDEN

#endif
