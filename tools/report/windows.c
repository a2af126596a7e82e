#include "parts.h"

#include <math.h>

enum { ALLOWANCE_A_WINDOW = 2000, LEAST_RUNS = 10, MOST_RUNS = 100 };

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

static void add_finding(void *plan, const frame_finding *found)
{
    const frame *place = found->example != NULL ? found->example : found->stretch;
    if (place != NULL)
        add_frames(plan, place, place);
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

void choose_windows(thinning *plan, report *page, uint64_t most_frames)
{
    frame_analysis *frames = &page->frames;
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
    tell_findings(frames, MOST_FINDINGS_IN_A_PAGE, add_finding, plan);
    add_runs(plan, frames, fmin(share, (double)most_frames / (double)frame_total(frames)));
}
