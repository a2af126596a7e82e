/* What an input format's reader works with: one file in, events out. */
#ifndef TOOLS_CAPTURE_SOURCE_H
#define TOOLS_CAPTURE_SOURCE_H

#include "capture.h"
#include "tools/base/input.h"
#include "tools/base/output.h"

enum { BATCH_SIZE = 512 };

/* A format's signature shows within this many bytes. */
enum { SNIFF_SIZE = 4096 };

typedef struct source {
    input *in;
    capture *whole;
    uint64_t delay; /* to add to the file's times, so that it lines up with others: see `read_origin` */
    bool has_failed;

    /* Private. */
    struct listed_file *file;         /* or NULL */
    struct thread_progress *progress; /* by thread, from the first; only in a run of several files */
    size_t progress_count, progress_capacity;
    unsigned first_thread;
    capture_thread *batch_thread;
    size_t batch_count;
    output batch_texts;
    capture_event batch[BATCH_SIZE];
} source;

/* What a file says of its recording; each is 0 if it is not known. */
typedef struct file_origin {
    uint64_t monotonic, wall; /* when its time 0 was, in nanoseconds */
    uint64_t zone_cost_ps, process_id;
} file_origin;

/* The times of a file's first and last events, apart from the starts that it restates. */
typedef struct file_extent {
    uint64_t first, last;
} file_extent;

typedef struct input_format {
    const char *name; /* for --input-format */
    const char *description;

    /* Judges the first bytes of a file that is not a valid raw stream: all that have arrived. While no format
     * matches, it is asked again with more, up to SNIFF_SIZE. */
    bool (*matches)(const uint8_t *bytes, size_t size);

    /* Reads from offset 0 until the end, a fault or source_is_done. On a fault it first sends all that
     * is intact. It frees what it allocated. Zones may be left open. */
    void (*read)(source *from);

    /* May be NULL. It skips nothing, and takes a file of any format. */
    file_origin (*read_origin)(input *in);

    /* Goes with `read_origin`, and reads to the end. `read` must then call source_next_dump. */
    file_extent (*read_extent)(input *in);

    bool has_checkpoints; /* as events, which a raw stream made of it keeps */
    bool has_halves;      /* `read` calls source_reach, and gains by it */
} input_format;

const input_format *capture_format(const capture_options *options, input *in);

/* Reads one open file into the capture. `file` is NULL unless it is one of the capture's list. */
void source_read(capture *whole, input *in, const input_format *format, struct listed_file *file);

/* Goes on to another file of the same run, if one overlaps this. Read it from the start, with the same number
 * for each thread; the capture leaves out the events that it has had. */
bool source_next_dump(source *from);

/* Tells of what the file's recorder lost, and of a recording that did not finish. */
void source_report_recording(capture *whole, const char *file);

/* 0, unless this is the second of two readers of the file: see read_halves. */
static inline uint64_t source_second_half_start(const source *from)
{
    return from->whole->part.kind == SECOND_HALF ? from->whole->part.middle : 0;
}

/* Makes a reader of half the file give up, so that a plain reading follows. */
static inline void source_decline_halves(source *from)
{
    if (from->whole->part.kind != WHOLE_FILE)
        capture_stop(from->whole, EXIT_TROUBLE);
}

/* Says where in the file the next events lie. Before source_second_half_start, only the zones that they leave
 * open matter. Returns false if they belong to another reader, and reading must stop. */
bool source_reach(source *from, uint64_t offset);

/* For a file that lacks the end that its format has, but is otherwise intact. */
void source_lacks_end(source *from);

/* Call before any event if the file has, or may have, more than one thread. */
void source_expect_many_threads(source *from);

/* The file's thread of that number, counted from 0. NULL means that its events are not wanted, either
 * because of --thread or because there are too many threads, which fails the source. */
capture_thread *source_thread(source *from, size_t number);

/* The number of a site, whose name and file are numbers in `from->whole->names`, as an event's name is. */
uint32_t source_site(source *from, name_site site);

/* A copy that lasts as long as the capture, for a thread's `process_name`; NULL if the name is empty. */
const char *source_process_name(source *from, const void *name, size_t size);

/* Gives the event this name, or its text if the kind has text. */
static inline void source_label(const source *from, capture_event *event, uint32_t name)
{
    if (event_has_text(event)) {
        name_text text = name_of(from->whole->names, name);
        event->text = text.bytes;
        event->text_size = text.size;
    } else {
        event->name = name;
    }
}

/* Names a start of version 1, which reserves some names. The name is padded, and lasts until it is sent. */
static inline void source_name_start(source *from, capture_event *start, const uint8_t *name, uint32_t size)
{
    if (memcmp(name, TPROF_RESERVED_PREFIX, strlen(TPROF_RESERVED_PREFIX)) == 0 &&
        from->whole->view == VIEW_ANALYSIS) {
        start->flags = EVENT_RESERVED;
        start->text = name;
        start->text_size = size;
    } else {
        start->name = name_id(from->whole->names, name, size);
    }
}

typedef struct name_and_site {
    uint32_t name, site;
} name_and_site;

/* Lets the capture bound its memory, where the receiver allows that. Call it now and then while holding no
 * name's number but those in `held`, as they may all change. Sites keep theirs. */
void source_forget_names(source *from, name_and_site *held, size_t held_count);

/* Passes on what is queued. */
void source_flush(source *from);

/* The place in the queue for one event that has no text. `thread` may be NULL. */
static inline capture_event *source_queue(source *from, capture_thread *thread)
{
    if (TPROF_UNLIKELY(thread != from->batch_thread || from->batch_count == BATCH_SIZE))
        source_flush(from);
    from->batch_thread = thread;
    return &from->batch[from->batch_count++];
}

/* Queues any event, copying its text, which need not be padded. */
void source_emit(source *from, capture_thread *thread, const capture_event *event);

/* Passes on events whose texts already have NAME_PADDING. They may be changed. `thread` may be NULL. */
void source_send(source *from, capture_thread *thread, capture_event *events, size_t count);

/* Reports damage, or a limit passed, as "FILE: byte OFFSET: ...". Only the first is reported. Events
 * may still be sent afterwards. */
void source_fault(source *from, uint64_t offset, const char *format, ...) PRINTF_LIKE(3);

/* The same, for a fault that has been reported already. */
void source_fail(source *from);

static inline bool source_is_done(const source *from)
{
    return from->has_failed || from->whole->is_stopped;
}

/* Reads the two halves of a large file at once, on two processors, for an analysis whose results can be
 * merged.
 *
 * The first half's receiver gets the events up to the middle, and its zones stay open. The second's gets
 * those zones' starts again, with their true times, and then the other events. Anything unusual, such as
 * damage, makes it give up in silence, so that a plain reading decides. */

typedef struct halves_plan {
    capture_receiver *receive; /* it may give up, with capture_stop and a status other than EXIT_FINE */
    void *contexts[2];
    name_table *first_names; /* the second half has the capture's */

    /* The zones that a thread of the first half has left open. */
    const zone_stack *(*open_zones)(void *first, unsigned thread);

    /* Merges the first result into the second, or returns false. */
    bool (*merge)(void *first, void *second);
} halves_plan;

/* Returns false if the file is still to be read. `whole` has names, and has read nothing yet. */
bool read_halves(capture *whole, const input *in, const input_format *format, const halves_plan *plan);

#endif
