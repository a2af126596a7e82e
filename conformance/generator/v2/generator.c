#include "generator.h"

#include <tprof/encoder2.h>

#include "author.h"

enum { LAST_CHUNK_ROOM = 64, MOST_SITES = 300 };

typedef struct file2 {
    scribe2 scribe;
    bool misremembers; /* it restates wrongly, now and then */
    size_t chunk_start;
    uint64_t chunk_count;
    struct {
        bool has_chunk;
        tprof2_restating open;
        tprof2_open_zone zones[DEEPEST2 + 1];
    } threads[THREADS2];
} file2;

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

static void open_chunk(file2 *self, uint32_t kind)
{
    self->chunk_start = self->scribe.out.size;
    scribe_fixed(&self->scribe, kind, TPROF2_CHUNK_HEADER_SIZE);
}

/* A chunk that did not fit is taken back. */
static void close_chunk(file2 *self)
{
    scribe2 *scribe = &self->scribe;
    scribe_fixed(scribe, 0, TPROF2_CHECKSUM_SIZE);
    if (scribe->out.is_full) {
        scribe->out.size = self->chunk_start;
        return;
    }
    uint8_t *chunk = scribe->out.bytes + self->chunk_start;
    size_t covered = scribe->out.size - self->chunk_start - TPROF2_CHECKSUM_SIZE;
    store_u32(chunk + 4, (uint32_t)(covered - TPROF2_CHUNK_HEADER_SIZE));
    uint32_t error = plants(scribe, BAD_CHECKSUM) ? UINT32_C(1) << scribe->variant % 32 : 0;
    store_u32(chunk + covered, tprof2_fast_checksum(chunk, covered) ^ error);
    self->chunk_count++;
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
    open_chunk(self, TPROF2_HEAD);
    scribe_number(scribe, header.wall_start_ns);
    scribe_number(scribe, header.monotonic_start_ns);
    scribe_number(scribe, header.process_id);
    scribe_number(scribe, header.zone_cost_ps);
    scribe_text(scribe, header.process_name);
    put_additions(scribe);
    close_chunk(self);
}

static void write_sites(file2 *self, uint64_t count)
{
    scribe2 *scribe = &self->scribe;
    open_chunk(self, TPROF2_SITE);
    scribe_number(scribe, plants(scribe, SITE_NUMBER) ? miscounted(scribe, scribe->site_count + 1)
                                                      : scribe->site_count + 1);
    for (; count > 0; count--, scribe->site_count++) {
        scribe_text(scribe, invent_text(&scribe->writer));
        scribe_text(scribe, invent_text(&scribe->writer));
        scribe_number(scribe, invent_number(&scribe->writer));
    }
    close_chunk(self);
}

/* Its kind is a known one with a bit changed. */
static void write_unknown(file2 *self)
{
    static const uint32_t known[] = {TPROF2_HEAD, TPROF2_SITE, TPROF2_EVTS, TPROF2_DONE};
    author2 *writer = &self->scribe.writer;
    uint32_t kind = CHOOSE_FROM(writer->source, known);
    open_chunk(self, kind ^ UINT32_C(1) << choose_below(writer->source, 32));
    tprof2_text body = invent_text(writer);
    page_append(&self->scribe.out, body.bytes, body.size);
    close_chunk(self);
}

static tprof2_event next_event(file2 *self, size_t index, tprof2_kind kind, uint64_t reach)
{
    author2 *writer = &self->scribe.writer;
    tprof2_event event = invent_event2(writer, &writer->threads[index], kind, reach);
    if (tprof2_has_name(kind) && self->scribe.site_count > 0 && !choose_one_in(writer->source, 3))
        event.name = (tprof2_name){.site = 1 + choose_below(writer->source, self->scribe.site_count)};
    if (kind != TPROF2_ZONE_END || self->threads[index].open.depth > 0)
        tprof2_follow(&self->threads[index].open, &event);
    return event;
}

static tprof2_name restated_name(file2 *self, const tprof2_kept_name *kept, bool may_be_wrong)
{
    author2 *writer = &self->scribe.writer;
    return may_be_wrong && choose_one_in(writer->source, 4) ? (tprof2_name){.text = invent_text(writer)}
                                                            : tprof2_name_of(kept);
}

