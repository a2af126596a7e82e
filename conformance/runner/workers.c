#include "workers.h"

#include "conformance/judge/describe.h"
#include "conformance/judge/judge.h"
#include "guard.h"
#include "heartbeat.h"

#include "tools/base/memory.h"

#include <errno.h>
#include <stdlib.h>

/* Strays can be told from adapters only while none runs, so the threads meet after each batch. */
enum { BATCH_SIZE = 512, MOST_TIME_OUTS = 3, MOST_BREAKDOWNS = 25 };

/* A broken adapter would otherwise take hours to fail every case in the same way. */
static void consider_stopping(crew *team, const case_result *result)
{
    const run_options *options = team->run->options;
    bool is_new = is_new_failure(result);
    if (is_new && options->fails_fast)
        team->stop_reason = "at the first failure, as --fail-fast asks";
    else if (is_new && result->outcome == OUTCOME_TIME_OUT && ++team->time_outs >= MOST_TIME_OUTS)
        team->stop_reason = "after three time-outs; --timeout gives a slow adapter longer";
    else if ((is_new || options->lists_failures) && result->outcome >= OUTCOME_CRASH && team->passes == 0 &&
             ++team->breakdowns >= MOST_BREAKDOWNS)
        team->stop_reason = "because the adapter keeps breaking down and has passed no case";
}

static void record_failure(worker *self, const test_case *test, const verdict *made, case_result *result)
{
    output detail = {0};
    describe_failure(&detail, test, &self->line.answer, made);
    result->detail = as_string(&detail);
    result->summary = allocated(strdup(made->summary));
    result->message = made->outcome == OUTCOME_CRASH ? first_message(&self->line.answer) : NULL;
    result->evidence = made->requirement;
    result->is_about_form = made->is_about_form;
    consider_stopping(self->crew, result);
}

static void run_case(worker *self, size_t index)
{
    crew *team = self->crew;
    const run_options *options = team->run->options;
    const test_case *test = &team->run->plan.cases[index].test;
    case_result *result = &team->run->results[index];
    bool is_reseeded = build_judgeable_case(team->run, index, &team->reach, &self->store);
    if (!is_selected_by_content(&options->cases, test))
        return;
    team->reseeded += is_reseeded;
    result->digest = digest_of(test);
    result->outcome = OUTCOME_SKIP;
    if (is_in(test->mode, team->absent_modes))
        return;
    double start = seconds_now();
    ask_adapter(&self->line, test);
    result->seconds = seconds_now() - start;
    verdict made = judge(test, &self->line.answer, options->ignores_times);
    result->outcome = made.outcome;
    if (self->line.answer.left_children)
        team->found_children = true;
    team->passes += made.outcome == OUTCOME_PASS;
    if (is_failure(made.outcome))
        record_failure(self, test, &made, result);
}

static void *work(void *argument)
{
    worker *self = argument;
    crew *team = self->crew;
    suite_run *run = team->run;
    for (size_t index;
         team->stop_reason == NULL && !was_interrupted() && (index = team->next++) < team->end;) {
        if (!is_selected_by_name(&run->options->cases, &run->plan.cases[index]))
            continue;
        note_progress("testing", team->started++, team->selected, "cases");
        run_case(self, index);
    }
    return NULL;
}

void hire_crew(crew *team, suite_run *run, adapter program)
{
    *team = (crew){.run = run, .workers = allocate(run->options->jobs, sizeof *team->workers)};
    team->reach = expect_known_failures(run);
    for (size_t i = 0; i < run->options->jobs; i++)
        team->workers[i] = (worker){.crew = team, .line = {.program = program}};
    for (size_t i = 0; i < run->plan.count; i++)
        team->selected += is_selected_by_name(&run->options->cases, &run->plan.cases[i]);
}

void check_serving(crew *team)
{
    suite_run *run = team->run;
    worker *first = team->workers;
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
    team->stop_reason = "because the adapter's serve mode is broken; without --serve it is not used";
}

void run_cases_until(crew *team, size_t end)
{
    size_t jobs = team->run->options->jobs;
    while (team->end < end && team->stop_reason == NULL && !was_interrupted()) {
        team->next = team->end;
        team->end = end - team->end > BATCH_SIZE ? team->end + BATCH_SIZE : end;
        for (size_t i = 1; i < jobs; i++)
            if ((errno = pthread_create(&team->workers[i].thread, NULL, work, &team->workers[i])) != 0)
                die_with_cause("cannot start a thread");
        work(team->workers);
        for (size_t i = 1; i < jobs; i++)
            pthread_join(team->workers[i].thread, NULL);
        if (!team->workers->line.program.serves && kill_strays())
            team->found_children = true;
    }
}

void dismiss_crew(crew *team)
{
    for (size_t i = 0; i < team->run->options->jobs; i++) {
        close_connection(&team->workers[i].line);
        free_case_store(&team->workers[i].store);
    }
    free(team->workers);
    if (kill_strays())
        team->found_children = true;
}
