#include "source.h"

#include "stages.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCH_TEXT_BYTES = 64 * 1024, USUAL_NAME_LIMIT = 32 * 1024 };

void source_fail(source *from)
{
    from->has_failed = true;
    if (from->whole->status == EXIT_FINE)
        from->whole->status = EXIT_AT_FAULT;
}

void source_fault(source *from, uint64_t offset, const char *format, ...)
{
    if (from->has_failed)
        return;
    source_fail(from);
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    message("%s: byte %" PRIu64 ": %s", from->in->name, offset, cause);
}

void source_expect_many_threads(source *from)
{
    from->whole->has_many_threads = from->whole->options->thread == ALL_THREADS;
}

capture_thread *source_thread(source *from, size_t number)
{
    capture *whole = from->whole;
    size_t index = from->first_thread + number;
    if (index >= MAX_THREADS) {
        source_fault(from, from->in->offset, "the capture has more threads than the limit of %d",
                     MAX_THREADS);
        return NULL;
    }
    EXTEND(whole->threads, whole->thread_count, whole->thread_capacity, index + 1);
    bool is_wanted = whole->reads_all_threads || is_chosen_thread(whole->options, index);
    if (is_wanted && whole->threads[index] == NULL) {
        whole->threads[index] = allocate(1, sizeof(capture_thread));
        whole->threads[index]->index = (unsigned)index;
    }
    return whole->threads[index];
}

static void pass_events(source *from, capture_thread *thread, capture_event *events, size_t count)
{
    capture *whole = from->whole;
    if (count == 0 || thread->depth > MAX_DEPTH)
        return;
    if (whole->view == VIEW_STORED)
        clip_events(whole, thread, events, count);
    else if (!nest_events(whole, thread, events, count))
        source_fault(from, from->in->offset,
                     "by here, zones in thread %u nest deeper than the limit of %d levels", thread->index,
                     MAX_DEPTH);
}

/* This is all that makes an analysis keep sites apart: to it they are different names. */
static void name_by_site(const capture *whole, capture_event *events, size_t count)
{
    for (capture_event *event = events; event < events + count; event++)
        if (event->site != NO_SITE && (event->kind == EVENT_ZONE_START || event->kind == EVENT_SPAN))
            event->name = whole->site_names[event->site - 1];
}

static void pass_on(source *from, capture_thread *thread, capture_event *events, size_t count)
{
    from->whole->event_count += count;
    if (thread == NULL || count == 0)
        return;
    if (from->whole->options->is_by_site)
        name_by_site(from->whole, events, count);
    overlap found = {0};
    if (from->file != NULL && from->file->shares_run)
        found = find_overlap(from, thread, events, count);
    for (; found.lost_ends > 0; found.lost_ends--) {
        capture_event end = {.time = found.time, .kind = EVENT_ZONE_END, .flags = EVENT_CLIPPED};
        pass_events(from, thread, &end, 1);
    }
    pass_events(from, thread, events + found.repeated, count - found.repeated);
}

void source_flush(source *from)
{
    if (from->batch_count == 0)
        return;
    memset(output_reserve(&from->batch_texts, NAME_PADDING), 0, NAME_PADDING);
    const uint8_t *text = (const uint8_t *)from->batch_texts.buffer;
    for (size_t i = 0; i < from->batch_count; i++) {
        if (event_has_text(&from->batch[i])) {
            from->batch[i].text = text;
            text += from->batch[i].text_size;
        }
    }
    pass_on(from, from->batch_thread, from->batch, from->batch_count);
    from->batch_count = 0;
    from->batch_texts.used = 0;
}

void source_send(source *from, capture_thread *thread, capture_event *events, size_t count)
{
    source_flush(from);
    pass_on(from, thread, events, count);
}

void source_emit(source *from, capture_thread *thread, const capture_event *event)
{
    if (from->batch_texts.used > BATCH_TEXT_BYTES)
        source_flush(from);
    *source_queue(from, thread) = *event;
    if (event_has_text(event))
        output_bytes(&from->batch_texts, event->text, event->text_size);
}

uint32_t source_site(source *from, name_site site)
{
    capture *whole = from->whole;
    uint32_t index = name_id_unpadded(&whole->sites, &site, sizeof site);
    if (whole->options->is_by_site) {
        RESERVE(whole->site_names, whole->site_name_capacity, index + (size_t)1);
        whole->site_names[index] = name_id_at(whole->names, site);
    }
    return index + 1;
}

