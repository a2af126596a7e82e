/* The layers of the reader of .utrace files. Packets carry pieces of streams, and streams hold events of
 * declared types. A survey of those finds the clock, the names and the threads; then scopes become zones. */
#ifndef TOOLS_FORMATS_UNREAL_READER_H
#define TOOLS_FORMATS_UNREAL_READER_H

#include "tools/capture/source.h"
#include "wire.h"

/* types.c: the types of event that a .utrace file declares, and which of them we have a use for. */

/* With the numbers and the data that an event of each role has. */
typedef enum utrace_role {
    ROLE_OTHER,
    ROLE_BOOKKEEPING,   /* of the trace itself */
    ROLE_NEW_TRACE,     /* start cycle, frequency */
    ROLE_THREAD_INFO,   /* stream, or 0 for the one it is in; system ID; name */
    ROLE_EVENT_SPEC,    /* ID, line; name, file */
    ROLE_METADATA_SPEC, /* ID; name */
    ROLE_METADATA,      /* ID, its spec's ID */
    ROLE_BATCH,         /* records, as have the next three */
    ROLE_BATCH_V2,
    ROLE_BATCH_V3,
    ROLE_LAST_BATCH, /* of the version of those before it */
    ROLE_END_THREAD, /* cycle, or 0 */
    ROLE_CPU_SCOPE,  /* name */

    /* Built in, and so never declared. */
    ROLE_TIMED_ENTER, /* cycle, whether it counts from the start cycle */
    ROLE_TIMED_LEAVE  /* the same */
} utrace_role;

enum { UTRACE_NUMBERS = 2, UTRACE_DATA_FIELDS = 2 };

typedef struct utrace_field {
    bool is_declared;
    uint8_t index, type;
    uint16_t offset, size;
} utrace_field;

typedef struct utrace_type {
    bool is_declared;
    uint8_t role, flags;
    uint32_t fixed_size;
    uint32_t declaration; /* its bytes, in `texts` */
    uint32_t name;        /* in `texts` */
    utrace_field numbers[UTRACE_NUMBERS];
    utrace_field data[UTRACE_DATA_FIELDS]; /* the second stands in if the first is empty */
    utrace_field file;
} utrace_type;

/* A zeroed one is empty. */
typedef struct utrace_types {
    utrace_type *by_uid;
    size_t count, capacity;
    name_table texts;
} utrace_types;

/* Returns what is wrong with the declaration, or NULL. */
const char *utrace_declare(utrace_types *types, unsigned protocol, const uint8_t *bytes, size_t size);

static inline const utrace_type *utrace_type_of(const utrace_types *types, size_t uid)
{
    return uid < types->count && types->by_uid[uid].is_declared ? &types->by_uid[uid] : NULL;
}

void utrace_free_types(utrace_types *types);

/* packets.c: the outer layer of a .utrace file: its header, and packets that carry pieces of numbered
 * streams. */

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

/* events.c: joins the packets of each stream of a .utrace file, and splits the streams into events. */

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

/* survey.c: what must be known of a .utrace file before its scopes can be named and timed, wherever in it
 * that stands: the clock, the specs and the threads. */

typedef struct id_map {
    struct id_pair {
        uint32_t id, value;
    } * pairs;
    size_t count, capacity;
} id_map;

typedef struct utrace_spec {
    uint32_t name, site; /* the capture's */
} utrace_spec;

typedef struct surveyed_stream {
    bool is_thread; /* it has a ThreadInfo or CPU scopes */
    bool has_batches;
    uint32_t name;
    uint64_t os_id;
} surveyed_stream;

typedef struct utrace_survey {
    uint64_t start_cycle;
    uint64_t frequency; /* 0 if the file gives no clock that can be used */
    surveyed_stream *streams;
    size_t stream_count;
    name_table *names; /* the capture's */

    /* Private. */
    source *from;
    size_t stream_capacity;
    utrace_spec *specs;
    size_t spec_count, spec_capacity;
    id_map event_specs, metadata_specs; /* to indexes of `specs` */
    id_map metadata;                    /* to IDs of specs */
} utrace_survey;

void utrace_take_survey(utrace_survey *survey, utrace_file *file, utrace_types *types);

/* NULL if the file does not say. */
const utrace_spec *utrace_event_spec(const utrace_survey *survey, uint64_t id);
const utrace_spec *utrace_metadata_spec(const utrace_survey *survey, uint64_t id);

void utrace_free_survey(utrace_survey *survey);

/* scopes.c: turns the CPU scopes of one Unreal thread, from batches and from timed events, into zones. */

/* What the threads of a file share. */
typedef struct utrace_scopes {
    source *from;
    utrace_survey *survey;
    uint64_t ns_per_cycle; /* 0 unless that is a whole number */
    uint64_t first_time;   /* of any thread; NO_END at first */
    uint64_t rounded_times;
    size_t queued;
    uint64_t resumed_scopes;
} utrace_scopes;

typedef struct utrace_thread {
    utrace_scopes *file;
    const surveyed_stream *stream;
    capture_thread *thread;

    /* Private. */
    bool has_begun, has_ended;
    uint64_t offset;     /* of the latest event */
    uint64_t last_cycle; /* of the batches */
    utrace_role version; /* likewise */
    uint64_t time;
    size_t depth;

    /* A timed scope is a CPU scope only if the next event says so. A byte for each open one tells. */
    output timed_scopes;
    bool has_just_entered;
    uint64_t entered_cycle;

    /* Timed scopes are written at once, and wait here for the batches that hold what came before them. */
    struct timed_edge {
        uint64_t cycle;
        uint32_t name; /* NO_NAME for a leave */
    } * queue;
    size_t queue_start, queue_end, queue_capacity;
} utrace_thread;

void utrace_take_scopes(utrace_thread *thread, const utrace_event *event);

/* Sends the zones that are held back, and frees the thread's memory. */
void utrace_finish_scopes(utrace_thread *thread);

/* Sends the thread's name at this time, unless its first zone has done that. */
void utrace_begin_thread(utrace_thread *thread, uint64_t time);

#endif
