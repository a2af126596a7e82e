#include "judge.h"

#include <ctype.h>
#include <inttypes.h>

static verdict judge_listing(const test_case *test, view out)
{
    difference found = compare_listings(test->expected, out, 0);
    bool is_rejection = test->class == CLASS_INVALID;
    if (found.line == 0 || (is_rejection && found.actual.bytes == NULL))
        return PASS;
    if (found.actual.bytes != NULL && is_malformed(test->mode, found.actual)) {
        verdict made =
            fail(OUTCOME_WRONG_RESULT, NULL,
                 "line %zu of the output is malformed: annex A asks for %s%u fields, with one tab "
                 "between them and no spaces",
                 found.line, test->mode == MODE_EVENTS2 ? "up to " : "", facts_of[test->mode].most_fields);
        made.is_about_form = true;
        return with_lines(made, &found);
    }
    const char *fault = found.actual.bytes == NULL     ? "is missing"
                        : found.expected.bytes != NULL ? "differs"
                        : is_rejection                 ? "comes from the faulty event or after it"
                                                       : "is one too many";
    const char *broken = is_rejection && found.expected.bytes == NULL ? level_requirement(test) : NULL;
    return with_lines(fail(OUTCOME_WRONG_RESULT, broken, "line %zu of the output %s", found.line, fault),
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
    snprintf(expected, sizeof expected, "%s %s %" PRIu64, prefix, test->fault->name, test->fault_offset);
    while (errors.size > 0 && !test->may_refuse) {
        view line = take_line(&errors);
        if (!view_starts_with(line, view_of_text(prefix)) || views_are_equal(line, view_of_text(expected)))
            continue;
        if (!has_error_form(view_from(line, strlen(prefix)))) {
            verdict made =
                fail(OUTCOME_WRONG_RESULT, NULL,
                     "its error line has the wrong form: annex B.1 asks for \"%s CLASS OFFSET\", here \"%s\"",
                     prefix, expected);
            made.is_about_form = true;
            return made;
        }
        return fail(OUTCOME_WRONG_RESULT, test->mode == MODE_EVENTS2 ? "FILE-3" : "CLASS-4",
                    "it reported another error than %s at byte %" PRIu64, test->fault->name,
                    test->fault_offset);
    }
    return PASS;
}

static verdict judge_reader(const test_case *test, const reply *answer)
{
    bool is_invalid = test->class == CLASS_INVALID;
    if (answer->status == ADAPTER_DONE && is_invalid)
        return fail(OUTCOME_WRONG_ACCEPTANCE, test->fault->requirement,
                    "it exited 0, but the input is invalid: %s at byte %" PRIu64, test->fault->name,
                    test->fault_offset);
    if (answer->status == ADAPTER_DONE)
        return judge_listing(test, view_of(&answer->out));
    if (!is_invalid)
        return test->may_refuse ? PASS
                                : fail(OUTCOME_WRONG_REJECTION, NULL, "it exited 65, but the input is valid");
    bool lists_prefix = is_in(test->mode, IN_EVENTS | IN_THREADS | IN_EVENTS2);
    verdict made = lists_prefix ? judge_listing(test, view_of(&answer->out)) : PASS;
    return made.outcome == OUTCOME_PASS ? judge_error_line(test, view_of(&answer->errors)) : made;
}

static verdict judge_ending(const test_case *test, const reply *answer)
{
    const char *safety = facts_of[test->mode].crash_rule;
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
    else if (is_in(test->mode, IN_WRITERS))
        made = judge_writer(test, answer, ignores_times);
    else
        made = judge_reader(test, answer);
    made.is_about_form |= answer->ending == ENDED_GARBLED;
    size_t used = strlen(made.summary);
    if (is_failure(made.outcome) && answer->ignored_input)
        snprintf(made.summary + used, sizeof made.summary - used, "; it read none of its input");
    return made;
}
