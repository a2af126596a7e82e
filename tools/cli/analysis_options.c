#include "analysis_options.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_SUGGESTIONS = 8 };

error_t parse_frame_option(frame_rule *rule, int key, const char *argument)
{
    if (key == KEY_FRAME)
        rule->name = argument;
    else if (key == KEY_LEVEL)
        rule->level = (size_t)count_argument("--level", argument, 1, MAX_DEPTH);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

void report_no_frames(const frame_rule *rule, const name_text *suggested, size_t count)
{
    output line = {0};
    output_text(&line, "no frames: no zone");
    if (rule->level != 0)
        output_format(&line, rule->name != NULL ? " at level %zu" : " is at level %zu", rule->level);
    if (rule->name != NULL || rule->level == 0)
        output_format(&line, " is named '%s'", rule->name != NULL ? rule->name : DEFAULT_FRAME_NAME);
    output_text(&line, "; choose them with --frame=NAME or --level=N");
    for (size_t i = 0; i < count && i < MOST_SUGGESTIONS; i++)
        output_format(&line, "%s'%.60s'", i == 0 ? ". At the top level are " : ", ", suggested[i].bytes);
    if (count > MOST_SUGGESTIONS)
        output_format(&line, " and %zu more", count - MOST_SUGGESTIONS);
    message("%.*s", (int)line.used, line.buffer);
    free(line.buffer);
}

double percent_argument(const char *option, const char *text, double most)
{
    char *end;
    double percent = strtod(text, &end);
    bool is_number = end > text && (isdigit((unsigned char)*text) || *text == '.');
    if (!is_number || end[*end == '%'] != '\0' || percent > most)
        die("%s: '%s' is not a percentage from 0 to %.0f", option, text, most);
    return percent;
}
