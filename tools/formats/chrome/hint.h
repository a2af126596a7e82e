/* Counts the arguments that are left out, and names the keys that --arg is likeliest to be wanted for. */
#ifndef TOOLS_FORMATS_CHROME_HINT_H
#define TOOLS_FORMATS_CHROME_HINT_H

#include "arguments.h"
#include "tools/base/names.h"

/* A zeroed one is empty. */
typedef struct argument_hint {
    uint64_t count;
    name_table keys;
    struct key_use *uses;
    size_t use_count, use_capacity;
} argument_hint;

void hint_take(argument_hint *hint, chrome_argument left_out);

/* Counts the loss, and frees the hint. */
void hint_finish(argument_hint *hint);

#endif
