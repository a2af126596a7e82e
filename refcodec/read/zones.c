#include <tprof/zones.h>

static void give_stack(tprof_zone_reader *reader, tprof_open_zone *stack, tprof_name_copy *names,
                       size_t capacity)
{
    reader->stack = stack;
    reader->names = names;
    reader->capacity = capacity;
    reader->quick_capacity = names == NULL ? capacity : 0;
}

void tprof_zone_reader_init(tprof_zone_reader *reader, tprof_open_zone *stack, tprof_name_copy *names,
                            size_t capacity)
{
    tprof_named_reader_init(&reader->events);
    give_stack(reader, stack, names, capacity);
    reader->depth = 0;
    reader->last_id = 0;
}

static const uint8_t *copy_name(tprof_name_copy *copy, const uint8_t *name, size_t size)
{
    for (size_t i = 0; i < size; i++)
        copy->bytes[i] = name[i];
    return copy->bytes;
}

tprof_status tprof_zone_reader_copy(tprof_zone_reader *copy, const tprof_zone_reader *reader,
                                    tprof_open_zone *stack, tprof_name_copy *names, size_t capacity)
{
    if (capacity < reader->depth)
        return TPROF_TOO_DEEP;
    if (names == NULL && reader->names != NULL)
        return TPROF_MISUSE;
    for (size_t i = 0; i < reader->depth; i++) {
        stack[i] = reader->stack[i];
        if (names != NULL && stack[i].name != NULL)
            stack[i].name = copy_name(&names[i], stack[i].name, stack[i].name_size);
    }
    *copy = *reader;
    give_stack(copy, stack, names, capacity);
    return TPROF_OK;
}

static void refuse_zone(tprof_decoder *decoder, uint64_t offset, tprof_status reason)
{
    tprof_decoder_stop(decoder, reason);
    decoder->status = reason; /* the look for its name may have met the end, or a later fault */
    decoder->offset = offset;
}

/* A name that spans pieces lies in the decoder, which the next such event overwrites. */
static bool would_lose_name(const tprof_zone_reader *reader, const tprof_event *start)
{
    const tprof_decoder *decoder = &reader->events.decoder;
    return reader->names == NULL &&
           (uintptr_t)start->text - (uintptr_t)decoder->carry <= sizeof decoder->carry;
}

static void push_zone(tprof_zone_reader *reader, const tprof_event *start)
{
    tprof_open_zone open = {start->offset, start->text_size, start->text, start->time, ++reader->last_id};
    if (reader->names != NULL && open.name != NULL)
        open.name = copy_name(&reader->names[reader->depth], open.name, open.name_size);
    reader->stack[reader->depth++] = open;
}

tprof_status tprof_next_zone_in_general(tprof_zone_reader *reader, tprof_zone *zone)
{
    tprof_event event;
    tprof_status status;
    while ((status = tprof_next_named(&reader->events, &event)) == TPROF_OK) {
        if (event.id == TPROF_ZONE_START && would_lose_name(reader, &event))
            refuse_zone(&reader->events.decoder, event.offset, TPROF_MISUSE);
        else if (event.id == TPROF_ZONE_START && reader->depth == reader->capacity)
            refuse_zone(&reader->events.decoder, event.offset, TPROF_TOO_DEEP);
        else if (event.id == TPROF_ZONE_START)
            push_zone(reader, &event);
        else if (event.id == TPROF_ZONE_END && reader->depth > 0)
            return tprof_pop_zone(reader, zone);
    }
    if (status != TPROF_NEED_INPUT && reader->depth > 0)
        return tprof_pop_zone(reader, zone);
    return status;
}

tprof_status(tprof_next_zone)(tprof_zone_reader *reader, tprof_zone *zone)
{
    return tprof_next_zone_inline(reader, zone);
}
