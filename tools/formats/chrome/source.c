/* Chrome trace JSON as an input format: feeds the parser, and says what is wrong with a file. */
#include "reader.h"
#include "tools/formats/common/common.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#define JSON_SPACE " \t\r\n"
#define NO_ARRAY "a Chrome trace opens with [ or {; remove any text that stands before that"

enum {
    KEPT_SIZE = 1024, /* of what has been parsed stays in the window, to be quoted or searched */
    QUOTED_SIZE = 100,
    OVERRUN_SIZE = 64, /* an unclosed string may hide its fault until this far into the next event */
    MOST_REPORTED = 5
};

typedef struct chrome_reader {
    source *from;
    input *in;
    chrome_parser parser;
    size_t at;         /* in the window: what YAJL gets next */
    uint8_t last_mark; /* the last byte before the window that is not white space */
    bool is_array;     /* the file's form */
    bool is_adrift;    /* after damage, until the next brace */
    uint64_t damage_count, damage_offset;
} chrome_reader;

static void start_json(chrome_parser *parser)
{
    parser->json = yajl_alloc(&chrome_callbacks, &json_memory, parser);
    yajl_config(parser->json, yajl_dont_validate_strings, 1);
}

/* YAJL cannot go on after an error, so a new parser is led into the event list. */
static void restart_in_list(chrome_reader *self)
{
    chrome_parser *parser = &self->parser;
    const char *opening = self->is_array ? "[" : "{\"traceEvents\":[";
    yajl_free(parser->json);
    start_json(parser);
    parser->depth = parser->list_depth = 0;
    parser->stop = NOT_STOPPED;
    yajl_parse(parser->json, (const unsigned char *)opening, strlen(opening));
}

static uint8_t mark_before(const chrome_reader *self, size_t index)
{
    while (index > 0 && isspace(self->in->bytes[index - 1]))
        index--;
    return index > 0 ? self->in->bytes[index - 1] : self->last_mark;
}

static bool is_in_event(const chrome_parser *parser)
{
    return parser->list_depth != 0 && parser->depth > parser->list_depth;
}

/* From `first` to the end of the line or object that holds `fault`, with each run of white space as one. */
static char *quote_damage(const input *in, size_t first, size_t fault)
{
    output quoted = {0};
    for (size_t i = first; i < in->size && quoted.used < QUOTED_SIZE; i++) {
        if (i > fault && (in->bytes[i] == '\n' || in->bytes[i - 1] == '}'))
            break;
        if (!isspace(in->bytes[i]))
            output_bytes(&quoted, &in->bytes[i], 1);
        else if (i > first && !isspace(in->bytes[i - 1]))
            output_text(&quoted, " ");
    }
    return as_string(&quoted);
}

/* `index` is where in the window the fault showed. */
static void report_damage(chrome_reader *self, size_t index, const char *cause)
{
    const chrome_parser *parser = &self->parser;
    uint64_t offset = self->in->offset + index;
    bool is_met_again = self->damage_count > 0 && offset <= self->damage_offset;
    if (is_met_again || (parser->is_searching && !parser->has_members))
        return;
    self->damage_offset = offset;
    if (++self->damage_count > MOST_REPORTED)
        return;
    bool costs_event = is_in_event(parser) || parser->stop != NOT_STOPPED;
    uint64_t reach = offset - parser->event_offset;
    if (!costs_event || reach >= KEPT_SIZE)
        reach = index < QUOTED_SIZE / 2 ? index : QUOTED_SIZE / 2;
    char *quoted = quote_damage(self->in, index - (size_t)reach, index);
    message("%s: byte %" PRIu64 ": %s; %s: %s", self->in->name,
            parser->stop != NOT_STOPPED ? parser->event_offset : offset, cause,
            costs_event ? "this event is left out" : "reading goes on at the next event after", quoted);
    free(quoted);
}

static void pass_damage(chrome_reader *self, size_t index)
{
    chrome_parser *parser = &self->parser;
    self->at = index + 1;
    if (parser->stop == NOT_STOPPED) {
        uint64_t since_start = self->in->offset + index - parser->event_offset;
        self->at -=
            is_in_event(parser) ? (size_t)(since_start < OVERRUN_SIZE ? since_start : OVERRUN_SIZE) : 1;
    }
    self->is_adrift = parser->is_searching = parser->trace.threads.context.has_gaps = true;
}

/* The next event may start at any brace that is no member's value. Whether it does shows when it is parsed.
 */
static void find_brace(chrome_reader *self)
{
    const input *in = self->in;
    while (self->at < in->size && (in->bytes[self->at] != '{' || mark_before(self, self->at) == ':'))
        self->at++;
    self->is_adrift = self->at == in->size;
    if (!self->is_adrift)
        restart_in_list(self);
}

static void meet_syntax_error(chrome_reader *self, size_t index)
{
    chrome_parser *parser = &self->parser;
    bool is_between_events = parser->list_depth != 0 && !is_in_event(parser);
    /* Writers that put a comma after every event leave one before the bracket, which JSON forbids. */
    if (is_between_events && self->in->bytes[index] == ']' && mark_before(self, index) == ',') {
        restart_in_list(self);
        self->at = index;
        return;
    }
    if (parser->token_count == 0) {
        source_fault(self->from, self->in->offset + index, NO_ARRAY);
        return;
    }
    unsigned char *words = yajl_get_error(parser->json, 0, NULL, 0);
    int size = (int)strcspn((const char *)words, "\n");
    output cause = {0};
    output_format(&cause, "%s%.*s",
                  parser->has_list || parser->depth > 0 ? "the JSON is damaged: " : NO_TRACE,
                  size - (size > 0 && words[size - 1] == '.'), words);
    yajl_free_error(parser->json, words);
    if (parser->list_depth != 0 || (parser->depth > 0 && !parser->has_list)) {
        report_damage(self, index, cause.buffer);
        pass_damage(self, index);
    } else {
        source_fault(self->from, self->in->offset + index, "%s", cause.buffer);
    }
    free(cause.buffer);
}

