#include "judge_writer.h"

#include "blame.h"
#include "oracle.h"

#include "tools/base/memory.h"

#include <inttypes.h>

static verdict judge_encoding(adapter_mode mode, view written)
{
    stream_survey survey = (mode == MODE_WRITE_THREADS ? survey_framing : survey_stream)(written, NULL);
    if (survey.status == TPROF_DONE && survey.findings == 0)
        return PASS;
    bool is_valid = survey.status == TPROF_DONE;
    const tprof_description *rule =
        is_valid ? tprof_describe_finding(survey.first_finding.kind) : tprof_describe_status(survey.status);
    uint64_t offset = is_valid ? survey.first_finding.offset : survey.offset;
    verdict made = fail(OUTCOME_WRONG_RESULT, is_valid ? rule->requirement : NULL,
                        "what it wrote is %s: %s at byte %" PRIu64, is_valid ? "not canonical" : "invalid",
                        rule->name, offset);
    made.written_offset = (size_t)offset;
    return made;
}

static int compare_threads(const void *left, const void *right)
{
    const view *one = left, *other = right;
    int by_thread = COMPARE(number_in(*one, 10), number_in(*other, 10));
    return by_thread != 0 ? by_thread : COMPARE(one->bytes, other->bytes);
}

/* A writer of several threads chooses how they interleave, and where checkpoints go. */
static void sort_by_thread(output *listing)
{
    view *lines = allocate(count_lines(view_of(listing)) + 1, sizeof *lines);
    size_t count = 0;
    for (view rest = view_of(listing); rest.size > 0;) {
        lines[count] = take_line(&rest);
        count += !views_are_equal(field_of(lines[count], 2), view_of_text("checkpoint"));
    }
    qsort(lines, count, sizeof *lines, compare_threads);
    output sorted = {0};
    for (size_t i = 0; i < count; i++)
        output_bytes(&sorted, lines[i].bytes, lines[i].size + 1);
    free(lines);
    free(listing->buffer);
    *listing = sorted;
}

static output events_in(adapter_mode mode, view written)
{
    output listing = {0};
    reference_output(mode == MODE_WRITE_THREADS ? MODE_THREADS : MODE_EVENTS, written, &listing);
    if (mode == MODE_WRITE_THREADS)
        sort_by_thread(&listing);
    return listing;
}

/* The part of the reference's bytes whose events every writer must have written. */
static view bytes_due(const test_case *test)
{
    view due = test->expected;
    if (test->mode == MODE_WRITE_BOUNDED && due.size > number_in(test->input, 10) - SPARE_CAPACITY)
        due.size = (size_t)number_in(test->input, 10) - SPARE_CAPACITY;
    return due;
}

/* Canonical streams with the same events have the same bytes, so events say all that there is to say. */
static verdict judge_written_events(const test_case *test, view written, bool ignores_times)
{
    output expected = events_in(test->mode, bytes_due(test)), actual = events_in(test->mode, written);
    unsigned time_field = test->mode == MODE_WRITE_THREADS;
    difference found =
        compare_listings(view_of(&expected), view_of(&actual), ignores_times ? 1U << time_field : 0);
    bool is_repair = test->class == CLASS_INVALID;
    bool may_go_on = is_repair || test->mode == MODE_WRITE_BOUNDED;
    verdict made = judge_encoding(test->mode, written);
    if (found.line != 0 && !(may_go_on && found.expected.bytes == NULL)) {
        if (made.outcome == OUTCOME_PASS) {
            made = fail(OUTCOME_WRONG_RESULT, is_repair ? "WRITE-3" : blame_difference(test, &found),
                        "event %zu of what it wrote is not the one asked for", found.line);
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

verdict judge_writer(const test_case *test, const reply *answer, bool ignores_times)
{
    view written = view_of(&answer->out);
    if (answer->status == ADAPTER_REJECTED)
        return test->class == CLASS_INVALID
                   ? PASS
                   : fail(OUTCOME_WRONG_REJECTION, NULL, "it exited 65, but no request is bad");
    if (views_are_equal(written, test->expected))
        return PASS;
    if (test->mode == MODE_WRITE_BOUNDED && written.size > number_in(test->input, 10))
        return fail(OUTCOME_WRONG_RESULT, NULL, "it wrote %zu bytes, which is more than the capacity",
                    written.size);
    return judge_written_events(test, written, ignores_times);
}
