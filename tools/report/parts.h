/* Private to this folder: what write_page puts in a page. The summary always fits. The detail gets the room
 * that is left, and if it is too large its times are rounded, or else only some windows keep their events. */
#ifndef TOOLS_REPORT_PARTS_H
#define TOOLS_REPORT_PARTS_H

#include "report.h"

#include <yajl/yajl_gen.h>

/* A name or a mark's text as the page has it: valid UTF-8, of a bounded length. */

enum { LONGEST_SHOWN = 1000 };

typedef struct shown_text {
    size_t size;
    bool is_cut;
    char bytes[ESCAPED_SIZE(LONGEST_SHOWN) + sizeof "..."];
} shown_text;

static inline void show_text(shown_text *shown, name_text text)
{
    shown->is_cut = text.size > LONGEST_SHOWN;
    size_t size = shown->is_cut ? LONGEST_SHOWN : text.size;
    /* Not in the middle of a character. */
    while (shown->is_cut && size > LONGEST_SHOWN - 3 && (text.bytes[size] & 0xc0) == 0x80)
        size--;
    char *end = escape(shown->bytes, text.bytes, size, ESCAPE_MESSAGE);
    shown->size = (size_t)(stpcpy(end, shown->is_cut ? "..." : "") - shown->bytes);
}

/* document.c: a JSON document in a column. Every list in it has a budget of bytes, which bounds the page's
 * size whatever the capture holds, and what a list leaves out is noted for the page to show. */

/* In bytes before packing. A list passes its budget by at most one entry, so together they always fit. */
enum {
    FILES_BUDGET = 4000,
    FINDINGS_BUDGET = 100000,
    THREADS_BUDGET = 300000,
    STATISTICS_BUDGET = 800000,
    TREE_BUDGET = 600000,
    CALLS_BUDGET = 300000,
    VARIABLES_BUDGET = 200000,
    SITES_BUDGET = 500000
};

typedef struct document {
    column text;
    const name_table *names;
    bool *has_name; /* by number: whether this document, or the one that it follows, spells it */

    /* Private. */
    const struct document *before;
    yajl_gen json;
    size_t spent;
    output omissions; /* sentences, each ended by a NUL */
    uint64_t cut_text_count;
} document;

/* `before` is NULL, or a closed document whose names this one need not repeat. */
void document_open(document *data, const name_table *names, const document *before);

/* Adds the names and the omissions. */
void document_close(document *data);
void document_free(document *data);

/* Each `put_` adds a value: under `key` in an object, or with a NULL key in a list. */
void put_list(document *data, const char *key);
void end_list(document *data);
void put_object(document *data, const char *key);
void end_object(document *data);
void put_count(document *data, const char *key, uint64_t number);
void put_counts(document *data, const uint64_t *counts, size_t count); /* in a list */
void put_bytes(document *data, const char *key, const void *bytes, size_t size);
void put_text(document *data, const char *key, const char *text);
void put_name(document *data, const char *key, uint32_t name); /* its number */

/* Has a name spelled in the document. */
void use_name(document *data, uint32_t name);

void note_omission(document *data, const char *format, ...) PRINTF_LIKE(2);

static inline size_t budget_of(const document *data, size_t bytes)
{
    return data->spent + bytes;
}

static inline bool within(const document *data, size_t budget)
{
    return data->spent < budget;
}

/* summary.c: the document that sums up the whole capture, however little detail fits in the page. */

/* Opens and closes it. */
void write_summary(document *data, report *page, const capture *whole, bool is_damaged);

/* findings.c: the part of the summary that `tprof frames` finds. */

enum { MOST_FINDINGS_IN_A_PAGE = 30 /* of each kind */ };

void put_frames(document *data, frame_analysis *frames, uint64_t origin);

/* thinning.c: two ways to make packed events smaller: round their times, or keep only some. */

/* Packs them again with their times in units of so many nanoseconds. Returns whether any time changed. */
bool round_events(packed_events *rounded, const packed_events *all, uint64_t unit);

/* A stretch of time that keeps all its events, or else its longest calls. */
typedef struct window {
    uint64_t start, end;
    uint64_t shortest; /* the duration below which its calls are left out */
} window;

/* The caller sets all but the two `shortest`. */
typedef struct thinning {
    uint64_t allowance; /* about how many zones and other items to keep; 0 keeps nothing */
    uint64_t first_time, last_time;
    window *windows; /* in any order; they are sorted and merged */
    size_t window_count;
    const uint32_t *leading_names; /* each keeps its longest call */
    size_t leading_count;

    uint64_t shortest; /* outside the windows */
} thinning;

/* Outside the windows it also keeps, all along the capture, each variable's extremes and a mark of each text.
 * Whatever is kept keeps the zones around it. */
void thin_events(packed_events *kept, const packed_events *all, thinning *plan);

/* windows.c: which stretches of a capture keep their detail, when not all can. */

/* Gives the plan windows, which the caller frees, to suit its allowance: the slowest frames, the place of
 * each finding, and runs of ordinary frames from all along the capture. Without frames, they are evenly
 * spaced. The runs hold at most `most_frames`. */
void choose_windows(thinning *plan, report *page, uint64_t most_frames);

/* frame_list.c: the frames, each with its explanation, packed for page/frames.js. */

enum { FRAME_TIMES, FRAME_NOTES, FRAME_GROWTH, FRAME_VERDICTS, FRAME_COLUMN_COUNT };

/* Set the first group, and zero the rest. */
typedef struct frame_listing {
    uint64_t unit;          /* of its times, in nanoseconds */
    uint64_t most;          /* beyond this many frames, each stretch of them gives its slowest */
    const thinning *wanted; /* and the frames in these windows */

    column columns[FRAME_COLUMN_COUNT];
} frame_listing;

/* Finishes the columns, and says in the document how many frames each thread has in them. */
void list_frames(frame_listing *listing, report *page, document *data);

/* detail.c: the events and the frames: all of them if there is room, or else as much as fits. */

/* Prints columns whose packed sizes come to at most `room`. */
void print_detail(report *page, const capture *whole, const document *summary, uint64_t room, output *out);

#endif
