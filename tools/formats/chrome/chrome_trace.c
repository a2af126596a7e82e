#include "chrome_trace.h"

#include "chrome.h"

#include "tools/base/loss.h"
#include "tools/base/memory.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

typedef struct trace_thread {
    timeline line;
    int64_t ids[2]; /* pid and tid; INT64_MAX for one that is no whole number */
    uint32_t arrival;
    uint32_t name; /* for all of its time, or NO_NAME */
} trace_thread;

/* The text with a NUL after it, and padding. */
static char *as_string(output *text)
{
    *output_reserve(text, NAME_PADDING) = '\0';
    return text->buffer;
}

static bool is_text(output *text, const char *wanted)
{
    return strcmp(as_string(text), wanted) == 0;
}

static uint32_t intern(chrome_trace *trace, output *text)
{
    return name_id(trace->context.names, (const uint8_t *)as_string(text), (uint32_t)text->used);
}

static int64_t id_number(output *text)
{
    char *end;
    int64_t number = strtoll(as_string(text), &end, 10);
    return *end == '\0' ? number : INT64_MAX;
}

static trace_thread *thread_of(chrome_trace *trace, chrome_event *event)
{
    output *pid = &event->texts[TEXT_PID], *tid = &event->texts[TEXT_TID], *key = &trace->key;
    key->used = 0;
    output_bytes(key, pid->buffer, pid->used);
    output_bytes(key, "", 1);
    output_bytes(key, tid->buffer, tid->used);
    size_t count = trace->thread_keys.count;
    uint32_t index = name_id(&trace->thread_keys, (const uint8_t *)as_string(key), (uint32_t)key->used);
    if (index == count) {
        RESERVE(trace->threads, trace->thread_capacity, count + 1);
        int64_t number = id_number(tid);
        trace->threads[index] = (trace_thread){.ids = {id_number(pid), number},
                                               .arrival = index,
                                               .name = number == INT64_MAX ? intern(trace, tid) : NO_NAME};
    }
    return &trace->threads[index];
}

static int64_t round_time(const chrome_trace *trace, chrome_time time)
{
    if (time.billionths != 0 && !trace->is_own)
        count_loss("times rounded to a nanosecond", 1);
    return chrome_time_round(time);
}

static timeline_item *add_item(chrome_trace *trace, chrome_event *event, unsigned kind, uint32_t name)
{
    int64_t time = round_time(trace, event->time);
    if (time < 0) {
        count_loss("negative times, for which the whole trace was moved later", 1);
        trace->earliest = time < trace->earliest ? time : trace->earliest;
    }
    return timeline_add(&trace->current->line, kind, time, name);
}

static void restore_name_bytes(chrome_event *event, output *name)
{
    const output *hex = &event->texts[TEXT_NAME_BYTES];
    if (hex->used > 0)
        name->used = 0;
    for (size_t i = 0; i + 1 < hex->used; i += 2) {
        uint8_t byte = (uint8_t)strtoul((char[]){hex->buffer[i], hex->buffer[i + 1], '\0'}, NULL, 16);
        output_bytes(name, &byte, 1);
    }
}

static uint32_t name_of_event(chrome_trace *trace, chrome_event *event)
{
    restore_name_bytes(event, &event->texts[TEXT_NAME]);
    return intern(trace, &event->texts[TEXT_NAME]);
}

static const char *after(const char *text)
{
    return text + strlen(text) + 1;
}

