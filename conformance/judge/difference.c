#include "judge.h"

#include <ctype.h>

/* Hex may be in upper case in `actual`. */
static bool is_same_field(view expected, view actual)
{
    if (expected.size != actual.size)
        return false;
    if (view_starts_with(actual, expected))
        return true;
    for (size_t i = 0; i < expected.size; i++)
        if (!isxdigit(expected.bytes[i]) || tolower(actual.bytes[i]) != expected.bytes[i])
            return false;
    return true;
}

static bool is_same_line(view expected, view actual, unsigned ignored)
{
    bool ends_in_tab = expected.size > 0 && expected.bytes[expected.size - 1] == '\t';
    if (!ends_in_tab && actual.size > 0 && actual.bytes[actual.size - 1] == '\t')
        return false;
    for (unsigned field = 0; expected.size > 0; field++) {
        view wanted = take_until(&expected, '\t'), got = take_until(&actual, '\t');
        if (!is_same_field(wanted, got) && (ignored >> field & 1) == 0)
            return false;
    }
    return actual.size == 0;
}

difference compare_listings(view expected, view actual, unsigned ignored)
{
    if (views_are_equal(expected, actual))
        return (difference){0};
    for (size_t line = 1; expected.size > 0 || actual.size > 0; line++) {
        difference found = {.line = line};
        if (expected.size > 0)
            found.expected = take_line(&expected);
        if (actual.size > 0)
            found.actual = take_line(&actual);
        if (found.expected.bytes == NULL || found.actual.bytes == NULL ||
            !is_same_line(found.expected, found.actual, ignored))
            return found;
    }
    return (difference){0};
}

bool is_malformed(adapter_mode mode, view line)
{
    size_t fields = 1;
    for (size_t i = 0; i < line.size; i++)
        fields += line.bytes[i] == '\t';
    /* The tab before an empty last field may be missing. */
    return fields > facts_of[mode].most_fields || fields + 1 < facts_of[mode].fewest_fields ||
           memchr(line.bytes, ' ', line.size) != NULL;
}
