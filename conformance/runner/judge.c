#include "judge.h"

#include "difference.h"
#include "oracle.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

const char *const outcome_names[OUTCOME_COUNT] = {
    "not run",         "pass",       "skip",  "wrong result", "wrong acceptance",
    "wrong rejection", "wrong skip", "crash", "time-out",     "flood"};

static const verdict pass = {.outcome = OUTCOME_PASS};

PRINTF_LIKE(3) static verdict fail(outcome result, const char *requirement, const char *format, ...)
{
    verdict made = {.outcome = result, .requirement = requirement};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.summary, sizeof made.summary, format, arguments);
    va_end(arguments);
    return made;
}

/* A long line is shown from a little before `column`. Tabs are spelt out, since spaces in their place
 * are a common mistake. */
static void quote_line(char *into, size_t room, view line, size_t column)
{
    enum { SHOWN = 80, BEFORE = 50 };
    output text = {0};
    size_t start = column > SHOWN - 10 ? column - BEFORE : 0;
    if (line.bytes == NULL) {
        snprintf(into, room, "(no more lines)");
        return;
    }
    output_text(&text, start > 0 ? "..." : "");
    for (size_t i = start; i < line.size && text.used < SHOWN; i++) {
        if (line.bytes[i] == '\t')
            output_text(&text, "\\t");
        else
            output_escaped(&text, line.bytes + i, 1, ESCAPE_NAME);
        if (text.used >= SHOWN && i + 1 < line.size)
            output_text(&text, "...");
    }
    snprintf(into, room, "%s", as_string(&text));
    free(text.buffer);
}

static size_t common_start(view one, view other)
{
    size_t size = 0;
    while (size < one.size && size < other.size && one.bytes[size] == other.bytes[size])
        size++;
    return size;
}

static verdict with_lines(verdict made, const difference *found)
{
    bool has_both = found->expected.bytes != NULL && found->actual.bytes != NULL;
    size_t column = has_both ? common_start(found->expected, found->actual) : 0;
    made.line = found->line;
    quote_line(made.expected_line, sizeof made.expected_line, found->expected, column);
    quote_line(made.actual_line, sizeof made.actual_line, found->actual, column);
    return made;
}

static verdict judge_listing(const test_case *test, view out)
{
    difference found = compare_listings(test->expected, out, 0);
    bool is_rejection = test->class == CLASS_INVALID;
    if (found.line == 0 || (is_rejection && found.actual.bytes == NULL))
        return pass;
    if (found.actual.bytes != NULL && is_malformed(test->mode, found.actual)) {
        verdict made = fail(OUTCOME_WRONG_RESULT, level_requirement(test),
                            "line %zu of the output is malformed: annex A asks for %u fields, with one tab "
                            "between them and no spaces",
                            found.line, fields_in_listing(test->mode));
        made.is_about_form = true;
        return with_lines(made, &found);
    }
    const char *problem = found.actual.bytes == NULL     ? "is missing"
                          : found.expected.bytes != NULL ? "differs"
                          : is_rejection                 ? "comes from the faulty event or after it"
                                                         : "is one too many";
    const char *blamed =
        is_rejection && found.expected.bytes == NULL ? "CLASS-3" : blame_difference(test->mode, &found);
    return with_lines(fail(OUTCOME_WRONG_RESULT, blamed, "line %zu of the output %s", found.line, problem),
                      &found);
}

/* `rest` follows the colon: a space, a word, a space and a number. */
static bool has_error_form(view rest)
{
    view before_space = take_until(&rest, ' ');
    view word = take_until(&rest, ' ');
    bool is_formed = before_space.size == 0 && word.size > 0 && rest.size > 0;
    for (size_t i = 0; i < rest.size; i++)
        is_formed &= isdigit(rest.bytes[i]) != 0;
    return is_formed;
}

static verdict judge_error_line(const test_case *test, view errors)
{
    static const char prefix[] = "tprof-error:";
    char expected[80];
    size_t size = (size_t)snprintf(expected, sizeof expected, "%s %s %" PRIu64, prefix, test->error_class,
                                   test->error_offset);
    while (errors.size > 0 && !test->may_refuse) {
        view line = take_line(&errors);
        if (!view_starts_with(line, (view){(const uint8_t *)prefix, strlen(prefix)}) ||
            (line.size == size && memcmp(line.bytes, expected, size) == 0))
            continue;
        if (!has_error_form(view_from(line, strlen(prefix)))) {
            verdict made =
                fail(OUTCOME_WRONG_RESULT, "CLASS-4",
                     "its error line has the wrong form: annex B.1 asks for \"%s CLASS OFFSET\", here \"%s\"",
                     prefix, expected);
            made.is_about_form = true;
            return made;
        }
        return fail(OUTCOME_WRONG_RESULT, "CLASS-4", "it reported another error than %s at byte %" PRIu64,
                    test->error_class, test->error_offset);
    }
    return pass;
}

