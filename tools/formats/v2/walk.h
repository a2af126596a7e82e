/* Reads a version 2 file as it is stored, from start to end, and finds all that the spec says of it. */
#ifndef TOOLS_FORMATS_V2_WALK_H
#define TOOLS_FORMATS_V2_WALK_H

#include "tools/base/input.h"
#include "tools/base/names.h"

#include <tprof/encoder2.h>

typedef struct file_walk file_walk;

/* Set `in` and any of the receivers; zero the rest. */
struct file_walk {
    input *in;
    void (*on_chunk)(file_walk *walk, const tprof2_chunk *chunk);
    void (*after_chunk)(file_walk *walk);
    void (*on_event)(file_walk *walk, const tprof2_event *event);
    void (*on_finding)(file_walk *walk, uint64_t offset, const tprof_description *finding);
    void *context;

    /* For `on_event`. */
    uint32_t thread;
    uint64_t event_offset;
    bool is_restated; /* so it has no offset of its own */

    /* The result. */
    tprof2_file file;
    uint64_t finding_count;

    /* Private. */
    name_table texts, thread_numbers;
    struct walked_site *sites;
    struct walked_thread *threads;
    size_t site_capacity, thread_count, thread_capacity;
};

void walk_file(file_walk *walk);

/* For `on_event` and `on_chunk`, if there is an `on_event`. */
tprof2_site walk_site(const file_walk *walk, tprof2_name name);

/* Reads the next chunk, and skips it in the input, where its bytes stay until the next read. */
tprof_status read_next_chunk(input *in, tprof2_file *file, tprof2_chunk *chunk);

/* Says what is wrong, if anything, and returns the exit status. */
int report_version2_end(const char *name, const tprof2_file *file);

#endif
