/* The reference reader: plain functions that decide every fault and finding of version 1.
 *
 *     tprof_event event = {0};
 *     size_t at = 0;
 *     tprof_status status;
 *     while ((status = tprof_read_stream_event(bytes + at, size - at, event.time, &event)) == TPROF_OK) {
 *         use(&event);
 *         at += event.size;
 *     }
 *     if (status != TPROF_DONE)
 *         report(tprof_describe_status(status), at);
 *
 * They are safe on any bytes. decoder.h and framing.h give the same results faster, and on input in
 * pieces. */
#ifndef TPROF_REFERENCE_H
#define TPROF_REFERENCE_H

#include "status.h"

TPROF_BEGIN_DECLS

/* Reads the event that opens the `size` bytes, where `time` is that of the event before. Returns TPROF_OK
 * or an error class. The event's offset is 0, and an Info's text points into the bytes. */
tprof_status tprof_read_event(const void *bytes, size_t size, uint64_t time, tprof_event *event);

/* The same where the bytes are all the rest of a raw stream, so it also returns TPROF_DONE and
 * TPROF_ZERO_TAIL. */
tprof_status tprof_read_stream_event(const void *bytes, size_t size, uint64_t time, tprof_event *event);

/* The same where the bytes are all the rest of the framing, and the chunk has `body_left` more. */
tprof_status tprof_read_chunk_event(const void *bytes, size_t size, uint64_t body_left, uint64_t time,
                                    tprof_event *event);

typedef struct tprof_chunk_header {
    uint32_t thread;
    uint32_t body_size;
} tprof_chunk_header;

/* Reads the header that opens the rest of the framing. Returns TPROF_OK, TPROF_DONE or an error class. It
 * fills `header` in any case, taking missing bytes as 0x00. */
tprof_status tprof_read_chunk_header(const void *bytes, size_t size, tprof_chunk_header *header);

/* Writes the TPROF_CHUNK_HEADER_SIZE bytes that open a chunk of `size` bytes. */
void tprof_write_chunk_header(uint8_t *at, unsigned thread, uint32_t size);

/* The classifier tells a canonical stream from a tolerated one. Show it every event of one stream in
 * order; the stream is canonical if it decodes to its end and there was no finding. */

typedef enum tprof_finding_kind {
    TPROF_OVERLONG_GAP,
    TPROF_EMPTY_INFO,
    TPROF_NUL_IN_INFO,
    TPROF_STRAY_INFO,
    TPROF_UNNAMED,
    TPROF_STRAY_END,
    TPROF_CHUNK_WITHOUT_CHECKPOINT,
    TPROF_CHUNK_PARTS_NAME,
    TPROF_FINDING_KINDS
} tprof_finding_kind;

typedef struct tprof_finding {
    tprof_finding_kind kind;
    uint64_t offset; /* of the event's ID byte */
} tprof_finding;

typedef struct tprof_classifier {
    uint64_t depth;   /* zones open */
    bool awaits_name; /* the last event was a ZoneStart or a Variable */

    /* Private. */
    uint64_t unnamed_offset;
    bool has_chunk;
    bool opens_later_chunk;
} tprof_classifier;

void tprof_classifier_init(tprof_classifier *classifier);

/* In the framing, call this before the first event of each of the thread's chunks. */
void tprof_classify_chunk(tprof_classifier *classifier);

/* Both store what they find in `found` and return how many. Call the second once the stream has ended
 * validly, or with a zero tail. */
size_t tprof_classify_event(tprof_classifier *classifier, const tprof_event *event,
                            tprof_finding found[TPROF_FINDING_KINDS]);
size_t tprof_classify_end(tprof_classifier *classifier, tprof_finding found[TPROF_FINDING_KINDS]);

const tprof_description *tprof_describe_finding(tprof_finding_kind kind);

TPROF_END_DECLS

#endif
