#include "tools/cli/commands.h"
#include "tools/cli/options.h"

#include "conformance/cases/export.h"
#include "conformance/cases/vectors.h"
#include "conformance/report/report.h"
#include "conformance/runner/failures.h"
#include "conformance/runner/run.h"
#include "tools/base/memory.h"
#include "tools/base/output_file.h"
#include "tools/base/processors.h"
#include "tools/base/units.h"

#include <stdlib.h>

enum {
    DEFAULT_SECONDS = 10,
    DEFAULT_SHRINK_SECONDS = 10,
    DEFAULT_PROGRESS_SECONDS = 15,
    MOST_JOBS = 128,
    LARGEST_PIECE = 4096
};

enum {
    KEY_MODE = FIRST_OWN_KEY,
    KEY_REQUIRE,
    KEY_FILTER,
    KEY_REQUIREMENT,
    KEY_VECTORS,
    KEY_LIST,
    KEY_EXPORT,
    KEY_SEED,
    KEY_FAIL_FAST,
    KEY_TIMEOUT,
    KEY_SERVE,
    KEY_IGNORE_TIMES,
    KEY_PROGRESS,
    KEY_KNOWN,
    KEY_WRITE_KNOWN,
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
    const char *export_folder;
    const char *new_list; /* of known failures */
} conform_options;

