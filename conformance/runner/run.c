#include "run.h"

#include "failures.h"
#include "guard.h"
#include "heartbeat.h"
#include "oracle.h"
#include "workers.h"

#include "tools/base/input.h"
#include "tools/base/memory.h"

#include <ctype.h>
#include <stdlib.h>

static void plan_replay(suite_run *run)
{
    const run_options *options = run->options;
    input in;
    input_open(&in, options->replay);
    input_need(&in, SIZE_MAX);
    output_bytes(&run->replayed.input, in.bytes, in.size);
    input_close(&in);

    test_case *test = &plan_case(&run->plan)->test;
    name_case(test, (adapter_mode)__builtin_ctz(options->modes), "replay");
    test->reason = "A saved input.";
    test->piece_size = options->replay_piece_size;
    if (!derive_expectation(test, &run->replayed))
        die("%s: this is not an input for the %s mode; annex B describes one", options->replay,
            mode_names[test->mode]);
}

/* Puts the simplest case of the mode to the adapter. The answer need not be right, only a listing. */
static bool answers_in(connection *line, adapter_mode mode)
{
    static const char framing[] = "\0\0\0\0\4\0\0\0\1\3\1a";
    static const char seek[] = "0\n\1\3\1a";
    test_case probe = {.mode = mode, .input = {(const uint8_t *)seek, sizeof seek - 1}};
    if (mode == MODE_THREADS)
        probe.input = (view){(const uint8_t *)framing, sizeof framing - 1};
    ask_adapter(line, &probe);
    const reply *answer = &line->answer;
    return answer->ending == ENDED_EXITED && answer->status == ADAPTER_DONE && answer->out.used > 0 &&
           isdigit((unsigned char)answer->out.buffer[0]);
}

static bool selects_any(const suite_run *run, adapter_mode mode)
{
    for (size_t i = 0; i < run->plan.count; i++)
        if (run->plan.cases[i].test.mode == mode && is_selected(run->options, &run->plan.cases[i]))
            return true;
    return false;
}

/* Only the fixed modes bind an adapter, which may meet any other word with a usage error or worse. */
static void find_absent_modes(crew *team)
{
    suite_run *run = team->run;
    connection *line = &team->workers->line;
    for (adapter_mode mode = MODE_THREADS; mode < MODE_COUNT && run->options->modes == 0; mode++) {
        if (team->stop_reason != NULL || !selects_any(run, mode) || answers_in(line, mode))
            continue;
        team->absent_modes |= 1U << mode;
        if (line->answer.ending != ENDED_EXITED || line->answer.status != ADAPTER_SKIPPED)
            output_format(
                &run->notes,
                "The adapter gave neither a listing nor status 77 in the optional mode %s, which was "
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

/* An adapter may lack a mode. In a mode that it has, skipping what is hard must not pass for success. */
static void find_wrong_skips(suite_run *run)
{
    unsigned answered_modes = 0;
    for (size_t i = 0; i < run->plan.count; i++)
        if (run->results[i].outcome == OUTCOME_PASS || is_failure(run->results[i].outcome))
            answered_modes |= 1U << run->plan.cases[i].test.mode;
    for (size_t i = 0; i < run->plan.count; i++) {
        const test_case *test = &run->plan.cases[i].test;
        case_result *result = &run->results[i];
        if (result->outcome != OUTCOME_SKIP || test->may_skip || (answered_modes >> test->mode & 1) == 0)
            continue;
        result->outcome = OUTCOME_WRONG_SKIP;
        result->summary = allocated(strdup("it exited 77, which annex B.2 does not allow for this case"));
        result->blamed = test->requirements[0];
        result->is_known = is_known_failure(&run->known, test);
    }
}

static bool is_stale(const suite_run *run, const known_entry *entry)
{
    for (size_t i = 0; i < run->plan.count; i++) {
        outcome result = run->results[i].outcome;
        const test_case *test = &run->plan.cases[i].test;
        if (result == OUTCOME_NOT_RUN ? entry_might_cover(entry, test)
                                      : is_failure(result) && entry_covers(entry, test))
            return false;
    }
    return run->options->replay == NULL;
}

static void run_plan(suite_run *run, size_t fixed_count)
{
    crew team;
    hire_crew(&team, run, settle_protocol(run));
    if (team.workers->line.program.serves)
        check_serving(&team);
    run_cases_until(&team, fixed_count);
    find_absent_modes(&team);
    run_cases_until(&team, run->plan.count);
    find_wrong_skips(run);
    follow_up_failures(run, &team.workers->line);
    dismiss_crew(&team);
    if (team.stop_reason != NULL)
        output_format(&run->notes, "The run stopped %s.\n", team.stop_reason);
    if (team.found_children)
        output_text(&run->notes, "The adapter left processes running, which were killed.\n");
}

void run_suite(suite_run *run, const run_options *options)
{
    double start = seconds_now();
    *run = (suite_run){.options = options};
    if (options->replay != NULL)
        plan_replay(run);
    else
        plan_modes(&run->plan, IN_READERS | IN_WRITE);
    size_t fixed_count = run->plan.count;
    plan_modes(&run->plan, options->replay != NULL ? 0 : IN_THREADS | IN_SEEK);
    run->results = allocate(run->plan.count + 1, sizeof *run->results); /* check_serving may add a case */
    if (options->known_failures != NULL)
        run->known = read_known_failures(options->known_failures);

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
    for (size_t i = 0; i < run->known.count; i++)
        run->known.entries[i].is_stale = is_stale(run, &run->known.entries[i]);
    run->seconds = seconds_now() - start;
}

void list_cases(output *out, const run_options *options)
{
    plan whole = {0};
    case_store store = {0};
    plan_modes(&whole, ~0U);
    for (planned_case *planned = whole.cases; planned < whole.cases + whole.count; planned++) {
        if (!is_selected(options, planned))
            continue;
        if (options->requirements.count > 0)
            build_case(planned, options->seed, &store);
        if (cites_any(&planned->test, &options->requirements))
            output_format(out, "%s\t%s\n", planned->test.name, planned->test.reason);
    }
    free_case_store(&store);
    free(whole.cases);
}

void free_run(suite_run *run)
{
    for (size_t i = 0; i < run->plan.count; i++) {
        free(run->results[i].summary);
        free(run->results[i].detail);
    }
    free(run->results);
    free(run->plan.cases);
    free(run->notes.buffer);
    free_known_failures(&run->known);
    free_case_store(&run->replayed);
}
