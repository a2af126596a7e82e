#include "source.h"

#include "stages.h"
#include "tools/base/memory.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCH_NAME_BYTES = 64 * 1024 };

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
    RESERVE(whole->threads, whole->thread_capacity, index + 1);
    while (whole->thread_count <= index)
        whole->threads[whole->thread_count++] = NULL;
    bool is_wanted = whole->options->thread == ALL_THREADS || whole->options->thread == (long)index;
    if (is_wanted && whole->threads[index] == NULL) {
        whole->threads[index] = allocate(1, sizeof(capture_thread));
        whole->threads[index]->index = (unsigned)index;
    }
    return whole->threads[index];
}

static void pass_on(source *from, capture_thread *thread, capture_event *events, size_t count)
{
    capture *whole = from->whole;
    whole->event_count += count;
    if (thread == NULL || count == 0 || thread->depth > MAX_DEPTH)
        return;
    if (whole->view == VIEW_STORED)
        clip_events(whole, thread, events, count);
    else if (!nest_events(whole, thread, events, count))
        source_fault(from, from->in->offset,
                     "by here, zones in thread %u nest deeper than the limit of %d levels", thread->index,
                     MAX_DEPTH);
}

void source_flush(source *from)
{
    if (from->batch_count == 0)
        return;
    memset(output_reserve(&from->batch_names, NAME_PADDING), 0, NAME_PADDING);
    const uint8_t *name = (const uint8_t *)from->batch_names.buffer;
    for (size_t i = 0; i < from->batch_count; i++) {
        from->batch[i].name = name;
        name += from->batch[i].name_size;
    }
    pass_on(from, from->batch_thread, from->batch, from->batch_count);
    from->batch_count = 0;
    from->batch_names.used = 0;
}

void source_send(source *from, capture_thread *thread, capture_event *events, size_t count)
{
    source_flush(from);
    pass_on(from, thread, events, count);
}

void source_emit(source *from, capture_thread *thread, const capture_event *event)
{
    if (thread != from->batch_thread || from->batch_count == BATCH_SIZE ||
        from->batch_names.used > BATCH_NAME_BYTES)
        source_flush(from);
    from->batch_thread = thread;
    from->batch[from->batch_count++] = *event;
    output_bytes(&from->batch_names, event->name, event->name_size);
}

void source_read(capture *whole, input *in, const input_format *format)
{
    source *from = allocate(1, sizeof *from);
    from->in = in;
    from->whole = whole;
    from->first_thread = (unsigned)whole->thread_count;
    whole->is_live = !in->is_file;
    whole->format = format;
    format->read(from);
    source_flush(from);
    for (size_t i = from->first_thread; i < whole->thread_count; i++) {
        if (whole->threads[i] != NULL) {
            nest_finish(whole, whole->threads[i]);
            clip_finish(whole->threads[i]);
        }
    }
    free(from->batch_names.buffer);
    free(from);
}
