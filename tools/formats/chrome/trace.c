#include "reader.h"

#include "chrome.h"

#include <stdlib.h>

#define TIME_LIMIT "a time is past the limit of 228 years; \"ts\" and \"dur\" are microseconds"

void chrome_trace_init(chrome_trace *trace, source *from)
{
    *trace = (chrome_trace){.threads.context.names = from->whole->names, .from = from, .latest = INT64_MIN};
}

static bool is_among(char phase, const char *phases)
{
    return phase != '\0' && strchr(phases, phase) != NULL;
}

static bool is_own_event(chrome_event *event)
{
    return is_text(&event->texts[TEXT_CATEGORY], CHROME_OWN_CATEGORY);
}

static uint32_t intern(chrome_trace *trace, const char *text)
{
    return name_id_unpadded(trace->threads.context.names, text, (uint32_t)strlen(text));
}

static uint32_t name_of_event(chrome_trace *trace, chrome_event *event)
{
    return intern_text(trace->threads.context.names, &event->texts[TEXT_NAME]);
}

static void restore_name_bytes(chrome_event *event, const char *hex)
{
    output *name = &event->texts[TEXT_NAME];
    if (hex == NULL || *hex == '\0')
        return;
    for (name->used = 0; hex[0] != '\0' && hex[1] != '\0'; hex += 2) {
        uint8_t byte = (uint8_t)strtoul((char[]){hex[0], hex[1], '\0'}, NULL, 16);
        output_bytes(name, &byte, 1);
    }
}

static int64_t take_time(chrome_trace *trace, chrome_time exact)
{
    if (exact.billionths != 0 && !trace->is_own)
        count_loss("times rounded to a nanosecond", 1);
    int64_t time = chrome_time_round(exact);
    if (time < 0)
        count_loss("negative times, for which the whole trace was moved later", 1);
    trace->earliest = time < trace->earliest ? time : trace->earliest;
    trace->latest = time > trace->latest ? time : trace->latest;
    return time;
}

static uint32_t site_of(chrome_trace *trace, const chrome_event *event, uint32_t name)
{
    const char *file = argument_called(&event->arguments, CHROME_FILE_KEY);
    const char *line = argument_called(&event->arguments, CHROME_LINE_KEY);
    if (!trace->is_own || file == NULL || line == NULL)
        return NO_SITE;
    return source_site(trace->from,
                       (name_site){name, intern(trace, file), (uint32_t)strtoul(line, NULL, 10)});
}

/* The name, with the arguments that --arg asks for. The others are left out. */
static uint32_t label_of(chrome_trace *trace, chrome_event *event)
{
    const capture_options *options = trace->from->whole->options;
    timeline_label label = {.stem = name_of_event(trace, event)};
    label.name = label.stem;
    if (event->arguments.count == 0)
        return label.name;
    for (size_t i = 0; i < options->argument_key_count; i++) {
        const char *text = argument_called(&event->arguments, options->argument_keys[i]);
        trace->keys_met |= (unsigned)(text != NULL) << i;
        if (text != NULL && *text != '\0') {
            output_format(&event->texts[TEXT_NAME], "%s%s", label.name == label.stem ? ": " : ", ", text);
            label.name = NO_NAME;
        }
    }
    if (label.name == NO_NAME)
        label.name = name_of_event(trace, event);
    label.site = site_of(trace, event, label.name);
    for (size_t i = 0; i < event->arguments.count && label.site == NO_SITE; i++) {
        chrome_argument argument = argument_at(&event->arguments, i);
        size_t asked = 0;
        while (asked < options->argument_key_count &&
               strcmp(options->argument_keys[asked], argument.key) != 0)
            asked++;
        if (asked == options->argument_key_count)
            hint_take(&trace->hint, argument);
    }
    return timeline_label_number(&trace->threads.context, label);
}

static timeline_item *add_item(chrome_trace *trace, chrome_event *event, unsigned kind, uint32_t label)
{
    trace->has_content |= kind != EVENT_ZONE_END;
    return timeline_add(&thread_of(&trace->threads, event)->line, kind, take_time(trace, event->time), label);
}

static void add_metadata(chrome_trace *trace, chrome_event *event)
{
    output *kind = &event->texts[TEXT_NAME];
    const char *name = argument_called(&event->arguments, "name");
    const char *labels = argument_called(&event->arguments, "labels");
    trace->is_own |= is_own_event(event);
    if (name != NULL && is_text(kind, "thread_name")) {
        kind->used = 0;
        output_text(kind, name);
        restore_name_bytes(event, argument_called(&event->arguments, CHROME_NAME_BYTES_KEY));
        if (is_own_event(event) && event->time.state == TIME_GIVEN)
            add_item(trace, event, EVENT_THREAD_NAME, name_of_event(trace, event));
        else
            thread_of(&trace->threads, event)->name = name_of_event(trace, event);
    } else if (is_own_event(event)) {
        return;
    } else if (name != NULL && is_text(kind, "process_name")) {
        process_of(&trace->threads, event)->name = intern(trace, name);
    } else if (labels != NULL && is_text(kind, "process_labels")) {
        process_of(&trace->threads, event)->labels = intern(trace, labels);
    } else {
        count_loss("sort orders and other metadata", 1);
    }
}

