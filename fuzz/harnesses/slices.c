/* Seeks, chunk lists, and slices by time and by zone give what a read from the start gives. On invalid
 * bytes seeks stay in bounds, and a list refuses the chunk with the plain read's error.
 *
 * Seeds: vectors/golden .tprof
 */
#include "fuzz/support/subject.h"

#include <stdlib.h>
#include <tprof/chunks.h>
#include <tprof/seek.h>
#include <xxhash.h>

enum { MOST_CHUNKS = 32 };

typedef struct reading {
    subject input;
    choices source;
    tprof_decoder decoder;
    tprof_event *events; /* one more marks the end of the valid part */
    size_t count;
    tprof_chunk_list list;
} reading;

static void read_plainly(reading *whole)
{
    whole->events = malloc((whole->input.size + 1) * sizeof *whole->events);
    tprof_decoder_init(&whole->decoder);
    tprof_decoder_feed(&whole->decoder, whole->input.bytes, whole->input.size, TPROF_LAST_PIECE);
    while (tprof_decode(&whole->decoder, &whole->events[whole->count]) == TPROF_OK)
        whole->count++;
    whole->events[whole->count] =
        (tprof_event){.offset = whole->decoder.offset, .time = whole->decoder.time + 1};
}

static const tprof_event *choose_event(reading *whole)
{
    return &whole->events[choose_below(&whole->source, whole->count + 1)];
}

static bool is_answer(bool has_found, const tprof_checkpoint *found, const tprof_event *expected)
{
    return expected == NULL ? !has_found
                            : has_found && found->offset == expected->offset && found->time == expected->time;
}

static void check_seeks(reading *whole, size_t size, bool is_valid)
{
    size_t offset = (size_t)(choose_event(whole)->offset + choose_below(&whole->source, 3));
    uint64_t time = choose_event(whole)->time + choose_below(&whole->source, 2);
    const tprof_event *before = NULL, *after = NULL, *earlier = NULL;
    for (const tprof_event *event = whole->events; event < whole->events + whole->count; event++) {
        if (event->id != TPROF_CHECKPOINT)
            continue;
        before = event->offset <= offset ? event : before;
        after = after == NULL && event->offset >= offset ? event : after;
        earlier = event->time < time ? event : earlier;
    }
    const uint8_t *bytes = whole->input.bytes;
    tprof_checkpoint found;
    REQUIRE(is_answer(tprof_seek_backward(bytes, size, offset, &found), &found, before) || !is_valid);
    REQUIRE(is_answer(tprof_seek_forward(bytes, size, offset, &found), &found, after) || !is_valid);
    REQUIRE(is_answer(tprof_seek_time(bytes, size, time, &found), &found, earlier) || !is_valid);
}

/* Adds one more chunk of the valid part, or closes the list. */
static void grow_list(reading *whole)
{
    tprof_chunk_list *list = &whole->list;
    REQUIRE(!list->is_closed);
    const uint8_t *rest = whole->input.bytes + list->size;
    uint64_t end = list->count + 2 < MOST_CHUNKS ? choose_event(whole)->offset : whole->decoder.offset;
    if (list->size < whole->decoder.offset) {
        REQUIRE(end < list->size || tprof_chunk_list_add(list, rest, (size_t)(end - list->size)) == TPROF_OK);
        return;
    }
    if (whole->decoder.status != TPROF_DONE)
        REQUIRE(tprof_chunk_list_add(list, rest, (size_t)(whole->input.size - list->size)) ==
                whole->decoder.status);
    tprof_chunk_list_close(list);
}

/* The slice holds exactly the events within both half-open ranges. */
static void check_slice(reading *whole, tprof_slice slice, const uint64_t times[2], const uint64_t offsets[2])
{
    tprof_decoder decoder;
    tprof_decoder_init(&decoder);
    for (const tprof_event *expected = whole->events; expected <= whole->events + whole->count; expected++) {
        bool is_end = expected == whole->events + whole->count;
        if (!is_end && (expected->time < times[0] || expected->time >= times[1] ||
                        expected->offset < offsets[0] || expected->offset >= offsets[1]))
            continue;
        tprof_event event;
        tprof_status status;
        while ((status = tprof_slice_next_event(&slice, &decoder, &event)) == TPROF_NEED_INPUT)
            grow_list(whole);
        REQUIRE(status == (is_end ? TPROF_DONE : TPROF_OK));
        REQUIRE(is_end || (event.offset == expected->offset && event.time == expected->time &&
                           event.size == expected->size));
    }
}

static const uint64_t everything[2] = {0, UINT64_MAX};

static void check_zones(reading *whole)
{
    tprof_open_zone *stacks = malloc(2 * (whole->count + 1) * sizeof *stacks);
    tprof_zone_reader plain, chunked;
    tprof_zone_reader_init(&plain, stacks, NULL, whole->count + 1);
    tprof_zone_reader_init(&chunked, stacks + whole->count + 1, NULL, whole->count + 1);
    tprof_decoder_feed(&plain.events.decoder, whole->input.bytes, whole->input.size, TPROF_LAST_PIECE);
    tprof_slice slice = tprof_slice_all(&whole->list);
    for (tprof_zone expected, zone; tprof_next_zone(&plain, &expected) == TPROF_OK;) {
        tprof_status status;
        while ((status = tprof_slice_next_zone(&slice, &chunked, &zone)) == TPROF_NEED_INPUT)
            grow_list(whole);
        REQUIRE(status == TPROF_OK && zone.id == expected.id && zone.parent == expected.parent);
        REQUIRE(zone.start == expected.start && zone.duration == expected.duration &&
                zone.name == expected.name);
        if (choose_below(&whole->source, whole->count) < 8)
            check_slice(whole, tprof_slice_of_zone(&whole->list, &zone), everything,
                        (const uint64_t[]){expected.offset, expected.end_offset});
    }
    free(stacks);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    reading whole = {.source = choices_from_seed(XXH32(data, size, 0))};
    whole.input = make_long_subject(&whole.source, data, size);
    read_plainly(&whole);
    check_seeks(&whole, (size_t)whole.decoder.offset, true);
    if (whole.decoder.status != TPROF_DONE)
        check_seeks(&whole, whole.input.size, whole.decoder.status == TPROF_ZERO_TAIL);

    tprof_chunk storage[MOST_CHUNKS];
    tprof_chunk_list_init(&whole.list, storage, MOST_CHUNKS);
    uint64_t times[2];
    for (size_t i = 0; i < 2; i++)
        times[i] = choose_event(&whole)->time + choose_below(&whole.source, 2);
    check_slice(&whole, tprof_slice_by_time(&whole.list, times[0], times[1]), times, everything);
    check_zones(&whole);
    check_slice(&whole, tprof_slice_all(&whole.list), everything, everything);
    free(whole.events);
    free(whole.input.bytes);
    return 0;
}
