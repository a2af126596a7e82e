/* Gives each distinct name a number, counting from 0 in the order they are first seen.
 *
 *     name_table names = {0};
 *     uint32_t id = name_id(&names, bytes, size);
 *     ... a name is new if its id is the `count` from before the call ...
 *     name_table_free(&names);
 */
#ifndef TOOLS_BASE_NAMES_H
#define TOOLS_BASE_NAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* This many bytes can be read from a padded name on, however short it is. */
#define NAME_PADDING 32

#define NO_NAME UINT32_MAX

typedef struct name_text {
    const uint8_t *bytes; /* padded, followed by a 0, and lasting as long as the table */
    uint32_t size;
} name_text;

/* Where a name stands in the source. `name` and `file` are numbers in one table, whose name 0 is empty. */
typedef struct name_site {
    uint32_t name, file;
    uint64_t line;
} name_site;

/* A zeroed one is empty. */
typedef struct name_table {
    size_t count;

    /* Private. */
    name_text *texts;
    size_t capacity;
    name_site *sites; /* by number, up to the last that has one */
    size_t site_count, site_capacity;
    struct name_slot *slots;
    size_t slot_count;
    struct name_store *store;
    struct name_cache *cache;
    unsigned uncached_lookups;
} name_table;

/* For a name that is padded. */
static inline uint32_t name_id(name_table *names, const uint8_t *name, uint32_t size);

/* For any bytes. */
uint32_t name_id_unpadded(name_table *names, const void *name, uint32_t size);

/* A number for a name at one site. Its text is the name's, so whatever matches the name matches it too. */
uint32_t name_id_at(name_table *names, name_site site);

static inline bool has_place(name_site site)
{
    return site.file != 0 || site.line != 0;
}

/* For a number that is not from name_id_at, the site has that name and no place. */
static inline name_site name_site_of(const name_table *names, uint32_t id)
{
    return id < names->site_count && has_place(names->sites[id]) ? names->sites[id] : (name_site){.name = id};
}

/* For people: "update (ai.c:10)", or just the name. It is not padded, and lasts until the next call. */
name_text name_label(const name_table *names, uint32_t id);

static inline name_text name_of(const name_table *names, uint32_t id)
{
    return names->texts[id];
}

static inline bool name_is(name_text name, const char *wanted)
{
    return name.size == strlen(wanted) && memcmp(name.bytes, wanted, name.size) == 0;
}

/* Orders by bytes, as memcmp does. */
int name_compare(name_text left, name_text right);

void name_table_free(name_table *names);

/* Keyed afresh in each run, so that no input can be made to collide. */
uint64_t hash_bytes(const void *bytes, size_t size);

/* The rest is private: a cache of recent short names, in front of the hash table. Names that collide in it
 * only cost a look in the table. */

enum { NAME_SLOT_BITS = 15, NAME_LINES = 4096 };

typedef uint64_t name_words __attribute__((vector_size(16)));

typedef struct name_line {
    name_words head, tail; /* zero after the name's end */
    uint32_t size_plus_one;
    uint32_t id;
} name_line;

typedef struct name_cache {
    uint16_t slots[1 << NAME_SLOT_BITS];
    name_line lines[NAME_LINES];
    unsigned next_line;
} name_cache;

extern const uint8_t name_masks[2 * NAME_PADDING];

uint32_t name_id_after_miss(name_table *names, const uint8_t *name, uint32_t size);

static inline name_words name_load(const uint8_t *bytes)
{
    name_words words;
    memcpy(&words, bytes, sizeof words);
    return words;
}

static inline name_line name_line_of(const uint8_t *name, uint32_t size)
{
    const uint8_t *mask = name_masks + NAME_PADDING - size;
    return (name_line){name_load(name) & name_load(mask), name_load(name + 16) & name_load(mask + 16),
                       size + 1, NO_NAME};
}

static inline size_t name_cache_slot(name_line line)
{
    name_words sum = line.head + line.tail + (line.tail << 3);
    uint64_t mixed = sum[0] * 0x9e3779b97f4a7c15 + sum[1] * 0xc2b2ae3d27d4eb4f;
    return (size_t)(mixed >> (64 - NAME_SLOT_BITS));
}

static inline bool name_line_holds(const name_line *line, name_line wanted)
{
    name_words changes = (line->head ^ wanted.head) | (line->tail ^ wanted.tail);
    return (changes[0] | changes[1] | (line->size_plus_one ^ wanted.size_plus_one)) == 0;
}

static inline uint32_t name_id(name_table *names, const uint8_t *name, uint32_t size)
{
    const name_cache *cache = names->cache;
    if (__builtin_expect(size <= NAME_PADDING && cache != NULL, 1)) {
        name_line wanted = name_line_of(name, size);
        const name_line *line = &cache->lines[cache->slots[name_cache_slot(wanted)]];
        if (__builtin_expect(name_line_holds(line, wanted), 1))
            return line->id;
    }
    return name_id_after_miss(names, name, size);
}

#endif
