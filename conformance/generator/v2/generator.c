#include "generator.h"

#include "author.h"

void damage_file2(choices *source, uint8_t *file, size_t size)
{
    uint8_t *byte = file + choose_below(source, size);
    const uint8_t changed[] = {(uint8_t)(*byte ^ 0x80), (uint8_t)(*byte + 1), (uint8_t)(*byte - 1),
                               (uint8_t)choose_below(source, 256)};
    *byte = CHOOSE_FROM(source, changed);
}

size_t generate_file2(choices *source, generated_class wanted, uint8_t *out, size_t capacity)
{
    if (capacity < FILE2_ROOM)
        return 0;
    /* A fuzzer's bytes run out, so those that place the damage are set aside first. */
    choices damage = choices_from_seed(choose_below(source, 1 << 24));
    file2 self;
    start_file2(&self, source, out, capacity);
    self.scribe.pads = choose_one_in(source, 2);
    self.misremembers = wanted == GENERATE_TOLERATED && !choose_one_in(source, 3);
    write_first_head(&self);
    while (!self.scribe.out.is_full && !choices_are_spent(source))
        write_any_chunk(&self);
    if (wanted == GENERATE_TOLERATED && (!self.misremembers || choose_one_in(source, 4)))
        return self.scribe.out.size;
    size_t size = end_file2(&self);
    for (uint64_t blows = wanted == GENERATE_DAMAGED ? 1 + choose_below(&damage, 3) : 0; blows > 0; blows--)
        damage_file2(&damage, out, size);
    if (wanted == GENERATE_DAMAGED && !choose_one_in(&damage, 8))
        mend_checksums2(out, size);
    return size;
}

enum { IN_FIELDS = IN_ANY_CHUNK & ~IN_UNKNOWN, IN_TEXTS = IN_HEAD | IN_SITES };

/* A fault has so many variants in small chunks, and one in a large chunk of each kind that is listed. */
static const struct fault_row {
    fault2 fault;
    unsigned variants, patience, large_chunks;
    bool keeps_limit;
} faults[] = {
    {LONG_TEXT, 0, 2, IN_TEXTS, true},
    {LONG_TEXT, 0, 2, IN_TEXTS, false},
    {LONG_FILE, 0, 2, IN_SITES, true},
    {LONG_FILE, 0, 2, IN_SITES, false},
    {LONG_MARK, 0, 1, IN_ANY_EVENTS, true},
    {LONG_MARK, 2, 1, IN_ANY_EVENTS, false},
    {LONG_BODY, 0, 1, IN_ANY_CHUNK, true},
    {LONG_BODY, 0, 1, IN_ANY_CHUNK, false},
    {LARGE_BODY, 0, 1, IN_ANY_CHUNK, false},
    {CUT_CHUNK, 0, 1, IN_ANY_CHUNK, false},
    {BAD_CHECKSUM, 32, 8, IN_ANY_CHUNK, false},
    {UNMARKED_GROUP, 40, 80, IN_FIELDS, false},
    {TOO_MANY_GROUPS, 21, 60, IN_FIELDS, false},
    {TENTH_GROUP, 18, 60, IN_FIELDS, false},
    {LONG_NAME, 12, 12, IN_ANY_EVENTS, false},
    {UNKNOWN_SITE, 32, 20, IN_ANY_EVENTS, false},
    {RESERVED_ID, 38, 1, IN_ANY_EVENTS, false},
    {UNKNOWN_TYPE, 12, 3, IN_ANY_EVENTS, false},
    {SPARE_BITS, 32, 1, IN_ANY_EVENTS, false},
    {SPAN_REACH, 12, 2, IN_ANY_EVENTS, false},
    {NO_OPEN_ZONE, 8, 1, IN_ANY_EVENTS, false},
    {EVENT_TOO_LATE, 70, 2, IN_ANY_EVENTS, false},
    {CHUNK_TOO_LATE, 6, 4, IN_ANY_EVENTS, false},
    {CHUNK_TOO_EARLY, 8, 3, IN_LATER_EVENTS, false},
    {RESTATED_START, 12, 3, IN_ANY_EVENTS, false},
    {WRONG_DEPTH, 9, 3, IN_LATER_EVENTS, false},
    {NO_EVENTS, 6, 4, 0, false},
    {SITE_NUMBER, 12, 2, IN_SITES, false},
    {SECOND_HEAD, 4, 4, IN_HEAD, false},
    {LATE_HEAD, 2, 1, IN_UNKNOWN, false},
    {CHUNK_COUNT, 6, 1, IN_DONE, false},
    {AFTER_END, 8, 1, IN_DONE, false},
};

