#include "command.h"

#include "conformance/cases/cases.h"
#include "conformance/cases/plan.h"
#include "conformance/report/report.h"
#include "conformance/runner/runner.h"
#include "tools/base/memory.h"
#include "tools/base/output.h"
#include "tools/base/value.h"

#include <stdlib.h>

enum { DEFAULT_SHRINK_SECONDS = 10, DEFAULT_PROGRESS_SECONDS = 15, MOST_JOBS = 128, LARGEST_PIECE = 4096 };

typedef enum report_format { REPORT_TEXT, REPORT_JUNIT, REPORT_TAP, REPORT_JSON, REPORT_HTML } report_format;

typedef struct conform_options {
    run_options run;
    report_format format;
    word_list compared;
    bool lists;
    const char *output, *export_folder;
    const char *new_list; /* of known failures */
} conform_options;

/* Otherwise than by their mode. */
static bool chooses_cases(const conform_options *options)
{
    const selection *cases = &options->run.cases;
    return cases->levels != 0 || cases->filters.count + cases->requirements.count > 0 ||
           cases->only_vectors || options->lists || options->export_folder != NULL ||
           options->run.replay != NULL;
}

static void check_options(const conform_options *options, char **argv)
{
    const run_options *run = &options->run;
    bool has_adapter = run->program.command_size > 0;
    for (size_t i = 0; i < run->cases.requirements.count; i++)
        if (find_requirement(run->cases.requirements.words[i]) == NULL)
            die("--requirement: the specification has no '%s'; an ID looks like GRP-1",
                run->cases.requirements.words[i]);
    if (!has_adapter && !options->lists && options->export_folder == NULL && options->compared.count == 0)
        refuse_usage(argv, "an adapter is needed, after --");
    if (options->export_folder != NULL && (has_adapter || options->lists))
        refuse_usage(argv, "--export takes neither an adapter nor --list");
    if (run->lists_failures && (!has_adapter || run->fails_fast || run->replay != NULL))
        refuse_usage(argv, "--write-known-failures needs an adapter, and neither --fail-fast nor --replay");
    if (options->compared.count > 0 && options->format != REPORT_HTML)
        refuse_usage(argv, "--compare needs --format=html");
    if (run->replay != NULL && __builtin_popcount(run->cases.modes) != 1)
        refuse_usage(argv, "--replay needs one --mode");
    if (run->replay == NULL && run->replay_piece_size > 0)
        refuse_usage(argv, "--pieces needs --replay");
    if (run->fuzz_seconds == 0)
        refuse_usage(argv, "--fuzz must be above 0");
    if (run->fuzz_seconds > 0 &&
        (chooses_cases(options) || run->known_failures != NULL || run->lists_failures))
        refuse_usage(argv, "--fuzz makes its own cases, so it takes no list of failures, and only --mode "
                           "chooses among them");
    if (run->fuzz_seconds > 0 && options->format != REPORT_TEXT)
        refuse_usage(argv, "--fuzz reports only as text");
    if (run->program.seconds == 0)
        refuse_usage(argv, "--timeout must be above 0");
}

/* --require takes a level's name with hyphens for its spaces. */
static void hyphenate(char word[MAX_CASE_NAME], const char *name)
{
    snprintf(word, MAX_CASE_NAME, "%s", name);
    for (char *space = word; (space = strchr(space, ' ')) != NULL;)
        *space = '-';
}

