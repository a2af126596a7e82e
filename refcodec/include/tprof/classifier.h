/* Tells a canonical stream from a tolerated one. Show it every event of one stream in order; the
 * stream is canonical if it decodes to its end and there was no finding. */
#ifndef TPROF_CLASSIFIER_H
#define TPROF_CLASSIFIER_H

#include "internal/named.h"

TPROF_BEGIN_DECLS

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
    uint64_t depth; /* zones open */

    /* Private. */
    bool awaits_name;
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
