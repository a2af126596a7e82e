/* From one build to the next, lines shift and folders change, but a file's zones mostly keep their order. */
#include "comparison.h"

typedef struct used_site {
    name_site group; /* its `file` is a number for the path's last part; its `line` may be left out */
    bool is_new;
    const char *path;
    uint64_t line;
    uint32_t id;
} used_site;

static int by_group(const used_site *a, const used_site *b)
{
    return memcmp(&a->group, &b->group, sizeof a->group);
}

static int by_group_side_and_place(const void *left, const void *right)
{
    const used_site *a = left, *b = right;
    int order = by_group(a, b);
    order = order != 0 ? order : COMPARE(a->is_new, b->is_new);
    order = order != 0 ? order : strcmp(a->path, b->path);
    return order != 0 ? order : COMPARE(a->line, b->line);
}

bool has_calls(const compared_side *side, uint32_t name)
{
    for (const run_costs *run = side->runs; run < side->runs + side->count; run++)
        if (name < run->count && run->names[name].of[FIGURE_CALLS] > 0)
            return true;
    return false;
}

/* The capture may be from Windows. */
static uint32_t file_name_id(name_table *file_names, name_text path)
{
    uint32_t start = path.size;
    while (start > 0 && path.bytes[start - 1] != '/' && path.bytes[start - 1] != '\\')
        start--;
    return name_id_unpadded(file_names, path.bytes + start, path.size - start);
}

/* Pairs the sites of each group in order, if it has equally many on both sides. */
static void pair_sites(used_site *sites, size_t count, uint32_t *base_names)
{
    SORT(sites, count, by_group_side_and_place);
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t new_count = 0;
        for (; end < count && by_group(&sites[first], &sites[end]) == 0; end++)
            new_count += sites[end].is_new;
        for (size_t i = first; 2 * new_count == end - first && i < end; i++)
            base_names[sites[i].id] = sites[i].is_new ? sites[i - new_count].id : NO_NAME;
    }
}

uint32_t *match_sites(const compared_side *base, const compared_side *next, const name_table *names)
{
    uint32_t *base_names = allocate(names->count, sizeof *base_names);
    name_table file_names = {0};
    used_site *sites = NULL;
    size_t count = 0, capacity = 0;
    for (uint32_t id = 0; id < names->count; id++) {
        base_names[id] = id;
        name_site site = name_site_of(names, id);
        name_text path = name_of(names, site.file);
        for (int is_new = 0; is_new <= 1 && has_place(site); is_new++)
            if (has_calls(is_new ? next : base, id))
                APPEND(sites, count, capacity,
                       (used_site){{site.name, file_name_id(&file_names, path), site.line},
                                   is_new,
                                   (const char *)path.bytes,
                                   site.line,
                                   id});
    }
    /* Equal lines are paired first, so that a pairing of the whole file overrules them. */
    pair_sites(sites, count, base_names);
    for (size_t i = 0; i < count; i++)
        sites[i].group.line = 0;
    pair_sites(sites, count, base_names);
    name_table_free(&file_names);
    free(sites);
    return base_names;
}
