/* easy_profiler's .prof files, as an input format. */
#include "reader.h"
#include "tools/formats/common/common.h"

#include <inttypes.h>
#include <stdlib.h>

/* Offsets in records. */
enum { DESCRIPTOR_LINE = 4, DESCRIPTOR_KIND = 12, DESCRIPTOR_NAME_SIZE = 14, DESCRIPTOR_NAME = 16 };
enum { RECORD_END = 8, RECORD_DESCRIPTOR = 16, RECORD_NAME = 20 };
enum { BOOKMARK_TEXT = 12 };

enum { LENGTH_SIZE = 2, EMPTY_SLOT = UINT8_MAX };

typedef struct descriptor {
    uint32_t site;
    uint8_t kind; /* a prof_kind, or EMPTY_SLOT */
} descriptor;

typedef struct reader {
    source *from;
    input *in;
    prof_header header;
    uint64_t begin; /* of the capture, in nanoseconds */
    descriptor *descriptors;
    size_t descriptor_count, descriptor_capacity;
    struct latest_use {
        uint32_t descriptor_site, site;
    } * run_time_names; /* by name, which saves looking up the site of most records that have one */
    size_t run_time_name_count, run_time_name_capacity;
    uint64_t record_count;
    prof_timeline line;
} reader;

/* Takes one record, and returns what is wrong with it or NULL. */
typedef const char *record_taker(reader *prof, const uint8_t *record, size_t size);

static const char too_late[] = "a time is beyond the limit of 228 years";
static const char too_short[] = "a record is too short for its fields";
static const char unended_name[] = "a name has no closing NUL";

static inline bool need(reader *prof, size_t size, const char *what)
{
    if (prof->in->size >= size || input_need(prof->in, size))
        return true;
    source_fault(prof->from, prof->in->offset, "the file ends %s %s",
                 prof->in->size > 0 ? "inside" : "before", what);
    return false;
}

TPROF_INLINE bool read_records(reader *prof, uint64_t count, const char *what, record_taker *take)
{
    input *in = prof->in;
    for (; count > 0; count--) {
        if (!need(prof, LENGTH_SIZE, what))
            return false;
        size_t size = load_number(in->bytes, LENGTH_SIZE);
        if (!need(prof, LENGTH_SIZE + size, what))
            return false;
        const char *fault = take(prof, in->bytes + LENGTH_SIZE, size);
        if (fault == NULL &&
            (prof->line.site_count >= PROF_MAX_COUNT || prof->line.node_count >= PROF_MAX_COUNT))
            fault = "a thread's records or the file's names pass the limit of 2^30";
        if (TPROF_UNLIKELY(fault != NULL)) {
            source_fault(prof->from, in->offset, "%s", fault);
            return false;
        }
        input_skip(in, LENGTH_SIZE + size);
    }
    return true;
}

/* In doubles, as easy_profiler does it, so that our figures match. Above MAX_TIME_NS if too late. */
static inline uint64_t to_ns(const reader *prof, uint64_t ticks)
{
    if (prof->header.ns_per_tick == 0)
        return ticks;
    double ns = (double)ticks * prof->header.ns_per_tick;
    return ns < 0x1p63 ? (uint64_t)(int64_t)ns : NO_END;
}

/* `text` lies in the input's window, which pads it. */
static uint32_t intern(reader *prof, const uint8_t *text, size_t size)
{
    return name_id(prof->from->whole->names, text, (uint32_t)strnlen((const char *)text, size));
}

static const char *take_descriptor(reader *prof, const uint8_t *record, size_t size)
{
    descriptor taken = {.kind = EMPTY_SLOT};
    if (size > 0) {
        if (size <= DESCRIPTOR_NAME || load_number(record + DESCRIPTOR_NAME_SIZE, 2) > size - DESCRIPTOR_NAME)
            return too_short;
        size_t name_size = load_number(record + DESCRIPTOR_NAME_SIZE, 2);
        if (name_size == 0 || record[DESCRIPTOR_NAME + name_size - 1] != 0)
            return unended_name;
        if (record[DESCRIPTOR_KIND] > PROF_VALUE)
            return "a descriptor has an unknown kind";
        size_t file_at = DESCRIPTOR_NAME + name_size;
        name_site site = {.name = intern(prof, record + DESCRIPTOR_NAME, name_size),
                          .line = (uint32_t)load_number(record + DESCRIPTOR_LINE, 4)};
        site.file = intern(prof, record + file_at, size - file_at);
        taken = (descriptor){prof_add_site(&prof->line, prof->from, site), record[DESCRIPTOR_KIND]};
    }
    APPEND(prof->descriptors, prof->descriptor_count, prof->descriptor_capacity, taken);
    return NULL;
}

