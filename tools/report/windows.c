#include "parts.h"

#include <math.h>

enum {
    ALLOWANCE_A_WINDOW = 2000,
    EXAMPLE_CAUSES = 30,
    EXAMPLES_A_CAUSE = 3,
    EXAMPLE_CHANGES = 10,
    LEAST_RUNS = 10,
    MOST_RUNS = 100
};

/* With a little on each side, as the timeline shows a frame. */
static void add_window(thinning *plan, uint64_t start, uint64_t end)
{
    uint64_t margin = (end - start) / 32 + 16;
    if (plan->window_count < plan->allowance / ALLOWANCE_A_WINDOW)
        plan->windows[plan->window_count++] = (window){start > margin ? start - margin : 0, end + margin, 0};
}

static void add_frames(thinning *plan, const frame *first, const frame *last)
{
    add_window(plan, first->start, last->start + last->duration);
}

/* The worst of each cause, and its first few. */
static void add_examples(thinning *plan, const frame_analysis *frames)
{
    size_t cause_count = frames->cause_count < EXAMPLE_CAUSES ? frames->cause_count : EXAMPLE_CAUSES;
    unsigned found[EXAMPLE_CAUSES] = {0};
    for (size_t i = 0; i < cause_count; i++)
        add_frames(plan, frames->causes[i].worst, frames->causes[i].worst);
    for (size_t thread = 0; thread < frames->thread_count; thread++) {
        for (size_t place = 0; place < frames->threads[thread].count; place++) {
            const frame *spike = &frames->threads[thread].frames[place];
            for (size_t i = 0; i < cause_count && spike->is_spike && spike->has_cause; i++) {
                if (frames->causes[i].cause.name == spike->cause.name &&
                    frames->causes[i].cause.is_not_running == spike->cause.is_not_running &&
                    ++found[i] < EXAMPLES_A_CAUSE)
                    add_frames(plan, spike, spike);
            }
        }
    }
}

/* Runs that together hold this share of the frames. */
static void add_runs(thinning *plan, const frame_analysis *frames, double share)
{
    double wanted = share * (double)frame_total(frames);
    double run_count = fmax(LEAST_RUNS, fmin(MOST_RUNS, wanted));
    size_t period = (size_t)ceil((double)frame_total(frames) / run_count),
           length = (size_t)fmax(1, wanted / run_count);
    size_t place = (period - length) / 2;
    for (size_t thread = 0; thread < frames->thread_count; place -= frames->threads[thread++].count) {
        const frame *all = frames->threads[thread].frames;
        size_t count = frames->threads[thread].count;
        for (; place < count; place += period)
            add_frames(plan, &all[place], &all[(place + length < count ? place + length : count) - 1]);
    }
}

void choose_windows(thinning *plan, const report *page, uint64_t most_frames)
{
    const frame_analysis *frames = &page->frames;
    plan->windows = allocate(plan->allowance / ALLOWANCE_A_WINDOW + 1, sizeof(window));
    /* An item is mostly two events, so this leaves half of the allowance for the frames that stand out. */
    double share = fmin(1, (double)plan->allowance / (double)(page->events.count + 1));
    if (frame_total(frames) == 0) {
        uint64_t period = (page->last_time - page->first_time) / LEAST_RUNS;
        for (uint64_t i = 0, start = page->first_time + period / 2; i < LEAST_RUNS; i++, start += period)
            add_window(plan, start, start + (uint64_t)(share * (double)period));
        return;
    }
    for (size_t i = 0; i < frames->worst_count; i++)
        add_frames(plan, frames->worst[i], frames->worst[i]);
    for (size_t i = 0; i < frames->change_count && i < EXAMPLE_CHANGES; i++)
        add_frames(plan, frames->changes[i].at, frames->changes[i].at);
    add_examples(plan, frames);
    add_runs(plan, frames, fmin(share, (double)most_frames / (double)frame_total(frames)));
}
