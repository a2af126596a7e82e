#include "commands.h"
#include "options.h"

#include "conformance/runner/failures.h"
#include "conformance/runner/report.h"
#include "conformance/runner/vectors.h"
#include "tools/base/memory.h"
#include "tools/base/output_file.h"
#include "tools/base/units.h"

#include <sched.h>
#include <stdlib.h>

enum {
    DEFAULT_SEED = 1,
    DEFAULT_SECONDS = 10,
    DEFAULT_SHRINK_SECONDS = 10,
    DEFAULT_PROGRESS_SECONDS = 15,
    MOST_JOBS = 128,
    LARGEST_PIECE = 4096
};

enum {
    KEY_MODE = FIRST_OWN_KEY,
    KEY_FILTER,
    KEY_REQUIREMENT,
    KEY_VECTORS,
    KEY_LIST,
    KEY_SEED,
    KEY_FAIL_FAST,
    KEY_TIMEOUT,
    KEY_SERVE,
    KEY_IGNORE_TIMES,
    KEY_PROGRESS,
    KEY_KNOWN,
    KEY_FAILURES,
    KEY_SHRINK_TIME,
    KEY_REPLAY,
    KEY_PIECES,
    KEY_FORMAT,
    KEY_NAME,
    KEY_COMPARE
};

typedef enum report_format { REPORT_TEXT, REPORT_JUNIT, REPORT_TAP, REPORT_JSON, REPORT_HTML } report_format;

typedef struct conform_options {
    run_options run;
    report_format format;
    word_list compared;
    bool lists;
} conform_options;

static const struct argp_option option_table[] = {
    {NULL, 0, NULL, 0, "Which cases (the first three may be repeated):", 1},
    {"mode", KEY_MODE, "MODE", 0, "Only events, zones, vars, write, threads or seek", 0},
    {"filter", KEY_FILTER, "PATTERN", 0, "Only those whose name holds PATTERN, which may use * and ?", 0},
    {"requirement", KEY_REQUIREMENT, "ID", 0, "Only those that cite a requirement, such as GRP-1", 0},
    {"vectors-only", KEY_VECTORS, NULL, 0, "Leave out the generated cases", 0},
    {"seed", KEY_SEED, "N", 0, "Generate other cases than those of seed 1", 0},
    {"list", KEY_LIST, NULL, 0, "List the cases, and run none", 0},
    {"replay", KEY_REPLAY, "FILE", 0, "Run only this input, in the one --mode given", 0},
    {"pieces", KEY_PIECES, "N", 0, "Send the replayed input N bytes at a time", 0},
    {NULL, 0, NULL, 0, "How to run them:", 2},
    {"jobs", 'j', "N", 0, "Run N at once (default: one for each CPU)", 0},
    {"timeout", KEY_TIMEOUT, "TIME", 0, "For a small case; large ones get more (default 10s)", 0},
    {"fail-fast", KEY_FAIL_FAST, NULL, 0, "Stop at the first failure", 0},
    {"serve", KEY_SERVE, NULL, 0, "Use the persistent protocol, for a runtime that starts slowly", 0},
    {"ignore-times", KEY_IGNORE_TIMES, NULL, 0, "Judge a writer by everything but its times", 0},
    {"progress", KEY_PROGRESS, "TIME", 0, "Between progress lines in a log (default 15s; 0 for none)", 0},
    {NULL, 0, NULL, 0, "Failures and reports:", 3},
    {"known-failures", KEY_KNOWN, "FILE", 0, "Expect these to fail; a stale entry fails the run", 0},
    {"failures", KEY_FAILURES, "FOLDER", 0, "Save failing inputs here (default tprof-failures)", 0},
    {"shrink-time", KEY_SHRINK_TIME, "TIME", 0, "Spend at most TIME shrinking them (default 10s)", 0},
    {"format", KEY_FORMAT, "NAME", 0, "text (the default), junit, tap, json or html", 0},
    {"name", KEY_NAME, "TEXT", 0, "What reports call the implementation", 0},
    {"compare", KEY_COMPARE, "REPORT", 0, "Add a JSON report to the HTML matrix; ADAPTER is then optional",
     0},
    {0}};

static void add_word(word_list *list, const char *word)
{
    RESERVE(list->words, list->capacity, list->count + 1);
    list->words[list->count++] = word;
}

/* A bare number is seconds, as it is for timeout(1). */
static double seconds_argument(const char *option, const char *text)
{
    char *end;
    double seconds = strtod(text, &end);
    bool is_bare = end > text && *end == '\0' && seconds >= 0;
    return is_bare ? seconds : (double)time_argument(option, text) / 1e9;
}

static unsigned mode_argument(const char *text)
{
    const char *words[MODE_COUNT + 1] = {NULL};
    memcpy(words, mode_names, sizeof mode_names);
    return 1U << word_argument("--mode", text, words);
}

static void check_options(const conform_options *options, const struct argp_state *state)
{
    const run_options *run = &options->run;
    if (run->program.command_size == 0 && !options->lists && options->compared.count == 0)
        argp_error(state, "an adapter is needed, after --");
    if (options->compared.count > 0 && options->format != REPORT_HTML)
        argp_error(state, "--compare needs --format=html");
    if (run->replay != NULL && __builtin_popcount(run->modes) != 1)
        argp_error(state, "--replay needs one --mode");
    if (run->replay == NULL && run->replay_piece_size > 0)
        argp_error(state, "--pieces needs --replay");
    if (run->program.seconds == 0)
        argp_error(state, "--timeout must be above 0");
}

