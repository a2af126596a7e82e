#include "parts.h"

#include <stdlib.h>

/* Empties `words`. */
static void put_words(document *data, const char *key, output *words)
{
    put_bytes(data, key, words->used > 0 ? words->buffer : "", words->used);
    words->used = 0;
}

/* A sentence of `tprof frames`, with the frame and the name that it leads to. */
static void put_finding(document *data, output *words, const frame *example, uint32_t name)
{
    put_object(data, NULL);
    put_words(data, "text", words);
    put_count(data, "thread", example->thread);
    put_count(data, "number", example->number);
    if (name != NO_NAME)
        put_name(data, "name", name);
    end_object(data);
}

static void put_findings(document *data, frame_analysis *frames, output *words)
{
    size_t budget = budget_of(data, FINDINGS_BUDGET), changes = 0, causes = 0;
    put_list(data, "changes");
    for (; changes < frames->change_count && within(data, budget); changes++) {
        const lasting_change *change = &frames->changes[changes];
        describe_change(words, frames, change);
        put_finding(data, words, change->at, change->why.growth > 0 ? change->why.now.name : NO_NAME);
    }
    end_list(data);
    budget = budget_of(data, FINDINGS_BUDGET);
    put_list(data, "causes");
    for (; causes < frames->cause_count && within(data, budget); causes++) {
        const spike_group *group = &frames->causes[causes];
        describe_spike_group(words, frames, group);
        put_finding(data, words, group->worst, group->cause.name);
    }
    end_list(data);
    if (changes < frames->change_count || causes < frames->cause_count)
        note_omission(data, "The headline has %zu of %zu lasting changes, and %zu of %zu causes of spikes.",
                      changes, frames->change_count, causes, frames->cause_count);
}

void put_frames(document *data, frame_analysis *frames)
{
    output words = {0};
    put_object(data, "findings");
    put_count(data, "count", frame_total(frames));
    put_count(data, "cutCount", frames->cut_count);
    put_count(data, "median", frames_percentile(frames, 50));
    put_count(data, "p99", frames_percentile(frames, 99));
    put_count(data, "spikeCount", frames->spike_count);
    output_format(&words, "%g", SPIKE_FACTOR);
    put_words(data, "spikeFactor", &words);
    if (frame_total(frames) > 0)
        describe_choice(&words, &frames->choice);
    put_words(data, "choice", &words);
    put_count(data, "isGuess", frames->choice.guess != NULL);
    put_list(data, "worst");
    for (size_t i = 0; i < frames->worst_count; i++) {
        const frame *slow = frames->worst[i];
        const uint64_t figures[] = {slow->thread, slow->number, slow->duration, slow->flags != 0,
                                    slow->is_spike};
        put_list(data, NULL);
        put_counts(data, figures, COUNT_OF(figures));
        end_list(data);
    }
    end_list(data);
    put_findings(data, frames, &words);
    end_object(data);
    free(words.buffer);
}
