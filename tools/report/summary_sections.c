/* The sections of the document that sum up the whole capture. */
#include "document.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_TREE_NODES = 5000 };

void put_threads(document *data, const report *page, const capture *whole)
{
    size_t budget = budget_of(data, THREADS_BUDGET), total = 0, shown = 0;
    put_list(data, "threads");
    for (size_t i = 0; i < page->stats.thread_count; i++) {
        const capture_thread *thread = whole->threads[i];
        total += thread != NULL;
        if (thread == NULL || !within(data, budget))
            continue;
        shown++;
        const thread_summary *summary = &page->stats.threads[i];
        put_object(data, NULL);
        put_count(data, "index", i);
        if (thread->name != NULL)
            put_name(data, "name", (name_text){thread->name, (uint32_t)thread->name_size});
        put_count(data, "zones", summary->zones);
        put_count(data, "depth", summary->depth);
        put_count(data, "active", summary->active);
        put_count(data, "wait", summary->wait);
        end_object(data);
    }
    end_list(data);
    put_count(data, "threadCount", total);
    if (shown < total)
        note_omission(data, "The table of threads has the first %zu of %zu.", shown, total);
}

void put_statistics(document *data, statistics *stats)
{
    size_t budget = budget_of(data, STATISTICS_BUDGET), count, shown = 0;
    ranked *pools = statistics_sorted_pools(stats, BY_TOTAL, &count);
    put_count(data, "activeTime", statistics_active_time(stats));
    put_list(data, "statistics");
    for (; shown < count && within(data, budget); shown++) {
        zone_pool *pool = &stats->pools[pools[shown].index];
        const uint64_t figures[] = {pool->calls,
                                    pool->total,
                                    pool->self,
                                    pool->covered,
                                    pool->min,
                                    pool_percentile(pool, 50),
                                    pool_percentile(pool, 99),
                                    pool->max};
        put_list(data, NULL);
        put_name(data, NULL, pools[shown].name);
        for (size_t i = 0; i < COUNT_OF(figures); i++)
            put_count(data, NULL, figures[i]);
        end_list(data);
    }
    end_list(data);
    free(pools);
    if (shown < count)
        note_omission(data, "The statistics have the %zu names with the greatest total time, of %zu.", shown,
                      count);
}

static int by_falling_number(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)right, *(const uint64_t *)left);
}

/* The least total that keeps the tree within MOST_TREE_NODES, unless a tie would leave nothing. */
static uint64_t tree_threshold(const path_tree *tree)
{
    if (tree->node_count <= MOST_TREE_NODES)
        return 0;
    /* The greatest totals collect at the front. Sorting them all would take longer than building the tree. */
    enum { KEPT = MOST_TREE_NODES + 1, ROOM = 2 * KEPT };
    uint64_t *totals = allocate(ROOM, sizeof *totals), least = 0;
    size_t count = 0;
    for (size_t i = 0; i < tree->node_count; i++) {
        if (tree->nodes[i].level > 0 && tree->nodes[i].total > least)
            totals[count++] = tree->nodes[i].total;
        if (count == ROOM || i + 1 == tree->node_count) {
            qsort(totals, count, sizeof *totals, by_falling_number);
            count = KEPT;
            least = totals[MOST_TREE_NODES];
        }
    }
    uint64_t threshold = totals[MOST_TREE_NODES] + (totals[0] > totals[MOST_TREE_NODES]);
    free(totals);
    return threshold;
}

void put_tree(document *data, path_tree *tree)
{
    size_t budget = budget_of(data, TREE_BUDGET), shown = 0;
    tree_finish(tree, tree_threshold(tree));
    put_list(data, "tree");
    for (const tree_node *node = tree_first(tree); node != NULL && within(data, budget);
         node = tree_next(tree, node)) {
        shown++;
        put_list(data, NULL);
        put_count(data, NULL, node->level);
        if (node->level == 0)
            put_count(data, NULL, node->name);
        else
            put_name(data, NULL, name_of(tree->names, node->name));
        put_count(data, NULL, node->calls);
        put_count(data, NULL, node->total);
        put_count(data, NULL, node->self);
        end_list(data);
    }
    end_list(data);
    if (shown < tree->node_count)
        note_omission(data, "The tree has %zu of its %zu nodes, chosen by their total time.", shown,
                      tree->node_count);
}

/* Returns whether points were merged. */
static bool put_plot(document *data, series *values)
{
    bool is_merged = false;
    series_finish(values);
    put_list(data, "points");
    for (const series_point *point = values->points; point != NULL && point < values->points + values->count;
         point++) {
        is_merged |= point->count > 1;
        put_list(data, NULL);
        put_time(data, NULL, point->time);
        put_real(data, NULL, point->max);
        if (point->min < point->max)
            put_real(data, NULL, point->min);
        end_list(data);
    }
    end_list(data);
    return is_merged;
}

void put_variables(document *data, report *page)
{
    const statistics *stats = &page->stats;
    size_t budget = budget_of(data, VARIABLES_BUDGET), shown = 0, merged = 0;
    put_list(data, "variables");
    for (size_t i = 0; i < stats->variable_count && within(data, budget); i++) {
        const variable_pool *pool = &stats->variables[i];
        if (i >= REPORT_VARIABLES)
            continue;
        shown++;
        put_object(data, NULL);
        put_name(data, "name", name_of(stats->names, pool->name));
        put_count(data, "count", pool->values.count);
        put_value(data, "min", pool->values.min);
        put_value(data, "max", pool->values.max);
        put_value(data, "last", pool->values.last);
        merged += put_plot(data, &page->variables[i]);
        end_object(data);
    }
    end_list(data);
    if (shown < stats->variable_count)
        note_omission(data, "The first %zu of %zu variables are plotted.", shown, stats->variable_count);
    if (merged > 0)
        note_omission(data, "Plots that show only the least and greatest of neighbouring values: %zu.",
                      merged);
    if (page->unplottable_count > 0)
        note_omission(data, "Values not plotted, being infinite or NaN: %" PRIu64 ".",
                      page->unplottable_count);
}
