/* Raw streams and the framing, as input formats. */
#include "formats.h"
#include "native_reader.h"
#include "native_seek.h"

/* Takes the zone events that come next, in a loop with no branch that depends on them. */
static capture_event *decode_zone_events(tprof_decoder *decoder, capture_event *wide,
                                         const capture_event *end)
{
    const uint8_t *at = decoder->at;
    const uint8_t *last = at + decoder->left - TPROF_NAMED_EVENT_ROOM;
    uint64_t time = decoder->time;
    for (tprof_event event; wide < end && at <= last && tprof_read_zone_event(at, time, &event); wide++) {
        at += event.size;
        time = event.time;
        *wide = (capture_event){.time = time * TPROF_NS_PER_TICK,
                                .name = event.text,
                                .name_size = (uint32_t)event.text_size,
                                .kind = (uint8_t)event.id};
    }
    tprof_accept(decoder, &(tprof_event){.time = time, .size = (size_t)(at - decoder->at)});
    return wide;
}

static bool decode_any_event(tprof_named_reader *events, capture_event *wide)
{
    tprof_event event;
    if (tprof_next_named(events, &event) != TPROF_OK)
        return false;
    *wide =
        (capture_event){.time = event.time * TPROF_NS_PER_TICK, .name = no_name, .kind = (uint8_t)event.id};
    if (event.id == TPROF_CHECKPOINT || event.id == TPROF_ZONE_END)
        return true;
    if (event.text != NULL) {
        wide->name = event.text;
        wide->name_size = (uint32_t)event.text_size;
    } else {
        wide->flags = EVENT_UNNAMED;
    }
    if (event.id == TPROF_VARIABLE) {
        wide->type = (uint8_t)event.type;
        wide->value = value_from_bits(event.type, event.bits);
    }
    return true;
}

/* Fills `batch` with up to `room` events, and returns how many there were. */
static size_t decode_batch(tprof_named_reader *events, capture_event *batch, size_t room)
{
    capture_event *next = batch;
    for (;; next++) {
        if (tprof_may_step_fast(events))
            next = decode_zone_events(&events->decoder, next, batch + room);
        if (next == batch + room || !decode_any_event(events, next))
            return (size_t)(next - batch);
    }
}

static void send_piece(source *from, unsigned number, tprof_named_reader *events)
{
    capture_thread *thread = source_thread(from, number);
    capture_event batch[BATCH_SIZE];
    /* An event that began in the last piece lies in the decoder, where the end of this one will go. */
    size_t room = events->decoder.carried > 0 ? 1 : BATCH_SIZE;
    for (;; room = BATCH_SIZE) {
        size_t count = decode_batch(events, batch, room);
        source_send(from, thread, batch, count);
        if (count < room)
            return;
    }
}

static bool is_past(const tprof_named_reader *events, uint64_t end)
{
    return events->decoder.status == TPROF_OK && events->decoder.time * TPROF_NS_PER_TICK >= end;
}

static void read_native(source *from, bool is_framed)
{
    /* Only the events as stored do without what lies outside the range. */
    const capture_options *options = from->whole->options;
    bool reads_only_range = !is_framed && from->in->is_file && from->whole->view == VIEW_STORED;
    if (reads_only_range && options->start > 0)
        seek_before_time(from->in, options->start);

    native_reader native;
    native_open(&native, from->in, is_framed);
    for (tprof_named_reader *events; !source_is_done(from) && (events = native_next(&native)) != NULL;) {
        send_piece(from, native.thread, events);
        if (reads_only_range && is_past(events, options->end))
            break;
    }
    /* A thread's last event may have been waiting for a name. */
    for (unsigned i = 0; i < TPROF_MAX_THREADS && native.status != TPROF_OK; i++)
        if (native.threads[i] != NULL)
            send_piece(from, i, native.threads[i]);
    if (report_native_end(from->in->name, native.status, native.offset) != EXIT_FINE)
        source_fail(from);
    native_close(&native);
}

static void read_raw(source *from)
{
    read_native(from, false);
}

static void read_framing(source *from)
{
    source_expect_many_threads(from);
    read_native(from, true);
}

/* A good header, and then no fault in the first event but that it is cut. */
static bool matches_framing(const uint8_t *bytes, size_t size)
{
    tprof_framing framing;
    tprof_framing_init(&framing);
    tprof_framing_feed(&framing, bytes, size, TPROF_MORE_FOLLOWS);
    tprof_span span;
    tprof_status status = tprof_next_span(&framing, &span);
    if (status != TPROF_OK)
        return status == TPROF_NEED_INPUT && framing.body_left > 0;
    tprof_event event;
    status = tprof_read_event(span.bytes, span.size, 0, &event);
    return status == TPROF_OK || status == TPROF_TRUNCATED;
}

const input_format raw_format = {"tprof", "raw stream", NULL, read_raw};
const input_format framing_format = {"despiker", "multi-thread framing", matches_framing, read_framing};
