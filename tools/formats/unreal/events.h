/* Joins the packets of each stream of a .utrace file, and splits the streams into events. */
#ifndef TOOLS_FORMATS_UNREAL_EVENTS_H
#define TOOLS_FORMATS_UNREAL_EVENTS_H

#include "packets.h"
#include "types.h"

typedef struct utrace_array {
    const uint8_t *bytes;
    size_t size;
    bool is_utf16;
} utrace_array;

typedef struct utrace_event {
    utrace_role role;
    unsigned stream;
    uint64_t offset; /* of the packet in which it starts */
    uint64_t numbers[UTRACE_NUMBERS];
    utrace_array data, file;
} utrace_event;

typedef void utrace_receiver(void *context, const utrace_event *event);

void utrace_read_types(utrace_file *file, utrace_types *types);

/* Goes through the whole file. A fault in a stream ends that stream alone. */
void utrace_read_events(utrace_file *file, utrace_types *types, utrace_receiver *receive, void *context);

#endif