static void read_options(conform_options *options, int argc, char **argv)
{
    static const char *const formats[] = {"text", "junit", "tap", "json", "html", NULL};
    const char *modes[MODE_COUNT + 1] = {NULL}, *level_words[LEVEL_COUNT + 1] = {NULL};
    memcpy(modes, mode_names, sizeof mode_names);
    char hyphenated[LEVEL_COUNT][MAX_CASE_NAME];
    for (size_t i = 0; i < LEVEL_COUNT; i++) {
        hyphenate(hyphenated[i], levels[i].name);
        level_words[i] = hyphenated[i];
    }
    run_options *run = &options->run;
    selection *cases = &run->cases;
    const command_option table[] = {
        OUTPUT_OPTION(&options->output),
        {.help = "Which cases (--filter, --mode, --require and --requirement may be repeated):"},
        {"require", "LEVEL", "Only a level, such as reads-canonical; exit 0 exactly when it is met",
         .choice_bits = &cases->levels, .words = level_words},
        {"mode", "MODE", "Only a mode, such as events, which the adapter must then have",
         .choice_bits = &cases->modes, .words = modes},
        {"filter", "PATTERN", "Only cases whose name holds PATTERN, which may use *, ? and a final $",
         .list = &cases->filters},
        {"requirement", "ID", "Only cases that cite a requirement, such as GRP-1",
         .list = &cases->requirements},
        {"vectors-only", NULL, "Leave out the generated cases", .flag = &cases->only_vectors},
        {"seed", "N", "Generate cases from N (default 1, or a new one for --fuzz)", .count = &cases->seed,
         .most = UINT64_MAX},
        {"fuzz", "TIME", "Run new generated and mutated inputs for TIME, or until one fails",
         .seconds = &run->fuzz_seconds},
        {"list", NULL, "List the cases, and run none", .flag = &options->lists},
        {"export", "FOLDER", "Save the generated cases as vectors, and run none",
         .text = &options->export_folder},
        {"replay", "FILE", "Run only this input, in the one --mode given", .text = &run->replay},
        {"pieces", "N", "Send the replayed input N bytes at a time", .count = &run->replay_piece_size,
         .least = 1, .most = LARGEST_PIECE},
        {.help = "How to run them:"},
        {"jobs", "N", "Run N at once (default: one for each CPU)", 'j', .count = &run->jobs, .least = 1,
         .most = MOST_JOBS},
        {"timeout", "TIME", "Time for a small case; large ones get more (default 10s)",
         .seconds = &run->program.seconds},
        {"fail-fast", NULL, "Stop at the first failure", .flag = &run->fails_fast},
        {"serve", NULL, "Keep the adapter running between cases, for a runtime that starts slowly",
         .flag = &run->program.serves},
        {"ignore-times", NULL, "Judge a version 1 writer by everything but its times",
         .flag = &run->ignores_times},
        {"progress", "TIME", "Time between progress lines in a log (default 15s; 0 for none)",
         .seconds = &run->progress_seconds},
        {.help = "Failures and reports:"},
        {"known-failures", "FILE", "Expect the cases in FILE to fail; a stale entry fails the run",
         .text = &run->known_failures},
        {"write-known-failures", "FILE", "List the cases that fail, for --known-failures",
         .text = &options->new_list},
        {"failures", "FOLDER", "Save failing inputs here (default tprof-failures)",
         .text = &run->failures_folder},
        {"shrink-time", "TIME", "Spend at most TIME shrinking failing inputs (default 10s)",
         .seconds = &run->shrink_seconds},
        {"format", "NAME", "text (the default), junit, tap, json or html", .choice = &options->format,
         .words = formats},
        {"name", "TEXT", "What reports call the implementation", .text = &run->name},
        {"compare", "REPORT", "Add a JSON report to the HTML matrix; ADAPTER is then optional",
         .list = &options->compared},
        {0}};
    const command_syntax syntax = {
        "-- ADAPTER [ARG...]",
        "Test a reader or a writer against the specification.\v"
        "ADAPTER is started with one more argument, the mode. It reads standard input, writes "
        "standard output, and exits 0 (done), 65 (rejected) or 77 (skipped). With -o, the text "
        "report still goes to standard output.",
        {table}};
    uint64_t new_seed = cases->seed = (uint64_t)(seconds_now() * 1e6);
    word_list command = parse_options(&syntax, argc, argv);
    if (cases->seed == new_seed && run->fuzz_seconds < 0)
        cases->seed = DEFAULT_SEED;
    run->fails_fast |= run->fuzz_seconds > 0;
    run->program.command = command.words;
    run->program.command_size = command.count;
    run->lists_failures = options->new_list != NULL;
    check_options(options, argv);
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
    int processors = usable_processors();
    conform_options options = {.run = {.program = {.seconds = DEFAULT_SECONDS},
                                       .fuzz_seconds = -1,
                                       .jobs = processors < MOST_JOBS ? (uint64_t)processors : MOST_JOBS,
                                       .progress_seconds = DEFAULT_PROGRESS_SECONDS,
                                       .failures_folder = "tprof-failures",
                                       .shrink_seconds = DEFAULT_SHRINK_SECONDS}};
    read_options(&options, argc, argv);
    output *out = output_open(options.output);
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
