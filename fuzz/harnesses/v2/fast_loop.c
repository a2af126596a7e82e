/* On any bytes, version 2's pull reader gives the reference's events and error, and its zone reader the zones
 * that those events spell.
 *
 * Seeds: vectors/golden2 .tprof2
 * Dictionary: stream2
 */
#include "fuzz/support/v2/subject.h"

#include <stdlib.h>
#include <tprof/reader2.h>

static void compare_events(tprof2_reader *reader, const reading2 *expected)
{
    size_t count = 0;
    for (tprof2_event event; tprof2_next_event(reader, &event) == TPROF_OK; count++)
        REQUIRE(count < expected->record_count &&
                same_record(&(record2){reader->thread, event}, &expected->records[count]));
    REQUIRE(count == expected->record_count && same_header(&reader->header, &expected->header));
}

/* The innermost of the thread's starts before `end` that `has_ended` does not mark. Counts the level. */
static size_t find_start(const reading2 *expected, const bool *has_ended, uint32_t thread, size_t end,
                         size_t *level)
{
    size_t start = end;
    *level = 0;
    for (size_t i = 0; i < end; i++) {
        const record2 *record = &expected->records[i];
        if (record->thread == thread && record->event.kind == TPROF2_ZONE_START && !has_ended[i]) {
            start = i;
            ++*level;
        }
    }
    return start;
}

/* Where the zone must end: at the next ZoneEnd, or else at its thread's last event. */
static size_t find_end(const reading2 *expected, const tprof2_zone *zone, size_t *next)
{
    while (*next < expected->record_count && expected->records[*next].event.kind != TPROF2_ZONE_END)
        ++*next;
    REQUIRE(zone->is_unfinished == (*next == expected->record_count));
    if (!zone->is_unfinished)
        return (*next)++;
    size_t after = expected->record_count;
    while (after > 0 && expected->records[after - 1].thread != zone->thread)
        after--;
    REQUIRE(after > 0);
    return after - 1;
}

static void compare_zones(tprof2_reader *reader, const reading2 *expected, size_t most_threads)
{
    size_t start_count = 0, next = 0;
    for (size_t i = 0; i < expected->record_count; i++)
        start_count += expected->records[i].event.kind == TPROF2_ZONE_START;
    tprof2_begun_zone *stacks = allocate(most_threads * start_count + 1, sizeof *stacks);
    bool *has_ended = allocate(expected->record_count + 1, sizeof *has_ended);
    tprof2_zone_reader zones;
    tprof2_zone_reader_init(&zones, reader, stacks, start_count);
    for (tprof2_zone zone; tprof2_next_zone(&zones, &zone) == TPROF_OK; start_count--) {
        size_t level = 0, end = find_end(expected, &zone, &next);
        size_t start = find_start(expected, has_ended, zone.thread, end + 1, &level);
        REQUIRE(level > 0 && zone.level == level && zone.thread == expected->records[end].thread);
        record2 begun = {zone.thread, {.time = zone.start, .kind = TPROF2_ZONE_START, .name = zone.name}};
        REQUIRE(same_record(&begun, &expected->records[start]));
        const tprof2_event *last = &expected->records[end].event;
        /* If a fault follows a restating at once, its zones are known to last until the chunk's time. */
        bool may_be_restated = last->kind == TPROF2_ZONE_START && expected->file.status != TPROF_DONE;
        REQUIRE(may_be_restated ? zone.start + zone.duration >= last->time
                                : zone.start + zone.duration == last->time);
        has_ended[start] = true;
    }
    REQUIRE(start_count == 0);
    free(has_ended);
    free(stacks);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    subject input = make_file2(data, size);
    reading2 expected = read_by_reference(input.bytes, input.size, SIZE_MAX);
    size_t most_sites = (size_t)expected.file.site_count + 1, most_threads = expected.window_count + 1;
    tprof2_site *sites = allocate(most_sites, sizeof *sites);
    tprof2_thread *threads = allocate(most_threads, sizeof *threads);
    for (int wants_zones = 0; wants_zones < 2; wants_zones++) {
        tprof2_reader reader;
        tprof2_reader_init(&reader, input.bytes, input.size, sites, most_sites, threads, most_threads);
        if (wants_zones)
            compare_zones(&reader, &expected, most_threads);
        else
            compare_events(&reader, &expected);
        REQUIRE(same_end(&reader.file, &expected.file));
    }
    free(threads);
    free(sites);
    free_reading(&expected);
    free(input.bytes);
    return 0;
}
