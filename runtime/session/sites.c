#include "sites.h"

#include "function_name.h"

#include <string.h>

bool tprof_spells_literal(const char *spelling)
{
    static const char *const functions[] = {"__func__", "__FUNCTION__", "__PRETTY_FUNCTION__", "__FUNCSIG__"};
    const char *at = spelling + strspn(spelling, "( ");
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (strncmp(at, functions[i], strlen(functions[i])) == 0)
            at += strlen(functions[i]);
    for (at += strspn(at, ") "); *at == '"'; at += 1 + strspn(at + 1, ") "))
        for (at++; *at != '"'; at++)
            at += *at == '\\';
    return *at == '\0';
}

static tprof2_text keep_literal_text(tprof_literals *literals, const void *bytes, size_t size)
{
    uint8_t *kept = memcpy(literals->text + literals->text_size, bytes, size);
    literals->text_size += size;
    return (tprof2_text){kept, size};
}

unsigned tprof_add_literal(tprof_literals *literals, tprof2_text name, const tprof_call_site *place)
{
    const char *file = place->file;
    size_t file_size = strlen(file);
    tprof2_text *known =
        &literals->files[(uintptr_t)file / 8 % (sizeof literals->files / sizeof *literals->files)];
    bool is_known = known->bytes && known->size == file_size && memcmp(known->bytes, file, file_size) == 0;
    if (literals->count + 1 == TPROF_COPIED || file_size > TPROF_MAX_PATH ||
        name.size + file_size >= sizeof literals->text - literals->text_size)
        return 0;
    tprof2_site *site = &literals->sites[++literals->count];
    char *text = (char *)literals->text + literals->text_size;
    site->name = keep_literal_text(literals, name.bytes, name.size); /* a zero follows it, as yet */
    if (strcmp(place->spelling, TPROF_SIGNATURE) == 0)
        site->name.size = tprof_trim_signature(text);
    site->file = *known = is_known ? *known : keep_literal_text(literals, file, file_size);
    site->line = place->line;
    return literals->count;
}

uint32_t tprof_site_of_literal(tprof_sites *sites, unsigned literal)
{
    if (sites->of_literal[literal].number == 0) {
        sites->sites[sites->count] = sites->literals->sites[literal];
        sites->of_literal[literal] = tprof_code_site(++sites->count);
    }
    return sites->of_literal[literal].number;
}

static uint32_t add_repeated_name(tprof_sites *sites, const uint64_t *name, size_t size)
{
    size_t count = tprof_words_for(size);
    if (sites->repeated_count == TPROF_MAX_REPEATED_NAMES ||
        count > sizeof sites->words / sizeof *sites->words - sites->words_used)
        return 0;
    const uint8_t *kept = memcpy(sites->words + sites->words_used, name, count * sizeof *name);
    sites->words_used += count;
    sites->repeated_count++;
    sites->sites[sites->count] = (tprof2_site){.name = {kept, size}};
    return ++sites->count;
}

uint32_t tprof_site_of_copy(tprof_sites *sites, const uint64_t *name, size_t size, bool needs_one)
{
    uint32_t site = tprof_find_copy(sites, name, size), hash = tprof_hash_copy(name, size);
    tprof_seen_name *spare = NULL;
    for (uint32_t probe = 0; !site && probe < TPROF_NAME_PROBES; probe++) {
        tprof_seen_name *seen = &sites->seen[tprof_place_to_probe(hash, probe)];
        if (seen->hash == hash && !seen->site)
            return seen->site = add_repeated_name(sites, name, size);
        if (!seen->site && (!spare || (spare->hash && !seen->hash)))
            spare = seen;
    }
    if (site || !spare)
        return site;
    spare->hash = hash;
    return spare->site = needs_one ? add_repeated_name(sites, name, size) : 0;
}