static size_t cases_of(const struct fault_row *row, bool is_large)
{
    return is_large ? (size_t)__builtin_popcount(row->large_chunks) : row->variants;
}

static size_t count_cases(bool is_large)
{
    size_t count = 0;
    for (size_t row = 0; row < COUNT_OF(faults); row++)
        count += cases_of(&faults[row], is_large);
    return count;
}

/* A large chunk passes 64 KiB, or one of the powers of two between that and the limit. */
static void aim_at_large_chunk(file2 *self, const struct fault_row *row, size_t index)
{
    scribe2 *scribe = &self->scribe;
    unsigned chunks = row->large_chunks;
    for (size_t i = 0; i < index; i++)
        chunks &= chunks - 1;
    unsigned chunk = chunks & -chunks;
    size_t bits = row->fault == LARGE_BODY ? 16 + index : row->fault == BAD_CHECKSUM ? 21 : 16;
    self->bulk = ((size_t)1 << bits) + 1;
    scribe->spared = row->fault == SECOND_HEAD ? 0 : IN_ANY_CHUNK & ~chunk;
    scribe->variant = (unsigned)choose_below(scribe->writer.source, row->variants > 0 ? row->variants : 1);
    scribe->patience = chunk & (IN_HEAD | IN_FIRST_EVENTS) ? 0 : scribe->patience % 2;
    scribe->keeps_limit = row->keeps_limit;
}

/* A site's texts show only in an event. */
static void write_and_use_site(file2 *self)
{
    static const tprof2_kind uses[] = {TPROF2_MARK, TPROF2_ZONE_START, TPROF2_SPAN};
    self->scribe.patience = 0;
    write_sites(self, 0, 1);
    write_given_events(self, uses, COUNT_OF(uses), 5);
}

static bool is_awaiting_fault(const scribe2 *scribe)
{
    bool is_too_late = (scribe->spared | IN_HEAD | IN_DONE) == IN_ANY_CHUNK;
    return scribe->fault != NO_FAULT && scribe->fault < CHUNK_COUNT && !is_too_late;
}

static size_t plant_fault(choices *source, size_t number, bool is_large, uint8_t *out)
{
    enum { MOST_CHUNKS = 100 };
    const struct fault_row *row = faults;
    for (number %= count_cases(is_large); number >= cases_of(row, is_large); row++)
        number -= cases_of(row, is_large);
    file2 self;
    size_t size;
    do {
        start_file2(&self, source, out, is_large ? LIMIT2_ROOM : FAULT2_ROOM);
        scribe2 *scribe = &self.scribe;
        scribe->pads = row->fault == RESERVED_ID || choose_one_in(source, 4); /* for all three short forms */
        scribe->fault = row->fault;
        scribe->variant = (unsigned)number;
        scribe->patience = choose_below(source, row->patience);
        if (is_large)
            aim_at_large_chunk(&self, row, number);
        write_first_head(&self);
        if (row->keeps_limit && row->fault != LONG_BODY && (scribe->spared & IN_SITES) == 0)
            write_and_use_site(&self);
        /* After too late a chunk, the thread's next would go back in time. */
        for (uint64_t more = row->fault == CHUNK_TOO_LATE ? 1 : 1 + choose_below(source, 3);
             more > 0 && !scribe->out.is_full && self.chunk_count < MOST_CHUNKS;) {
            write_any_chunk(&self);
            more -= !is_awaiting_fault(scribe);
        }
        size = end_file2(&self);
    } while (self.scribe.fault != NO_FAULT); /* these chunks had no place for it */
    return size;
}

size_t count_faults2(void)
{
    return count_cases(false);
}

size_t generate_fault2(choices *source, size_t fault, uint8_t out[FAULT2_ROOM])
{
    return plant_fault(source, fault, false, out);
}