/* Fits an unusual span into the capture, as easy_profiler does. False if it is left out. */
static bool fit_span(const reader *prof, prof_span *span)
{
    if (span->end < prof->begin) {
        count_loss("records from before the capture began", 1);
        return false;
    }
    if (span->begin < prof->begin) {
        count_loss("spans cut at the capture's start", 1);
        span->begin = prof->begin;
    } else {
        count_loss("spans that end before they begin, given no length", 1);
        span->begin = span->end;
    }
    return true;
}

static inline prof_span load_span(const reader *prof, const uint8_t *record)
{
    return (prof_span){.begin = to_ns(prof, load_number(record, 8)),
                       .end = to_ns(prof, load_number(record + RECORD_END, 8))};
}

static inline bool is_kept(const reader *prof, prof_span *span)
{
    return (span->begin >= prof->begin && span->begin <= span->end) || fit_span(prof, span);
}

static const char *take_context_switch(reader *prof, const uint8_t *record, size_t size)
{
    if (size <= RECORD_NAME)
        return too_short;
    prof_span span = load_span(prof, record);
    if (span.begin > MAX_TIME_NS || span.end > MAX_TIME_NS)
        return too_late;
    if (is_kept(prof, &span))
        prof_add_loose(&prof->line, (prof_instant){span.end, span.end - span.begin, .kind = PROF_WAIT});
    return NULL;
}

static uint32_t rename_site(reader *prof, uint32_t descriptor_site, uint32_t name)
{
    EXTEND(prof->run_time_names, prof->run_time_name_count, prof->run_time_name_capacity, (size_t)name + 1);
    struct latest_use *use = &prof->run_time_names[name];
    if (use->descriptor_site != descriptor_site) {
        name_site site = capture_site_of(prof->from->whole, descriptor_site);
        site.name = name;
        *use = (struct latest_use){descriptor_site, prof_add_site(&prof->line, prof->from, site)};
    }
    return use->site;
}

TPROF_INLINE const char *take_node(reader *prof, const uint8_t *record, size_t size)
{
    if (size <= RECORD_NAME)
        return too_short;
    size_t position = load_number(record + RECORD_DESCRIPTOR, 4);
    if (position >= prof->descriptor_count || prof->descriptors[position].kind == EMPTY_SLOT)
        return "a record refers to a descriptor that the file lacks";
    descriptor place = prof->descriptors[position];
    if (record[RECORD_NAME] != 0 && place.kind != PROF_VALUE) {
        if (record[size - 1] != 0)
            return unended_name;
        place.site = rename_site(prof, place.site, intern(prof, record + RECORD_NAME, size - RECORD_NAME));
    }
    prof_span span = load_span(prof, record);
    if (span.begin > MAX_TIME_NS || span.end > MAX_TIME_NS)
        return too_late;
    if (!is_kept(prof, &span))
        return NULL;
    if (place.kind != PROF_BLOCK)
        return prof_add_instant(
            &prof->line, (prof_instant){span.begin, .site = place.site, .kind = place.kind}, record, size);
    prof_add_node(&prof->line, PROF_BLOCK, place.site, span);
    return NULL;
}

static const char *take_bookmark(reader *prof, const uint8_t *record, size_t size)
{
    if (size <= BOOKMARK_TEXT)
        return too_short;
    if (record[size - 1] != 0)
        return unended_name;
    prof_instant mark = {.time = load_number(record, 8), .kind = PROF_EVENT};
    if (mark.time > MAX_TIME_NS)
        return too_late;
    mark.site =
        prof_add_site(&prof->line, prof->from,
                      (name_site){.name = intern(prof, record + BOOKMARK_TEXT, size - BOOKMARK_TEXT)});
    prof_add_loose(&prof->line, mark);
    return NULL;
}

