#include "v1.h"

#include <string.h>

/* For each thread. It bounds the memory; beyond it, a damaged time costs what it leaps over. */
enum { MOST_BOUNDS = 2048 };

void note_step(leap_finder *leaps, uint64_t from, uint64_t to, bool is_checkpoint, bool follows_loss)
{
    struct stretch_steps *recent = leaps->recent;
    if (is_checkpoint) {
        memmove(recent + 1, recent, sizeof leaps->recent - sizeof *recent);
        *recent = (struct stretch_steps){from, 0, follows_loss || recent->follows_loss};
        leaps->witness_count = 0;
    }
    if (to - from > recent->largest)
        recent->largest = to - from;
}

/* Whether one step accounts for most of the way from the witness to `now`, and passes `next_time` too. */
static bool finds_leap(const leap_finder *leaps, uint64_t now, uint64_t next_time, bool only_after_loss)
{
    uint64_t time = leaps->witness.time;
    uint64_t largest = 0;
    for (size_t i = 0; i < RECENT_STRETCHES; i++) {
        const struct stretch_steps *stretch = &leaps->recent[i];
        largest = stretch->largest > largest ? stretch->largest : largest;
        if (stretch->time_before <= time)
            return largest > (now - time) / 2 && largest > next_time - time &&
                   (stretch->follows_loss || !only_after_loss);
    }
    return false;
}

static void add_bound(leap_finder *leaps, tprof_checkpoint bound)
{
    APPEND(leaps->bounds, leaps->bound_count, leaps->bound_capacity, bound);
}

/* A second recording, added to the file, also goes back. Its later checkpoints must not get a say. */
static bool has_witness(const leap_finder *leaps)
{
    return leaps->witness_count > 0 && leaps->witness_count <= RECENT_STRETCHES &&
           leaps->bound_count < MOST_BOUNDS;
}

bool note_early_checkpoint(leap_finder *leaps, uint64_t now, tprof_checkpoint early)
{
    if (!has_witness(leaps) || early.time < leaps->witness.time ||
        !finds_leap(leaps, now, early.time, false)) {
        leaps->witness = early;
        leaps->witness_count++;
        return false;
    }
    add_bound(leaps, leaps->witness);
    add_bound(leaps, early);
    for (size_t i = 0; i < RECENT_STRETCHES; i++)
        leaps->recent[i] = (struct stretch_steps){early.time, 0, true};
    return true;
}

/* One witness is too few to overrule the intact prefix, but enough against what came after a loss. */
void note_end(leap_finder *leaps, uint64_t now)
{
    if (has_witness(leaps) && finds_leap(leaps, now, leaps->witness.time, true))
        add_bound(leaps, leaps->witness);
}
