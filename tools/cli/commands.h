/* The commands that work on captures. Each takes its own arguments, with "tprof NAME" first, and returns the
 * exit status. It describes its own options in a table, and names those that it shares with the others. */
#ifndef TOOLS_CLI_COMMANDS_H
#define TOOLS_CLI_COMMANDS_H

#include "tools/analysis/frames/frame_words.h"
#include "tools/base/options.h"
#include "tools/base/table.h"
#include "tools/formats/formats.h"

typedef int command(int argc, char **argv);
command run_dump, run_zones, run_vars, run_stats, run_tree, run_frames, run_diff, run_report;
command run_convert, run_encode, run_validate, run_recover;

enum shared_option {
    TAKES_FILES = 1,        /* FILE... and --input-format */
    TAKES_NO_FILE = 2,      /* there need not be any */
    TAKES_NATIVE_FILES = 4, /* they are in our own formats */
    TAKES_RANGE = 8,        /* --thread, --start, --end and --arg */
    TAKES_FORMAT = 16,      /* --format=text|csv|jsonl */
    TAKES_LISTING = 32,     /* --format, with the listings too */
    TAKES_OUTPUT = 64,      /* -o */
    TAKES_BY_SITE = 128,    /* --by-site */
    TAKES_PACE = 256        /* --idle and --budget, with `frames`; the caller frees the rule's list */
};

typedef struct command_line {
    const char *usage, *help;      /* as in a command_syntax */
    unsigned takes;                /* a set of shared_option */
    frame_rule *frames;            /* takes --frame and --level; or NULL */
    const command_option *options; /* or NULL */
} command_line;

typedef struct shared_options {
    capture_options capture;
    table_format format;
    const char *output; /* NULL if not given */
} shared_options;

shared_options parse_command_line(const command_line *line, int argc, char **argv);

/* Says that there are no frames, or what they are if that is a guess. Returns the exit status that this calls
 * for. */
int report_frame_choice(const frame_analysis *frames);

#endif
