/* None of these is ever inlined into a program, so each finds its thread afresh, wherever a coroutine has
 * gone. */
#include "../platform/fixed_locals.h"
#include "process.h"

TPROF_INLINE _Atomic uint64_t *tag_of_site(tprof_call_site *site)
{
    return (_Atomic uint64_t *)&site->tag;
}

TPROF_INLINE uint64_t *copy_to_words(uint64_t *at, const void *name, size_t size)
{
    at[tprof_words_for(size) - 1] = 0;
    tprof_copy_name(at, name, size);
    return at + tprof_words_for(size);
}

TPROF_INLINE uint64_t *store_long_form(uint64_t *at, uint64_t number, unsigned literal, size_t name_size)
{
    at[0] = number;
    at[1] = (uint64_t)literal << 32 | name_size;
    return at + 2;
}

/* Only for a ring that has it. */
TPROF_INLINE uint64_t read_cpu_counter(void)
{
#ifdef TPROF_HAS_CPU_COUNTER
    return tprof_cpu_counter();
#else
    return 0;
#endif
}

TPROF_INLINE uint64_t word_of_now(uint64_t tag)
{
#ifdef TPROF_HAS_X86_ASSEMBLY
    uint64_t low, high; /* shifted side by side, where the compiler would first join them */
    __asm__ __volatile__("rdtsc" : "=a"(low), "=d"(high));
    return (high << (32 + TPROF_TAG_BITS)) + (low << TPROF_TAG_BITS) + tag;
#else
    return tprof_make_word(read_cpu_counter(), tag);
#endif
}

TPROF_INLINE uint64_t read_clock_of_ring(const tprof_ring *ring)
{
    return ring->has_cpu_counter ? read_cpu_counter() : ring->clock.read(ring->clock.context);
}

TPROF_INLINE uint64_t load_tag(tprof_call_site *site)
{
    return atomic_load_explicit(tag_of_site(site), memory_order_acquire);
}

/* ---- The general way ---- */

typedef struct ring_call {
    unsigned ask;
    uint64_t number; /* for a scope's end, the scope */
    unsigned literal;
    tprof2_text name; /* empty unless it is to be copied */
} ring_call;

static bool only_ends(unsigned ask)
{
    return ask == TPROF2_ZONE_END || ask == TPROF_ASK_SCOPE_END;
}

/* Returns NULL if the thread has no place in a session. */
static tprof_member *find_member(bool ends_something)
{
    tprof_member *member = tprof_this_thread.member;
    if (TPROF_LIKELY(member && !atomic_load_explicit(&member->ring.is_closed, memory_order_relaxed)))
        return member;
    return tprof_join_session(&tprof_session_handle.recorder, ends_something);
}

static void name_call(ring_call *call, tprof_member *member, tprof2_text name, tprof_call_site *site)
{
    tprof_ring *ring = &member->ring;
    uint64_t tag = load_tag(site);
    if ((tag ^ ring->keys[0]) < TPROF_TAG_LIMIT) {
        call->literal = tprof_detail_of(tag);
        return;
    }
    size_t quarter = tprof_ring_capacity(ring) * sizeof(uint64_t) / 4;
    if (!tprof_is_sound_name(name.bytes, name.size))
        ring->repaired_names += tprof_repair_name(&name, tprof_at_most(TPROF2_MAX_MARK, quarter));
    bool is_known = tag == TPROF_SITE_OF_COPIES;
    if (!is_known &&
        (!tprof_spells_literal(site->spelling) || tprof_register_literal(member, name, site, &call->literal)))
        atomic_store_explicit(tag_of_site(site),
                              call->literal ? ring->keys[0] | tprof_make_tag(0, call->literal)
                                            : TPROF_SITE_OF_COPIES,
                              memory_order_release);
    if (!call->literal)
        call->name = name;
}

/* Words besides a name: a counter's two, and the long form's three. */
#define CALL_WORDS 5

