#include "tree.h"

#include <stdlib.h>

typedef struct tree_thread {
    zone_stack open;
    bool has_zones, is_other;
} tree_thread;

static uint32_t node_for(path_tree *tree, uint32_t parent, uint32_t name)
{
    uint32_t id = pair_id(&tree->paths, parent, name);
    if (id == tree->node_count) {
        uint32_t level = parent == NO_NODE ? 0 : tree->nodes[parent].level + 1;
        APPEND(tree->nodes, tree->node_count, tree->node_capacity,
               (tree_node){.name = name, .level = level, .parent = parent});
    }
    return id;
}

static uint32_t root_of(path_tree *tree, unsigned thread)
{
    tree_thread *own = &tree->threads[thread];
    if (!own->has_zones) {
        own->has_zones = true;
        own->is_other = tree->root_limit > 0 && thread >= tree->root_limit &&
                        tree->zoned_thread_count >= tree->root_limit;
        tree->other_thread_count += own->is_other;
        tree->zoned_thread_count++;
    }
    return node_for(tree, NO_NODE, tree->merges_threads ? 0 : own->is_other ? OTHER_THREADS : thread);
}

static void open_node(path_tree *tree, unsigned thread, zone_stack *open, const capture_event *start)
{
    uint32_t parent = open->depth > 0 ? open->zones[open->depth].key : root_of(tree, thread);
    zone_stack_push(open, start, node_for(tree, parent, start->name));
}

static void close_node(path_tree *tree, closed_zone zone)
{
    tree_node *node = &tree->nodes[zone.key];
    node->calls++;
    if (zone.flags & EVENT_CUT) {
        node->cut_calls++;
        add_to(&node->cut_total, zone.duration);
    }
    node->max = zone.duration > node->max ? zone.duration : node->max;
    add_to(&node->total, zone.duration);
    add_to(&node->self, zone.self);
    if (zone.level == 1)
        add_to(&tree->nodes[node->parent].total, zone.duration);
}

uint64_t tree_threshold(const path_tree *tree, size_t most)
{
    /* Totals are counted by their highest six bits. */
    enum { KEPT_BITS = 6, STEPS = 1 << KEPT_BITS, CLASSES = (64 - KEPT_BITS + 1) * STEPS };
    uint32_t counts[CLASSES] = {0};
    for (size_t i = 0; i < tree->node_count; i++) {
        int shift = 64 - KEPT_BITS - __builtin_clzll(tree->nodes[i].total | (STEPS - 1));
        counts[(size_t)shift * STEPS + (tree->nodes[i].total >> shift)] += tree->nodes[i].level > 0;
    }
    size_t reached = 0, class = CLASSES;
    while (class > 0 && reached <= most)
        reached += counts[--class];
    uint64_t above = (uint64_t)(class % STEPS + 1) << class / STEPS;
    return reached <= most ? 0 : above > 0 ? above : UINT64_MAX;
}

/* Keeps the roots, the open paths, and the longest quarter of the limit. */
static void forget_short_paths(path_tree *tree)
{
    size_t count = tree->node_count;
    uint64_t threshold = tree_threshold(tree, tree->node_limit / 4), longest_forgotten = 0;
    uint32_t *new_ids = allocate(count, sizeof *new_ids); /* at first, whether each is open */
    for (const tree_thread *own = tree->threads; own < tree->threads + tree->thread_count; own++)
        for (size_t level = 1; level <= own->open.depth; level++)
            new_ids[own->open.zones[level].key] = true;
    pair_table_free(&tree->paths);
    tree->node_count = 0;
    for (size_t i = 0; i < count; i++) {
        tree_node node = tree->nodes[i];
        bool is_needed = node.level == 0 || new_ids[i];
        node.parent = node.level == 0 ? NO_NODE : new_ids[node.parent];
        new_ids[i] = NO_NODE;
        if (is_needed || (node.parent != NO_NODE && node.total >= threshold)) {
            new_ids[i] = node_for(tree, node.parent, node.name);
            tree->nodes[new_ids[i]] = node;
        } else if (node.total > longest_forgotten) {
            longest_forgotten = node.total;
        }
    }
    for (tree_thread *own = tree->threads; own < tree->threads + tree->thread_count; own++)
        for (size_t level = 1; level <= own->open.depth; level++)
            own->open.zones[level].key = new_ids[own->open.zones[level].key];
    free(new_ids);
    tree->has_forgotten |= tree->node_count < count;
    add_to(&tree->forgotten_total, longest_forgotten);
    /* Open paths alone can fill it. */
    if (tree->node_limit < 2 * tree->node_count)
        tree->node_limit = 2 * tree->node_count;
}

