#include "reader.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_QUEUED = 1 << 20, DEEPEST_COROUTINE = 1024 };

/* Four bytes can resume a thousand scopes, and LZ4 packs hundreds of those into one. */
enum { FREE_RESUMED_SCOPES = 1 << 16, RESUMED_SCOPES_PER_BYTE = 16 };

__extension__ typedef unsigned __int128 wide_count;

static void fail(utrace_thread *thread, const char *cause)
{
    source_fault(thread->file->from, thread->offset, "stream %td: %s",
                 thread->stream - thread->file->survey->streams, cause);
    thread->has_ended = true;
}

void utrace_begin_thread(utrace_thread *thread, uint64_t time)
{
    utrace_scopes *file = thread->file;
    name_text name = name_of(file->survey->names, thread->stream->name);
    if (!thread->has_begun && name.size > 0)
        source_emit(file->from, thread->thread,
                    &(capture_event){
                        .time = time, .text = name.bytes, .text_size = name.size, .kind = EVENT_THREAD_NAME});
    thread->has_begun = true;
    file->first_time = time < file->first_time ? time : file->first_time;
}

static wide_count to_ns(utrace_scopes *file, uint64_t cycles)
{
    if (file->ns_per_cycle != 0)
        return (wide_count)cycles * file->ns_per_cycle;
    uint64_t frequency = file->survey->frequency;
    wide_count scaled = (wide_count)cycles * 1000000000, ns = (scaled + frequency / 2) / frequency;
    file->rounded_times += ns * frequency != scaled;
    return ns;
}

/* Moves the thread's time on. False if it has ended. */
static bool advance(utrace_thread *thread, uint64_t cycle)
{
    uint64_t start = thread->file->survey->start_cycle;
    wide_count time = to_ns(thread->file, cycle > start ? cycle - start : 0);
    if (time > MAX_TIME_NS || cycle > UTRACE_MAX_CYCLE)
        fail(thread, "a time is beyond the limit of 228 years or 2^62 cycles");
    else if (time < thread->time || cycle < start)
        count_loss("times moved because scopes overlap", 1);
    else
        thread->time = (uint64_t)time;
    return !thread->has_ended;
}

static void enter_named(utrace_thread *thread, uint32_t name, uint32_t site)
{
    if (!thread->has_begun)
        utrace_begin_thread(thread, thread->time);
    thread->depth++;
    *source_queue(thread->file->from, thread->thread) =
        (capture_event){.time = thread->time, .name = name, .site = site, .kind = EVENT_ZONE_START};
}

static void enter(utrace_thread *thread, const char *name, size_t size)
{
    enter_named(thread, name_id_unpadded(thread->file->survey->names, name, (uint32_t)size), NO_SITE);
}

static void leave(utrace_thread *thread, uint64_t count)
{
    if (count > thread->depth) {
        count_loss("ends of scopes that opened before the trace", count - thread->depth);
        count = thread->depth;
    }
    for (thread->depth -= count; count > 0; count--)
        *source_queue(thread->file->from, thread->thread) =
            (capture_event){.time = thread->time, .kind = EVENT_ZONE_END};
}

/* Sends the timed edges that go before a batch's record. In a tie, only a leave goes before a leave. */
static void send_queue(utrace_thread *thread, uint64_t cycle, bool enters)
{
    for (; thread->queue_start < thread->queue_end; thread->queue_start++, thread->file->queued--) {
        struct timed_edge edge = thread->queue[thread->queue_start];
        if (edge.cycle > cycle || (edge.cycle == cycle && !enters && edge.name != NO_NAME))
            return;
        if (!advance(thread, edge.cycle))
            continue;
        if (edge.name == NO_NAME)
            leave(thread, 1);
        else
            enter_named(thread, edge.name, NO_SITE);
    }
}

static void empty_queue(utrace_thread *thread)
{
    send_queue(thread, UINT64_MAX, true);
    free(thread->queue);
    thread->queue = NULL;
    thread->queue_start = thread->queue_end = thread->queue_capacity = 0;
}

static void queue_edge(utrace_thread *thread, uint64_t cycle, uint32_t name)
{
    size_t waiting = thread->queue_end - thread->queue_start;
    if (thread->queue_start > waiting) {
        memcpy(thread->queue, thread->queue + thread->queue_start, waiting * sizeof *thread->queue);
        thread->queue_start = 0;
        thread->queue_end = waiting;
    }
    APPEND(thread->queue, thread->queue_end, thread->queue_capacity, (struct timed_edge){cycle, name});
    if (++thread->file->queued > MOST_QUEUED)
        empty_queue(thread);
    else if (!thread->stream->has_batches)
        send_queue(thread, UINT64_MAX, true);
}

static void take_timed(utrace_thread *thread, const utrace_event *event)
{
    output *open = &thread->timed_scopes;
    uint64_t cycle = event->numbers[0] + (event->numbers[1] ? thread->file->survey->start_cycle : 0);
    if (event->role == ROLE_TIMED_LEAVE) {
        if (open->used > 0 && open->buffer[--open->used])
            queue_edge(thread, cycle, NO_NAME);
    } else if (open->used == MAX_DEPTH) {
        fail(thread, "timed scopes nest deeper than the limit of 1000000 levels");
    } else {
        output_bytes(open, &(char){false}, 1);
        thread->entered_cycle = cycle;
    }
}

