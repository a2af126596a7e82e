#include "blame.h"

#include "conformance/cases/oracle.h"

static bool field_is(view line, unsigned index, const char *word)
{
    return views_are_equal(field_of(line, index), view_of_text(word));
}

/* Whether the number is what a narrow integer or a double makes of the right one. */
static bool is_narrowed(const difference *found)
{
    uint64_t expected = number_in(field_of(found->expected, found->field), 10);
    uint64_t actual = number_in(field_of(found->actual, found->field), 10);
    return ((expected ^ actual) & INT32_MAX) == 0 ? expected != actual : actual == (uint64_t)(double)expected;
}

/* Whether the stream has an event with that payload, which the reader may have mixed up with this one. */
static bool stream_has(const test_case *test, view kind, view payload)
{
    if (!is_in(test->mode, IN_ZONES | IN_VARS))
        return false;
    output events = {0};
    reference_output(MODE_EVENTS, test->input, &events);
    bool is_found = false;
    for (view rest = view_of(&events); rest.size > 0 && !is_found;) {
        view line = take_line(&rest);
        is_found = views_are_equal(field_of(line, 1), kind) && is_same_field(field_of(line, 2), payload);
    }
    free(events.buffer);
    return is_found;
}

static const char *blame_name(const test_case *test, const difference *found)
{
    view expected = field_of(found->expected, found->field), actual = field_of(found->actual, found->field);
    bool is_another =
        expected.size == 0 || actual.size == 0 || stream_has(test, view_of_text("info"), actual);
    bool is_shortened = view_starts_with(expected, actual);
    if (!is_another)
        return "INFO-4";
    return is_shortened ? NULL : "NAME-2"; /* a name that might be either shows nothing */
}

/* The field before the payload is its kind. */
static const char *blame_payload(const test_case *test, const difference *found)
{
    unsigned kind = found->field - 1;
    if (field_is(found->expected, kind, "info"))
        return "INFO-4";
    view payload = field_of(found->actual, found->field);
    bool is_float = field_is(found->expected, kind, "float");
    if (field_of(found->expected, found->field).size == 0 ||
        stream_has(test, field_of(found->actual, kind), payload))
        return NULL;
    uint32_t expected = (uint32_t)number_in(field_of(found->expected, found->field), is_float ? 16 : 10);
    uint32_t actual = (uint32_t)number_in(payload, is_float ? 16 : 10);
    if (actual != expected && actual == __builtin_bswap32(expected))
        return "VAL-3";
    return is_float ? "VAL-5" : "VAL-4";
}

static const char *blame_event(const test_case *test, const difference *found, unsigned time_field)
{
    if (found->field == time_field + 2)
        return blame_payload(test, found);
    if (found->field != time_field)
        return NULL;
    if (is_narrowed(found))
        return "TIME-2";
    if (test->mode != MODE_EVENTS)
        return NULL;
    return field_is(found->expected, 1, "checkpoint") ? "CKPT-3" : "GAP-3";
}

static const char *blame_zone(const test_case *test, const difference *found)
{
    enum { LEVEL = 2, DURATION = 4, NAME };
    if (found->last_field <= LEVEL)
        return "ZONE-2";
    if (found->field > LEVEL && found->last_field <= DURATION)
        return is_narrowed(found) ? "TIME-2" : NULL;
    return found->field == NAME ? blame_name(test, found) : NULL;
}

static const char *blame_line2(const test_case *test, const difference *found)
{
    enum { TIME = 1, KIND, NAME, LINE = 5 };
    bool is_reader = test->mode == MODE_EVENTS2;
    if (field_is(found->expected, 0, "header"))
        return is_reader ? "HEAD-1" : NULL;
    if (found->field != found->last_field)
        return NULL;
    if (found->field <= TIME)
        return !is_reader ? NULL : found->field < TIME ? "OPEN-1" : is_narrowed(found) ? "EVENT-7" : NULL;
    if (found->field == KIND)
        return is_reader && field_is(found->expected, KIND, "heartbeat") &&
                       field_is(found->actual, KIND, "zone_end")
                   ? "OPEN-6"
                   : "EVENT-8";
    /* A wrong name may be a changed text or another site. */
    bool has_name = field_of(found->expected, LINE).size > 0;
    return has_name && found->field <= LINE ? NULL : "EVENT-8";
}

const char *blame_difference(const test_case *test, const difference *found)
{
    if (test->mode == MODE_EVENTS2 && found->expected.bytes == NULL)
        return field_is(found->actual, 0, "end") ? "DONE-3" : NULL;
    if (!found->has_as_many_lines)
        return NULL; /* the two lines may be those of different events */
    if (is_in(test->mode, IN_VERSION2))
        return blame_line2(test, found);
    if (test->mode == MODE_ZONES)
        return blame_zone(test, found);
    if (found->last_field != found->field)
        return NULL;
    switch (test->mode) {
    case MODE_VARS:
        return found->field == 1   ? blame_name(test, found)
               : found->field == 3 ? blame_payload(test, found)
                                   : NULL;
    case MODE_THREADS:
    case MODE_WRITE_THREADS:
        return found->field == 0 ? "MT-7" : blame_event(test, found, 1);
    case MODE_SEEK:
        return NULL;
    default:
        return blame_event(test, found, 0);
    }
}