/* The first thread gets to a depth, in discarded chunks or in the file, and then wanders about there. */
static size_t generate_deep(choices *source, uint64_t depth, bool is_discarded, uint8_t *out)
{
    enum { CHUNKS = 24 };
    tprof2_open_zone zones[TPROF2_MAX_RESTATED];
    file2 self;
    start_file2(&self, source, out, LIMIT2_ROOM);
    author2 *writer = &self.scribe.writer;
    self.threads->open = (tprof2_restating){.zones = zones, .capacity = TPROF2_MAX_RESTATED};
    writer->thread_count = 1 + (size_t)choose_one_in(source, 2);
    writer->threads->deepest = UINT32_MAX;
    write_first_head(&self);
    write_sites(&self, 0, 3);
    writer->is_terse = true;
    for (size_t i = 0; is_discarded && i < depth && i < TPROF2_MAX_RESTATED; i++)
        next_event2(&self, 0, TPROF2_ZONE_START, 0);
    if (!is_discarded)
        write_given_events(&self, &(tprof2_kind){TPROF2_ZONE_START}, 1, (size_t)depth);
    self.threads->open.depth = writer->threads->depth = depth;
    writer->is_terse = false;
    /* Out, in again and further out, so that ends meet both old and new zones at each level. */
    static const tprof2_kind tour[] = {TPROF2_ZONE_END, TPROF2_ZONE_START, TPROF2_ZONE_END, TPROF2_ZONE_END};
    while (self.chunk_count < CHUNKS) {
        if (self.chunk_count % 6 == 2)
            write_given_events(&self, tour, COUNT_OF(tour), 2 * COUNT_OF(tour));
        write_any_chunk(&self);
    }
    return end_file2(&self);
}

/* The sites on each side of each power of two are used, and the others are blank. */
static size_t generate_sites(choices *source, unsigned bits, uint8_t *out)
{
    static const tprof2_kind uses[] = {TPROF2_ZONE_START, TPROF2_ZONE_START, TPROF2_MARK};
    file2 self;
    start_file2(&self, source, out, LIMIT2_ROOM);
    write_first_head(&self);
    for (unsigned bit = 1; bit <= bits; bit++) {
        uint64_t wanted = (UINT64_C(1) << bit) + 1 - self.scribe.site_count, named = wanted < 3 ? wanted : 3;
        write_sites(&self, wanted - named, named);
        write_given_events(&self, uses, COUNT_OF(uses), 4 * COUNT_OF(uses));
        write_given_events(&self, &(tprof2_kind){TPROF2_ZONE_END}, 1, (size_t)self.threads->open.depth);
    }
    return end_file2(&self);
}

static const struct {
    uint32_t depth;
    bool is_discarded;
} depths[] = {{1026, true}, {1024, true}, {1025, true}, {1023, false}, {1026, false}, {UINT32_MAX, true}};

size_t count_limits2(void)
{
    return COUNT_OF(depths) + count_cases(true) + 1;
}

size_t generate_limit2(choices *source, size_t number, uint8_t out[LIMIT2_ROOM])
{
    number %= count_limits2();
    if (number < COUNT_OF(depths))
        return generate_deep(source, depths[number].depth, depths[number].is_discarded, out);
    if (number == COUNT_OF(depths))
        return generate_sites(source, 7 * TPROF2_MAX_SITE_GROUPS, out);
    return plant_fault(source, number - COUNT_OF(depths) - 1, true, out);
}

size_t generate_tour2(uint8_t out[TOUR2_ROOM])
{
    choices source = choices_from_seed(1);
    file2 self;
    start_file2(&self, &source, out, TOUR2_ROOM);
    author2 *writer = &self.scribe.writer;
    writer->is_terse = true;
    writer->gap_bits = 14;
    write_first_head(&self);
    write_sites(&self, 0, 1);
    write_unknown(&self);
    next_event2(&self, 0, TPROF2_ZONE_START, 0);
    write_given_events(&self, every_kind2, KINDS2 / 2, KINDS2 / 2);
    write_given_events(&self, every_kind2 + KINDS2 / 2, KINDS2 / 2, KINDS2 / 2);
    return end_file2(&self);
}