/* A whole number that fits is an integer unless the category says otherwise. 0 means no number. */
static value_type parse_value(const char *text, const char *category, value *number)
{
    bool is_typed = strncmp(category, CHROME_TYPE_CATEGORY, strlen(CHROME_TYPE_CATEGORY)) == 0;
    const char *type = is_typed ? category + strlen(CHROME_TYPE_CATEGORY) : "";
    char *end;
    if (strcmp(type, value_type_word(VALUE_FLOAT)) == 0) {
        float real = strtof(text, &end);
        *number = (value){0};
        memcpy(&number->float_bits, &real, sizeof real);
        if (strncmp(text, CHROME_NAN_PREFIX, strlen(CHROME_NAN_PREFIX)) == 0)
            number->float_bits = (uint32_t)strtoul(text + strlen(CHROME_NAN_PREFIX), NULL, 16);
        return end != text && *end == '\0' ? VALUE_FLOAT : 0;
    }
    bool is_negative = *text == '-';
    if (isdigit((unsigned char)text[is_negative]) && strcmp(type, value_type_word(VALUE_DOUBLE)) != 0) {
        errno = 0;
        number->as_uint = is_negative ? (uint64_t)strtoll(text, &end, 10) : strtoull(text, &end, 10);
        bool is_unsigned = number->as_uint > INT64_MAX || strcmp(type, value_type_word(VALUE_UINT)) == 0;
        if (errno == 0 && *end == '\0')
            return is_unsigned && !is_negative ? VALUE_UINT : VALUE_INT;
    }
    number->as_double = strtod(text, &end);
    return end != text && *end == '\0' ? VALUE_DOUBLE : 0;
}

static unsigned counter_kind(chrome_event *event, value_type type, value number)
{
    bool is_amount = type == VALUE_UINT || (type == VALUE_INT && number.as_int >= 0);
    if (is_amount && is_text(&event->texts[TEXT_CATEGORY], CHROME_OWN_CATEGORY)) {
        if (is_text(&event->texts[TEXT_NAME], TPROF_WAIT_VARIABLE))
            return EVENT_WAIT;
        if (is_text(&event->texts[TEXT_NAME], TPROF_DROPPED_EVENTS_VARIABLE))
            return EVENT_DROPPED;
    }
    return ITEM_VARIABLE + type;
}

/* Each series repeats the counter's name, which must not let a small file fill the memory. */
enum { LONGEST_SERIES_PREFIX = 1024 };

static void add_counter(chrome_trace *trace, chrome_event *event)
{
    output *name = &event->texts[TEXT_NAME];
    restore_name_bytes(event, name);
    if (event->texts[TEXT_ID].used > 0)
        output_format(name, "[%s]", as_string(&event->texts[TEXT_ID]));
    if (event->argument_count > 1 && name->used > LONGEST_SERIES_PREFIX) {
        count_loss("names of counters cut to 1024 bytes", 1);
        name->used = LONGEST_SERIES_PREFIX;
    }
    size_t prefix_size = name->used, added = 0;
    const char *first = as_string(&event->arguments);
    for (const char *key = first; key < first + event->arguments.used; key = after(after(key))) {
        value number;
        value_type type = parse_value(after(key), as_string(&event->texts[TEXT_CATEGORY]), &number);
        if (type == 0)
            continue;
        name->used = prefix_size;
        if (strcmp(key, CHROME_PLAIN_SERIES) != 0)
            output_format(name, ".%s", key);
        unsigned kind = counter_kind(event, type, number);
        add_item(trace, event, kind, kind > ITEM_VARIABLE ? intern(trace, name) : ANY_NAME)->value = number;
        added++;
    }
    count_loss("counter values that are no numbers", event->argument_count - added);
}

static void add_metadata(chrome_trace *trace, chrome_event *event)
{
    bool is_own = is_text(&event->texts[TEXT_CATEGORY], CHROME_OWN_CATEGORY);
    trace->is_own |= is_own;
    const char *key = as_string(&event->arguments), *end = key + event->arguments.used;
    while (key < end && strcmp(key, "name") != 0)
        key = after(after(key));
    if (key == end || !is_text(&event->texts[TEXT_NAME], "thread_name")) {
        count_loss("process names and other metadata", !is_own);
        return;
    }
    event->texts[TEXT_NAME].used = 0;
    output_text(&event->texts[TEXT_NAME], after(key));
    uint32_t name = name_of_event(trace, event);
    trace->current = thread_of(trace, event);
    if (is_own && event->time.state == TIME_GIVEN)
        add_item(trace, event, EVENT_THREAD_NAME, name);
    else
        trace->current->name = name;
}

#define TIME_LIMIT "a time is past the limit of 228 years; \"ts\" and \"dur\" are microseconds"

