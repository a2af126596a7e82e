#include "zone_log.h"

#include <sys/mman.h>

enum { PAGE_BYTES = PAGE_RECORDS * sizeof(log_record), SLAB_BYTES = 2 << 20 };
enum { PAGES_IN_A_FOLD = 32, RECENT_PAGES = 512 };

typedef struct running_call {
    uint64_t self;
    uint32_t name;
} running_call;

static void add_spare_page(zone_log *log, log_record *records)
{
    APPEND(log->spare_pages, log->spare_count, log->spare_capacity, records);
}

static log_record *take_spare_page(zone_log *log)
{
    if (log->spare_count == 0) {
        log_record *slab = allocated(aligned_alloc(SLAB_BYTES, SLAB_BYTES));
        /* Faulting in small pages would take longer than all the analysis. */
        madvise(slab, SLAB_BYTES, MADV_HUGEPAGE);
        APPEND(log->slabs, log->slab_count, log->slab_capacity, slab);
        for (size_t i = SLAB_BYTES / PAGE_BYTES; i-- > 0;)
            add_spare_page(log, slab + i * PAGE_RECORDS);
    }
    return log->spare_pages[--log->spare_count];
}

/* What folding it would free. A short thread's totals could take more than its records, so those stay. */
static size_t page_bytes(const log_page *page)
{
    return page->records != NULL && page->capacity > PAGE_RECORDS / 8
               ? page->capacity * sizeof *page->records + page->note_count * sizeof *page->notes
               : 0;
}

log_page *zone_log_page(zone_log *log, unsigned thread, size_t count, uint64_t time, size_t depth,
                        uint32_t running)
{
    EXTEND(log->threads, log->thread_count, log->thread_capacity, thread + (size_t)1);
    thread_log *own = &log->threads[thread];
    log_page *last = own->count > 0 ? &own->pages[own->count - 1] : &(log_page){.end = time};
    if (last->records != NULL && last->count + 2 <= last->capacity)
        return &own->pages[own->count - 1];
    /* There may be masses of threads with a few events each. */
    uint64_t wanted = 4 * (last->position + last->count) + count + 2;
    size_t capacity = wanted < PAGE_RECORDS ? (size_t)wanted : PAGE_RECORDS;
    log_page next = {.position = last->position + last->count,
                     .start = last->end,
                     .end = last->end,
                     .serial = log->page_serial++,
                     .depth = (uint32_t)depth,
                     .running = running,
                     .capacity = capacity,
                     .records = capacity == PAGE_RECORDS ? take_spare_page(log)
                                                         : allocate(capacity, sizeof(log_record))};
    log->bytes += page_bytes(&next);
    RESERVE(own->pages, own->capacity, own->count + 1);
    own->pages[own->count] = next;
    return &own->pages[own->count++];
}

void zone_log_note(zone_log *log, log_page *page, size_t offset, const capture_event *event)
{
    APPEND(page->notes, page->note_count, page->note_capacity, (log_note){page->position + offset, *event});
    log->bytes += page_bytes(page) > 0 ? sizeof *page->notes : 0;
}

typedef struct time_span {
    uint64_t start, end;
} time_span;

void zone_log_index(zone_log *log)
{
    for (log->leaf_count = 1; log->leaf_count < log->thread_count;)
        log->leaf_count *= 2;
    RESERVE(log->spans, log->span_capacity, 2 * log->leaf_count);
    for (size_t i = 0; i < log->leaf_count; i++) {
        const thread_log *own = i < log->thread_count && log->threads[i].count > 0 ? &log->threads[i] : NULL;
        log->spans[log->leaf_count + i] = own != NULL
                                              ? (time_span){own->pages->start, own->pages[own->count - 1].end}
                                              : (time_span){UINT64_MAX, 0};
    }
    for (size_t node = log->leaf_count - 1; node > 0; node--) {
        time_span left = log->spans[2 * node], right = log->spans[2 * node + 1];
        log->spans[node] = (time_span){left.start < right.start ? left.start : right.start,
                                       left.end > right.end ? left.end : right.end};
    }
}

