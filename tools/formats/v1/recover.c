/* The first pass only looks for damaged times. The second follows the same rules, and writes. */
#include "v1.h"

#include <tprof/encoder.h>
#include <tprof/framing.h>

#include <stdlib.h>

/* A chunk waits in memory until its byte count is known. A longer one is split. */
enum { LONGEST_CHUNK = 16 * 1024 * 1024 };

typedef struct timeline {
    uint64_t time, depth;
    bool has_events;
    bool is_lost;
    lost_range loss;
    uint64_t gaps_seen; /* of the salvage's `gap_count`, by its last event */
    size_t next_bound;
} timeline;

typedef struct salvage {
    const recovery *request;
    bool is_writing;
    timeline threads[TPROF_MAX_THREADS];
    leap_finder *leaps; /* one for each thread, and all that the first pass leaves to the second */
    uint64_t gap_count; /* of places where chunks were lost */
    tprof_status gap_cause;
    output chunk;
    unsigned chunk_thread;
    bool has_met_fault;
    recovered result;
} salvage;

static void finish_chunk(salvage *self)
{
    if (self->chunk.used == 0)
        return;
    uint8_t header[TPROF_CHUNK_HEADER_SIZE];
    tprof_write_chunk_header(header, self->chunk_thread, (uint32_t)self->chunk.used);
    output_bytes(self->request->out, header, sizeof header);
    output_bytes(self->request->out, self->chunk.buffer, self->chunk.used);
    self->chunk.used = 0;
}

static void write_event(salvage *self, const uint8_t *bytes, size_t size)
{
    if (!self->is_writing)
        return;
    if (self->chunk.used + size > LONGEST_CHUNK)
        finish_chunk(self);
    output_bytes(self->request->is_framed ? &self->chunk : self->request->out, bytes, size);
}

/* Their ends may be among what was lost, and they would then hold all later zones. */
static void end_open_zones(salvage *self, timeline *thread)
{
    uint8_t checkpoint[TPROF_CHECKPOINT_SIZE];
    tprof_encoder encoder;
    tprof_encoder_init(&encoder, checkpoint, sizeof checkpoint);
    tprof_encode_checkpoint(&encoder, thread->time);
    if (thread->depth > 0 && self->request->is_framed && self->chunk.used == 0)
        write_event(self, checkpoint, encoder.used);
    for (; thread->depth > 0; thread->depth--)
        write_event(self, &(uint8_t){TPROF_ZONE_END}, 1);
}

static void report_loss(const salvage *self, const lost_range *range)
{
    if (self->is_writing)
        self->request->report(self->request->context, range);
}

static void lose(timeline *thread, const scan_item *item, tprof_status cause)
{
    if (!thread->is_lost)
        thread->loss = (lost_range){item->offset, 0, item->thread, cause, thread->time};
    thread->is_lost = true;
    thread->loss.end_offset = item->end_offset;
}

static uint64_t latest_true_time(salvage *self, const scan_item *item)
{
    const leap_finder *leaps = &self->leaps[item->thread];
    size_t *next = &self->threads[item->thread].next_bound;
    while (*next < leaps->bound_count && leaps->bounds[*next].offset <= item->offset)
        ++*next;
    return *next < leaps->bound_count ? leaps->bounds[*next].time : UINT64_MAX;
}

static void keep_event(salvage *self, const scan_item *item, uint64_t time, bool may_follow_loss)
{
    timeline *thread = &self->threads[item->thread];
    if (!self->is_writing)
        note_step(&self->leaps[item->thread], thread->time, time, item->event.id == TPROF_CHECKPOINT,
                  thread->is_lost);
    if (thread->is_lost)
        report_loss(self, &thread->loss);
    if (thread->is_lost || (may_follow_loss && time != thread->time))
        end_open_zones(self, thread);
    write_event(self, item->bytes, item->event.size);
    thread->time = time;
    thread->depth += item->event.id == TPROF_ZONE_START;
    thread->depth -= (item->event.id == TPROF_ZONE_END) & (thread->depth > 0);
    thread->has_events = true;
    thread->is_lost = false;
    self->result.event_count++;
}

static void take_event(salvage *self, const scan_item *item)
{
    timeline *thread = &self->threads[item->thread];
    bool is_checkpoint = item->event.id == TPROF_CHECKPOINT;
    uint64_t time = item->event.time + (is_checkpoint ? 0 : thread->time);
    bool may_follow_loss = thread->has_events && thread->gaps_seen != self->gap_count;
    thread->gaps_seen = self->gap_count;
    if (time < thread->time && !self->is_writing &&
        note_early_checkpoint(&self->leaps[item->thread], thread->time,
                              (tprof_checkpoint){item->offset, time}))
        thread->time = time;

    bool is_leap = time > latest_true_time(self, item);
    bool is_promised = !self->has_met_fault && !self->request->drops_early_leaps;
    self->result.kept_leap |= is_leap && is_promised;
    if (!is_checkpoint && (thread->is_lost || may_follow_loss))
        lose(thread, item, self->gap_cause);
    else if (is_leap && !is_promised)
        lose(thread, item, TPROF_OK);
    else if (time < thread->time || time > TPROF_MAX_TIME)
        lose(thread, item, is_checkpoint ? TPROF_TIME_BACKWARD : TPROF_TIME_OVERFLOW);
    else
        keep_event(self, item, time, may_follow_loss);
}

static void take_item(salvage *self, const scan_item *item)
{
    if (item->kind == SCAN_EVENT) {
        take_event(self, item);
    } else if (item->kind == SCAN_DAMAGE) {
        lose(&self->threads[item->thread], item, item->cause);
    } else if (item->kind == SCAN_CHUNK) {
        finish_chunk(self);
        self->chunk_thread = item->thread;
    } else {
        self->gap_count++;
        self->gap_cause = item->cause;
        report_loss(self, &(lost_range){item->offset, item->end_offset, UNKNOWN_THREAD, item->cause, 0});
    }
    self->has_met_fault = self->has_met_fault || self->gap_count > 0 || self->threads[item->thread].is_lost;
}

static recovered make_pass(const recovery *request, leap_finder *leaps, bool is_writing)
{
    salvage *self = allocate(1, sizeof *self);
    self->request = request;
    self->leaps = leaps;
    self->is_writing = is_writing;
    scanner scan;
    scan_begin(&scan, request->in, request->is_framed);
    for (scan_item item; scan_next(&scan, &item);)
        take_item(self, &item);
    finish_chunk(self);
    for (size_t i = 0; i < TPROF_MAX_THREADS; i++) {
        if (!is_writing)
            note_end(&leaps[i], self->threads[i].time);
        if (self->threads[i].is_lost)
            report_loss(self, &self->threads[i].loss);
    }
    recovered result = self->result;
    free(self->chunk.buffer);
    free(self);
    return result;
}

recovered recover(const recovery *request)
{
    leap_finder *leaps = allocate(TPROF_MAX_THREADS, sizeof *leaps);
    make_pass(request, leaps, false);
    recovered result = make_pass(request, leaps, true);
    for (size_t i = 0; i < TPROF_MAX_THREADS; i++)
        free(leaps[i].bounds);
    free(leaps);
    return result;
}
