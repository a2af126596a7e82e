/* The header of an easy_profiler file, which has had five layouts. */
#ifndef TOOLS_FORMATS_EASY_PROFILER_HEADER_H
#define TOOLS_FORMATS_EASY_PROFILER_HEADER_H

#include "tools/capture/source.h"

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

#endif
