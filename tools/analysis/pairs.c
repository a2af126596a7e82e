/* Most groups have few members: most paths of a large tree, for one, have a child or two. So a group's first
 * members are kept in a list, at a tenth of the hash table's cost, and only further ones in the table. */
#include "pairs.h"

#include "common.h"
#include "tools/base/hash.h"

#include <stdlib.h>

enum { BLOCK_ENTRIES = 1024, LONGEST_LIST = 8 };

typedef struct pair_entry {
    UT_hash_handle hh;
    pair key;
    uint32_t id;
} pair_entry;

typedef struct pair_block {
    struct pair_block *older;
    pair_entry entries[BLOCK_ENTRIES];
} pair_block;

static uint32_t add_pair(pair_table *ids, pair key, uint32_t older_plus_one)
{
    if (ids->count == UINT32_MAX / PAIR_RUN)
        out_of_memory();
    RESERVE(ids->pairs, ids->capacity, ids->count + 1);
    RESERVE(ids->older_plus_one, ids->older_capacity, ids->count + 1);
    ids->pairs[ids->count] = key;
    ids->older_plus_one[ids->count] = older_plus_one;
    return (uint32_t)ids->count++;
}

static pair_entry *new_entry(pair_table *ids)
{
    size_t place = HASH_COUNT(ids->index) % BLOCK_ENTRIES;
    if (place == 0) {
        pair_block *block = allocated(malloc(sizeof *block));
        block->older = ids->blocks;
        ids->blocks = block;
    }
    return &ids->blocks->entries[place];
}

static uint32_t hashed_id(pair_table *ids, pair key)
{
    unsigned hash = (unsigned)hash_bytes(&key, sizeof key);
    pair_entry *entry;
    HASH_FIND_BYHASHVALUE(hh, ids->index, &key, sizeof key, hash, entry);
    if (entry == NULL) {
        entry = new_entry(ids);
        *entry = (pair_entry){.key = key, .id = add_pair(ids, key, 0)};
        HASH_ADD_BYHASHVALUE(hh, ids->index, key, sizeof key, hash, entry);
    }
    return entry->id;
}

static uint32_t find_or_add(pair_table *ids, pair key)
{
    size_t list = (uint32_t)(key.group + 1);
    EXTEND(ids->newest_plus_one, ids->list_count, ids->list_capacity, list + 1);
    size_t length = 0;
    for (uint32_t next = ids->newest_plus_one[list]; next != 0;
         next = ids->older_plus_one[next - 1], length++)
        if (ids->pairs[next - 1].member == key.member)
            return next - 1;
    if (length == LONGEST_LIST)
        return hashed_id(ids, key);
    uint32_t id = add_pair(ids, key, ids->newest_plus_one[list]);
    ids->newest_plus_one[list] = id + 1;
    return id;
}

uint32_t pair_id_after_miss(pair_table *ids, pair key)
{
    uint32_t id = find_or_add(ids, key);
    if (ids->cache == NULL)
        ids->cache = allocate(1U << PAIR_CACHE_BITS, sizeof *ids->cache);
    ids->cache[pair_slot(key)] = (pair_line){key, id + 1};
    return id;
}

void pair_table_free(pair_table *ids)
{
    HASH_CLEAR(hh, ids->index);
    for (pair_block *older; ids->blocks != NULL; ids->blocks = older) {
        older = ids->blocks->older;
        free(ids->blocks);
    }
    free(ids->pairs);
    free(ids->older_plus_one);
    free(ids->newest_plus_one);
    free(ids->cache);
    *ids = (pair_table){0};
}
