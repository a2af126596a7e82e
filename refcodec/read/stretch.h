/* Stretches: runs of canonical events, read without knowing what came before them.
 *
 * A stretch starts at a guess. Its summary counts only if the reading of all before it ends exactly
 * there, at a time and depth that suit it. Whatever no summary covers is read plainly, so a wrong guess
 * costs time and nothing else, and only the plain reader ever reports a fault or a finding. */
#ifndef TPROF_STRETCH_H
#define TPROF_STRETCH_H

#include <tprof/validator.h>

enum {
    TPROF_INTERNAL_LANES = 2,              /* stretches read in turn, so that their loads overlap */
    TPROF_INTERNAL_BLOCK_SIZE = 256 * 1024 /* stays in the cache for a second pass */
};

typedef struct tprof_internal_stretch {
    const uint8_t *begin, *end;
    uint64_t event_count;
    uint64_t checkpoint_count;
    uint64_t time;         /* of its last event; counts from its start if it has no checkpoint */
    uint64_t latest_start; /* the latest time that the event before it may have */
    int64_t depth_change;
    int64_t lowest_depth;
} tprof_internal_stretch;

typedef struct tprof_internal_block {
    tprof_internal_stretch stretches[TPROF_INTERNAL_LANES];
    const uint8_t *limit;
} tprof_internal_block;

/* A place at or soon after `at` where a canonical event probably starts. `end` is the input's. */
const uint8_t *tprof_internal_guess_start(const uint8_t *at, const uint8_t *end);

/* Summarizes the events that start from `begin` to before `limit`. */
void tprof_internal_read_block(const uint8_t *begin, const uint8_t *limit, const uint8_t *end,
                               tprof_internal_block *block);

/* Takes the validator to the block's end or beyond, unless the piece or the stream ends first. */
tprof_status tprof_internal_join_block(tprof_validator *validator, const tprof_internal_block *block);

/* tprof_validate_in_parallel, with blocks as small as a fuzzer needs. */
tprof_status tprof_internal_validate_in_blocks(tprof_validator *validator, unsigned threads,
                                               size_t block_size);

#endif
