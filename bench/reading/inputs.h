/* Workloads as files for the command. They lie in TMPDIR, have no names, and go when the program ends. */
#ifndef BENCH_READING_INPUTS_H
#define BENCH_READING_INPUTS_H

#include "workload.h"

typedef struct input_file {
    void (*write)(struct input_file *file);
    workload *stream; /* of one part */
    unsigned copies;
    const char *format; /* for write_capture */

    /* Set by prepare_input. */
    int descriptor;
    uint64_t event_count;
    uint64_t middle_time; /* in ticks, of an event near the middle */
} input_file;

/* One stream: the copies follow each other in time. */
void write_raw(input_file *file);

/* The framing: each copy is a thread, with a chunk from each checkpoint to the next. */
void write_framing(input_file *file);

/* Writes the file on first use, and returns its descriptor. */
int prepare_input(input_file *file);

int open_scratch_file(void);
void write_whole(int file, const void *bytes, size_t size);

#endif
