#include "process.h"

#include <ctype.h>
#include <stdlib.h>

/* The time limit is granted again for each so many bytes of the case, and of output received. */
static const double CASE_BYTES_PER_LIMIT = 1 << 21, OUTPUT_BYTES_PER_LIMIT = 1 << 17;

enum { SPARE_OUTPUT = 1 << 20, RESTATING_GROWTH = 1000, LARGEST_FILE2 = 1 << 29 };

/* Wide enough for CRLF, for a repair, and for what zones and vars may print before they reject. A version 2
 * writer may restate 1,024 zones for each short request. */
static size_t output_limit(const test_case *test)
{
    if (test->mode == MODE_WRITE2)
        return test->input.size < LARGEST_FILE2 / RESTATING_GROWTH
                   ? SPARE_OUTPUT + RESTATING_GROWTH * test->input.size
                   : LARGEST_FILE2;
    return SPARE_OUTPUT + 2 * (test->expected.size + test->input.size);
}

static void start_in_mode(connection *line, const char *mode)
{
    size_t count = line->program.command_size;
    char **arguments = allocate(count + 2, sizeof *arguments);
    memcpy(arguments, line->program.command, count * sizeof *arguments);
    arguments[count] = (char *)mode;
    start_process(&line->child, arguments);
    free(arguments);
}

/* `STATUS OUT_LENGTH ERR_LENGTH`. */
typedef struct reply_line {
    bool is_whole, is_garbled;
    size_t size;
    size_t status, out_size, error_size;
} reply_line;

static reply_line parse_reply_line(view out)
{
    reply_line parsed = {0};
    size_t *fields[] = {&parsed.status, &parsed.out_size, &parsed.error_size};
    size_t field = 0, digits = 0;
    while (parsed.size < out.size && !parsed.is_whole && !parsed.is_garbled) {
        int byte = out.bytes[parsed.size++];
        if (isdigit(byte) && ++digits <= 9) {
            *fields[field] = *fields[field] * 10 + (size_t)(byte - '0');
            continue;
        }
        parsed.is_garbled = digits == 0 || byte != (field < 2 ? ' ' : '\n');
        parsed.is_whole = ++field == COUNT_OF(fields);
        digits = 0;
    }
    return parsed;
}

static bool is_answered(view out)
{
    reply_line parsed = parse_reply_line(out);
    return parsed.is_garbled ||
           (parsed.is_whole && out.size >= parsed.size + parsed.out_size + parsed.error_size);
}

/* Makes the reply look like that of a process started for the one case. */
static void unpack_reply(connection *line)
{
    reply *answer = &line->answer;
    reply_line parsed = parse_reply_line(view_of(&answer->out));
    if (parsed.is_garbled || answer->out.used != parsed.size + parsed.out_size + parsed.error_size) {
        answer->ending = ENDED_GARBLED;
        stop_process(&line->child, answer);
        return;
    }
    answer->ending = ENDED_EXITED;
    answer->status = (int)parsed.status;
    answer->errors.used = 0;
    output_bytes(&answer->errors, answer->out.buffer + parsed.size + parsed.out_size, parsed.error_size);
    memmove(answer->out.buffer, answer->out.buffer + parsed.size, parsed.out_size);
    answer->out.used = parsed.out_size;
}

static void ask_server(connection *line, const char *mode, const test_case *test, exchange *request)
{
    if (line->child.id == 0)
        start_in_mode(line, "serve");
    line->request.used = 0;
    output_format(&line->request, "%s %zu\n", mode, test->input.size);
    output_bytes(&line->request, test->input.bytes, test->input.size);
    request->input = view_of(&line->request);
    request->is_answered = is_answered;
    exchange_with(&line->child, request, &line->answer);
    reply *answer = &line->answer;
    if (answer->ending == ENDED_ANSWERED)
        unpack_reply(line);
    else if (answer->ending == ENDED_EXITED)
        answer->ending = ENDED_QUIT; /* whatever its status, that was no reply */
    else if (answer->ending == ENDED_TIMED_OUT)
        answer->ending = ENDED_SILENT;
}

static void end_input(connection *line, double seconds)
{
    exchange farewell = {.input = {(const uint8_t *)"", 0}, .seconds = seconds, .output_limit = SPARE_OUTPUT};
    exchange_with(&line->child, &farewell, &line->answer);
}

/* No request is sent, since an adapter may read all its input before it looks at the mode. */
bool declines_to_serve(connection *line)
{
    start_in_mode(line, "serve");
    end_input(line, line->program.seconds);
    return line->answer.ending == ENDED_EXITED && line->answer.status == ADAPTER_SKIPPED;
}

void ask_in_mode(connection *line, const char *mode, const test_case *test)
{
    double limit = line->program.seconds;
    exchange request = {
        .input = test->input,
        .piece_size = test->piece_size,
        .seconds = limit * (1 + (double)(test->input.size + test->expected.size) / CASE_BYTES_PER_LIMIT),
        .seconds_per_byte = limit / OUTPUT_BYTES_PER_LIMIT,
        .output_limit = output_limit(test)};
    if (line->program.serves) {
        ask_server(line, mode, test, &request);
    } else {
        start_in_mode(line, mode);
        exchange_with(&line->child, &request, &line->answer);
    }
}

void ask_adapter(connection *line, const test_case *test)
{
    ask_in_mode(line, mode_names[test->mode], test);
}

void close_connection(connection *line)
{
    /* A server gets the end of its input and a moment to tidy up, or to write its coverage data. */
    if (line->child.id != 0)
        end_input(line, 2);
    free(line->answer.out.buffer);
    free(line->answer.errors.buffer);
    free(line->request.buffer);
    *line = (connection){.program = line->program};
}
