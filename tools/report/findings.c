#include "parts.h"

#include <stdlib.h>

typedef struct findings_list {
    document *data;
    uint64_t origin;
    size_t budget, left_out;
} findings_list;

static void put_words(document *data, const char *key, const output *words)
{
    put_bytes(data, key, words->used > 0 ? words->buffer : "", words->used);
}

static void put_finding(void *context, const frame_finding *found)
{
    findings_list *list = context;
    document *data = list->data;
    const frame *place = found->example != NULL ? found->example : found->stretch;
    if (!within(data, list->budget)) {
        list->left_out++;
        return;
    }
    put_object(data, NULL);
    put_words(data, "text", &found->words);
    put_count(data, "kind", found->kind);
    put_count(data, "isDetail", found->is_detail);
    put_count(data, "isGrave", found->is_grave);
    if (found->name != NO_NAME)
        put_name(data, "name", found->name);
    if (place != NULL) {
        put_count(data, "thread", place->thread);
        put_count(data, "number", place->number);
    }
    if (found->stretch != NULL) {
        put_count(data, "start", excess(place->start, list->origin));
        put_count(data, "end", excess(frame_window(place).end, list->origin));
    }
    end_object(data);
}

void put_frames(document *data, frame_analysis *frames, uint64_t origin)
{
    output words = {0};
    put_object(data, "findings");
    put_count(data, "count", frame_total(frames));
    put_count(data, "cutCount", frames->cut_count);
    put_count(data, "median", frames_percentile(frames, 50));
    put_count(data, "p99", frames_percentile(frames, 99));
    put_count(data, "spikeCount", frames->spike_count);
    put_count(data, "missedCount", frames->missed_count);
    describe_choice(&words, &frames->choice);
    put_words(data, "choice", &words);
    put_count(data, "isGuess", frames->choice.guess != NULL);
    put_list(data, "worst");
    for (size_t i = 0; i < frames->worst_count; i++) {
        const frame *slow = frames->worst[i];
        const uint64_t figures[] = {slow->thread, slow->number, busy_time(slow), slow->flags != 0,
                                    slow->is_spike};
        put_list(data, NULL);
        put_counts(data, figures, COUNT_OF(figures));
        end_list(data);
    }
    end_list(data);
    findings_list list = {data, origin, budget_of(data, FINDINGS_BUDGET), 0};
    put_list(data, "sentences");
    tell_findings(frames, MOST_FINDINGS_IN_A_PAGE, put_finding, &list);
    end_list(data);
    if (list.left_out > 0)
        note_omission(data, "The headline lacks its last %zu lines.", list.left_out);
    end_object(data);
    free(words.buffer);
}
