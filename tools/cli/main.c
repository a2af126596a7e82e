#include "commands.h"

#include "conformance/command.h"

#include <tprof/tprof.h>

#include <signal.h>
#include <stdio.h>

static const struct {
    const char *name;
    command *run;
    const char *summary;
} commands[] = {
    {"dump", run_dump, "list the events, or explain the bytes"},
    {"zones", run_zones, "list the zones"},
    {"vars", run_vars, "list the variables"},

    {"stats", run_stats, "sum up each zone name, thread and variable"},
    {"tree", run_tree, "merge the zones by path"},
    {"frames", run_frames, "show which frames were slow, and why"},
    {"diff", run_diff, "compare runs, and fail on a regression"},
    {"report", run_report, "show a capture as one HTML page"},

    {"convert", run_convert, "write another format; merge, split or cut"},
    {"encode", run_encode, "turn an events listing into a stream"},
    {"validate", run_validate, "classify a file, and name each rule that it breaks"},
    {"recover", run_recover, "save what is intact in a damaged file"},
    {"conform", run_conform, "test a reader or a writer against the specification"},
};

static int print_version(void)
{
    output_text(standard_output(), "tprof " TPROF_VERSION "\n");
    return EXIT_FINE;
}

static int run_command(int argc, char **argv)
{
    if (strcmp(argv[0], "--version") == 0)
        return print_version();
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(argv[0], commands[i].name) == 0) {
            static char title[32];
            snprintf(title, sizeof title, "tprof %s", argv[0]);
            argv[0] = title;
            return commands[i].run(argc, argv);
        }
    }
    die("there is no command '%s'; 'tprof --help' lists them", argv[0]);
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

static int print_help(int argc, char **argv)
{
    if (argc > 1 && !asks_for_help(argv[1]))
        return run_command(2, (char *[]){argv[1], "--help", NULL});
    output *out = standard_output();
    output_text(out, "Usage: tprof COMMAND [OPTION...] FILE...\n"
                     "Read, check and analyse captures in the Tharsis.prof byte format.\n\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        output_format(out, "  %-10s%s\n", commands[i].name, commands[i].summary);
    output_text(out, "\n'tprof COMMAND --help' gives a command's options. A FILE of - is standard input.\n"
                     "Exit status: 0 fine; 1 the input, or the implementation under test, is at fault;\n"
                     "2 wrong usage, an I/O error or no memory.\n");
    return EXIT_FINE;
}

int main(int argc, char **argv)
{
    /* These would leave temporary files behind, so they are met as errors of write. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (argc < 2)
        die("a command is needed; 'tprof --help' lists them");
    output *out = standard_output();
    int status = (asks_for_help(argv[1]) ? print_help : run_command)(argc - 1, argv + 1);
    output_flush(out);
    report_losses();
    return status;
}
