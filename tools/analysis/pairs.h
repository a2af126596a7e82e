/* Gives each distinct pair of numbers, such as a thread and a name, a number of its own, counting from 0. */
#ifndef TOOLS_ANALYSIS_PAIRS_H
#define TOOLS_ANALYSIS_PAIRS_H

#include "tools/base/names.h"

typedef struct pair {
    uint32_t group, member;
} pair;

enum { PAIR_CACHE_BITS = 16 };

typedef struct pair_line {
    pair key;
    uint32_t id_plus_one;
} pair_line;

/* A zeroed one is empty. */
typedef struct pair_table {
    name_table all;   /* each is the bytes of a pair */
    pair_line *cache; /* of recent pairs; those that collide only cost a look in `all` */
} pair_table;

uint32_t pair_id_after_miss(pair_table *ids, pair key);

/* One group's members lie side by side. */
static inline size_t pair_slot(pair key)
{
    return ((key.group * 0x9e3779b1U >> (32 - PAIR_CACHE_BITS)) + key.member) % (1U << PAIR_CACHE_BITS);
}

static inline uint32_t pair_id(pair_table *ids, uint32_t group, uint32_t member)
{
    pair key = {group, member};
    if (__builtin_expect(ids->cache != NULL, 1)) {
        const pair_line *line = &ids->cache[pair_slot(key)];
        if (__builtin_expect(line->key.group == group && line->key.member == member && line->id_plus_one, 1))
            return line->id_plus_one - 1;
    }
    return pair_id_after_miss(ids, key);
}

/* For indexing an array of small things where there are many groups with like members. Neighbouring members
 * share one pair, so the places have gaps, but the table stays small. Use a table for this alone. */
enum { PAIR_RUN = 32 };

static inline uint32_t pair_place(pair_table *ids, uint32_t group, uint32_t member)
{
    return pair_id(ids, group, member / PAIR_RUN) * PAIR_RUN + member % PAIR_RUN;
}

void pair_table_free(pair_table *ids);

#endif
