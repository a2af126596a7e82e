#include "shrink.h"

#include <errno.h>

/* A vector this short is a better example as it is, with its own reason and requirements. */
enum { SHORT_VECTOR = 64 };

/* Each failed level gets one example, even beyond these. */
enum { USUALLY_SHOWN = 6, MOST_SHOWN = USUALLY_SHOWN + LEVEL_COUNT };

/* On more input than this, a short time limit cannot tell a hang from slowness. */
enum { LONGEST_HANG = 1 << 16 };

/* The verdict matters more than the file, so a folder that cannot be written costs only a line. */
static void save_failure(output *detail, const run_options *options, const test_case *test)
{
    output path = {0};
    output_format(&path, "%s/", options->failures_folder);
    for (const char *at = test->name; *at != '\0'; at++)
        output_bytes(&path, *at == '/' || *at == ':' ? "-" : at, 1);
    output_text(&path, ".input");
    if (make_folder(options->failures_folder) && save_file(as_string(&path), test->input)) {
        output_text(detail, "  Replay: ");
        output_file_replay(detail, options, test, path.buffer);
        output_text(detail, "\n");
        path.used -= strlen("input");
        output_text(&path, "txt");
        save_file(as_string(&path), view_of(detail));
    } else {
        output_format(detail, "  The input could not be saved: %s. --failures names another folder.\n",
                      strerror(errno));
    }
    free(path.buffer);
}

/* How long to wait before taking a candidate for a hang: well above what the passing cases needed. */
static double quick_time_limit(const suite_run *run)
{
    double total = 0, passes = 0;
    for (size_t i = 0; i < run->plan.count; i++) {
        total += run->results[i].outcome == OUTCOME_PASS ? run->results[i].seconds : 0;
        passes += run->results[i].outcome == OUTCOME_PASS;
    }
    return passes > 0 ? 0.2 + 10 * total / passes : run->options->program.seconds;
}

/* Returns false, leaving `detail` empty, if the shrunk case does not fail when it is run again. */
static bool describe_shrunk(output *detail, const shrink_request *request, test_case *test, case_store *store,
                            bool is_vector)
{
    const test_case original = *test;
    bool is_minimal = shrink(request, test, store);
    if (is_vector && test->class == original.class) { /* its author chose them better than the oracle can */
        memcpy(test->requirements, original.requirements, sizeof test->requirements);
        test->requirement_count = original.requirement_count;
    }
    ask_adapter(request->line, test);
    verdict made = judge(test, &request->line->answer, request->ignores_times);
    if (!fails_alike(request, &made))
        return false;
    describe_failure(detail, test, &request->line->answer, &made);
    if (test->input.size < original.input.size || !is_minimal)
        output_format(detail, "  Shrunk from %zu bytes to %zu%s.\n", original.input.size, test->input.size,
                      is_minimal ? "" : "; a longer --shrink-time may get further");
    return true;
}

static void follow_up(suite_run *run, connection *line, size_t index, double seconds)
{
    const run_options *options = run->options;
    case_result *result = &run->results[index];
    planned_case original = run->plan.cases[index];
    case_store original_store = {0}, shrunk_store = {0};
    build_case(&original, original.seed, &original_store);

    output detail = {0};
    test_case shrunk = original.test;
    line->program.seconds =
        result->outcome == OUTCOME_TIME_OUT ? quick_time_limit(run) : options->program.seconds;
    bool can_shrink = seconds > 0 && result->outcome != OUTCOME_WRONG_SKIP &&
                      (original.origin != NULL || shrunk.input.size > SHORT_VECTOR) &&
                      (result->outcome != OUTCOME_TIME_OUT ||
                       (line->program.seconds < seconds && shrunk.input.size <= LONGEST_HANG));
    shrink_request request = {line, options->ignores_times, result, seconds_now() + seconds};
    bool is_shrunk =
        can_shrink && describe_shrunk(&detail, &request, &shrunk, &shrunk_store, original.origin == NULL);
    if (!is_shrunk)
        output_format(
            &detail, "%s%s", result->detail,
            can_shrink ? "  The failure did not repeat after shrinking, so this is the whole case.\n" : "");
    if (!was_interrupted())
        save_failure(&detail, options, is_shrunk ? &shrunk : &original.test);
    free(result->detail);
    result->detail = as_string(&detail);
    free_case_store(&original_store);
    free_case_store(&shrunk_store);
}

static bool is_worth_showing(const suite_run *run, size_t index)
{
    return is_new_failure(&run->results[index]) && run->results[index].detail != NULL;
}

/* Returns SIZE_MAX if the level has no cause left that is unlike all those chosen. */
static size_t next_example(const suite_run *run, const level *failed, const size_t *chosen, size_t count)
{
    cause_list list = causes_in(run, failed);
    size_t example = SIZE_MAX;
    for (const cause *each = list.causes; each < list.causes + list.count && example == SIZE_MAX; each++) {
        bool is_new = is_worth_showing(run, each->example);
        for (size_t i = 0; i < count && is_new; i++)
            is_new = !have_one_cause(&run->results[chosen[i]], &run->results[each->example]);
        example = is_new ? each->example : SIZE_MAX;
    }
    free(list.causes);
    return example;
}

/* The levels take turns, each with its foremost cause. */
static size_t choose_failures(const suite_run *run, size_t chosen[MOST_SHOWN])
{
    size_t count = 0;
    for (size_t turn = 0; turn < LEVEL_COUNT * USUALLY_SHOWN && (turn < LEVEL_COUNT || count < USUALLY_SHOWN);
         turn++) {
        chosen[count] = next_example(run, &levels[turn % LEVEL_COUNT], chosen, count);
        count += chosen[count] != SIZE_MAX;
    }
    return run->options->fails_fast && count > 1 ? 1 : count;
}

void follow_up_failures(suite_run *run, connection *line)
{
    size_t chosen[MOST_SHOWN];
    size_t count = choose_failures(run, chosen);
    double deadline = seconds_now() + run->options->shrink_seconds;
    for (size_t i = 0; i < count && !was_interrupted(); i++) {
        note_progress("shrinking", i, count, "failures");
        run->results[chosen[i]].is_shown = true;
        if (run->options->replay == NULL)
            follow_up(run, line, chosen[i], (deadline - seconds_now()) / (double)(count - i));
    }
}
