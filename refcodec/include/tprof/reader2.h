/* The pull reader of version 2: the events or the zones of a file in memory, at speed.
 *
 *     tprof2_site sites[1000];
 *     tprof2_thread threads[16];
 *     tprof2_reader reader;
 *     tprof2_reader_init(&reader, bytes, size, sites, 1000, threads, 16);
 *     for (tprof2_event event; tprof2_next_event(&reader, &event) == TPROF_OK;)
 *         use(reader.thread, &event);
 *     if (reader.file.status != TPROF_DONE)
 *         report(tprof2_describe_status(reader.file.status), reader.file.offset);
 *
 * A file with more sites or threads than there is room for ends with TPROF_FULL. Texts point into the bytes.
 * On any bytes it gives just what the reference of decoder2.h gives, which decides every fault. */
#ifndef TPROF_READER2_H
#define TPROF_READER2_H

#include "decoder2.h"
#include "internal/v2/fast_loop.h"

TPROF_BEGIN_DECLS

typedef struct tprof2_thread {
    uint32_t number;

    /* Private. */
    size_t arrival; /* how many threads were met before it */
    size_t open_zones;
    uint64_t last_time;
    tprof2_decoder decoder;
} tprof2_thread;

typedef struct tprof2_reader {
    tprof2_file file;       /* the status, the offset of a fault, and whether the recording finished */
    tprof2_header header;   /* known once `file.chunk_count` is above 0 */
    uint32_t thread;        /* of the last event delivered */
    tprof2_site *sites;     /* site N is sites[N - 1] */
    tprof2_thread *threads; /* those met so far, by number */
    size_t thread_count;

    /* Private. */
    tprof2_run run;
    tprof2_thread *current;
    const uint8_t *bytes;
    size_t size, site_capacity, thread_capacity;
} tprof2_reader;

/* Reads the header too. */
void tprof2_reader_init(tprof2_reader *reader, const void *bytes, size_t size, tprof2_site *sites,
                        size_t site_capacity, tprof2_thread *threads, size_t thread_capacity);

/* Returns TPROF_OK with the next event of any thread, TPROF_DONE, or what went wrong. */
tprof_status tprof2_next_event(tprof2_reader *reader, tprof2_event *event);

/* The name, file and line of an event's or a zone's name, inline or not. */
TPROF_EXTERN_INLINE tprof2_site tprof2_site_of(const tprof2_reader *reader, tprof2_name name)
{
    tprof2_site inline_site = {name.text, {TPROF_NULL, 0}, 0};
    return name.site != 0 ? reader->sites[name.site - 1] : inline_site;
}

/* The zone reader delivers every thread's zones in the order they end. Whatever ends the file, the zones
 * still open come first, thread by thread, each lasting until its thread's last good event.
 *
 *     static tprof2_begun_zone stacks[16 * 640];
 *     tprof2_zone_reader zones;
 *     tprof2_zone_reader_init(&zones, &reader, stacks, 640);
 *     for (tprof2_zone zone; tprof2_next_zone(&zones, &zone) == TPROF_OK;)
 *         use(&zone, tprof2_site_of(&reader, zone.name)); */

typedef struct tprof2_begun_zone {
    uint64_t start;
    tprof2_name name;
} tprof2_begun_zone;

typedef struct tprof2_zone {
    uint32_t thread;
    bool is_unfinished;
    size_t level; /* 1 is the top */
    uint64_t start, duration;
    tprof2_name name;
} tprof2_zone;

/* Every field is private. */
typedef struct tprof2_zone_reader {
    tprof2_reader *reader;
    tprof2_run run; /* the reader's, which is brought up to date at each step */
    uint32_t thread;
    tprof2_begun_zone *stacks, *stack;
    size_t depth, max_depth;
    size_t threads_ended;
} tprof2_zone_reader;

/* `reader` has delivered no event yet. `stacks` has `max_depth` elements for each thread that it has room
 * for; deeper nesting ends the reading with TPROF_TOO_DEEP. */
void tprof2_zone_reader_init(tprof2_zone_reader *zones, tprof2_reader *reader, tprof2_begun_zone *stacks,
                             size_t max_depth);

/* Returns TPROF_OK with the next zone, TPROF_DONE, or what went wrong. */
tprof_status tprof2_next_zone(tprof2_zone_reader *zones, tprof2_zone *zone);

