/* Writes Chrome trace JSON, in the object form, one event a line.
 *
 * Zones are B and E events: a consumer adds an X event's "ts" and "dur" as doubles, and the error in that
 * sum makes neighbours overlap. DevTools wants the name on both, and pairs them on one stack for all
 * threads, so a thread whose events come while another has a zone open waits until the end. */
#include "chrome.h"
#include "name_stack.h"
#include "tools/formats/common/common.h"

#include "tools/base/message.h"
#include "tools/base/output.h"
#include "tools/capture/event.h"

#include <tprof/listing.h>

#include <float.h>
#include <inttypes.h>
#include <math.h>

#define PUT(at, literal) mempcpy(at, literal, sizeof(literal) - 1)

/* Of a line, but for its name and arguments. */
enum { LINE_ROOM = 128, HEAD_ROOM = 48 };

/* speedscope orders events of one time by their names, not by the file. It would merge a zone with the next
 * of its name, and never close an empty zone that starts with its parent. Those two ties are broken with a
 * nudge of a hundredth of a nanosecond, and all the nudges of one time round away. */
typedef struct instant {
    uint64_t time;
    unsigned nudge;
    size_t starts, ends; /* the latest run of either, at this time */
} instant;

enum { GREATEST_NUDGE = 49 };

typedef struct chrome_thread {
    instant now;
    char head[HEAD_ROOM]; /* what opens each of its events */
    size_t head_size;
    char counter_id[HEAD_ROOM]; /* a counter belongs to its process, so only this keeps threads' apart */
    name_stack open;            /* as JSON strings, without their quotes */
    bool must_wait;
    output piece;
    backlog waiting;
} chrome_thread;

typedef struct chrome_state {
    bool has_opened;
    const chrome_thread *last_written;
    output quoted;
    uint64_t span_count;
    scratch_file scratch;
} chrome_state;

static inline char *put_microseconds(char *at, instant now)
{
    at = tprof_list_decimal(at, now.time / 1000);
    unsigned fraction = (unsigned)(now.time % 1000);
    at[0] = '.';
    at[1] = (char)('0' + fraction / 100);
    at[2] = (char)('0' + fraction / 10 % 10);
    at[3] = (char)('0' + fraction % 10);
    at[4] = (char)('0' + now.nudge / 10);
    at[5] = (char)('0' + now.nudge % 10);
    return at + (now.nudge != 0 ? 6 : fraction % 100 != 0 ? 4 : 2);
}

/* Writes an event up to the end of its name, which is padded and needs no escapes. */
static inline void begin_event_at(output *out, const chrome_thread *own, instant now, char phase,
                                  const uint8_t *name, size_t name_size)
{
    char *at = output_reserve(out, LINE_ROOM + NAME_PADDING + name_size);
    memcpy(at, own->head, HEAD_ROOM);
    at += own->head_size;
    *at++ = phase;
    at = PUT(put_microseconds(PUT(at, "\",\"ts\":"), now), ",\"name\":\"");
    memcpy(at, name, NAME_PADDING);
    if (name_size > NAME_PADDING)
        memcpy(at, name, name_size);
    output_commit(out, PUT(at + name_size, "\""));
}

static inline void begin_event(output *out, const chrome_thread *own, char phase, const uint8_t *name,
                               size_t name_size)
{
    begin_event_at(out, own, own->now, phase, name, name_size);
}

/* Returns a name that can stand between quotes. For one that is not UTF-8 or holds a NUL, that is two
 * strings with a key between them: the name as it is shown, and its bytes. */
static name_text quote_name(output *quoted, name_text name)
{
    quoted->used = 0;
    output_escaped(quoted, name.bytes, name.size, ESCAPE_INVALID);
    bool is_text = quoted->used == name.size && memchr(name.bytes, 0, name.size) == NULL;
    quoted->used = 0;
    output_json_string(quoted, name.bytes, name.size);
    if (!is_text) {
        output_text(quoted, ",\"" CHROME_NAME_BYTES_KEY "\":\"");
        for (uint32_t i = 0; i < name.size; i++)
            output_format(quoted, "%02x", name.bytes[i]);
        output_text(quoted, "\"");
    }
    output_reserve(quoted, NAME_PADDING);
    return (name_text){(const uint8_t *)quoted->buffer + 1, (uint32_t)quoted->used - 2};
}

