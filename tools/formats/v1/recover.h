/* Saves what is intact in a damaged raw stream or framing, as a valid one.
 *
 * Events are copied as they are. After a fault, a thread resumes at its next good checkpoint, and the
 * zones that were open end at its last good event. All before the first fault is kept. */
#ifndef TOOLS_FORMATS_V1_RECOVER_H
#define TOOLS_FORMATS_V1_RECOVER_H

#include "tools/base/input.h"
#include "tools/base/output.h"

#include <tprof/status.h>

#define UNKNOWN_THREAD (-1)

typedef struct lost_range {
    uint64_t offset, end_offset;
    long thread; /* UNKNOWN_THREAD between chunks; otherwise only this thread's bytes in the range are lost */
    tprof_status cause; /* TPROF_OK for a time that later checkpoints contradict */
    uint64_t last_time; /* of the thread's last good event, in ticks */
} lost_range;

typedef struct recovery {
    input *in; /* a regular file, as it is read twice */
    bool is_framed;
    output *out;
    void (*report)(void *context, const lost_range *range);
    void *context;
    bool drops_early_leaps; /* gives up that promise, to drop a damaged time before the first fault too */
} recovery;

typedef struct recovered {
    uint64_t event_count;
    bool kept_leap; /* later checkpoints contradict a time before the first fault: see leaps.h */
} recovered;

recovered recover(const recovery *request);

#endif
