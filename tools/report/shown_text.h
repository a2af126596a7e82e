/* A name or a mark's text as the page has it: valid UTF-8, of a bounded length. */
#ifndef TOOLS_REPORT_SHOWN_TEXT_H
#define TOOLS_REPORT_SHOWN_TEXT_H

#include "tools/base/escape.h"
#include "tools/base/names.h"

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

#endif