TPROF_INLINE bool read_list(reader *prof, const char *what, record_taker *take)
{
    if (!need(prof, 4, "a count of records"))
        return false;
    uint64_t count = load_number(prof->in->bytes, 4);
    input_skip(prof->in, 4);
    prof->record_count += count;
    return read_records(prof, count, what, take);
}

static bool read_signature(reader *prof)
{
    if (!need(prof, PROF_SIGNATURE_SIZE, "its closing signature"))
        return false;
    if (memcmp(prof->in->bytes, PROF_SIGNATURE, PROF_SIGNATURE_SIZE) != 0)
        source_fault(prof->from, prof->in->offset, "the closing signature is missing");
    input_skip(prof->in, PROF_SIGNATURE_SIZE);
    return !prof->from->has_failed;
}

static bool counts_threads(const reader *prof)
{
    return prof->header.version >= PROF_VERSION(2, 1);
}

static bool has_thread(reader *prof, size_t number)
{
    return counts_threads(prof) ? number < prof->header.thread_count : input_need(prof->in, 1);
}

/* What follows the last thread. */
static void read_ending(reader *prof)
{
    uint64_t stated = prof->header.record_count, bookmarks = prof->header.bookmark_count,
             end = prof->in->offset;
    if (counts_threads(prof) && read_signature(prof) && bookmarks > 0 &&
        read_records(prof, bookmarks, "a bookmark", take_bookmark))
        read_signature(prof);
    if (prof->record_count != stated)
        source_fault(prof->from, end,
                     "the threads end after %" PRIu64 " records, but the header counts %" PRIu64,
                     prof->record_count, stated);
    if (!prof->from->has_failed && input_need(prof->in, 1))
        source_fault(prof->from, prof->in->offset, "bytes follow the closing signature");
}

/* Looks beyond the thread before sending it, to learn whether it is the only one and to give the last one
 * the bookmarks. */
static void read_thread(reader *prof, size_t number)
{
    input *in = prof->in;
    size_t id_size = prof->header.version >= PROF_VERSION(1, 3) ? 8 : 4;
    if (!need(prof, id_size + LENGTH_SIZE, "a thread"))
        return;
    size_t name_size = load_number(in->bytes + id_size, LENGTH_SIZE);
    if (!need(prof, id_size + LENGTH_SIZE + name_size, "a thread"))
        return;
    capture_thread *thread = source_thread(prof->from, number);
    if (prof->from->has_failed)
        return;
    if (thread != NULL)
        thread->os_id = load_number(in->bytes, id_size);
    uint32_t name = intern(prof, in->bytes + id_size + LENGTH_SIZE, name_size);
    input_skip(in, id_size + LENGTH_SIZE + name_size);

    if (read_list(prof, "a context switch", take_context_switch) && read_list(prof, "a record", take_node)) {
        if (has_thread(prof, number + 1))
            source_expect_many_threads(prof->from);
        else
            read_ending(prof);
    }
    prof_send_timeline(&prof->line, prof->from, thread, name, prof->begin);
}

static void read_body(reader *prof)
{
    prof->begin = to_ns(prof, prof->header.begin);
    if (prof->begin > MAX_TIME_NS) {
        source_fault(prof->from, 0, "the capture begins beyond the limit of 228 years");
        return;
    }
    if (!read_records(prof, prof->header.descriptor_count, "a descriptor", take_descriptor))
        return;
    if (!has_thread(prof, 0)) {
        read_ending(prof);
        count_loss("bookmarks in a file with no thread", prof->line.loose_count);
    }
    for (size_t number = 0; !source_is_done(prof->from) && has_thread(prof, number); number++)
        read_thread(prof, number);
}

static void read_prof(source *from)
{
    reader prof = {.from = from, .in = from->in};
    if (prof_read_header(from, &prof.header))
        read_body(&prof);
    prof_free_timeline(&prof.line);
    free(prof.descriptors);
    free(prof.run_time_names);
}

const input_format easy_profiler_format = {.name = "easy-profiler",
                                           .description = "easy_profiler .prof",
                                           .matches = prof_matches,
                                           .read = read_prof};
