/* A wait paces the frames if it keeps a beat: however long their work is, it ends at one interval. Noise only
 * adds to an interval, so the beat is the shortest that many of them share. */
#include "frames.h"

enum {
    SHARE_DIVISOR = 10, /* so many of the frames must be on the beat, and so much of each must be the wait */
    LEAST_BEATS = 3,
    BEAT_DIVISOR = 100, /* intervals that differ by less than this part are the same */
    JITTER_DIVISOR = 32,
    LATE_DIVISOR = 4, /* a wait is late if its interval is this part longer than the period */
    MOST_CANDIDATES = 16,
    MOST_BEATS = 2048 /* of more frames, a sample is taken */
};

typedef struct beat {
    uint64_t interval; /* since the same wait ended in the frame before */
    const frame_wait *wait;
} beat;

typedef struct pace {
    uint32_t name;
    uint64_t period; /* or 0 */
    uint64_t score;
} pace;

static int by_interval(const void *left, const void *right)
{
    const beat *a = left, *b = right;
    return a->interval != b->interval ? COMPARE(a->interval, b->interval) : COMPARE(a->wait, b->wait);
}

/* In order of interval. The caller frees them. */
static beat *beats_of(const frame_track *track, uint32_t name, size_t stride, size_t *count)
{
    beat *beats = allocate(track->count / stride + 2, sizeof *beats);
    const frame_wait *last = NULL;
    *count = 0;
    for (const frame_wait *wait = track->waits; wait < track->waits + track->wait_count; wait++) {
        if (wait->name != name)
            continue;
        if (last != NULL && last->number + 1 == wait->number && wait->number % stride == 0 &&
            wait->time >= (wait->end - last->end) / SHARE_DIVISOR)
            beats[(*count)++] = (beat){wait->end - last->end, wait};
        last = wait;
    }
    SORT(beats, *count, by_interval);
    return beats;
}

/* A wait for a job that always takes as long keeps a beat too. */
static bool are_ended_by_work(frame_paths *paths, unsigned thread, const beat *beats, size_t count)
{
    size_t tried = lesser(count, MOST_SAMPLES), ended = 0;
    for (size_t i = 0; i < tried; i++) {
        const frame_wait *wait = beats[i * count / tried].wait;
        ended += is_ended_by_work(paths, thread, wait->start, wait->end, NO_NAME);
    }
    return 2 * ended > tried;
}

/* With a budget, any wait that many frames have will do, if none keeps a beat. The score is 0 if it will not.
 */
static pace pace_of(const frame_track *track, frame_paths *paths, uint32_t name, uint64_t budget)
{
    size_t stride = track->count / MOST_BEATS | 1; /* odd, as frames may alternate */
    size_t count, first = 0, run = greater(track->count / stride / SHARE_DIVISOR, LEAST_BEATS);
    beat *beats = beats_of(track, name, stride, &count);
    while (first + run <= count &&
           beats[first + run - 1].interval - beats[first].interval > beats[first].interval / BEAT_DIVISOR)
        first++;
    pace found = {.name = name};
    size_t end = first + run;
    if (end <= count) {
        while (end < count &&
               beats[end].interval - beats[first].interval <= beats[first].interval / JITTER_DIVISOR)
            end++;
        found.period = beats[(first + end) / 2].interval;
    } else {
        first = 0;
        end = budget != 0 && count >= run ? count : 0;
    }
    if (!are_ended_by_work(paths, track->frames->thread, beats + first, end - first))
        for (size_t i = first; i < end; i++)
            found.score += beats[i].wait->time;
    free(beats);
    return found;
}

static bool is_better(pace one, pace other)
{
    return one.score > 0 &&
           ((one.period != 0) != (other.period != 0) ? one.period != 0 : one.score > other.score);
}

/* The system may wake a thread late, but a frame that overstays by a whole period is held up by something. */
static uint64_t slack_of(const frame_wait *wait, const frame *one, frame_paths *paths, uint64_t period)
{
    if (excess(one->duration, period) > period / LATE_DIVISOR &&
        is_ended_by_work(paths, one->thread, wait->start, wait->end, NO_NAME))
        return 0;
    return wait->inside / 2 > period ? period : wait->inside;
}

void find_pace(frame_track *track, frame_paths *paths, uint64_t budget)
{
    uint32_t tried[MOST_CANDIDATES];
    size_t tried_count = 0;
    pace best = {.name = NO_NAME};
    for (size_t i = 0; i < track->wait_count && tried_count < MOST_CANDIDATES && track->count > 0; i++) {
        const frame_wait *wait = &track->waits[i];
        bool is_new = wait->number > 1 && wait->number <= track->count &&
                      wait->time >= track->frames[wait->number - 1].duration / SHARE_DIVISOR;
        for (size_t j = 0; j < tried_count && is_new; j++)
            is_new = tried[j] != wait->name;
        if (is_new) {
            pace next = pace_of(track, paths, tried[tried_count++] = wait->name, budget);
            best = is_better(next, best) ? next : best;
        }
    }
    for (size_t i = 0; i < track->count && track->pacing_wait != NO_NAME; i++)
        track->frames[i].slack = 0;
    track->pacing_wait = best.name;
    track->period = best.period;
    track->budget = budget != 0 ? budget : best.period;
    for (size_t i = 0; i < track->wait_count; i++) {
        const frame_wait *wait = &track->waits[i];
        if (wait->name == best.name && wait->number <= track->count) {
            frame *one = &track->frames[wait->number - 1];
            one->slack = slack_of(wait, one, paths, best.period != 0 ? best.period : budget);
        }
    }
}
