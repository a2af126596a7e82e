/* A run is a program and all that it starts, for as long as TPROF_OUTPUT stays the same. Its recorders know
 * one another by TPROF_RUN, which the first of them adds to the environment. */
#ifndef TPROF_RUN_H
#define TPROF_RUN_H

#include "../platform/platform.h"

TPROF_BEGIN_HIDDEN

typedef struct tprof_run_mark {
    uint64_t start_ns; /* on the wall clock, which also names the run */
    uint64_t setting;  /* a hash of TPROF_OUTPUT */
    uint64_t stream;   /* the identity that the descriptor it names had, if it names one */
    bool is_stream_taken;
} tprof_run_mark;

/* Notes the time, and joins or begins the run if TPROF_OUTPUT is set. Otherwise that can wait. */
void tprof_load_run(void);

/* Whether a run is this one, or began after this program did and so is no earlier one. */
bool tprof_is_current_run(uint64_t start_ns);

/* Begins a run if there is none. */
tprof_run_mark tprof_current_run(void);

/* Tells later recorders that the pipe or descriptor which TPROF_OUTPUT names has had its capture. */
void tprof_take_run_stream(void);

uint64_t tprof_hash_text(uint64_t hash, const char *text);

TPROF_END_HIDDEN

#endif
