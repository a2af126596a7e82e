#include "chrome_parser.h"

#include "chrome.h"

#include "tools/base/loss.h"
#include "tools/base/memory.h"

#include <stdlib.h>

enum { DEEPEST_JSON = 10000, LONGEST_TEXT = 16 * 1024 * 1024 };

/* The members of an event that are texts are numbered as chrome_text is. */
enum { MEMBER_PHASE = CHROME_TEXTS, MEMBER_TIME, MEMBER_DURATION, MEMBER_ARGUMENTS, MEMBER_OTHER, NO_MEMBER };
enum { SECTION_OTHER, SECTION_EVENTS, SECTION_LOST };

#define IS_KEY(literal) (size == sizeof(literal) - 1 && memcmp(key, literal, sizeof(literal) - 1) == 0)

static unsigned member_called(const unsigned char *key, size_t size)
{
    static const struct {
        char key[sizeof CHROME_NAME_BYTES_KEY];
        unsigned member;
    } members[] = {
        {"ph", MEMBER_PHASE},       {"ts", MEMBER_TIME},
        {"pid", TEXT_PID},          {"tid", TEXT_TID},
        {"name", TEXT_NAME},        {"dur", MEMBER_DURATION},
        {"cat", TEXT_CATEGORY},     {"id", TEXT_ID},
        {"args", MEMBER_ARGUMENTS}, {CHROME_NAME_BYTES_KEY, TEXT_NAME_BYTES},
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

static int stop(chrome_parser *self, const char *problem)
{
    self->problem = problem;
    return problem == NULL;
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
    return stop(self, self->has_events ? "an element of the event list is no object"
                                       : NO_TRACE "its list holds something other than events");
}

static void add_argument_text(chrome_event *event, const void *text, size_t size)
{
    output_bytes(&event->arguments, text, strnlen(text, size));
    output_bytes(&event->arguments, "", 1);
}

static bool wants_arguments(const chrome_event *event)
{
    return event->phase == '\0' || event->phase == 'C' || event->phase == 'M';
}

static void set_text(output *field, const char *text, size_t size)
{
    field->used = 0;
    output_bytes(field, text, size);
}

static void take_member(chrome_event *event, unsigned member, const char *text, size_t size)
{
    if (member < CHROME_TEXTS) {
        set_text(&event->texts[member], text, size);
        event->has_name |= member == TEXT_NAME && size > 0;
    } else if (member == MEMBER_PHASE) {
        event->phase = (char)(size == 1 ? *text : '?');
    } else if (member == MEMBER_TIME) {
        event->time = chrome_time_parse(text, size);
    } else if (member == MEMBER_DURATION) {
        event->duration = chrome_time_parse(text, size);
    }
}

static void take_argument(chrome_parser *self, const char *text, size_t size)
{
    if (self->argument_is_name_bytes) {
        set_text(&self->event.texts[TEXT_NAME_BYTES], text, size);
    } else if (self->event.arguments.used > self->whole_arguments_size) {
        add_argument_text(&self->event, text, size);
        self->whole_arguments_size = self->event.arguments.used;
    }
}

static int on_text(void *context, const char *text, size_t size)
{
    chrome_parser *self = context;
    if (level(self) == 1 && size > LONGEST_TEXT)
        return stop(self, "a member of an event is longer than the limit of 16 MiB");
    if (level(self) == 1)
        take_member(&self->event, self->member, text, size);
    else if (level(self) == 2 && self->member == MEMBER_ARGUMENTS)
        take_argument(self, text, size);
    else if (self->depth == 1 && self->section == SECTION_LOST)
        count_loss("system traces", size > 0);
    return check_element(self, false);
}

static int on_string(void *context, const unsigned char *text, size_t size)
{
    return on_text(context, (const char *)text, size);
}

static int on_null(void *context)
{
    return check_element(context, false);
}

static int on_boolean(void *context, int truth)
{
    (void)truth;
    return check_element(context, false);
}

static int on_key(void *context, const unsigned char *key, size_t size)
{
    chrome_parser *self = context;
    chrome_event *event = &self->event;
    if (level(self) == 1) {
        self->member = member_called(key, size);
    } else if (level(self) == 2 && self->member == MEMBER_ARGUMENTS) {
        event->argument_count++;
        event->arguments.used = self->whole_arguments_size;
        self->argument_is_name_bytes = IS_KEY(CHROME_NAME_BYTES_KEY);
        if (wants_arguments(event))
            add_argument_text(event, key, size);
    } else if (self->depth == 1) {
        self->section = IS_KEY("traceEvents")                              ? SECTION_EVENTS
                        : IS_KEY("samples") || IS_KEY("systemTraceEvents") ? SECTION_LOST
                                                                           : SECTION_OTHER;
    }
    return true;
}

static void begin_event(chrome_parser *self)
{
    chrome_event *event = &self->event;
    event->phase = '\0';
    event->time = event->duration = (chrome_time){.state = TIME_MISSING};
    event->has_name = false;
    event->argument_count = self->whole_arguments_size = event->arguments.used = 0;
    for (size_t i = 0; i < CHROME_TEXTS; i++)
        event->texts[i].used = 0;
    self->member = NO_MEMBER;
}

/* An empty object is how many writers take care of their last comma. */
static int end_event(chrome_parser *self)
{
    if (self->member == NO_MEMBER)
        return true;
    if (self->event.phase == '\0') {
        self->phaseless_count++;
        return true;
    }
    self->has_events = true;
    self->event.arguments.used = self->whole_arguments_size;
    return stop(self, chrome_trace_add(&self->trace, &self->event));
}

static int descend(chrome_parser *self, bool is_object)
{
    if (!check_element(self, is_object))
        return false;
    if (level(self) == 0)
        begin_event(self);
    else if (self->depth == 2 && self->section == SECTION_LOST)
        count_loss("samples", 1);
    return stop(self,
                ++self->depth > DEEPEST_JSON ? "the JSON nests deeper than the limit of 10000 levels" : NULL);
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

static int on_end(void *context)
{
    chrome_parser *self = context;
    long ended = level(self);
    self->depth--;
    if (ended == 0)
        self->list_depth = 0;
    return ended != 1 || end_event(self);
}

const yajl_callbacks chrome_callbacks = {.yajl_null = on_null,
                                         .yajl_boolean = on_boolean,
                                         .yajl_number = on_text,
                                         .yajl_string = on_string,
                                         .yajl_start_map = on_object,
                                         .yajl_map_key = on_key,
                                         .yajl_end_map = on_end,
                                         .yajl_start_array = on_array,
                                         .yajl_end_array = on_end};

void chrome_parser_free(chrome_parser *parser)
{
    for (size_t i = 0; i < CHROME_TEXTS; i++)
        free(parser->event.texts[i].buffer);
    free(parser->event.arguments.buffer);
}
