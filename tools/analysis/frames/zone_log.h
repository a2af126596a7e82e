/* Every thread's events, most in 4 bytes, so that any stretch of time can be read again, whatever format it
 * came from. All but the first 64 MiB go to a scratch file.
 *
 *     log_reader reader = log_open(&log, thread, &window);
 *     for (capture_event event; log_read(&reader, &event);)
 *         ...
 */
#ifndef TOOLS_ANALYSIS_FRAMES_ZONE_LOG_H
#define TOOLS_ANALYSIS_FRAMES_ZONE_LOG_H

#include "tools/analysis/common.h"
#include "tools/base/output.h"

/* A record's word has one of these, and then the name that runs after it. */
enum { RECORD_START = 1, RECORD_END = 2, RECORD_NOTE = 4, RECORD_NAME_SHIFT = 3 };

typedef struct log_record {
    uint16_t gap; /* in nanoseconds, since the event before */
    uint16_t word;
} log_record;

/* Follows a record that is just RECORD_NOTE. It is any event that a record cannot hold. */
typedef struct log_note {
    uint64_t time;
    value value;
    uint32_t name, running;
    uint8_t kind, type, flags;
} log_note;

enum { PAGE_RECORDS = 2048, NOTE_RECORDS = sizeof(log_note) / sizeof(log_record) };

/* The name is NO_NAME outside all zones. The word may be too large for a record. */
static inline uint64_t record_word(uint32_t running, unsigned bit)
{
    return (uint64_t)(running + 1) << RECORD_NAME_SHIFT | bit;
}

static inline uint32_t record_running(log_record record)
{
    return (uint32_t)(record.word >> RECORD_NAME_SHIFT) - 1;
}

/* A point between two of a thread's records. */
typedef struct log_place {
    uint64_t position; /* of the next: PAGE_RECORDS for each page before its own, and its offset there */
    uint64_t time;     /* of the one before */
    uint32_t running;  /* the innermost open zone */
} log_place;

typedef struct log_page {
    uint64_t time, stored_at;
    uint32_t running, count;
} log_page;

typedef struct thread_log {
    log_page *pages;
    size_t count;
    log_record *filling; /* the last page's records */
    size_t room;         /* for so many */
    uint64_t end;        /* the time of the last */

    /* Private. */
    size_t capacity;
    log_place sought; /* where the last search ended, as the next is often a little later */
    log_record *loaded;
    size_t loaded_page;
    uint32_t *crossing;
} thread_log;

/* A zeroed one is empty. */
typedef struct zone_log {
    thread_log *threads;
    size_t thread_count;
    uint64_t size; /* in events */
    uint64_t work; /* the records that have been read again */

    /* Private. */
    size_t thread_capacity;
    struct time_span *spans; /* a binary heap: the leaves are the threads', and each other covers two */
    size_t leaf_count, span_capacity;
    uint8_t *memory;
    output scratch;
    uint64_t stored;
} zone_log;

/* Gives the thread's last page room for a note at least. The caller appends to `filling`, and
 * updates the page's `count` and the thread's `end`. The last two describe the thread before the events. */
thread_log *zone_log_reserve(zone_log *log, unsigned thread, size_t count, uint64_t time, uint32_t running);

/* Notes when each thread ran. Call it before reading, and again after more events. */
void zone_log_index(zone_log *log);

void zone_log_free(zone_log *log);

/* It has the starts at its start, and the other events at its end, so that neighbours share none. */
typedef struct log_window {
    uint64_t start, end;
    /* If `last` is not 0, exactly the records from position `first` to before `last` are meant, which times
     * alone cannot say. */
    uint64_t first, last;
    uint32_t running; /* before `first` */
    bool is_zone; /* as the inside of a zone is, it is read without a search for zones that cross its start */
} log_window;

/* The first thread from `first` on that has events before and after some time in the window, or else
 * `thread_count`. Without `wants_quiet`, it may pass over those that do nothing there. */
unsigned zone_log_next_thread(zone_log *log, unsigned first, const log_window *window, bool wants_quiet);

/* A thread may have one at a time. */
typedef struct log_reader {
    uint32_t around;  /* the innermost zone that is open for all of the window, or NO_NAME */
    uint32_t running; /* after the last event read */
    uint64_t time;
    const log_record *next, *stop; /* what is left of the page */

    /* Private. */
    zone_log *log;
    thread_log *own;
    const log_record *records;
    size_t page, crossing_count;
    uint64_t start, end, last;
} log_reader;

/* Reads on from a place, with no end. */
log_reader log_resume(zone_log *log, unsigned thread, log_place place);
log_place log_place_of(const log_reader *reader);

/* Zones that began earlier and end in the window get a start with EVENT_CLIPPED. Those that go on after it
 * get no end. */
log_reader log_open(zone_log *log, unsigned thread, const log_window *window);

bool log_read_any(log_reader *reader, capture_event *event);

/* An end has its zone's name. A mark has a name in place of its text, and no event has a site. */
static inline bool log_read(log_reader *reader, capture_event *event)
{
    const log_record *record = reader->next;
    if (__builtin_expect(record == reader->stop || reader->crossing_count > 0 ||
                             (record->word & RECORD_NOTE) || reader->time + record->gap >= reader->end,
                         0))
        return log_read_any(reader, event);
    bool starts = record->word & RECORD_START;
    *event = (capture_event){.time = reader->time += record->gap,
                             .name = starts ? record_running(*record) : reader->running,
                             .kind = starts ? EVENT_ZONE_START : EVENT_ZONE_END};
    reader->running = record_running(*reader->next++);
    return true;
}

#endif
