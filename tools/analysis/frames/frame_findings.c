#include "frame_words.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_STOPS = 100, MOST_WAITS_NAMED = 10 };

typedef struct teller {
    frame_analysis *frames;
    size_t most;
    frame_finding_receiver *receive;
    void *context;
    output words;
} teller;

/* Passes on the words so far. */
static void tell(teller *self, frame_finding found)
{
    const capture *whole = self->frames->whole;
    found.is_grave = found.kind == FINDING_HANG ||
                     (found.kind == FINDING_STOP && (!whole->dump.is_known || whole->dump.is_death));
    output_text(&self->words, found.is_detail || self->words.buffer[self->words.used - 1] == ':' ? "" : ".");
    found.words = self->words;
    self->receive(self->context, &found);
    self->words.used = 0;
}

static void tell_plain(teller *self, finding_kind kind)
{
    tell(self, (frame_finding){kind, .name = NO_NAME});
}

static void tell_rest(teller *self, finding_kind kind, size_t count, size_t most, const char *table)
{
    if (count <= most)
        return;
    output_format(&self->words, "There are %zu more, in tprof frames --table=%s", count - most, table);
    tell_plain(self, kind);
}

/* Names the thread only where several have frames. */
static void put_frame(teller *self, const frame *one)
{
    output_format(&self->words, "frame %" PRIu32, one->number);
    if (self->frames->threads[one->thread].count < frame_total(self->frames))
        output_format(&self->words, " of thread %" PRIu32, one->thread);
}

static void put_last_mark(teller *self, const frame *one)
{
    size_t count, last = 0;
    frame_item *marks = frame_items(self->frames, one, EVENT_MARK, &count);
    name_text text = {0};
    for (size_t i = 0; i < count; i++) {
        name_text next = name_of(&self->frames->intake.marks, marks[i].name);
        if (!is_dump_mark(next) &&
            (text.bytes == NULL || marks[i].values.last_time >= marks[last].values.last_time)) {
            last = i;
            text = next;
        }
    }
    if (text.bytes != NULL) {
        output_text(&self->words, ". Its last mark is: ");
        output_bytes(&self->words, text.bytes, text.size);
    }
    free(marks);
}

/* A hung thread records nothing, so its frame may look short. Only the other threads show the silence. */
static void tell_unfinished(teller *self, const frame *open)
{
    output *out = &self->words;
    uint32_t name = self->frames->threads[open->thread].stopped_in;
    output_format(out, "Frame %" PRIu32 " of ", open->number);
    describe_thread(out, self->frames->whole, open->thread);
    output_format(out, ", at %s, is unfinished: after %s the thread stops inside ",
                  format_time(open->start).text, format_duration(open->duration).text);
    describe_name(out, self->frames, name);
    uint64_t silence = self->frames->intake.evidence.last_time - frame_window(open).end;
    if (silence > 0)
        output_format(out, ", while other threads go on for %s", format_duration(silence).text);
    put_last_mark(self, open);
    tell(self, (frame_finding){FINDING_STOP, .example = open, .name = name});
}

static void tell_stops(teller *self)
{
    const frame_analysis *frames = self->frames;
    const capture *whole = frames->whole;
    if (whole->dump.is_known) {
        describe_dump(&self->words, whole);
        tell_plain(self, FINDING_STOP);
    }
    size_t count = 0;
    for (size_t i = 0; i < frames->thread_count; i++)
        if (unfinished_frame(&frames->threads[i]) != NULL && ++count <= MOST_STOPS)
            tell_unfinished(self, unfinished_frame(&frames->threads[i]));
    tell_rest(self, FINDING_STOP, count, MOST_STOPS, "unfinished");
}

/* Starting up and shutting down are no hangs. */
static finding_kind kind_of_stall(const frame_analysis *frames, const frame *stall)
{
    bool is_between = stall->number > 0 && stall->number < frames->threads[stall->thread].count;
    return stall->flags != 0 ? FINDING_STOP : is_between ? FINDING_HANG : FINDING_NOTE;
}

