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

unsigned fields_in_listing(adapter_mode mode)
{
    static const uint8_t counts[MODE_COUNT] = {
        [MODE_EVENTS] = 3, [MODE_ZONES] = 6, [MODE_VARS] = 4, [MODE_THREADS] = 4, [MODE_SEEK] = 5};
    return counts[mode];
}

bool is_malformed(adapter_mode mode, view line)
{
    size_t fields = 1;
    for (size_t i = 0; i < line.size; i++)
        fields += line.bytes[i] == '\t';
    /* The tab before an empty last field may be missing. */
    return fields > fields_in_listing(mode) || fields + 1 < fields_in_listing(mode) ||
           memchr(line.bytes, ' ', line.size) != NULL;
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

static uint32_t bits_in(view field, int base)
{
    char text[24] = "";
    memcpy(text, field.bytes, field.size < sizeof text ? field.size : sizeof text - 1);
    return (uint32_t)strtoll(text, NULL, base);
}

static const char *blame_payload(const difference *found, unsigned kind_index)
{
    view line = found->expected;
    bool is_float = field_is(line, kind_index, "float");
    if (!is_float && !field_is(line, kind_index, "int") && !field_is(line, kind_index, "uint"))
        return field_is(line, kind_index, "info") ? "INFO-4" : NULL;
    uint32_t expected = bits_in(field_of(line, kind_index + 1), is_float ? 16 : 10);
    uint32_t actual = bits_in(field_of(found->actual, kind_index + 1), is_float ? 16 : 10);
    if (actual != expected && actual == __builtin_bswap32(expected))
        return "VAL-3";
    return is_float ? "VAL-5" : "VAL-4";
}

static const char *blame_event(const difference *found, unsigned time_index)
{
    view line = found->expected;
    if (found->field == time_index)
        return blame_time(line, time_index,
                          field_is(line, time_index + 1, "checkpoint") ? "CKPT-3" : "GAP-3");
    return found->field == time_index + 2 ? blame_payload(found, time_index + 1) : NULL;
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
        return found->field >= 2 ? blame_payload(found, 2) : NULL;
    case MODE_THREADS:
        return found->field == 0 ? "MT-7" : found->field == 1 ? "MT-8" : blame_event(found, 1);
    case MODE_WRITE:
        return found->field == 0 ? blame_time(line, 0, NULL) : blame_event(found, 0);
    case MODE_EVENTS:
        return blame_event(found, 0);
    default:
        return NULL;
    }
}