/* To have the same speed on a tprof2_decoder, put the fast loop before each call of tprof2_decode:
 *
 *     tprof2_run run = tprof2_begin_run(&decoder);
 *     while (tprof2_run_event(&run, &event))
 *         use(&event);                  a ZoneStart with a site, or a ZoneEnd
 *     tprof2_end_run(&decoder, &run);
 *
 * Where many gaps are over 127 ns, tprof2_run_uneven_event does the same as tprof2_run_event, faster.
 *
 * The rest is private: the usual cases, inlined unless TPROF_SMALL_CODE is defined. They call the library
 * only with copies, so that the caller's reader can stay in registers. */
#ifndef TPROF_SMALL_CODE
#define tprof2_reader_init(...) tprof2_reader_init_inline(__VA_ARGS__)
#define tprof2_zone_reader_init(...) tprof2_zone_reader_init_inline(__VA_ARGS__)
#define tprof2_next_event(reader, event) tprof2_next_event_inline(reader, event)
#define tprof2_next_zone(zones, zone) tprof2_next_zone_inline(zones, zone)
#endif

tprof_status tprof2_next_event_in_general(tprof2_reader *reader, tprof2_event *event);

/* Takes one event. Returns TPROF_NEED_INPUT if that ends no zone. */
tprof_status tprof2_zone_step(tprof2_zone_reader *zones, tprof2_zone *zone);

TPROF_EXTERN_INLINE void tprof2_reader_init_inline(tprof2_reader *reader, const void *bytes, size_t size,
                                                   tprof2_site *sites, size_t site_capacity,
                                                   tprof2_thread *threads, size_t thread_capacity)
{
    tprof2_reader made;
    (tprof2_reader_init)(&made, bytes, size, sites, site_capacity, threads, thread_capacity);
    *reader = made;
}

TPROF_EXTERN_INLINE void tprof2_zone_reader_init_inline(tprof2_zone_reader *zones, tprof2_reader *reader,
                                                        tprof2_begun_zone *stacks, size_t max_depth)
{
    tprof2_zone_reader made;
    (tprof2_zone_reader_init)(&made, reader, stacks, max_depth);
    *zones = made;
}

TPROF_EXTERN_INLINE tprof_status tprof2_next_event_inline(tprof2_reader *reader, tprof2_event *event)
{
    /* Or a compiler would warn the caller of the fields that this event lacks. */
    static const tprof2_event blank = {0, TPROF2_ZONE_END, TPROF2_INT, {0, {TPROF_NULL, 0}}, 0, 0};
    *event = blank;
    if (TPROF_UNLIKELY(!tprof2_run_event(&reader->run, event))) {
        tprof2_reader copy = *reader;
        tprof2_event general;
        tprof_status status = tprof2_next_event_in_general(&copy, &general);
        *reader = copy;
        *event = general;
        return status;
    }
    return TPROF_OK;
}

TPROF_EXTERN_INLINE tprof_status tprof2_pop_zone(tprof2_zone_reader *zones, uint64_t end, tprof2_zone *zone)
{
    zone->thread = zones->thread;
    zone->is_unfinished = false;
    zone->level = zones->depth--;
    zone->start = zones->stack[zones->depth].start;
    zone->duration = end - zone->start;
    zone->name = zones->stack[zones->depth].name;
    return TPROF_OK;
}

TPROF_EXTERN_INLINE tprof_status tprof2_next_zone_inline(tprof2_zone_reader *zones, tprof2_zone *zone)
{
    for (tprof2_event event;;) {
        tprof2_zone_reader copy;
        tprof2_zone general;
        tprof_status status;
        while (TPROF_LIKELY(zones->depth < zones->max_depth) && tprof2_run_event(&zones->run, &event)) {
            if (event.kind == TPROF2_ZONE_END)
                return tprof2_pop_zone(zones, event.time, zone);
            zones->stack[zones->depth].start = event.time;
            zones->stack[zones->depth++].name.site = event.name.site;
        }
        copy = *zones;
        status = tprof2_zone_step(&copy, &general);
        *zones = copy;
        *zone = general;
        if (status != TPROF_NEED_INPUT)
            return status;
    }
}

TPROF_END_DECLS

#endif
