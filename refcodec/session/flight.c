#include "flight.h"

#include <tprof/recorder.h>

#include <stdlib.h>
#include <string.h>

/* Zones that are open deeper than this are reopened without their names, which bounds the memory. */
#define FLIGHT_NAMED_LEVELS 1024

typedef struct flight_name {
    uint8_t size;
    uint8_t bytes[TPROF_MAX_NAME];
} flight_name;

typedef struct flight_chunk {
    struct flight_chunk *newer;
    unsigned thread;
    uint64_t time;
    size_t size;
    uint8_t events[];
} flight_chunk;

/* Where a thread stands at some place in its stream. */
typedef struct flight_place {
    uint64_t time;
    size_t depth;
    flight_name thread_name;
    flight_name *open_zones; /* allocated when first needed */
} flight_place;

typedef struct flight_thread {
    flight_place start; /* after its last forgotten chunk */
    size_t chunk_count;

    /* After its newest chunk, if frames are watched. */
    size_t depth, frame_depth; /* the latter is 0 outside a frame */
    uint64_t frame_start;
} flight_thread;

struct tprof_flight {
    flight_chunk *oldest, *newest;
    size_t size, limit;
    flight_name frame_name;
    uint64_t slow_ns;
    flight_thread threads[TPROF_MAX_THREADS];
};

static void set_flight_name(flight_name *name, const void *bytes, size_t size)
{
    name->size = (uint8_t)size;
    memcpy(name->bytes, bytes, size);
}

tprof_flight *tprof_internal_new_flight(size_t limit, const char *frame_name, uint64_t slow_ns)
{
    tprof_flight *flight = calloc(1, sizeof *flight);
    if (!flight)
        return NULL;
    flight->limit = limit;
    flight->slow_ns = slow_ns;
    set_flight_name(&flight->frame_name, frame_name, strnlen(frame_name, TPROF_MAX_NAME));
    return flight;
}

void tprof_internal_free_flight(tprof_flight *flight)
{
    for (flight_chunk *chunk = flight->oldest, *newer; chunk; chunk = newer) {
        newer = chunk->newer;
        free(chunk);
    }
    for (size_t i = 0; i < TPROF_MAX_THREADS; i++)
        free(flight->threads[i].start.open_zones);
    free(flight);
}

/* Reads the event after `event`, and the name too of a ZoneStart. The bytes are our own, so only their
 * end stops it. */
TPROF_INLINE bool step_in_flight(const uint8_t **at, const uint8_t *end, tprof_event *event)
{
    if (tprof_read_event(*at, (size_t)(end - *at), event->time, event) != TPROF_OK)
        return false;
    *at += event->size;
    if (event->id != TPROF_ZONE_START)
        return true;
    tprof_event name;
    if (tprof_read_event(*at, (size_t)(end - *at), event->time, &name) != TPROF_OK || name.id != TPROF_INFO)
        return false;
    *at += name.size;
    event->text = name.text;
    event->text_size = name.text_size;
    return true;
}

static void note_thread_name(flight_place *place, const tprof_event *start)
{
    size_t prefix_size = sizeof TPROF_THREAD_NAME_PREFIX - 1;
    if (start->text_size > prefix_size && memcmp(start->text, TPROF_THREAD_NAME_PREFIX, prefix_size) == 0)
        set_flight_name(&place->thread_name, start->text, start->text_size);
}

/* Moves the place past the events. Only the names of the zones left open are copied. */
static void forget_events(flight_place *place, const uint8_t *at, size_t size, uint64_t time)
{
    const uint8_t *end = at + size, *names[FLIGHT_NAMED_LEVELS]; /* each after its length byte */
    size_t depth = place->depth, shallowest = depth;
    tprof_event event = {.time = time};
    while (step_in_flight(&at, end, &event)) {
        if (event.id == TPROF_ZONE_START) {
            if (depth < FLIGHT_NAMED_LEVELS)
                names[depth] = event.text;
            depth++;
            note_thread_name(place, &event);
        } else if (event.id == TPROF_ZONE_END && --depth < shallowest) {
            shallowest = depth;
        }
    }
    place->time = event.time;
    place->depth = depth;
    if (depth > 0 && !place->open_zones)
        place->open_zones = calloc(FLIGHT_NAMED_LEVELS, sizeof *place->open_zones);
    for (size_t i = shallowest; place->open_zones && i < depth && i < FLIGHT_NAMED_LEVELS; i++)
        set_flight_name(&place->open_zones[i], names[i], names[i][-1]);
}

