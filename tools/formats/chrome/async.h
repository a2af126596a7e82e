/* Pairs the starts and ends of async events, which share an ID and may lie in different threads, into spans.
 */
#ifndef TOOLS_FORMATS_CHROME_ASYNC_H
#define TOOLS_FORMATS_CHROME_ASYNC_H

#include "threads.h"

/* A zeroed one is empty. */
typedef struct chrome_async {
    struct async_half *halves;
    size_t count, capacity;
    name_table keys;
    output key;
} chrome_async;

/* `half` is a start or an end, with its time and label. */
void async_add(chrome_async *self, chrome_threads *threads, chrome_event *event, timeline_item half);

/* Adds each span to the thread that started it, and frees the rest. One with no end lasts until `last_time`.
 */
void async_finish(chrome_async *self, chrome_threads *threads, int64_t last_time);

#endif
