/* Raw streams and the framing, as input formats. */
#include "v1.h"

static capture_event *take_usual_events(source *from, tprof_decoder *decoder, capture_event *next,
                                        const capture_event *end)
{
    tprof_run run = tprof_begin_run(decoder);
    for (tprof_event event; next < end && tprof_run_named(&run, &event); next++) {
        if (event.id == TPROF_ZONE_END) {
            *next = (capture_event){.time = event.time * TPROF_NS_PER_TICK, .kind = EVENT_ZONE_END};
        } else {
            *next = (capture_event){.time = event.time * TPROF_NS_PER_TICK, .kind = EVENT_ZONE_START};
            source_name_start(from, next, event.text, (uint32_t)event.text_size);
        }
    }
    tprof_end_run(decoder, &run);
    return next;
}

static bool take_any_event(source *from, tprof_named_reader *events, capture_event *wide)
{
    tprof_event event;
    if (tprof_next_named(events, &event) != TPROF_OK)
        return false;
    *wide = (capture_event){.time = event.time * TPROF_NS_PER_TICK, .kind = (uint8_t)event.id};
    if (event.id == TPROF_CHECKPOINT || event.id == TPROF_ZONE_END)
        return true;
    if (event.text == NULL) {
        wide->flags = EVENT_UNNAMED;
    } else if (event.id == TPROF_ZONE_START) {
        source_name_start(from, wide, event.text, (uint32_t)event.text_size);
    } else if (event.id == TPROF_VARIABLE) {
        wide->name = name_id(from->whole->names, event.text, (uint32_t)event.text_size);
    } else {
        wide->text = event.text;
        wide->text_size = (uint32_t)event.text_size;
    }
    if (event.id == TPROF_VARIABLE) {
        wide->type = (uint8_t)event.type;
        wide->value = value_from_bits(event.type, event.bits);
    }
    return true;
}

static void send_piece(source *from, unsigned number, tprof_named_reader *events)
{
    capture_thread *thread = source_thread(from, number);
    for (bool goes_on = true; goes_on;) {
        source_forget_names(from, NULL, 0);
        /* An event that began in the last piece lies in the decoder, where the end of this one will go. */
        size_t room = tprof_decoder_holds_part(&events->decoder) ? 1 : BATCH_SIZE;
        capture_event batch[BATCH_SIZE], *next = batch, *end = batch + room;
        while (goes_on && (next = take_usual_events(from, &events->decoder, next, end)) < end) {
            goes_on = take_any_event(from, events, next);
            next += goes_on;
        }
        source_send(from, thread, batch, (size_t)(next - batch));
    }
}

static void read_native(source *from, bool is_framed)
{
    from->whole->time_step = TPROF_NS_PER_TICK;
    native_reader native;
    native_open(&native, from->in, is_framed);
    for (tprof_named_reader *events; !source_is_done(from) && (events = native_next(&native)) != NULL;)
        send_piece(from, native.thread, events);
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
    tprof_chunk_header header;
    if (tprof_read_chunk_header(bytes, size, &header) != TPROF_OK)
        return false;
    size -= TPROF_CHUNK_HEADER_SIZE;
    tprof_event event;
    tprof_status status = tprof_read_event(bytes + TPROF_CHUNK_HEADER_SIZE,
                                           size < header.body_size ? size : header.body_size, 0, &event);
    return status == TPROF_OK || status == TPROF_TRUNCATED;
}

const input_format raw_format = {
    .name = "tprof", .description = "raw stream", .read = read_raw, .has_checkpoints = true};
const input_format framing_format = {.name = "despiker",
                                     .description = "multi-thread framing",
                                     .matches = matches_framing,
                                     .read = read_framing,
                                     .has_checkpoints = true};
