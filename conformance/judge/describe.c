#include "judge.h"

#include "tools/formats/v1/v1.h"
#include "tools/formats/v2/file.h"
#include "tools/formats/v2/v2.h"

#include <stdlib.h>

enum {
    REQUIREMENTS_SHOWN = 3,
    BYTES_AROUND = 24,
    SHORT_INPUT = 80,
    SHORT_FILE2 = 256,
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

/* Events count from 1. If there are fewer, it is that of the last. */
static uint64_t offset_in_file2(view file, uint64_t number)
{
    uint64_t offset = 0, count = 0;
    file_walk walk = walk_begin(tprof2_fast_checksum);
    for (tprof2_chunk chunk; walk_bytes(&walk, file.bytes, file.size, &chunk);)
        for (tprof2_event event; walk_event(&walk, &event);)
            offset = ++count <= number ? walk.event_offset : offset;
    walk_end(&walk);
    return offset;
}

/* The offset of the event behind the line that differs. In vars mode, unnamed variables make it early. */
static uint64_t offset_of_difference(const test_case *test, const verdict *made)
{
    if (test->mode == MODE_EVENTS2)
        return offset_in_file2(test->input, made->line - 1); /* the header has a line */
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

static bool is_near2(const void *context, uint32_t thread, uint64_t offset, const tprof2_event *event)
{
    (void)event;
    return is_near(context, thread, offset, NULL);
}

/* The explanation has every site and every finding, so only its lines about the focus are kept. */
static void show_part_of_file2(output *out, view file, uint64_t focus)
{
    enum { LONGEST_EXPLAINED = 1 << 20, LINES_KEPT = 20 };
    output whole = {0};
    if (file.size <= LONGEST_EXPLAINED)
        explain_version2(&whole, file.bytes, file.size, is_near2, &focus);
    size_t focus_line = 0;
    for (view rest = view_of(&whole); rest.size > 0 && number_in(take_line(&rest), 10) < focus;)
        focus_line++;
    view rest = view_of(&whole);
    for (size_t number = 0; rest.size > 0 && number < focus_line + LINES_KEPT; number++) {
        view line = take_line(&rest);
        if (number + LINES_KEPT >= focus_line)
            output_bytes(out, line.bytes, line.size + 1);
    }
    output_text(out, whole.used == 0 ? "      ...\n" : "");
    free(whole.buffer);
}

static void show_bytes(output *out, const char *title, view bytes, adapter_mode mode, uint64_t focus)
{
    bool is_short = bytes.size <= (is_in(mode, IN_VERSION2) ? SHORT_FILE2 : SHORT_INPUT);
    output_format(out, "  %s, %zu byte%s", title, bytes.size, plural(bytes.size));
    if (!is_short)
        output_format(out, ", around byte %zu", (size_t)focus);
    output_text(out, bytes.size > 0 ? ":\n" : ".\n");
    uint64_t end;
    if (is_in(mode, IN_VERSION2) && is_short)
        explain_version2(out, bytes.bytes, bytes.size, NULL, NULL);
    else if (is_in(mode, IN_VERSION2))
        show_part_of_file2(out, bytes, focus);
    else
        explain(out,
                &(explain_request){bytes.bytes, bytes.size, is_in(mode, IN_FRAMING),
                                   is_short ? NULL : is_near, &focus},
                &end);
}

static void show_writing(output *out, const test_case *test, const reply *answer, const verdict *made)
{
    view requests = input_body(test->mode, test->input);
    if (is_in(test->mode, WITH_FIRST_LINE))
        output_format(out, "  %s: %zu bytes.\n", test->mode == MODE_WRITE_THREADS ? "Chunk size" : "Capacity",
                      (size_t)number_in(test->input, 10));
    size_t lines = count_lines(requests);
    size_t focus = made->line > 0 ? made->line : lines;
    size_t first = lines > 2 * LINES_AROUND && focus > LINES_AROUND ? focus - LINES_AROUND : 1;
    output_format(out, "  Requests, %zu line%s%s\n", lines, plural(lines), lines > 0 ? ":" : ".");
    show_lines(out, requests, first, first + 2 * LINES_AROUND);
    if (test->mode == MODE_WRITE && test->class == CLASS_CANONICAL)
        show_bytes(out, "Expected", test->expected, test->mode, made->written_offset);
    bool has_place =
        !is_in(test->mode, IN_WRITE_THREADS | IN_WRITE2) || made->written_offset > 0 || made->line == 0;
    if (answer->ending == ENDED_EXITED && answer->status == ADAPTER_DONE &&
        (has_place || answer->out.used <= SHORT_FILE2))
        show_bytes(out, "Written", view_of(&answer->out), test->mode, made->written_offset);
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
    show_bytes(out, "Input", stream, test->mode, focus);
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
