#include "describe.h"

#include "vectors.h"

#include "tools/base/explain.h"
#include "tools/base/message.h"

#include <stdlib.h>

enum {
    REQUIREMENTS_SHOWN = 3,
    BYTES_AROUND = 24,
    SHORT_INPUT = 80,
    LINES_AROUND = 8,
    WIDEST_LINE = 150,
    WIDEST_MESSAGE = 400,
    MESSAGES_SHOWN = 8
};

static void show_requirement(output *out, const char *relation, const char *id)
{
    output_format(out, "  %s %s: %s\n", relation, id, find_requirement(id)->text);
}

static void show_requirements(output *out, const test_case *test, const char *broken)
{
    size_t shown = broken != NULL;
    if (broken != NULL)
        show_requirement(out, "Breaks", broken);
    for (size_t i = 0; i < test->requirement_count && shown < REQUIREMENTS_SHOWN; i++) {
        if (broken == NULL || strcmp(broken, test->requirements[i]) != 0) {
            show_requirement(out, "Tests", test->requirements[i]);
            shown++;
        }
    }
}

static void show_line(output *out, view line, size_t width)
{
    output_text(out, "      ");
    view rest = {line.bytes, line.size < width ? line.size : width};
    while (rest.size > 0) {
        view field = take_until(&rest, '\t');
        output_escaped(out, field.bytes, field.size, ESCAPE_MESSAGE);
        output_text(out, rest.size > 0 ? "  " : "");
    }
    if (line.size > width)
        output_format(out, "... (%zu bytes in the line)", line.size);
    output_text(out, "\n");
}

/* Lines count from 1. */
static void show_lines(output *out, view text, size_t first, size_t last)
{
    output_text(out, first > 1 ? "      ...\n" : "");
    for (size_t number = 1; text.size > 0 && number <= last; number++) {
        view line = take_line(&text);
        if (number >= first)
            show_line(out, line, WIDEST_LINE);
    }
    output_text(out, text.size > 0 ? "      ...\n" : "");
}

typedef struct event_search {
    unsigned ids; /* a bit for each kind that counts */
    uint64_t events_left;
    uint64_t offset;
} event_search;

static bool count_event(const void *context, unsigned thread, uint64_t offset, const tprof_event *event)
{
    (void)thread;
    event_search *search = (event_search *)context;
    if (event != NULL && search->ids >> event->id & 1 && search->events_left > 0) {
        search->events_left--;
        search->offset = offset;
    }
    return false;
}

/* The offset of the event behind the line that differs. In vars mode, unnamed variables make it early. */
static uint64_t offset_of_difference(const test_case *test, const verdict *made)
{
    event_search search = {test->mode == MODE_VARS ? 1U << TPROF_VARIABLE : ~0U, made->line, 0};
    if (test->mode == MODE_ZONES)
        search = (event_search){1U << TPROF_ZONE_START, strtoull(made->expected_line, NULL, 10), 0};
    explain_request request = {test->input.bytes, test->input.size, test->mode == MODE_THREADS, count_event,
                               &search};
    output unused = {0};
    uint64_t end;
    explain(&unused, &request, &end);
    free(unused.buffer);
    return search.offset;
}

static bool is_near(const void *context, unsigned thread, uint64_t offset, const tprof_event *event)
{
    (void)thread;
    uint64_t focus = *(const uint64_t *)context;
    return offset + (event != NULL ? event->size : 0) + BYTES_AROUND >= focus &&
           offset <= focus + BYTES_AROUND;
}

static void show_bytes(output *out, const char *title, view bytes, bool is_framed, uint64_t focus)
{
    bool is_short = bytes.size <= SHORT_INPUT;
    output_format(out, "  %s, %zu byte%s", title, bytes.size, plural(bytes.size));
    if (!is_short)
        output_format(out, ", around byte %zu", (size_t)focus);
    output_text(out, bytes.size > 0 ? ":\n" : ".\n");
    uint64_t end;
    explain(out, &(explain_request){bytes.bytes, bytes.size, is_framed, is_short ? NULL : is_near, &focus},
            &end);
}