static const struct argp_option option_table[] = {
    {NULL, 0, NULL, 0, "Which cases (--filter, --mode, --require and --requirement may be repeated):", 1},
    {"require", KEY_REQUIRE, "LEVEL", 0,
     "Only a level, such as reads-canonical; exit 0 exactly when it is met", 0},
    {"mode", KEY_MODE, "MODE", 0, "Only a mode, such as events, which the adapter must then have", 0},
    {"filter", KEY_FILTER, "PATTERN", 0, "Only cases whose name holds PATTERN, which may use * and ?", 0},
    {"requirement", KEY_REQUIREMENT, "ID", 0, "Only cases that cite a requirement, such as GRP-1", 0},
    {"vectors-only", KEY_VECTORS, NULL, 0, "Leave out the generated cases", 0},
    {"seed", KEY_SEED, "N", 0, "Generate the seeded cases from N (default 1)", 0},
    {"list", KEY_LIST, NULL, 0, "List the cases, and run none", 0},
    {"export", KEY_EXPORT, "FOLDER", 0, "Save the generated cases as vectors, and run none", 0},
    {"replay", KEY_REPLAY, "FILE", 0, "Run only this input, in the one --mode given", 0},
    {"pieces", KEY_PIECES, "N", 0, "Send the replayed input N bytes at a time", 0},
    {NULL, 0, NULL, 0, "How to run them:", 2},
    {"jobs", 'j', "N", 0, "Run N at once (default: one for each CPU)", 0},
    {"timeout", KEY_TIMEOUT, "TIME", 0, "Time for a small case; large ones get more (default 10s)", 0},
    {"fail-fast", KEY_FAIL_FAST, NULL, 0, "Stop at the first failure", 0},
    {"serve", KEY_SERVE, NULL, 0, "Keep the adapter running between cases, for a runtime that starts slowly",
     0},
    {"ignore-times", KEY_IGNORE_TIMES, NULL, 0, "Judge a version 1 writer by everything but its times", 0},
    {"progress", KEY_PROGRESS, "TIME", 0, "Time between progress lines in a log (default 15s; 0 for none)",
     0},
    {NULL, 0, NULL, 0, "Failures and reports:", 3},
    {"known-failures", KEY_KNOWN, "FILE", 0, "Expect the cases in FILE to fail; a stale entry fails the run",
     0},
    {"write-known-failures", KEY_WRITE_KNOWN, "FILE", 0, "List the cases that fail, for --known-failures", 0},
    {"failures", KEY_FAILURES, "FOLDER", 0, "Save failing inputs here (default tprof-failures)", 0},
    {"shrink-time", KEY_SHRINK_TIME, "TIME", 0, "Spend at most TIME shrinking failing inputs (default 10s)",
     0},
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

/* A level's name, with hyphens for its spaces. */
static unsigned level_argument(const char *text)
{
    char *words[LEVEL_COUNT + 1] = {NULL};
    for (size_t i = 0; i < LEVEL_COUNT; i++) {
        words[i] = allocated(strdup(levels[i].name));
        for (char *space = words[i]; (space = strchr(space, ' ')) != NULL;)
            *space = '-';
    }
    unsigned bit = level_bit(&levels[word_argument("--require", text, (const char *const *)words)]);
    for (size_t i = 0; i < LEVEL_COUNT; i++)
        free(words[i]);
    return bit;
}

static void check_options(const conform_options *options, const struct argp_state *state)
{
    const run_options *run = &options->run;
    if (run->program.command_size == 0 && !options->lists && options->export_folder == NULL &&
        options->compared.count == 0)
        argp_error(state, "an adapter is needed, after --");
    if (options->export_folder != NULL && (run->program.command_size > 0 || options->lists))
        argp_error(state, "--export takes neither an adapter nor --list");
    if (run->lists_failures && (run->program.command_size == 0 || run->fails_fast || run->replay != NULL))
        argp_error(state, "--write-known-failures needs an adapter, and neither --fail-fast nor --replay");
    if (options->compared.count > 0 && options->format != REPORT_HTML)
        argp_error(state, "--compare needs --format=html");
    if (run->replay != NULL && __builtin_popcount(run->cases.modes) != 1)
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
        run->cases.modes |= mode_argument(argument);
        return 0;
    case KEY_REQUIRE:
        run->cases.levels |= level_argument(argument);
        return 0;
    case KEY_FILTER:
        add_word(&run->cases.filters, argument);
        return 0;
    case KEY_REQUIREMENT:
        if (find_requirement(argument) == NULL)
            die("--requirement: the specification has no '%s'; an ID looks like GRP-1", argument);
        add_word(&run->cases.requirements, argument);
        return 0;
    case KEY_VECTORS:
        run->cases.only_vectors = true;
        return 0;
    case KEY_SEED:
        run->cases.seed = count_argument("--seed", argument, 0, UINT64_MAX);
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
    case KEY_EXPORT:
        options->export_folder = argument;
        return 0;
    case KEY_WRITE_KNOWN:
        options->new_list = argument;
        options->run.lists_failures = true;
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
    int count = usable_processors();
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
    output *new_list = options->new_list != NULL ? output_open(options->new_list) : NULL;
    suite_run run;
    run_suite(&run, &options->run);
    if (new_list != NULL && run.has_stopped_early) {
        output_discard(new_list);
    } else if (new_list != NULL) {
        report_known_failures(new_list, &run);
        output_close(new_list, EXIT_FINE);
    }
    if (options->format == REPORT_HTML)
        report_html(out, &run, &options->compared);
    else
        reports[options->format](out, &run);
    if (out != standard_output())
        report_text(standard_output(), &run);
    int status = has_passed(&run) ? EXIT_FINE : EXIT_AT_FAULT;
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
                                       .cases = {.seed = DEFAULT_SEED},
                                       .jobs = usable_cpus(),
                                       .progress_seconds = DEFAULT_PROGRESS_SECONDS,
                                       .failures_folder = "tprof-failures",
                                       .shrink_seconds = DEFAULT_SHRINK_SECONDS}};
    output *out = output_open(parse_command_line(&own, &options, TAKES_OUTPUT, argc, argv).output);
    int status = EXIT_FINE;
    if (options.lists)
        list_cases(out, &options.run.cases);
    else if (options.export_folder != NULL)
        output_format(out, "Saved %zu cases of seed %" PRIu64 ".\n",
                      export_cases(options.export_folder, &options.run.cases), options.run.cases.seed);
    else if (options.run.program.command_size == 0)
        report_html(out, NULL, &options.compared);
    else
        status = test_adapter(&options, out);
    output_close(out, EXIT_FINE); /* a report of failures is a whole report */
    free(options.run.cases.filters.words);
    free(options.run.cases.requirements.words);
    free(options.compared.words);
    return status;
}
