/* Most groups have few members: most paths of a large tree, for one, have a child or two. So a group's first
 * members are kept in a list, at a tenth of the hash table's cost, and only further ones in the table. */
#include "pairs.h"

#include "tools/base/memory.h"

#include <stdlib.h>

enum { LONGEST_LIST = 8 };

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

static uint32_t hashed_id(pair_table *ids, pair key)
{
    size_t known = ids->hashed.count, number = name_id_unpadded(&ids->hashed, &key, sizeof key);
    if (number == known) {
        RESERVE(ids->hashed_ids, ids->hashed_capacity, known + 1);
        ids->hashed_ids[number] = add_pair(ids, key, 0);
    }
    return ids->hashed_ids[number];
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
    name_table_free(&ids->hashed);
    free(ids->hashed_ids);
    free(ids->pairs);
    free(ids->older_plus_one);
    free(ids->newest_plus_one);
    free(ids->cache);
    *ids = (pair_table){0};
}
