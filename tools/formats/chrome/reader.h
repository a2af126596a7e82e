/* The parts of the reader of Chrome JSON. Events may come in any order, so it holds the whole trace:
 *
 *     source.c    feeds YAJL, and finds its way back after damage
 *     parser.c    gathers each object of the event list into a chrome_event
 *     trace.c     gives the event its meaning, and adds it to its thread's timeline
 *     threads.c   at the end, names the threads and sends their timelines */
#ifndef TOOLS_FORMATS_CHROME_READER_H
#define TOOLS_FORMATS_CHROME_READER_H

#include "timeline.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <yajl/yajl_parse.h>

/* arguments.c: the "args" of one event, as a flat list of keys and texts. The members of an object in it have
 * keys such as "data.url". Anything deeper, and any array, is one text. A zeroed one is empty. */

typedef enum argument_kind { ARGUMENT_NULL, ARGUMENT_NUMBER, ARGUMENT_OTHER, ARGUMENT_STRING } argument_kind;

typedef struct chrome_arguments {
    size_t count;

    /* Private. */
    struct argument_place {
        size_t key, value; /* in `texts` */
        argument_kind kind;
    } * places;
    size_t capacity;
    output texts, key;
    size_t outer_key_size; /* with its dot, inside an object whose members are listed; or 0 */
    size_t text_depth;     /* of the open arrays and objects of a value that is one text */
} chrome_arguments;

typedef struct chrome_argument {
    const char *key, *value;
    argument_kind kind;
} chrome_argument;

/* These take the tokens between the braces of "args". */
void arguments_clear(chrome_arguments *self);
void arguments_take_key(chrome_arguments *self, const char *key, size_t size);
void arguments_take_value(chrome_arguments *self, const char *text, size_t size, argument_kind kind);
void arguments_take_opening(chrome_arguments *self, char bracket);
void arguments_take_closing(chrome_arguments *self, char bracket);

chrome_argument argument_at(const chrome_arguments *self, size_t index);

/* NULL if there is none, or it is null. */
const char *argument_called(const chrome_arguments *self, const char *key);

void arguments_free(chrome_arguments *self);

/* time.c: Chrome's microseconds, read from their digits: a double has too few for a time since 1970. */

typedef struct chrome_time {
    enum { TIME_MISSING, TIME_GIVEN, TIME_TOO_LARGE } state;
    int64_t ns;          /* rounded down; within MAX_TIME_NS of 0 */
    uint32_t billionths; /* of a nanosecond, on top */
} chrome_time;

/* Text that is no decimal number gives TIME_MISSING. */
chrome_time chrome_time_parse(const char *text, size_t size);

/* `duration` is not negative. Adding before rounding keeps an end level with the start that follows it. */
chrome_time chrome_time_add(chrome_time start, chrome_time duration);

/* To the nearest nanosecond. */
int64_t chrome_time_round(chrome_time time);

/* One object of the event list, as the parser hands it on. */

typedef enum chrome_text {
    TEXT_NAME,
    TEXT_NAME_BYTES,
    TEXT_CATEGORY,
    TEXT_SCOPE,
    TEXT_PID, /* from here on they are IDs, which are numbers as a rule */
    TEXT_TID,
    TEXT_ID,
    TEXT_GLOBAL_ID,
    CHROME_TEXTS
} chrome_text;

typedef struct chrome_event {
    char phase; /* 0 if it has none */
    chrome_time time, duration;
    output texts[CHROME_TEXTS]; /* strings or numbers, as written; empty if missing */
    chrome_arguments arguments;
} chrome_event;

/* The text with a NUL after it, and padding. */
static inline char *as_string(output *text)
{
    *output_reserve(text, NAME_PADDING) = '\0';
    return text->buffer;
}

static inline bool is_text(output *text, const char *wanted)
{
    return strcmp(as_string(text), wanted) == 0;
}

static inline uint32_t intern_text(name_table *names, output *text)
{
    return name_id(names, (const uint8_t *)as_string(text), (uint32_t)text->used);
}

/* Adds one of the event's texts to a key that is made of several. */
static inline void add_to_key(output *key, const chrome_event *event, chrome_text part)
{
    output_bytes(key, event->texts[part].buffer, event->texts[part].used);
    output_bytes(key, "", 1);
}

/* threads.c: the processes and threads of a Chrome trace, each thread with its timeline. */

/* Names are numbers in the capture's table, and EMPTY_NAME where the trace gives none. */
typedef struct trace_process {
    uint32_t name, labels;
} trace_process;

