#include "generator.h"

#include <string.h>

#include "author.h"

enum { LAST_CHUNK_ROOM = 64, MOST_SITES = 300 };
enum { FRAME_SIZE = TPROF2_CHUNK_HEADER_SIZE + TPROF2_CHECKSUM_SIZE };

void mend_checksums2(uint8_t *file, size_t size)
{
    tprof2_chunk chunk;
    for (size_t at = TPROF2_SIGNATURE_SIZE;
         at < size && tprof2_glance(file + at, size - at, &chunk) == TPROF_OK && chunk.size <= size - at;
         at += chunk.size) {
        size_t covered = chunk.size - TPROF2_CHECKSUM_SIZE;
        store_u32(file + at + covered, tprof2_fast_checksum(file + at, covered));
    }
}

static void open_chunk(file2 *self, unsigned chunk, uint32_t kind)
{
    self->scribe.chunk = chunk;
    self->chunk_start = self->scribe.out.size;
    scribe_fixed(&self->scribe, kind, TPROF2_CHUNK_HEADER_SIZE);
}

static size_t body_size(const file2 *self)
{
    return self->scribe.out.size - self->chunk_start - TPROF2_CHUNK_HEADER_SIZE;
}

/* Brings the body to `bulk` with marks, sites or plain bytes. They go before its last `kept` bytes. */
static void fill_body(file2 *self, size_t kept)
{
    enum { ITEM_SIZE = 60000, FIELDS_SIZE = 6 };
    scribe2 *scribe = &self->scribe;
    size_t size = self->bulk - body_size(self);
    if (body_size(self) + FIELDS_SIZE > self->bulk || size > scribe->out.capacity - scribe->out.size)
        return;
    uint8_t *gap = scribe->out.bytes + (scribe->out.size -= kept);
    memmove(gap + size, gap, kept);
    bool has_marks = scribe->chunk & IN_ANY_EVENTS, has_sites = scribe->chunk == IN_SITES;
    for (size_t item; size > 0; size -= item) {
        item = size > ITEM_SIZE + FIELDS_SIZE ? ITEM_SIZE : size;
        uint8_t length[4] = {3};
        put_groups(length + 1, item - FIELDS_SIZE, 3);
        scribe_fixed(scribe, TPROF2_MARK, has_marks ? 2 : 0);
        page_append(&scribe->out, length, sizeof length);
        scribe_filler(scribe, item - FIELDS_SIZE);
        scribe_fixed(scribe, 0, has_marks ? 0 : 2);
        scribe->site_count += has_sites;
    }
    scribe->out.size += kept;
}

/* A chunk that did not fit is taken back. */
static void close_chunk(file2 *self, size_t events_size)
{
    scribe2 *scribe = &self->scribe;
    uint32_t error = plants(scribe, BAD_CHECKSUM) ? UINT32_C(1) << scribe->variant % 32 : 0;
    self->is_cut = plants(scribe, CUT_CHUNK);
    plants(scribe, LARGE_BODY);
    if (self->bulk > 0 && scribe->fault == NO_FAULT) /* the chunk then ends where a reader's buffer may */
        self->bulk += -(self->chunk_start + FRAME_SIZE + self->bulk) % (1 << 16);
    if (plants(scribe, LONG_BODY))
        self->bulk = TPROF2_MAX_BODY + !scribe->keeps_limit;
    if (scribe->fault == NO_FAULT && !scribe->out.is_full) {
        fill_body(self, events_size);
        self->bulk = 0;
    }
    size_t size = body_size(self), covered = TPROF2_CHUNK_HEADER_SIZE + size;
    scribe_fixed(scribe, 0, TPROF2_CHECKSUM_SIZE);
    if (scribe->out.is_full) {
        scribe->out.size = self->chunk_start;
        return;
    }
    uint8_t *chunk = scribe->out.bytes + self->chunk_start;
    store_u32(chunk + 4, (uint32_t)size);
    store_u32(chunk + covered, tprof2_fast_checksum(chunk, covered) ^ error);
    self->chunk_count++;
    if (self->is_cut) {
        scribe->out.size -= 1 + (size_t)choose_number(scribe->writer.source, 4) % covered;
        scribe->out.is_full = true;
    }
}

