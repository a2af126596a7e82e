#include "ring.h"

/* The words that may follow `at`. One is left over: to wrap with, or so that a full ring does not look empty.
 */
static size_t room_in_line(const tprof_ring *ring, const uint64_t *tail, const uint64_t *at)
{
    return (size_t)((tail > at ? tail : ring->end) - at) - 1;
}

uint64_t *tprof_ring_reserve(tprof_ring *ring, size_t count, size_t spare)
{
    uint64_t *at = atomic_load_explicit(&ring->at, memory_order_relaxed);
    const uint64_t *tail = atomic_load_explicit(&ring->tail, memory_order_acquire);
    if (tprof_ring_distance(ring, tail, at) + count + spare >= tprof_ring_capacity(ring))
        return NULL;
    if (count <= room_in_line(ring, tail, at))
        return at;
    if (tail > at || ring->start + count + spare >= tail)
        return NULL;
    atomic_store_explicit(&ring->limit, NULL, memory_order_relaxed);
    *at = TPROF_WRAP_FORM;
    tprof_ring_publish(ring, ring->start);
    return ring->start;
}

bool tprof_ring_renew(tprof_ring *ring, size_t spare)
{
    uint64_t *at = atomic_load_explicit(&ring->at, memory_order_relaxed);
    const uint64_t *tail = atomic_load_explicit(&ring->tail, memory_order_acquire);
    size_t capacity = tprof_ring_capacity(ring), used = tprof_ring_distance(ring, tail, at);
    bool is_new = !ring->reported_tail;
    size_t room = room_in_line(ring, tail, at), step = is_new ? tprof_ring_burst(ring) : capacity / 8;
    bool may_be_fast = ring->has_cpu_counter && ring->dropped_depth == 0 && room > TPROF_FAST_WORDS &&
                       used + step + TPROF_FAST_WORDS + spare < capacity;
    if (may_be_fast) {
        ring->limit = at + (room - TPROF_FAST_WORDS < step ? room - TPROF_FAST_WORDS : step);
        if (ring->is_closed) /* meanwhile */
            ring->limit = NULL;
    }
    if (used < (is_new ? step : capacity / 2) || ring->reported_tail == tail)
        return false;
    ring->reported_tail = tail;
    return true;
}

void tprof_ring_close(tprof_ring *ring)
{
    ring->is_closed = true;
    ring->limit = NULL;
}