/* clang ends a trace with the sum for each name, dressed as a zone on a thread of its own. */
static bool is_summary(chrome_event *event)
{
    const output *name = &event->texts[TEXT_NAME];
    return starts_with((const uint8_t *)name->buffer, name->used, "Total ") &&
           argument_called(&event->arguments, "avg ms") != NULL;
}

static const char *add_whole_zone(chrome_trace *trace, chrome_event *event)
{
    int64_t end = STILL_OPEN;
    if (event->duration.state != TIME_MISSING && event->duration.ns >= 0) {
        chrome_time sum = chrome_time_add(event->time, event->duration);
        if (sum.state == TIME_TOO_LARGE)
            return TIME_LIMIT;
        end = take_time(trace, sum);
    }
    add_item(trace, event, ITEM_ZONE, label_of(trace, event))->end = end;
    return NULL;
}

static void add_half(chrome_trace *trace, chrome_event *event)
{
    bool is_end = is_among(event->phase, "EeF");
    unsigned kind = is_end ? EVENT_ZONE_END : EVENT_ZONE_START;
    uint32_t label = is_end ? name_of_event(trace, event) : label_of(trace, event);
    if (is_end) {
        label = label != EMPTY_NAME ? label : ANY_LABEL;
        trace->hint.count += event->arguments.count;
    }
    if (is_among(event->phase, "BE")) {
        add_item(trace, event, kind, label);
        return;
    }
    trace->has_content |= !is_end;
    async_add(&trace->async, &trace->threads, event,
              (timeline_item){.time = take_time(trace, event->time),
                              .label = label & ANY_LABEL,
                              .kind = kind & ANY_KIND});
}

static void add_instant(chrome_trace *trace, chrome_event *event)
{
    if (!is_own_event(event) || !is_text(&event->texts[TEXT_NAME], CHROME_FRAME_NAME)) {
        add_item(trace, event, EVENT_MARK, label_of(trace, event));
        return;
    }
    const char *cpu_time = argument_called(&event->arguments, CHROME_CPU_TIME_KEY);
    add_item(trace, event, cpu_time != NULL ? ITEM_FRAME_WITH_CPU_TIME : EVENT_FRAME, ANY_LABEL)
        ->value.as_uint = cpu_time != NULL ? strtoull(cpu_time, NULL, 10) : 0;
}

static const char *add_timed(chrome_trace *trace, chrome_event *event)
{
    restore_name_bytes(event, as_string(&event->texts[TEXT_NAME_BYTES]));
    if (event->time.state == TIME_TOO_LARGE)
        return TIME_LIMIT;
    if (event->time.state == TIME_MISSING)
        count_loss("events with no time", 1);
    else if (event->phase == 'X' && is_summary(event))
        count_loss("clang's Total rows, which only sum up other zones", 1);
    else if (event->phase == 'X')
        return add_whole_zone(trace, event);
    else if (event->phase == 'C')
        trace->has_content |=
            add_counter(&thread_of(&trace->threads, event)->line, trace->threads.context.names, event,
                        take_time(trace, event->time)) > 0;
    else if (is_among(event->phase, "iIRn"))
        add_instant(trace, event);
    else
        add_half(trace, event);
    return NULL;
}

const char *chrome_trace_check_room(chrome_trace *trace, const chrome_event *event)
{
    size_t items = 1 + (event->phase == 'C' ? event->arguments.count : 0);
    trace->size += items;
    if (trace->size > UINT32_MAX || !timeline_has_room(&trace->threads.context, items + 3))
        return "the trace is past the limit of 2^32 events or 2^26 names";
    return trace->threads.count > MAX_THREADS ? "the trace has more threads than the limit of 100 million"
                                              : NULL;
}

const char *chrome_trace_add(chrome_trace *trace, chrome_event *event)
{
    if (is_among(event->phase, "XBEbeSFCiIRn"))
        return add_timed(trace, event);
    trace->has_samples |= event->phase == 'P';
    if (event->phase == 'M')
        add_metadata(trace, event);
    else if (is_among(event->phase, "stf"))
        count_loss("flow events", 1);
    else
        count_loss(event->phase == 'P' ? "samples" : "events of other kinds", 1);
    return NULL;
}

void chrome_trace_finish(chrome_trace *trace)
{
    source *from = trace->from;
    const capture_options *options = from->whole->options;
    if (!trace->has_content && !trace->is_own)
        source_fault(from, 0, "the trace holds no zones, spans, counters or marks%s",
                     trace->has_samples ? "; it has samples, which tprof does not read" : "");
    for (size_t i = 0; i < options->argument_key_count; i++)
        if (!(trace->keys_met >> i & 1))
            message("%s: no zone, span or mark has the argument '%s'", from->in->name,
                    options->argument_keys[i]);
    hint_finish(&trace->hint);
    async_finish(&trace->async, &trace->threads, trace->latest);
    trace->threads.context.shift = 0 - (uint64_t)trace->earliest;
    send_threads(&trace->threads, from);
}
