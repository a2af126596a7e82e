/* Private to version 2's generator. An author makes up the header and the events of a recording, a scribe
 * writes their bytes, and a file2 puts those in chunks. */
#ifndef CONFORMANCE_GENERATOR_V2_AUTHOR_H
#define CONFORMANCE_GENERATOR_V2_AUTHOR_H

#include "conformance/generator/v1/author.h"

#include <tprof/encoder2.h>

enum { THREADS2 = 4, DEEPEST2 = 12, KINDS2 = 10 };

extern const tprof2_kind every_kind2[KINDS2];

typedef struct thread2 {
    uint32_t number;
    uint64_t time, depth;
    uint64_t deepest; /* that it will go */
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

/* scribe.c: writes the fields and events of a version 2 file, with at most one fault. */

typedef enum fault2 {
    NO_FAULT,

    /* In a field or an event. */
    UNMARKED_GROUP,
    TOO_MANY_GROUPS,
    TENTH_GROUP,
    LONG_NAME,
    LONG_MARK,
    LONG_TEXT, /* a site's name, or the process's */
    LONG_FILE,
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
    LATE_HEAD,
    BAD_CHECKSUM,
    CUT_CHUNK,
    LONG_BODY,
    LARGE_BODY, /* no fault, but it marks a chunk in the same way */
    CHUNK_COUNT,
    AFTER_END
} fault2;

/* The kinds of chunk, with a thread's first and later ones apart, as bits of a set. */
enum {
    IN_HEAD = 1,
    IN_SITES = 2,
    IN_FIRST_EVENTS = 4,
    IN_LATER_EVENTS = 8,
    IN_UNKNOWN = 16,
    IN_DONE = 32,
    IN_ANY_EVENTS = IN_FIRST_EVENTS | IN_LATER_EVENTS,
    IN_ANY_CHUNK = 63
};

typedef struct scribe2 {
    author2 writer;
    page out;
    bool pads; /* it spends more groups than a number needs, now and then */
    uint64_t site_count;

    fault2 fault;      /* until it is planted */
    unsigned variant;  /* picks its value */
    uint64_t patience; /* how many places where it could go are still to be passed over */
    unsigned spared;   /* the kinds of chunk that it does not go in */
    unsigned chunk;    /* the kind being written */
    bool keeps_limit;  /* what is LONG is then as long as it may be, and so no fault */
} scribe2;

/* Ask at each place where the fault could go. It is true once. */
bool plants(scribe2 *self, fault2 fault);

/* Wrong by one either way, or by what a narrow integer loses. */
uint64_t miscounted(const scribe2 *self, uint64_t count);

void scribe_fixed(scribe2 *self, uint64_t number, unsigned size);
void scribe_number(scribe2 *self, uint64_t number);
void scribe_filler(scribe2 *self, size_t size);
void scribe_text(scribe2 *self, tprof2_text text, fault2 too_long);
void scribe_name(scribe2 *self, tprof2_name name, tprof2_kind kind);
void scribe_event(scribe2 *self, const tprof2_event *event, uint64_t gap, uint64_t reach);

/* chunks.c: whole chunks, each true to those before it but for the scribe's fault. */

typedef struct file2 {
    scribe2 scribe;
    bool misremembers; /* it restates wrongly, now and then */
    size_t bulk;       /* if not 0, the size to which the body that gets the fault is filled */
    bool is_cut;
    size_t chunk_start;
    uint64_t chunk_count;
    struct {
        bool has_chunk;
        tprof2_restating open;
        tprof2_open_zone zones[DEEPEST2 + 1];
    } threads[THREADS2];
} file2;

void start_file2(file2 *self, choices *source, uint8_t *out, size_t capacity);
void write_first_head(file2 *self);
void write_unknown(file2 *self);
void write_any_chunk(file2 *self);

/* The blank ones come first. */
void write_sites(file2 *self, uint64_t blank_count, uint64_t count);

/* Makes up a thread's next event and takes note of it. If it is not then written, it is as if its chunk had
 * been discarded. */
tprof2_event next_event2(file2 *self, size_t index, tprof2_kind kind, uint64_t reach);

/* A chunk of the first thread, with these kinds of event in turn. Those with names use the latest sites. */
void write_given_events(file2 *self, const tprof2_kind *kinds, size_t kind_count, size_t count);

/* Returns the file's size. */
size_t end_file2(file2 *self);

#endif
