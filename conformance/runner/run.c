#include "runner.h"

static void plan_replay(suite_run *run)
{
    const run_options *options = run->options;
    run->replayed.input = read_file(options->replay);
    test_case *test = &plan_case(&run->plan)->test;
    name_case(test, (adapter_mode)__builtin_ctz(options->cases.modes), "replay");
    test->reason = "A saved input.";
    test->piece_size = options->replay_piece_size;
    if (!derive_expectation(test, &run->replayed))
        die("%s: this is not an input for the %s mode; annex B describes one", options->replay,
            mode_names[test->mode]);
}

static bool selects_any(const suite_run *run, adapter_mode mode)
{
    for (size_t i = 0; i < run->plan.count; i++)
        if (run->plan.cases[i].test.mode == mode &&
            is_selected_by_name(&run->options->cases, &run->plan.cases[i]))
            return true;
    return false;
}

static void find_absent_modes(worker_pool *pool)
{
    suite_run *run = pool->run;
    for (adapter_mode mode = 0; mode < MODE_COUNT && pool->stop_reason == NULL; mode++) {
        if (is_in(mode, (is_fuzzing(run) ? 0 : IN_FIXED_MODES) | held_modes(run)) || !selects_any(run, mode))
            continue;
        presence found = probe_mode(&pool->workers->line, mode);
        pool->absent_modes |= found != MODE_PRESENT ? 1U << mode : 0;
        if (found == MODE_DOUBTFUL)
            output_format(
                &run->notes,
                "The adapter gave neither a result nor status 77 in the optional mode %s, which was "
                "skipped; --mode=%s tests it anyway.\n",
                mode_names[mode], mode_names[mode]);
    }
}

static adapter settle_protocol(suite_run *run)
{
    connection line = {.program = run->options->program};
    if (!line.program.serves)
        return line.program;
    line.program.serves = !declines_to_serve(&line);
    if (!line.program.serves)
        output_text(&run->notes, "The adapter does not serve, so it was started once for each case.\n");
    close_connection(&line);
    return line.program;
}

static void run_plan(suite_run *run, size_t fixed_count)
{
    worker_pool pool;
    start_workers(&pool, run, settle_protocol(run));
    if (pool.workers->line.program.serves)
        check_serving(&pool);
    run_cases_until(&pool, is_fuzzing(run) ? 0 : fixed_count);
    find_absent_modes(&pool);
    if (is_fuzzing(run) && pool.stop_reason == NULL)
        fuzz(&pool);
    else
        run_cases_until(&pool, run->plan.count);
    find_wrong_skips(run);
    follow_up_failures(run, &pool.workers->line);
    stop_workers(&pool);
    if (pool.reseeded > 0)
        output_format(&run->notes,
                      "%zu cases that a known mistake might fail were made with the list's seed, %" PRIu64
                      ".\n",
                      (size_t)pool.reseeded, run->known.seed);
    run->has_stopped_early = pool.stop_reason != NULL;
    if (pool.stop_reason != NULL)
        output_format(&run->notes, "The run stopped %s.\n", pool.stop_reason);
    if (pool.found_children)
        output_text(&run->notes, "The adapter left processes running, which were killed.\n");
}

void run_suite(suite_run *run, const run_options *options)
{
    double start = seconds_now();
    *run = (suite_run){.options = options};
    if (options->replay != NULL)
        plan_replay(run);
    else
        plan_modes(&run->plan, IN_FIXED_MODES);
    size_t fixed_count = run->plan.count;
    plan_modes(&run->plan, options->replay != NULL ? 0 : IN_ALL_MODES & ~IN_FIXED_MODES);
    run->results = allocate(run->plan.count + 1, sizeof *run->results); /* check_serving may add a case */

    begin_guard();
    start_heartbeat(options->progress_seconds);
    run_plan(run, fixed_count);
    stop_heartbeat();
    end_guard();

    bool has_run_any = false;
    for (size_t i = 0; i < run->plan.count; i++)
        has_run_any |= run->results[i].outcome != OUTCOME_NOT_RUN;
    if (!has_run_any)
        die("the options select no case; --list shows the cases");
    find_stale_entries(run);
    run->seconds = seconds_now() - start;
}

void free_run(suite_run *run)
{
    for (size_t i = 0; i < run->plan.count; i++) {
        free(run->results[i].summary);
        free(run->results[i].detail);
        free(run->results[i].message);
    }
    free(run->results);
    free(run->plan.cases);
    free(run->notes.buffer);
    free_known_failures(&run->known);
    free_case_store(&run->replayed);
}
