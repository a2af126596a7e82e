#include "pairs.h"

#include "tools/base/memory.h"

uint32_t pair_id_after_miss(pair_table *ids, pair key)
{
    if (ids->all.count == UINT32_MAX / PAIR_RUN)
        out_of_memory();
    uint32_t id = name_id_unpadded(&ids->all, &key, sizeof key);
    if (ids->cache == NULL)
        ids->cache = allocate(1U << PAIR_CACHE_BITS, sizeof *ids->cache);
    ids->cache[pair_slot(key)] = (pair_line){key, id + 1};
    return id;
}

void pair_table_free(pair_table *ids)
{
    name_table_free(&ids->all);
    free(ids->cache);
    ids->cache = NULL;
}
