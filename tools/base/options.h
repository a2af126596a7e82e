/* A command line, described as a table and parsed by argp, which also gives --help.
 *
 *     const command_option own[] = {{"top", "N", "Only the first N", .count = &top, .least = 1, .most = 99},
 *                                   {"wide", NULL, "Show every figure", .flag = &is_wide},
 *                                   {0}};
 *     word_list files = parse_options(&(command_syntax){"FILE...", "Sum up.", {own}}, argc, argv);
 *
 * A wrong option ends the command, with a message that names it. */
#ifndef TOOLS_BASE_OPTIONS_H
#define TOOLS_BASE_OPTIONS_H

#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct word_list {
    char **words;
    size_t count, capacity;
} word_list;

/* With only `help`, it is a heading. With none, it ends its table. */
typedef struct command_option {
    const char *name;
    const char *argument; /* what the help calls it; NULL for a flag */
    const char *help;
    char letter;

    /* One of these takes the option. */
    bool *flag;
    const char **text;
    word_list *list;                /* of each that is given; the caller frees its `words` */
    uint64_t *time;                 /* in nanoseconds */
    double *seconds;                /* a time, or a bare number as for timeout(1) */
    double *percent;                /* from 0 to `most` */
    uint64_t *count;                /* from `least` to `most` */
    unsigned *choice, *choice_bits; /* the index among `words`; or a bit for each that is given */

    uint64_t least, most;
    const char *const *words; /* NULL ends them */
} command_option;

/* For a `choice` that has no default. */
#define NO_CHOICE UINT_MAX

/* clang-format off */
#define OUTPUT_OPTION(path) {"output", "OUT", "Write to OUT; - is standard output", 'o', .text = (path)}
/* clang-format on */

enum { MOST_OPTION_TABLES = 8 };

typedef struct command_syntax {
    const char *usage;
    const char *help;                                 /* what follows a \v goes below the options */
    const command_option *tables[MOST_OPTION_TABLES]; /* any may be NULL */
} command_syntax;

/* Returns the arguments that are not options, which lie in `argv`. */
word_list parse_options(const command_syntax *syntax, int argc, char **argv);

/* Ends the command as a wrong option does. */
_Noreturn void refuse_usage(char **argv, const char *cause);

/* A number from 0 to `most`, with or without a percent sign, or the end of the command. */
double percent_argument(const char *name, const char *text, uint64_t most);

/* The default for work on several threads. */
static inline int usable_processors(void)
{
    cpu_set_t usable;
    return sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : 1;
}

#endif