static void forget_oldest_chunk(tprof_flight *flight)
{
    flight_chunk *chunk = flight->oldest;
    flight_thread *thread = &flight->threads[chunk->thread];
    forget_events(&thread->start, chunk->events, chunk->size, chunk->time);
    thread->chunk_count--;
    flight->size -= sizeof *chunk + chunk->size;
    flight->oldest = chunk->newer;
    free(chunk);
}

static bool ends_slow_frame(tprof_flight *flight, const tprof_outgoing_chunk *chunk)
{
    flight_thread *thread = &flight->threads[chunk->thread];
    const flight_name *frame = &flight->frame_name;
    const uint8_t *at = chunk->events;
    bool is_slow = false;
    for (tprof_event event = {.time = chunk->time};
         step_in_flight(&at, chunk->events + chunk->size, &event);) {
        if (event.id == TPROF_ZONE_START) {
            thread->depth++;
            if (thread->frame_depth == 0 && event.text_size == frame->size &&
                memcmp(event.text, frame->bytes, frame->size) == 0) {
                thread->frame_depth = thread->depth;
                thread->frame_start = event.time;
            }
        } else if (event.id == TPROF_ZONE_END && thread->depth-- == thread->frame_depth) {
            thread->frame_depth = 0;
            is_slow |= (event.time - thread->frame_start) * TPROF_NS_PER_TICK > flight->slow_ns;
        }
    }
    return is_slow;
}

bool tprof_internal_keep_chunk(tprof_flight *flight, const tprof_outgoing_chunk *chunk, bool may_forget)
{
    size_t size = sizeof(flight_chunk) + chunk->size;
    while (may_forget && flight->oldest && flight->size + size > flight->limit)
        forget_oldest_chunk(flight);
    flight_chunk *kept = malloc(size);
    if (kept) {
        *kept = (flight_chunk){NULL, chunk->thread, chunk->time, chunk->size};
        memcpy(kept->events, chunk->events, chunk->size);
        *(flight->oldest ? &flight->newest->newer : &flight->oldest) = kept;
        flight->newest = kept;
        flight->size += size;
        flight->threads[chunk->thread].chunk_count++;
    } else { /* with no memory, the window shrinks to nothing but has no hole */
        while (flight->oldest)
            forget_oldest_chunk(flight);
        forget_events(&flight->threads[chunk->thread].start, chunk->events, chunk->size, chunk->time);
    }
    return flight->slow_ns > 0 && ends_slow_frame(flight, chunk);
}

static int dump_events(tprof_output *output, unsigned thread, uint64_t time, const uint8_t *events,
                       size_t size)
{
    tprof_outgoing_chunk chunk = tprof_internal_make_chunk(thread, time, events, size);
    return tprof_internal_write_chunk(output, &chunk);
}

static uint8_t *reopen_zone(uint8_t *at, const flight_name *name)
{
    at = tprof_write_head(at, TPROF_ZONE_START, 0);
    if (name && name->size > 0)
        return tprof_write_name(at, name->bytes, name->size);
    return tprof_write_name(at, (const uint8_t *)TPROF_MISSING_NAME, sizeof TPROF_MISSING_NAME - 1);
}

/* The thread's name and its open zones, as of its last forgotten event. */
static int dump_start(tprof_output *output, unsigned thread, const flight_place *start)
{
    uint8_t events[16 * TPROF_MAX_REQUEST_SIZE], *at = events;
    if (start->thread_name.size > 0)
        at = tprof_write_head(reopen_zone(at, &start->thread_name), TPROF_ZONE_END, 0);
    int error = 0;
    for (size_t level = 0; level < start->depth && !error; level++) {
        if (at > events + sizeof events - TPROF_MAX_REQUEST_SIZE) {
            error = dump_events(output, thread, start->time, events, (size_t)(at - events));
            at = events;
        }
        at = reopen_zone(at,
                         start->open_zones && level < FLIGHT_NAMED_LEVELS ? &start->open_zones[level] : NULL);
    }
    return error || at == events ? error
                                 : dump_events(output, thread, start->time, events, (size_t)(at - events));
}

int tprof_internal_dump_flight(const tprof_flight *flight, tprof_output *output)
{
    int error = 0;
    for (unsigned i = 0; i < TPROF_MAX_THREADS && !error; i++)
        if (flight->threads[i].chunk_count > 0 || flight->threads[i].start.depth > 0)
            error = dump_start(output, i, &flight->threads[i].start);
    for (const flight_chunk *chunk = flight->oldest; chunk && !error; chunk = chunk->newer)
        error = dump_events(output, chunk->thread, chunk->time, chunk->events, chunk->size);
    return error;
}