typedef struct trace_thread {
    timeline line;
    uint32_t name; /* for all of its time */

    /* Private. */
    uint32_t process;
    uint32_t arrival;
    int64_t ids[2]; /* pid and tid; INT64_MAX for one that is no whole number */
} trace_thread;

/* Zero it, and set `context.names`. */
typedef struct chrome_threads {
    timeline_context context;
    trace_thread *list;
    size_t count;

    /* Private. */
    size_t capacity;
    name_table keys, pids;
    trace_process *processes;
    size_t process_count, process_capacity;
    output text;
} chrome_threads;

/* Each lasts until the next call of either. */
trace_thread *thread_of(chrome_threads *threads, chrome_event *event);
trace_process *process_of(chrome_threads *threads, chrome_event *event);

/* Sends the timelines, and frees everything. */
void send_threads(chrome_threads *threads, source *from);

/* async.c: pairs the starts and ends of async events, which share an ID and may lie in different threads,
 * into spans.
 */

/* A zeroed one is empty. */
typedef struct chrome_async {
    struct async_half *halves;
    size_t count, capacity;
    name_table keys;
    output key;
} chrome_async;

/* `half` is a start or an end, with its time and label. */
void async_add(chrome_async *self, chrome_threads *threads, chrome_event *event, timeline_item half);

/* Adds each span to the thread that started it, and frees the rest. One with no end lasts until `last_time`.
 */
void async_finish(chrome_async *self, chrome_threads *threads, int64_t last_time);

/* counter.c: turns a counter event into a variable for each of its series. */

/* Returns how many it added. */
size_t add_counter(timeline *line, name_table *names, chrome_event *event, int64_t time);

/* hint.c: counts the arguments that are left out, and names the keys that --arg is likeliest to be wanted
 * for. */

/* A zeroed one is empty. */
typedef struct argument_hint {
    uint64_t count;
    name_table keys;
    struct key_use *uses;
    size_t use_count, use_capacity;
} argument_hint;

void hint_take(argument_hint *hint, chrome_argument left_out);

/* Counts the loss, and frees the hint. */
void hint_finish(argument_hint *hint);

/* trace.c: gives Chrome's trace events their meaning, and collects them by thread. */

typedef struct chrome_trace {
    chrome_threads threads;
    bool has_samples;

    /* Private. */
    source *from;
    chrome_async async;
    argument_hint hint;
    unsigned keys_met; /* a bit for each --arg */
    uint64_t size;     /* in events */
    bool is_own;       /* we wrote it, so that digits below a nanosecond only break ties */
    bool has_content;
    int64_t earliest; /* or 0, if that is earlier */
    int64_t latest;
} chrome_trace;

void chrome_trace_init(chrome_trace *trace, source *from);

/* Returns NULL, or the limit that the trace would pass. */
const char *chrome_trace_check_room(chrome_trace *trace, const chrome_event *event);

/* Returns NULL, or why the event is left out. */
const char *chrome_trace_add(chrome_trace *trace, chrome_event *event);

/* Sends all that was added, and frees the trace. */
void chrome_trace_finish(chrome_trace *trace);

/* parser.c: picks the trace events out of JSON, as YAJL's callbacks. */

typedef enum chrome_stop { NOT_STOPPED, STOPPED_AT_EVENT, STOPPED_FOR_GOOD } chrome_stop;

typedef struct chrome_parser {
    yajl_handle json;
    uint64_t piece_offset; /* of the bytes that YAJL is being given */
    chrome_trace trace;

    size_t depth;          /* of the open arrays and objects */
    size_t list_depth;     /* that of the open event list, or 0 */
    uint64_t event_offset; /* of the latest element of that list */
    uint64_t token_count;
    uint64_t phaseless_count; /* objects in the list that have members, but no "ph" */
    bool has_list, has_events;
    bool has_members;  /* the latest object in the list has */
    bool is_searching; /* for the next event after damage, so that an object with no "ph" stops the parse */
    chrome_stop stop;
    const char *problem; /* why a callback stopped the parse; NULL for such an object */

    /* Private. */
    unsigned section, member, id2_member;
    chrome_event event;
} chrome_parser;

/* Their context is a chrome_parser that is zeroed but for its `trace`. */
extern const yajl_callbacks chrome_callbacks;

void chrome_parser_free(chrome_parser *parser);

#define NO_TRACE "this JSON is no Chrome trace: "

#endif
