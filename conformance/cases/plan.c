#include "plan.h"

planned_case *plan_case(plan *whole)
{
    APPEND(whole->cases, whole->count, whole->capacity, (planned_case){0});
    return &whole->cases[whole->count - 1];
}

void number_case(planned_case *planned, size_t number)
{
    test_case *test = &planned->test;
    snprintf(test->name, sizeof test->name, "%s:%s-%zu", mode_names[test->mode], planned->origin->name,
             number);
    test->reason = planned->origin->reason;
    planned->number = number;
    planned->is_seeded = strstr(test->name, "large/") == NULL;
}

static void plan_family(plan *whole, const family *origin, unsigned modes)
{
    for (size_t number = 0; number < origin->count; number++) {
        for (adapter_mode mode = 0; mode < MODE_COUNT; mode++) {
            if (!is_in(mode, origin->modes & modes))
                continue;
            planned_case *added = plan_case(whole);
            *added = (planned_case){.test.mode = mode, .origin = origin};
            number_case(added, number);
        }
    }
}

void plan_modes(plan *whole, unsigned modes)
{
    const vector_set *vectors = golden_vectors();
    for (size_t i = 0; i < vectors->case_count; i++)
        if (is_in(vectors->cases[i].mode, modes))
            *plan_case(whole) = (planned_case){.test = vectors->cases[i], .is_built = true};
    const family *groups[] = {seeded_families(), large_families(), seeded_families2(), large_families2()};
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        for (const family *origin = groups[i]; origin->name != NULL; origin++)
            plan_family(whole, origin, modes);
}

/* From the seed and the name alone, so that a filter or another family changes no case. */
static choices source_for(const test_case *test, uint64_t seed)
{
    choices source = choices_from_seed(seed);
    for (const char *letter = strchr(test->name, ':'); *letter != '\0'; letter++)
        source = choices_from_seed(choose_below(&source, UINT64_MAX) + (uint8_t)*letter);
    return source;
}

void build_case(planned_case *planned, uint64_t seed, case_store *store)
{
    if (planned->origin == NULL)
        return;
    test_case *test = &planned->test;
    store->input.used = 0;
    choices source = source_for(test, planned->is_seeded ? seed : DEFAULT_SEED);
    order wanted = {test->mode, planned->number, source, &store->input, 0};
    planned->origin->make(&wanted);
    planned->is_built = true;
    planned->seed = seed;
    test->piece_size = wanted.piece_size;
    if (!derive_expectation(test, store))
        die("%s: the generator made an input that the annex forbids; please report this", test->name);
    if (planned->origin->requirement != NULL)
        cite(test, planned->origin->requirement);
}