unsigned zone_log_next_thread(zone_log *log, unsigned first, const log_window *window)
{
    for (size_t node = first < log->thread_count ? log->leaf_count + first : 0; node > 0; log->work++) {
        if (log->spans[node].start <= window->end && log->spans[node].end >= window->start) {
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

static log_page *first_page_in(const thread_log *own, const log_window *window)
{
    size_t low = 0, high = own->count;
    while (low < high) {
        const log_page *middle = &own->pages[(low + high) / 2];
        if (middle->end < window->start || middle->position + middle->count < window->first)
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    }
    return own->count > 0 ? own->pages + low : NULL;
}

static bool is_page_in(const thread_log *own, const log_page *page, const log_window *window)
{
    return page != NULL && page < own->pages + own->count &&
           (window->last != 0 ? page->position < window->last : page->start <= window->end);
}

/* Returns the offset of the first record of the window, which starts in the page. */
static size_t seek(thread_log *own, const log_page *page, const log_window *window, uint64_t *time_before)
{
    *time_before = window->start;
    if (window->last != 0)
        return (size_t)(window->first - page->position);
    bool is_near = own->sought_position - page->position - 1 < page->count;
    size_t offset = is_near ? (size_t)(own->sought_position - page->position) : 0;
    uint64_t time = is_near ? own->sought_time : page->start;
    while (offset > 0 && time >= window->start)
        time -= record_gap(page->records[--offset]);
    for (; offset < page->count && time + record_gap(page->records[offset]) < window->start; offset++)
        time += record_gap(page->records[offset]);
    own->sought_position = page->position + offset;
    own->sought_time = *time_before = time;
    return offset;
}

/* calls[0] was running before the window, and each of the others is inside the one before it. */
static void add_open_calls(cost_sheet *sheet, const running_call *calls, size_t depth, unsigned thread,
                           bool is_own)
{
    for (size_t i = 0; i <= depth; i++) {
        if ((calls[i].name == NO_NAME && !is_own) || (i == depth && calls[i].self == 0))
            continue;
        name_cost *cost = sheet_cost(sheet, calls[i].name);
        cost->calls++;
        cost->open_calls++;
        add_to(&cost->self, calls[i].self);
        if (is_own)
            note_call(cost, calls[i].self, i > 0 ? calls[i - 1].name : NO_NAME, thread);
    }
}

/* Reads on from `page`, in which the window may start, as far as the window and the records go. Returns the
 * page after the last that it read. */
static log_page *add_records(zone_log *log, unsigned thread, log_page *page, bool is_start,
                             const log_window *window, cost_sheet *sheet)
{
    thread_log *own = &log->threads[thread];
    uint64_t time = page->start, end = window->end;
    size_t at = is_start ? seek(own, page, window, &time) : 0, depth = 0;
    /* The first gap may begin before the window. The sum wraps round to the right value. */
    running_call call = {time < window->start ? time - window->start : 0,
                         at > 0 ? record_running(page->records[at - 1]) : page->running};
    if (is_start && window->is_zone)
        call.name = NO_NAME;
    for (; is_page_in(own, page, window) && page->records != NULL; page++, at = 0) {
        RESERVE(log->calls, log->call_capacity, depth + PAGE_RECORDS + 1);
        running_call *calls = log->calls;
        const log_record *records = page->records;
        size_t count = window->last != 0 && window->last - page->position < page->count
                           ? (size_t)(window->last - page->position)
                           : page->count;
        log->work -= at;
        for (; at < count; at++) {
            log_record record = records[at];
            uint64_t gap = record_gap(record);
            if (gap > end - time)
                break;
            time += gap;
            call.self += gap;
            if (record.word & RECORD_START) {
                calls[depth++] = call;
                call = (running_call){0, record_running(record)};
            } else if (record.word & RECORD_END) {
                if (depth > 0 || call.self > 0)
                    add_call(sheet, call.name, call.self, record_running(record), thread);
                call = depth > 0 ? calls[--depth] : (running_call){0, record_running(record)};
            }
        }
        log->work += at;
    }
    call.self += (is_page_in(own, page, window) ? page->start : end) - time;
    RESERVE(log->calls, log->call_capacity, depth + 1);
    log->calls[depth] = call;
    add_open_calls(sheet, log->calls, depth, thread, window->is_own);
    return page;
}

static void add_share_of_totals(const log_page *page, const log_window *window, cost_sheet *sheet)
{
    uint64_t start = page->start > window->start ? page->start : window->start;
    uint64_t end = page->end < window->end ? page->end : window->end, length = page->end - page->start;
    double share = length > 0 ? (double)(end - start) / (double)length : 1;
    for (const name_cost *total = page->totals; total < page->totals + page->total_count; total++) {
        if (total->name == NO_NAME && !window->is_own)
            continue;
        name_cost *cost = sheet_cost(sheet, total->name);
        uint64_t self = (uint64_t)((double)total->self * share);
        cost->calls += (uint64_t)((double)(total->calls - total->open_calls) * share + 0.5);
        add_to(&cost->self, self);
        note_call(cost, total->longest < self ? total->longest : self, total->parent, total->thread);
    }
    sheet->rough_below = length >= sheet->rough_below ? length + 1 : sheet->rough_below;
}

void zone_log_add_costs(zone_log *log, unsigned thread, const log_window *window, cost_sheet *sheet)
{
    thread_log *own = &log->threads[thread];
    for (log_page *first = first_page_in(own, window), *page = first; is_page_in(own, page, window);) {
        if (page->records != NULL) {
            page = add_records(log, thread, page, page == first, window, sheet);
        } else {
            log->work += page->total_count;
            add_share_of_totals(page++, window, sheet);
        }
    }
}

capture_event *zone_log_notes(const zone_log *log, unsigned thread, const log_window *window, size_t *count)
{
    const thread_log *own = &log->threads[thread];
    capture_event *events = NULL;
    size_t capacity = *count = 0;
    for (const log_page *page = first_page_in(own, window); is_page_in(own, page, window); page++)
        for (size_t i = 0; i < page->note_count; i++) {
            const log_note *note = &page->notes[i];
            if (window->last != 0 ? note->position >= window->first && note->position < window->last
                                  : note->event.time >= window->start && note->event.time <= window->end)
                APPEND(events, *count, capacity, note->event);
        }
    return events;
}

/* Returns one page with the totals of those from `first` to before `end`, whose contents it frees. */
static log_page fold_pages(zone_log *log, unsigned thread, log_page *first, log_page *end, cost_sheet *sheet)
{
    log_window all = {first->start, end[-1].end, first->position, end[-1].position + end[-1].count,
                      .is_own = true};
    sheet_clear(sheet);
    add_records(log, thread, first, false, &all, sheet);
    log_page folded = {.position = all.first,
                       .start = all.start,
                       .end = all.end,
                       .count = (size_t)(all.last - all.first),
                       .totals = allocate(sheet->count, sizeof *folded.totals),
                       .total_count = sheet->count};
    for (size_t i = 0; i < sheet->count; i++)
        folded.totals[i] = sheet->costs[i];
    for (log_page *page = first; page < end; page++) {
        log->bytes -= page_bytes(page);
        if (page->capacity == PAGE_RECORDS)
            add_spare_page(log, page->records);
        else
            free(page->records);
        free(page->notes);
    }
    return folded;
}

/* A page is spared by making it count as new. */
static void spare_pages(zone_log *log, const log_window *window, size_t *room)
{
    for (unsigned thread = 0; (thread = zone_log_next_thread(log, thread, window)) < log->thread_count;
         thread++) {
        thread_log *own = &log->threads[thread];
        for (log_page *page = first_page_in(own, window); is_page_in(own, page, window); page++)
            if (page->serial != log->page_serial && page_bytes(page) <= *room) {
                *room -= page_bytes(page);
                page->serial = log->page_serial;
            }
    }
}

void zone_log_fold(zone_log *log, const log_window *spared, size_t spared_count)
{
    size_t room = ZONE_LOG_BYTES / 4;
    for (size_t i = 0; i < spared_count; i++)
        spare_pages(log, &spared[i], &room);
    uint64_t newest = log->page_serial++;
    cost_sheet sheet = {0};
    for (unsigned thread = 0; thread < log->thread_count; thread++) {
        thread_log *own = &log->threads[thread];
        size_t left = 0;
        for (size_t at = 0, end = 0; at < own->count; at = end) {
            while (end < own->count && end < at + PAGES_IN_A_FOLD && page_bytes(&own->pages[end]) > 0 &&
                   own->pages[end].serial + RECENT_PAGES < newest)
                end++;
            own->pages[left++] = end > at ? fold_pages(log, thread, own->pages + at, own->pages + end, &sheet)
                                          : own->pages[end++];
        }
        own->count = left;
    }
    sheet_free(&sheet);
    log->is_folded = true;
}

uint64_t zone_log_record_count(const zone_log *log)
{
    uint64_t count = 0;
    for (size_t thread = 0; thread < log->thread_count; thread++)
        for (size_t i = 0; i < log->threads[thread].count; i++)
            count += log->threads[thread].pages[i].records != NULL ? log->threads[thread].pages[i].count : 0;
    return count;
}

void zone_log_free(zone_log *log)
{
    for (size_t thread = 0; thread < log->thread_count; thread++) {
        thread_log *own = &log->threads[thread];
        for (size_t i = 0; i < own->count; i++) {
            if (own->pages[i].capacity < PAGE_RECORDS)
                free(own->pages[i].records);
            free(own->pages[i].notes);
            free(own->pages[i].totals);
        }
        free(own->pages);
    }
    for (size_t i = 0; i < log->slab_count; i++)
        free(log->slabs[i]);
    free(log->threads);
    free(log->spans);
    free(log->slabs);
    free(log->spare_pages);
    free(log->calls);
}
