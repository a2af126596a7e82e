/* The outer layer of a .utrace file: its header, and packets that carry pieces of numbered streams. */
#ifndef TOOLS_FORMATS_UNREAL_PACKETS_H
#define TOOLS_FORMATS_UNREAL_PACKETS_H

#include "tools/capture/source.h"
#include "wire.h"

typedef struct utrace_file {
    source *from;
    unsigned protocol;

    /* Of the latest packet. */
    uint64_t offset;
    unsigned stream;

    /* Private. */
    uint64_t first_packet;
    const uint8_t *body;
    size_t body_size;
    size_t unpacked_size;
    bool is_compressed, is_cut;
    uint8_t unpacked[UINT16_MAX];
} utrace_file;

bool utrace_matches(const uint8_t *bytes, size_t size);

/* Reads the header. A pipe is copied to a scratch file, as the packets are read more than once. False
 * after a fault. */
bool utrace_open(utrace_file *file, source *from);

void utrace_rewind(utrace_file *file);

/* False at the end, or at a fault that hides where the next packet starts. */
bool utrace_next_packet(utrace_file *file);

/* The latest packet's piece of its stream, which lasts until the next packet. NULL after a fault. */
const uint8_t *utrace_payload(utrace_file *file, size_t *size);

#endif
