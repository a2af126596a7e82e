/* The golden vectors and the spec's requirements, which the build puts inside the program. */
#ifndef CONFORMANCE_CASES_VECTORS_H
#define CONFORMANCE_CASES_VECTORS_H

#include "case.h"

#include <jansson.h>

enum { VERSION_COUNT = 2 };

extern const char *const manifest_names[VERSION_COUNT];

typedef struct requirement {
    const char *id;
    const char *text;
    bool is_testable;       /* through an adapter */
    const json_t *manifest; /* of its version */
} requirement;

typedef struct vector_set {
    requirement *requirements;
    size_t requirement_count;
    test_case *cases; /* one for each vector in each mode that it applies to */
    size_t case_count;
    json_t *manifests[VERSION_COUNT];
} vector_set;

/* The first call loads them, and must not race with another. */
const vector_set *golden_vectors(void);

/* NULL if the spec has no such ID. */
const requirement *find_requirement(const char *id);

/* Whether it is among the names that every writer must be able to give a variable. */
bool is_fixed_variable_name(view name);

/* NULL if the text is not JSON. */
json_t *parse_json(view text);

/* NULL if the member is missing or no string. */
const char *json_text(const json_t *object, const char *key);

#endif
