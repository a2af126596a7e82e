/* Fits into version 1 what it cannot hold as it is: any name, and any event of version 2. */
#ifndef TPROF_NARROW_H
#define TPROF_NARROW_H

#include "encoder.h"
#include "format2.h"

TPROF_BEGIN_DECLS

#define TPROF_MISSING_NAME "?"

/* Where to cut a text of more than `limit` bytes, 4 or more, so as to part no UTF-8 character. */
size_t tprof_cut_between_characters(const void *text, size_t limit);

/* Makes a name canonical, and returns whether it had to change. It is cut at a NUL, and to `limit` bytes
 * between characters. An empty or null one becomes TPROF_MISSING_NAME. */
bool tprof_repair_name(tprof2_text *name, size_t limit);

typedef struct tprof_narrowing {
    bool has_repaired_name;
    bool has_narrowed_value; /* to the nearest float; a Wait or a Dropped count stops at 2^32 - 1 */
} tprof_narrowing;

/* The most that one such event takes. */
#define TPROF_NARROWED_ROOM 384

/* Encodes an event whose name is inline, at `time` in ticks; its own time is not used. What version 1 has no
 * event for goes under the reserved names, and a Heartbeat is a checkpoint. A gap that is too large gets a
 * checkpoint too. Give the encoder TPROF_NARROWED_ROOM bytes; any refusal is in its status. */
tprof_narrowing tprof_encode_narrowed(tprof_encoder *encoder, uint64_t time, const tprof2_event *event);

TPROF_END_DECLS

#endif