void tree_take(path_tree *tree, unsigned thread, const capture_event *events, size_t count)
{
    EXTEND(tree->threads, tree->thread_count, tree->thread_capacity, thread + (size_t)1);
    if (tree->node_limit > 0 && tree->node_count >= tree->node_limit)
        forget_short_paths(tree);
    zone_stack *open = &tree->threads[thread].open;
    for (size_t i = 0; i < count; i++) {
        if (events[i].kind == EVENT_ZONE_START)
            open_node(tree, thread, open, &events[i]);
        else if (events[i].kind == EVENT_ZONE_END)
            close_node(tree, zone_stack_pop(open, &events[i]));
    }
    zone_stack_trim(open);
}

uint64_t tree_total(const path_tree *tree)
{
    uint64_t total = 0;
    for (size_t i = 0; i < tree->thread_count; i++)
        add_to(&total, tree->threads[i].open.spent);
    return total;
}

static ranked rank_among_siblings(const path_tree *tree, uint32_t id)
{
    const tree_node *node = &tree->nodes[id];
    if (node->level == 0)
        return (ranked){.group = node->name, .index = id};
    return (ranked){0, id, node->total, name_of(tree->names, node->name)};
}

/* `scratch` has room for every node. */
static void sort_siblings(path_tree *tree, uint32_t *link, ranked *scratch)
{
    if (*link == NO_NODE || tree->nodes[*link].next_sibling == NO_NODE)
        return;
    size_t count = 0;
    for (uint32_t id = *link; id != NO_NODE; id = tree->nodes[id].next_sibling)
        scratch[count++] = rank_among_siblings(tree, id);
    sort_ranked(scratch, count);
    for (size_t i = 0; i < count; i++) {
        *link = scratch[i].index;
        link = &tree->nodes[*link].next_sibling;
    }
    *link = NO_NODE;
}

void tree_link(path_tree *tree, uint64_t least_total)
{
    tree->first_root = NO_NODE;
    tree->hidden_count = 0;
    for (size_t i = 0; i < tree->node_count; i++) {
        tree_node *node = &tree->nodes[i];
        node->first_child = node->next_sibling = NO_NODE;
        if (node->total < least_total) {
            tree->hidden_count += node->level > 0;
            continue;
        }
        uint32_t *first = node->level == 0 ? &tree->first_root : &tree->nodes[node->parent].first_child;
        node->next_sibling = *first;
        *first = (uint32_t)i;
    }
}

void tree_finish(path_tree *tree, uint64_t least_total)
{
    tree_link(tree, least_total);
    ranked *scratch = allocate(tree->node_count, sizeof *scratch);
    sort_siblings(tree, &tree->first_root, scratch);
    for (size_t i = 0; i < tree->node_count; i++)
        sort_siblings(tree, &tree->nodes[i].first_child, scratch);
    free(scratch);
}

const tree_node *tree_first(const path_tree *tree)
{
    return tree->first_root != NO_NODE ? &tree->nodes[tree->first_root] : NULL;
}

const tree_node *tree_next(const path_tree *tree, const tree_node *node)
{
    if (node->first_child != NO_NODE)
        return &tree->nodes[node->first_child];
    while (node->next_sibling == NO_NODE && node->parent != NO_NODE)
        node = &tree->nodes[node->parent];
    return node->next_sibling != NO_NODE ? &tree->nodes[node->next_sibling] : NULL;
}

void tree_free(path_tree *tree)
{
    for (size_t i = 0; i < tree->thread_count; i++)
        free(tree->threads[i].open.zones);
    pair_table_free(&tree->paths);
    free(tree->threads);
    free(tree->nodes);
}
