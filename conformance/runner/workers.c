#include "runner.h"

#include <errno.h>
#include <stdlib.h>

/* Strays can be told from adapters only while none runs, so the threads meet after each batch. */
enum { BATCH_SIZE = 512, MOST_TIME_OUTS = 3, MOST_BREAKDOWNS = 25 };

/* A broken adapter would otherwise take hours to fail every case in the same way. */
static void consider_stopping(worker_pool *pool, const case_result *result)
{
    const run_options *options = pool->run->options;
    bool is_new = is_new_failure(result);
    if (is_new && options->fails_fast)
        pool->stop_reason =
            is_fuzzing(pool->run) ? "at the first difference" : "at the first failure, as --fail-fast asks";
    else if (is_new && result->outcome == OUTCOME_TIME_OUT && ++pool->time_outs >= MOST_TIME_OUTS)
        pool->stop_reason = "after three time-outs; --timeout gives a slow adapter longer";
    else if ((is_new || options->lists_failures) && result->outcome >= OUTCOME_CRASH && pool->passes == 0 &&
             ++pool->breakdowns >= MOST_BREAKDOWNS)
        pool->stop_reason = "because the adapter keeps breaking down and has passed no case";
}

static void record_failure(worker *self, const test_case *test, const verdict *made, case_result *result)
{
    output detail = {0};
    describe_failure(&detail, test, &self->line.answer, made);
    result->detail = as_string(&detail);
    result->summary = allocated(strdup(made->summary));
    result->message = made->outcome == OUTCOME_CRASH ? first_message(&self->line.answer) : NULL;
    if (!made->is_about_form) {
        result->proven = made->requirement;
        /* With a wrong result, a reader has still rejected what it must, and delivered the other records. */
        bool keeps_general =
            made->outcome == OUTCOME_WRONG_RESULT && (result->proven != NULL || test->fault != NULL);
        if (!keeps_general && !is_same_rule(result->proven, level_requirement(test)))
            result->general = level_requirement(test);
    }
    consider_stopping(self->pool, result);
}

static void run_case(worker *self, size_t index)
{
    worker_pool *pool = self->pool;
    const run_options *options = pool->run->options;
    const test_case *test = &pool->run->plan.cases[index].test;
    case_result *result = &pool->run->results[index];
    bool is_reseeded = build_judgeable_case(pool->run, index, &pool->reach, &self->store);
    if (!is_selected_by_content(&options->cases, test))
        return;
    pool->reseeded += is_reseeded;
    result->digest = digest_of(test);
    result->outcome = OUTCOME_SKIP;
    if (is_in(test->mode, pool->absent_modes))
        return;
    double start = seconds_now();
    ask_adapter(&self->line, test);
    result->seconds = seconds_now() - start;
    verdict made = judge(test, &self->line.answer, options->ignores_times);
    result->outcome = made.outcome;
    if (self->line.answer.left_children)
        pool->found_children = true;
    pool->passes += made.outcome == OUTCOME_PASS;
    if (is_failure(made.outcome))
        record_failure(self, test, &made, result);
}

static void *work(void *argument)
{
    worker *self = argument;
    worker_pool *pool = self->pool;
    suite_run *run = pool->run;
    for (size_t index;
         pool->stop_reason == NULL && !was_interrupted() && (index = pool->next++) < pool->end;) {
        if (!is_selected_by_name(&run->options->cases, &run->plan.cases[index]))
            continue;
        note_progress(is_fuzzing(run) ? "fuzzing" : "testing", pool->started++,
                      is_fuzzing(run) ? 0 : pool->selected, "cases");
        run_case(self, index);
        if (is_fuzzing(run) && seconds_now() > pool->deadline)
            break;
    }
    return NULL;
}

void start_workers(worker_pool *pool, suite_run *run, adapter program)
{
    *pool = (worker_pool){.run = run, .workers = allocate(run->options->jobs, sizeof *pool->workers)};
    pool->reach = expect_known_failures(run);
    for (size_t i = 0; i < run->options->jobs; i++)
        pool->workers[i] = (worker){.pool = pool, .line = {.program = program}};
    for (size_t i = 0; i < run->plan.count; i++)
        pool->selected += is_selected_by_name(&run->options->cases, &run->plan.cases[i]);
}

void check_serving(worker_pool *pool)
{
    suite_run *run = pool->run;
    worker *first = pool->workers;
    test_case probe;
    name_case(&probe, MODE_EVENTS, "serve/first-request");
    probe.reason = "The first request of the persistent protocol, \"events 0\".";
    probe.input = probe.expected = view_of_text("");
    cite(&probe, level_requirement(&probe));
    ask_adapter(&first->line, &probe);
    ending how = first->line.answer.ending;
    if (how == ENDED_EXITED || how == ENDED_INTERRUPTED)
        return;
    verdict made = judge(&probe, &first->line.answer, false);
    made.is_about_form = true;
    case_result *result = &run->results[run->plan.count];
    result->outcome = made.outcome;
    record_failure(first, &probe, &made, result);
    *plan_case(&run->plan) = (planned_case){.test = probe, .is_built = true};
    pool->stop_reason = "because the adapter's serve mode is broken; without --serve it is not used";
}

void run_cases_until(worker_pool *pool, size_t end)
{
    size_t jobs = pool->run->options->jobs;
    while (pool->end < end && pool->stop_reason == NULL && !was_interrupted()) {
        pool->next = pool->end;
        pool->end = end - pool->end > BATCH_SIZE ? pool->end + BATCH_SIZE : end;
        for (size_t i = 1; i < jobs; i++)
            if ((errno = pthread_create(&pool->workers[i].thread, NULL, work, &pool->workers[i])) != 0)
                die_with_cause("cannot start a thread");
        work(pool->workers);
        for (size_t i = 1; i < jobs; i++)
            pthread_join(pool->workers[i].thread, NULL);
        if (!pool->workers->line.program.serves && kill_strays())
            pool->found_children = true;
    }
}

void find_wrong_skips(suite_run *run)
{
    unsigned answered = answered_modes(run);
    for (size_t i = 0; i < run->plan.count; i++) {
        const test_case *test = &run->plan.cases[i].test;
        case_result *result = &run->results[i];
        if (result->outcome != OUTCOME_SKIP || test->may_skip != NULL || !is_in(test->mode, answered))
            continue;
        result->outcome = OUTCOME_WRONG_SKIP;
        result->summary = allocated(strdup("it exited 77, which annex B.2 does not allow for this case"));
        if (is_fuzzing(run)) /* no list of cases holds it, so it must be saved */
            result->detail = allocated(strdup("  Outcome: it exited 77, in a mode that it has\n"));
    }
}

void stop_workers(worker_pool *pool)
{
    for (size_t i = 0; i < pool->run->options->jobs; i++) {
        close_connection(&pool->workers[i].line);
        free_case_store(&pool->workers[i].store);
    }
    free(pool->workers);
    if (kill_strays())
        pool->found_children = true;
}
