#include "events.h"

#include <stdlib.h>
#include <tprof/reader2.h>

/* Above this mean, in nanoseconds, the size of a gap is hard to predict. */
enum { USUAL_EVEN_GAP = 64 };

static uint32_t number_of(const source *from, tprof2_text text)
{
    return name_id_unpadded(from->whole->names, text.bytes, (uint32_t)text.size);
}

void take_header(chunk_reader *reader, const tprof2_header *header)
{
    source *from = reader->from;
    capture *whole = from->whole;
    tprof2_text process = header->process_name;
    reader->process_name = source_process_name(from, process.bytes, process.size);
    count_loss("process names cut at a NUL", process.size > 0 && strlen(reader->process_name) < process.size);
    if (whole->options->file_count == 1)
        whole->zone_cost = (double)header->zone_cost_ps / 1000;
    if (whole->thread_count > 0)
        return;
    whole->recording.wall_start_ns =
        header->wall_start_ns > from->delay ? header->wall_start_ns - from->delay : 0;
    whole->recording.monotonic_start_ns = header->monotonic_start_ns - from->delay;
    whole->recording.process_id = header->process_id;
    whole->recording.process_name = reader->process_name;
}

void take_sites(chunk_reader *reader, tprof2_chunk *chunk)
{
    source *from = reader->from;
    for (tprof2_site stored; tprof2_next_site(chunk, &stored); reader->site_count++) {
        RESERVE(reader->labels, reader->label_capacity, reader->site_count + 1);
        bool has_place = stored.file.size > 0 || stored.line != 0;
        uint32_t name = number_of(from, stored.name);
        uint32_t site = has_place
                            ? source_site(from, (name_site){name, number_of(from, stored.file), stored.line})
                            : NO_SITE;
        reader->labels[reader->site_count] = (name_and_site){name, site};
    }
}

TPROF_INLINE capture_event *take_usual_events(const chunk_reader *reader, tprof2_decoder *decoder,
                                              capture_event *next, const capture_event *end, bool is_uneven)
{
    const name_and_site *labels = reader->labels;
    uint64_t delay = reader->from->delay;
    tprof2_run run = tprof2_begin_run(decoder);
    for (tprof2_event event;
         next < end && (is_uneven ? tprof2_run_uneven_event(&run, &event) : tprof2_run_event(&run, &event));
         next++) {
        if (event.kind == TPROF2_ZONE_END) {
            *next = (capture_event){.time = event.time + delay, .kind = EVENT_ZONE_END};
        } else {
            name_and_site label = labels[event.name.site - 1];
            *next = (capture_event){
                .time = event.time + delay, .name = label.name, .site = label.site, .kind = EVENT_ZONE_START};
        }
    }
    tprof2_end_run(decoder, &run);
    return next;
}

static capture_event *take_run(const chunk_reader *reader, tprof2_decoder *decoder, capture_event *next,
                               const capture_event *end)
{
    /* The library's loop stops at half of its greatest time, which leaves room for this much. */
    if (reader->from->delay > MAX_TIME_NS / 4)
        return next;
    return reader->has_uneven_gaps ? take_usual_events(reader, decoder, next, end, true)
                                   : take_usual_events(reader, decoder, next, end, false);
}

/* Returns false at the end of the chunk, or at a fault. */
static bool take_any_event(const chunk_reader *reader, tprof2_decoder *decoder, capture_event *event)
{
    source *from = reader->from;
    uint64_t offset = decoder->offset;
    tprof2_event stored;
    if (tprof2_decode(decoder, &stored) != TPROF_OK)
        return false;
    *event = event_from_version2(&stored);
    if (__builtin_add_overflow(event->time, from->delay, &event->time) || event->time > MAX_TIME_NS) {
        source_fault(from, offset, "the time is beyond the limit of 228 years");
        return false;
    }
    if (stored.kind == TPROF2_DROPPED)
        count_loss("reasons for a loss above 255", stored.reason > UINT8_MAX);
    if (stored.name.site != 0) {
        event->site = reader->labels[stored.name.site - 1].site;
        source_label(from, event, reader->labels[stored.name.site - 1].name);
    } else if (event_has_text(event)) {
        event->text = stored.name.text.size > 0 ? stored.name.text.bytes
                                                : name_of(from->whole->names, EMPTY_NAME).bytes;
        event->text_size = (uint32_t)stored.name.text.size;
    } else if (tprof2_has_name(stored.kind) && stored.name.text.size > 0) {
        event->name = name_id(from->whole->names, stored.name.text.bytes, (uint32_t)stored.name.text.size);
    }
    return true;
}

static size_t keep_spans(capture_event *events, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (events[i].kind == EVENT_SPAN)
            events[kept++] = events[i];
    return kept;
}

void send_chunk(chunk_reader *reader, tprof2_decoder *decoder, uint32_t index, uint32_t number,
                bool only_spans)
{
    source *from = reader->from;
    capture_thread *thread = source_thread(from, index);
    if (thread != NULL) {
        thread->process_name = reader->process_name;
        thread->stored_number = number;
        thread->os_id = number != index ? number : 0;
    }
    for (bool goes_on = true; goes_on && !source_is_done(from);) {
        source_forget_names(from, reader->labels, reader->site_count);
        capture_event batch[BATCH_SIZE], *next = batch, *end = batch + BATCH_SIZE;
        uint64_t time = decoder->time;
        while (goes_on && (next = take_run(reader, decoder, next, end)) < end) {
            goes_on = take_any_event(reader, decoder, next);
            next += goes_on;
        }
        size_t count = (size_t)(next - batch);
        reader->has_uneven_gaps = decoder->time - time > count * USUAL_EVEN_GAP;
        source_send(from, thread, batch, only_spans ? keep_spans(batch, count) : count);
    }
}

void chunk_reader_free(chunk_reader *reader)
{
    free(reader->labels);
}