static const char *add_span(chrome_trace *trace, chrome_event *event)
{
    int64_t end = STILL_OPEN;
    if (event->duration.state != TIME_MISSING && event->duration.ns >= 0) {
        chrome_time sum = chrome_time_add(event->time, event->duration);
        if (sum.state == TIME_TOO_LARGE)
            return TIME_LIMIT;
        end = round_time(trace, sum);
    }
    add_item(trace, event, ITEM_SPAN, name_of_event(trace, event))->end = end;
    return NULL;
}

static const char *add_timed(chrome_trace *trace, chrome_event *event)
{
    if (event->time.state == TIME_TOO_LARGE)
        return TIME_LIMIT;
    if (event->time.state == TIME_MISSING) {
        count_loss("events with no time", 1);
        return NULL;
    }
    trace->current = thread_of(trace, event);
    if (event->phase == 'C') {
        add_counter(trace, event);
        return NULL;
    }
    if (event->argument_count > 0)
        count_loss("arguments", event->argument_count);
    if (event->phase == 'X')
        return add_span(trace, event);
    if (event->phase == 'E')
        add_item(trace, event, EVENT_ZONE_END, event->has_name ? name_of_event(trace, event) : ANY_NAME);
    else
        add_item(trace, event, event->phase == 'B' ? EVENT_ZONE_START : EVENT_MARK,
                 name_of_event(trace, event));
    return NULL;
}

static bool is_among(char phase, const char *phases)
{
    return phase != '\0' && strchr(phases, phase) != NULL;
}

const char *chrome_trace_add(chrome_trace *trace, chrome_event *event)
{
    /* An event adds at most an item and a name for each argument, and one of each besides. */
    trace->size += 1 + (event->phase == 'C' ? event->argument_count : 0);
    if (trace->size > UINT32_MAX || trace->context.names->count + event->argument_count + 2 > ANY_NAME)
        return "the trace is past the limit of 2^32 events or 2^28 names";
    const char *problem = NULL;
    if (is_among(event->phase, "XBECiIR"))
        problem = add_timed(trace, event);
    else if (event->phase == 'M')
        add_metadata(trace, event);
    else if (is_among(event->phase, "bneSTpF"))
        count_loss("async events", 1);
    else if (is_among(event->phase, "stf"))
        count_loss("flow events", 1);
    else
        count_loss("events of other kinds", 1);
    if (trace->thread_keys.count > MAX_THREADS)
        return "the trace has more threads than the limit of 65536";
    return problem;
}

static int by_ids(const void *left_thread, const void *right_thread)
{
    const trace_thread *left = left_thread, *right = right_thread;
    for (size_t i = 0; i < COUNT_OF(left->ids); i++)
        if (left->ids[i] != right->ids[i])
            return left->ids[i] < right->ids[i] ? -1 : 1;
    return (left->arrival > right->arrival) - (left->arrival < right->arrival);
}

static void send_thread(chrome_trace *trace, trace_thread *own, source *from, capture_thread *thread)
{
    thread->os_id = own->ids[1] != INT64_MAX ? (uint64_t)own->ids[1] : 0;
    timeline_send(&own->line, own->name, &trace->context, from, thread);
}

void chrome_trace_finish(chrome_trace *trace, source *from)
{
    size_t count = 0;
    for (size_t i = 0; i < trace->thread_keys.count; i++)
        if (trace->threads[i].line.count > 0)
            trace->threads[count++] = trace->threads[i];
    if (count > 1) {
        qsort(trace->threads, count, sizeof *trace->threads, by_ids);
        source_expect_many_threads(from);
    }
    trace->context.shift = 0 - (uint64_t)trace->earliest;
    for (size_t i = 0; i < count; i++) {
        capture_thread *thread = source_thread(from, i);
        if (thread != NULL && !from->whole->is_stopped)
            send_thread(trace, &trace->threads[i], from, thread);
        free(trace->threads[i].line.items);
    }
    timeline_context_free(&trace->context);
    name_table_free(&trace->thread_keys);
    free(trace->threads);
    free(trace->key.buffer);
}
