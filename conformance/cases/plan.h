/* Which cases a run has. The vectors come first, and then the families of v1/ and v2/. */
#ifndef CONFORMANCE_CASES_PLAN_H
#define CONFORMANCE_CASES_PLAN_H

#include "cases.h"
#include "conformance/generator/choices.h"
#include "tools/base/options.h"

/* A family is a numbered series of generated inputs. */

typedef struct order {
    adapter_mode mode;
    size_t number;
    choices source;    /* the same for each mode */
    output *input;     /* empty, for the family to fill */
    size_t piece_size; /* for the family to set, if it wishes */
} order;

enum { PAST_16_BITS = (1 << 16) + 500, PAST_20_BITS = (1 << 20) + 500 };

/* At the end of the input so far. */
static inline uint8_t *room(order *wanted, size_t capacity)
{
    return (uint8_t *)output_reserve(wanted->input, capacity);
}

/* For a family whose input arrives in pieces. */
static inline size_t piece_size_for(const order *wanted)
{
    static const uint16_t sizes[] = {1, 1, 1, 2, 3, 7, 100, 1000, 4095};
    return sizes[wanted->number % COUNT_OF(sizes)];
}

typedef struct family {
    const char *name; /* GROUP/NAME */
    void (*make)(order *wanted);
    unsigned modes;
    size_t count;
    const char *reason;
    const char *requirement; /* one that it tests beyond those that the oracle finds, or NULL */
} family;

/* Each ends with an entry that has no name. */
const family *seeded_families(void);
const family *large_families(void);
const family *seeded_families2(void);
const family *large_families2(void);

/* plan.c: the cases of a run, in order. A generated case has only its name until it is built. */

enum { DEFAULT_SEED = 1 };

typedef struct planned_case {
    test_case test;
    const family *origin; /* NULL for a case that is complete already */
    size_t number;
    bool is_seeded; /* its content depends on the seed */
    bool is_built;
    uint64_t seed; /* that it was built with */
} planned_case;

typedef struct plan {
    planned_case *cases;
    size_t count, capacity;
} plan;

planned_case *plan_case(plan *whole);

/* Makes it that case of its family. */
void number_case(planned_case *planned, size_t number);

/* Adds the vectors and then the generated cases of the modes whose bits are set. */
void plan_modes(plan *whole, unsigned modes);

/* Completes `planned->test`. Its bytes last until `store` is next used. */
void build_case(planned_case *planned, uint64_t seed, case_store *store);

/* selection.c: which cases the user asked for. */

/* A case is selected if it meets each of these that is set. */
typedef struct selection {
    unsigned modes, levels; /* a bit for each */
    word_list filters;
    word_list requirements;
    bool only_vectors;
    uint64_t seed;
} selection;

/* By all that its name can tell, and by all that the built case can tell besides. */
bool is_selected_by_name(const selection *wanted, const planned_case *planned);
bool is_selected_by_content(const selection *wanted, const test_case *test);

/* Prints the name and the reason of each. */
void list_cases(output *out, const selection *wanted);

/* export.c: saves generated cases in the form of the golden vectors, for those who cannot run the runner. */

/* Returns how many it saved. Dies unless the folder is new or empty, and can be written. */
size_t export_cases(const char *folder, const selection *wanted);

#endif
