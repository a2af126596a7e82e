/* The vocabulary of the Tharsis.prof byte format: its limits and its events. */
#ifndef TPROF_FORMAT_H
#define TPROF_FORMAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define TPROF_BEGIN_DECLS extern "C" {
#define TPROF_END_DECLS }
#define TPROF_CAST(type, value) static_cast<type>(value)
#define TPROF_ADDRESS(pointer) reinterpret_cast<uintptr_t>(pointer)
#define TPROF_NULL nullptr
#else
#define TPROF_BEGIN_DECLS
#define TPROF_END_DECLS
#define TPROF_CAST(type, value) ((type)(value))
#define TPROF_ADDRESS(pointer) ((uintptr_t)(pointer))
#define TPROF_NULL NULL
#endif

/* Under -finstrument-functions, a program's hooks may record, so nothing of ours may call them. */
#ifdef __GNUC__
#define TPROF_NO_HOOKS __attribute__((no_instrument_function))
#define TPROF_INLINE TPROF_NO_HOOKS static inline __attribute__((always_inline))
#define TPROF_RESTRICT __restrict
#define TPROF_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define TPROF_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#else
#define TPROF_NO_HOOKS
#define TPROF_INLINE static inline
#define TPROF_RESTRICT
#define TPROF_LIKELY(condition) (condition)
#define TPROF_UNLIKELY(condition) (condition)
#endif

/* For the functions in these headers. In C, a program's own inline function may call nothing static, so they
 * are external. They are always inlined, and have no address. The single header has no callers when it is
 * compiled by itself. */
#if defined(__GNUC__) && !defined(__cplusplus) && __INCLUDE_LEVEL__ > 0
#define TPROF_INLINES_ARE_EXTERN
#define TPROF_EXTERN_INLINE TPROF_NO_HOOKS extern inline __attribute__((gnu_inline, always_inline))
#else
#define TPROF_EXTERN_INLINE TPROF_INLINE
#endif

#define TPROF_NS_PER_SECOND 1000000000
#define TPROF_NS_PER_TICK 100
#define TPROF_MAX_GAP ((UINT64_C(1) << 49) - 1)
#define TPROF_MAX_TIME ((UINT64_C(1) << 56) - 1)
#define TPROF_MAX_NAME 255

#define TPROF_ID_BITS 5
#define TPROF_ID_MASK ((1U << TPROF_ID_BITS) - 1)
#define TPROF_MAX_GAP_GROUPS 7
#define TPROF_CHECKPOINT_GROUPS 8
#define TPROF_VALUE_GROUPS 5

/* The longest event is an Info with seven gap groups and 255 bytes. */
#define TPROF_MAX_EVENT_SIZE (1 + TPROF_MAX_GAP_GROUPS + 1 + TPROF_MAX_NAME)

#define TPROF_CHECKPOINT_SIZE (1 + TPROF_CHECKPOINT_GROUPS)

/* The most that one request writes: a Variable with seven gap groups, and an Info of 255 bytes. */
#define TPROF_MAX_REQUEST_SIZE (1 + TPROF_MAX_GAP_GROUPS + 1 + TPROF_VALUE_GROUPS + 2 + TPROF_MAX_NAME)

/* The multi-thread framing. */
#define TPROF_MAX_THREADS 1024
#define TPROF_CHUNK_HEADER_SIZE 8

/* The names that the spec reserves for metadata. */
#define TPROF_RESERVED_PREFIX "tprof:"
#define TPROF_THREAD_NAME_PREFIX TPROF_RESERVED_PREFIX "thread="
#define TPROF_MARK_PREFIX TPROF_RESERVED_PREFIX "mark="
#define TPROF_SPAN_PREFIX TPROF_RESERVED_PREFIX "span="
#define TPROF_DURATION_S_VARIABLE TPROF_RESERVED_PREFIX "duration_s"
#define TPROF_DURATION_NS_VARIABLE TPROF_RESERVED_PREFIX "duration_ns"
#define TPROF_FRAME_ZONE TPROF_RESERVED_PREFIX "frame"
#define TPROF_META_ZONE TPROF_RESERVED_PREFIX "meta"
#define TPROF_DROPPED_EVENTS_VARIABLE TPROF_RESERVED_PREFIX "dropped_events"
#define TPROF_STRAY_ENDS_VARIABLE TPROF_RESERVED_PREFIX "stray_ends"
#define TPROF_LEFT_OPEN_VARIABLE TPROF_RESERVED_PREFIX "zones_left_open"
#define TPROF_WAIT_VARIABLE TPROF_RESERVED_PREFIX "wait_ns"

typedef enum tprof_event_id {
    TPROF_CHECKPOINT = 0,
    TPROF_ZONE_START = 1,
    TPROF_ZONE_END = 2,
    TPROF_INFO = 3,
    TPROF_VARIABLE = 4
} tprof_event_id;

typedef enum tprof_type { TPROF_INT = 1, TPROF_UINT = 2, TPROF_FLOAT = 3 } tprof_type;

/* A field that does not apply to the event's ID holds nothing of use. */
typedef struct tprof_event {
    uint64_t time;       /* in ticks since the recording began */
    uint64_t gap;        /* ticks since the previous event; 0 for a checkpoint */
    uint64_t offset;     /* of the ID byte in the input */
    const uint8_t *text; /* Info: its bytes, which no NUL ends */
    size_t text_size;
    size_t size;   /* of the encoded event */
    uint32_t bits; /* Variable: the value, as two's complement or IEEE binary32 */
    tprof_type type;
    tprof_event_id id;
    unsigned gap_groups;
} tprof_event;

TPROF_EXTERN_INLINE bool tprof_takes_name(tprof_event_id id)
{
    return id == TPROF_ZONE_START || id == TPROF_VARIABLE;
}

/* Whether `event` is the name of a ZoneStart or Variable that comes directly before it (NAME-2). */
TPROF_EXTERN_INLINE bool tprof_is_name(const tprof_event *event)
{
    return event->id == TPROF_INFO && event->gap == 0;
}

#endif
