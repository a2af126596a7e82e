/* What a thread stores in its ring: one word an event, with the counter's low bits above a tag. A tag is a
 * form, and 16 bits of detail:
 *
 *   Form                   Detail                            Words that follow
 *   TPROF2_ZONE_START      a literal's number; or            none; or
 *   TPROF_ASK_SCOPE        TPROF_COPIED plus a name's size   the name
 *   TPROF_ASK_NEXT         (the same for all three)
 *   TPROF2_ZONE_END        0
 *   TPROF_ASK_SCOPE_END    0                                 the first word of the scope's start
 *   TPROF_LONG_FORM        what was asked                    its number; its literal and size; its name
 *   TPROF_COUNTER_FORM     0                                 the whole counter, for a clock that may leap
 *   TPROF_WRAP_FORM        0                                 none: the next word is the ring's first
 *
 * A name is filled up to whole words with zeros. A start whose name is too long for a detail takes the long
 * form. */
#ifndef TPROF_RING_H
#define TPROF_RING_H

#include "../platform/platform.h"

#include <tprof/recorder.h>

TPROF_BEGIN_HIDDEN

enum { TPROF_LONG_FORM = TPROF2_ZONE_START + 1, TPROF_COUNTER_FORM, TPROF_WRAP_FORM };

#define TPROF_FORM_BITS 3
#define TPROF_TAG_BITS (TPROF_FORM_BITS + 16)
#define TPROF_TAG_LIMIT (UINT64_C(1) << TPROF_TAG_BITS)
#define TPROF_COPIED 0xff00U

/* The two sides of a ring take its lines from each other's cache, and so ask for them this early. */
#define TPROF_WORDS_AHEAD 64

/* A scope is known by the first word of its start, unless that is one of these. */
enum { TPROF_UNRECORDED_SCOPE, TPROF_DROPPED_SCOPE };

TPROF_INLINE uint64_t tprof_make_tag(unsigned form, uint64_t detail)
{
    return detail << TPROF_FORM_BITS | form;
}

TPROF_INLINE uint64_t tprof_make_word(uint64_t counter, uint64_t tag)
{
    return counter << TPROF_TAG_BITS | tag;
}

TPROF_INLINE unsigned tprof_form_of(uint64_t word)
{
    return word & ((1U << TPROF_FORM_BITS) - 1);
}

TPROF_INLINE unsigned tprof_detail_of(uint64_t word)
{
    return (uint16_t)(word >> TPROF_FORM_BITS);
}

/* Of the name that follows a start; 0 if that has a literal. */
TPROF_INLINE size_t tprof_copied_size(unsigned detail)
{
    return detail >= TPROF_COPIED ? detail - TPROF_COPIED : 0;
}

#define TPROF_LONG_FORM_WORDS 3 /* before its name */

TPROF_INLINE unsigned tprof_literal_of_long_form(const uint64_t *words)
{
    return (unsigned)(words[2] >> 32);
}

/* How far the word's counter is after `counter`, if that is less than its bits can tell. */
TPROF_INLINE uint64_t tprof_counts_after(uint64_t word, uint64_t counter)
{
    return (word - (counter << TPROF_TAG_BITS)) >> TPROF_TAG_BITS;
}

TPROF_INLINE size_t tprof_words_for(size_t size)
{
    return (size + 7) / 8;
}

/* One thread's words, on their way to the writer. Neither side ever locks it. */

/* While `at` is below `limit`, this many words fit: a start with the longest name. */
#define TPROF_FAST_WORDS (1 + (TPROF_MAX_NAME + 7) / 8)

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it keeps the two sides on their own lines */
typedef struct tprof_ring {
    /* So that the session's handle can pass for a ring: see tprof_thread_state. */
    tprof_calls calls_of_handle;
    bool is_busy;

    /* The thread's. */
    uint64_t *_Atomic at;
    uint64_t *_Atomic limit;        /* NULL to keep the thread off its fast path */
    uint64_t keys[TPROF_LONG_FORM]; /* for each form: that, and above it what marks this session's tags */
    uint64_t *start, *end;
    const uint64_t *reported_tail; /* at the last call for the writer */
    tprof_clock clock;
    bool has_cpu_counter, drops_when_behind;
    uint64_t dropped_depth; /* open zones whose starts were dropped */
    uint64_t repaired_names;
    _Atomic uint64_t dropped_behind, dropped_nested; /* since the writer last took them */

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

/* A compiler will not fold an atomic access into another instruction. ThreadSanitizer must see them. */
#if defined(__GCC_ASM_FLAG_OUTPUTS__) && defined(__x86_64__) && defined(__LP64__) &&                         \
    !defined(TPROF_UNDER_TSAN)
#define TPROF_HAS_X86_ASSEMBLY
#endif

TPROF_INLINE void tprof_ring_advance(tprof_ring *ring, uint64_t *at, size_t count)
{
#ifdef TPROF_HAS_X86_ASSEMBLY
    __asm__ __volatile__("add{q %1, %0| %0, %1}" : "+m"(ring->at) : "er"(count * sizeof *at) : "memory");
#else
    tprof_ring_publish(ring, at + count);
#endif
}

TPROF_INLINE bool tprof_ring_has_room(tprof_ring *ring, const uint64_t *at)
{
#ifdef TPROF_HAS_X86_ASSEMBLY
    bool has_room;
    __asm__ __volatile__("cmp{q %2, %1| %1, %2}" : "=@ccb"(has_room) : "r"(at), "m"(ring->limit));
    return has_room;
#else
    return (uintptr_t)at < (uintptr_t)atomic_load_explicit(&ring->limit, memory_order_relaxed);
#endif
}

/* Lets the fast path run on for a while, if it may and `spare` words stay. Returns whether to call the
 * writer. */
bool tprof_ring_renew(tprof_ring *ring, size_t spare);

/* From any thread. */
void tprof_ring_close(tprof_ring *ring);

TPROF_END_HIDDEN

#endif
