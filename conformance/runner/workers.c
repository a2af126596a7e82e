#include "workers.h"

#include "describe.h"
#include "guard.h"
#include "heartbeat.h"

#include "tools/base/memory.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>

/* Strays can be told from adapters only while none runs, so the threads meet after each batch. */
enum { BATCH_SIZE = 512, MOST_TIME_OUTS = 3, MOST_BREAKDOWNS = 25 };

bool is_selected(const run_options *options, const planned_case *planned)
{
    bool is_named = options->filters.count == 0;
    for (size_t i = 0; i < options->filters.count; i++) {
        char anywhere[2 * MAX_CASE_NAME];
        snprintf(anywhere, sizeof anywhere, "*%s*", options->filters.words[i]);
        is_named |= fnmatch(anywhere, planned->test.name, 0) == 0;
    }
    return is_named && (options->modes == 0 || options->modes >> planned->test.mode & 1) &&
           !(options->only_vectors && planned->origin != NULL);
}

bool cites_any(const test_case *test, const word_list *ids)
{
    bool is_cited = ids->count == 0;
    for (size_t i = 0; i < ids->count; i++)
        is_cited |= cites(test, ids->words[i]);
    return is_cited;
}

/* A broken adapter would otherwise take hours to fail every case in the same way. */
static void consider_stopping(crew *team, outcome result)
{
    if (team->run->options->fails_fast)
        team->stop_reason = "at the first failure, as --fail-fast asks";
    else if (result == OUTCOME_TIME_OUT && ++team->time_outs >= MOST_TIME_OUTS)
        team->stop_reason = "after three time-outs; --timeout gives a slow adapter longer";
    else if (result >= OUTCOME_CRASH && team->passes == 0 && ++team->breakdowns >= MOST_BREAKDOWNS)
        team->stop_reason = "because the adapter keeps breaking down and has passed no case";
}

static void record_failure(worker *self, test_case *test, const verdict *made, case_result *result)
{
    output detail = {0};
    describe_failure(&detail, test, &self->line.answer, made);
    result->detail = as_string(&detail);
    result->summary = allocated(strdup(made->summary));
    result->blamed = made->requirement != NULL ? made->requirement : test->requirements[0];
    cite(test, result->blamed);
    result->is_known = is_known_failure(&self->crew->run->known, test);
    if (!result->is_known)
        consider_stopping(self->crew, made->outcome);
}

static void run_case(worker *self, planned_case *planned, case_result *result)
{
    crew *team = self->crew;
    const run_options *options = team->run->options;
    test_case *test = &planned->test;
    bool is_absent = team->absent_modes >> test->mode & 1;
    if (!is_absent || options->requirements.count > 0)
        build_case(planned, options->seed, &self->store);
    if (!cites_any(test, &options->requirements))
        return;
    result->outcome = OUTCOME_SKIP;
    if (is_absent)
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
        if (!is_selected(run->options, &run->plan.cases[index]))
            continue;
        note_progress("testing", team->started++, team->selected, "cases");
        run_case(self, &run->plan.cases[index], &run->results[index]);
    }
    return NULL;
}

void hire_crew(crew *team, suite_run *run, adapter program)
{
    *team = (crew){.run = run, .workers = allocate(run->options->jobs, sizeof *team->workers)};
    for (size_t i = 0; i < run->options->jobs; i++)
        team->workers[i] = (worker){.crew = team, .line = {.program = program}};
    for (size_t i = 0; i < run->plan.count; i++)
        team->selected += is_selected(run->options, &run->plan.cases[i]);
}

void check_serving(crew *team)
{
    suite_run *run = team->run;
    worker *first = team->workers;
    test_case probe;
    name_case(&probe, MODE_EVENTS, "serve/first-request");
    probe.reason = "The first request of the persistent protocol, \"events 0\".";
    probe.input = probe.expected = (view){(const uint8_t *)"", 0};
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
    result->is_known = false; /* no case can run, so no entry can excuse it */
    plan_case(&run->plan)->test = probe;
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