const char *source_process_name(source *from, const void *name, size_t size)
{
    name_table *known = &from->whole->process_names;
    return size > 0 ? (const char *)name_of(known, name_id_unpadded(known, name, (uint32_t)size)).bytes
                    : NULL;
}

static void keep_name(capture *whole, const name_table *old, uint32_t *name)
{
    name_text text = name_of(old, *name);
    *name = name_id(whole->names, text.bytes, text.size);
}

/* Returns how many there are. */
static size_t keep_open_names(capture *whole, const name_table *old, zone_stack *open)
{
    for (size_t level = 1; level <= open->depth; level++)
        keep_name(whole, old, &open->zones[level].name);
    return open->depth;
}

void source_forget_names(source *from, name_and_site *held, size_t held_count)
{
    capture *whole = from->whole;
    if (whole->own_names.count < whole->own_names_limit + 4 * held_count + USUAL_NAME_LIMIT)
        return;
    source_flush(from);
    capture old = *whole;
    whole->own_names = whole->sites = (name_table){0};
    keep_name(whole, &old.own_names, &(uint32_t){EMPTY_NAME});
    for (uint32_t i = 1; i <= capture_site_count(&old); i++) {
        name_site site = capture_site_of(&old, i);
        keep_name(whole, &old.own_names, &site.name);
        keep_name(whole, &old.own_names, &site.file);
        source_site(from, site);
    }
    for (size_t i = 0; i < held_count; i++)
        keep_name(whole, &old.own_names, &held[i].name);
    size_t work = whole->thread_count + 2 * capture_site_count(whole);
    for (size_t i = 0; i < whole->thread_count; i++) {
        capture_thread *thread = whole->threads[i];
        if (thread == NULL)
            continue;
        keep_name(whole, &old.own_names, &thread->span.name);
        work += keep_open_names(whole, &old.own_names, &thread->open);
        work += keep_open_names(whole, &old.own_names, &thread->before_range);
    }
    whole->own_names_limit = 2 * work; /* so that the time stays linear */
    name_table_free(&old.own_names);
    name_table_free(&old.sites);
}

bool source_reach(source *from, uint64_t offset)
{
    capture *whole = from->whole;
    whole->part.is_before = offset < source_second_half_start(from);
    whole->is_stopped |= whole->part.kind == FIRST_HALF && offset >= whole->part.middle;
    return !whole->is_stopped;
}

void source_lacks_end(source *from)
{
    from->whole->lacks_end = true;
}

void source_report_recording(capture *whole, const char *file)
{
    uint64_t *counts = whole->dropped;
    if (whole->lacks_end)
        message("%s: the recording did not finish; this is all that the file holds", file);
    whole->lacks_end = false;
    count_loss("events that the recorder dropped", counts[TPROF2_LOST_EVENTS]);
    count_loss("bytes that were lost to damage", counts[TPROF2_DAMAGED_BYTES]);
    if (counts[TPROF2_STRAY_ENDS] > 0 || counts[TPROF2_ZONES_LEFT_OPEN] > 0)
        message("%s: the program's zones did not all pair up (ends with no zone open: %" PRIu64
                "; zones left open: %" PRIu64
                "). For work that ends on another thread, or in another function, record a span",
                file, counts[TPROF2_STRAY_ENDS], counts[TPROF2_ZONES_LEFT_OPEN]);
    memset(counts, 0, DROPPED_REASONS * sizeof *counts);
}

void end_file(source *from)
{
    if (!from->whole->is_stopped && !input_check_packing(from->in))
        source_fail(from);
    source_flush(from);
    if (from->whole->part.kind == WHOLE_FILE)
        source_report_recording(from->whole, from->in->name);
}

void source_read(capture *whole, input *in, const input_format *format, listed_file *file)
{
    source *from = allocate(1, sizeof *from);
    from->in = in;
    from->file = file;
    from->delay = file != NULL ? file->delay : 0;
    from->whole = whole;
    from->first_thread = (unsigned)whole->thread_count;
    whole->names = whole->names != NULL ? whole->names : &whole->own_names;
    name_id_unpadded(whole->names, "", 0); /* EMPTY_NAME */
    whole->is_live = in->is_pipe;
    whole->format = format;
    whole->time_step += whole->time_step == 0;
    format->read(from);
    end_file(from);
    whole->part.is_before = false;
    for (size_t i = from->first_thread; i < whole->thread_count; i++)
        if (whole->threads[i] != NULL)
            nest_finish(whole, whole->threads[i]);
    free(from->progress);
    free(from->batch_texts.buffer);
    free(from);
}
