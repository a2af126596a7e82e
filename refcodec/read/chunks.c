#include <tprof/chunks.h>
#include <tprof/seek.h>
#include <tprof/validator.h>

void tprof_chunk_list_init(tprof_chunk_list *list, tprof_chunk *storage, size_t capacity)
{
    *list = (tprof_chunk_list){.chunks = storage, .capacity = capacity};
}

tprof_status tprof_chunk_list_add(tprof_chunk_list *list, const void *bytes, size_t size)
{
    if (list->is_closed)
        return TPROF_MISUSE;
    if (size == 0)
        return TPROF_OK;
    if (list->count == list->capacity)
        return TPROF_FULL;
    tprof_validator validator;
    tprof_validator_init(&validator);
    validator.decoder.time = list->last_time;
    tprof_decoder_feed(&validator.decoder, bytes, size, TPROF_LAST_PIECE);
    if (tprof_validate(&validator) != TPROF_DONE)
        return validator.decoder.status;
    list->chunks[list->count++] =
        (tprof_chunk){(const uint8_t *)bytes, size, list->size, list->last_time, validator.decoder.time};
    list->size += size;
    list->last_time = validator.decoder.time;
    return TPROF_OK;
}

tprof_status tprof_chunk_list_move(tprof_chunk_list *list, tprof_chunk *storage, size_t capacity)
{
    if (capacity < list->count)
        return TPROF_FULL;
    for (size_t i = 0; i < list->count; i++)
        storage[i] = list->chunks[i];
    list->chunks = storage;
    list->capacity = capacity;
    return TPROF_OK;
}

void tprof_chunk_list_close(tprof_chunk_list *list)
{
    list->is_closed = true;
}

tprof_slice tprof_slice_by_time(const tprof_chunk_list *list, uint64_t start, uint64_t end)
{
    return (tprof_slice){list, 0, start, end, 0, UINT64_MAX};
}

tprof_slice tprof_slice_all(const tprof_chunk_list *list)
{
    return tprof_slice_by_time(list, 0, UINT64_MAX);
}

tprof_slice tprof_slice_of_zone(const tprof_chunk_list *list, const tprof_zone *zone)
{
    return (tprof_slice){list, 0, zone->start, UINT64_MAX, zone->offset, zone->end_offset};
}

static bool lies_before_slice(const tprof_chunk *chunk, const tprof_slice *slice)
{
    return chunk->last_time < slice->start_time || chunk->offset + chunk->size <= slice->start_offset;
}

static void skip_chunks_before_slice(tprof_slice *slice)
{
    size_t high = slice->list->count;
    while (slice->next_chunk < high && lies_before_slice(&slice->list->chunks[slice->next_chunk], slice)) {
        size_t middle = slice->next_chunk + (high - slice->next_chunk) / 2;
        if (lies_before_slice(&slice->list->chunks[middle], slice))
            slice->next_chunk = middle + 1;
        else
            high = middle;
    }
}

/* An event boundary in a chunk, and the time of the event before it. */
typedef struct chunk_place {
    size_t at;
    uint64_t time;
} chunk_place;

/* The place of the chunk's first event at or after `time`, or its end. */
static chunk_place place_of_time(const tprof_chunk *chunk, uint64_t time)
{
    if (time > chunk->last_time)
        return (chunk_place){chunk->size, chunk->last_time};
    tprof_checkpoint before = {0, chunk->time_before};
    if (time > chunk->time_before)
        tprof_seek_time(chunk->bytes, chunk->size, time, &before);
    chunk_place place = {(size_t)before.offset, before.time};
    tprof_event event;
    while (tprof_read_event(chunk->bytes + place.at, chunk->size - place.at, place.time, &event) ==
               TPROF_OK &&
           event.time < time)
        place = (chunk_place){place.at + event.size, event.time};
    return place;
}

static chunk_place place_of_slice_start(const tprof_chunk *chunk, const tprof_slice *slice)
{
    if (slice->end_offset == UINT64_MAX)
        return place_of_time(chunk, slice->start_time);
    if (slice->start_offset <= chunk->offset)
        return (chunk_place){0, chunk->time_before};
    size_t at = (size_t)(slice->start_offset - chunk->offset);
    tprof_event zone_start;
    tprof_read_event(chunk->bytes + at, chunk->size - at, 0, &zone_start);
    return (chunk_place){at, slice->start_time - zone_start.gap};
}

/* Gives a decoder that has run dry the slice's part of the next chunk. Returns false if it must wait. */
static bool feed_from_slice(tprof_slice *slice, tprof_decoder *decoder)
{
    const tprof_chunk_list *list = slice->list;
    skip_chunks_before_slice(slice);
    if (slice->next_chunk == list->count) {
        if (list->is_closed || slice->start_time >= slice->end_time)
            tprof_decoder_stop(decoder, TPROF_DONE);
        return decoder->status != TPROF_OK;
    }
    const tprof_chunk *chunk = &list->chunks[slice->next_chunk++];
    chunk_place start = place_of_slice_start(chunk, slice);
    size_t end = place_of_time(chunk, slice->end_time).at;
    bool is_last = end < chunk->size;
    if (slice->end_offset <= chunk->offset + chunk->size) {
        end = (size_t)(slice->end_offset - chunk->offset);
        is_last = true;
    }
    decoder->offset = chunk->offset + start.at;
    decoder->time = start.time;
    tprof_decoder_feed(decoder, chunk->bytes + start.at, end > start.at ? end - start.at : 0,
                       is_last ? TPROF_LAST_PIECE : TPROF_MORE_FOLLOWS);
    return true;
}

tprof_status tprof_slice_next_event(tprof_slice *slice, tprof_decoder *decoder, tprof_event *event)
{
    tprof_status status;
    do
        status = tprof_decode(decoder, event);
    while (status == TPROF_NEED_INPUT && feed_from_slice(slice, decoder));
    return status;
}

tprof_status tprof_slice_next_zone(tprof_slice *slice, tprof_zone_reader *reader, tprof_zone *zone)
{
    tprof_status status;
    do
        status = tprof_next_zone(reader, zone);
    while (status == TPROF_NEED_INPUT && feed_from_slice(slice, &reader->events.decoder));
    return status;
}

tprof_status tprof_slice_next_variable(tprof_slice *slice, tprof_named_reader *reader,
                                       tprof_variable *variable)
{
    tprof_status status;
    do
        status = tprof_next_variable(reader, variable);
    while (status == TPROF_NEED_INPUT && feed_from_slice(slice, &reader->decoder));
    return status;
}
