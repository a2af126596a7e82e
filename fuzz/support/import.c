#include "import.h"

#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

char *fuzz_file(const uint8_t *data, size_t size)
{
    static char path[32];
    static int descriptor = -1;
    if (descriptor < 0) {
        descriptor = memfd_create("input", MFD_CLOEXEC);
        snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    }
    REQUIRE(ftruncate(descriptor, (off_t)size) == 0);
    REQUIRE(pwrite(descriptor, data, size, 0) == (ssize_t)size);
    return path;
}

/* The linker's --wrap sends reads through here, so that a small input too can end a window anywhere. */
static size_t longest_read = SIZE_MAX;

ssize_t real_read(int descriptor, void *buffer, size_t size) __asm__("__real_read");
ssize_t short_read(int descriptor, void *buffer, size_t size) __asm__("__wrap_read");

ssize_t short_read(int descriptor, void *buffer, size_t size)
{
    return real_read(descriptor, buffer, size < longest_read ? size : longest_read);
}

typedef struct thread_state {
    uint64_t time;
    size_t depth;
} thread_state;

static void check_event(const capture *whole, const capture_event *event)
{
    REQUIRE(event->kind < EVENT_KIND_COUNT && !(event->flags & EVENT_RESERVED));
    REQUIRE(event->time <= MAX_TIME_NS);
    REQUIRE(event->name < whole->names->count && event->site <= capture_site_count(whole));
    name_text label = event_label(whole->names, event);
    REQUIRE(label.bytes != NULL);
    size_t readable = label.size > NAME_PADDING ? label.size : NAME_PADDING;
    REQUIRE(__asan_region_is_poisoned((void *)label.bytes, readable) == NULL);
    if (event->kind == EVENT_CHECKPOINT || event->kind == EVENT_ZONE_END || event->kind == EVENT_WAIT ||
        event->kind == EVENT_DROPPED || (event->flags & EVENT_UNNAMED))
        REQUIRE(label.size == 0);
    REQUIRE(event->kind != EVENT_SPAN || event->value.as_uint <= event->time);
    if (event->kind == EVENT_VARIABLE)
        REQUIRE(event->type >= VALUE_INT && event->type <= VALUE_DOUBLE);
}

static void check_nesting(thread_state *state, const capture_event *event)
{
    REQUIRE(event->kind != EVENT_INFO);
    REQUIRE(event->kind != EVENT_VARIABLE || !(event->flags & EVENT_UNNAMED));
    REQUIRE(event->kind != EVENT_ZONE_END || state->depth > 0);
    state->depth += event->kind == EVENT_ZONE_START;
    state->depth -= event->kind == EVENT_ZONE_END;
    REQUIRE(state->depth <= MAX_DEPTH);
}

static void check_batch(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    REQUIRE(thread->index < whole->thread_count && whole->threads[thread->index] == thread);
    if (thread->state == NULL)
        thread->state = allocate(1, sizeof(thread_state));
    thread_state *state = thread->state;
    for (size_t i = 0; i < count; i++) {
        check_event(whole, &events[i]);
        REQUIRE(events[i].time >= state->time);
        state->time = events[i].time;
        if (whole->view != VIEW_STORED)
            check_nesting(state, &events[i]);
    }
}

static int read_view(const capture_options *options, capture_view view, uint64_t *event_count)
{
    capture whole = {.options = options, .view = view, .receive = check_batch};
    int status = capture_read(&whole);
    REQUIRE(status == EXIT_FINE || status == EXIT_AT_FAULT);
    for (size_t i = 0; i < whole.thread_count; i++) {
        thread_state *state = whole.threads[i] != NULL ? whole.threads[i]->state : NULL;
        REQUIRE(state == NULL || state->depth == 0);
        free(state);
    }
    *event_count = whole.event_count;
    capture_free(&whole);
    return status;
}

int fuzz_import(const input_format *format, const uint8_t *data, size_t size)
{
    char *path = fuzz_file(data, size);
    capture_options options = {.files = &path,
                               .file_count = 1,
                               .format = format,
                               .detect = detect_format,
                               .thread = ALL_THREADS,
                               .end = NO_END,
                               .argument_keys = {"detail"},
                               .argument_key_count = size % 2};
    uint64_t events = 0, events_in_pieces = 0;
    int status = read_view(&options, VIEW_STORED, &events);
    longest_read = 1 + size / 8 + (size > 0 ? data[size - 1] % 16 : 0);
    int status_in_pieces = read_view(&options, VIEW_ANALYSIS, &events_in_pieces);
    longest_read = SIZE_MAX;

    /* A format is detected from as little as has arrived, nesting has a limit in one view only, and libzstd
     * makes other checks on a frame that it gets whole. */
    const char *packing = packing_of(data, size);
    bool is_zstd = packing != NULL && strcmp(packing, "zstd") == 0;
    if (format != NULL && events <= MAX_DEPTH) {
        REQUIRE(status_in_pieces == status || is_zstd);
        REQUIRE(status != EXIT_FINE || status_in_pieces != EXIT_FINE || events_in_pieces == events);
    }

    /* Events keep their promises in a range too, for which a reader may pass over much of the file. */
    options.start = size > 0 ? data[size / 2] : 0;
    options.end = options.start + size;
    if (format != NULL && size % 4 == 0)
        read_view(&options, VIEW_ANALYSIS, &events);
    return status;
}
