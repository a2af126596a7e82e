/* Version 1, as a raw stream and in the framing. source.c reads it into a capture and the two *_export.c
 * write it, through stream_writer.c. validate.c, explain.c and recover.c work on the bytes as they are
 * stored. */
#ifndef TOOLS_FORMATS_V1_V1_H
#define TOOLS_FORMATS_V1_V1_H

#include "tools/formats/common/common.h"

#include <tprof/decoder.h>
#include <tprof/encoder.h>
#include <tprof/framing.h>
#include <tprof/reference.h>
#include <tprof/seek.h>
#include <tprof/status.h>

extern const input_format raw_format, framing_format;
extern const export_format raw_export, framing_export;

/* reader.c: walks a raw stream or the framing piece by piece, feeding each piece to its thread's reader.
 *
 *     for (tprof_named_reader *events; (events = native_next(&native)) != NULL;)
 *         ... read `events`, or its decoder, until it returns other than TPROF_OK ...
 */

typedef struct native_reader {
    input *in;
    bool is_framed;

    /* Of the latest piece. */
    unsigned thread;
    bool opens_chunk;

    /* How the input ended, and where. */
    tprof_status status;
    uint64_t offset;

    /* NULL for a thread not met. All have been stopped once native_next has returned NULL. */
    tprof_named_reader *threads[TPROF_MAX_THREADS];

    /* Private. */
    bool has_raw_piece;
    tprof_framing framing;
} native_reader;

/* A raw stream's input may stand at any checkpoint. */
void native_open(native_reader *native, input *in, bool is_framed);
tprof_named_reader *native_next(native_reader *native);
void native_close(native_reader *native);

/* Says on standard error why the file ended badly, if it did. Returns the exit status for a command
 * that reads past a zero tail. */
int report_native_end(const char *file, tprof_status status, uint64_t offset);

/* validate.c: bulk validation of a raw stream or the framing, from a file or a pipe, in bounded memory. */

typedef void finding_receiver(void *context, const tprof_finding *finding);

/* Reads to the end or the first fault, which `native` then holds. Returns the number of findings. */
uint64_t validate_threads(native_reader *native, finding_receiver *receive, void *context);

/* explain.c: bytes beside their meaning, field by field. */

typedef struct explain_request {
    const uint8_t *bytes; /* the whole input */
    size_t size;
    bool is_framed;

    /* Chooses the events and chunk headers to show; NULL shows all. A header comes as a NULL event. */
    bool (*shows)(const void *context, unsigned thread, uint64_t offset, const tprof_event *event);
    const void *context;
} explain_request;

/* A fault is always shown. Returns how the input ended, and where in `*offset`. */
tprof_status explain(output *out, const explain_request *request, uint64_t *offset);

/* scan.c: walks a file that may be damaged anywhere, and finds its footing again after each fault. It judges
 * only the form of events: each is read as if at time 0. */

typedef enum scan_kind {
    SCAN_EVENT,
    SCAN_CHUNK,
    SCAN_DAMAGE,     /* in the thread's stream */
    SCAN_LOST_CHUNKS /* in the framing, where any thread's chunks may have been */
} scan_kind;

typedef struct scan_item {
    scan_kind kind;
    unsigned thread;
    uint64_t offset, end_offset;
    tprof_status cause;   /* of damage */
    tprof_event event;    /* of an event */
    const uint8_t *bytes; /* of an event, until the next call */
} scan_item;

typedef struct scanner {
    input *in;
    bool is_framed;
    uint64_t offset;
    unsigned thread;
    uint64_t body_offset, body_end; /* of the current chunk; a raw stream is one endless body */
    scan_item pending;              /* comes next, unless it is empty */
} scanner;

/* From the start of a regular file. */
void scan_begin(scanner *scan, input *in, bool is_framed);

/* False at the end. */
bool scan_next(scanner *scan, scan_item *item);

/* Whether a file that opens as neither format soon shows a chunk header with a checkpoint behind it. */
bool scan_finds_framing(input *in);

/* leaps.c: finds damaged times. One that is too late leaves a valid event, and makes every later checkpoint
 * look as if it went back. So when two checkpoints in a row lie in the span that one recent step leapt over,
 * the step is to blame and they are not. */

