#include "judge.h"

#include <stdarg.h>

const char *const outcome_names[OUTCOME_COUNT] = {
    "not run",         "pass",       "skip",  "wrong result", "wrong acceptance",
    "wrong rejection", "wrong skip", "crash", "time-out",     "flood"};

verdict fail(outcome result, const char *broken, const char *format, ...)
{
    verdict made = {.outcome = result, .requirement = broken};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.summary, sizeof made.summary, format, arguments);
    va_end(arguments);
    return made;
}

/* Tabs are spelt out, since spaces in their place are a common mistake. */
void quote_line(char *into, size_t room, view line, size_t column)
{
    enum { SHOWN = 80, BEFORE = 50 };
    output text = {0};
    size_t start = column > SHOWN - 10 ? column - BEFORE : 0;
    if (line.bytes == NULL) {
        snprintf(into, room, "(no more lines)");
        return;
    }
    output_text(&text, start > 0 ? "..." : "");
    for (size_t i = start; i < line.size && text.used < SHOWN; i++) {
        if (line.bytes[i] == '\t')
            output_text(&text, "\\t");
        else
            output_escaped(&text, line.bytes + i, 1, ESCAPE_NAME);
        if (text.used >= SHOWN && i + 1 < line.size)
            output_text(&text, "...");
    }
    snprintf(into, room, "%s", as_string(&text));
    free(text.buffer);
}

verdict with_lines(verdict made, const difference *found)
{
    bool has_both = found->expected.bytes != NULL && found->actual.bytes != NULL;
    size_t column = has_both ? common_start(found->expected, found->actual) : 0;
    made.line = found->line;
    quote_line(made.expected_line, sizeof made.expected_line, found->expected, column);
    quote_line(made.actual_line, sizeof made.actual_line, found->actual, column);
    return made;
}
