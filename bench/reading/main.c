/* Gives the harness the cases that cases.py has under this program's name, and has that run each trial. */
#include "bench/measure.h"

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MOST_CASES = 1024, LONGEST_WORD = 64 };

#define WORD "%63s"

typedef struct scripted_case {
    char name[LONGEST_WORD], unit[LONGEST_WORD], baseline[LONGEST_WORD];
    char figures[BENCH_MAX_FIGURES][LONGEST_WORD];
} scripted_case;

static FILE *script;

static void start_script(char *program)
{
    int ends[2];
    bench_require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0, "cannot make a socket");
    if (fork() == 0) {
        dup2(ends[1], STDIN_FILENO);
        dup2(ends[1], STDOUT_FILENO);
        execlp("python3", "python3", "-B", "-m", "bench.reading", program, (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    close(ends[1]);
    script = fdopen(ends[0], "r");
}

static void next_word(char word[LONGEST_WORD])
{
    bench_require(fscanf(script, WORD, word) == 1,
                  "the script failed; it needs python3, and the repository's root");
}

static double next_number(void)
{
    char word[LONGEST_WORD];
    next_word(word);
    return strtod(word, NULL);
}

static void run_trial(bench_trial *trial, void *context)
{
    scripted_case *of = context;
    dprintf(fileno(script), "%s %d\n", of->name, bench_is_quick);
    double ns = next_number();
    bench_add(trial, ns, next_number());
    for (size_t i = 0, count = (size_t)next_number(); i < count; i++) {
        next_word(of->figures[i]);
        bench_figure(trial, of->figures[i], next_number());
    }
}

int main(int argc, char **argv)
{
    static scripted_case scripted[MOST_CASES];
    static bench_case cases[MOST_CASES];
    start_script(argv[0]);
    size_t count = (size_t)next_number();
    bench_require(count <= MOST_CASES, "too many cases");
    for (size_t i = 0; i < count; i++) {
        scripted_case *of = &scripted[i];
        next_word(of->name);
        next_word(of->unit);
        next_word(of->baseline);
        cases[i] = (bench_case){of->name, of->unit, run_trial, of,
                                .baseline = strcmp(of->baseline, "-") != 0 ? of->baseline : NULL};
        cases[i].max_ratio = next_number();
        cases[i].min_speedup = next_number();
        cases[i].max_trials = (unsigned)next_number();
    }
    const char *name = basename(argv[0]);
    const char *title = strcmp(name, "foreign") == 0   ? "Foreign formats"
                        : strcmp(name, "scaling") == 0 ? "Scaling"
                                                       : "Reading";
    return bench_main(argc, argv, title, cases, count);
}
