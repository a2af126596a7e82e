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

static pair_entry *new_entry(pair_table *table, pair key)
{
    if (table->count == UINT32_MAX - 1)
        out_of_memory();
    if (table->count % BLOCK_ENTRIES == 0) {
        pair_block *block = allocated(malloc(sizeof *block));
        block->older = table->blocks;
        table->blocks = block;
    }
    pair_entry *entry = &table->blocks->entries[table->count % BLOCK_ENTRIES];
    *entry = (pair_entry){.key = key, .id = (uint32_t)table->count};
    RESERVE(table->pairs, table->capacity, table->count + 1);
    table->pairs[table->count++] = key;
    return entry;
}

uint32_t pair_id_after_miss(pair_table *table, pair key)
{
    unsigned hash = (unsigned)hash_bytes(&key, sizeof key);
    pair_entry *entry;
    HASH_FIND_BYHASHVALUE(hh, table->index, &key, sizeof key, hash, entry);
    if (entry == NULL) {
        entry = new_entry(table, key);
        HASH_ADD_BYHASHVALUE(hh, table->index, key, sizeof key, hash, entry);
    }
    if (table->cache == NULL)
        table->cache = allocate(1U << PAIR_CACHE_BITS, sizeof *table->cache);
    table->cache[pair_slot(key)] = (pair_line){key, entry->id + 1};
    return entry->id;
}

void pair_table_free(pair_table *table)
{
    HASH_CLEAR(hh, table->index);
    for (pair_block *older; table->blocks != NULL; table->blocks = older) {
        older = table->blocks->older;
        free(table->blocks);
    }
    free(table->pairs);
    free(table->cache);
    *table = (pair_table){0};
}
