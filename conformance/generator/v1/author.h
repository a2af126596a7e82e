/* Private to the generator: makes up one thread's events, and writes them however odd they are. */
#ifndef CONFORMANCE_GENERATOR_V1_AUTHOR_H
#define CONFORMANCE_GENERATOR_V1_AUTHOR_H

#include "conformance/generator/choices.h"

/* Output that stops for good at the first thing that does not fit. */
typedef struct page {
    uint8_t *bytes;
    size_t size;
    size_t capacity;
    bool is_full;
} page;

void page_append(page *out, const void *bytes, size_t size);

typedef struct author {
    choices *source;
    bool is_sloppy;   /* writes what is only tolerated */
    bool is_recorder; /* asks only what any recorder can be asked */
    uint64_t time;
    uint64_t depth;

    /* Each author has habits, since an even mix of everything rarely nests deep or stands still. */
    bool seeks_edges;
    unsigned gap_bits;
    unsigned still_odds;
    uint8_t weights[TPROF_VARIABLE + 1];

    uint8_t name[TPROF_MAX_NAME];
    size_t name_size;
} author;

author new_author(choices *source);

/* Makes up a good request with that ID, its name in `text`, and moves the author past it. */
tprof_event invent_request(author *writer, tprof_event_id id);
tprof_event_id choose_event_id(author *writer);

/* Room for an event and its name, both with seven gap groups. */
#define STEP_ROOM (2 * TPROF_MAX_EVENT_SIZE)

/* Least significant byte first. */
void store_u32(uint8_t *at, uint32_t word);

/* The fewest that hold it. */
unsigned groups_for(uint64_t number);

/* Each returns the end of what it wrote. */
uint8_t *put_groups(uint8_t *at, uint64_t number, unsigned count);
uint8_t *put_checkpoint(uint8_t *at, uint64_t time);

/* Writes one event with at least `gap_groups` groups, and returns its end. */
uint8_t *put_event(uint8_t *at, const tprof_event *event);

/* Appends a request and its name, whole or not at all. A sloppy author may spoil either. */
void write_step(author *writer, page *out);
void write_steps(author *writer, page *out);
void write_checkpoint(author *writer, page *out, uint64_t time);

/* Overwrites, removes or repeats a few bytes, or cuts the page short. */
void damage_bytes(choices *source, page *out);

#endif
