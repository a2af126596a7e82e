/* The parts of the reader of easy_profiler's .prof files. reader.c takes the header and then each thread's
 * records, which it holds in a timeline until that thread is whole. */
#ifndef TOOLS_FORMATS_EASY_PROFILER_READER_H
#define TOOLS_FORMATS_EASY_PROFILER_READER_H

#include "tools/capture/source.h"

/* header.c: the header of an easy_profiler file, which has had five layouts. */

#define PROF_SIGNATURE "ysaE"
#define PROF_SIGNATURE_SIZE 4
#define PROF_VERSION(major, minor) ((uint32_t)(major) << 24 | (uint32_t)(minor) << 16)

typedef struct prof_header {
    uint32_t version;
    double ns_per_tick; /* 0 if times are nanoseconds already */
    uint64_t begin;     /* in ticks */
    uint64_t record_count, descriptor_count;
    uint64_t thread_count, bookmark_count; /* from 2.1 on */
} prof_header;

bool prof_matches(const uint8_t *bytes, size_t size);

/* Reads past the header. False after a fault. */
bool prof_read_header(source *from, prof_header *header);

/* values.c: the values of an easy_profiler file: single numbers, arrays and text. */

/* Adds the value in this record to `kept`. Returns what is wrong with the record, or NULL. */
const char *prof_keep_value(output *kept, const uint8_t *record, size_t size);

/* Sends a value that was kept, under the name and at the time of `variable`. Returns the bytes it takes up.
 */
size_t prof_send_value(source *from, capture_thread *thread, capture_event variable, const uint8_t *kept);

/* timeline.c: turns one thread of an easy_profiler file, whose records stand in the order they ended, into
 * events in the order of time. A zeroed timeline is empty. */

/* Of a thread's records, and of a file's sites. */
#define PROF_MAX_COUNT ((1U << 30) - 1)

typedef enum prof_kind { PROF_EVENT, PROF_BLOCK, PROF_VALUE, PROF_WAIT } prof_kind;

typedef struct prof_span {
    uint64_t begin, end;
} prof_span;

/* Packed, as a thread may have millions. */
typedef struct __attribute__((packed)) prof_node {
    prof_span span;
    unsigned site : 30; /* which gives the name too */
    unsigned kind : 2;
} prof_node;

typedef struct prof_instant {
    uint64_t time;
    uint64_t detail; /* a wait's duration, or where in `loose_values` a value is */
    uint32_t site;
    prof_kind kind;
    size_t rank; /* keeps the file's order among equal times */
} prof_instant;

typedef struct prof_timeline {
    uint32_t *site_names; /* by site, for all of the file */
    size_t site_count, site_capacity;

    /* The tree, in the file's order. */
    prof_node *nodes;
    size_t node_count, node_capacity;
    output values;

    /* Instants that have no place in the tree, and are merged in by time. */
    prof_instant *loose;
    size_t loose_count, loose_capacity;
    output loose_values;
} prof_timeline;

static inline void prof_add_node(prof_timeline *line, prof_kind kind, uint32_t site, prof_span span)
{
    APPEND(line->nodes, line->node_count, line->node_capacity,
           (prof_node){span, site & PROF_MAX_COUNT, kind & 3U});
}

/* source_site, for a site that the timeline's records are to have. */
uint32_t prof_add_site(prof_timeline *line, source *from, name_site site);

void prof_add_loose(prof_timeline *line, prof_instant instant);

/* Adds an event or a value. Returns what is wrong with its record, or NULL. */
const char *prof_add_instant(prof_timeline *line, prof_instant instant, const uint8_t *record, size_t size);

/* Sends the thread's events, and forgets them. The thread's name comes first, at the time of
 * its first event or else at `start`. */
void prof_send_timeline(prof_timeline *line, source *from, capture_thread *thread, uint32_t thread_name,
                        uint64_t start);

void prof_free_timeline(prof_timeline *line);

#endif
