#include "judge.h"

#include <inttypes.h>

static verdict judge_encoding(adapter_mode mode, view written)
{
    survey found = survey_bytes(mode, written, NULL);
    if (found.class == CLASS_CANONICAL)
        return PASS;
    bool is_valid = found.class == CLASS_TOLERATED; /* the rules for faults bind readers, not writers */
    verdict made = fail(OUTCOME_WRONG_RESULT, is_valid ? found.first.rule->requirement : NULL,
                        "what it wrote is %s: %s at byte %" PRIu64, is_valid ? "not canonical" : "invalid",
                        found.first.rule->name, found.first.offset);
    made.written_offset = (size_t)found.first.offset;
    return made;
}

/* Version 2's header goes before all threads, and its end after them. */
static int64_t thread_of(view line)
{
    return line.bytes[0] == 'h'   ? -1
           : line.bytes[0] == 'e' ? INT64_MAX
                                  : (int64_t)strtoull((const char *)line.bytes, NULL, 10);
}

static int compare_threads(const void *left, const void *right)
{
    const view *one = left, *other = right;
    int by_thread = COMPARE(thread_of(*one), thread_of(*other));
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
    for (size_t i = 0; i < count; i++) {
        output_bytes(&sorted, lines[i].bytes, lines[i].size);
        output_text(&sorted, "\n");
    }
    free(lines);
    free(listing->buffer);
    *listing = sorted;
}

static output events_in(adapter_mode mode, view written)
{
    output listing = {0};
    reference_output(mode == MODE_WRITE2          ? MODE_EVENTS2
                     : mode == MODE_WRITE_THREADS ? MODE_THREADS
                                                  : MODE_EVENTS,
                     written, &listing);
    return listing;
}

/* The events that every writer must have written. */
static output events_due(const test_case *test)
{
    view due = test->expected;
    if (test->mode == MODE_WRITE_BOUNDED && due.size > number_in(test->input, 10) - SPARE_CAPACITY)
        due.size = (size_t)number_in(test->input, 10) - SPARE_CAPACITY;
    if (test->mode != MODE_WRITE2)
        return events_in(test->mode, due);
    output listing = {0};
    output_bytes(&listing, due.bytes, due.size);
    return listing;
}

/* After a repair, each thread may go on as it likes. Both listings are sorted by thread. */
static void drop_aftermath(view due, output *actual)
{
    view rest = view_of(actual);
    actual->used = 0;
    while (rest.size > 0 && due.size > 0) {
        view line = take_line(&rest);
        if (thread_of(line) < thread_of(due))
            continue;
        take_line(&due);
        memmove(actual->buffer + actual->used, line.bytes, line.size + 1);
        actual->used += line.size + 1;
    }
}

/* In version 1, canonical streams with the same events have the same bytes. So in either version, events say
 * all that there is to say. */
static verdict judge_written_events(const test_case *test, view written, bool ignores_times)
{
    output expected = events_due(test), actual = events_in(test->mode, written);
    bool is_repair = test->class == CLASS_INVALID;
    bool may_go_on = is_repair || test->mode == MODE_WRITE_BOUNDED;
    bool has_threads = is_in(test->mode, IN_WRITE_THREADS | IN_WRITE2);
    if (has_threads && (is_repair || !views_are_equal(view_of(&expected), view_of(&actual)))) {
        sort_by_thread(&expected);
        sort_by_thread(&actual);
    }
    if (has_threads && is_repair)
        drop_aftermath(view_of(&expected), &actual);
    unsigned ignored = ignores_times && test->mode != MODE_WRITE2 ? 1U << has_threads : 0;
    difference found = compare_listings(view_of(&expected), view_of(&actual), ignored);
    verdict made = judge_encoding(test->mode, written);
    bool has_lost_events = found.line != 0 && !(may_go_on && found.expected.bytes == NULL);
    if (has_lost_events && made.outcome == OUTCOME_PASS) {
        const char *repair_rule = test->mode == MODE_WRITE ? "WRITE-3" : "PUT-2";
        made = fail(OUTCOME_WRONG_RESULT, is_repair ? repair_rule : NULL,
                    "line %zu of the listing of what it wrote%s is not the one asked for", found.line,
                    has_threads ? ", thread by thread," : "");
        made.written_offset = has_threads ? 0 : common_start(test->expected, written);
    }
    if (has_lost_events)
        made = with_lines(made, &found);
    else if (is_repair && made.outcome != OUTCOME_PASS)
        made.outcome = OUTCOME_WRONG_ACCEPTANCE;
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
    if (test->mode != MODE_WRITE2 && views_are_equal(written, test->expected))
        return PASS;
    if (test->mode == MODE_WRITE_BOUNDED && written.size > number_in(test->input, 10))
        return fail(OUTCOME_WRONG_RESULT, NULL, "it wrote %zu bytes, which is more than the capacity",
                    written.size);
    return judge_written_events(test, written, ignores_times);
}
