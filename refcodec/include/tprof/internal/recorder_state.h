/* The recorder's memory, which is here so that callers can own it, and the calls that the macros make. */
#ifndef TPROF_RECORDER_STATE_H
#define TPROF_RECORDER_STATE_H

#include "../clock.h"
#include "../format2.h"

#define TPROF_JOIN(left, right) TPROF_JOIN_EXPANDED(left, right)
#define TPROF_JOIN_EXPANDED(left, right) left##right

TPROF_BEGIN_DECLS

typedef struct tprof_recorder tprof_recorder;
struct tprof_counts;

/* A macro's place in the source, where a session keeps the number that it has given to a literal name. */
typedef struct tprof_call_site {
#ifdef __GNUC__
    __attribute__((aligned(8))) /* threads load it whole, and some 32-bit ABIs would align it to 4 bytes */
#endif
    uint64_t tag;
    const char *spelling; /* of the name's expression; empty if the name is known never to change */
    const char *file;
    uint32_t line;
} tprof_call_site;

/* The spelling of a name that is a function's signature, of which a session keeps only the function's name.
 */
#define TPROF_SIGNATURE "()"

/* A tag is 0 at first, and then this, or a session's key and the tag of its literal. */
#define TPROF_SITE_OF_COPIES 1

typedef struct tprof_site {
    tprof_call_site place;
    const char *name; /* holds no NUL */
    size_t size;
} tprof_site;

/* What a call asks for: one of these, or a tprof2_kind, with a Value's type above it. */
enum { TPROF_ASK_NEXT = 1, TPROF_ASK_SCOPE, TPROF_ASK_SCOPE_END };
#define TPROF_ASK_TYPE_SHIFT 8

/* A recorder on the caller's buffer has one set of these, and a session's handle another. On x86-64 the size
 * comes fourth since reading the counter overwrites the third. The first three
 * take only names that hold no NUL. */
typedef struct tprof_calls {
    void (*begin)(tprof_recorder *recorder, const char *name, tprof_call_site *site, size_t size);
    void (*next)(tprof_recorder *recorder, const char *name, tprof_call_site *site, size_t size);
    uint64_t (*begin_scope)(tprof_recorder *recorder, const char *name, tprof_call_site *site, size_t size);
    void (*end)(tprof_recorder *recorder);
    void (*end_scope)(tprof_recorder *recorder, uint64_t scope);

    /* `number` is a value's bits, or the clock's reading when a span began. */
    void (*record)(tprof_recorder *recorder, const char *name, tprof_call_site *site, size_t size,
                   unsigned ask, uint64_t number);
    bool (*read_clock)(tprof_recorder *recorder, uint64_t *counter);
    size_t (*level)(const tprof_recorder *recorder);
    struct tprof_counts (*session_counts)(void); /* only a session has it */
} tprof_calls;

/* A time is (counter - origin) * (whole + fraction / 2^64). */
typedef struct tprof_time_scale {
    uint64_t whole, fraction;
    uint64_t max_elapsed; /* the counts that give the largest time */
} tprof_time_scale;

#define TPROF_REST_END (TPROF_MAX_NAME + 9)

/* An event whose gap is not yet known. */
typedef struct tprof_held_event {
    uint64_t elapsed;                  /* counts since the origin */
    uint64_t gap_limit;                /* below which the usual path may encode it */
    uint32_t id;                       /* TPROF_CHECKPOINT if there is none */
    int32_t start;                     /* of what follows the gap, back from TPROF_REST_END */
    uint8_t rest[TPROF_REST_END + 48]; /* after that end, always zeros */
} tprof_held_event;

struct tprof_recorder {
    /* Private. */
    tprof_calls calls;
    ptrdiff_t lent_starts; /* see tprof_internal_lend */
    uint8_t *at;
    ptrdiff_t lent_depth;
    uint64_t time; /* of the last event encoded */
    uint64_t origin;
    tprof_time_scale scale;
    tprof_held_event held;

    uint64_t (*read_clock)(void *context); /* NULL for the CPU's counter */
    void *clock_context;
    uint8_t *buffer;
    size_t capacity;
    size_t depth, dropped_depth; /* open zones that are in the stream, and that are not */
    uint64_t zone_starts, variables, checkpoints;
    uint64_t dropped_events, stray_ends, repaired_names, zones_left_open, narrowed_values;
    bool is_full;
};

/* One that is zeroed, and not yet initialised, counts as null. */
TPROF_EXTERN_INLINE bool tprof_is_recorder(const tprof_recorder *recorder)
{
    return recorder && recorder->calls.level;
}

TPROF_EXTERN_INLINE unsigned tprof_ask_value(tprof2_type type)
{
    return TPROF2_VALUE | TPROF_CAST(unsigned, type) << TPROF_ASK_TYPE_SHIFT;
}

/* The event that an ask for one of the kinds stands for, with no time or name yet. */
TPROF_EXTERN_INLINE tprof2_event tprof_event_asked(unsigned ask, uint64_t number)
{
    tprof2_event event = {0, TPROF2_ZONE_END, TPROF2_INT, {0, {TPROF_NULL, 0}}, number, 0};
    event.kind = TPROF_CAST(tprof2_kind, ask & ((1U << TPROF_ASK_TYPE_SHIFT) - 1));
    event.type = TPROF_CAST(tprof2_type, ask >> TPROF_ASK_TYPE_SHIFT);
    return event;
}

TPROF_EXTERN_INLINE uint32_t tprof_bits_of_float(float number)
{
    union {
        float number;
        uint32_t bits;
    } pun = {number};
    return pun.bits;
}

TPROF_EXTERN_INLINE uint64_t tprof_bits_of_double(double number)
{
    union {
        double number;
        uint64_t bits;
    } pun = {number};
    return pun.bits;
}

TPROF_END_DECLS

#endif