/* Bytes that a reader must ignore, after the fields of a HEAD or a DONE. */
static void put_additions(scribe2 *scribe)
{
    if (scribe->pads && choose_one_in(scribe->writer.source, 3))
        scribe_fixed(scribe, invent_number(&scribe->writer), 8);
}

static void write_head(file2 *self, tprof2_header header)
{
    scribe2 *scribe = &self->scribe;
    open_chunk(self, IN_HEAD, TPROF2_HEAD);
    scribe_number(scribe, header.wall_start_ns);
    scribe_number(scribe, header.monotonic_start_ns);
    scribe_number(scribe, header.process_id);
    scribe_number(scribe, header.zone_cost_ps);
    scribe_text(scribe, header.process_name, LONG_TEXT);
    put_additions(scribe);
    close_chunk(self, 0);
}

void write_sites(file2 *self, uint64_t blank_count, uint64_t count)
{
    scribe2 *scribe = &self->scribe;
    open_chunk(self, IN_SITES, TPROF2_SITE);
    scribe_number(scribe, plants(scribe, SITE_NUMBER) ? miscounted(scribe, scribe->site_count + 1)
                                                      : scribe->site_count + 1);
    for (; blank_count > 0; blank_count--, scribe->site_count++)
        page_append(&scribe->out, "\0\0", 3);
    for (; count > 0; count--, scribe->site_count++) {
        scribe_text(scribe, invent_text(&scribe->writer), LONG_TEXT);
        scribe_text(scribe, invent_text(&scribe->writer), LONG_FILE);
        scribe_number(scribe, invent_number(&scribe->writer));
    }
    close_chunk(self, 0);
}

/* Its kind is a known one with a bit changed. */
void write_unknown(file2 *self)
{
    static const uint32_t known[] = {TPROF2_HEAD, TPROF2_SITE, TPROF2_EVTS, TPROF2_DONE};
    author2 *writer = &self->scribe.writer;
    uint32_t kind = CHOOSE_FROM(writer->source, known);
    open_chunk(self, IN_UNKNOWN, kind ^ UINT32_C(1) << choose_below(writer->source, 32));
    tprof2_text body = invent_text(writer);
    page_append(&self->scribe.out, body.bytes, body.size);
    close_chunk(self, 0);
}

/* Site 0 leaves the name inline. */
static tprof2_event next_at_site(file2 *self, size_t index, tprof2_kind kind, uint64_t reach, uint64_t site)
{
    author2 *writer = &self->scribe.writer;
    tprof2_event event = invent_event2(writer, &writer->threads[index], kind, reach);
    if (tprof2_has_name(kind) && site > 0)
        event.name = (tprof2_name){.site = site};
    if (kind != TPROF2_ZONE_END || self->threads[index].open.depth > 0)
        tprof2_follow(&self->threads[index].open, &event);
    return event;
}

tprof2_event next_event2(file2 *self, size_t index, tprof2_kind kind, uint64_t reach)
{
    choices *source = self->scribe.writer.source;
    bool is_inline = self->scribe.site_count == 0 || !tprof2_has_name(kind) || choose_one_in(source, 3);
    return next_at_site(self, index, kind, reach,
                        is_inline ? 0 : 1 + choose_below(source, self->scribe.site_count));
}

static unsigned next_chunk_of(const file2 *self, size_t index)
{
    return self->threads[index].has_chunk ? IN_LATER_EVENTS : IN_FIRST_EVENTS;
}

static tprof2_name restated_name(file2 *self, const tprof2_kept_name *kept, bool may_be_wrong)
{
    author2 *writer = &self->scribe.writer;
    return may_be_wrong && choose_one_in(writer->source, 4) ? (tprof2_name){.text = invent_text(writer)}
                                                            : tprof2_name_of(kept);
}