static void write_series(output *out, value_type type, value number)
{
    double real = value_as_double(type, number);
    output_text(out, "\",\"args\":{\"" CHROME_PLAIN_SERIES "\":");
    if (type == VALUE_FLOAT && isnan(real))
        output_format(out, "\"" CHROME_NAN_PREFIX "%" PRIx32 ")\"", number.float_bits);
    else if (!isfinite(real))
        output_format(out, "\"%s\"", format_value(type, number).text);
    else if (type == VALUE_FLOAT) /* enough digits at once: looking for the fewest is several times slower */
        output_format(out, "%.*g", FLT_DECIMAL_DIG, real);
    else
        output_text(out, format_value(type, number).text);
    output_text(out, "}");
}

static void write_point(output *out, const chrome_thread *own, const capture_event *event, name_text name)
{
    static const uint8_t thread_name[NAME_PADDING] = "thread_name", frame[NAME_PADDING] = CHROME_FRAME_NAME;
    if (event->kind == EVENT_VARIABLE) {
        begin_event(out, own, 'C', name.bytes, name.size);
        output_text(out, own->counter_id);
        output_text(out, ",\"cat\":\"" CHROME_TYPE_CATEGORY);
        output_text(out, value_type_word(event->type));
        write_series(out, event->type, event->value);
    } else if (event->kind == EVENT_MARK) {
        begin_event(out, own, 'I', name.bytes, name.size);
        output_text(out, ",\"s\":\"t\"");
    } else if (event->kind == EVENT_FRAME) {
        begin_event(out, own, 'I', frame, strlen((const char *)frame));
        output_text(out, ",\"s\":\"t\",\"cat\":\"" CHROME_OWN_CATEGORY "\"");
        if (event->flags & EVENT_HAS_CPU_TIME)
            output_format(out, ",\"args\":{\"" CHROME_CPU_TIME_KEY "\":%" PRIu64 "}", event->value.as_uint);
    } else if (event->kind == EVENT_THREAD_NAME) {
        begin_event(out, own, 'M', thread_name, strlen((const char *)thread_name));
        output_text(out, ",\"cat\":\"" CHROME_OWN_CATEGORY "\",\"args\":{\"name\":\"");
        output_bytes(out, name.bytes, name.size);
        output_text(out, "\"}");
    } else {
        name_text total = name_of_total(event);
        begin_event(out, own, 'C', total.bytes, total.size);
        output_text(out, own->counter_id);
        output_text(out, ",\"cat\":\"" CHROME_OWN_CATEGORY);
        write_series(out, VALUE_UINT, event->value);
    }
}

static inline void nudge(instant *now)
{
    now->nudge += now->nudge < GREATEST_NUDGE;
}

/* The names of the zones that have just ended are still above the top of the stack. */
static inline void write_start(output *out, chrome_thread *own, name_text started)
{
    for (; own->now.ends > 0; own->now.ends--) {
        uint32_t size;
        const uint8_t *name = name_stack_at(&own->open, own->open.depth + own->now.ends - 1, &size);
        if (size == started.size && memcmp(name, started.bytes, size) == 0)
            nudge(&own->now);
    }
    own->now.starts++;
    name_stack_push(&own->open, started);
    begin_event(out, own, 'B', started.bytes, started.size);
}

static inline void write_end(output *out, chrome_thread *own)
{
    if (own->now.starts > 1)
        nudge(&own->now);
    own->now.starts = 0;
    own->now.ends++;
    uint32_t size;
    const uint8_t *name = name_stack_at(&own->open, --own->open.depth, &size);
    begin_event(out, own, 'E', name, size);
}

static void write_site(output *out, const capture *whole, uint32_t number)
{
    name_site site = capture_site_of(whole, number);
    name_text file = name_of(whole->names, site.file);
    if (file.size == 0 && site.line == 0)
        return;
    output_text(out, ",\"args\":{\"" CHROME_FILE_KEY "\":");
    output_json_string(out, file.bytes, file.size);
    output_text(out, ",\"" CHROME_LINE_KEY "\":");
    output_decimal(out, site.line);
    output_text(out, "}");
}

/* Each span has an ID of its own, so that it nests with nothing. */
static void write_span_half(output *out, const chrome_state *state, const chrome_thread *own, char phase,
                            uint64_t time, name_text name)
{
    begin_event_at(out, own, (instant){.time = time}, phase, name.bytes, name.size);
    output_text(out, ",\"cat\":\"" CHROME_OWN_CATEGORY "\",\"id\":");
    output_decimal(out, state->span_count);
}

