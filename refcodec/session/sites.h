/* A session's names: the literals that its threads register, and the sites of its file. They are copies, as a
 * plugin may be unloaded before its events are written. Zeroed memory is an empty one of either. */
#ifndef TPROF_SITES_H
#define TPROF_SITES_H

#include "../platform/platform.h"
#include "ring_words.h"

TPROF_BEGIN_HIDDEN

#define TPROF_MAX_REPEATED_NAMES 32768

/* Nothing in it ever moves, so the writer reads a literal that an event uses with no lock. */
typedef struct tprof_literals {
    unsigned count;
    size_t text_size;
    tprof2_site sites[TPROF_COPIED]; /* from 1 */
    uint8_t text[4 << 20];
} tprof_literals;

/* Whether an expression, as it is spelled, always has the same text. */
bool tprof_spells_literal(const char *spelling);

/* Returns its number, or 0 if there is no room. */
unsigned tprof_add_literal(tprof_literals *literals, tprof2_text name, const char *file, uint32_t line);

typedef struct tprof_seen_name {
    uint32_t hash;
    uint32_t site; /* 0 if it was seen only once */
} tprof_seen_name;

typedef struct tprof_sites {
    const tprof_literals *literals;
    uint32_t count, repeated_count;
    size_t words_used;
    uint32_t of_literal[TPROF_COPIED]; /* 0 until it is used */
    tprof_seen_name seen[2 * TPROF_MAX_REPEATED_NAMES];
    tprof2_site sites[TPROF_COPIED + TPROF_MAX_REPEATED_NAMES]; /* site N is sites[N - 1] */
    uint64_t words[(1 << 20) / 8];                              /* of the repeated names */
} tprof_sites;

uint32_t tprof_site_of_literal(tprof_sites *sites, unsigned literal);

/* These take a run-time name in a ring's words, and return its site or 0. The second gives it one when it is
 * seen again, while there is room. */
uint32_t tprof_find_copy(const tprof_sites *sites, const uint64_t *name, size_t size);
uint32_t tprof_site_of_copy(tprof_sites *sites, const uint64_t *name, size_t size);

TPROF_INLINE tprof2_text tprof_text_of_name(const tprof_sites *sites, tprof2_name name)
{
    return name.site ? sites->sites[name.site - 1].name : name.text;
}

TPROF_END_HIDDEN

#endif