static void tell_stalls(teller *self, finding_kind kind, const frame *stalls, size_t count)
{
    output *out = &self->words;
    size_t told = 0, most = kind == FINDING_STOP ? MOST_STOPS : self->most;
    for (size_t i = 0; i < count; i++) {
        const frame *stall = &stalls[i];
        if (kind_of_stall(self->frames, stall) != kind || ++told > most)
            continue;
        if (kind == FINDING_HANG)
            output_format(out, "Between frames %" PRIu32 " and %" PRIu32 ", ", stall->number,
                          stall->number + 1);
        else
            output_text(out, stall->number == 0 ? "Before its first frame, " : "After its last frame, ");
        describe_thread(out, self->frames->whole, stall->thread);
        output_format(out, " spends %s from %s, %s ", format_duration(stall->duration).text,
                      format_time(stall->start).text,
                      kind == FINDING_STOP ? "and then stops inside" : "the largest part in");
        uint32_t name = zone_of_stall(self->frames, stall);
        describe_cost_name(out, self->frames, stall, name);
        tell(self, (frame_finding){kind, .stretch = stall, .name = name});
    }
    tell_rest(self, kind, told, most, "outside");
}

static void tell_group(teller *self, finding_kind kind, const spike_group *group)
{
    output *out = &self->words;
    output_format(out, "%" PRIu64 " %s%s ", group->count, group->is_missed ? "frame" : "spike",
                  plural(group->count));
    if (blames_zone(group->cause)) {
        output_text(out, group->cause.kind == CAUSE_BLOCKED ? "from waiting in " : "from ");
        describe_cost_name(out, self->frames, group->worst, group->cause.name);
    } else {
        output_text(out, group->cause.kind == CAUSE_RECORDER ? "from the recorder, whose output was too slow"
                                                             : "while the thread was not running");
    }
    output_format(out, ": %s lost, %s ", format_duration(group->lost).text,
                  group->count > 1 ? "most in" : "in");
    put_frame(self, group->worst);
    if (group->cause.kind == CAUSE_SCHEDULER) {
        output_text(out, ", during ");
        describe_cost_name(out, self->frames, group->worst, group->worst->cause.name);
    }
    tell(self, (frame_finding){kind, true, .example = group->worst, .name = group->cause.name});
}

/* Those that blame no zone are few, and always told. */
static void tell_groups(teller *self, finding_kind kind, uint64_t untold)
{
    size_t told = 0;
    for (size_t i = 0; i < self->frames->cause_count; i++) {
        const spike_group *group = &self->frames->causes[i];
        if (group->is_missed == (kind == FINDING_MISSED) &&
            (!blames_zone(group->cause) || ++told <= self->most)) {
            tell_group(self, kind, group);
            untold -= group->count;
        }
    }
    if (untold > 0) {
        output_format(&self->words, "and %" PRIu64 " more", untold);
        tell(self, (frame_finding){kind, true, .name = NO_NAME});
    }
}

static void tell_missed(teller *self)
{
    const frame_analysis *frames = self->frames;
    if (frames->missed_count == 0)
        return;
    output_format(&self->words, "%" PRIu64 " of %" PRIu64 " frames missed ", frames->missed_count,
                  frames->durations.count);
    if (frames->rule.budget != 0 || frames->main->count == frame_total(frames))
        output_format(&self->words, "the budget of %s:", format_duration(frames->main->budget).text);
    else
        output_text(&self->words, "their thread's budget:");
    tell_plain(self, FINDING_MISSED);
    tell_groups(self, FINDING_MISSED, frames->missed_count);
}

static void tell_spikes(teller *self)
{
    uint64_t count = self->frames->spike_count - self->frames->missed_count;
    if (self->frames->durations.count == 0 || (count == 0 && self->frames->missed_count > 0))
        return;
    output_format(&self->words, "%" PRIu64 " %sspike%s %s more than %g x the median around %s%s", count,
                  self->frames->missed_count > 0 ? "other " : "", plural(count),
                  self->frames->main->pacing_wait == NO_NAME ? "took"
                  : count == 1                               ? "was busy for"
                                                             : "were busy for",
                  SPIKE_FACTOR, count == 1 ? "it" : "them", count > 0 ? ":" : "");
    tell_plain(self, FINDING_SPIKES);
    tell_groups(self, FINDING_SPIKES, count);
}

static void put_factor(output *out, uint64_t before, uint64_t after)
{
    double factor = (double)after / (double)greater(before, 1);
    if (factor >= 3)
        output_format(out, "%.1f times slower", factor);
    else
        output_format(out, "%.0f%% %s", 100 * fabs(factor - 1), after > before ? "slower" : "shorter");
}

