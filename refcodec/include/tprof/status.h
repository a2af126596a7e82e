/* What a call can return. Invalid input, a refused request, a limit and misuse have separate codes. */
#ifndef TPROF_STATUS_H
#define TPROF_STATUS_H

#include "format.h"

TPROF_BEGIN_DECLS

typedef enum tprof_status {
    TPROF_OK,
    TPROF_DONE,       /* the input ended where it may */
    TPROF_NEED_INPUT, /* feed the next piece, then call again */

    /* The spec's error classes. */
    TPROF_TRUNCATED,
    TPROF_RESERVED_ID,
    TPROF_UNMARKED_GROUP,
    TPROF_TIME_OVERFLOW,
    TPROF_CHECKPOINT_COUNT,
    TPROF_TIME_BACKWARD,
    TPROF_UNKNOWN_TYPE,
    TPROF_SPARE_BITS,
    TPROF_ZERO_TAIL,
    TPROF_THREAD_INDEX,
    TPROF_EMPTY_CHUNK,
    TPROF_SPLIT_EVENT,
    TPROF_TRUNCATED_CHUNK,

    /* Requests with no canonical encoding. A writer also returns the two time classes and
     * TPROF_UNKNOWN_TYPE. */
    TPROF_BAD_NAME,
    TPROF_GAP_TOO_LARGE,
    TPROF_NO_OPEN_ZONE,
    TPROF_NAMES_NOTHING,

    /* The caller's memory is too small. */
    TPROF_FULL,
    TPROF_TOO_DEEP,

    TPROF_MISUSE,

    /* The error classes that only version 2 has; see tprof2_describe_status. */
    TPROF_NUMBER_OVERFLOW,
    TPROF_TEXT_LENGTH,
    TPROF_OVERRUN,
    TPROF_BAD_SIGNATURE,
    TPROF_CHUNK_SIZE,
    TPROF_BAD_CHECKSUM,
    TPROF_MISPLACED_CHUNK,
    TPROF_SITE_NUMBER,
    TPROF_UNKNOWN_SITE,
    TPROF_DEPTH_MISMATCH,
    TPROF_CHUNK_COUNT,
    TPROF_AFTER_END,
    TPROF_SPAN_REACH
} tprof_status;

typedef struct tprof_description {
    const char *name;        /* as the spec spells it, such as "reserved-id" */
    const char *requirement; /* the ID of the rule that is broken, or "" */
    const char *advice;      /* one sentence, with no capital or full stop */
} tprof_description;

const tprof_description *tprof_describe_status(tprof_status status);

TPROF_END_DECLS

#endif
