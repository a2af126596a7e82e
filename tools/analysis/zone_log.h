/* Zones of all threads, kept in bounded memory until we know which times matter. When it is full, its owner
 * thins it: each class of zones keeps its longest, up to a quarter of the room. */
#ifndef TOOLS_ANALYSIS_ZONE_LOG_H
#define TOOLS_ANALYSIS_ZONE_LOG_H

#include "common.h"
#include "tools/capture/zone_stack.h"

enum { ZONE_LOG_SIZE = 1 << 18 };

typedef struct logged_zone {
    uint64_t start, end;
    uint32_t name, level, thread;
    uint32_t flags; /* EVENT_UNFINISHED and EVENT_CLIPPED */
} logged_zone;

typedef struct time_span {
    uint64_t start, end;
} time_span;

typedef enum zone_class { ZONES_WANTED, ZONES_RECENT, ZONES_OLD, ZONE_CLASS_COUNT } zone_class;

/* A zeroed one is empty. Free `zones` afterwards. */
typedef struct zone_log {
    logged_zone *zones; /* in the order they were added */
    size_t count, capacity;
    struct dropped_zones {
        uint64_t shorter_than, until; /* bounds on their durations and their ends */
    } dropped[ZONE_CLASS_COUNT];
} zone_log;

static inline void zone_log_add(zone_log *log, unsigned thread, const closed_zone *zone)
{
    RESERVE(log->zones, log->capacity, log->count + 1);
    log->zones[log->count++] =
        (logged_zone){zone->start, zone->start + zone->duration, zone->key, zone->level, thread, zone->flags};
}

/* Zones that touch one of the spans, which get sorted, are wanted. Others are recent if they end at or after
 * `recent`. Returns a duration below which wanted zones were dropped, or 0. */
uint64_t zone_log_thin(zone_log *log, time_span *spans, size_t span_count, uint64_t recent);

/* A duration below which zones that end at or after `time` may have been dropped, or 0. */
uint64_t zone_log_gaps_from(const zone_log *log, uint64_t time);

#endif
