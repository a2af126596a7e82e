/* Private to the generator: writes the fields and events of a version 2 file, with at most one fault. */
#ifndef CONFORMANCE_GENERATOR_V2_SCRIBE_H
#define CONFORMANCE_GENERATOR_V2_SCRIBE_H

#include "author.h"
#include "conformance/generator/v1/author.h"

typedef enum fault2 {
    NO_FAULT,

    /* In a field or an event. */
    UNMARKED_GROUP,
    TOO_MANY_GROUPS,
    TENTH_GROUP,
    LONG_TEXT,
    UNKNOWN_SITE,
    RESERVED_ID,
    UNKNOWN_TYPE,
    SPARE_BITS,
    SPAN_REACH,

    /* In how events and chunks follow each other. */
    NO_OPEN_ZONE,
    EVENT_TOO_LATE,
    CHUNK_TOO_LATE,
    CHUNK_TOO_EARLY,
    RESTATED_START,
    WRONG_DEPTH,
    NO_EVENTS,
    SITE_NUMBER,
    SECOND_HEAD,
    BAD_CHECKSUM,
    CHUNK_COUNT,
    AFTER_END
} fault2;

typedef struct scribe2 {
    author2 writer;
    page out;
    bool pads; /* it spends more groups than a number needs, now and then */
    uint64_t site_count;

    fault2 fault;      /* until it is planted */
    unsigned variant;  /* picks its value */
    uint64_t patience; /* how many places where it could go are still to be passed over */
} scribe2;

/* Ask at each place where the fault could go. It is true once. */
bool plants(scribe2 *self, fault2 fault);

/* Wrong by one either way, or by what a narrow integer loses. */
uint64_t miscounted(const scribe2 *self, uint64_t count);

void scribe_fixed(scribe2 *self, uint64_t number, unsigned size);
void scribe_number(scribe2 *self, uint64_t number);
void scribe_text(scribe2 *self, tprof2_text text);
void scribe_name(scribe2 *self, tprof2_name name, tprof2_kind kind);
void scribe_event(scribe2 *self, const tprof2_event *event, uint64_t gap, uint64_t reach);

#endif
