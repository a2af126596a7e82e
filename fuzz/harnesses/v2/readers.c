/* What version 2's reference delivers keeps the spec's promises, on any bytes: a thread's time never falls,
 * every end has its start, and every site is defined. A whole file shows any flipped bit, and any cut, which
 * leaves the events before it.
 *
 * Seeds: vectors/golden2 .tprof2
 * Dictionary: stream2
 */
#include "fuzz/support/v2/subject.h"

#include <stdlib.h>
#include <xxhash.h>

/* Of the thread whose first record this is. */
static void check_thread(const reading2 *reading, const record2 *first)
{
    uint64_t time = 0, depth = 0;
    for (const record2 *record = first; record < reading->records + reading->record_count; record++) {
        const tprof2_event *event = &record->event;
        if (record->thread != first->thread)
            continue;
        REQUIRE(time <= event->time && event->time <= TPROF2_MAX_TIME);
        REQUIRE(event->kind != TPROF2_ZONE_END || depth-- > 0);
        REQUIRE(event->kind != TPROF2_SPAN || event->number <= event->time);
        REQUIRE(event->name.site <= reading->site_count);
        REQUIRE(event->name.text.size <= tprof2_inline_limit(event->kind));
        time = event->time;
        depth += event->kind == TPROF2_ZONE_START;
    }
}

static void check_threads(const reading2 *reading)
{
    for (size_t i = 0; i < reading->record_count; i++) {
        const record2 *record = &reading->records[i], *first = reading->records;
        while (first->thread != record->thread)
            first++;
        if (first == record)
            check_thread(reading, first);
    }
}

static void expect_damage_to_show(const reading2 *whole, const uint8_t *bytes, size_t size)
{
    reading2 damaged = read_by_reference(bytes, size, SIZE_MAX);
    REQUIRE(!damaged.file.is_finished && opens_with_events_of(whole, &damaged));
    free_reading(&damaged);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    subject input = make_file2(data, size);
    reading2 reading = read_by_reference(input.bytes, input.size, SIZE_MAX);
    REQUIRE(reading.file.status == TPROF_DONE ? reading.file.offset == input.size
                                              : reading.file.offset <= input.size);
    REQUIRE(reading.file.status == TPROF_DONE ||
            *tprof2_describe_status(reading.file.status)->requirement != '\0');
    check_threads(&reading);
    if (reading.file.status == TPROF_DONE && reading.file.is_finished) {
        size_t bit = XXH32(data, size, 0) % (8 * input.size);
        expect_damage_to_show(&reading, input.bytes, bit / 8);
        input.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        expect_damage_to_show(&reading, input.bytes, input.size);
    }
    free_reading(&reading);
    free(input.bytes);
    return 0;
}