static void write_span(output *out, const capture *whole, chrome_state *state, const chrome_thread *own,
                       const capture_event *span, name_text name)
{
    state->span_count++;
    write_span_half(out, state, own, 'b', span->time - span->value.as_uint, name);
    if (span->site != NO_SITE)
        write_site(out, whole, span->site);
    if (!(span->flags & EVENT_UNFINISHED)) {
        output_text(out, "}");
        write_span_half(out, state, own, 'e', span->time, name);
    }
}

static inline void write_event(output *out, const capture *whole, chrome_state *state, chrome_thread *own,
                               capture_event event)
{
    if (event.time != own->now.time)
        own->now = (instant){.time = event.time};
    if (event.kind == EVENT_ZONE_END) {
        write_end(out, own);
        count_if_unfinished(&event);
    } else {
        name_text name = event_label(whole->names, &event);
        if (!is_plain_text(name.bytes, name.size))
            name = quote_name(&state->quoted, name);
        if (event.kind == EVENT_ZONE_START)
            write_start(out, own, name);
        else if (event.kind == EVENT_SPAN)
            write_span(out, whole, state, own, &event, name);
        else
            write_point(out, own, &event, name);
        /* Every argument of a counter is a series. */
        if (event.site != NO_SITE && event.kind == EVENT_VARIABLE)
            count_loss("source locations of variables", 1);
        else if (event.site != NO_SITE && (event.kind == EVENT_ZONE_START || event.kind == EVENT_MARK))
            write_site(out, whole, event.site);
    }
    output_text(out, "}");
}

/* The first element has no comma before it, so it is one that belongs to no thread. */
static void write_opening(const export_job *job)
{
    chrome_state *state = job->state;
    if (state->has_opened)
        return;
    state->has_opened = true;
    output_text(job->out, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
                          "{\"pid\":1,\"tid\":1,\"ph\":\"M\",\"ts\":0,\"name\":\"process_name\","
                          "\"cat\":\"" CHROME_OWN_CATEGORY "\",\"args\":{\"name\":\"tprof\"}}");
}

static chrome_thread *state_of(const capture *whole, capture_thread *thread)
{
    if (thread->state == NULL) {
        chrome_thread *own = thread->state = allocate(1, sizeof *own);
        own->head_size =
            (size_t)snprintf(own->head, HEAD_ROOM, ",\n{\"pid\":1,\"tid\":%u,\"ph\":\"", thread->index + 1);
        if (whole->has_many_threads)
            snprintf(own->counter_id, HEAD_ROOM, ",\"id\":\"%u\"", thread->index + 1);
    }
    return thread->state;
}

/* Writes what waits. It pairs up by itself, so it may stand inside another thread's zone. */
static void finish_thread(export_job *job, capture_thread *thread)
{
    chrome_state *state = job->state;
    chrome_thread *own = thread->state;
    backlog_write(&own->waiting, &state->scratch, job->out);
    output_bytes(job->out, own->piece.buffer, own->piece.used);
    if (state->last_written == own)
        state->last_written = NULL;
    backlog_free(&own->waiting);
    name_stack_free(&own->open);
    free(own->piece.buffer);
    free(own);
    thread->state = NULL;
}

static void receive(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    export_job *job = whole->context;
    chrome_state *state = job->state;
    chrome_thread *own = state_of(whole, thread);
    write_opening(job);
    if (state->last_written != NULL)
        own->must_wait |= state->last_written != own && state->last_written->open.depth > 0;
    if (!own->must_wait)
        state->last_written = own;
    output *out = own->must_wait ? &own->piece : job->out;
    for (size_t i = 0; i < count; i++)
        if (events[i].kind != EVENT_CHECKPOINT)
            write_event(out, whole, state, own, events[i]);
    if (may_have_ended(thread, own->open.depth))
        finish_thread(job, thread);
    else if (own->piece.used >= PIECE_SIZE)
        backlog_add(&own->waiting, &state->scratch, &own->piece);
}

static void finish(capture *whole)
{
    export_job *job = whole->context;
    chrome_state *state = job->state;
    write_opening(job);
    for (size_t i = 0; i < whole->thread_count; i++)
        if (whole->threads[i] != NULL && whole->threads[i]->state != NULL)
            finish_thread(job, whole->threads[i]);
    output_text(job->out, "\n]}\n");
    free(state->quoted.buffer);
    scratch_file_close(&state->scratch);
}

const export_format chrome_export = {.name = "chrome",
                                     .leaves_out = LEAVES_OUT_THREAD_IDS,
                                     .state_size = sizeof(chrome_state),
                                     .receive = receive,
                                     .finish = finish};
