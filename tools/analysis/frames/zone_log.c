#include "zone_log.h"

#include <sys/mman.h>
#include <unistd.h>

enum { PAGE_BYTES = PAGE_RECORDS * sizeof(log_record), MEMORY_BYTES = 64 << 20, HUGE_PAGE_BYTES = 2 << 20 };

/* Returns where it is. */
static uint64_t store_page(zone_log *log, const log_record *records)
{
    if (log->stored == 0) {
        log->memory = allocated(aligned_alloc(HUGE_PAGE_BYTES, MEMORY_BYTES));
        /* Faulting in small pages would take longer than all the analysis. */
        madvise(log->memory, MEMORY_BYTES, MADV_HUGEPAGE);
    }
    if (log->stored == MEMORY_BYTES)
        log->scratch = (output){.name = "a scratch file in TMPDIR", .descriptor = create_scratch_file()};
    if (log->stored < MEMORY_BYTES)
        memcpy(log->memory + log->stored, records, PAGE_BYTES);
    else
        output_bytes(&log->scratch, records, PAGE_BYTES);
    log->stored += PAGE_BYTES;
    return log->stored - PAGE_BYTES;
}

static const log_record *load_page(zone_log *log, thread_log *own, size_t page)
{
    uint64_t offset = own->pages[page].stored_at;
    if (page + 1 == own->count)
        return own->filling;
    if (offset < MEMORY_BYTES)
        return (const void *)(log->memory + offset);
    if (own->loaded == NULL || own->loaded_page != page) {
        own->loaded = own->loaded != NULL ? own->loaded : allocate(1, PAGE_BYTES);
        own->loaded_page = page;
        if (pread(log->scratch.descriptor, own->loaded, PAGE_BYTES, (off_t)(offset - MEMORY_BYTES)) !=
            PAGE_BYTES)
            die_with_cause("%s: cannot read", log->scratch.name);
    }
    return own->loaded;
}

thread_log *zone_log_reserve(zone_log *log, unsigned thread, size_t count, uint64_t time, uint32_t running)
{
    /* A page is never quite full, so that the place after its last record is in it. */
    enum { LEAST_ROOM = 2 + NOTE_RECORDS };
    EXTEND(log->threads, log->thread_count, log->thread_capacity, thread + (size_t)1);
    thread_log *own = &log->threads[thread];
    if (own->count == 0)
        own->end = time;
    if (own->count == 0 || own->pages[own->count - 1].count + LEAST_ROOM > PAGE_RECORDS) {
        if (own->count > 0)
            own->pages[own->count - 1].stored_at = store_page(log, own->filling);
        APPEND(own->pages, own->count, own->capacity, (log_page){.time = own->end, .running = running});
    }
    /* There may be masses of threads with a few events each. */
    size_t used = own->pages[own->count - 1].count, wanted = 2 * used + count + LEAST_ROOM;
    if (used + LEAST_ROOM > own->room) {
        own->room = wanted < PAGE_RECORDS ? wanted : PAGE_RECORDS;
        own->filling = allocated(realloc(own->filling, own->room * sizeof *own->filling));
    }
    return own;
}

/* Of one thread, or of all those below it in the heap. */
typedef struct time_span {
    uint64_t start, end;
    uint64_t quiet_start, quiet_end; /* between these, they are known to have no event and no zone */
} time_span;

static void join_spans(zone_log *log, size_t node)
{
    time_span left = log->spans[2 * node], right = log->spans[2 * node + 1];
    log->spans[node] =
        (time_span){lesser(left.start, right.start), greater(left.end, right.end),
                    greater(left.quiet_start, right.quiet_start), lesser(left.quiet_end, right.quiet_end)};
}

void zone_log_index(zone_log *log)
{
    if (log->scratch.name != NULL)
        output_flush(&log->scratch);
    for (log->leaf_count = 1; log->leaf_count < log->thread_count;)
        log->leaf_count *= 2;
    RESERVE(log->spans, log->span_capacity, 2 * log->leaf_count);
    for (size_t i = 0; i < log->leaf_count; i++) {
        const thread_log *own = i < log->thread_count && log->threads[i].count > 0 ? &log->threads[i] : NULL;
        log->spans[log->leaf_count + i] = own != NULL ? (time_span){own->pages->time, own->end, 0, 0}
                                                      : (time_span){UINT64_MAX, 0, 0, UINT64_MAX};
    }
    for (size_t node = log->leaf_count - 1; node > 0; node--)
        join_spans(log, node);
}

unsigned zone_log_next_thread(zone_log *log, unsigned first, const log_window *window, bool wants_quiet)
{
    for (size_t node = first < log->thread_count ? log->leaf_count + first : 0; node > 0; log->work++) {
        const time_span *span = &log->spans[node];
        if (span->start <= window->end && span->end >= window->start &&
            (wants_quiet || window->start <= span->quiet_start || window->end >= span->quiet_end)) {
            if (node >= log->leaf_count)
                return (unsigned)(node - log->leaf_count);
            node *= 2;
        } else {
            /* Up, out of all the subtrees that end here, and on to the next. */
            while (node % 2 == 1)
                node /= 2;
            node += node > 0;
        }
    }
    return (unsigned)log->thread_count;
}