#define RECENT_STRETCHES 4

/* One for each thread; a zeroed one is ready. */
typedef struct leap_finder {
    /* No event before one of these can truly be later than it. In order; free the array afterwards. */
    tprof_checkpoint *bounds;
    size_t bound_count;

    /* Private. */
    size_t bound_capacity;
    struct stretch_steps {
        uint64_t time_before, largest;
        bool follows_loss;
    } recent[RECENT_STRETCHES]; /* from one checkpoint to the next; the latest comes first */
    tprof_checkpoint witness;
    size_t witness_count;
} leap_finder;

/* An event was accepted. */
void note_step(leap_finder *leaps, uint64_t from, uint64_t to, bool is_checkpoint, bool follows_loss);

/* A checkpoint is earlier than `now`. Returns true if it is right, and the time is to be set back to it. */
bool note_early_checkpoint(leap_finder *leaps, uint64_t now, tprof_checkpoint early);

/* The input has ended. */
void note_end(leap_finder *leaps, uint64_t now);

/* recover.c: saves what is intact in a damaged raw stream or framing, as a valid one.
 *
 * Events are copied as they are. After a fault, a thread resumes at its next good checkpoint, and the
 * zones that were open end at its last good event. All before the first fault is kept. */

#define UNKNOWN_THREAD (-1)

typedef struct lost_range {
    uint64_t offset, end_offset;
    long thread; /* UNKNOWN_THREAD between chunks; otherwise only this thread's bytes in the range are lost */
    tprof_status cause; /* TPROF_OK for a time that later checkpoints contradict */
    uint64_t last_time; /* of the thread's last good event, in ticks */
} lost_range;

typedef struct recovery {
    input *in; /* a regular file, as it is read twice */
    bool is_framed;
    output *out;
    void (*report)(void *context, const lost_range *range);
    void *context;
    bool drops_early_leaps; /* gives up that promise, to drop a damaged time before the first fault too */
} recovery;

typedef struct recovered {
    uint64_t event_count;
    bool kept_leap; /* later checkpoints contradict a time before the first fault: see leap_finder */
} recovered;

recovered recover(const recovery *request);

/* narrow.c: fits an event into what a stream or a listing can hold, and counts what that loses. */

/* Rounds to the nearest tick, which keeps the order of times. */
static inline uint64_t narrow_time(uint64_t ns)
{
    uint64_t ticks = (ns + TPROF_NS_PER_TICK / 2) / TPROF_NS_PER_TICK;
    if (TPROF_UNLIKELY(ticks * TPROF_NS_PER_TICK != ns))
        count_loss("times rounded to a tick of 100 ns", 1);
    return ticks;
}

/* The size of the name once it is cut between characters, if need be, which is counted. */
size_t narrow_name_size(const uint8_t *name, size_t size, size_t room);

void narrow_value(const capture_event *variable, tprof_type *type, uint32_t *bits);

/* stream_writer.c: turns one thread's events into a canonical stream, piece by piece, and counts what that
 * loses. */

typedef struct stream_writer {
    output piece; /* in memory: whole events, each with its name */
    bool opens_pieces_with_checkpoints;

    /* Private. */
    const name_table *names;
    tprof_encoder encoder;
} stream_writer;

/* Checkpoints are what lets a reader seek. Without the option, only those of the input are written. */
stream_writer *stream_writer_new(const name_table *names, bool opens_pieces_with_checkpoints);
void stream_writer_free(stream_writer *writer);

/* Adds events until the piece is full, and returns how many it took. */
size_t stream_writer_add(stream_writer *writer, const capture_event *events, size_t count);

/* A full piece must be taken, and its `used` set to 0, before more is added. */
static inline bool stream_writer_is_full(const stream_writer *writer)
{
    return writer->piece.used >= PIECE_SIZE;
}

/* thread_files.c: the names of the files that a capture is split into, one for each thread. */

/* "run.tprof" and "3" give "run.t3.tprof". The caller frees it. */
char *thread_path(const char *path, const char *index);

/* A file named as thread_path names them, for any number, or else `path` if it has content; or NULL. The
 * caller frees it. */
char *find_thread_file(const char *path);

#endif