static verdict judge_reader(const test_case *test, const reply *answer)
{
    bool is_invalid = test->class == CLASS_INVALID;
    if (answer->status == ADAPTER_DONE && is_invalid)
        return fail(OUTCOME_WRONG_ACCEPTANCE, NULL,
                    "it exited 0, but the input is invalid: %s at byte %" PRIu64, test->error_class,
                    test->error_offset);
    if (answer->status == ADAPTER_DONE)
        return judge_listing(test, view_of(&answer->out));
    if (!is_invalid)
        return test->may_refuse ? pass
                                : fail(OUTCOME_WRONG_REJECTION, NULL, "it exited 65, but the input is valid");
    bool lists_prefix = test->mode == MODE_EVENTS || test->mode == MODE_THREADS;
    verdict made = lists_prefix ? judge_listing(test, view_of(&answer->out)) : pass;
    return made.outcome == OUTCOME_PASS ? judge_error_line(test, view_of(&answer->errors)) : made;
}

static verdict judge_encoding(view written)
{
    stream_survey survey = survey_stream(written);
    if (survey.status == TPROF_DONE && survey.findings == 0)
        return pass;
    bool is_valid = survey.status == TPROF_DONE;
    const tprof_description *rule =
        is_valid ? tprof_describe_finding(survey.first_finding.kind) : tprof_describe_status(survey.status);
    uint64_t offset = is_valid ? survey.first_finding.offset : survey.offset;
    verdict made = fail(OUTCOME_WRONG_RESULT, is_valid ? rule->requirement : NULL,
                        "the stream it wrote is %s: %s at byte %" PRIu64,
                        is_valid ? "not canonical" : "invalid", rule->name, offset);
    made.written_offset = (size_t)offset;
    return made;
}

/* Canonical streams with the same events have the same bytes, so events say all that there is to say. */
static verdict judge_written_events(const test_case *test, view written, bool ignores_times)
{
    output expected = {0}, actual = {0};
    reference_output(MODE_EVENTS, test->expected, &expected);
    reference_output(MODE_EVENTS, written, &actual);
    difference found = compare_listings(view_of(&expected), view_of(&actual), ignores_times);
    bool is_repair = test->class == CLASS_INVALID;
    verdict made = judge_encoding(written);
    if (found.line != 0 && !(is_repair && found.expected.bytes == NULL)) {
        if (made.outcome == OUTCOME_PASS) {
            made = fail(OUTCOME_WRONG_RESULT, is_repair ? "WRITE-3" : blame_difference(MODE_WRITE, &found),
                        "event %zu of the stream it wrote is not the one asked for", found.line);
            made.written_offset = common_start(test->expected, written);
        }
        made = with_lines(made, &found);
    } else if (is_repair && made.outcome != OUTCOME_PASS) {
        made.outcome = OUTCOME_WRONG_ACCEPTANCE;
    }
    free(expected.buffer);
    free(actual.buffer);
    return made;
}

static verdict judge_writer(const test_case *test, const reply *answer, bool ignores_times)
{
    view written = view_of(&answer->out);
    if (answer->status == ADAPTER_REJECTED)
        return test->class == CLASS_INVALID
                   ? pass
                   : fail(OUTCOME_WRONG_REJECTION, "WRITE-1", "it exited 65, but no request is bad");
    if (written.size == test->expected.size && view_starts_with(written, test->expected))
        return pass;
    return judge_written_events(test, written, ignores_times);
}

static verdict judge_ending(const test_case *test, const reply *answer)
{
    const char *safety = test->mode == MODE_WRITE ? NULL : "SAFE-1";
    char sent[100];
    quote_line(sent, sizeof sent, view_of(&answer->out), 0);
    switch (answer->ending) {
    case ENDED_SIGNALLED:
        return fail(OUTCOME_CRASH, safety, "signal %d ended it (%s)", answer->status,
                    strsignal(answer->status));
    case ENDED_TIMED_OUT:
        return fail(OUTCOME_TIME_OUT, safety, "it did not finish in time, and was killed");
    case ENDED_FLOODED:
        return fail(OUTCOME_FLOOD, NULL, "it printed far more than any right answer holds, and was killed");
    case ENDED_GARBLED:
        return fail(OUTCOME_CRASH, NULL, "its reply is not of the form in annex B.4; it sent \"%s\"", sent);
    case ENDED_SILENT:
        return answer->out.used == 0
                   ? fail(OUTCOME_TIME_OUT, safety, "no reply came in time: does it flush after each one?")
                   : fail(OUTCOME_TIME_OUT, safety,
                          "only part of a reply came in time: does it flush? It sent \"%s\"", sent);
    case ENDED_QUIT:
        return fail(OUTCOME_CRASH, safety, "it exited %d while serving, with no reply", answer->status);
    case ENDED_INTERRUPTED:
        return (verdict){.outcome = OUTCOME_NOT_RUN};
    default:
        return fail(OUTCOME_CRASH, safety, "it exited %d; only 0, 65 and 77 are answers", answer->status);
    }
}

verdict judge(const test_case *test, const reply *answer, bool ignores_times)
{
    verdict made;
    if (answer->ending == ENDED_EXITED && answer->status == ADAPTER_SKIPPED)
        return (verdict){.outcome = OUTCOME_SKIP};
    if (answer->ending != ENDED_EXITED ||
        (answer->status != ADAPTER_DONE && answer->status != ADAPTER_REJECTED))
        made = judge_ending(test, answer);
    else if (test->mode == MODE_WRITE)
        made = judge_writer(test, answer, ignores_times);
    else
        made = judge_reader(test, answer);
    made.is_about_form |= answer->ending == ENDED_GARBLED;
    size_t used = strlen(made.summary);
    if (is_failure(made.outcome) && answer->ignored_input)
        snprintf(made.summary + used, sizeof made.summary - used, "; it read none of its input");
    return made;
}