/* Returns the call's first word. */
static uint64_t store_call(tprof_ring *ring, uint64_t *at, const ring_call *call)
{
    uint64_t counter = read_clock_of_ring(ring);
    if (!ring->has_cpu_counter) {
        *at++ = TPROF_COUNTER_FORM;
        *at++ = counter;
    }
    bool is_long = call->ask > TPROF2_ZONE_START || call->name.size > TPROF_MAX_NAME;
    unsigned detail = call->name.size > 0 ? TPROF_COPIED | (unsigned)call->name.size : call->literal;
    uint64_t word = *at++ = tprof_make_word(counter, is_long ? tprof_make_tag(TPROF_LONG_FORM, call->ask)
                                                             : tprof_make_tag(call->ask, detail));
    if (is_long)
        at = store_long_form(at, call->number, call->literal, call->name.size);
    if (call->ask == TPROF_ASK_SCOPE_END)
        *at++ = call->number;
    if (call->name.size > 0)
        at = copy_to_words(at, call->name.bytes, call->name.size);
    tprof_ring_publish(ring, at);
    return word;
}

/* A thread that drops events keeps this much for the ends of its open zones. */
static size_t spare_words(const tprof_ring *ring)
{
    return ring->drops_when_behind ? tprof_ring_capacity(ring) / 4 : 0;
}

/* Returns NULL if the call must be dropped, or the session has stopped. */
static uint64_t *make_room(tprof_member *member, size_t count, bool is_end)
{
    tprof_ring *ring = &member->ring;
    uint64_t *at = tprof_ring_reserve(ring, count, is_end ? 0 : spare_words(ring));
    if (TPROF_LIKELY(at) || (ring->drops_when_behind && !is_end))
        return at;
    ring_call wait = {.ask = TPROF2_WAIT};
    while ((at = tprof_ring_reserve(ring, CALL_WORDS + count, 0)) == NULL)
        if (!tprof_drain_for_room(member, &wait.number))
            return NULL;
    if (wait.number > 0)
        store_call(ring, at, &wait);
    return tprof_ring_reserve(ring, count, 0);
}

/* A dropped zone takes its contents and its end with it. Returns whether the call goes the same way. */
static bool is_inside_dropped_zone(tprof_ring *ring, const ring_call *call)
{
    if (call->ask == TPROF_ASK_SCOPE_END && call->number > TPROF_DROPPED_SCOPE)
        ring->dropped_depth = 0; /* it closes them all */
    return ring->dropped_depth > 0;
}

static void drop_call(tprof_ring *ring, unsigned ask)
{
    ring->dropped_depth += ask == TPROF2_ZONE_START || ask == TPROF_ASK_SCOPE;
    ring->dropped_depth -= only_ends(ask) && ring->dropped_depth > 0;
    ring->dropped_behind += 1U + (ask == TPROF_ASK_NEXT);
    atomic_store_explicit(&ring->limit, NULL, memory_order_relaxed);
}

/* Returns the scope, if it begins one. */
static uint64_t place_call(tprof_member *member, ring_call *call)
{
    tprof_ring *ring = &member->ring;
    bool is_inside = is_inside_dropped_zone(ring, call);
    uint64_t *at =
        is_inside ? NULL
                  : make_room(member, CALL_WORDS + tprof_words_for(call->name.size), only_ends(call->ask));
    if (at)
        return store_call(ring, at, call);
    if (call->ask == TPROF_ASK_NEXT && !is_inside) {
        if ((at = make_room(member, CALL_WORDS, true)) != NULL)
            store_call(ring, at, &(ring_call){.ask = TPROF2_ZONE_END});
        call->ask = TPROF2_ZONE_START;
    }
    if (!ring->is_closed) /* a call that comes after the stop is no loss */
        drop_call(ring, call->ask);
    return TPROF_DROPPED_SCOPE;
}

static void count_nested_event(unsigned ask)
{
    tprof_member *member = tprof_this_thread.member;
    for (int i = 0; i <= (ask == TPROF_ASK_NEXT) && !tprof_this_thread.is_ignored; i++) {
        if (member && !member->ring.is_closed)
            member->ring.dropped_nested++;
        else
            tprof_count_unplaced_event();
    }
}

