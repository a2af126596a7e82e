/* On any bytes time never falls, the events tile the input up to the error, whose offset lies within
 * it, and the zones and variables are those that the events spell.
 *
 * Seeds: vectors/golden .tprof
 */
#include "fuzz/support/subject.h"

#include <stdlib.h>
#include <tprof/variables.h>
#include <tprof/zones.h>

typedef struct readers {
    tprof_decoder decoder;
    tprof_zone_reader zones;
    tprof_named_reader variables;

    tprof_zone *open; /* what the events so far say of the open zones */
    size_t depth;
    uint64_t zone_count;
} readers;

static void check_event(const subject *input, const tprof_event *previous, const tprof_event *event)
{
    REQUIRE(event->time >= previous->time && event->time <= TPROF_MAX_TIME);
    REQUIRE(event->id == TPROF_CHECKPOINT || event->time - previous->time == event->gap);
    REQUIRE(event->offset == previous->offset + previous->size);
    REQUIRE(event->size > 0 && event->size <= input->size - event->offset);
    if (event->id == TPROF_INFO)
        REQUIRE(event->text + event->text_size == input->bytes + event->offset + event->size);
}

static void expect_zone(readers *all)
{
    const tprof_zone *open = &all->open[--all->depth];
    tprof_zone zone;
    REQUIRE(tprof_next_zone(&all->zones, &zone) == TPROF_OK);
    REQUIRE(zone.id == open->id && zone.parent == (all->depth > 0 ? open[-1].id : 0));
    REQUIRE(zone.level == all->depth + 1);
    REQUIRE(zone.start == open->start && zone.duration == all->decoder.time - open->start);
    REQUIRE(zone.name == open->name && zone.name_size == open->name_size);
    REQUIRE(zone.offset == open->offset && zone.end_offset == all->decoder.offset);
}

static void expect_variable(readers *all, const tprof_event *value, const tprof_event *name)
{
    tprof_variable variable;
    REQUIRE(tprof_next_variable(&all->variables, &variable) == TPROF_OK);
    REQUIRE(variable.time == value->time && variable.type == value->type);
    REQUIRE(variable.value.bits == value->bits);
    REQUIRE(variable.name == name->text && variable.name_size == name->text_size);
}

static void follow_event(readers *all, const tprof_event *previous, const tprof_event *event)
{
    bool names = event->id == TPROF_INFO && event->time == previous->time;
    if (event->id == TPROF_ZONE_START) {
        all->open[all->depth++] =
            (tprof_zone){.id = ++all->zone_count, .start = event->time, .offset = event->offset};
    } else if (event->id == TPROF_ZONE_END && all->depth > 0) {
        expect_zone(all);
    } else if (names && previous->id == TPROF_ZONE_START) {
        all->open[all->depth - 1].name = event->text;
        all->open[all->depth - 1].name_size = event->text_size;
    } else if (names && previous->id == TPROF_VARIABLE) {
        expect_variable(all, previous, event);
    }
}

static void check_ending(readers *all, const subject *input, const tprof_event *last)
{
    tprof_status status = all->decoder.status;
    uint64_t offset = all->decoder.offset;
    REQUIRE(offset == last->offset + last->size);
    REQUIRE(status == TPROF_DONE ? offset == input->size : offset < input->size);
    REQUIRE(status == TPROF_DONE || (status >= TPROF_TRUNCATED && status <= TPROF_ZERO_TAIL));
    while (all->depth > 0)
        expect_zone(all);
    REQUIRE(tprof_decode(&all->decoder, &(tprof_event){0}) == status);
    REQUIRE(tprof_next_zone(&all->zones, &(tprof_zone){0}) == status);
    REQUIRE(tprof_next_variable(&all->variables, &(tprof_variable){0}) == status);
    REQUIRE(all->zones.events.decoder.offset == offset && all->variables.decoder.offset == offset);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    subject input = make_subject(generate_stream, data, size);
    tprof_open_zone *stack = malloc((input.size + 1) * sizeof *stack);
    readers all = {.open = malloc((input.size + 1) * sizeof *all.open)};
    tprof_decoder_init(&all.decoder);
    tprof_zone_reader_init(&all.zones, stack, NULL, input.size + 1);
    tprof_named_reader_init(&all.variables);
    tprof_decoder_feed(&all.decoder, input.bytes, input.size, TPROF_LAST_PIECE);
    tprof_decoder_feed(&all.zones.events.decoder, input.bytes, input.size, TPROF_LAST_PIECE);
    tprof_decoder_feed(&all.variables.decoder, input.bytes, input.size, TPROF_LAST_PIECE);

    tprof_event previous = {0};
    for (tprof_event event; tprof_decode(&all.decoder, &event) == TPROF_OK; previous = event) {
        check_event(&input, &previous, &event);
        follow_event(&all, &previous, &event);
    }
    check_ending(&all, &input, &previous);
    free(all.open);
    free(stack);
    free(input.bytes);
    return 0;
}