/* Returns where the events start. */
static size_t write_opening(file2 *self, size_t index, uint64_t time, uint64_t reach)
{
    scribe2 *scribe = &self->scribe;
    const tprof2_restating *open = &self->threads[index].open;
    bool is_later = self->threads[index].has_chunk, may_be_wrong = is_later && self->misremembers;
    uint64_t depth = open->depth, start = 0;
    if (is_later && depth > 0 && plants(scribe, WRONG_DEPTH))
        depth = scribe->variant % 3 == 0 ? depth + 1 : scribe->variant % 3 == 1 ? depth - 1 : 0;
    open_chunk(self, next_chunk_of(self, index), TPROF2_EVTS);
    scribe_fixed(scribe, scribe->writer.threads[index].number, 4);
    scribe_fixed(scribe, depth, 4);
    scribe_fixed(scribe, time, 8);
    scribe_fixed(scribe, reach, 8);
    for (uint64_t level = 0; level < depth && level < TPROF2_MAX_RESTATED; level++) {
        const tprof2_open_zone *zone = &open->zones[level < open->depth ? level : level - 1];
        bool is_late = scribe->variant % 2 == 0;
        if ((is_late ? level + 1 == depth : start > 0) && plants(scribe, RESTATED_START))
            start = is_late ? time + 1 : start - 1;
        else if (!may_be_wrong || !choose_one_in(scribe->writer.source, 4))
            start = zone->start;
        scribe_number(scribe, start);
        scribe_name(scribe, restated_name(self, &zone->name, may_be_wrong), TPROF2_ZONE_START);
    }
    scribe_name(scribe, restated_name(self, &open->thread_name, may_be_wrong), TPROF2_THREAD_NAME);
    self->threads[index].has_chunk = true;
    return scribe->out.size;
}

void write_given_events(file2 *self, const tprof2_kind *kinds, size_t kind_count, size_t count)
{
    scribe2 *scribe = &self->scribe;
    write_opening(self, 0, scribe->writer.threads->time, 0);
    for (size_t i = 0; i < count; i++) {
        uint64_t before = scribe->writer.threads->time, back = i % 4;
        uint64_t site = back < 3 && back < scribe->site_count ? scribe->site_count - back : 0;
        tprof2_event event = next_at_site(self, 0, kinds[i % kind_count], 0, site);
        scribe_event(scribe, &event, event.time - before, 0);
    }
    close_chunk(self, 0);
}

/* The chunk's one event passes the last time by one. Its thread then has no more. */
static void write_overflow(file2 *self, size_t index)
{
    scribe2 *scribe = &self->scribe;
    uint64_t gap = UINT64_C(1) << 7 * (scribe->variant % TPROF_MAX_GAP_GROUPS);
    size_t start = write_opening(self, index, TPROF2_MAX_TIME + 1 - gap, 0);
    tprof2_event event = next_event2(self, index, every_kind2[scribe->variant % KINDS2], 0);
    scribe_event(scribe, &event, gap, 0);
    close_chunk(self, scribe->out.size - start);
    scribe->out.is_full = true;
}

/* Returns the time for a thread's next chunk, and moves the thread there. */
static uint64_t choose_chunk_time(file2 *self, size_t index)
{
    scribe2 *scribe = &self->scribe;
    thread2 *thread = &scribe->writer.threads[index];
    const tprof2_restating *open = &self->threads[index].open;
    uint64_t restated = open->depth < TPROF2_MAX_RESTATED ? open->depth : TPROF2_MAX_RESTATED;
    uint64_t last_start = restated > 0 ? open->zones[restated - 1].start : 0;
    if (self->threads[index].has_chunk && thread->time > last_start && plants(scribe, CHUNK_TOO_EARLY))
        return thread->time = scribe->variant % 2 == 0 ? thread->time - 1 : last_start;
    if (scribe->fault != EVENT_TOO_LATE)
        maybe_leap(&scribe->writer, thread);
    return plants(scribe, CHUNK_TOO_LATE) ? thread->time | UINT64_C(1) << 63 : thread->time;
}

