/* What the formats share. A format's reader is an input_format, of capture/source.h, and its writer an
 * export_format. No format knows another, and only ../formats.h knows them all. */
#ifndef TOOLS_FORMATS_COMMON_COMMON_H
#define TOOLS_FORMATS_COMMON_COMMON_H

#include "tools/capture/source.h"

#include <endian.h>
#include <stdio.h>

/* What a format's writer works with: events in, one file out. */

/* For a zone with the empty name, where the format needs one. */
#define STAND_IN_NAME "(unnamed)"

/* The capture's `context` while it is being written. */
typedef struct export_job {
    const struct export_format *format;
    output *out;
    const char *path;  /* of `out`; NULL unless output_is_own_file */
    void *state;       /* the writer's own: `state_size` bytes, zeroed at first */
    int status;        /* of the reading; known by `finish` */
    bool is_discarded; /* `out` will not be kept */
} export_job;

enum { LEAVES_OUT_ALL_BUT_ZONES = 1, LEAVES_OUT_SITES = 2, LEAVES_OUT_THREAD_IDS = 4 };

typedef struct export_format {
    const char *name; /* for --to */
    bool is_binary;
    bool keeps_names;          /* needs a name's number to last beyond its batch */
    bool keeps_reserved_zones; /* takes them as they are stored, where the time range allows */
    unsigned leaves_out;       /* which is counted for it */
    size_t state_size;

    /* Gets VIEW_ANALYSIS. It may never be called. */
    capture_receiver *receive;

    /* Always called. Completes the file, and frees what the writer allocated, in each thread too. */
    void (*finish)(capture *whole);
} export_format;

/* For the end of a zone, or a span, where the format cannot say that it was still open. */
static inline void count_if_unfinished(const capture_event *event)
{
    if (TPROF_UNLIKELY(event->flags & EVENT_UNFINISHED))
        count_loss("unfinished zones and spans written as finished", 1);
}

/* All but its name. Version 1 is written from these too, by tprof_encode_narrowed. */
static inline tprof2_event event_to_version2(const capture_event *event)
{
    static const uint8_t kinds[EVENT_KIND_COUNT] = {
        [EVENT_ZONE_END] = TPROF2_ZONE_END, [EVENT_ZONE_START] = TPROF2_ZONE_START,
        [EVENT_SPAN] = TPROF2_SPAN,         [EVENT_VARIABLE] = TPROF2_VALUE,
        [EVENT_MARK] = TPROF2_MARK,         [EVENT_FRAME] = TPROF2_FRAME,
        [EVENT_WAIT] = TPROF2_WAIT,         [EVENT_THREAD_NAME] = TPROF2_THREAD_NAME,
        [EVENT_DROPPED] = TPROF2_DROPPED,   [EVENT_CHECKPOINT] = TPROF2_HEARTBEAT,
        [EVENT_INFO] = TPROF2_HEARTBEAT};
    tprof2_event made = {.time = event->time, .kind = (tprof2_kind)kinds[event->kind], .type = TPROF2_UINT};
    if (event->kind == EVENT_VARIABLE)
        made.type = (tprof2_type)event->type;
    if (event->kind == EVENT_DROPPED)
        made.reason = event->type;
    if (tprof2_has_number(made.kind) && (event->kind != EVENT_FRAME || (event->flags & EVENT_HAS_CPU_TIME)))
        made.number = made.type == TPROF2_FLOAT ? event->value.float_bits : event->value.as_uint;
    return made;
}

/* For a writer that has said why the format cannot hold this capture: no file is left. */
static inline void export_refuse(capture *whole, int status)
{
    export_job *job = whole->context;
    job->is_discarded = true;
    job->status = status;
    capture_stop(whole, status);
}

/* backlog.c: output that must wait its turn. Most of it waits in a scratch file, so that memory stays
 * bounded. */

/* One serves any number of backlogs, which keeps them within the limit on open files. Zeroed at first. */
typedef struct scratch_file {
    FILE *file;
} scratch_file;

/* A zeroed one is empty. */
typedef struct backlog {
    struct backlog_piece *pieces;
    size_t count, capacity;
} backlog;

/* The size at which a piece is worth setting aside. */
#define PIECE_SIZE ((size_t)32 * 1024)

/* Adds what `piece` has collected in memory, and empties it. */
void backlog_add(backlog *waiting, scratch_file *scratch, output *piece);

/* Once nothing more is added to any backlog of that scratch file. */
void backlog_write(const backlog *waiting, const scratch_file *scratch, output *out);

void backlog_free(backlog *waiting);
void scratch_file_close(scratch_file *scratch);

/* Little-endian numbers of 0 to 8 bytes, at any address. */

static inline uint64_t load_number(const uint8_t *at, size_t size)
{
    uint64_t number = 0;
    memcpy(&number, at, size);
    return le64toh(number);
}

static inline void output_number(output *out, uint64_t number, size_t size)
{
    number = htole64(number);
    output_bytes(out, &number, size);
}

/* text_file.c: what the readers of text formats share. They take UTF-8, and name the cause where a file is
 * not that. */

/* The first bytes as a string, to be recognised by their ASCII: without a byte-order mark, or the zero
 * bytes of UTF-16. */
void sniff_text(const uint8_t *bytes, size_t size, char *text, size_t room);

/* These two judge by the first LONGEST_MARK bytes. */
enum { LONGEST_MARK = 3 };
bool is_utf16(const uint8_t *bytes, size_t size);
size_t utf8_mark_size(const uint8_t *bytes, size_t size); /* 0 if there is no byte-order mark */

/* Skips a byte-order mark. Returns false, having failed the source, for UTF-16. */
bool open_text_file(source *from);

/* annotation.c: lays out an explanation: offsets and bytes on the left, their meaning on the right. */

typedef struct annotation {
    output *out;
    const uint8_t *bytes; /* the whole input */
    size_t size;
    uint64_t offset; /* of the next field */
} annotation;

/* Prints the next `size` bytes, and leaves the last line open for their meaning. */
void annotate_field(annotation *page, size_t size);

/* Prints the next `size` bytes, if any, beside the text that they are. */
void annotate_text(annotation *page, size_t size);

void annotate_rule(const annotation *page, const char *verdict, const tprof_description *rule,
                   uint64_t offset);

/* Prints the first bytes from the fault on, and the rule. */
void annotate_fault(annotation *page, const tprof_description *rule, uint64_t offset);

#endif
