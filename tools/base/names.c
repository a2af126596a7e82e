#include "names.h"

#include "memory.h"
#include "output.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { STORE_SIZE = 64 * 1024, FIRST_SLOTS = 64 };

/* The hash is kept, so that neither a search nor growth visits the texts of other names. */
typedef struct name_slot {
    uint32_t hash, id_plus_one;
} name_slot;

/* Texts lie back to back, and each is the padding of those before it. */
typedef struct name_store {
    struct name_store *older;
    size_t used;
    uint8_t bytes[];
} name_store;

#define EIGHT_ONES 255, 255, 255, 255, 255, 255, 255, 255
const uint8_t name_masks[2 * NAME_PADDING] = {EIGHT_ONES, EIGHT_ONES, EIGHT_ONES, EIGHT_ONES};

uint64_t hash_bytes(const void *bytes, size_t size)
{
    static uint8_t secret[XXH3_SECRET_DEFAULT_SIZE];
    static bool has_secret;
    if (!has_secret) {
        if (getentropy(secret, sizeof secret) != 0)
            die_with_cause("cannot get random bytes");
        has_secret = true;
    }
    return XXH3_64bits_withSecret(bytes, size, secret, sizeof secret);
}

static name_text keep_text(name_table *names, const void *name, uint32_t size)
{
    if (names->store == NULL || names->store->used + size >= STORE_SIZE) {
        name_store *store =
            allocate(1, sizeof *store + (size < STORE_SIZE ? STORE_SIZE : size) + NAME_PADDING);
        store->older = names->store;
        names->store = store;
    }
    uint8_t *bytes = memcpy(names->store->bytes + names->store->used, name, size);
    names->store->used += size + (size_t)1;
    return (name_text){bytes, size};
}

static void double_slots(name_table *names)
{
    size_t count = names->slot_count > 0 ? 2 * names->slot_count : FIRST_SLOTS;
    name_slot *slots = allocate(count, sizeof *slots);
    for (size_t i = 0; i < names->slot_count; i++) {
        if (names->slots[i].id_plus_one == 0)
            continue;
        size_t at = names->slots[i].hash & (count - 1);
        while (slots[at].id_plus_one != 0)
            at = (at + 1) & (count - 1);
        slots[at] = names->slots[i];
    }
    free(names->slots);
    names->slots = slots;
    names->slot_count = count;
}

static inline bool is_entry(const name_table *names, uint32_t id, name_text text, const name_site *site)
{
    name_site own = name_site_of(names, id);
    return site != NULL ? memcmp(&own, site, sizeof own) == 0
                        : !has_place(own) && name_compare(names->texts[id], text) == 0;
}

/* `site` is NULL for a plain name. */
static inline uint32_t find_or_add(name_table *names, name_text wanted, const name_site *site)
{
    if (2 * names->count >= names->slot_count)
        double_slots(names);
    uint32_t hash =
        (uint32_t)(site != NULL ? hash_bytes(site, sizeof *site) : hash_bytes(wanted.bytes, wanted.size));
    size_t mask = names->slot_count - 1, at = hash & mask;
    for (; names->slots[at].id_plus_one != 0; at = (at + 1) & mask) {
        uint32_t id = names->slots[at].id_plus_one - 1;
        if (names->slots[at].hash == hash && is_entry(names, id, wanted, site))
            return id;
    }
    if (names->count == INT32_MAX)
        out_of_memory();
    RESERVE(names->texts, names->capacity, names->count + 1);
    names->texts[names->count] = site != NULL ? wanted : keep_text(names, wanted.bytes, wanted.size);
    names->slots[at] = (name_slot){hash, (uint32_t)++names->count};
    return (uint32_t)names->count - 1;
}

uint32_t name_id_unpadded(name_table *names, const void *name, uint32_t size)
{
    return find_or_add(names, (name_text){size > 0 ? name : "", size}, NULL);
}

uint32_t name_id_at(name_table *names, name_site site)
{
    if (!has_place(site))
        return site.name;
    uint32_t id = find_or_add(names, name_of(names, site.name), &site);
    EXTEND(names->sites, names->site_count, names->site_capacity, id + (size_t)1);
    names->sites[id] = site;
    return id;
}

name_text name_label(const name_table *names, uint32_t id)
{
    static output label;
    name_site site = name_site_of(names, id);
    if (!has_place(site))
        return name_of(names, id);
    name_text name = name_of(names, id), file = name_of(names, site.file);
    label.used = 0;
    output_bytes(&label, name.bytes, name.size);
    output_text(&label, name.size > 0 ? " (" : "(unnamed) (");
    output_bytes(&label, file.bytes, file.size);
    output_format(&label, site.line != 0 ? ":%" PRIu64 ")" : ")", site.line);
    return (name_text){(const uint8_t *)label.buffer, (uint32_t)label.used};
}

/* A name whose slot another takes moves to the slot beside it, so that two can share one cheaply. */
uint32_t name_id_after_miss(name_table *names, const uint8_t *name, uint32_t size)
{
    /* The cache is large, and a table that is seldom used does better without. */
    if (size > NAME_PADDING || (names->cache == NULL && ++names->uncached_lookups < 128))
        return name_id_unpadded(names, name, size);
    if (names->cache == NULL)
        names->cache = allocate(1, sizeof *names->cache);
    name_cache *cache = names->cache;
    name_line wanted = name_line_of(name, size);
    size_t slot = name_cache_slot(wanted);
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

int name_compare(name_text left, name_text right)
{
    int order = memcmp(left.bytes, right.bytes, left.size < right.size ? left.size : right.size);
    return order != 0 ? order : (left.size > right.size) - (left.size < right.size);
}

void name_table_free(name_table *names)
{
    for (name_store *older; names->store != NULL; names->store = older) {
        older = names->store->older;
        free(names->store);
    }
    free(names->texts);
    free(names->sites);
    free(names->slots);
    free(names->cache);
    *names = (name_table){0};
}
