/* The faults and findings of any bytes, by the reference codec alone. */
#ifndef CONFORMANCE_CASES_SURVEY_H
#define CONFORMANCE_CASES_SURVEY_H

#include "levels.h"
#include "view.h"

/* A fault or a finding. */
typedef struct problem {
    const tprof_description *rule;
    uint64_t offset;
} problem;

typedef struct problem_list {
    problem *problems;
    size_t count, capacity;
} problem_list;

typedef struct survey {
    input_class class;
    problem first;     /* the fault, or else the first finding */
    unsigned findings; /* a bit for each kind, of its version's */
    uint64_t depth;    /* the greatest, in version 1 */
    problem_list *all; /* of the findings, or NULL */
} survey;

/* Surveys what that mode reads or writes: a stream, a framing or a version 2 file. */
survey survey_bytes(adapter_mode mode, view bytes, problem_list *all);

#endif