static void write_opening(file2 *self, size_t index, uint64_t time, uint64_t reach)
{
    scribe2 *scribe = &self->scribe;
    const tprof2_restating *open = &self->threads[index].open;
    bool is_later = self->threads[index].has_chunk, may_be_wrong = is_later && self->misremembers;
    uint64_t depth = open->depth, start = 0;
    if (is_later && depth > 0 && plants(scribe, WRONG_DEPTH))
        depth = scribe->variant % 3 == 0 ? depth + 1 : scribe->variant % 3 == 1 ? depth - 1 : 0;
    open_chunk(self, TPROF2_EVTS);
    scribe_fixed(scribe, scribe->writer.threads[index].number, 4);
    scribe_fixed(scribe, depth, 4);
    scribe_fixed(scribe, time, 8);
    scribe_fixed(scribe, reach, 8);
    for (uint64_t level = 0; level < depth; level++) {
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
}

static void write_event(file2 *self, size_t index, tprof2_kind kind, uint64_t reach)
{
    uint64_t before = self->scribe.writer.threads[index].time;
    tprof2_event event = next_event(self, index, kind, reach);
    scribe_event(&self->scribe, &event, event.time - before, reach);
}

/* As if the thread's earlier chunks had been discarded. */
static void skip_events(file2 *self, size_t index, uint64_t count)
{
    author2 *writer = &self->scribe.writer;
    for (; count > 0; count--)
        next_event(self, index, choose_kind2(writer, &writer->threads[index]), 0);
}

/* The chunk's one event passes the last time by one. Its thread then has no more. */
static void write_overflow(file2 *self, size_t index)
{
    scribe2 *scribe = &self->scribe;
    uint64_t gap = UINT64_C(1) << 7 * (scribe->variant % TPROF_MAX_GAP_GROUPS);
    write_opening(self, index, TPROF2_MAX_TIME + 1 - gap, 0);
    tprof2_event event = next_event(self, index, every_kind2[scribe->variant % KINDS2], 0);
    scribe_event(scribe, &event, gap, 0);
    close_chunk(self);
    scribe->out.is_full = true;
}

/* Returns the time for a thread's next chunk, and moves the thread there. */
static uint64_t choose_chunk_time(file2 *self, size_t index)
{
    scribe2 *scribe = &self->scribe;
    thread2 *thread = &scribe->writer.threads[index];
    const tprof2_restating *open = &self->threads[index].open;
    uint64_t last_start = open->depth > 0 ? open->zones[open->depth - 1].start : 0;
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
    if (!self->threads[index].has_chunk && choose_one_in(writer->source, 2))
        skip_events(self, index, choose_below(writer->source, 8));
    if (thread->depth > 0 && plants(scribe, EVENT_TOO_LATE)) {
        write_overflow(self, index);
        return;
    }
    uint64_t time = choose_chunk_time(self, index);
    uint64_t reach = choose_one_in(writer->source, 2)
                         ? 0
                         : thread->time - choose_number(writer->source, 20) % (thread->time + 1);
    write_opening(self, index, time, reach);
    for (uint64_t count = plants(scribe, NO_EVENTS) ? 0 : 1 + choose_number(writer->source, 5); count > 0;
         count--) {
        bool is_stray = thread->depth == 0 && plants(scribe, NO_OPEN_ZONE);
        write_event(self, index, is_stray ? TPROF2_ZONE_END : choose_kind2(writer, thread), reach);
    }
    close_chunk(self);
}

static void write_any_chunk(file2 *self)
{
    scribe2 *scribe = &self->scribe;
    choices *source = scribe->writer.source;
    uint64_t pick = choose_below(source, 10);
    if (plants(scribe, SECOND_HEAD))
        write_head(self, invent_header(&scribe->writer));
    else if (pick == 9)
        write_unknown(self);
    else if (pick >= 7 && scribe->site_count < MOST_SITES)
        write_sites(self, choose_number(source, scribe->out.size > 1 << 14 ? 7 : 3));
    else
        write_events(self);
}

static void start_file(file2 *self, choices *source, uint8_t *out, size_t capacity)
{
    *self = (file2){
        .scribe = {.writer = new_author2(source), .out = {out, 0, capacity - LAST_CHUNK_ROOM, false}}};
    for (size_t i = 0; i < THREADS2; i++)
        self->threads[i].open = (tprof2_restating){.zones = self->threads[i].zones, .capacity = DEEPEST2 + 1};
    page_append(&self->scribe.out, TPROF2_SIGNATURE, TPROF2_SIGNATURE_SIZE);
}

/* The header is one that fits. */
static void write_first_head(file2 *self)
{
    write_head(self, invent_header(&self->scribe.writer));
    if (self->scribe.out.is_full) {
        self->scribe.out.is_full = self->scribe.pads = false;
        write_head(self, (tprof2_header){0});
    }
}

static size_t end_file(file2 *self)
{
    scribe2 *scribe = &self->scribe;
    scribe->out.capacity += LAST_CHUNK_ROOM;
    scribe->out.is_full = false;
    scribe->patience = 0;
    open_chunk(self, TPROF2_DONE);
    scribe_number(scribe,
                  plants(scribe, CHUNK_COUNT) ? miscounted(scribe, self->chunk_count) : self->chunk_count);
    put_additions(scribe);
    close_chunk(self);
    if (plants(scribe, AFTER_END)) {
        if (scribe->variant % 2 == 0)
            scribe_fixed(scribe, scribe->variant % 4 == 0 ? 0 : '\n', 1 + scribe->variant / 4 % 8);
        else
            write_sites(self, 0);
    }
    return scribe->out.size;
}

size_t generate_file2(choices *source, generated_class wanted, uint8_t *out, size_t capacity)
{
    if (capacity < FILE2_ROOM)
        return 0;
    /* A fuzzer's bytes run out, so those that place the damage are set aside first. */
    choices damage = choices_from_seed(choose_below(source, 1 << 24));
    file2 self;
    start_file(&self, source, out, capacity);
    self.scribe.pads = choose_one_in(source, 2);
    self.misremembers = wanted == GENERATE_TOLERATED && !choose_one_in(source, 3);
    write_first_head(&self);
    while (!self.scribe.out.is_full && !choices_are_spent(source))
        write_any_chunk(&self);
    if (wanted == GENERATE_TOLERATED && (!self.misremembers || choose_one_in(source, 4)))
        return self.scribe.out.size;
    size_t size = end_file(&self);
    for (uint64_t blows = wanted == GENERATE_DAMAGED ? 1 + choose_below(&damage, 3) : 0; blows > 0; blows--)
        out[choose_below(&damage, size)] ^=
            (uint8_t)(choose_one_in(&damage, 2) ? 0x80 : 1 + choose_below(&damage, 255));
    if (wanted == GENERATE_DAMAGED && !choose_one_in(&damage, 8))
        mend_checksums2(out, size);
    return size;
}

static const struct {
    fault2 fault;
    unsigned variants, patience;
} faults[] = {
    {UNMARKED_GROUP, 40, 80}, {TOO_MANY_GROUPS, 42, 60}, {TENTH_GROUP, 42, 60},   {LONG_TEXT, 24, 12},
    {UNKNOWN_SITE, 32, 20},   {RESERVED_ID, 38, 1},      {UNKNOWN_TYPE, 12, 3},   {SPARE_BITS, 32, 1},
    {SPAN_REACH, 12, 2},      {NO_OPEN_ZONE, 8, 1},      {EVENT_TOO_LATE, 70, 2}, {CHUNK_TOO_LATE, 6, 4},
    {CHUNK_TOO_EARLY, 8, 3},  {RESTATED_START, 12, 3},   {WRONG_DEPTH, 9, 3},     {NO_EVENTS, 6, 4},
    {SITE_NUMBER, 12, 2},     {SECOND_HEAD, 4, 4},       {BAD_CHECKSUM, 32, 8},   {CHUNK_COUNT, 6, 1},
    {AFTER_END, 8, 1},
};

size_t count_faults2(void)
{
    size_t count = 0;
    for (size_t row = 0; row < COUNT_OF(faults); row++)
        count += faults[row].variants;
    return count;
}

size_t generate_fault2(choices *source, size_t fault, uint8_t *out, size_t capacity)
{
    if (capacity < FILE2_ROOM)
        return 0;
    size_t row = 0;
    for (fault %= count_faults2(); fault >= faults[row].variants; row++)
        fault -= faults[row].variants;
    file2 self;
    start_file(&self, source, out, capacity);
    scribe2 *scribe = &self.scribe;
    scribe->pads =
        faults[row].fault == RESERVED_ID || choose_one_in(source, 4); /* for all three short forms */
    scribe->fault = faults[row].fault;
    scribe->variant = (unsigned)fault;
    scribe->patience = choose_below(source, faults[row].patience);
    write_first_head(&self);
    for (uint64_t more = 1 + choose_below(source, 3);
         more > 0 && !scribe->out.is_full && !choices_are_spent(source);) {
        write_any_chunk(&self);
        more -= scribe->fault == NO_FAULT || scribe->fault >= CHUNK_COUNT;
    }
    return end_file(&self);
}

size_t generate_tour2(uint8_t out[TOUR2_ROOM])
{
    choices source = choices_from_seed(1);
    file2 self;
    start_file(&self, &source, out, TOUR2_ROOM);
    author2 *writer = &self.scribe.writer;
    writer->is_terse = true;
    writer->gap_bits = 14;
    write_first_head(&self);
    write_sites(&self, 1);
    write_unknown(&self);
    next_event(&self, 0, TPROF2_ZONE_START, 0);
    for (size_t first = 0; first < KINDS2; first += KINDS2 / 2) {
        write_opening(&self, 0, writer->threads->time, 0);
        for (size_t i = first; i < first + KINDS2 / 2; i++)
            write_event(&self, 0, every_kind2[i], 0);
        close_chunk(&self);
    }
    return end_file(&self);
}
