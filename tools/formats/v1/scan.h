/* Walks a file that may be damaged anywhere, and finds its footing again after each fault. It judges
 * only the form of events: each is read as if at time 0. */
#ifndef TOOLS_FORMATS_V1_SCAN_H
#define TOOLS_FORMATS_V1_SCAN_H

#include "tools/base/input.h"

#include <tprof/status.h>

typedef enum scan_kind {
    SCAN_EVENT,
    SCAN_CHUNK,
    SCAN_DAMAGE,     /* in the thread's stream */
    SCAN_LOST_CHUNKS /* in the framing, where any thread's chunks may have been */
} scan_kind;

typedef struct scan_item {
    scan_kind kind;
    unsigned thread;
    uint64_t offset, end_offset;
    tprof_status cause;   /* of damage */
    tprof_event event;    /* of an event */
    const uint8_t *bytes; /* of an event, until the next call */
} scan_item;

typedef struct scanner {
    input *in;
    bool is_framed;
    uint64_t offset;
    unsigned thread;
    uint64_t body_offset, body_end; /* of the current chunk; a raw stream is one endless body */
    scan_item pending;              /* comes next, unless it is empty */
} scanner;

/* From the start of a regular file. */
void scan_begin(scanner *scan, input *in, bool is_framed);

/* False at the end. */
bool scan_next(scanner *scan, scan_item *item);

/* Whether a file that opens as neither format soon shows a chunk header with a checkpoint behind it. */
bool scan_finds_framing(input *in);

#endif
