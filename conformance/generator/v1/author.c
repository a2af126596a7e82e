#include "author.h"

#include <string.h>

void page_append(page *out, const void *bytes, size_t size)
{
    out->is_full |= size > out->capacity - out->size;
    if (out->is_full || size == 0)
        return;
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

author new_author(choices *source)
{
    static const uint8_t gap_bits[] = {7, 14, 21, 35, 49, 49};
    static const uint8_t still_odds[] = {1, 2, 4, 16};
    author writer = {.source = source};
    writer.gap_bits = CHOOSE_FROM(source, gap_bits);
    writer.seeks_edges = choose_one_in(source, 3);
    writer.still_odds = CHOOSE_FROM(source, still_odds);
    writer.weights[TPROF_CHECKPOINT] = (uint8_t)choose_below(source, 3);
    writer.weights[TPROF_ZONE_START] = (uint8_t)(2 + choose_below(source, 4));
    writer.weights[TPROF_ZONE_END] = (uint8_t)(2 + choose_below(source, 4));
    writer.weights[TPROF_VARIABLE] = (uint8_t)(1 + choose_below(source, 5));
    return writer;
}

tprof_event_id choose_event_id(author *writer)
{
    uint64_t total = 0;
    for (size_t id = 0; id < COUNT_OF(writer->weights); id++)
        total += writer->weights[id];
    uint64_t pick = choose_below(writer->source, total);
    unsigned id = 0;
    while (pick >= writer->weights[id])
        pick -= writer->weights[id++];
    bool is_stray = id == TPROF_ZONE_END && writer->depth == 0;
    return is_stray && !writer->is_sloppy ? TPROF_ZONE_START : (tprof_event_id)id;
}

/* The way to a time just beside one where a narrow or floating type gives out. */
static uint64_t choose_way_to_edge(author *writer)
{
    static const uint8_t edge_bits[] = {24, 31, 32, 49, 53, 55, 56};
    uint64_t edge = UINT64_C(1) << CHOOSE_FROM(writer->source, edge_bits);
    edge -= 1 + choose_below(writer->source, 200);
    return edge > writer->time ? edge - writer->time : 0;
}

static uint64_t choose_gap(author *writer, tprof_event_id id)
{
    choices *source = writer->source;
    bool is_checkpoint = id == TPROF_CHECKPOINT;
    if (is_checkpoint ? writer->is_recorder || choose_one_in(source, 2)
                      : choose_one_in(source, writer->still_odds + 1))
        return 0;
    uint64_t room = TPROF_MAX_TIME - writer->time;
    uint64_t gap = choose_number(source, writer->gap_bits + (is_checkpoint ? 7 : 0));
    while (gap > (writer->seeks_edges ? room : room / 64))
        gap >>= 7; /* or a long stream would run out of time, and then stand still */
    if (writer->seeks_edges && choose_one_in(source, is_checkpoint ? 3 : 20))
        gap = choose_way_to_edge(writer);
    return is_checkpoint || gap <= TPROF_MAX_GAP ? gap : TPROF_MAX_GAP;
}

tprof_event invent_request(author *writer, tprof_event_id id)
{
    static const char *const fixed_names[] = {"v", "fps", "entities", "frame time"};
    tprof_event request = {.id = id, .gap = choose_gap(writer, id)};
    request.time = writer->time += request.gap;
    writer->depth += id == TPROF_ZONE_START;
    writer->depth -= id == TPROF_ZONE_END && writer->depth > 0;
    if (id == TPROF_VARIABLE) {
        request.type = (tprof_type)(TPROF_INT + choose_below(writer->source, 3));
        request.bits = choose_value(writer->source, request.type);
    }
    if (id == TPROF_VARIABLE && writer->is_recorder) {
        request.text = (const uint8_t *)CHOOSE_FROM(writer->source, fixed_names);
        request.text_size = strlen((const char *)request.text);
    } else if (id == TPROF_INFO || tprof_takes_name(id)) {
        request.text = writer->name;
        request.text_size = writer->name_size = choose_name(writer->source, writer->name, writer->name_size);
    }
    return request;
}

unsigned groups_for(uint64_t number)
{
    unsigned count = 0;
    for (; number > 0; number >>= 7)
        count++;
    return count;
}

uint8_t *put_groups(uint8_t *at, uint64_t number, unsigned count)
{
    for (; count > 0; count--, number >>= 7)
        *at++ = (uint8_t)(0x80 | number);
    return at;
}

void store_u32(uint8_t *at, uint32_t word)
{
    for (unsigned i = 0; i < 4; i++)
        at[i] = (uint8_t)(word >> 8 * i);
}

uint8_t *put_checkpoint(uint8_t *at, uint64_t time)
{
    *at = TPROF_CHECKPOINT;
    return put_groups(at + 1, time, TPROF_CHECKPOINT_GROUPS);
}

uint8_t *put_event(uint8_t *at, const tprof_event *event)
{
    if (event->id == TPROF_CHECKPOINT)
        return put_checkpoint(at, event->time);
    unsigned count = groups_for(event->gap) > event->gap_groups ? groups_for(event->gap) : event->gap_groups;
    *at = (uint8_t)(count << TPROF_ID_BITS | event->id);
    at = put_groups(at + 1, event->gap, count);
    if (event->id == TPROF_VARIABLE) {
        *at = (uint8_t)event->type;
        return put_groups(at + 1, __builtin_bswap32(event->bits), TPROF_VALUE_GROUPS);
    }
    if (event->id != TPROF_INFO)
        return at;
    *at++ = (uint8_t)event->text_size;
    memcpy(at, event->text, event->text_size);
    return at + event->text_size;
}

/* Empties the string, or gives it a NUL or a whole forged checkpoint. `text` has room for a name. */
static void spoil_text(author *writer, tprof_event *info, uint8_t *text)
{
    choices *source = writer->source;
    memcpy(text, info->text, info->text_size);
    info->text = text;
    size_t at =
        choose_one_in(source, 3) ? info->text_size - 1 : (size_t)choose_below(source, info->text_size);
    uint64_t way = choose_below(source, 3);
    if (way == 0) {
        info->text_size = 0;
    } else if (way == 1 || at + TPROF_CHECKPOINT_SIZE > TPROF_MAX_NAME) {
        text[at] = 0;
    } else {
        put_checkpoint(text + at, writer->time);
        if (info->text_size < at + TPROF_CHECKPOINT_SIZE)
            info->text_size = at + TPROF_CHECKPOINT_SIZE;
    }
}

static uint8_t *put_sloppily(author *writer, uint8_t *at, tprof_event event)
{
    uint8_t text[TPROF_MAX_NAME];
    if (writer->is_sloppy && choose_one_in(writer->source, 5))
        event.gap_groups = 1 + (unsigned)choose_below(writer->source, TPROF_MAX_GAP_GROUPS);
    if (writer->is_sloppy && event.id == TPROF_INFO && choose_one_in(writer->source, 4))
        spoil_text(writer, &event, text);
    return put_event(at, &event);
}

void write_step(author *writer, page *out)
{
    uint8_t step[STEP_ROOM];
    bool is_stray_info = writer->is_sloppy && choose_one_in(writer->source, 5);
    tprof_event request = invent_request(writer, is_stray_info ? TPROF_INFO : choose_event_id(writer));
    uint8_t *end = put_sloppily(writer, step, request);
    if (tprof_takes_name(request.id) && !(writer->is_sloppy && choose_one_in(writer->source, 3))) {
        tprof_event name = {.id = TPROF_INFO, .text = request.text, .text_size = request.text_size};
        end = put_sloppily(writer, end, name);
    }
    page_append(out, step, (size_t)(end - step));
    if (out->is_full)
        writer->time -= request.gap;
}

void write_steps(author *writer, page *out)
{
    while (!out->is_full && !choices_are_spent(writer->source))
        write_step(writer, out);
}

void write_checkpoint(author *writer, page *out, uint64_t time)
{
    uint8_t bytes[TPROF_CHECKPOINT_SIZE];
    put_checkpoint(bytes, writer->time = time);
    page_append(out, bytes, sizeof bytes);
}

void damage_bytes(choices *source, page *out)
{
    if (out->size == 0)
        return;
    size_t at = (size_t)choose_below(source, out->size);
    size_t span = 1 + (size_t)choose_below(source, out->size - at < 8 ? out->size - at : 8);
    switch (choose_below(source, 5)) {
    case 0:
        out->bytes[at] ^= (uint8_t)(1 << choose_below(source, 8));
        break;
    case 1:
        memset(out->bytes + at, choose_one_in(source, 2) ? 0xff : 0, span);
        break;
    case 2:
        memmove(out->bytes + at, out->bytes + at + span, out->size - at - span);
        out->size -= span;
        break;
    case 3:
        memmove(out->bytes + at + span, out->bytes + at, out->size - at - span);
        break;
    default:
        out->size = at;
    }
}
