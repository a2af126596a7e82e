/* The listing of version 2: the one exact text form of a file's events (section 8 of its spec). */
#ifndef TPROF_LISTING2_H
#define TPROF_LISTING2_H

#include "format2.h"

TPROF_BEGIN_DECLS

/* Room for a line, but for its texts, which need two more for each of their bytes. */
#define TPROF2_LINE_ROOM 160

#define TPROF2_END_LINE "end\n"

/* Each prints one line with its newline, and returns the end. Any of the room may be overwritten. An event's
 * name is taken from `site`, and only if its kind has one. */
char *tprof2_list_header(char *at, const tprof2_header *header);
char *tprof2_list_event(char *at, uint32_t thread, const tprof2_event *event, const tprof2_site *site);

/* The word for the event's kind, such as "zone_start" or "double". */
const char *tprof2_kind_word(tprof2_kind kind, tprof2_type type);

typedef enum tprof2_line_kind { TPROF2_HEADER_LINE, TPROF2_EVENT_LINE, TPROF2_LAST_LINE } tprof2_line_kind;

typedef struct tprof2_line {
    tprof2_line_kind kind;
    tprof2_header header;
    uint32_t thread;
    tprof2_event event; /* its name is inline, however long */
    tprof2_site site;   /* the same name, with its file and line */
} tprof2_line;

/* Parses one line, with or without its line end. Texts are decoded in place. Returns NULL, or a sentence on
 * what is wrong. */
const char *tprof2_parse_line(char *text, size_t size, tprof2_line *line);

TPROF_END_DECLS

#endif
