#include "names.h"

#include "hash.h"

#include <stdlib.h>

typedef struct name_entry {
    UT_hash_handle hh;
    uint32_t id;
    uint8_t bytes[];
} name_entry;

#define EIGHT_ONES 255, 255, 255, 255, 255, 255, 255, 255
const uint8_t name_masks[2 * NAME_PADDING] = {EIGHT_ONES, EIGHT_ONES, EIGHT_ONES, EIGHT_ONES};

uint32_t name_id_unpadded(name_table *names, const void *name, uint32_t size)
{
    name = size > 0 ? name : "";
    unsigned hash = (unsigned)hash_bytes(name, size);
    name_entry *entry;
    HASH_FIND_BYHASHVALUE(hh, names->index, name, size, hash, entry);
    if (entry != NULL)
        return entry->id;
    if (names->count == NO_NAME)
        out_of_memory();
    entry =
        allocate(1, offsetof(name_entry, bytes) + (size < NAME_PADDING ? NAME_PADDING : size + (size_t)1));
    entry->id = (uint32_t)names->count;
    memcpy(entry->bytes, name, size);
    RESERVE(names->entries, names->capacity, names->count + 1);
    names->entries[names->count++] = entry;
    HASH_ADD_KEYPTR_BYHASHVALUE(hh, names->index, entry->bytes, size, hash, entry);
    return entry->id;
}

/* A name whose slot another takes moves to the slot beside it, so that two can share one cheaply. */
uint32_t name_id_after_miss(name_table *names, const uint8_t *name, uint32_t size)
{
    if (size > NAME_PADDING)
        return name_id_unpadded(names, name, size);
    if (names->cache == NULL)
        names->cache = allocate(1, sizeof *names->cache);
    name_cache *cache = names->cache;
    name_line wanted = name_line_of(name, size);
    size_t slot = name_slot(wanted);
    const name_line *beside = &cache->lines[cache->slots[slot ^ 1]];
    if (name_line_holds(beside, wanted))
        return beside->id;
    wanted.id = name_id_unpadded(names, name, size);
    if (cache->slots[slot] != 0)
        cache->slots[slot ^ 1] = cache->slots[slot];
    cache->next_line = cache->next_line % (NAME_LINES - 1) + 1;
    cache->slots[slot] = (uint16_t)cache->next_line;
    cache->lines[cache->next_line] = wanted;
    return wanted.id;
}

name_text name_of(const name_table *names, uint32_t id)
{
    const name_entry *entry = names->entries[id];
    return (name_text){entry->bytes, entry->hh.keylen};
}

int name_compare(name_text left, name_text right)
{
    int order = memcmp(left.bytes, right.bytes, left.size < right.size ? left.size : right.size);
    return order != 0 ? order : (left.size > right.size) - (left.size < right.size);
}

void name_table_free(name_table *names)
{
    HASH_CLEAR(hh, names->index);
    for (size_t i = 0; i < names->count; i++)
        free(names->entries[i]);
    free(names->entries);
    free(names->cache);
    *names = (name_table){0};
}
