/* What the reference decoder and classifier alone make of a stream. A fuzzer uses it too. */
#ifndef TPROF_TESTS_PLAIN_VERDICT_H
#define TPROF_TESTS_PLAIN_VERDICT_H

#include <string.h>
#include <tprof/validator.h>

static inline void add_findings(tprof_validator *plain, const tprof_finding *found, size_t count)
{
    for (size_t i = 0; i < count; i++, plain->finding_count++)
        if (plain->findings[found[i].kind].count++ == 0)
            plain->findings[found[i].kind].first_offset = found[i].offset;
}

static inline void validate_plainly(tprof_validator *plain, const uint8_t *bytes, size_t size)
{
    plain->decoder.reference_only = true;
    tprof_decoder_feed(&plain->decoder, bytes, size, TPROF_LAST_PIECE);
    tprof_event event;
    tprof_finding found[TPROF_FINDING_KINDS];
    for (; tprof_decode(&plain->decoder, &event) == TPROF_OK; plain->event_count++)
        add_findings(plain, found, tprof_classify_event(&plain->classifier, &event, found));
    if (plain->decoder.status == TPROF_DONE || plain->decoder.status == TPROF_ZERO_TAIL)
        add_findings(plain, found, tprof_classify_end(&plain->classifier, found));
}

static inline bool same_verdict(const tprof_validator *bulk, const tprof_validator *plain)
{
    return bulk->decoder.status == plain->decoder.status && bulk->decoder.offset == plain->decoder.offset &&
           bulk->decoder.time == plain->decoder.time && bulk->classifier.depth == plain->classifier.depth &&
           bulk->event_count == plain->event_count && bulk->finding_count == plain->finding_count &&
           memcmp(bulk->findings, plain->findings, sizeof plain->findings) == 0;
}

#endif
