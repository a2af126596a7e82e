#include "options.h"

#include "tools/base/memory.h"
#include "tools/base/units.h"
#include "tools/formats/detect.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
    KEY_INPUT_FORMAT = 0x100,
    KEY_ARGUMENT,
    KEY_THREAD,
    KEY_START,
    KEY_END,
    KEY_FORMAT,
    KEY_FORMAT_OR_LISTING
};

uint64_t time_argument(const char *option, const char *text)
{
    uint64_t ns;
    if (!parse_time(text, &ns))
        die("%s: '%s' is not a time; give " TIME_SYNTAX ", such as 16.6ms", option, text);
    return ns;
}

uint64_t count_argument(const char *option, const char *text, uint64_t least, uint64_t most)
{
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end != '\0' || errno != 0 || number < least || number > most)
        die("%s: '%s' is not a whole number from %" PRIu64 " to %" PRIu64, option, text, least, most);
    return number;
}

size_t word_argument(const char *option, const char *text, const char *const *words)
{
    char known[256] = "";
    for (size_t i = 0; words[i] != NULL; i++) {
        if (strcmp(text, words[i]) == 0)
            return i;
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", i > 0 ? ", " : "", words[i]);
    }
    die("%s: '%s' is not one of %s", option, text, known);
}

static const input_format *input_format_argument(const char *text)
{
    const char *names[16] = {NULL};
    for (size_t i = 0; input_formats[i] != NULL; i++)
        names[i] = input_formats[i]->name;
    return input_formats[word_argument("--input-format", text, names)];
}

static error_t parse_shared(int key, char *argument, struct argp_state *state)
{
    shared_options *shared = state->input;
    switch (key) {
    case KEY_INPUT_FORMAT:
        shared->capture.format = input_format_argument(argument);
        return 0;
    case KEY_ARGUMENT:
        if (shared->capture.argument_key_count == COUNT_OF(shared->capture.argument_keys))
            die("--arg: at most %zu can be given", COUNT_OF(shared->capture.argument_keys));
        shared->capture.argument_keys[shared->capture.argument_key_count++] = argument;
        return 0;
    case KEY_THREAD:
        shared->capture.thread = (long)count_argument("--thread", argument, 0, MAX_THREADS - 1);
        return 0;
    case KEY_START:
        shared->capture.start = time_argument("--start", argument);
        return 0;
    case KEY_END:
        shared->capture.end = time_argument("--end", argument);
        return 0;
    case KEY_FORMAT:
    case KEY_FORMAT_OR_LISTING: {
        const char *words[] = {"text",     "csv", "jsonl", key == KEY_FORMAT ? NULL : "listing",
                               "listing2", NULL};
        shared->format = (table_format)word_argument("--format", argument, words);
        return 0;
    }
    case 'o':
        shared->output = argument;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static error_t parse_files(int key, char *argument, struct argp_state *state)
{
    shared_options *shared = state->input;
    capture_options *options = &shared->capture;
    if (key == ARGP_KEY_NO_ARGS && shared->needs_file)
        argp_error(state, "a file is needed; - is standard input");
    if (key != ARGP_KEY_ARGS)
        return parse_shared(key, argument, state);
    options->files = state->argv + state->next;
    options->file_count = (size_t)(state->argc - state->next);
    return 0;
}

#define OPTIONS(...) ((const struct argp_option[]){__VA_ARGS__, {0}})
#define INPUT_FORMAT_OPTION(names)                                                                           \
    {                                                                                                        \
        "input-format", KEY_INPUT_FORMAT, "NAME", 0, "Read as " names ", whatever the content shows", 0      \
    }
#define ANY_FORMAT "tprof2, tprof, despiker, chrome, easy-profiler, utrace or csv"

/* In the order of shared_option's bits. */
static const struct argp shared_parsers[] = {
    {.parser = parse_files,
     .options = OPTIONS(INPUT_FORMAT_OPTION(ANY_FORMAT),
                        {"arg", KEY_ARGUMENT, "KEY", 0,
                         "In Chrome JSON, add this argument to each name; may be repeated", 0})},
    {.parser = parse_shared,
     .options = OPTIONS({"thread", KEY_THREAD, "N", 0, "Only thread N, counted from 0", 0},
                        {"start", KEY_START, "TIME", 0, "Only from TIME on: " TIME_SYNTAX, 0},
                        {"end", KEY_END, "TIME", 0, "Only before TIME", 0})},
    {.parser = parse_shared,
     .options = OPTIONS({"format", KEY_FORMAT, "NAME", 0, "text (the default), csv or jsonl", 0})},
    {.parser = parse_shared,
     .options = OPTIONS({"format", KEY_FORMAT_OR_LISTING, "NAME", 0,
                         "text (the default), listing, listing2, csv or jsonl", 0})},
    {.parser = parse_shared,
     .options = OPTIONS({"output", 'o', "OUT", 0, "Write to OUT; - is standard output", 0})},
    {.parser = parse_files, .options = OPTIONS(INPUT_FORMAT_OPTION(ANY_FORMAT))},
    {.parser = parse_files, .options = OPTIONS(INPUT_FORMAT_OPTION("tprof2, tprof or despiker"))},
};

typedef struct parser_inputs {
    void *own;
    shared_options *shared;
} parser_inputs;

static error_t hand_out_inputs(int key, char *argument, struct argp_state *state)
{
    (void)argument;
    const parser_inputs *inputs = state->input;
    for (size_t i = 0; key == ARGP_KEY_INIT && i <= COUNT_OF(shared_parsers); i++)
        state->child_inputs[i] = i == 0 ? inputs->own : inputs->shared;
    return ARGP_ERR_UNKNOWN;
}

shared_options parse_command_line(const struct argp *own, void *own_input, unsigned taken, int argc,
                                  char **argv)
{
    static const struct argp not_taken = {0};
    struct argp_child children[COUNT_OF(shared_parsers) + 2] = {{.argp = own}};
    for (size_t i = 0; i < COUNT_OF(shared_parsers); i++)
        children[i + 1].argp = taken & 1U << i ? &shared_parsers[i] : &not_taken;

    shared_options shared = {.capture = {.detect = detect_format, .thread = ALL_THREADS, .end = NO_END},
                             .needs_file = !(taken & TAKES_NO_FILE)};
    const struct argp root = {.parser = hand_out_inputs, .children = children};
    errno = argp_parse(&root, argc, argv, 0, NULL, &(parser_inputs){own_input, &shared});
    if (errno != 0)
        die_with_cause("cannot read the command line");
    if (shared.capture.start > shared.capture.end)
        die("--start is later than --end");
    return shared;
}
