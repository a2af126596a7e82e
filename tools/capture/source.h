/* What an input format's reader works with: one file in, events out. */
#ifndef TOOLS_CAPTURE_SOURCE_H
#define TOOLS_CAPTURE_SOURCE_H

#include "capture.h"
#include "tools/base/input.h"
#include "tools/base/output.h"

#define BATCH_SIZE 512

typedef struct source {
    input *in;
    capture *whole;
    bool has_failed;

    /* Private. */
    unsigned first_thread;
    capture_thread *batch_thread;
    size_t batch_count;
    output batch_names;
    capture_event batch[BATCH_SIZE];
} source;

typedef struct input_format {
    const char *name; /* for --input-format */
    const char *description;

    /* Judges the first bytes of a file that is not a valid raw stream: SNIFF_SIZE or more, or all of it. */
    bool (*matches)(const uint8_t *bytes, size_t size);

    /* Reads from offset 0 until the end, a fault or source_is_done. On a fault it first sends all that
     * is intact. It frees what it allocated. Zones may be left open. */
    void (*read)(source *from);
} input_format;

const input_format *capture_format(const capture_options *options, input *in);

/* Reads one open file into the capture. */
void source_read(capture *whole, input *in, const input_format *format);

/* Call before any event if the file has, or may have, more than one thread. */
void source_expect_many_threads(source *from);

/* The file's thread of that number, counted from 0. NULL means that its events are not wanted, either
 * because of --thread or because there are too many threads, which fails the source. */
capture_thread *source_thread(source *from, size_t number);

/* Queues one event, copying its name, which may be NULL if empty. `thread` may be NULL. */
void source_emit(source *from, capture_thread *thread, const capture_event *event);

/* Passes on events whose names already have NAME_PADDING. They may be changed. `thread` may be NULL. */
void source_send(source *from, capture_thread *thread, capture_event *events, size_t count);

/* Passes on what source_emit has queued, as is due before a read that may wait. */
void source_flush(source *from);

/* Reports damage, or a limit passed, as "FILE: byte OFFSET: ...". Only the first is reported. Events
 * may still be sent afterwards. */
void source_fault(source *from, uint64_t offset, const char *format, ...) PRINTF_LIKE(3);

/* The same, for a fault that has been reported already. */
void source_fail(source *from);

static inline bool source_is_done(const source *from)
{
    return from->has_failed || from->whole->is_stopped;
}

#endif
