/* Picks the trace events out of JSON, as YAJL's callbacks. */
#ifndef TOOLS_FORMATS_CHROME_PARSER_H
#define TOOLS_FORMATS_CHROME_PARSER_H

#include "trace.h"

#include <yajl/yajl_parse.h>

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
