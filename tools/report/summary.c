#include "parts.h"
#include "tools/analysis/stats/calls.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_TREE_NODES = 8000, MOST_TIES = 2000 };

static void put_files(document *data, const capture_options *options)
{
    size_t budget = budget_of(data, FILES_BUDGET);
    put_count(data, "fileCount", options->file_count);
    put_list(data, "files");
    /* The page gets passed around, so it names no folder that its input was in. */
    for (size_t i = 0; i < options->file_count && within(data, budget); i++)
        put_text(data, NULL,
                 strcmp(options->files[i], "-") == 0 ? "standard input" : basename(options->files[i]));
    end_list(data);
}

static void note_input_omissions(document *data, const capture_options *options, bool is_damaged)
{
    if (is_damaged)
        note_omission(data,
                      "The input is damaged, and this is its intact part. tprof validate names the fault.");
    if (options->thread != ALL_THREADS)
        note_omission(data, "Only thread %ld was asked for.", options->thread);
    if (options->start > 0 || options->end != NO_END)
        note_omission(data, "Only a range of time was asked for, and calls are cut at its edges.");
    char *losses = describe_losses();
    if (losses != NULL)
        note_omission(data, "Not carried over from the input: %s.", losses);
    free(losses);
}

static void put_threads(document *data, const report *page, const capture *whole)
{
    size_t budget = budget_of(data, THREADS_BUDGET), total = 0, shown = 0;
    uint64_t dropped = 0;
    put_list(data, "threads");
    for (size_t i = 0; i < page->stats.thread_count; i++) {
        const capture_thread *thread = is_chosen_thread(whole->options, i) ? whole->threads[i] : NULL;
        const thread_summary *summary = &page->stats.threads[i];
        total += thread != NULL;
        add_to(&dropped, summary->dropped_events);
        if (thread == NULL || !within(data, budget))
            continue;
        shown++;
        const uint64_t figures[] = {i, summary->zones, summary->depth, summary->active, summary->wait};
        put_list(data, NULL);
        put_counts(data, figures, COUNT_OF(figures));
        put_bytes(data, NULL, thread->name != NULL ? (const char *)thread->name : "", thread->name_size);
        put_text(data, NULL, thread->process_name != NULL ? thread->process_name : "");
        end_list(data);
    }
    end_list(data);
    put_count(data, "threadCount", total);
    put_count(data, "measuresWaits", whole->measures_waits);
    if (shown < total)
        note_omission(data, "The table has the first %zu of %zu threads. The timeline numbers the rest.",
                      shown, total);
    if (dropped > 0)
        note_omission(data, "The recorder dropped %" PRIu64 " event%s.", dropped, plural(dropped));
}

static void put_statistics(document *data, statistics *stats)
{
    size_t budget = budget_of(data, STATISTICS_BUDGET), count, shown = 0;
    ranked *pools = statistics_sorted_pools(stats, BY_TOTAL, &count);
    put_count(data, "activeTime", statistics_active_time(stats));
    put_list(data, "statistics");
    for (; shown < count && within(data, budget); shown++) {
        zone_pool *pool = &stats->pools[pools[shown].index];
        const uint64_t figures[] = {pool->calls,
                                    pool_cut_calls(pool),
                                    pool->span_total,
                                    pool->self,
                                    pool->covered,
                                    pool_mean(pool),
                                    pool->min,
                                    pool_percentile(pool, 50),
                                    pool_percentile(pool, 99),
                                    pool->max,
                                    pool->is_span};
        put_list(data, NULL);
        put_name(data, NULL, pool->name);
        put_counts(data, figures, COUNT_OF(figures));
        end_list(data);
    }
    end_list(data);
    free(pools);
    if (shown < count)
        note_omission(data, "The statistics have the %zu names with the greatest total time, of %zu.", shown,
                      count);
}

