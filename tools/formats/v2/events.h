/* Private to this folder: between version 2's events and a capture's. */
#ifndef TOOLS_FORMATS_V2_EVENTS_H
#define TOOLS_FORMATS_V2_EVENTS_H

#include "tools/formats/common/common.h"

#include <tprof/decoder2.h>
#include <tprof/format2.h>

static inline value value_of_event(const tprof2_event *event)
{
    return event->kind == TPROF2_VALUE && event->type == TPROF2_FLOAT
               ? (value){.float_bits = (uint32_t)event->number}
               : (value){.as_uint = event->number};
}

/* All but its name. */
static inline capture_event event_from_version2(const tprof2_event *event)
{
    static const uint8_t kinds[] = {
        [TPROF2_ZONE_END] = EVENT_ZONE_END, [TPROF2_ZONE_START] = EVENT_ZONE_START,
        [TPROF2_SPAN] = EVENT_SPAN,         [TPROF2_VALUE] = EVENT_VARIABLE,
        [TPROF2_MARK] = EVENT_MARK,         [TPROF2_FRAME] = EVENT_FRAME,
        [TPROF2_WAIT] = EVENT_WAIT,         [TPROF2_THREAD_NAME] = EVENT_THREAD_NAME,
        [TPROF2_DROPPED] = EVENT_DROPPED,   [TPROF2_HEARTBEAT] = EVENT_CHECKPOINT};
    uint64_t reason = event->reason < UINT8_MAX ? event->reason : UINT8_MAX;
    return (capture_event){.time = event->time,
                           .kind = kinds[event->kind],
                           .type = event->kind == TPROF2_VALUE ? (uint8_t)event->type : (uint8_t)reason,
                           .flags =
                               event->kind == TPROF2_FRAME && event->number != 0 ? EVENT_HAS_CPU_TIME : 0,
                           .value = value_of_event(event)};
}

/* chunk_events.c: turns the checked chunks of one version 2 file into a capture's events. */

/* Zero it, and set `from`. */
typedef struct chunk_reader {
    source *from;

    /* Private. */
    const char *process_name;
    bool has_uneven_gaps;  /* lately */
    name_and_site *labels; /* by the file's site, from 0 */
    size_t site_count, label_capacity;
} chunk_reader;

void take_header(chunk_reader *reader, const tprof2_header *header);
void take_sites(chunk_reader *reader, tprof2_chunk *chunk);

/* Sends the events of the decoder's chunk, or only its spans, as the file's thread of that index. */
void send_chunk(chunk_reader *reader, tprof2_decoder *decoder, uint32_t index, uint32_t number,
                bool only_spans);

void chunk_reader_free(chunk_reader *reader);

/* from_capture.c: what version 2's file and listing take from a capture. */

/* An event's name or text, with its file and line if it has them. */
tprof2_site site_of_event(const capture *whole, const capture_event *event);

/* `first` is the first thread to have events, or NULL. */
tprof2_header header_of_capture(const capture *whole, const capture_thread *first);

/* Zones that were unfinished stay so. A span cannot, and is stored as far as it goes. */
static inline bool is_stored_event(const capture_event *event)
{
    if (event->kind == EVENT_SPAN)
        count_if_unfinished(event);
    return event->kind == EVENT_SPAN || !(event->flags & EVENT_UNFINISHED);
}

/* A capture that is damaged or unfinished gets no end. */
static inline bool is_whole_capture(const capture *whole, int status)
{
    return status == EXIT_FINE && !whole->is_unfinished;
}

/* Gives each of a capture's threads its number in the file. A zeroed one is empty. */
typedef struct thread_numbers {
    uint64_t *by_index; /* plus 1; 0 until it has one */
    size_t count, capacity;
    name_table taken;
} thread_numbers;

uint32_t number_of_thread(thread_numbers *numbers, const capture *whole, const capture_thread *thread);
void thread_numbers_free(thread_numbers *numbers);

#endif
