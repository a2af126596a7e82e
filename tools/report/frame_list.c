#include "parts.h"

#include <stdlib.h>

enum { MOST_GROWN = 6 };

/* A frame's note is these, plus FRAME_GROWN for each name that grew. */
enum {
    FRAME_CUT = 1,
    FRAME_SPIKE = 2,
    FRAME_WAITED = 4,
    FRAME_NOT_RUNNING = 8,
    FRAME_ROUGH = 16,
    FRAME_UNEXPLAINED = 32,
    FRAME_GROWN = 64
};

/* What the next frame's figures are steps from. */
typedef struct listed_frame {
    uint64_t number, end, typical;
} listed_frame;

static void put_growth(frame_listing *listing, document *data, const name_growth *grown)
{
    uint32_t name = grown->now.name;
    if (name != NO_NAME)
        use_name(data, name);
    uint64_t unit = listing->unit;
    /* The growth is given as what it lacks of the difference in self time, which is mostly nothing. */
    const uint64_t figures[] = {name == NO_NAME ? 0 : name + UINT64_C(1),
                                grown->kind,
                                grown->now.calls,
                                grown->typical.calls,
                                (grown->now.self - grown->typical.self - grown->growth) / unit,
                                grown->now.self / unit,
                                grown->typical.self / unit,
                                grown->kind == GROWTH_ONE_CALL ? grown->now.longest / unit : 0};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        column_put(&listing->columns[FRAME_GROWTH], figures[i]);
}

static unsigned put_explanation(frame_listing *listing, frame_analysis *frames, document *data,
                                const frame *listed)
{
    if (!frames_can_explain(frames))
        return FRAME_UNEXPLAINED;
    frame_explanation why = frame_explain(frames, listed);
    unsigned count = 0;
    for (; count < why.notable_count && count < MOST_GROWN; count++)
        put_growth(listing, data, &why.grown[count]);
    return count * FRAME_GROWN + (why.is_not_running ? FRAME_NOT_RUNNING : 0) +
           (why.is_rough ? FRAME_ROUGH : 0);
}

static void put_frame(frame_listing *listing, frame_analysis *frames, document *data, const frame *listed,
                      listed_frame *last)
{
    column *times = &listing->columns[FRAME_TIMES], *notes = &listing->columns[FRAME_NOTES];
    uint64_t unit = listing->unit, start = listed->start / unit;
    listed_frame next = {listed->number, (listed->start + listed->duration) / unit, listed->typical / unit};
    column_put_step(times, last->end, start);
    column_put(times, next.end - start);
    column_put_step(times, last->typical, next.typical);
    column_put(notes, next.number - last->number);
    column_put(notes, put_explanation(listing, frames, data, listed) + (listed->flags != 0 ? FRAME_CUT : 0) +
                          (listed->is_spike ? FRAME_SPIKE : 0) + (listed->wait > 0 ? FRAME_WAITED : 0));
    if (listed->wait > 0)
        column_put(times, listed->wait / unit);
    *last = next;
}

/* `next` is a window that ends before no later frame starts. */
static bool is_in_window(const thinning *plan, size_t *next, const frame *tried)
{
    while (*next < plan->window_count && plan->windows[*next].end < tried->start + tried->duration)
        ++*next;
    return *next < plan->window_count && plan->windows[*next].start <= tried->start;
}

static void list_thread(frame_listing *listing, report *page, document *data, size_t thread, size_t stride)
{
    const frame *all = page->frames.threads[thread].frames, *slowest = NULL;
    size_t count = page->frames.threads[thread].count, listed = 0, next_window = 0;
    listed_frame last = {.end = page->origin / listing->unit};
    for (size_t i = 0; i < count; i++) {
        if (i % stride == 0) {
            slowest = &all[i];
            for (size_t other = i; other < i + stride && other < count; other++)
                slowest = all[other].duration > slowest->duration ? &all[other] : slowest;
        }
        if (&all[i] == slowest || is_in_window(listing->wanted, &next_window, &all[i])) {
            put_frame(listing, &page->frames, data, &all[i], &last);
            listed++;
        }
    }
    put_list(data, NULL);
    put_count(data, NULL, thread);
    put_count(data, NULL, count);
    put_count(data, NULL, listed);
    end_list(data);
}

void list_frames(frame_listing *listing, report *page, document *data)
{
    put_list(data, "frameThreads");
    for (size_t i = 0; i < page->frames.thread_count && listing->most > 0; i++) {
        if (page->frames.threads[i].count > 0)
            list_thread(listing, page, data, i, (frame_total(&page->frames) - 1) / listing->most + 1);
    }
    end_list(data);
    for (size_t i = 0; i < FRAME_COLUMN_COUNT; i++)
        column_finish(&listing->columns[i]);
}
