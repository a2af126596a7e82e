/* Each fault is planted in an event that is otherwise good, so that a reader which lacks that one check
 * accepts the whole stream. A function's `variant` picks the value or the place. */
#include <string.h>

#include "author.h"
#include "generator.h"

#define GAP_PLACES (TPROF_MAX_GAP_GROUPS * (TPROF_MAX_GAP_GROUPS + 1) / 2)
#define LONG_AFTERMATH 10000 /* bytes after a fault, so that it lies where a fast path runs */
#define RESERVED_IDS (31 - TPROF_VARIABLE)

/* Appends an event with exactly `groups` groups in its gap, if it has one, and returns its ID byte.
 * An Info is sometimes the name of a new event, which zone and variable readers take by another path. */
static uint8_t *append_event(author *writer, page *out, tprof_event_id id, unsigned groups, uint64_t gap)
{
    uint8_t *at = out->bytes + out->size;
    uint64_t time = writer->time;
    tprof_event event = invent_request(writer, id);
    event.text_size = event.text_size < 40 ? event.text_size : 40;
    event.gap_groups = groups;
    event.gap = gap;
    event.time = writer->time = time + gap;
    if (id == TPROF_INFO && choose_one_in(writer->source, 2)) {
        tprof_event_id named = choose_one_in(writer->source, 2) ? TPROF_ZONE_START : TPROF_VARIABLE;
        at = put_event(at, &(tprof_event){.id = named, .type = TPROF_INT});
    }
    uint8_t *end = put_event(at, &event);
    if (tprof_takes_name(id))
        end = put_event(end,
                        &(tprof_event){.id = TPROF_INFO, .text = event.text, .text_size = event.text_size});
    out->size = (size_t)(end - out->bytes);
    return at;
}

static uint8_t *append_good_event(author *writer, page *out, tprof_event_id id, unsigned groups)
{
    uint64_t gap = groups > 0 ? choose_number(writer->source, 7 * groups) : 0;
    return append_event(writer, out, id, groups, gap <= TPROF_MAX_TIME - writer->time ? gap : 0);
}

/* Returns the type byte. */
static uint8_t *append_variable(author *writer, page *out)
{
    unsigned groups = (unsigned)choose_below(writer->source, 3);
    return append_good_event(writer, out, TPROF_VARIABLE, groups) + 1 + groups;
}

/* The payload is what a reader with too narrow a mask would expect. */
static void reserved_id(author *writer, page *out, unsigned variant)
{
    unsigned id = TPROF_VARIABLE + 1 + variant % RESERVED_IDS;
    unsigned groups = variant / RESERVED_IDS;
    unsigned lookalike = id % 8;
    if (lookalike > TPROF_VARIABLE || (lookalike == TPROF_CHECKPOINT && groups > 0))
        lookalike = TPROF_ZONE_END;
    *append_good_event(writer, out, (tprof_event_id)lookalike, groups) =
        (uint8_t)(groups << TPROF_ID_BITS | id);
}

/* With and without the gap that the count promises. */
static void checkpoint_count(author *writer, page *out, unsigned variant)
{
    unsigned count = 1 + variant % TPROF_MAX_GAP_GROUPS;
    unsigned groups = variant < TPROF_MAX_GAP_GROUPS ? count : 0;
    uint8_t *at = out->bytes + out->size;
    put_checkpoint(at + groups, writer->time);
    memset(at + 1, 0x80, groups);
    at[0] = (uint8_t)(count << TPROF_ID_BITS);
    out->size += groups + TPROF_CHECKPOINT_SIZE;
}

static void unmarked_gap(author *writer, page *out, unsigned variant)
{
    unsigned groups = 1;
    unsigned place = variant % GAP_PLACES;
    while (place >= groups)
        place -= groups++;
    append_good_event(writer, out, (tprof_event_id)(1 + variant / GAP_PLACES), groups)[1 + place] &= 0x7f;
}

static void unmarked_checkpoint(author *writer, page *out, unsigned variant)
{
    append_good_event(writer, out, TPROF_CHECKPOINT, variant % 3)[1 + variant % TPROF_CHECKPOINT_GROUPS] &=
        0x7f;
}

