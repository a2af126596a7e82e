#include "case.h"

#include "tools/base/memory.h"

#include <stdarg.h>
#include <stdlib.h>

const char *const level_names[LEVEL_COUNT] = {
    "reads canonical", "reads tolerated", "rejects invalid", "zones",
    "variables",       "writes",          "threads",         "seek"};

void free_case_store(case_store *store)
{
    free(store->input.buffer);
    free(store->expected.buffer);
}

void name_case(test_case *test, adapter_mode mode, const char *format, ...)
{
    *test = (test_case){.mode = mode};
    size_t used = (size_t)snprintf(test->name, sizeof test->name, "%s:", mode_names[mode]);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(test->name + used, sizeof test->name - used, format, arguments);
    va_end(arguments);
}

/* The events mode has a level for each class, and each other mode has one level. */
conformance_level level_of(const test_case *test)
{
    return (conformance_level)(test->mode == MODE_EVENTS ? test->class : LEVEL_REJECTS_INVALID + test->mode);
}

adapter_mode mode_of_level(conformance_level level)
{
    return level <= LEVEL_REJECTS_INVALID ? MODE_EVENTS : (adapter_mode)(level - LEVEL_REJECTS_INVALID);
}

/* A stream's vector cites the requirements of three modes at once, and a tolerated one also cites the
 * rule that its writer broke. A pass must count only towards what the mode exercises. */
static bool can_show(adapter_mode mode, const char *id)
{
    static const struct {
        const char *prefix;
        unsigned modes;
    } limits[] = {
        {"GAP-1", 1 << MODE_WRITE},
        {"INFO-1", 1 << MODE_WRITE},
        {"INFO-2", 1 << MODE_WRITE},
        {"INFO-3", 1 << MODE_WRITE},
        {"NAME-1", 1 << MODE_WRITE},
        {"ZONE-1", 1 << MODE_WRITE},
        {"CKPT-4", 1 << MODE_WRITE},
        {"NAME-2", 1 << MODE_ZONES | 1 << MODE_VARS},
        {"ZONE-", 1 << MODE_ZONES},
        {"VAR-", 1 << MODE_VARS},
        {"VAL-4", ~(1U << MODE_ZONES)},
        {"VAL-5", ~(1U << MODE_ZONES)},
        {"MT-5", 0},
        {"MT-6", 0},
    };
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (strncmp(id, limits[i].prefix, strlen(limits[i].prefix)) == 0)
            return limits[i].modes >> mode & 1;
    return true;
}

bool cites(const test_case *test, const char *id)
{
    for (size_t i = 0; i < test->requirement_count; i++)
        if (strcmp(id, test->requirements[i]) == 0)
            return true;
    return false;
}

void cite(test_case *test, const char *id)
{
    if (*id != '\0' && test->requirement_count < MAX_CITED && can_show(test->mode, id) && !cites(test, id))
        test->requirements[test->requirement_count++] = id;
}

const char *level_requirement(const test_case *test)
{
    static const char *const by_class[] = {"CLASS-1", "CLASS-2", "CLASS-3"};
    static const char *const by_mode[MODE_COUNT] = {NULL, "ZONE-3", "VAR-1", "WRITE-1", "MT-8", "SEEK-1"};
    if (test->class == CLASS_INVALID && test->mode == MODE_WRITE)
        return "WRITE-2";
    return test->class == CLASS_INVALID || test->mode == MODE_EVENTS ? by_class[test->class]
                                                                     : by_mode[test->mode];
}
