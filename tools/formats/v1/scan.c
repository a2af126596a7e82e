#include "v1.h"

#include <tprof/reference.h>
#include <tprof/seek.h>

enum {
    LOOK_BEHIND = 1024,
    LOOK_AHEAD = 4096,
    EVENTS_TO_CONFIRM_CHECKPOINT = 4, /* itself among them */
    EVENTS_TO_CONFIRM_HEADER = 8,
    CHECKPOINTS_TO_CONFIRM_RAW = 64 /* a first chunk whose header is damaged may hold many */
};

typedef struct view {
    const uint8_t *bytes;
    size_t size;
} view;

/* The bytes from `offset` on: LOOK_AHEAD or more, or all. LOOK_BEHIND more lie before them. */
static view view_at(input *in, uint64_t offset)
{
    if (offset + LOOK_AHEAD > in->offset + in->size && !in->has_ended) {
        if (offset > in->offset + LOOK_BEHIND)
            input_skip(in, (size_t)(offset - in->offset - LOOK_BEHIND));
        input_need(in, (size_t)(offset - in->offset) + LOOK_AHEAD);
    }
    size_t before = (size_t)(offset - in->offset);
    return (view){in->bytes + before, in->size - before};
}

static view view_within(view whole, size_t from, uint64_t most)
{
    return (view){whole.bytes + from, whole.size - from < most ? whole.size - from : (size_t)most};
}

/* Whether `wanted` well-formed events come first. If `may_stop`, fewer do when a cut or zeros follow. */
static bool opens_with_events(view from, size_t wanted, bool may_stop)
{
    tprof_event event;
    for (size_t count = 0; count < wanted; count++, from = view_within(from, event.size, SIZE_MAX)) {
        tprof_status status = tprof_read_event(from.bytes, from.size, 0, &event);
        if (status != TPROF_OK)
            return may_stop && count > 0 &&
                   (status == TPROF_TRUNCATED || (from.bytes[0] == 0 && from.bytes[1] == 0));
    }
    return true;
}

static bool opens_with_checkpoint(view from)
{
    return from.size > 0 && from.bytes[0] == TPROF_CHECKPOINT &&
           opens_with_events(from, EVENTS_TO_CONFIRM_CHECKPOINT, true);
}

/* Whether the `behind` bytes before a checkpoint show it to be part of a name. */
static bool lies_in_name(view checkpoint, size_t behind)
{
    view before = {checkpoint.bytes - behind, checkpoint.size + behind};
    size_t at = 0;
    if (!tprof_find_event(before.bytes, view_within(before, 0, behind + TPROF_MAX_EVENT_SIZE).size, &at) ||
        at > behind)
        return false;
    for (tprof_event event; at < behind; at += event.size)
        if (tprof_read_event(before.bytes + at, before.size - at, 0, &event) != TPROF_OK)
            return false;
    return at > behind && opens_with_events(view_within(before, at, SIZE_MAX), 2, true);
}

/* The reference would look through any run of zeros, at every offset of it. */
static tprof_status read_header(view from, tprof_chunk_header *header)
{
    return tprof_read_chunk_header(from.bytes, view_within(from, 0, TPROF_CHUNK_HEADER_SIZE + 1).size,
                                   header);
}

/* `is_expected` where the chunk before said that it would end. */
static bool opens_with_header(view from, bool is_expected)
{
    tprof_chunk_header header;
    /* The high bytes of a thread index are 0: a quick way past most offsets. */
    if (from.size <= TPROF_CHUNK_HEADER_SIZE || from.bytes[3] != 0 || read_header(from, &header) != TPROF_OK)
        return false;
    view body = view_within(from, TPROF_CHUNK_HEADER_SIZE, header.body_size);
    size_t wanted = is_expected ? 1 : EVENTS_TO_CONFIRM_HEADER;
    return opens_with_checkpoint(body) || opens_with_events(body, wanted, false);
}

static bool is_good_checkpoint(const scanner *scan, view from, uint64_t offset, uint64_t fault)
{
    if (offset <= fault || offset >= scan->body_end)
        return false;
    from = view_within(from, 0, scan->body_end - offset);
    uint64_t behind = offset - fault - 1;
    return opens_with_checkpoint(from) &&
           !lies_in_name(from, behind < LOOK_BEHIND ? (size_t)behind : LOOK_BEHIND);
}

/* Moves on from a fault to a checkpoint in this body, a header or the end. Returns whether it passed
 * only zeros on its way to the end. */
