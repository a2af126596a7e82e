/* A session's names: the literals that its threads register, and the sites of its file. They are copies, as a
 * plugin may be unloaded before its events are written. Zeroed memory is an empty one of either. */
#ifndef TPROF_SITES_H
#define TPROF_SITES_H

#include "../../refcodec/record/name_copy.h"
#include "ring.h"

TPROF_BEGIN_HIDDEN

#define TPROF_MAX_REPEATED_NAMES 32768

/* Nothing in it ever moves, so the writer reads a literal that an event uses with no lock. */
typedef struct tprof_literals {
    unsigned count;
    size_t text_size;
    tprof2_site sites[TPROF_COPIED]; /* from 1 */
    tprof2_text files[1024];         /* the last that came from each of some addresses, for its other sites */
    uint8_t text[16 << 20];
} tprof_literals;

/* Whether an expression, as it is spelled, always has the same text. */
bool tprof_spells_literal(const char *spelling);

/* Returns its number, or 0 if there is no room. */
unsigned tprof_add_literal(tprof_literals *literals, tprof2_text name, const tprof_call_site *place);

typedef struct tprof_seen_name {
    uint32_t hash;
    uint32_t site; /* 0 if it was seen only once */
} tprof_seen_name;

/* A site's number, and the same as the short form of a start has it. */
typedef struct tprof_coded_site {
    uint8_t groups[TPROF2_MAX_SITE_GROUPS], group_count;
    uint32_t number;
} tprof_coded_site;

TPROF_INLINE tprof_coded_site tprof_code_site(uint32_t number)
{
    return (tprof_coded_site){
        {(uint8_t)(number | 0x80), (uint8_t)(number >> 7 | 0x80), (uint8_t)(number >> 14 | 0x80)},
        (uint8_t)(1 + (number >= 1 << 7) + (number >= 1 << 14)),
        number};
}

typedef struct tprof_sites {
    const tprof_literals *literals;
    uint32_t count, repeated_count;
    size_t words_used;
    tprof_coded_site of_literal[UINT16_MAX + 1]; /* zeros until it is used, and for any other detail */
    tprof_seen_name seen[2 * TPROF_MAX_REPEATED_NAMES];
    tprof2_site sites[TPROF_COPIED + TPROF_MAX_REPEATED_NAMES]; /* site N is sites[N - 1] */
    uint64_t words[(4 << 20) / 8];                              /* of the repeated names */
} tprof_sites;

uint32_t tprof_site_of_literal(tprof_sites *sites, unsigned literal);

/* A run-time name, in a ring's words, gets a site when it is seen again or `needs_one`, while there is room.
 * Otherwise 0. */
uint32_t tprof_site_of_copy(tprof_sites *sites, const uint64_t *name, size_t size, bool needs_one);

#define TPROF_NAME_PROBES 4

/* The next two take a name four words at a time, repeating its last, so that no size up to 32 has a branch of
 * its own. */
TPROF_INLINE uint32_t tprof_hash_copy(const uint64_t *name, size_t size)
{
    uint64_t mixed = 0;
    for (size_t i = 0, last = (size - 1) / 8; i <= last; i += 4)
        mixed = mixed * 31 + name[i] + name[tprof_at_most(i + 1, last)] * 1027 +
                name[tprof_at_most(i + 2, last)] * 1048583 + name[tprof_at_most(i + 3, last)] * 1073741827;
    return (uint32_t)((mixed ^ mixed >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

TPROF_INLINE bool tprof_is_copy_of(tprof2_text kept, const uint64_t *name, size_t size)
{
    const uint64_t *words = (const uint64_t *)(const void *)kept.bytes;
    uint64_t difference = kept.size ^ size;
    for (size_t i = 0, last = (size - 1) / 8; i <= last && difference == 0; i += 4) {
        size_t b = tprof_at_most(i + 1, last), c = tprof_at_most(i + 2, last), d = tprof_at_most(i + 3, last);
        difference =
            (words[i] ^ name[i]) | (words[b] ^ name[b]) | (words[c] ^ name[c]) | (words[d] ^ name[d]);
    }
    return difference == 0;
}

TPROF_INLINE size_t tprof_place_to_probe(uint32_t hash, uint32_t probe)
{
    return (hash >> 16 ^ probe) % (2 * TPROF_MAX_REPEATED_NAMES);
}

/* Returns 0 if it has no site yet. */
TPROF_INLINE uint32_t tprof_find_copy(const tprof_sites *sites, const uint64_t *name, size_t size)
{
    uint32_t hash = tprof_hash_copy(name, size);
    for (uint32_t probe = 0; probe < TPROF_NAME_PROBES; probe++) {
        tprof_seen_name seen = sites->seen[tprof_place_to_probe(hash, probe)];
        if (seen.hash == hash && seen.site && tprof_is_copy_of(sites->sites[seen.site - 1].name, name, size))
            return seen.site;
    }
    return 0;
}

TPROF_INLINE tprof2_text tprof_text_of_name(const tprof_sites *sites, tprof2_name name)
{
    return name.site ? sites->sites[name.site - 1].name : name.text;
}

TPROF_END_HIDDEN

#endif
