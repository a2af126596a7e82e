/* `tprof tree --calls`: who calls a name, and what it calls. */
#include "results.h"

#include "tools/analysis/stats/calls.h"

#include <stdlib.h>

typedef struct calls_table {
    table rows;
    const name_table *names;
    const call_edge *edges;
    size_t edge_count;
    uint64_t time; /* of the name being shown */
} calls_table;

static void print_row(calls_table *calls, const char *role, uint32_t name, uint64_t count, uint64_t time)
{
    table *rows = &calls->rows;
    table_word(rows, role);
    if (count > 0)
        table_count(rows, count);
    else
        table_blank(rows);
    table_duration(rows, time);
    table_percent(rows, percent_of(time, calls->time));
    if (name == NO_NAME && rows->format == FORMAT_TEXT)
        table_word(rows, "(top level)");
    else
        table_known_name(rows, calls->names, name);
    table_site(rows, calls->names, name_site_of(calls->names, name));
}

static void print_neighbours(calls_table *calls, uint32_t name, bool are_callers)
{
    ranked *order = allocate(calls->edge_count, sizeof *order);
    size_t count = 0;
    for (uint32_t i = 0; i < calls->edge_count; i++) {
        const call_edge *edge = &calls->edges[i];
        uint32_t other = are_callers ? edge->caller : edge->callee;
        if ((are_callers ? edge->callee : edge->caller) == name)
            order[count++] = (ranked){0, i, are_callers ? edge->of_callee : edge->of_caller,
                                      name_of(calls->names, other == NO_NAME ? EMPTY_NAME : other)};
    }
    sort_ranked(order, count);
    for (size_t i = 0; i < count; i++) {
        const call_edge *edge = &calls->edges[order[i].index];
        print_row(calls, are_callers ? "caller" : "callee", are_callers ? edge->caller : edge->callee,
                  edge->calls, order[i].figure);
    }
    free(order);
}

static void print_name(calls_table *calls, uint32_t name)
{
    uint64_t count = 0, in_callees = 0;
    calls->time = 0;
    for (const call_edge *edge = calls->edges; edge < calls->edges + calls->edge_count; edge++) {
        count += edge->callee == name ? edge->calls : 0;
        add_to(&calls->time, edge->callee == name ? edge->of_callee : 0);
        add_to(&in_callees, edge->caller == name ? edge->of_caller : 0);
    }
    print_row(calls, "total", name, count, calls->time);
    print_neighbours(calls, name, true);
    print_row(calls, "self", name, 0, calls->time - in_callees);
    print_neighbours(calls, name, false);
}

bool print_calls(path_tree *tree, const char *wanted, const shared_options *shared)
{
    static const table_column columns[] = {{"role", "role", -6},   {"calls", "calls", 8},
                                           {"time_ns", "time", 9}, {"share_percent", "share", 6},
                                           {"name", "name", 0},    SITE_COLUMNS};
    calls_table calls = {.names = tree->names};
    call_edge *edges = tree_edges(tree, &calls.edge_count);
    calls.edges = edges;
    /* With --by-site, several names have one text. */
    bool *is_printed = allocate(tree->names->count + 1, sizeof *is_printed), has_any = false;
    for (const tree_node *node = tree->nodes; node < tree->nodes + tree->node_count; node++) {
        if (node->level == 0 || is_printed[node->name] || !name_is(name_of(tree->names, node->name), wanted))
            continue;
        if (!has_any)
            table_begin(&calls.rows, standard_output(), shared->format, columns,
                        columns_in_use(COUNT_OF(columns), &shared->capture));
        has_any = is_printed[node->name] = true;
        print_name(&calls, node->name);
    }
    if (has_any && shared->format == FORMAT_TEXT)
        output_text(
            standard_output(),
            "The callers add up to the total, and so do self and the callees. Recursion counts once.\n");
    free(is_printed);
    free(edges);
    return has_any;
}