static void tell_change(teller *self, const lasting_change *change)
{
    output *out = &self->words;
    bool is_slower = change->after > change->before;
    output_text(out, change->is_gradual ? "Frames gradually get " : "Frames are ");
    put_factor(out, change->before, change->after);
    output_text(out, " from near ");
    put_frame(self, change->at);
    output_format(out, " (the median%s goes from %s to %s)",
                  self->frames->threads[change->at->thread].pacing_wait != NO_NAME ? " busy time" : "",
                  format_duration(change->before).text, format_duration(change->after).text);
    if (is_slower && !change->is_gradual && change->at_last > change->after + change->after / 20) {
        output_text(out, ", and later ");
        put_factor(out, change->before, change->at_last);
    }
    if (change->why.cause.kind != CAUSE_UNKNOWN) {
        output_text(out, is_slower ? ". Culprit: " : ". Until then: ");
        describe_culprit(out, self->frames, change->example, &change->why,
                         is_slower ? "an earlier frame" : "a later frame");
    }
    tell(self, (frame_finding){FINDING_CHANGE, .example = change->example,
                               .name = blames_zone(change->why.cause) ? change->why.cause.name : NO_NAME});
}

static void tell_summary(teller *self)
{
    frame_analysis *frames = self->frames;
    output *out = &self->words;
    uint64_t count = frames->durations.count;
    if (count > 0) {
        describe_frame_times(out, frames);
        output_format(out, " (min %s, mean %s)", format_duration(frames->min).text,
                      format_duration(frames->total / count).text);
        tell_plain(self, FINDING_SUMMARY);
    }
    uint64_t clipped = frames->cut_count;
    for (size_t i = 0; i < frames->thread_count; i++)
        clipped -= unfinished_frame(&frames->threads[i]) != NULL;
    if (clipped > 0) {
        output_format(out, "%" PRIu64 " %sframe%s only partly in the capture or the range%s", clipped,
                      count > 0 ? "more " : "", clipped == 1 ? " is" : "s are",
                      count > 0 ? ", and not counted" : "; none is whole");
        tell_plain(self, FINDING_SUMMARY);
    }
    const frame_track *main = frames->main;
    if (main != NULL && main->period != 0) {
        output_text(out, "They are paced by ");
        describe_name(out, frames, main->pacing_wait);
        output_format(out, ", at %s. The median frame is busy for %s", format_duration(main->period).text,
                      format_duration(busy_quartiles(main->frames, main->frames + main->count).median).text);
        tell_plain(self, FINDING_SUMMARY);
    }
    if (main != NULL && main->budget != 0 && frames->missed_count == 0) {
        output_format(out, "No frame missed the budget of %s", format_duration(main->budget).text);
        tell_plain(self, FINDING_SUMMARY);
    }
}

static void tell_waits(teller *self)
{
    size_t count;
    uint32_t *waits = frames_waits(self->frames, &count);
    for (size_t i = 0; i < count && i < MOST_WAITS_NAMED; i++) {
        output_text(&self->words, i == 0 ? "Taken for waits: " : ", ");
        describe_name(&self->words, self->frames, waits[i]);
    }
    free(waits);
    if (count == 0)
        return;
    if (count > MOST_WAITS_NAMED)
        output_format(&self->words, " and %zu more", count - MOST_WAITS_NAMED);
    output_text(&self->words, "; --idle chooses others");
    tell_plain(self, FINDING_NOTE);
}

void tell_findings(frame_analysis *frames, size_t most, frame_finding_receiver *receive, void *context)
{
    teller self = {frames, most, receive, context, {0}};
    size_t stall_count;
    frame *stalls = stalls_outside_frames(frames, &stall_count);
    tell_stops(&self);
    tell_stalls(&self, FINDING_STOP, stalls, stall_count);
    tell_stalls(&self, FINDING_HANG, stalls, stall_count);
    tell_missed(&self);
    for (size_t i = 0; i < frames->change_count && i < most; i++)
        tell_change(&self, &frames->changes[i]);
    tell_rest(&self, FINDING_CHANGE, frames->change_count, most, "changes");
    tell_summary(&self);
    tell_spikes(&self);
    tell_stalls(&self, FINDING_NOTE, stalls, stall_count);
    if (frames->main != NULL)
        tell_waits(&self);
    free(stalls);
    free(self.words.buffer);
}