static void enter_page(log_reader *reader, uint64_t position)
{
    reader->page = (size_t)(position / PAGE_RECORDS);
    reader->records = load_page(reader->log, reader->own, reader->page);
    reader->next = reader->records + position % PAGE_RECORDS;
    reader->stop = reader->records + lesser(reader->own->pages[reader->page].count,
                                            reader->last - reader->page * (uint64_t)PAGE_RECORDS);
}

/* Returns false if there is no next page. */
static bool turn_page(log_reader *reader)
{
    uint64_t position = (reader->page + 1) * (uint64_t)PAGE_RECORDS;
    if (reader->page + 1 == reader->own->count || position >= reader->last)
        return false;
    enter_page(reader, position);
    reader->log->work += PAGE_RECORDS;
    return true;
}

static log_reader reader_at(zone_log *log, unsigned thread, log_place place, uint64_t end, uint64_t last)
{
    log_reader reader = {.running = place.running,
                         .time = place.time,
                         .log = log,
                         .own = &log->threads[thread],
                         .end = end,
                         .last = last};
    enter_page(&reader, place.position);
    return reader;
}

log_reader log_resume(zone_log *log, unsigned thread, log_place place)
{
    return reader_at(log, thread, place, UINT64_MAX, UINT64_MAX);
}

log_place log_place_of(const log_reader *reader)
{
    return (log_place){reader->page * (uint64_t)PAGE_RECORDS + (uint64_t)(reader->next - reader->records),
                       reader->time, reader->running};
}

bool log_read_any(log_reader *reader, capture_event *event)
{
    if (reader->crossing_count > 0) {
        *event = (capture_event){.time = reader->start,
                                 .name = reader->own->crossing[--reader->crossing_count],
                                 .kind = EVENT_ZONE_START,
                                 .flags = EVENT_CLIPPED};
        return true;
    }
    while (reader->next == reader->stop)
        if (!turn_page(reader))
            return false;
    log_record record = *reader->next;
    bool starts = record.word & RECORD_START;
    log_note note = {.time = reader->time + record.gap,
                     .name = starts ? record_running(record) : reader->running,
                     .running = record_running(record),
                     .kind = starts ? EVENT_ZONE_START : EVENT_ZONE_END};
    if (record.word == RECORD_NOTE)
        memcpy(&note, reader->next + 1, sizeof note);
    if (note.time > reader->end || (note.time == reader->end && note.kind == EVENT_ZONE_START))
        return false;
    *event = (capture_event){note.time,         note.name,         .value = note.value,
                             .kind = note.kind, .type = note.type, .flags = note.flags};
    reader->next += record.word == RECORD_NOTE ? 1 + NOTE_RECORDS : 1;
    reader->time = note.time;
    reader->running = note.running;
    return true;
}

static log_place seek(zone_log *log, unsigned thread, uint64_t time)
{
    thread_log *own = &log->threads[thread];
    size_t page = 0;
    for (size_t left = own->count; left > 1; left -= left / 2)
        page += own->pages[page + left / 2].time < time ? left / 2 : 0;
    log_place from = {page * (uint64_t)PAGE_RECORDS, own->pages[page].time, own->pages[page].running};
    if (own->sought.position > from.position && own->sought.time < time)
        from = own->sought;
    log_reader reader = reader_at(log, thread, from, time, UINT64_MAX);
    for (capture_event event; log_read(&reader, &event);) {
        log->work++;
        if (event.time < time)
            own->sought = log_place_of(&reader);
    }
    log_place found = log_place_of(&reader);
    /* Among masses of threads, most do nothing in most frames. */
    if (found.running == NO_NAME) {
        capture_event next = {.time = UINT64_MAX};
        reader.end = UINT64_MAX;
        log_read(&reader, &next);
        size_t node = log->leaf_count + thread;
        log->spans[node].quiet_start = found.position > 0 ? found.time : 0;
        log->spans[node].quiet_end = next.time;
        while ((node /= 2) > 0)
            join_spans(log, node);
    }
    return found;
}

/* Reads ahead for the ends that have no start, and so come innermost first. */
static void find_crossing(log_reader *reader)
{
    log_reader ahead = *reader;
    size_t capacity = 0;
    int64_t depth = 0;
    for (capture_event event; log_read(&ahead, &event);) {
        depth += depth_step(&event);
        if (TPROF_UNLIKELY(depth < 0)) {
            APPEND(reader->own->crossing, reader->crossing_count, capacity, event.name);
            reader->around = ahead.running;
            depth = 0;
        }
    }
}

log_reader log_open(zone_log *log, unsigned thread, const log_window *window)
{
    bool is_exact = window->last != 0;
    log_place place = is_exact ? (log_place){window->first, window->start, window->running}
                               : seek(log, thread, window->start);
    log_reader reader = reader_at(log, thread, place, is_exact ? UINT64_MAX : window->end,
                                  is_exact ? window->last : UINT64_MAX);
    reader.start = window->start;
    reader.around = place.running;
    if (place.running != NO_NAME && !window->is_zone) {
        find_crossing(&reader);
        enter_page(&reader, place.position);
    }
    return reader;
}

void zone_log_free(zone_log *log)
{
    for (size_t thread = 0; thread < log->thread_count; thread++) {
        thread_log *own = &log->threads[thread];
        free(own->pages);
        free(own->filling);
        free(own->loaded);
        free(own->crossing);
    }
    if (log->scratch.name != NULL)
        close(log->scratch.descriptor);
    free(log->scratch.buffer);
    free(log->threads);
    free(log->spans);
    free(log->memory);
}
