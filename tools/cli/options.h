/* The options that commands share, as children of each command's argp parser. */
#ifndef TOOLS_CLI_OPTIONS_H
#define TOOLS_CLI_OPTIONS_H

#include "tools/base/table.h"
#include "tools/capture/capture.h"

#include <argp.h>

typedef enum shared_option {
    TAKES_FILES = 1,           /* FILE..., --input-format and --arg */
    TAKES_RANGE = 2,           /* --thread, --start and --end */
    TAKES_FORMAT = 4,          /* --format=text|csv|jsonl */
    TAKES_LISTING = 8,         /* --format, with listing too */
    TAKES_OUTPUT = 16,         /* -o */
    TAKES_FILES_TO_JUDGE = 32, /* TAKES_FILES without --arg */
    TAKES_NATIVE_FILES = 64,   /* the same, in our own formats */
    TAKES_NO_FILE = 128        /* with TAKES_FILES: there need not be any */
} shared_option;

typedef struct shared_options {
    capture_options capture;
    table_format format;
    const char *output; /* NULL if not given */
    bool needs_file;
} shared_options;

/* Keys of a command's own long options start here. */
enum { FIRST_OWN_KEY = 0x200 };

/* Parses the command line, or ends the command. `own` describes the command, and may have options
 * and a parser of its own, which gets `own_input`. `taken` is a set of shared_option. */
shared_options parse_command_line(const struct argp *own, void *own_input, unsigned taken, int argc,
                                  char **argv);

/* Each parses an option's argument, or ends the command with a message that names `option`. */
uint64_t time_argument(const char *option, const char *text);
uint64_t count_argument(const char *option, const char *text, uint64_t least, uint64_t most);

/* The index of `text` among `words`, which NULL ends. */
size_t word_argument(const char *option, const char *text, const char *const *words);

#endif