/* Most groups of a usual time are 0, and a reader may reject 00 for another reason than its mark. */
static void unmarked_busy_checkpoint(author *writer, page *out, unsigned variant)
{
    const uint64_t bit_of_each_group = UINT64_C(0x2040810204081);
    uint8_t *id_byte = out->bytes + out->size;
    write_checkpoint(writer, out, writer->time | bit_of_each_group);
    id_byte[1 + variant] &= 0x7f;
}

static void unmarked_value(author *writer, page *out, unsigned variant)
{
    uint8_t *type = append_variable(writer, out);
    type[0] = (uint8_t)(TPROF_INT + variant / TPROF_VALUE_GROUPS);
    type[1 + variant % TPROF_VALUE_GROUPS] &= 0x7f;
}

static void unknown_type(author *writer, page *out, unsigned variant)
{
    *append_variable(writer, out) = (uint8_t)(TPROF_FLOAT + 1 + variant);
}

static void spare_bits(author *writer, page *out, unsigned variant)
{
    uint8_t *type = append_variable(writer, out);
    type[0] = (uint8_t)(TPROF_INT + variant / 7);
    type[TPROF_VALUE_GROUPS] |= (uint8_t)((1 + variant % 7) << 4);
}

/* After each kind of event, at each size of time: back by a tick, by a power of two, or all the way. */
static void time_backward(author *writer, page *out, unsigned variant)
{
    static const uint8_t time_bits[] = {0, 31, 33, 54, 55};
    uint64_t base = (UINT64_C(1) << time_bits[variant / 5 % 5]) - 1;
    out->size = 0;
    write_checkpoint(writer, out, base);
    append_event(writer, out, (tprof_event_id)(variant % 5), 1, 1 + choose_below(writer->source, 127));
    uint64_t now = writer->time;
    uint64_t power = base > UINT32_MAX ? UINT64_C(1) << 32 : (base + 2) / 2;
    uint64_t steps_back[] = {1, power, now};
    write_checkpoint(writer, out, now - steps_back[variant / 25]);
    writer->time = now;
}

/* In each kind of event and each size of gap: by one tick as the last event, and by more with its name.
 * A name's own check would hide a missing one in the event before it. */
static void time_overflow(author *writer, page *out, unsigned variant)
{
    bool is_bare = variant < 4 * TPROF_MAX_GAP_GROUPS;
    unsigned groups = 1 + variant % TPROF_MAX_GAP_GROUPS;
    tprof_event_id id = (tprof_event_id)(1 + variant / TPROF_MAX_GAP_GROUPS % 4);
    uint64_t gap = (UINT64_C(1) << 7 * groups) - 1 - choose_below(writer->source, 100);
    uint64_t excess = is_bare ? 1 : 1 + choose_below(writer->source, gap);
    out->size = 0;
    write_checkpoint(writer, out, TPROF_MAX_TIME - gap + excess);
    append_event(writer, out, TPROF_ZONE_START, 0, 0);
    const uint8_t *id_byte = append_event(writer, out, id, groups, gap);
    if (is_bare && tprof_takes_name(id))
        out->size =
            (size_t)(id_byte - out->bytes) + 1 + groups + (id == TPROF_VARIABLE ? 1 + TPROF_VALUE_GROUPS : 0);
    out->is_full = true;
}

/* A zero tail, or the same zeros with events after them. */
static void zeros(author *writer, page *out, unsigned variant)
{
    static const uint8_t sizes[] = {1, 2, 8, 9, 10, 18, 64, 255};
    size_t size = sizes[variant % COUNT_OF(sizes)];
    memset(out->bytes + out->size, 0, size);
    out->size += size;
    if (variant < COUNT_OF(sizes))
        out->is_full = true;
    else
        append_good_event(writer, out, TPROF_ZONE_START, 0);
}

static const struct {
    void (*plant)(author *writer, page *out, unsigned variant);
    unsigned variants;
} faults[] = {
    {checkpoint_count, 2 * TPROF_MAX_GAP_GROUPS},
    {unmarked_gap, 4 * GAP_PLACES},
    {unmarked_checkpoint, 2 * TPROF_CHECKPOINT_GROUPS},
    {unmarked_value, 3 * TPROF_VALUE_GROUPS},
    {spare_bits, 3 * 7},
    {time_backward, 5 * 5 * 3},
    {time_overflow, 2 * 4 * TPROF_MAX_GAP_GROUPS},
    {zeros, 2 * 8},
    {reserved_id, 8 * RESERVED_IDS},
    {unknown_type, 256 - 3},
};

