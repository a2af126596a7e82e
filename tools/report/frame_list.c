#include "parts.h"

#include <stdlib.h>

enum { MOST_GROWN = 6, MOST_OTHER_THREADS = 5 };

/* Words take far more room than figures. Among more frames than this, only those that stand out get them. */
enum { MOST_FRAMES_WITH_VERDICTS = 2000 };

/* Of more threads than this, only the worst frames say what the others did. */
enum { MOST_THREADS_IN_VERDICTS = 100 };

/* A frame's note is these, plus FRAME_GROWN for each name that grew or shrank. */
enum {
    FRAME_CLIPPED = 1,
    FRAME_UNFINISHED = 2,
    FRAME_SPIKE = 4,
    FRAME_MISSED = 8,
    FRAME_SLACK = 16,
    FRAME_VERDICT = 32,
    FRAME_EXPLAINED = 64,
    FRAME_GROWN = 128
};

/* What the next frame's figures are steps from. */
typedef struct listed_frame {
    uint64_t number, end, typical;
} listed_frame;

static void put_growth(frame_listing *listing, document *data, const name_growth *grown)
{
    if (grown->name != NO_NAME)
        use_name(data, grown->name);
    const uint64_t figures[] = {(uint32_t)(grown->name + 1), grown->now.calls, grown->typical.calls,
                                grown->now.total / listing->unit, grown->typical.total / listing->unit};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        column_put(&listing->columns[FRAME_GROWTH], figures[i]);
}

static bool is_among_worst(const frame_analysis *frames, const frame *listed)
{
    for (size_t i = 0; i < frames->worst_count; i++)
        if (frames->worst[i] == listed)
            return true;
    return false;
}

/* Empties the words. */
static void put_sentence(column *verdicts, output *words)
{
    shown_text shown;
    show_text(&shown,
              (name_text){(const uint8_t *)(words->used > 0 ? words->buffer : ""), (uint32_t)words->used});
    column_put(verdicts, shown.size);
    column_put_bytes(verdicts, shown.bytes, shown.size);
    words->used = 0;
}

static void put_verdict(column *verdicts, frame_analysis *frames, const frame *listed,
                        const frame_explanation *why)
{
    output words = {0};
    column_put(verdicts, why->culprit.growth > 0 ? why->culprit.now.thread : listed->thread);
    if (why->cause.kind != CAUSE_UNKNOWN)
        describe_culprit(&words, frames, listed, why, "a typical frame");
    put_sentence(verdicts, &words);
    if (frames->thread_count <= MOST_THREADS_IN_VERDICTS || is_among_worst(frames, listed))
        describe_other_threads(&words, frames, listed, MOST_OTHER_THREADS);
    put_sentence(verdicts, &words);
    free(words.buffer);
}

/* Returns its part of the frame's note. */
static size_t put_explanation(frame_listing *listing, frame_analysis *frames, document *data,
                              const frame *listed)
{
    if (!can_explain(frames))
        return 0;
    frame_explanation why = explain_frame(frames, listed);
    size_t count;
    const name_growth *grown = explain_notable_names(frames, listed, &why, MOST_GROWN, &count, &(int64_t){0});
    column_put_step(&listing->columns[FRAME_GROWTH], listed->number,
                    why.typical != NULL ? why.typical->number : 0);
    /* The busy time of that frame, unless it is the running median. */
    bool is_running_median = why.typical != NULL && busy_time(why.typical) == listed->typical;
    column_put(&listing->columns[FRAME_GROWTH],
               why.typical != NULL && !is_running_median ? busy_time(why.typical) / listing->unit : 0);
    for (size_t i = 0; i < count; i++)
        put_growth(listing, data, &grown[i]);
    bool has_verdict = listed->is_spike || listed->flags != 0 ||
                       frame_total(frames) <= MOST_FRAMES_WITH_VERDICTS || is_among_worst(frames, listed);
    if (has_verdict)
        put_verdict(&listing->columns[FRAME_VERDICTS], frames, listed, &why);
    return FRAME_EXPLAINED + count * FRAME_GROWN + (has_verdict ? FRAME_VERDICT : 0);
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
    column_put(notes, put_explanation(listing, frames, data, listed) +
                          (listed->flags & EVENT_CLIPPED ? FRAME_CLIPPED : 0) +
                          (listed->flags & EVENT_UNFINISHED ? FRAME_UNFINISHED : 0) +
                          (listed->is_spike ? FRAME_SPIKE : 0) + (listed->is_missed ? FRAME_MISSED : 0) +
                          (listed->slack > 0 ? FRAME_SLACK : 0));
    if (listed->slack > 0)
        column_put(times, listed->slack / unit);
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
                slowest = busy_time(&all[other]) > busy_time(slowest) ? &all[other] : slowest;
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
    put_count(data, NULL, page->frames.threads[thread].budget);
    end_list(data);
}

void list_frames(frame_listing *listing, report *page, document *data)
{
    allow_explanations(&page->frames);
    put_list(data, "frameThreads");
    for (size_t i = 0; i < page->frames.thread_count && listing->most > 0; i++) {
        if (page->frames.threads[i].count > 0)
            list_thread(listing, page, data, i, (frame_total(&page->frames) - 1) / listing->most + 1);
    }
    end_list(data);
    for (size_t i = 0; i < FRAME_COLUMN_COUNT; i++)
        column_finish(&listing->columns[i]);
}
