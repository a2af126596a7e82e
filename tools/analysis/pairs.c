#include "pairs.h"

#include "tools/base/hash.h"

#include <stdlib.h>

enum { BLOCK_ENTRIES = 1024 };

typedef struct pair_entry {
    UT_hash_handle hh;
    pair key;
    uint32_t id;
} pair_entry;

typedef struct pair_block {
    struct pair_block *older;
    pair_entry entries[BLOCK_ENTRIES];
} pair_block;

static pair_entry *new_entry(pair_table *ids, pair key)
{
    if (ids->count == UINT32_MAX / PAIR_RUN)
        out_of_memory();
    if (ids->count % BLOCK_ENTRIES == 0) {
        pair_block *block = allocated(malloc(sizeof *block));
        block->older = ids->blocks;
        ids->blocks = block;
    }
    pair_entry *entry = &ids->blocks->entries[ids->count % BLOCK_ENTRIES];
    *entry = (pair_entry){.key = key, .id = (uint32_t)ids->count};
    RESERVE(ids->pairs, ids->capacity, ids->count + 1);
    ids->pairs[ids->count++] = key;
    return entry;
}

uint32_t pair_id_after_miss(pair_table *ids, pair key)
{
    unsigned hash = (unsigned)hash_bytes(&key, sizeof key);
    pair_entry *entry;
    HASH_FIND_BYHASHVALUE(hh, ids->index, &key, sizeof key, hash, entry);
    if (entry == NULL) {
        entry = new_entry(ids, key);
        HASH_ADD_BYHASHVALUE(hh, ids->index, key, sizeof key, hash, entry);
    }
    if (ids->cache == NULL)
        ids->cache = allocate(1U << PAIR_CACHE_BITS, sizeof *ids->cache);
    ids->cache[pair_slot(key)] = (pair_line){key, entry->id + 1};
    return entry->id;
}

void pair_table_free(pair_table *ids)
{
    HASH_CLEAR(hh, ids->index);
    for (pair_block *older; ids->blocks != NULL; ids->blocks = older) {
        older = ids->blocks->older;
        free(ids->blocks);
    }
    free(ids->pairs);
    free(ids->cache);
    *ids = (pair_table){0};
}
