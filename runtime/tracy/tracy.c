/* The functions of tprof_tracy.h. They are in one file, so that a program which exports any of them to its
 * plugins exports all. */
#include <tprof/compat/tprof_tracy.h>

#include "../platform/platform.h"
#include "../session/function_name.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- Sites ---- */

typedef struct tracy_site {
    tprof_site site;
    struct tracy_site *next_in_bucket;
    uint64_t key;
    _Atomic uint64_t frame_start; /* if it is the site of discontinuous frames, and one is open */
    bool is_temporary;
} tracy_site; /* its name and its file follow it */

/* The heap is the last resort, as a program's allocator may have zones, and a plugin must leave nothing. */
static struct {
    tracy_site *_Atomic buckets[4096];
    _Atomic size_t words_used;
    uint64_t words[(2 << 20) / 8];
} tracy_sites;

static tracy_site tracy_site_without_memory = {
    .site = {{0, "", "", 0}, TPROF_MISSING_NAME, sizeof TPROF_MISSING_NAME - 1}};

static tprof_given_name measure_given(const char *text, size_t room)
{
    return (tprof_given_name){text ? text : "", tprof_size_of_name((tprof_given_name){text, room})};
}

static uint64_t stir_key(uint64_t key, uint64_t word)
{
    key = (key ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return key ^ key >> 29;
}

static uint64_t add_to_key(uint64_t key, tprof_given_name text)
{
    uint64_t word;
    size_t at = 0;
    for (; at + sizeof word <= text.room; at += sizeof word) {
        memcpy(&word, text.text + at, sizeof word);
        key = stir_key(key, word);
    }
    for (word = 1; at < text.room; at++)
        word = word << 8 | (uint8_t)text.text[at];
    return stir_key(key, word);
}

static tracy_site *allocate_tracy_site(size_t size, bool *is_on_heap)
{
    size_t count = (size + 7) / 8, used = tracy_sites.words_used;
    while (count <= sizeof tracy_sites.words / 8 - used)
        if (atomic_compare_exchange_weak(&tracy_sites.words_used, &used, used + count))
            return (tracy_site *)(void *)&tracy_sites.words[used];
    int error = errno;
    tracy_site *site = malloc(size);
    errno = error;
    *is_on_heap = true;
    return site;
}

TPROF_NO_INLINE static tracy_site *make_tracy_site(tprof_given_name name, bool is_signature,
                                                   tprof_given_name file, uint32_t line, bool must_last)
{
    bool is_on_heap = false;
    tracy_site *made = allocate_tracy_site(sizeof *made + name.room + 1 + file.room + 1, &is_on_heap);
    if (!made)
        return NULL;
    char *kept_name = memcpy(made + 1, name.text, name.room);
    char *kept_file = memcpy(kept_name + name.room + 1, file.text, file.room);
    kept_name[name.room] = kept_file[file.room] = '\0';
    name.room = is_signature ? tprof_trim_signature(kept_name) : name.room;
    kept_name[name.room] = '\0';
    bool is_temporary = is_on_heap && !must_last;
    *made =
        (tracy_site){{{is_temporary ? TPROF_SITE_OF_COPIES : 0, "", kept_file, line}, kept_name, name.room},
                     .is_temporary = is_temporary};
    return made;
}

/* A key of 64 bits stands for the texts. Two threads may both add a site, which does no harm. */
static tracy_site *find_tracy_site(tprof_given_name name, bool is_signature, tprof_given_name file,
                                   uint32_t line, bool must_last)
{
    uint64_t key = add_to_key(add_to_key(stir_key(line, (uint64_t)is_signature << 32), name), file);
    tracy_site *_Atomic *bucket =
        &tracy_sites.buckets[key % (sizeof tracy_sites.buckets / sizeof *tracy_sites.buckets)];
    for (tracy_site *known = *bucket; known; known = known->next_in_bucket)
        if (known->key == key)
            return known;
    tracy_site *made = make_tracy_site(name, is_signature, file, line, must_last);
    if (!made)
        return &tracy_site_without_memory;
    made->key = key;
    while (!made->is_temporary && !atomic_compare_exchange_weak(bucket, &made->next_in_bucket, made))
        continue;
    return made;
}

uint64_t tprof_tracy_borrow_site(uint32_t line, const char *file, size_t file_size, const char *function,
                                 size_t function_size, const char *name, size_t name_size)
{
    if (!tprof_thread())
        return 0;
    bool has_name = name && name_size > 0;
    tprof_given_name text =
        has_name ? measure_given(name, name_size) : measure_given(function, function_size);
    return (uintptr_t)find_tracy_site(text, !has_name, measure_given(file, file_size), line, false);
}

void tprof_tracy_return_site(tprof_site *site)
{
    if (site && ((tracy_site *)site)->is_temporary)
        free(site);
}

/* ---- Spans, fibers and frames ---- */

/* One more than the clock's reading, so that 0 can stand for none. */
static uint64_t start_tracy_span(void)
{
    tprof_span span = tprof_span_begin(tprof_thread());
    return span.has_begun ? span.start + 1 : 0;
}

void tprof_tracy_end_span(const char *name, tprof_call_site *place, uint64_t start)
{
    tprof_inline_span_end(tprof_thread(), tprof_given(name), place,
                          (tprof_span){.has_begun = start > 0, .start = start - 1});
}

/* The zone for the time that a fiber has this thread. Its users are never inlined, so that each finds the
 * thread afresh. */
static TPROF_THREAD_LOCAL struct tracy_turn {
    bool is_open;
    tprof_begun_scope scope;
} tracy_turn;

TPROF_NO_INLINE uint64_t tprof_tracy_start_in_fiber(void)
{
    return TPROF_OF_THREAD(tracy_turn).is_open ? start_tracy_span() : 0;
}

TPROF_NO_INLINE void tprof_tracy_switch_fiber(const char *name)
{
    struct tracy_turn *turn = &TPROF_OF_THREAD(tracy_turn);
    if (turn->is_open)
        tprof_leave_scope(&turn->scope);
    turn->is_open = name != NULL;
    if (name)
        turn->scope = tprof_enter_scope(tprof_thread(), tprof_given(name), tprof_site_of_copies());
}

void tprof_tracy_mark_frame(const char *name)
{
    if (name)
        tprof_tracy_mark(name, SIZE_MAX);
    else
        TPROF_FRAME(tprof_thread());
}

static tracy_site *site_of_frames(const char *name)
{
    return find_tracy_site(measure_given(name, SIZE_MAX), false, measure_given(NULL, 0), 0, true);
}

void tprof_tracy_start_frame(const char *name)
{
    if (!tprof_thread())
        return;
    tracy_site *frames = site_of_frames(name);
    frames->frame_start = start_tracy_span();
}

void tprof_tracy_end_frame(const char *name)
{
    if (!tprof_thread())
        return;
    tracy_site *frames = site_of_frames(name);
    tprof_tracy_end_span(frames->site.name, &frames->site.place, atomic_exchange(&frames->frame_start, 0));
}

/* ---- The rest ---- */

void tprof_tracy_mark(const char *text, size_t size)
{
    if (text && size > 0 && *text)
        tprof_inline_record(tprof_thread(), (tprof_given_name){text, size}, tprof_site_of_copies(),
                            TPROF2_MARK, 0);
}

void tprof_tracy_mark_formatted(const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    if (tprof_thread() && vsnprintf(text, sizeof text, format, arguments) > 0)
        tprof_tracy_mark(text, SIZE_MAX);
    va_end(arguments);
}

int64_t tprof_tracy_read_clock(void)
{
    tprof_clock clock = tprof_system_clock();
    return (int64_t)clock.read(clock.context);
}
