#include "difference.h"

#include <ctype.h>
#include <stdlib.h>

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

static bool is_same_line(view expected, view actual, unsigned first_field, unsigned *field)
{
    bool ends_in_tab = expected.size > 0 && expected.bytes[expected.size - 1] == '\t';
    bool has_spare_tab = !ends_in_tab && actual.size > 0 && actual.bytes[actual.size - 1] == '\t';
    for (*field = 0; expected.size > 0; ++*field) {
        view wanted = take_until(&expected, '\t');
        if (!is_same_field(wanted, take_until(&actual, '\t')) && *field >= first_field)
            return false;
    }
    return actual.size == 0 && !has_spare_tab;
}

difference compare_listings(view expected, view actual, unsigned first_field)
{
    if (expected.size == actual.size && view_starts_with(actual, expected))
        return (difference){0};
    for (size_t line = 1; expected.size > 0 || actual.size > 0; line++) {
        difference found = {.line = line};
        if (expected.size > 0)
            found.expected = take_line(&expected);
        if (actual.size > 0)
            found.actual = take_line(&actual);
        if (found.expected.bytes == NULL || found.actual.bytes == NULL ||
            !is_same_line(found.expected, found.actual, first_field, &found.field))
            return found;
    }
    return (difference){0};
}

static view field_of(view line, unsigned index)
{
    for (; index > 0; index--)
        take_until(&line, '\t');
    return take_until(&line, '\t');
}

static bool field_is(view line, unsigned index, const char *word)
{
    view field = field_of(line, index);
    return field.size == strlen(word) && memcmp(field.bytes, word, field.size) == 0;
}

/* A time that 31 bits hold goes wrong for other reasons than a narrow type. */
static const char *blame_time(view line, unsigned index, const char *otherwise)
{
    return strtoull((const char *)field_of(line, index).bytes, NULL, 10) > INT32_MAX ? "TIME-2" : otherwise;
}

static const char *blame_payload(view line, unsigned kind_index)
{
    if (field_is(line, kind_index, "float"))
        return "VAL-5";
    if (field_is(line, kind_index, "int") || field_is(line, kind_index, "uint"))
        return "VAL-4";
    return field_is(line, kind_index, "info") ? "INFO-4" : NULL;
}

static const char *blame_event(view line, unsigned field)
{
    if (field == 0)
        return blame_time(line, 0, field_is(line, 1, "checkpoint") ? "CKPT-3" : "GAP-3");
    return field == 2 ? blame_payload(line, 1) : NULL;
}

static const char *blame_zone(const difference *found)
{
    if (found->field <= 2)
        return "ZONE-2";
    if (found->field <= 4)
        return blame_time(found->expected, found->field, "ZONE-3");
    return field_of(found->expected, 5).size == 0 || field_of(found->actual, 5).size == 0 ? "NAME-2"
                                                                                          : "INFO-4";
}

const char *blame_difference(adapter_mode mode, const difference *found)
{
    view line = found->expected;
    if (line.bytes == NULL || found->actual.bytes == NULL)
        return NULL;
    switch (mode) {
    case MODE_ZONES:
        return blame_zone(found);
    case MODE_VARS:
        return found->field >= 2 ? blame_payload(line, 2) : NULL;
    case MODE_THREADS:
        take_until(&line, '\t');
        return found->field == 0 ? "MT-7" : found->field == 1 ? "MT-8" : blame_event(line, found->field - 1);
    case MODE_WRITE:
        return found->field == 0 ? blame_time(line, 0, NULL) : blame_event(line, found->field);
    case MODE_EVENTS:
        return blame_event(line, found->field);
    default:
        return NULL;
    }
}
