#include "results.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef struct tree_run {
    path_tree tree;
    double least_percent;
    uint64_t least_total;
    uint64_t depth;

    const capture *whole;
    table rows;
    bool has_cuts, has_short;
    uint64_t zone_count, row_count;
    uint64_t *row_ids; /* of the latest row at each level */
    size_t row_id_capacity;
} tree_run;

static void take_threshold(tree_run *run, const char *text)
{
    if (strchr(text, '%') != NULL)
        run->least_percent = percent_argument("threshold", text, 100);
    else if (!parse_time(text, &run->least_total))
        die("--threshold: '%s' is neither a share, such as 1%%, nor a time, such as 2ms", text);
}

static void take(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    tree_take(whole->context, thread->index, events, count);
}

static void print_too_short(tree_run *run, const tree_node *node)
{
    run->has_short |= table_too_short(&run->rows, run->whole, node->calls > node->cut_calls, tree_mean(node));
}

static void print_node(tree_run *run, const tree_node *root, const tree_node *node, uint64_t total)
{
    table *rows = &run->rows;
    RESERVE(run->row_ids, run->row_id_capacity, node->level + (size_t)1);
    run->row_ids[node->level] = ++run->row_count;
    if (run->tree.merges_threads)
        table_blank(rows);
    else
        table_count(rows, root->name);
    table_count(rows, run->row_count);
    table_count(rows, node->level > 1 ? run->row_ids[node->level - 1] : 0);
    table_count(rows, node->level);
    table_count(rows, node->calls);
    table_duration(rows, node->total);
    table_duration(rows, node->self);
    table_percent(rows, percent_of(node->total, total));
    table_duration_if(rows, node->calls > node->cut_calls, tree_mean(node));
    table_duration(rows, node->max);
    table_cut_calls(rows, node->cut_calls);
    if (rows->format == FORMAT_TEXT)
        print_too_short(run, node);
    name_text name = (rows->format == FORMAT_TEXT ? name_label : name_of)(run->tree.names, node->name);
    table_name(rows, name.bytes, name.size,
               2 * (size_t)(node->level <= DEEPEST_INDENT ? node->level - 1 : DEEPEST_INDENT));
    if (rows->format != FORMAT_TEXT)
        print_too_short(run, node);
    table_site(rows, run->tree.names, name_site_of(run->tree.names, node->name));
}

static void begin_tree_table(tree_run *run, table_format format)
{
    bool is_deep = false, is_text = format == FORMAT_TEXT;
    for (size_t i = 0; i < run->tree.node_count; i++) {
        run->zone_count += run->tree.nodes[i].calls;
        run->has_cuts |= run->tree.nodes[i].cut_calls > 0;
        is_deep |= run->tree.nodes[i].level > DEEPEST_INDENT;
    }
    const table_column name = {"name", "name", 0},
                       too_short = {"too_short", run->whole->zone_cost > 0 ? "" : NULL, 1};
    const table_column chosen[] = {
        {"thread", NULL, 0},
        {"id", NULL, 0},
        {"parent", NULL, 0},
        {"level", is_deep ? "level" : NULL, 7},
        {"calls", "calls", 8},
        {"total_ns", "total", 9},
        {"self_ns", "self", 9},
        {"share_percent", "share", 6},
        {"mean_ns", "mean", 9},
        {"max_ns", "max", 9},
        {"cut_calls", run->has_cuts ? "cut" : NULL, 3},
        is_text ? too_short : name,
        is_text ? name : too_short,
        SITE_COLUMNS,
    };
    static table_column columns[COUNT_OF(chosen)];
    memcpy(columns, chosen, sizeof chosen);
    table_begin(&run->rows, standard_output(), format, columns,
                columns_in_use(COUNT_OF(columns), run->whole->options));
}

static void print_tree(tree_run *run, table_format format)
{
    output *out = standard_output();
    uint64_t total = tree_total(&run->tree);
    uint64_t least = (uint64_t)ceill((long double)total * run->least_percent / 100);
    tree_finish(&run->tree, least > run->least_total ? least : run->least_total);
    begin_tree_table(run, format);
    bool names_threads =
        format == FORMAT_TEXT && !run->tree.merges_threads && has_several_threads(run->whole);
    size_t hidden = run->tree.hidden_count;
    const tree_node *root = tree_first(&run->tree);
    for (const tree_node *node = root; node != NULL; node = tree_next(&run->tree, node)) {
        if (node->level > run->depth)
            hidden++;
        else if (node->level > 0)
            print_node(run, root, node, total);
        else
            root = node;
        if (node == root && names_threads) {
            output_text(out, "\n");
            size_t others = run->tree.other_thread_count;
            if (root->name == OTHER_THREADS)
                output_format(out, "%zu other thread%s", others, plural(others));
            else
                output_thread(out, run->whole, root->name);
            output_format(out, ": %s\n", format_duration(root->total).text);
        }
    }
    if (format != FORMAT_TEXT)
        return;
    if (hidden > 0)
        output_format(out, "%zu path%s hidden\n", hidden, plural(hidden));
    if (run->has_cuts)
        explain_cut_calls();
    explain_recording_time(run->whole, run->zone_count, total, run->has_short);
}

int run_tree(int argc, char **argv)
{
    name_table names = {0};
    word_list thresholds = {0};
    const char *calls_of = NULL;
    tree_run run = {.tree.names = &names, .depth = MAX_DEPTH};
    const command_option options[] = {
        {"merge-threads", NULL, "One tree for all threads", .flag = &run.tree.merges_threads},
        {"threshold", "LEAST", "Hide paths whose total is below a share, such as 1%, or a time, such as 2ms",
         .list = &thresholds},
        {"depth", "N", "Hide paths of more than N levels", .count = &run.depth, .least = 1,
         .most = MAX_DEPTH},
        {"calls", "NAME", "Show who calls NAME and what it calls, over all threads, in place of the tree",
         .text = &calls_of},
        {0}};
    const command_line line = {
        "FILE...",
        "Merge the zones that have the same path of names, and show them as a tree, the longest first. "
        "Shares are of all threads' active time.",
        .takes = TAKES_FILES | TAKES_RANGE | TAKES_BY_SITE | TAKES_FORMAT, .options = options};
    shared_options shared = parse_command_line(&line, argc, argv);
    if (calls_of != NULL && (thresholds.count > 0 || run.depth != MAX_DEPTH))
        refuse_usage(argv, "--calls hides nothing, so it takes neither --threshold nor --depth");
    run.tree.merges_threads |= calls_of != NULL;
    for (size_t i = 0; i < thresholds.count; i++)
        take_threshold(&run, thresholds.words[i]);
    free(thresholds.words);
    run.tree.root_limit = shared.format == FORMAT_TEXT ? MOST_THREADS_IN_TEXT : 0;
    capture whole = {.options = &shared.capture,
                     .view = VIEW_ANALYSIS,
                     .names = &names,
                     .receive = take,
                     .context = &run.tree};
    run.whole = &whole;
    int status = capture_read(&whole);
    if (calls_of == NULL) {
        print_tree(&run, shared.format);
    } else if (!print_calls(&run.tree, calls_of, &shared)) {
        message("--calls: no zone is named '%s'; `tprof stats` lists the names", calls_of);
        status = EXIT_TROUBLE;
    }
    if (whole.span_count > 0)
        message("spans nest with nothing, so the tree leaves out %" PRIu64
                " of them; `tprof stats` sums them up",
                whole.span_count);
    tree_free(&run.tree);
    name_table_free(&names);
    free(run.row_ids);
    capture_free(&whole);
    return status;
}
