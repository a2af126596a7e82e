#include "reader.h"

#include "chrome.h"

#include <inttypes.h>
#include <stdlib.h>

enum { DEEPEST_JSON = 10000, LONGEST_TEXT = 16 * 1024 * 1024 };

/* The members of an event that are texts are numbered as chrome_text is. */
enum {
    MEMBER_PHASE = CHROME_TEXTS,
    MEMBER_TIME,
    MEMBER_DURATION,
    MEMBER_ARGUMENTS,
    MEMBER_ID2,
    MEMBER_OTHER
};
enum { SECTION_OTHER, SECTION_EVENTS, SECTION_SAMPLES, SECTION_SYSTEM };

#define IS_KEY(literal) (size == sizeof(literal) - 1 && memcmp(key, literal, sizeof(literal) - 1) == 0)

static unsigned member_called(const unsigned char *key, size_t size)
{
    static const struct {
        char key[sizeof CHROME_NAME_BYTES_KEY];
        unsigned member;
    } members[] = {
        {"ph", MEMBER_PHASE},   {"ts", MEMBER_TIME},   {"pid", TEXT_PID},
        {"tid", TEXT_TID},      {"name", TEXT_NAME},   {"dur", MEMBER_DURATION},
        {"cat", TEXT_CATEGORY}, {"id", TEXT_ID},       {"args", MEMBER_ARGUMENTS},
        {"id2", MEMBER_ID2},    {"scope", TEXT_SCOPE}, {CHROME_NAME_BYTES_KEY, TEXT_NAME_BYTES},
    };
    for (size_t i = 0; i < COUNT_OF(members) && size < sizeof members->key; i++) {
        size_t same = 0;
        while (same < size && members[i].key[same] == (char)key[same])
            same++;
        if (same == size && members[i].key[size] == '\0')
            return members[i].member;
    }
    return MEMBER_OTHER;
}

static int stop(chrome_parser *self, chrome_stop reason, const char *problem)
{
    self->stop = reason;
    self->problem = problem;
    return false;
}

/* 0 in the event list, 1 in an event, 2 in its arguments; negative outside the list. */
static long level(const chrome_parser *self)
{
    return self->list_depth != 0 ? (long)(self->depth - self->list_depth) : -1;
}

/* Every value and container comes here first. */
static int check_element(chrome_parser *self, bool is_object)
{
    self->token_count++;
    if (level(self) != 0)
        return true;
    self->event_offset = self->piece_offset + yajl_get_bytes_consumed(self->json) - 1;
    if (is_object)
        return true;
    if (self->has_events)
        return stop(self, STOPPED_AT_EVENT, "an element of the event list is no object");
    return stop(self, STOPPED_FOR_GOOD, NO_TRACE "its list holds something other than events");
}

static bool is_in_arguments(const chrome_parser *self)
{
    return level(self) >= 2 && self->member == MEMBER_ARGUMENTS;
}

static void set_text(output *field, const char *text, size_t size)
{
    field->used = 0;
    output_bytes(field, text, size);
}

/* A writer that keeps its numbers as doubles may spell thread 7 as 7.0. */
static void spell_as_integer(output *id)
{
    size_t at = 0;
    while (at < id->used && ((id->buffer[at] >= '0' && id->buffer[at] <= '9') || id->buffer[at] == '-'))
        at++;
    if (at == id->used)
        return;
    double number = strtod(as_string(id), NULL);
    if (number > -0x1p63 && number < 0x1p63 && number == (double)(int64_t)number) {
        id->used = 0;
        output_format(id, "%" PRId64, (int64_t)number);
    }
}

static void take_member(chrome_event *event, unsigned member, const char *text, size_t size,
                        argument_kind kind)
{
    if (member < CHROME_TEXTS) {
        set_text(&event->texts[member], text, size);
        if (member >= TEXT_PID && kind == ARGUMENT_NUMBER)
            spell_as_integer(&event->texts[member]);
    } else if (member == MEMBER_PHASE) {
        event->phase = (char)(size == 1 ? *text : '?');
    } else if (member == MEMBER_TIME) {
        event->time = chrome_time_parse(text, size);
    } else if (member == MEMBER_DURATION) {
        event->duration = chrome_time_parse(text, size);
    }
}

static int take_value(chrome_parser *self, const char *text, size_t size, argument_kind kind)
{
    if (level(self) == 1 && size > LONGEST_TEXT)
        return stop(self, STOPPED_FOR_GOOD, "a member of an event is longer than the limit of 16 MiB");
    if (is_in_arguments(self))
        arguments_take_value(&self->event.arguments, text, size < LONGEST_TEXT ? size : LONGEST_TEXT, kind);
    else if (level(self) == 1 && (kind == ARGUMENT_NUMBER || kind == ARGUMENT_STRING))
        take_member(&self->event, self->member, text, size, kind);
    else if (level(self) == 2 && self->member == MEMBER_ID2)
        take_member(&self->event, self->id2_member, text, size, kind);
    else if (self->depth == 1 && self->section == SECTION_SYSTEM && kind == ARGUMENT_STRING)
        count_loss("system traces", size > 0);
    return check_element(self, false);
}

