/* On any file, damaged or not, the analyses agree with each other and with the arithmetic of nested times, a
 * run is no regression on itself, and the report is a bounded page.
 *
 * Seeds: vectors/golden .tprof .despiker
 * Converted: tprof despiker
 * Longest: 2048
 */
#include "fuzz/support/import.h"
#include "tools/analysis/comparison.h"
#include "tools/report/report.h"

#include <stdlib.h>

enum { LARGEST_PAGE = 5000000 };

typedef struct analyses {
    report page; /* with statistics of the capture, a tree and frames */
    statistics by_thread, by_parent;
    compared_run run;
} analyses;

typedef struct sums {
    uint64_t calls, self;
} sums;

static void take(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    analyses *all = whole->context;
    report_take(&all->page, thread->index, events, count);
    statistics_take(&all->by_parent, thread->index, events, count);
    compared_run_take(&all->run, thread->index, events, count);
    /* Where a batch ends must not matter. */
    for (size_t i = 0; i < count; i++)
        statistics_take(&all->by_thread, thread->index, events + i, 1);
}

static void check_pool(zone_pool *pool, uint64_t active)
{
    REQUIRE(pool->self <= pool->total && pool->covered <= pool->total);
    REQUIRE(percent_of(pool->covered, active) <= 100);
    REQUIRE(pool->min <= pool->max && pool->max <= pool->total);
    REQUIRE(pool_cut_calls(pool) <= pool->calls);
    REQUIRE(pool_percentile(pool, 50) <= pool_percentile(pool, 99));
}

static sums check_statistics(statistics *stats)
{
    sums all = {0};
    size_t count;
    ranked *pools = statistics_sorted_pools(stats, BY_TOTAL, &count);
    uint64_t active = statistics_active_time(stats);
    for (size_t i = 0; i < count; i++) {
        zone_pool *pool = &stats->pools[pools[i].index];
        check_pool(pool, stats->scope == SCOPE_THREAD ? stats->threads[pool->group].active : active);
        REQUIRE(i == 0 || pools[i - 1].group != pools[i].group || pools[i - 1].figure >= pool->total);
        all.calls += pool->calls;
        add_to(&all.self, pool->self);
    }
    free(pools);
    REQUIRE(all.self == active);
    return all;
}

static sums check_tree(path_tree *tree)
{
    sums all = {0};
    size_t visited = 0;
    uint64_t *children = allocate(tree->node_count, sizeof *children);
    tree_finish(tree, 0);
    for (const tree_node *node = tree_first(tree); node != NULL; node = tree_next(tree, node), visited++) {
        if (node->level > 0)
            add_to(&children[node->parent], node->total);
        all.calls += node->calls;
        add_to(&all.self, node->self);
    }
    for (size_t i = 0; i < tree->node_count; i++) {
        add_to(&children[i], tree->nodes[i].self);
        REQUIRE(children[i] == tree->nodes[i].total);
    }
    free(children);
    REQUIRE(visited == tree->node_count && all.self == tree_total(tree));
    return all;
}

static void check_frames(frame_analysis *frames)
{
    for (size_t i = 0; i < frames->worst.count; i++) {
        const frame *slow = frames->worst.frames[i];
        uint64_t self = 0;
        for (size_t zone = 0; zone < slow->zone_count; zone++)
            self += slow->zones[zone].self;
        REQUIRE(self == slow->duration);
        REQUIRE(i == 0 || frames->worst.frames[i - 1]->duration >= slow->duration);
    }
    REQUIRE(frames->durations.count == 0 || frames->worst.frames[0]->duration >= frames->max);
    REQUIRE(frames_spike_count(frames) <= frames->durations.count);
}

static void check_against_itself(compared_run *run)
{
    size_t count;
    ranked *changes = compare_runs(run, run, &(comparison_limits){20, 2}, &count);
    for (size_t i = 0; i < count; i++)
        REQUIRE(changes[i].group == VERDICT_SAME);
    free(changes);
}

static void check_page(report *page, const capture *whole, bool is_damaged)
{
    output html = {0};
    report_write(page, whole, is_damaged, &html);
    REQUIRE(html.used > 0 && html.used < LARGEST_PAGE && memchr(html.buffer, 0, html.used) == NULL);
    free(html.buffer);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    analyses all = {.by_thread = {.names = &all.page.names, .scope = SCOPE_THREAD},
                    .by_parent = {.names = &all.page.names, .scope = SCOPE_PARENT},
                    .run = compared_run_new(&all.page.names, (frame_rule){.level = size % 3})};
    report_init(&all.page);
    all.page.frames.rule = all.run.frames.rule;
    char *path = fuzz_file(data, size);
    capture_options options = {
        .files = &path, .file_count = 1, .detect = detect_format, .thread = ALL_THREADS, .end = NO_END};
    if (size % 4 == 0) {
        options.start = size * TPROF_NS_PER_TICK / 8;
        options.end = options.start + size * TPROF_NS_PER_TICK + 1;
    }
    capture whole = {.options = &options,
                     .view = VIEW_ANALYSIS,
                     .names = &all.page.names,
                     .receive = take,
                     .context = &all};
    int status = capture_read(&whole);

    sums expected = check_tree(&all.page.tree);
    statistics *scopes[] = {&all.page.stats, &all.by_thread, &all.by_parent};
    for (size_t i = 0; i < COUNT_OF(scopes); i++) {
        sums found = check_statistics(scopes[i]);
        REQUIRE(found.calls == expected.calls && found.self == expected.self);
    }
    check_frames(&all.page.frames);
    check_against_itself(&all.run);
    check_page(&all.page, &whole, status != EXIT_FINE);

    report_free(&all.page);
    statistics_free(&all.by_thread);
    statistics_free(&all.by_parent);
    compared_run_free(&all.run);
    capture_free(&whole);
    return 0;
}