static void show_writing(output *out, const test_case *test, const reply *answer, const verdict *made)
{
    view requests = input_body(test->mode, test->input);
    bool is_framed = test->mode == MODE_WRITE_THREADS;
    if (is_in(test->mode, WITH_FIRST_LINE))
        output_format(out, "  %s: %zu bytes.\n", is_framed ? "Chunk size" : "Capacity",
                      (size_t)number_in(test->input, 10));
    size_t lines = count_lines(requests);
    size_t focus = made->line > 0 ? made->line : lines;
    size_t first = lines > 2 * LINES_AROUND && focus > LINES_AROUND ? focus - LINES_AROUND : 1;
    output_format(out, "  Requests, %zu line%s%s\n", lines, plural(lines), lines > 0 ? ":" : ".");
    show_lines(out, requests, first, first + 2 * LINES_AROUND);
    if (test->mode == MODE_WRITE && test->class == CLASS_CANONICAL)
        show_bytes(out, "Expected", test->expected, false, made->written_offset);
    if (answer->ending == ENDED_EXITED && answer->status == ADAPTER_DONE)
        show_bytes(out, "Written", view_of(&answer->out), is_framed, made->written_offset);
}

static void show_reading(output *out, const test_case *test, const verdict *made)
{
    view stream = test->input;
    uint64_t focus = test->class == CLASS_INVALID ? test->fault_offset : 0;
    if (test->mode == MODE_SEEK) {
        output_text(out, "  Offsets:\n");
        show_line(out, take_until(&stream, '\n'), WIDEST_LINE);
        focus = strtoull(made->expected_line, NULL, 10);
    } else if (made->line > 0) {
        focus = offset_of_difference(test, made);
    }
    show_bytes(out, "Input", stream, test->mode == MODE_THREADS, focus);
}

/* Some runtimes put the message before a stack trace, and some after it. */
static void show_errors(output *out, view errors)
{
    size_t lines = count_lines(errors);
    output_text(out, lines > 0 ? "  Its standard error:\n" : "");
    for (size_t i = 0; i < lines; i++) {
        view line = take_line(&errors);
        if (i < MESSAGES_SHOWN || i + MESSAGES_SHOWN >= lines)
            show_line(out, line, WIDEST_MESSAGE);
        else if (i == MESSAGES_SHOWN)
            output_text(out, "      ...\n");
    }
}

void describe_failure(output *out, const test_case *test, const reply *answer, const verdict *made)
{
    output_format(out, "  Outcome: %s\n", made->summary);
    if (!made->is_about_form)
        show_requirements(out, test, made->requirement);
    output_format(out, "  Found by: %s\n", test->reason);
    if (test->piece_size > 0)
        output_format(out, "  No read of the input gets more than %zu byte%s.\n", test->piece_size,
                      plural(test->piece_size));
    if (is_in(test->mode, IN_WRITERS))
        show_writing(out, test, answer, made);
    else
        show_reading(out, test, made);
    if (made->line > 0)
        output_format(out, "  First difference, line %zu:\n      expected  %s\n      got       %s\n",
                      made->line, made->expected_line, made->actual_line);
    show_errors(out, view_of(&answer->errors));
}

char *first_message(const reply *answer)
{
    view line = {0};
    for (view rest = view_of(&answer->errors); rest.size > 0 && line.size == 0;)
        line = take_line(&rest);
    if (line.size == 0)
        return NULL;
    output text = {0};
    output_escaped(&text, line.bytes, line.size < WIDEST_MESSAGE ? line.size : WIDEST_MESSAGE,
                   ESCAPE_MESSAGE);
    return as_string(&text);
}

bool messages_are_alike(const char *one, const char *other)
{
    static const char digits[] = "0123456789";
    if (one == NULL || other == NULL)
        return one == other;
    for (;; one++, other++) {
        one += strspn(one, digits);
        other += strspn(other, digits);
        if (*one != *other || *one == '\0')
            return *one == *other;
    }
}
