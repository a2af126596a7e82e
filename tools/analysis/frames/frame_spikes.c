#include "frames.h"

/* The running median takes an eighth of the frames on each side, within these bounds. */
enum { LEAST_REACH = 8, MOST_REACH = 50, REACH_DIVISOR = 8 };

/* The busy times of some whole frames, in order. */
typedef struct sorted_window {
    uint64_t times[2 * MOST_REACH + 2];
    size_t count;
} sorted_window;

/* The times come in no order that a branch could learn. */
static uint64_t *place_in(sorted_window *window, uint64_t time)
{
    uint64_t *low = window->times;
    for (size_t left = window->count + 1; left > 1; left -= left / 2)
        low += low[left / 2 - 1] < time ? left / 2 : 0;
    return low;
}

static void move_window(sorted_window *window, const frame *one, bool enters)
{
    if (one->flags != 0)
        return;
    uint64_t *place = place_in(window, busy_time(one));
    size_t later = (size_t)(window->times + window->count - place);
    if (enters) {
        memmove(place + 1, place, later * sizeof *place);
        *place = busy_time(one);
        window->count++;
    } else {
        memmove(place, place + 1, (later - 1) * sizeof *place);
        window->count--;
    }
}

static const frame *median_good_frame(const frame_track *track)
{
    ranked *good = allocate(track->count, sizeof *good);
    size_t count = 0;
    for (const frame *one = track->frames; one < track->frames + track->count; one++)
        if (one->flags == 0 && !one->is_missed)
            good[count++] = (ranked){
                .index = one->number - 1, .figure = busy_time(one), .name = {(const uint8_t *)"", 0}};
    sort_ranked(good, count);
    const frame *median = count > 0 ? &track->frames[good[count / 2].index] : NULL;
    free(good);
    return median;
}

static bool is_missing_usual(const frame_track *track, const frame *one)
{
    return one->is_missed && one->typical > track->budget && !is_frame_slow(one);
}

void find_spikes(frame_track *track)
{
    size_t reach = lesser(greater(track->count / REACH_DIVISOR, LEAST_REACH), MOST_REACH), next = 0;
    sorted_window window = {.count = 0};
    bool needs_good_frame = false;
    for (size_t i = 0; i < track->count; i++) {
        while (next < track->count && next <= i + reach)
            move_window(&window, &track->frames[next++], true);
        if (i > reach)
            move_window(&window, &track->frames[i - reach - 1], false);
        frame *one = &track->frames[i];
        one->typical = window.count > 0 ? window.times[percentile_rank(window.count, 50) - 1] : 0;
        one->is_missed = one->flags == 0 && track->budget != 0 && busy_time(one) > track->budget;
        one->is_spike = one->is_missed || (one->flags == 0 && is_frame_slow(one));
        needs_good_frame |= is_missing_usual(track, one);
    }
    track->good_frame = needs_good_frame ? median_good_frame(track) : NULL;
}

const frame *typical_frame(const frame_track *track, const frame *one)
{
    if (is_missing_usual(track, one))
        return track->good_frame;
    for (size_t step = 0; step <= 2 * (size_t)MOST_REACH; step++) {
        size_t at = one->number - 1 + (step % 2 == 0 ? step / 2 : -(step / 2 + 1));
        if (at < track->count && track->frames[at].flags == 0 &&
            busy_time(&track->frames[at]) == one->typical)
            return &track->frames[at];
    }
    return NULL;
}

uint64_t time_lost(const frame_track *track, const frame *spike)
{
    if (!is_missing_usual(track, spike))
        return busy_time(spike) - spike->typical;
    return busy_time(spike) - (track->good_frame != NULL ? busy_time(track->good_frame) : track->budget);
}
