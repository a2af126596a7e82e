#include "author.h"

#include <string.h>

bool plants(scribe2 *self, fault2 fault)
{
    if (self->fault != fault || (self->chunk & self->spared) != 0 || self->patience-- > 0)
        return false;
    self->fault = NO_FAULT;
    return true;
}

uint64_t miscounted(const scribe2 *self, uint64_t count)
{
    static const uint64_t errors[] = {1, UINT64_MAX, 256, 1 << 16, UINT64_C(1) << 32, UINT64_C(1) << 63};
    return count + errors[self->variant % COUNT_OF(errors)];
}

void scribe_fixed(scribe2 *self, uint64_t number, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        page_append(&self->out, &(uint8_t){(uint8_t)(number >> 8 * i)}, 1);
}

static unsigned choose_group_count(scribe2 *self, uint64_t number, unsigned most)
{
    unsigned fewest = groups_for(number);
    if (!self->pads || !choose_one_in(self->writer.source, 4))
        return fewest;
    return fewest + (unsigned)choose_below(self->writer.source, most - fewest + 1);
}

static void put_marked_groups(scribe2 *self, uint64_t number, unsigned count)
{
    uint8_t groups[UINT8_MAX];
    put_groups(groups, number, count);
    if (count > 0 && plants(self, UNMARKED_GROUP))
        groups[count - 1 - self->variant % count] &= 0x7f;
    page_append(&self->out, groups, count);
}

void scribe_number(scribe2 *self, uint64_t number)
{
    static const uint8_t bad_counts[] = {11, 12, 16, 42, 128, 138, 255};
    unsigned count = choose_group_count(self, number, TPROF2_MAX_NUMBER_GROUPS);
    if (plants(self, TOO_MANY_GROUPS))
        count = bad_counts[self->variant % COUNT_OF(bad_counts)];
    if (!plants(self, TENTH_GROUP)) {
        scribe_fixed(self, count, 1);
        put_marked_groups(self, number, count);
        return;
    }
    scribe_fixed(self, TPROF2_MAX_NUMBER_GROUPS, 1);
    put_marked_groups(self, number, TPROF2_MAX_NUMBER_GROUPS - 1);
    scribe_fixed(self, 0x80 | 2U << self->variant % 6 | number >> 63, 1);
}

void scribe_filler(scribe2 *self, size_t size)
{
    uint8_t letters[251]; /* a prime, so that no two blocks of a checksum's fast path are alike */
    for (size_t i = 0; i < sizeof letters; i++)
        letters[i] = (uint8_t)('a' + i % 26);
    for (; size > sizeof letters; size -= sizeof letters)
        page_append(&self->out, letters, sizeof letters);
    page_append(&self->out, letters, size);
}

void scribe_text(scribe2 *self, tprof2_text text, fault2 too_long)
{
    size_t limit = too_long == LONG_NAME   ? TPROF_MAX_NAME
                   : too_long == LONG_MARK ? TPROF2_MAX_MARK
                                           : TPROF2_MAX_TEXT;
    if (plants(self, too_long)) {
        scribe_number(self, limit + !self->keeps_limit);
        scribe_filler(self, limit + !self->keeps_limit);
        return;
    }
    scribe_number(self, text.size);
    page_append(&self->out, text.bytes, text.size);
}

void scribe_name(scribe2 *self, tprof2_name name, tprof2_kind kind)
{
    if (name.site != 0 && plants(self, UNKNOWN_SITE))
        name.site = self->variant % 2 == 0 ? self->site_count + 1 : name.site + (UINT64_C(1) << 32);
    scribe_number(self, name.site);
    if (name.site == 0)
        scribe_text(self, name.text, kind == TPROF2_MARK ? LONG_MARK : LONG_NAME);
}

static void put_payload(scribe2 *self, tprof2_event event, uint64_t reach)
{
    static const uint8_t bad_types[] = {0, 5, 6, 8, 9, 10, 18, 0x81, 0x82, 0x83, 0x84, 0xff};
    if (tprof2_has_name(event.kind))
        scribe_name(self, event.name, event.kind);
    if (event.kind == TPROF2_VALUE) {
        scribe_fixed(self,
                     plants(self, UNKNOWN_TYPE) ? bad_types[self->variant % COUNT_OF(bad_types)] : event.type,
                     1);
        if (event.type == TPROF2_FLOAT && plants(self, SPARE_BITS))
            event.number |= UINT64_C(1) << (32 + self->variant % 32);
    }
    if (event.kind == TPROF2_SPAN && (reach > 0 || self->variant % 3 > 0) && plants(self, SPAN_REACH)) {
        const uint64_t durations[] = {event.time - reach + 1, event.time + 1, UINT64_MAX};
        event.number = durations[self->variant % 3];
    }
    if (event.kind == TPROF2_DROPPED)
        scribe_number(self, event.reason);
    if (tprof2_has_number(event.kind))
        scribe_number(self, event.number);
}

void scribe_event(scribe2 *self, const tprof2_event *event, uint64_t gap, uint64_t reach)
{
    enum { FIRST_RESERVED = TPROF2_HEARTBEAT + 1, RESERVED_IDS = 32 - FIRST_RESERVED };
    uint64_t site = event->name.site;
    bool is_short = event->kind == TPROF2_ZONE_START && site != 0 &&
                    groups_for(site) <= TPROF2_MAX_SITE_GROUPS && !choose_one_in(self->writer.source, 4);
    unsigned id = is_short ? choose_group_count(self, site, TPROF2_MAX_SITE_GROUPS) : event->kind;
    unsigned count = choose_group_count(self, gap, TPROF_MAX_GAP_GROUPS);

    /* The payload is what a reader would expect if it masked the ID with 15, or took it for a Heartbeat. */
    unsigned reserved = FIRST_RESERVED + self->variant % RESERVED_IDS;
    unsigned lookalike = reserved % 16 < FIRST_RESERVED ? reserved % 16 : TPROF2_HEARTBEAT;
    scribe_fixed(self,
                 count << TPROF_ID_BITS | (id == lookalike && plants(self, RESERVED_ID) ? reserved : id), 1);
    put_marked_groups(self, gap, count);
    if (!is_short) {
        put_payload(self, *event, reach);
        return;
    }
    if (plants(self, UNKNOWN_SITE))
        site = self->variant % 2 == 0 ? self->site_count + 1 : 0;
    put_marked_groups(self, site, id);
}