/* Takes the rest of the window, or stops at a fault. */
static void parse_window(chrome_reader *self)
{
    chrome_parser *parser = &self->parser;
    const input *in = self->in;
    parser->piece_offset = in->offset + self->at;
    yajl_status status = yajl_parse(parser->json, in->bytes + self->at, in->size - self->at);
    size_t taken = yajl_get_bytes_consumed(parser->json);
    size_t last = self->at + (taken > 0 ? taken - 1 : 0);
    self->is_array |= parser->list_depth == 1;
    if (status == yajl_status_ok) {
        self->at = in->size;
    } else if (parser->stop == NOT_STOPPED) {
        meet_syntax_error(self, last);
    } else if (parser->stop == STOPPED_FOR_GOOD) {
        source_fault(self->from, parser->list_depth != 0 ? parser->event_offset : in->offset + last, "%s",
                     parser->problem);
    } else {
        if (parser->problem != NULL)
            report_damage(self, last, parser->problem);
        pass_damage(self, last);
    }
}

/* YAJL scans an unfinished token again with each piece, so pieces grow for as long as one lasts. */
static void parse_file(chrome_reader *self)
{
    input *in = self->in;
    for (size_t wanted = 1; !source_is_done(self->from);) {
        input_need(in, self->at + wanted);
        size_t size = in->size - self->at;
        if (size == 0)
            return;
        uint64_t token_count = self->parser.token_count;
        if (self->is_adrift)
            find_brace(self);
        if (!self->is_adrift)
            parse_window(self);
        wanted = self->parser.token_count == token_count && !self->is_adrift ? 2 * size : 1;
        if (self->at > KEPT_SIZE) {
            self->last_mark = mark_before(self, self->at - KEPT_SIZE);
            input_skip(in, self->at - KEPT_SIZE);
            self->at = KEPT_SIZE;
        }
    }
}

/* The format lets the array form end after any event, since a program may die before it closes the list.
 * Another event could then follow, after a comma if there is none yet, unless some other token was begun. */
static bool ends_between_events(chrome_reader *self)
{
    const char *more = mark_before(self, self->at) == '}' ? ",{}]" : "{}]";
    return yajl_parse(self->parser.json, (const unsigned char *)more, strlen(more)) == yajl_status_ok &&
           self->parser.depth == 0;
}

static void check_ending(chrome_reader *self)
{
    source *from = self->from;
    chrome_parser *parser = &self->parser;
    uint64_t end = self->in->offset + self->in->size;
    if (is_in_event(parser))
        source_fault(from, parser->event_offset, "the file is cut: it ends inside this event");
    else if (parser->depth > 0 && parser->list_depth != 1)
        source_fault(from, end, "the file is cut: it ends before the JSON object is closed");
    else if (parser->depth > 0 ? !ends_between_events(self)
                               : yajl_complete_parse(parser->json) != yajl_status_ok)
        source_fault(from, end, "%s",
                     parser->has_list ? "the file ends with something that is no event" : NO_ARRAY);
    else if (!parser->has_list)
        source_fault(from, 0, NO_TRACE "it is no array of events, and has none called \"traceEvents\"");
    else if (!parser->has_events && parser->phaseless_count > 0)
        source_fault(from, 0, NO_TRACE "no object in its list has a \"ph\"");
}

static void read_chrome(source *from)
{
    if (!open_text_file(from))
        return;
    chrome_reader self = {.from = from, .in = from->in};
    chrome_parser *parser = &self.parser;
    chrome_trace_init(&parser->trace, from);
    start_json(parser);
    parse_file(&self);
    if (!source_is_done(from) && !self.is_adrift)
        check_ending(&self);
    if (self.damage_count > MOST_REPORTED)
        message("%s: %" PRIu64 " places in all are damaged, and the events there are left out",
                from->in->name, self.damage_count);
    if (self.damage_count > 0)
        source_fail(from);
    if (parser->has_events)
        count_loss("events of other kinds", parser->phaseless_count);
    yajl_free(parser->json);
    chrome_parser_free(parser);
    chrome_trace_finish(&parser->trace);
}

/* As when a log or a comment comes first, which is then named as the fault. */
static bool has_trace_after_text(const char *text)
{
    const char *key = strstr(text, "\"ph\"");
    while (key != NULL && text < key && (isspace((unsigned char)*text) || !iscntrl((unsigned char)*text)))
        text++;
    return text == key;
}

/* What opens an array or an object, and then text. Other JSON is taken too, to be told what it lacks. */
static bool matches_chrome(const uint8_t *bytes, size_t size)
{
    char text[SNIFF_SIZE];
    sniff_text(bytes, size, text, sizeof text);
    const char *at = text + strspn(text, JSON_SPACE);
    if (*at != '[' && *at != '{')
        return has_trace_after_text(at);
    at += 1 + strspn(at + 1, JSON_SPACE);
    return *at == '\0' || (*at > ' ' && *at <= '~');
}

const input_format chrome_format = {
    .name = "chrome", .description = "Chrome trace JSON", .matches = matches_chrome, .read = read_chrome};