static void put_tree(document *data, path_tree *tree)
{
    size_t budget = budget_of(data, TREE_BUDGET), shown = 0, ties = 0;
    /* So many paths may tie just below the threshold that few reach it. Some of those are shown too. */
    uint64_t threshold = tree_threshold(tree, MOST_TREE_NODES);
    tree_finish(tree, threshold > 0 ? threshold - threshold / 16 - 1 : 0);
    put_list(data, "tree");
    for (const tree_node *node = tree_first(tree); node != NULL && within(data, budget);
         node = tree_next(tree, node)) {
        if (node->total < threshold && ++ties > MOST_TIES)
            continue;
        shown++;
        const uint64_t figures[] = {node->level,     node->name,  node->calls,
                                    node->cut_calls, node->total, node->self};
        if (node->level > 0)
            use_name(data, node->name);
        put_list(data, NULL);
        put_counts(data, figures, COUNT_OF(figures));
        end_list(data);
    }
    end_list(data);
    if (tree->has_forgotten)
        note_omission(data,
                      "There were too many paths to count them all. The tree has %zu of the longest, "
                      "and each total may be short by up to %s.",
                      shown, format_duration(tree->forgotten_total).text);
    else if (shown < tree->node_count)
        note_omission(data, "The tree has %zu of its %zu paths, chosen by their total time.", shown,
                      tree->node_count);
}

static uint64_t weight_of(const call_edge *edge)
{
    return greater(edge->of_callee, edge->of_caller);
}

static int by_falling_weight(const void *left, const void *right)
{
    const call_edge *a = left, *b = right;
    return weight_of(a) != weight_of(b) ? COMPARE(weight_of(b), weight_of(a)) : COMPARE(a->callee, b->callee);
}

static void put_calls(document *data, path_tree *tree)
{
    size_t budget = budget_of(data, CALLS_BUDGET), count, shown = 0;
    call_edge *edges = tree_edges(tree, &count);
    SORT(edges, count, by_falling_weight);
    put_list(data, "edges");
    for (; shown < count && within(data, budget); shown++) {
        const call_edge *edge = &edges[shown];
        const uint64_t figures[] = {edge->caller, edge->calls, edge->of_callee, edge->of_caller};
        if (edge->caller != NO_NAME)
            use_name(data, edge->caller);
        put_list(data, NULL);
        put_name(data, NULL, edge->callee);
        put_counts(data, figures, COUNT_OF(figures));
        end_list(data);
    }
    end_list(data);
    free(edges);
    put_count(data, "hasForgottenPaths", tree->has_forgotten);
    if (shown < count)
        note_omission(data, "Callers and callees have the %zu pairs of names with the most time, of %zu.",
                      shown, count);
}

/* As text, so that it stays exact. */
static void put_value(document *data, const char *key, typed_value shown)
{
    put_text(data, key, format_value(shown.type, shown.number).text);
}

static void put_variables(document *data, const statistics *stats)
{
    size_t budget = budget_of(data, VARIABLES_BUDGET), shown = 0;
    put_list(data, "variables");
    for (; shown < stats->variable_count && within(data, budget); shown++) {
        const variable_pool *pool = &stats->variables[shown];
        put_object(data, NULL);
        put_name(data, "name", pool->name);
        put_count(data, "count", pool->values.count);
        put_value(data, "min", pool->values.min);
        put_value(data, "max", pool->values.max);
        put_value(data, "last", pool->values.last);
        end_object(data);
    }
    end_list(data);
    if (shown < stats->variable_count)
        note_omission(data, "The first %zu of %zu variables are shown.", shown, stats->variable_count);
}

void write_summary(document *data, report *page, const capture *whole, bool is_damaged)
{
    document_open(data, &page->names, NULL);
    note_input_omissions(data, whole->options, is_damaged);
    put_files(data, whole->options);
    put_count(data, "isDamaged", is_damaged);
    put_count(data, "originSeconds", page->origin / NS_PER_SECOND);
    put_count(data, "firstTime", page->first_time - page->origin);
    put_count(data, "lastTime", page->last_time - page->origin);
    put_threads(data, page, whole);
    put_frames(data, &page->frames, page->origin);
    put_statistics(data, &page->stats);
    put_tree(data, &page->tree);
    put_calls(data, &page->tree);
    put_variables(data, &page->stats);
    document_close(data);
}