static void take_cpu_scope(utrace_thread *thread, const utrace_event *event)
{
    if (!thread->has_just_entered) {
        count_loss("CPU scopes with no time left out", 1);
        return;
    }
    thread->timed_scopes.buffer[thread->timed_scopes.used - 1] = true;
    queue_edge(thread, thread->entered_cycle,
               name_id(thread->file->survey->names, event->data.bytes, (uint32_t)event->data.size));
}

typedef struct batch {
    const uint8_t *at, *end;
    bool is_damaged;
} batch;

static inline uint64_t next_varint(batch *records)
{
    uint64_t number = 0;
    for (unsigned shift = 0; records->at < records->end; shift += 7) {
        uint8_t byte = *records->at++;
        if (shift == 63 && byte > 1)
            break;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    records->is_damaged = true;
    return 0;
}

static void enter_spec(utrace_thread *thread, uint64_t id, bool is_metadata)
{
    const utrace_spec *spec =
        (is_metadata ? utrace_metadata_spec : utrace_event_spec)(thread->file->survey, id);
    if (spec != NULL) {
        enter_named(thread, spec->name, spec->site);
        return;
    }
    char text[48];
    int size = snprintf(text, sizeof text, "(%s %" PRIu64 ")", is_metadata ? "metadata" : "spec", id);
    enter(thread, text, (size_t)size);
    count_loss("scopes that the trace never names", 1);
}

static void resume(utrace_thread *thread, uint64_t depth)
{
    static const char outer[] = "Coroutine", inner[] = "(resumed scope)";
    utrace_scopes *file = thread->file;
    file->resumed_scopes += depth;
    if (file->resumed_scopes > FREE_RESUMED_SCOPES + RESUMED_SCOPES_PER_BYTE * file->from->in->offset) {
        fail(thread, "coroutines resume more scopes than the limit of 16 for each byte of the file");
        return;
    }
    enter(thread, outer, sizeof outer - 1);
    for (uint64_t i = 0; i < depth; i++)
        enter(thread, inner, sizeof inner - 1);
}

/* A time is a difference if it is less than the last, and counts from the start cycle if still before it. */
static uint64_t cycle_of(utrace_thread *thread, uint64_t time)
{
    uint64_t start = thread->file->survey->start_cycle;
    uint64_t cycle = time < thread->last_cycle ? time + thread->last_cycle : time;
    return thread->last_cycle = cycle < start ? cycle + start : cycle;
}

static void take_record(utrace_thread *thread, batch *records, utrace_role version)
{
    uint64_t first = next_varint(records);
    bool enters = first & UTRACE_ENTERS, is_coroutine = version != ROLE_BATCH && (first & UTRACE_COROUTINE);
    uint64_t id = enters ? next_varint(records) : 0, depth = is_coroutine ? next_varint(records) : 0;
    if (records->is_damaged || depth > DEEPEST_COROUTINE) {
        fail(thread, records->is_damaged ? "a number in a batch is cut short or too large"
                                         : "a coroutine is deeper than the limit of 1024 scopes");
        return;
    }
    uint64_t cycle = cycle_of(thread, first >> (version == ROLE_BATCH ? 1 : 2));
    if (thread->queue_start < thread->queue_end)
        send_queue(thread, cycle, enters);
    if (!advance(thread, cycle))
        return;
    if (!enters)
        leave(thread, depth + 1);
    else if (is_coroutine)
        resume(thread, depth);
    else if (version == ROLE_BATCH_V3)
        enter_spec(thread, id >> 1, id & 1);
    else
        enter_spec(thread, id, false);
}

static void take_batch(utrace_thread *thread, const utrace_event *event)
{
    if (event->role != ROLE_LAST_BATCH)
        thread->version = event->role;
    else if (thread->version == ROLE_OTHER)
        thread->version = ROLE_BATCH;
    batch records = {event->data.bytes, event->data.bytes + event->data.size, false};
    while (records.at < records.end && !thread->has_ended)
        take_record(thread, &records, thread->version);
}

static void end_thread(utrace_thread *thread, uint64_t cycle)
{
    uint64_t start = thread->file->survey->start_cycle;
    empty_queue(thread);
    if (thread->depth > 0 && (cycle == 0 || advance(thread, cycle < start ? cycle + start : cycle)))
        leave(thread, thread->depth);
    thread->has_ended = true;
}

void utrace_take_scopes(utrace_thread *thread, const utrace_event *event)
{
    bool is_batch = event->role >= ROLE_BATCH && event->role <= ROLE_LAST_BATCH;
    thread->offset = event->offset;
    if (thread->has_ended)
        count_loss("CPU events after their thread's end left out", is_batch || event->role == ROLE_CPU_SCOPE);
    else if (is_batch)
        take_batch(thread, event);
    else if (event->role == ROLE_TIMED_ENTER || event->role == ROLE_TIMED_LEAVE)
        take_timed(thread, event);
    else if (event->role == ROLE_CPU_SCOPE)
        take_cpu_scope(thread, event);
    else if (event->role == ROLE_END_THREAD)
        end_thread(thread, event->numbers[0]);
    thread->has_just_entered = event->role == ROLE_TIMED_ENTER;
}

void utrace_finish_scopes(utrace_thread *thread)
{
    empty_queue(thread);
    free(thread->timed_scopes.buffer);
}