static error_t parse_selection(int key, char *argument, run_options *run)
{
    switch (key) {
    case KEY_MODE:
        run->modes |= mode_argument(argument);
        return 0;
    case KEY_FILTER:
        add_word(&run->filters, argument);
        return 0;
    case KEY_REQUIREMENT:
        if (find_requirement(argument) == NULL)
            die("--requirement: the specification has no '%s'; an ID looks like GRP-1", argument);
        add_word(&run->requirements, argument);
        return 0;
    case KEY_VECTORS:
        run->only_vectors = true;
        return 0;
    case KEY_SEED:
        run->seed = count_argument("--seed", argument, 0, UINT64_MAX);
        return 0;
    case KEY_REPLAY:
        run->replay = argument;
        return 0;
    case KEY_PIECES:
        run->replay_piece_size = (size_t)count_argument("--pieces", argument, 1, LARGEST_PIECE);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static error_t parse_running(int key, char *argument, run_options *run)
{
    switch (key) {
    case 'j':
        run->jobs = (size_t)count_argument("--jobs", argument, 1, MOST_JOBS);
        return 0;
    case KEY_TIMEOUT:
        run->program.seconds = seconds_argument("--timeout", argument);
        return 0;
    case KEY_FAIL_FAST:
        run->fails_fast = true;
        return 0;
    case KEY_SERVE:
        run->program.serves = true;
        return 0;
    case KEY_IGNORE_TIMES:
        run->ignores_times = true;
        return 0;
    case KEY_PROGRESS:
        run->progress_seconds = seconds_argument("--progress", argument);
        return 0;
    case KEY_KNOWN:
        run->known_failures = argument;
        return 0;
    case KEY_FAILURES:
        run->failures_folder = argument;
        return 0;
    case KEY_SHRINK_TIME:
        run->shrink_seconds = seconds_argument("--shrink-time", argument);
        return 0;
    default:
        return parse_selection(key, argument, run);
    }
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    static const char *const formats[] = {"text", "junit", "tap", "json", "html", NULL};
    conform_options *options = state->input;
    switch (key) {
    case KEY_LIST:
        options->lists = true;
        return 0;
    case KEY_FORMAT:
        options->format = (report_format)word_argument("--format", argument, formats);
        return 0;
    case KEY_NAME:
        options->run.name = argument;
        return 0;
    case KEY_COMPARE:
        add_word(&options->compared, argument);
        return 0;
    case ARGP_KEY_ARGS:
        options->run.program.command = state->argv + state->next;
        options->run.program.command_size = (size_t)(state->argc - state->next);
        return 0;
    case ARGP_KEY_SUCCESS:
        check_options(options, state);
        return 0;
    default:
        return parse_running(key, argument, &options->run);
    }
}

static size_t usable_cpus(void)
{
    cpu_set_t usable;
    int count = sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : MOST_JOBS;
    return count < MOST_JOBS ? (size_t)count : MOST_JOBS;
}

static int test_adapter(conform_options *options, output *out)
{
    static void (*const reports[])(output *, const suite_run *) = {report_text, report_junit, report_tap,
                                                                   report_json};
    output command = {0};
    output_shell_words(&command, options->run.program.command, options->run.program.command_size);
    if (options->run.name == NULL)
        options->run.name = as_string(&command);
    suite_run run;
    run_suite(&run, &options->run);
    if (options->format == REPORT_HTML)
        report_html(out, &run, &options->compared);
    else
        reports[options->format](out, &run);
    if (out != standard_output())
        report_text(standard_output(), &run);
    int status = why_run_failed(&run) == NULL ? EXIT_FINE : EXIT_AT_FAULT;
    free_run(&run);
    free(command.buffer);
    return status;
}

int run_conform(int argc, char **argv)
{
    static const struct argp own = {
        .options = option_table,
        .parser = parse_option,
        .args_doc = "-- ADAPTER [ARG...]",
        .doc = "Test a reader or a writer against the specification.\v"
               "ADAPTER is started with one more argument, the mode. It reads standard input, writes "
               "standard output, and exits 0 (done), 65 (rejected) or 77 (skipped). With -o, the text "
               "report still goes to standard output."};
    conform_options options = {.run = {.program = {.seconds = DEFAULT_SECONDS},
                                       .seed = DEFAULT_SEED,
                                       .jobs = usable_cpus(),
                                       .progress_seconds = DEFAULT_PROGRESS_SECONDS,
                                       .failures_folder = "tprof-failures",
                                       .shrink_seconds = DEFAULT_SHRINK_SECONDS}};
    output *out = output_open(parse_command_line(&own, &options, TAKES_OUTPUT, argc, argv).output);
    int status = EXIT_FINE;
    if (options.lists)
        list_cases(out, &options.run);
    else if (options.run.program.command_size == 0)
        report_html(out, NULL, &options.compared);
    else
        status = test_adapter(&options, out);
    output_close(out, EXIT_FINE); /* a report of failures is a whole report */
    free(options.run.filters.words);
    free(options.run.requirements.words);
    free(options.compared.words);
    return status;
}
