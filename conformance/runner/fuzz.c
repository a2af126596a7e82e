/* The inputs of --fuzz. Each comes from a seeded family or a vector, and many are then mutated. */
#include "shrink.h"

#include "conformance/generator/v1/author.h"
#include "conformance/generator/v2/generator.h"

#include <assert.h>

/* Inputs at the limits are large, so each is sent once early on, and after that only now and then. */
enum { EARLY_LIMIT_STEP = 4, LATE_LIMIT_ODDS = 100, VECTOR_ODDS = 3, PIECES_ODDS = 50, MOST_MUTATIONS = 4 };

static bool is_limit(const family *origin)
{
    return strstr(origin->name, "/limit") != NULL;
}

/* Each that qualifies is equally likely. NULL if there is none. */
static const family *choose_family(order *wanted, bool wants_limit)
{
    const family *chosen = NULL;
    const family *origin = is_in(wanted->mode, IN_VERSION2) ? seeded_families2() : seeded_families();
    for (uint64_t count = 0; origin->name != NULL; origin++)
        if (is_in(wanted->mode, origin->modes) && is_limit(origin) == wants_limit &&
            choose_one_in(&wanted->source, ++count))
            chosen = origin;
    return chosen;
}

/* False if the mode has none. */
static bool copy_vector(order *wanted)
{
    const vector_set *vectors = golden_vectors();
    for (size_t tries = 0; tries < 100; tries++) {
        const test_case *test = &vectors->cases[choose_below(&wanted->source, vectors->case_count)];
        if (test->mode == wanted->mode) {
            output_bytes(wanted->input, test->input.bytes, test->input.size);
            return true;
        }
    }
    return false;
}

/* Removes a chunk, an event or a request, or puts another in its place. Sizes and checksums follow. */
static void mutate_parts(order *wanted)
{
    choices *source = &wanted->source;
    output original = *wanted->input;
    part_list list = {0};
    part_kind kind =
        is_in(wanted->mode, IN_WRITERS) ? PART_EVENT : (part_kind)choose_below(source, PART_AFTER_FAULT);
    list_parts(wanted->mode, view_of(&original), kind, &list);
    if (list.count > 0) {
        part old = list.parts[choose_below(source, list.count)],
             other = list.parts[choose_below(source, list.count)];
        bool fits = other.end - other.start <= old.end - old.start && kind != PART_OUTER;
        splice edit = {old.start,
                       old.end - old.start,
                       {view_of(&original).bytes + other.start, fits ? other.end - other.start : 0}};
        *wanted->input = (output){0};
        apply_splices(wanted->mode, view_of(&original), &edit, 1, wanted->input);
        free(original.buffer);
    }
    free(list.parts);
}

static void mutate_bytes(order *wanted)
{
    page bytes = {(uint8_t *)wanted->input->buffer, wanted->input->used, wanted->input->used, false};
    if (wanted->mode == MODE_EVENTS2 && bytes.size > 0) {
        damage_file2(&wanted->source, bytes.bytes, bytes.size);
        mend_checksums2(bytes.bytes, bytes.size);
    } else {
        damage_bytes(&wanted->source, &bytes);
    }
    wanted->input->used = bytes.size;
}

static void make_input(order *wanted)
{
    choices *source = &wanted->source;
    const family *limits = choose_family(wanted, true);
    size_t turn = wanted->number / EARLY_LIMIT_STEP;
    if (limits != NULL && turn < limits->count && wanted->number % EARLY_LIMIT_STEP == 0) {
        wanted->number = turn;
        limits->make(wanted);
        return;
    }
    if (!choose_one_in(source, VECTOR_ODDS) || !copy_vector(wanted)) {
        bool is_at_limit = limits != NULL && choose_one_in(source, LATE_LIMIT_ODDS);
        const family *origin = is_at_limit ? limits : choose_family(wanted, false);
        assert(origin != NULL); /* every mode has a seeded family */
        /* The first limits are the deep ones, which cost little and have the most ways to go wrong. */
        bool is_deep = is_at_limit && choose_one_in(source, 2);
        wanted->number = (size_t)choose_below(source, is_deep ? 1 + origin->count / 16 : origin->count);
        origin->make(wanted);
        wanted->piece_size *= choose_one_in(source, PIECES_ODDS); /* as they are slow to send */
    }
    /* The annex promises more of these modes' inputs than a mutation would keep. */
    if (is_in(wanted->mode, WITH_FIRST_LINE) || choose_one_in(source, 2))
        return;
    for (uint64_t count = 1 + choose_below(source, MOST_MUTATIONS); count > 0; count--)
        (is_in(wanted->mode, IN_WRITERS) || choose_one_in(source, 2) ? mutate_parts : mutate_bytes)(wanted);
}

static const family fuzzed = {"fuzz/input", make_input, IN_ALL_MODES, 0, "A generated or mutated input.",
                              NULL};

/* The plan holds only the latest round of cases, whose places the next round takes. */
void fuzz(worker_pool *pool)
{
    enum { ROUND_SIZE = 512 };
    suite_run *run = pool->run;
    unsigned modes =
        run->options->cases.modes != 0 ? run->options->cases.modes : IN_ALL_MODES & ~pool->absent_modes;
    size_t next_numbers[MODE_COUNT] = {0};
    run->plan.count = 0;
    for (adapter_mode mode = 0; run->plan.count < ROUND_SIZE; mode = (mode + 1) % MODE_COUNT)
        if (is_in(mode, modes) || modes == 0)
            *plan_case(&run->plan) = (planned_case){.test.mode = mode, .origin = &fuzzed};
    pool->deadline = seconds_now() + run->options->fuzz_seconds;
    do {
        for (planned_case *planned = run->plan.cases; planned < run->plan.cases + ROUND_SIZE; planned++)
            number_case(planned, next_numbers[planned->test.mode]++);
        pool->end = 0;
        run_cases_until(pool, ROUND_SIZE);
        find_wrong_skips(run);
    } while (has_passed(run) && seconds_now() < pool->deadline && !was_interrupted());
    run->fuzzed_count = pool->passes;
}
