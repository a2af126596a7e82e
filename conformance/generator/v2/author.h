/* Private to the generator: makes up the header and the events of a version 2 recording. */
#ifndef CONFORMANCE_GENERATOR_V2_AUTHOR_H
#define CONFORMANCE_GENERATOR_V2_AUTHOR_H

#include <tprof/format2.h>

#include "conformance/generator/choices.h"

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

#endif
