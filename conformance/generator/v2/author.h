/* Private to the generator: makes up the header and the events of a version 2 recording. */
#ifndef CONFORMANCE_GENERATOR_V2_AUTHOR_H
#define CONFORMANCE_GENERATOR_V2_AUTHOR_H

#include "conformance/generator/v1/author.h"

#include <tprof/format2.h>

enum { THREADS2 = 4, DEEPEST2 = 12, KINDS2 = 10 };

extern const tprof2_kind every_kind2[KINDS2];

typedef struct thread2 {
    uint32_t number;
    uint64_t time, depth;
} thread2;

typedef struct author2 {
    choices *source;
    thread2 threads[THREADS2];
    size_t thread_count;
    unsigned gap_bits;
    bool is_terse; /* its texts and numbers are short */
    uint8_t text[TPROF_MAX_NAME];
    size_t text_size;
} author2;

author2 new_author2(choices *source);

/* Favours the values that implementations get wrong, from 0 to 2^64 - 1. */
uint64_t invent_number(author2 *writer);

/* Any bytes, or none. They last until the next text is invented. */
tprof2_text invent_text(author2 *writer);

tprof2_header invent_header(author2 *writer);
tprof2_kind choose_kind2(author2 *writer, const thread2 *thread);

/* Sometimes moves the thread on, by more than a gap can hold or to just below a time that is hard to keep. */
void maybe_leap(author2 *writer, thread2 *thread);

/* Makes up a good event with an inline name, and moves the thread past it. No Span starts before `reach`. */
tprof2_event invent_event2(author2 *writer, thread2 *thread, tprof2_kind kind, uint64_t reach);

/* Private to the generator: writes the fields and events of a version 2 file, with at most one fault. */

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