static int on_number(void *context, const char *text, size_t size)
{
    return take_value(context, text, size, ARGUMENT_NUMBER);
}

static int on_string(void *context, const unsigned char *text, size_t size)
{
    return take_value(context, (const char *)text, size, ARGUMENT_STRING);
}

static int on_null(void *context)
{
    return take_value(context, "null", strlen("null"), ARGUMENT_NULL);
}

static int on_boolean(void *context, int truth)
{
    const char *word = truth ? "true" : "false";
    return take_value(context, word, strlen(word), ARGUMENT_OTHER);
}

static int on_key(void *context, const unsigned char *key, size_t size)
{
    chrome_parser *self = context;
    if (level(self) == 1) {
        self->member = member_called(key, size);
        self->has_members = true;
    } else if (is_in_arguments(self)) {
        arguments_take_key(&self->event.arguments, (const char *)key, size);
    } else if (level(self) == 2) {
        self->id2_member = IS_KEY("global") ? TEXT_GLOBAL_ID : TEXT_ID;
    } else if (self->depth == 1) {
        self->section = IS_KEY("traceEvents")         ? SECTION_EVENTS
                        : IS_KEY("samples")           ? SECTION_SAMPLES
                        : IS_KEY("systemTraceEvents") ? SECTION_SYSTEM
                                                      : SECTION_OTHER;
    }
    return true;
}

static void begin_event(chrome_parser *self)
{
    chrome_event *event = &self->event;
    event->phase = '\0';
    event->time = event->duration = (chrome_time){.state = TIME_MISSING};
    arguments_clear(&event->arguments);
    for (size_t i = 0; i < CHROME_TEXTS; i++)
        event->texts[i].used = 0;
    self->has_members = false;
}

static int end_event(chrome_parser *self)
{
    if (self->event.phase == '\0' && self->is_searching)
        return stop(self, STOPPED_AT_EVENT, NULL);
    if (self->event.phase == '\0') {
        /* An empty object is how many writers take care of their last comma. */
        self->phaseless_count += self->has_members;
        return true;
    }
    self->has_events = true;
    self->is_searching = false;
    const char *problem = chrome_trace_check_room(&self->trace, &self->event);
    if (problem != NULL)
        return stop(self, STOPPED_FOR_GOOD, problem);
    problem = chrome_trace_add(&self->trace, &self->event);
    return problem == NULL || stop(self, STOPPED_AT_EVENT, problem);
}

static int descend(chrome_parser *self, bool is_object)
{
    if (!check_element(self, is_object))
        return false;
    if (level(self) == 0) {
        begin_event(self);
    } else if (is_in_arguments(self)) {
        arguments_take_opening(&self->event.arguments, is_object ? '{' : '[');
    } else if (self->depth == 2 && self->section == SECTION_SAMPLES) {
        count_loss("samples", 1);
        self->trace.has_samples = true;
    }
    return ++self->depth <= DEEPEST_JSON ||
           stop(self, STOPPED_FOR_GOOD, "the JSON nests deeper than the limit of 10000 levels");
}

static int on_object(void *context)
{
    return descend(context, true);
}

static int on_array(void *context)
{
    chrome_parser *self = context;
    bool opens_list = self->depth == 0 || (self->depth == 1 && self->section == SECTION_EVENTS);
    if (!descend(self, false))
        return false;
    if (opens_list) {
        self->list_depth = self->depth;
        self->has_list = true;
    }
    return true;
}

static int ascend(chrome_parser *self, char bracket)
{
    long ended = level(self);
    self->depth--;
    if (ended == 0)
        self->list_depth = 0;
    else if (is_in_arguments(self))
        arguments_take_closing(&self->event.arguments, bracket);
    return ended != 1 || end_event(self);
}

static int on_object_end(void *context)
{
    return ascend(context, '}');
}

static int on_array_end(void *context)
{
    return ascend(context, ']');
}

const yajl_callbacks chrome_callbacks = {.yajl_null = on_null,
                                         .yajl_boolean = on_boolean,
                                         .yajl_number = on_number,
                                         .yajl_string = on_string,
                                         .yajl_start_map = on_object,
                                         .yajl_map_key = on_key,
                                         .yajl_end_map = on_object_end,
                                         .yajl_start_array = on_array,
                                         .yajl_end_array = on_array_end};

void chrome_parser_free(chrome_parser *parser)
{
    for (size_t i = 0; i < CHROME_TEXTS; i++)
        free(parser->event.texts[i].buffer);
    arguments_free(&parser->event.arguments);
}