static void write_events(file2 *self)
{
    scribe2 *scribe = &self->scribe;
    author2 *writer = &scribe->writer;
    size_t index = (size_t)choose_below(writer->source, writer->thread_count);
    thread2 *thread = &writer->threads[index];
    scribe->chunk = next_chunk_of(self, index);
    bool begins_late = !self->threads[index].has_chunk && choose_one_in(writer->source, 2);
    for (uint64_t discarded = begins_late ? choose_below(writer->source, 8) : 0; discarded > 0; discarded--)
        next_event2(self, index, choose_kind2(writer, thread), 0);
    if (thread->depth > 0 && plants(scribe, EVENT_TOO_LATE)) {
        write_overflow(self, index);
        return;
    }
    uint64_t time = choose_chunk_time(self, index);
    uint64_t reach = choose_one_in(writer->source, 2)
                         ? 0
                         : thread->time - choose_number(writer->source, 20) % (thread->time + 1);
    size_t start = write_opening(self, index, time, reach);
    for (uint64_t count = plants(scribe, NO_EVENTS) ? 0 : 1 + choose_number(writer->source, 5); count > 0;
         count--) {
        bool is_stray = thread->depth == 0 && plants(scribe, NO_OPEN_ZONE);
        uint64_t before = thread->time;
        tprof2_event event =
            next_event2(self, index, is_stray ? TPROF2_ZONE_END : choose_kind2(writer, thread), reach);
        scribe_event(scribe, &event, event.time - before, reach);
    }
    close_chunk(self, scribe->out.size - start);
}

void write_any_chunk(file2 *self)
{
    scribe2 *scribe = &self->scribe;
    choices *source = scribe->writer.source;
    uint64_t pick = choose_below(source, 10);
    if (plants(scribe, SECOND_HEAD))
        write_head(self, invent_header(&scribe->writer));
    else if (pick == 9)
        write_unknown(self);
    else if (pick >= 7 && scribe->site_count < MOST_SITES)
        write_sites(self, 0, choose_number(source, scribe->out.size > 1 << 14 ? 7 : 3));
    else
        write_events(self);
}

void start_file2(file2 *self, choices *source, uint8_t *out, size_t capacity)
{
    *self = (file2){
        .scribe = {.writer = new_author2(source), .out = {out, 0, capacity - LAST_CHUNK_ROOM, false}}};
    for (size_t i = 0; i < THREADS2; i++)
        self->threads[i].open = (tprof2_restating){.zones = self->threads[i].zones, .capacity = DEEPEST2 + 1};
    page_append(&self->scribe.out, TPROF2_SIGNATURE, TPROF2_SIGNATURE_SIZE);
}

/* The header is one that fits. */
void write_first_head(file2 *self)
{
    if (plants(&self->scribe, LATE_HEAD))
        write_unknown(self);
    write_head(self, invent_header(&self->scribe.writer));
    if (self->scribe.out.is_full && !self->is_cut) {
        self->scribe.out.is_full = self->scribe.pads = false;
        write_head(self, (tprof2_header){0});
    }
}

size_t end_file2(file2 *self)
{
    scribe2 *scribe = &self->scribe;
    if (self->is_cut)
        return scribe->out.size;
    scribe->out.capacity += LAST_CHUNK_ROOM;
    scribe->out.is_full = false;
    scribe->patience = 0;
    open_chunk(self, IN_DONE, TPROF2_DONE);
    scribe_number(scribe,
                  plants(scribe, CHUNK_COUNT) ? miscounted(scribe, self->chunk_count) : self->chunk_count);
    put_additions(scribe);
    bool goes_on = plants(scribe, AFTER_END);
    close_chunk(self, 0);
    if (goes_on) {
        if (scribe->variant % 2 == 0)
            scribe_fixed(scribe, scribe->variant % 4 == 0 ? 0 : '\n', 1 + scribe->variant / 4 % 8);
        else
            write_sites(self, 0, 0);
    }
    return scribe->out.size;
}
