/* Chrome trace JSON as an input format: feeds the parser, and says what is wrong with a file. */
#include "chrome_parser.h"
#include "tools/formats/common/text_file.h"
#include "tools/formats/formats.h"

#include "tools/base/json_memory.h"
#include "tools/base/loss.h"
#include "tools/base/memory.h"

#include <ctype.h>
#include <stdlib.h>

#define JSON_SPACE " \t\r\n"

static void start_json(chrome_parser *parser)
{
    parser->json = yajl_alloc(&chrome_callbacks, &json_memory, parser);
    yajl_config(parser->json, yajl_dont_validate_strings, 1);
}

/* Writers that put a comma after every event leave one before the bracket, which JSON forbids. YAJL cannot
 * go on after an error, so a new parser is led to the same place. */
static void resume_in_list(chrome_parser *parser)
{
    const char *opening = parser->list_depth == 1 ? "[" : "{\"traceEvents\":[";
    yajl_free(parser->json);
    start_json(parser);
    parser->depth = parser->list_depth = 0;
    yajl_parse(parser->json, (const unsigned char *)opening, strlen(opening));
}

static void report_syntax_error(source *from, const chrome_parser *parser, uint64_t offset)
{
    unsigned char *cause = yajl_get_error(parser->json, 0, NULL, 0);
    source_fault(from, offset, "%s%.*s", parser->has_list ? "the JSON is damaged: " : NO_TRACE,
                 (int)strcspn((const char *)cause, "\n"), cause);
    yajl_free_error(parser->json, cause);
}

static bool is_between_events(const chrome_parser *parser)
{
    return parser->depth > 0 && parser->depth == parser->list_depth;
}

/* The last byte before `index` in the window that is not white space, or `earlier` if there is none. */
static uint8_t last_mark(const input *in, size_t index, uint8_t earlier)
{
    while (index > 0 && isspace(in->bytes[index - 1]))
        index--;
    return index > 0 ? in->bytes[index - 1] : earlier;
}

/* Takes the window, or stops at a fault. */
static void parse_window(source *from, chrome_parser *parser)
{
    input *in = from->in;
    parser->piece_offset = in->offset;
    yajl_status status = yajl_parse(parser->json, in->bytes, in->size);
    size_t taken = yajl_get_bytes_consumed(parser->json);
    size_t last = taken > 0 ? taken - 1 : 0;
    if (status == yajl_status_ok) {
        parser->last_mark = last_mark(in, in->size, parser->last_mark);
        input_skip(in, in->size);
    } else if (parser->problem != NULL) {
        source_fault(from, parser->list_depth != 0 ? parser->event_offset : in->offset + last, "%s",
                     parser->problem);
    } else if (is_between_events(parser) && in->bytes[last] == ']' &&
               last_mark(in, last, parser->last_mark) == ',') {
        resume_in_list(parser);
        input_skip(in, last);
    } else {
        report_syntax_error(from, parser, in->offset + last);
    }
}

/* The format lets the array form end after any event, since a program may die before it closes the list.
 * Another event could then follow, after a comma if there is none yet, unless some other token was begun. */
static bool ends_between_events(chrome_parser *parser)
{
    const char *more = parser->last_mark == '}' ? ",{}]" : "{}]";
    return yajl_parse(parser->json, (const unsigned char *)more, strlen(more)) == yajl_status_ok &&
           parser->depth == 0;
}

static void check_ending(source *from, chrome_parser *parser)
{
    uint64_t end = from->in->offset;
    bool is_in_event = parser->list_depth != 0 && parser->depth > parser->list_depth;
    if (is_in_event)
        source_fault(from, parser->event_offset, "the file is cut: it ends inside this event");
    else if (parser->depth > 0 && parser->list_depth != 1)
        source_fault(from, end, "the file is cut: it ends before the JSON object is closed");
    else if (parser->depth > 0 ? !ends_between_events(parser)
                               : yajl_complete_parse(parser->json) != yajl_status_ok)
        source_fault(from, end, "%s",
                     parser->has_list ? "the file ends with something that is no event"
                                      : NO_TRACE "it holds no array or object");
    else if (!parser->has_list)
        source_fault(from, 0, NO_TRACE "it is no array of events, and has none called \"traceEvents\"");
    else if (!parser->has_events && parser->phaseless_count > 0)
        source_fault(from, 0, NO_TRACE "no object in its list has a \"ph\"");
}

static void read_chrome(source *from)
{
    input *in = from->in;
    if (!open_text_file(from))
        return;
    chrome_parser parser = {.trace.context.names = from->whole->names};
    start_json(&parser);
    /* YAJL scans an unfinished token again with each piece, so pieces grow for as long as one lasts. */
    for (size_t wanted = 1; !source_is_done(from) && (input_need(in, wanted) || in->size > 0);) {
        uint64_t token_count = parser.token_count;
        size_t size = in->size;
        parse_window(from, &parser);
        wanted = parser.token_count == token_count ? 2 * size : 1;
    }
    if (!source_is_done(from))
        check_ending(from, &parser);
    if (parser.has_events)
        count_loss("events of other kinds", parser.phaseless_count);
    yajl_free(parser.json);
    chrome_parser_free(&parser);
    chrome_trace_finish(&parser.trace, from);
}

/* What opens an array or an object, and then text. Other JSON is taken too, to be told what it lacks. */
static bool matches_chrome(const uint8_t *bytes, size_t size)
{
    char text[SNIFF_SIZE];
    sniff_text(bytes, size, text, sizeof text);
    const char *at = text + strspn(text, JSON_SPACE);
    if (*at != '[' && *at != '{')
        return false;
    at += 1 + strspn(at + 1, JSON_SPACE);
    return *at == '\0' || (*at > ' ' && *at <= '~');
}

const input_format chrome_format = {"chrome", "Chrome trace JSON", matches_chrome, read_chrome};