/* Its arguments are where its callers have them. */
TPROF_KEEPS_ARGUMENTS static uint64_t record_generally(const void *unused, const char *name,
                                                       tprof_call_site *site, size_t size, unsigned ask,
                                                       uint64_t number)
{
    (void)unused;
    if (tprof_is_busy()) {
        count_nested_event(ask);
        return TPROF_UNRECORDED_SCOPE;
    }
    tprof_set_busy(true);
    tprof_member *member = find_member(only_ends(ask) || ask == TPROF2_SPAN);
    uint64_t scope = TPROF_UNRECORDED_SCOPE;
    if (member && (ask != TPROF_ASK_SCOPE_END || number != TPROF_UNRECORDED_SCOPE)) {
        tprof_ring *ring = &member->ring;
        ring_call call = {.ask = ask, .number = ask == TPROF2_FRAME ? tprof_os_thread_cpu_ns() : number};
        if (ask == TPROF_ASK_NEXT || ask == TPROF_ASK_SCOPE ||
            tprof2_has_name(tprof_event_asked(ask, 0).kind))
            name_call(&call, member, (tprof2_text){(const uint8_t *)name, size}, site);
        scope = place_call(member, &call);
        uintptr_t limit = (uintptr_t)atomic_load_explicit(&ring->limit, memory_order_relaxed);
        if ((uintptr_t)atomic_load_explicit(&ring->at, memory_order_relaxed) >= limit &&
            tprof_ring_renew(ring, spare_words(ring)))
            tprof_call_writer();
    }
    tprof_set_busy(false);
    return scope;
}

/* ---- The fast way ---- */

/* Each call is compiled twice. One that `is_fixed` finds the gate at this offset from the thread's pointer.
 */
static intptr_t offset_of_gate;

typedef struct fast_call {
    tprof_ring *ring;
    uint64_t *at;
    intptr_t offset;
    bool is_fixed;
} fast_call;

TPROF_INLINE void set_gate(const fast_call *call, tprof_ring *ring)
{
    atomic_signal_fence(memory_order_seq_cst);
    if (call->is_fixed)
        tprof_os_store_fixed(call->offset, ring);
    else
        tprof_this_thread.gate = ring;
    atomic_signal_fence(memory_order_seq_cst);
}

/* Leaves the thread busy, and returns whether TPROF_FAST_WORDS fit. */
TPROF_INLINE bool open_ring(fast_call *call, tprof_recorder *handle, bool is_fixed)
{
    call->is_fixed = is_fixed;
    call->offset = is_fixed ? offset_of_gate : 0;
    tprof_ring *ring = call->ring = is_fixed ? tprof_os_load_fixed(call->offset) : tprof_this_thread.gate;
    set_gate(call, &((tprof_handle *)(void *)handle)->ring);
    call->at = atomic_load_explicit(&ring->at, memory_order_relaxed);
    return TPROF_LIKELY(tprof_ring_has_room(ring, call->at));
}

/* The next reading of the counter waits for all that needs this one, and other work is done meanwhile. So
 * this comes first, and nothing else uses the counter. Ends are too few in a row to need the prefetch. */
TPROF_INLINE uint64_t stamp_word(const fast_call *call, uint64_t tag, bool prefetches)
{
    uint64_t word = *call->at = word_of_now(tag);
    if (prefetches)
        tprof_prefetch_for_writing(call->at + TPROF_WORDS_AHEAD);
    return word;
}

TPROF_INLINE void close_ring(const fast_call *call, size_t count)
{
    tprof_ring_advance(call->ring, call->at, count);
    set_gate(call, call->ring);
}

/* Goes on with a start that has opened a ring with room, and found no literal at its site. */
TPROF_INLINE uint64_t copy_start(tprof_ring *ring, const char *name, tprof_call_site *site, size_t size,
                                 unsigned form, bool is_fixed)
{
    fast_call call = {ring, atomic_load_explicit(&ring->at, memory_order_relaxed), offset_of_gate, is_fixed};
    if (TPROF_UNLIKELY(load_tag(site) != TPROF_SITE_OF_COPIES || size - 1 >= TPROF_MAX_NAME)) {
        set_gate(&call, ring);
        return record_generally(ring, name, site, size, form, 0);
    }
    uint64_t word = stamp_word(&call, tprof_make_tag(form, TPROF_COPIED | size), true);
    tprof_ring_publish(ring, copy_to_words(call.at + 1, name, size));
    set_gate(&call, ring);
    return word;
}

typedef uint64_t start_copier(tprof_ring *, const char *, tprof_call_site *, size_t, unsigned);

