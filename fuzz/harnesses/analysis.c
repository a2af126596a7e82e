/* On any file, damaged or not, the analyses agree with each other and with the arithmetic of nested times, a
 * run is no regression on itself, and the report is a bounded page.
 *
 * Seeds: vectors/golden .tprof .despiker
 * Converted: tprof despiker tprof2
 * Longest: 2048
 */
#include "fuzz/support/import.h"
#include "tools/analysis/diff/comparison.h"
#include "tools/formats/formats.h"
#include "tools/report/report.h"

#include <stdlib.h>

typedef struct analyses {
    report page; /* with statistics of the capture, a tree and frames */
    statistics by_thread, by_parent;
    frame_analysis frames;
} analyses;

typedef struct sums {
    uint64_t calls, self;
} sums;

static void take(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    analyses *all = whole->context;
    report_take(&all->page, thread->index, events, count);
    statistics_take(&all->by_parent, thread->index, events, count);
    frames_take(&all->frames, thread->index, events, count);
    /* Where a batch ends must not matter. */
    for (size_t i = 0; i < count; i++)
        statistics_take(&all->by_thread, thread->index, events + i, 1);
}

static void check_pool(zone_pool *pool, uint64_t active)
{
    REQUIRE(pool->self <= pool->total && pool->covered <= pool->total);
    REQUIRE(percent_of(pool->covered, active) <= 100);
    REQUIRE((pool->durations.count == 0 || pool->min <= pool_mean(pool)) && pool_mean(pool) <= pool->max &&
            pool->max <= pool->total);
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
    for (size_t i = 0; i < stats->thread_count; i++)
        all.calls -= stats->threads[i].spans;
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
    for (size_t i = 0; i < frames->worst_count; i++) {
        const frame *slow = frames->worst[i];
        REQUIRE(slow->slack <= slow->duration);
        REQUIRE(i == 0 || busy_time(frames->worst[i - 1]) >= busy_time(slow));
        frame_explanation found = explain_frame(frames, slow);
        int64_t left =
            (int64_t)busy_time(slow) - (found.typical != NULL ? (int64_t)busy_time(found.typical) : 0);
        REQUIRE(found.lost == left);
        size_t count;
        const name_growth *grown = explain_names(frames, &found, &count);
        for (size_t row = 0; row < count; row++)
            left -= grown[row].growth;
        REQUIRE(left == 0);
    }
    REQUIRE(frames->spike_count <= frames->durations.count);
}

static void check_against_itself(statistics *stats, frame_analysis *frames)
{
    run_costs run = run_costs_of(stats, frames);
    compared_side side = {&run, 1};
    comparison found = compare_sides(&side, &side, stats->names, &(comparison_limits){20, 2, &frames->rule});
    for (size_t i = 0; i < found.count; i++)
        REQUIRE(found.changes[i].judged == VERDICT_SAME || found.changes[i].judged == VERDICT_WAIT);
    free(found.changes);
    free(run.names);
}

static void check_page(report *page, const capture *whole, bool is_damaged)
{
    output html = {0};
    report_finish(page);
    write_page(page, whole, is_damaged, &html);
    REQUIRE(html.used > 0 && html.used < LARGEST_PAGE && memchr(html.buffer, 0, html.used) == NULL);
    free(html.buffer);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    analyses all = {.by_thread = {.names = &all.page.names, .scope = SCOPE_THREAD},
                    .by_parent = {.names = &all.page.names, .scope = SCOPE_PARENT},
                    .frames = {.rule.level = size % 3, .worst_limit = 20}};
    /* So that there are waits among any names. */
    char *idle = "*[aeiou]";
    all.frames.rule.idle = (word_list){&idle, size % 2, 1};
    report_init(&all.page);
    all.page.frames.rule = all.frames.rule;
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
    all.frames.whole = all.page.frames.whole = &whole;
    int status = capture_read(&whole);

    sums expected = check_tree(&all.page.tree);
    statistics *scopes[] = {&all.page.stats, &all.by_thread, &all.by_parent};
    for (size_t i = 0; i < COUNT_OF(scopes); i++) {
        sums found = check_statistics(scopes[i]);
        REQUIRE(found.calls == expected.calls && found.self == expected.self);
    }
    check_page(&all.page, &whole, status != EXIT_FINE);
    frames_finish(&all.frames);
    check_frames(&all.frames);
    check_against_itself(&all.page.stats, &all.frames);

    report_free(&all.page);
    statistics_free(&all.by_thread);
    statistics_free(&all.by_parent);
    frames_free(&all.frames);
    capture_free(&whole);
    return 0;
}