size_t count_faults(void)
{
    size_t count = 0;
    for (size_t kind = 0; kind < COUNT_OF(faults); kind++)
        count += faults[kind].variants;
    return count;
}

size_t generate_fault(choices *source, size_t fault, uint8_t *out, size_t capacity)
{
    if (capacity < FAULT_ROOM)
        return 0;
    size_t kind = 0;
    for (fault %= count_faults(); fault >= faults[kind].variants; kind++)
        fault -= faults[kind].variants;

    /* Readers often have one path for the middle of a buffer and another for its end. */
    bool is_last = choose_one_in(source, 3);
    author writer = new_author(source);
    page before = {out, 0, (size_t)choose_below(source, capacity - FAULT_ROOM + 64), false};
    write_steps(&writer, &before);
    page whole = {out, before.size, capacity, false};
    faults[kind].plant(&writer, &whole, (unsigned)fault);
    if (!is_last)
        write_steps(&writer, &whole);
    return whole.size;
}

/* One row for each path that a reader may take to a fault. Any of `count` variants from `first` will do. */
static const struct {
    void (*plant)(author *writer, page *out, unsigned variant);
    unsigned first, count;
} placed_faults[] = {
    {checkpoint_count, 0, 2 * TPROF_MAX_GAP_GROUPS},
    {unmarked_gap, 0, GAP_PLACES},
    {unmarked_gap, GAP_PLACES, GAP_PLACES},
    {unmarked_gap, 2 * GAP_PLACES, GAP_PLACES},
    {unmarked_gap, 3 * GAP_PLACES, GAP_PLACES},
    {unmarked_busy_checkpoint, 0, TPROF_CHECKPOINT_GROUPS},
    {unmarked_value, 0, 3 * TPROF_VALUE_GROUPS},
    {spare_bits, 0, 3 * 7},
    {zeros, 0, 8},
    {zeros, 8, 8},
    {reserved_id, 0, 3},
    {reserved_id, 8 + TPROF_INFO - (TPROF_VARIABLE + 1), 1},  /* an Info under a mask of 3 bits */
    {reserved_id, 16 + TPROF_INFO - (TPROF_VARIABLE + 1), 1}, /* and of 4 */
    {unknown_type, 0, 256 - 3},
};

/* The lower places are straight after an event with that ID. */
enum { FIRST_IN_STREAM = TPROF_VARIABLE + 1, ACROSS_REFILL, PLACES };

/* Long Infos, which cost an adapter little, up to the last byte of the first buffer. */
static void fill_buffer(page *out)
{
    enum { INFO_SIZE = 255 };
    _Static_assert((FAULT_BUFFER - 1) % INFO_SIZE == 0, "the Infos must fit exactly");
    for (; out->size < FAULT_BUFFER - 1; out->size += INFO_SIZE) {
        memset(out->bytes + out->size, INFO_SIZE - 2, INFO_SIZE);
        out->bytes[out->size] = TPROF_INFO;
    }
}

size_t count_placed_faults(void)
{
    return COUNT_OF(placed_faults) * PLACES;
}

size_t generate_placed_fault(choices *source, size_t number, uint8_t *out, size_t capacity)
{
    if (capacity < FAULT_ROOM)
        return 0;
    size_t place = number % PLACES, row = number / PLACES % COUNT_OF(placed_faults);
    author writer = new_author(source);
    page whole = {out, 0, capacity, false};
    if (place == ACROSS_REFILL && capacity >= FAULT_BUFFER + FAULT_ROOM) {
        fill_buffer(&whole);
    } else if (place < FIRST_IN_STREAM) {
        append_good_event(&writer, &whole, TPROF_ZONE_START, 1);
        tprof_event before = {.id = (tprof_event_id)place,
                              .time = writer.time,
                              .type = TPROF_INT,
                              .text = (const uint8_t *)"i",
                              .text_size = 1};
        whole.size = (size_t)(put_event(out + whole.size, &before) - out);
    }
    placed_faults[row].plant(
        &writer, &whole, placed_faults[row].first + (unsigned)choose_below(source, placed_faults[row].count));
    whole.capacity = capacity - whole.size > LONG_AFTERMATH ? whole.size + LONG_AFTERMATH : capacity;
    if (!choose_one_in(source, 3))
        write_steps(&writer, &whole);
    return whole.size;
}