TPROF_INLINE uint64_t record_named(tprof_recorder *handle, const char *name, tprof_call_site *site,
                                   size_t size, unsigned ask, uint64_t number, start_copier *copy,
                                   bool is_fixed)
{
    fast_call call;
    if (open_ring(&call, handle, is_fixed)) {
        uint64_t tag = load_tag(site) ^ call.ring->keys[copy ? ask : 0];
        if (TPROF_LIKELY(tag < TPROF_TAG_LIMIT)) {
            uint64_t word = stamp_word(&call, copy ? tag : tprof_make_tag(TPROF_LONG_FORM, ask), true);
            if (!copy)
                store_long_form(call.at + 1, number, tprof_detail_of(tag), 0);
            close_ring(&call, copy ? 1 : TPROF_LONG_FORM_WORDS);
            return word;
        }
        if (copy)
            return copy(call.ring, name, site, size, ask);
    }
    set_gate(&call, call.ring);
    return record_generally(handle, name, site, size, ask, number);
}

TPROF_INLINE void record_end(tprof_recorder *handle, unsigned form, uint64_t scope, bool is_fixed)
{
    fast_call call;
    if (!open_ring(&call, handle, is_fixed)) {
        set_gate(&call, call.ring);
        record_generally(handle, NULL, NULL, 0, form, scope);
        return;
    }
    stamp_word(&call, form, false);
    if (form == TPROF_ASK_SCOPE_END)
        call.at[1] = scope;
    close_ring(&call, form == TPROF_ASK_SCOPE_END ? 2 : 1);
}

static bool read_clock_of_session(tprof_recorder *handle, uint64_t *counter)
{
    (void)handle;
    bool was_busy = tprof_is_busy();
    tprof_set_busy(true);
    const tprof_member *member = was_busy ? NULL : find_member(false);
    if (member)
        *counter = read_clock_of_ring(&member->ring);
    else if (was_busy)
        count_nested_event(TPROF2_SPAN);
    tprof_set_busy(was_busy);
    return member != NULL;
}

static size_t level_in_session(const tprof_recorder *handle)
{
    (void)handle;
    return (size_t)tprof_tally_of_thread().level;
}

static tprof_counts counts_in_session(void)
{
    return tprof_tally_of_thread().counts;
}

/* clang-format off */
#define NAME_AND_SITE const char *name, tprof_call_site *site, size_t size
#define DEFINE_FAST_CALLS(where, is_fixed) \
    TPROF_NO_HOOKS TPROF_KEEPS_ARGUMENTS \
    static uint64_t copy_##where(tprof_ring *ring, NAME_AND_SITE, unsigned form) \
    { return copy_start(ring, name, site, size, form, is_fixed); } \
    TPROF_NO_HOOKS static void begin_##where(tprof_recorder *handle, NAME_AND_SITE) \
    { record_named(handle, name, site, size, TPROF2_ZONE_START, 0, copy_##where, is_fixed); } \
    TPROF_NO_HOOKS static void next_##where(tprof_recorder *handle, NAME_AND_SITE) \
    { record_named(handle, name, site, size, TPROF_ASK_NEXT, 0, copy_##where, is_fixed); } \
    TPROF_NO_HOOKS static uint64_t begin_scope_##where(tprof_recorder *handle, NAME_AND_SITE) \
    { return record_named(handle, name, site, size, TPROF_ASK_SCOPE, 0, copy_##where, is_fixed); } \
    TPROF_NO_HOOKS static void end_##where(tprof_recorder *handle) \
    { record_end(handle, TPROF2_ZONE_END, 0, is_fixed); } \
    TPROF_NO_HOOKS static void end_scope_##where(tprof_recorder *handle, uint64_t scope) \
    { record_end(handle, TPROF_ASK_SCOPE_END, scope, is_fixed); } \
    TPROF_NO_HOOKS static void record_##where(tprof_recorder *handle, NAME_AND_SITE, unsigned ask, uint64_t number) \
    { record_named(handle, name, site, size, ask, number, NULL, is_fixed); }
#define SESSION_CALLS(where) \
    {begin_##where, next_##where, begin_scope_##where, end_##where, end_scope_##where, record_##where, \
     read_clock_of_session, level_in_session, counts_in_session}
/* clang-format on */

DEFINE_FAST_CALLS(in_session, false)
tprof_handle tprof_session_handle = {.ring = {SESSION_CALLS(in_session), .is_busy = true}};

#ifdef TPROF_HAS_FIXED_LOCALS
DEFINE_FAST_CALLS(at_offset, true)

__attribute__((constructor(101))) static void choose_calls(void)
{
    offset_of_gate = tprof_os_fixed_offset(&tprof_this_thread.gate);
    if (offset_of_gate != 0)
        tprof_session_handle.recorder.calls = (tprof_calls)SESSION_CALLS(at_offset);
}
#endif
