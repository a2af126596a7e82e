/* One object of the event list, as the parser hands it on. */
#ifndef TOOLS_FORMATS_CHROME_EVENT_H
#define TOOLS_FORMATS_CHROME_EVENT_H

#include "arguments.h"
#include "time.h"
#include "tools/base/names.h"

typedef enum chrome_text {
    TEXT_NAME,
    TEXT_NAME_BYTES,
    TEXT_CATEGORY,
    TEXT_SCOPE,
    TEXT_PID, /* from here on they are IDs, which are numbers as a rule */
    TEXT_TID,
    TEXT_ID,
    TEXT_GLOBAL_ID,
    CHROME_TEXTS
} chrome_text;

typedef struct chrome_event {
    char phase; /* 0 if it has none */
    chrome_time time, duration;
    output texts[CHROME_TEXTS]; /* strings or numbers, as written; empty if missing */
    chrome_arguments arguments;
} chrome_event;

/* The text with a NUL after it, and padding. */
static inline char *as_string(output *text)
{
    *output_reserve(text, NAME_PADDING) = '\0';
    return text->buffer;
}

static inline bool is_text(output *text, const char *wanted)
{
    return strcmp(as_string(text), wanted) == 0;
}

static inline uint32_t intern_text(name_table *names, output *text)
{
    return name_id(names, (const uint8_t *)as_string(text), (uint32_t)text->used);
}

/* Adds one of the event's texts to a key that is made of several. */
static inline void add_to_key(output *key, const chrome_event *event, chrome_text part)
{
    output_bytes(key, event->texts[part].buffer, event->texts[part].used);
    output_bytes(key, "", 1);
}

#endif