static bool find_footing(scanner *scan)
{
    uint64_t fault = scan->offset;
    /* If a byte count was too large, the next header's first bytes may have passed for events. */
    uint64_t rewind = scan->is_framed && fault < scan->body_end ? TPROF_CHUNK_HEADER_SIZE : 0;
    uint64_t at = fault - scan->body_offset < rewind ? scan->body_offset : fault - rewind;
    bool has_only_zeros = true;
    view from;
    for (; (from = view_at(scan->in, at)).size > 0; at++) {
        if (scan->is_framed && opens_with_header(from, at == scan->body_end))
            break;
        if (from.bytes[0] == TPROF_CHECKPOINT && is_good_checkpoint(scan, from, at, fault)) {
            scan->offset = at;
            return false;
        }
        has_only_zeros &= from.bytes[0] == 0;
    }
    scan->offset = scan->body_end = at;
    return has_only_zeros && from.size == 0;
}

static void skip_damage(scanner *scan, tprof_status cause, scan_item *item)
{
    uint64_t fault = scan->offset;
    uint64_t body_end = scan->body_end;
    bool is_in_body = fault < body_end;
    if (find_footing(scan) && !(scan->is_framed && is_in_body))
        cause = TPROF_ZERO_TAIL;
    else if (cause == TPROF_ZERO_TAIL)
        cause = TPROF_EMPTY_CHUNK;
    uint64_t end = scan->offset > fault ? scan->offset : fault;
    *item =
        (scan_item){is_in_body ? SCAN_DAMAGE : SCAN_LOST_CHUNKS, scan->thread, fault, end, .cause = cause};
    if (is_in_body && end > body_end) {
        item->end_offset = body_end;
        scan->pending = (scan_item){SCAN_LOST_CHUNKS, 0, body_end, end, .cause = cause};
    }
}

static tprof_status scan_header(scanner *scan, view from, scan_item *item)
{
    tprof_chunk_header header;
    tprof_status status = read_header(from, &header);
    if (status == TPROF_OK) {
        scan->thread = header.thread;
        scan->body_offset = scan->offset + TPROF_CHUNK_HEADER_SIZE;
        scan->body_end = scan->body_offset + header.body_size;
        item->kind = SCAN_CHUNK;
        item->end_offset = scan->body_offset;
    }
    return status;
}

static tprof_status scan_event(const scanner *scan, view from, scan_item *item)
{
    uint64_t body_left = scan->body_end - scan->offset;
    tprof_status status = scan->is_framed
                              ? tprof_read_chunk_event(from.bytes, from.size, body_left, 0, &item->event)
                              : tprof_read_event(from.bytes, from.size, 0, &item->event);
    if (status == TPROF_OK) {
        item->kind = SCAN_EVENT;
        item->bytes = from.bytes;
        item->end_offset = scan->offset + item->event.size;
    }
    return status;
}

void scan_begin(scanner *scan, input *in, bool is_framed)
{
    *scan = (scanner){.in = in, .is_framed = is_framed, .body_end = is_framed ? 0 : UINT64_MAX};
    input_seek(in, 0);
}

bool scan_next(scanner *scan, scan_item *item)
{
    if (scan->pending.end_offset > 0) {
        *item = scan->pending;
        scan->pending.end_offset = 0;
        return true;
    }
    view from = view_at(scan->in, scan->offset);
    bool is_in_body = scan->offset < scan->body_end;
    if (from.size == 0 && !(scan->is_framed && is_in_body))
        return false;
    tprof_status status = is_in_body ? scan_event(scan, from, item) : scan_header(scan, from, item);
    if (status != TPROF_OK) {
        skip_damage(scan, status, item);
        return true;
    }
    item->thread = scan->thread;
    item->offset = scan->offset;
    scan->offset = item->end_offset;
    return true;
}

bool scan_finds_framing(input *in)
{
    input_seek(in, 0);
    size_t bare_checkpoints = 0;
    view from;
    for (uint64_t at = 0; bare_checkpoints < CHECKPOINTS_TO_CONFIRM_RAW && (from = view_at(in, at)).size > 0;
         at++) {
        if (opens_with_header(from, false) &&
            opens_with_checkpoint(view_within(from, TPROF_CHUNK_HEADER_SIZE, TPROF_CHUNK_HEADER_SIZE + 1)))
            return true;
        bare_checkpoints += opens_with_checkpoint(from);
    }
    return false;
}
