#include "cases.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <xxhash.h>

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

const level *level_of(const test_case *test)
{
    const level *found = levels;
    while (found->mode != test->mode || (found->classes >> test->class & 1) == 0)
        found++;
    return found;
}

view input_body(adapter_mode mode, view input)
{
    if (is_in(mode, WITH_FIRST_LINE))
        take_until(&input, '\n');
    return input;
}

uint64_t digest_of(const test_case *test)
{
    char head[2 * MAX_CASE_NAME];
    snprintf(head, sizeof head, "%s %zu %d %s %" PRIu64 " %d %d", test->name, test->piece_size, test->class,
             test->fault != NULL ? test->fault->name : "", test->fault_offset, test->may_refuse,
             test->may_skip != NULL);
    uint64_t digest = XXH3_64bits(head, strlen(head));
    digest = XXH3_64bits_withSeed(test->input.bytes, test->input.size, digest);
    return XXH3_64bits_withSeed(test->expected.bytes, test->expected.size, digest);
}

/* A stream's vector cites the requirements of three modes at once, and a tolerated one also cites the
 * rule that its writer broke. A pass must count only towards what the mode exercises. */
static bool can_show(adapter_mode mode, const char *id)
{
    static const struct {
        const char *prefix;
        unsigned modes;
    } limits[] = {
        {"GAP-1", IN_WRITERS},      {"INFO-1", IN_WRITERS},         {"INFO-2", IN_WRITERS},
        {"INFO-3", IN_WRITERS},     {"NAME-1", IN_WRITERS},         {"ZONE-1", IN_WRITERS},
        {"CKPT-4", IN_WRITERS},     {"NAME-2", IN_ZONES | IN_VARS}, {"ZONE-", IN_ZONES},
        {"VAR-", IN_VARS},          {"VAL-4", ~(unsigned)IN_ZONES}, {"VAL-5", ~(unsigned)IN_ZONES},
        {"MT-5", IN_WRITE_THREADS}, {"MT-6", IN_WRITE_THREADS},     {"OPEN-7", IN_WRITE2},
        {"DONE-4", IN_WRITE2},      {"EVENT-9", IN_EVENTS2},
    };
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (strncmp(id, limits[i].prefix, strlen(limits[i].prefix)) == 0)
            return is_in(mode, limits[i].modes);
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
