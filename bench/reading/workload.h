/* The streams that the reading benchmarks read, made from a fixed seed unless they have a `fill`. */
#ifndef BENCH_READING_WORKLOAD_H
#define BENCH_READING_WORKLOAD_H

#include <tprof/format.h>

#define WORKLOAD_MOST_PARTS 1000

/* Each part is a stream of its own. A small workload has many, because the processor would learn the
 * branches of a few bytes that were read again and again. */
typedef struct workload {
    size_t part_size, part_count;
    unsigned zones_per_checkpoint; /* 0 for no checkpoints */
    unsigned zones_per_variable;   /* on average; 0 for no variables */

    /* Departures from the usual shape; each is 0 for none. */
    unsigned name_prefix_size; /* bytes that open every name alike; at most 200 */
    unsigned zones_per_frame;  /* zones lie in frames, five levels deep at most, with four names a level */
    bool has_distinct_names;   /* no two zones share one */
    bool only_deepens;         /* no zone ends before the last has started */
    bool has_only_variables;   /* of every type */

    /* For a stream that is not made up: sets all that follows, from `capture`. */
    void (*fill)(struct workload *stream);
    const char *capture;

    /* Set by prepare_workload. */
    uint8_t *bytes;
    size_t size;
    size_t part_offsets[WORKLOAD_MOST_PARTS + 1];
    uint64_t event_count, zone_count, variable_count, last_time;
    uint64_t reserved_zone_count; /* those that carry metadata, which version 2 has events for */
} workload;

/* Makes the stream on first use: 200 names, irregular nesting and gaps, and every zone closed. */
workload *prepare_workload(workload *stream);

#endif
