#include "zone_log.h"

#include "histogram.h"

#include <stdlib.h>

/* Durations are graded in quarters of a power of two. */
enum { GRADE_BITS = 2, GRADE_COUNT = 64 << GRADE_BITS, CLASS_ROOM = ZONE_LOG_SIZE / 4 };

static int by_start(const void *left, const void *right)
{
    return COMPARE(((const time_span *)left)->start, ((const time_span *)right)->start);
}

/* Afterwards ends rise as starts do, and the spans cover the same times. */
static void order_spans(time_span *spans, size_t count)
{
    qsort(spans, count, sizeof *spans, by_start);
    for (size_t i = 1; i < count; i++)
        spans[i].end = spans[i].end > spans[i - 1].end ? spans[i].end : spans[i - 1].end;
}

static bool touches(const logged_zone *zone, const time_span *spans, size_t count)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (spans[middle].end < zone->start)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && spans[low].start <= zone->end;
}

static unsigned grade_of(const logged_zone *zone)
{
    return histogram_bucket(zone->end - zone->start, GRADE_BITS);
}

static unsigned least_kept_grade(const uint32_t *counts)
{
    unsigned grade = GRADE_COUNT;
    for (uint32_t kept = 0; grade > 0 && kept + counts[grade - 1] <= CLASS_ROOM;)
        kept += counts[--grade];
    return grade;
}

static void note_dropped(struct dropped_zones *dropped, uint64_t shorter_than, uint64_t until)
{
    dropped->shorter_than = shorter_than > dropped->shorter_than ? shorter_than : dropped->shorter_than;
    dropped->until = until > dropped->until ? until : dropped->until;
}

uint64_t zone_log_thin(zone_log *log, time_span *spans, size_t span_count, uint64_t recent)
{
    order_spans(spans, span_count);
    uint32_t counts[ZONE_CLASS_COUNT][GRADE_COUNT] = {{0}};
    uint8_t *classes = allocate(log->count, sizeof *classes);
    for (size_t i = 0; i < log->count; i++) {
        const logged_zone *zone = &log->zones[i];
        classes[i] = touches(zone, spans, span_count) ? ZONES_WANTED
                     : zone->end >= recent            ? ZONES_RECENT
                                                      : ZONES_OLD;
        counts[classes[i]][grade_of(zone)]++;
    }
    unsigned least_grades[ZONE_CLASS_COUNT];
    for (size_t i = 0; i < ZONE_CLASS_COUNT; i++)
        least_grades[i] = least_kept_grade(counts[i]);
    struct dropped_zones dropped[ZONE_CLASS_COUNT] = {{0}};
    size_t kept = 0;
    for (size_t i = 0; i < log->count; i++) {
        const logged_zone *zone = &log->zones[i];
        if (grade_of(zone) >= least_grades[classes[i]])
            log->zones[kept++] = *zone;
        else
            note_dropped(&dropped[classes[i]], zone->end - zone->start + 1, zone->end);
    }
    log->count = kept;
    free(classes);
    for (size_t i = 0; i < ZONE_CLASS_COUNT; i++)
        note_dropped(&log->dropped[i], dropped[i].shorter_than, dropped[i].until);
    return dropped[ZONES_WANTED].shorter_than;
}

uint64_t zone_log_gaps_from(const zone_log *log, uint64_t time)
{
    uint64_t shorter_than = 0;
    for (size_t i = 0; i < ZONE_CLASS_COUNT; i++)
        if (log->dropped[i].until >= time && log->dropped[i].shorter_than > shorter_than)
            shorter_than = log->dropped[i].shorter_than;
    return shorter_than;
}
