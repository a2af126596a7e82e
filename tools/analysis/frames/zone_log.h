/* Every thread's events, 8 bytes each, so that what any stretch of time cost can be asked afterwards. When
 * the log is full, its owner has the older pages folded into totals, from which costs are then estimated. */
#ifndef TOOLS_ANALYSIS_FRAMES_ZONE_LOG_H
#define TOOLS_ANALYSIS_FRAMES_ZONE_LOG_H

#include "costs.h"

enum { PAGE_RECORDS = 2048, ZONE_LOG_BYTES = 64 << 20 };

/* A record's word has one of these, the event's EVENT_CUT flags, and then the name that runs after it. */
enum { RECORD_START = 1, RECORD_END = 8, RECORD_NOTE = 16, RECORD_LEAP = 32, RECORD_NAME_SHIFT = 6 };
enum { MOST_LOGGED_NAMES = (1 << (32 - RECORD_NAME_SHIFT)) - 1 };

typedef struct log_record {
    uint32_t gap; /* since the record before: in nanoseconds or, in a leap, in units of 2^32 */
    uint32_t word;
} log_record;

static inline uint64_t record_gap(log_record record)
{
    return (uint64_t)record.gap << (record.word & RECORD_LEAP);
}

/* The name is NO_NAME outside all zones. */
static inline uint32_t record_word(uint32_t running, uint32_t bits)
{
    return (running + 1) << RECORD_NAME_SHIFT | bits;
}

static inline uint32_t record_running(log_record record)
{
    return (record.word >> RECORD_NAME_SHIFT) - 1;
}

/* An event other than a start or an end. */
typedef struct log_note {
    uint64_t position;
    capture_event event;
} log_note;

typedef struct log_page {
    uint64_t position;       /* of its first record, among its thread's */
    uint64_t start, end;     /* the times before its first record and at its last */
    uint64_t serial;         /* its place among all threads' pages */
    uint32_t depth, running; /* before its first record */
    size_t count, capacity;
    log_record *records; /* NULL once it is folded, and so has only totals */
    log_note *notes;
    name_cost *totals;
    size_t note_count, note_capacity, total_count;
} log_page;

typedef struct thread_log {
    log_page *pages;
    size_t count;

    /* Private. */
    size_t capacity;
    uint64_t sought_position, sought_time; /* where the last search ended, as the next is often near */
} thread_log;

/* A zeroed one is empty. */
typedef struct zone_log {
    thread_log *threads;
    size_t thread_count;
    size_t bytes;  /* in pages that are not folded */
    uint64_t work; /* the records and totals read for costs so far */
    bool is_folded;

    /* Private. */
    size_t thread_capacity;
    struct time_span *spans; /* a binary heap: the leaves are the threads', and each other covers two */
    size_t leaf_count, span_capacity;
    uint64_t page_serial;
    log_record **slabs, **spare_pages;
    size_t slab_count, slab_capacity, spare_count, spare_capacity;
    struct running_call *calls;
    size_t call_capacity;
} zone_log;

/* Returns the thread's last page, after starting one if that has no room for two records. The caller appends
 * records and updates `count` and `end`. `count` events are due, and the last three describe the thread
 * before the first. */
log_page *zone_log_page(zone_log *log, unsigned thread, size_t count, uint64_t time, size_t depth,
                        uint32_t running);

/* For the record at `offset` of the page. */
void zone_log_note(zone_log *log, log_page *page, size_t offset, const capture_event *event);

typedef struct log_window {
    uint64_t start, end;
    /* If `last` is not 0, exactly the records from position `first` to before `last` are meant, which times
     * alone cannot say. */
    uint64_t first, last;
    bool is_own;  /* time outside zones counts, and a call that is still open may be the longest */
    bool is_zone; /* and the zone that runs at the start counts as NO_NAME */
} log_window;

/* Notes when each thread ran, for zone_log_next_thread and zone_log_fold. */
void zone_log_index(zone_log *log);

/* The first thread from `first` on that ran during the window, or `thread_count`. */
unsigned zone_log_next_thread(zone_log *log, unsigned first, const log_window *window);

void zone_log_add_costs(zone_log *log, unsigned thread, const log_window *window, cost_sheet *sheet);

/* Returns the notes in the window, which the caller frees. */
capture_event *zone_log_notes(const zone_log *log, unsigned thread, const log_window *window, size_t *count);

/* Spares the pages that the windows touch, as far as there is room, the first window first. */
void zone_log_fold(zone_log *log, const log_window *spared, size_t spared_count);

/* In the pages that are not folded. */
uint64_t zone_log_record_count(const zone_log *log);

void zone_log_free(zone_log *log);

#endif
