#include "reader.h"

#include "tools/formats/common/common.h"

#include <stdlib.h>

enum { MOST_HELD_BYTES = 64 << 20, RECORD_HEADER = 4, SERIAL_SIZE = 3 };

/* What a `take_` function returns in place of the size that it took. */
#define INCOMPLETE 0
#define BROKEN SIZE_MAX

/* Making an event's arrays may trace other events, which then stand inside it. */
typedef struct open_event {
    const utrace_type *type;
    size_t outer;
} open_event;

typedef struct stream {
    output held; /* the start of an event or an aux block that goes on in a later packet */
    output open; /* events that await their terminal: for each an open_event, its fields and its blocks */
    size_t innermost; /* where in `open` the last of them starts */
    uint64_t offset;  /* of the packet in which the next event starts */
    bool is_broken;
} stream;

typedef struct walk {
    utrace_file *file;
    utrace_types *types;
    utrace_receiver *receive; /* NULL while the declarations are read */
    void *context;
    stream *streams;
    size_t stream_count, stream_capacity;
    size_t held_bytes;
    output joined_data, joined_file;
} walk;

static stream *current(const walk *pass)
{
    return &pass->streams[pass->file->stream];
}

static size_t fail(const walk *pass, const char *cause)
{
    source_fault(pass->file->from, current(pass)->offset, "stream %u: %s", pass->file->stream, cause);
    return BROKEN;
}

static size_t aux_size(const uint8_t *header)
{
    return load_number(header, UTRACE_AUX_HEADER) >> UTRACE_AUX_SIZE_SHIFT;
}

static bool is_whole_block(const uint8_t *bytes, size_t size)
{
    return size >= UTRACE_AUX_HEADER && size - UTRACE_AUX_HEADER >= aux_size(bytes);
}

/* An important event may have a terminal after each of its arrays. */
static size_t block_or_terminal_size(const uint8_t *at)
{
    return *at == UTRACE_AUX_END ? 1 : UTRACE_AUX_HEADER + aux_size(at);
}

static const uint8_t no_bytes[NAME_PADDING];

static utrace_array join_field(output *joined, utrace_field field, const uint8_t *block, const uint8_t *end)
{
    joined->used = 0;
    for (; block < end && field.is_declared; block += block_or_terminal_size(block))
        if (*block != UTRACE_AUX_END && (block[1] & 0x1f) == field.index)
            output_bytes(joined, block + UTRACE_AUX_HEADER, aux_size(block));
    return (utrace_array){joined->used > 0 ? (const uint8_t *)joined->buffer : no_bytes, joined->used,
                          (field.type & UTRACE_SIZE_BITS) == UTRACE_U16};
}

static utrace_event event_of(const walk *pass, utrace_role role)
{
    return (utrace_event){role, pass->file->stream, current(pass)->offset, .data.bytes = no_bytes};
}

/* `aux_end` is where the last aux block ends. */
static void deliver(walk *pass, const utrace_type *type, const uint8_t *fields, const uint8_t *aux_end)
{
    utrace_event event = event_of(pass, type->role);
    const uint8_t *blocks = fields + type->fixed_size;
    for (size_t i = 0; i < UTRACE_NUMBERS; i++)
        event.numbers[i] = load_number(fields + type->numbers[i].offset, type->numbers[i].size);
    for (size_t i = 0; i < UTRACE_DATA_FIELDS && event.data.size == 0; i++)
        event.data = join_field(&pass->joined_data, type->data[i], blocks, aux_end);
    event.file = join_field(&pass->joined_file, type->file, blocks, aux_end);
    if (type->role == ROLE_CPU_SCOPE) {
        name_text name = name_of(&pass->types->texts, type->name);
        event.data = (utrace_array){name.bytes, name.size, false};
    }
    pass->receive(pass->context, &event);
}

static void take_important(walk *pass, size_t uid, const uint8_t *bytes, size_t size)
{
    const utrace_type *type = utrace_type_of(pass->types, uid);
    if (type == NULL || type->role == ROLE_OTHER) {
        utrace_event other = event_of(pass, ROLE_OTHER);
        pass->receive(pass->context, &other);
        return;
    }
    size_t at = type->fixed_size;
    bool may_end = !(type->flags & UTRACE_MAY_HAVE_AUX);
    while (
        (type->flags & UTRACE_MAY_HAVE_AUX) && at < size &&
        (bytes[at] == UTRACE_AUX_END || (bytes[at] == UTRACE_AUX && is_whole_block(bytes + at, size - at)))) {
        may_end = bytes[at] == UTRACE_AUX_END;
        at += block_or_terminal_size(bytes + at);
    }
    if (at > size || (at < size && !may_end))
        fail(pass, "an event is larger than its record, or its arrays have no proper end");
    else
        deliver(pass, type, bytes, bytes + at);
}

/* A record of stream 0 or 1 states its size, so a fault inside it harms no other. */
static size_t take_record(walk *pass, const uint8_t *bytes, size_t size)
{
    if (size < RECORD_HEADER || size - RECORD_HEADER < load_number(bytes + 2, 2))
        return INCOMPLETE;
    size_t uid = load_number(bytes, 2), body_size = load_number(bytes + 2, 2);
    if (uid == UTRACE_DECLARATION_UID && pass->receive == NULL) {
        const char *fault =
            utrace_declare(pass->types, pass->file->protocol, bytes + RECORD_HEADER, body_size);
        if (fault != NULL)
            fail(pass, fault);
    } else if (uid != UTRACE_DECLARATION_UID && pass->receive != NULL) {
        take_important(pass, uid, bytes + RECORD_HEADER, body_size);
    }
    return RECORD_HEADER + body_size;
}

static size_t take_built_in(walk *pass, size_t uid, const uint8_t *bytes, size_t size, size_t at)
{
    typedef struct built_in {
        uint8_t role, time_size;
    } built_in;
    static const built_in before_7[UTRACE_FIRST_UID] = {[4] = {ROLE_BOOKKEEPING, 0},
                                                        [5] = {ROLE_BOOKKEEPING, 0},
                                                        [8] = {ROLE_TIMED_ENTER, 7},
                                                        [12] = {ROLE_TIMED_LEAVE, 7}};
    static const built_in from_7[UTRACE_FIRST_UID] = {
        [4] = {ROLE_BOOKKEEPING, 0}, [5] = {ROLE_BOOKKEEPING, 0}, [6] = {ROLE_TIMED_ENTER, 8},
        [7] = {ROLE_TIMED_LEAVE, 8}, [8] = {ROLE_TIMED_ENTER, 7}, [9] = {ROLE_TIMED_LEAVE, 7}};
    built_in known = uid >= UTRACE_FIRST_UID    ? (built_in){0}
                     : pass->file->protocol < 7 ? before_7[uid]
                                                : from_7[uid];
    if (known.role == ROLE_OTHER)
        return fail(pass, "an event's uid was never declared, so its size is unknown");
    if (size - at < known.time_size)
        return INCOMPLETE;
    utrace_event event = event_of(pass, known.role);
    event.numbers[0] = load_number(bytes + at, known.time_size);
    event.numbers[1] = known.time_size < sizeof(uint64_t);
    pass->receive(pass->context, &event);
    return at + known.time_size;
}

/* A CPU scope needs no array, and is delivered as it opens, so that it follows its time directly. */
static void end_open_event(walk *pass, stream *events)
{
    const uint8_t *open = (const uint8_t *)events->open.buffer;
    open_event ended;
    memcpy(&ended, open + events->innermost, sizeof ended);
    if (ended.type->role != ROLE_CPU_SCOPE)
        deliver(pass, ended.type, open + events->innermost + sizeof ended, open + events->open.used);
    events->open.used = events->innermost;
    events->innermost = ended.outer;
}

/* Takes an event up to its arrays, an aux block or a terminal. Those two have uids too, shifted by a bit. */
static size_t take_event(walk *pass, const uint8_t *bytes, size_t size)
{
    stream *events = current(pass);
    if (events->open.used > 0 && bytes[0] == UTRACE_AUX_END << 1) {
        end_open_event(pass, events);
        return 1;
    }
    if (events->open.used > 0 && bytes[0] == UTRACE_AUX << 1) {
        size_t block_size = is_whole_block(bytes, size) ? block_or_terminal_size(bytes) : INCOMPLETE;
        output_bytes(&events->open, bytes, block_size);
        return block_size;
    }
    size_t uid_size = 1 + (bytes[0] & 1U);
    if (size < uid_size)
        return INCOMPLETE;
    size_t uid = load_number(bytes, uid_size) >> 1;
    const utrace_type *type = utrace_type_of(pass->types, uid);
    if (type == NULL)
        return take_built_in(pass, uid, bytes, size, uid_size);
    size_t fields_at = uid_size + (type->flags & UTRACE_NO_SERIAL ? 0 : SERIAL_SIZE);
    size_t end = fields_at + type->fixed_size;
    if (size < end)
        return INCOMPLETE;
    if (!(type->flags & UTRACE_MAY_HAVE_AUX) || type->role == ROLE_CPU_SCOPE)
        deliver(pass, type, bytes + fields_at, bytes + end);
    if (type->flags & UTRACE_MAY_HAVE_AUX) {
        open_event opened = {type, events->innermost};
        events->innermost = events->open.used;
        output_bytes(&events->open, &opened, sizeof opened);
        output_bytes(&events->open, bytes + fields_at, type->fixed_size);
    }
    return end;
}

static size_t waiting_size(const stream *events)
{
    return events->held.used + events->open.used;
}

static void release(output *bytes)
{
    free(bytes->buffer);
    *bytes = (output){0};
}

/* Returns the size that it took. */
static size_t take_events(walk *pass, const uint8_t *bytes, size_t size)
{
    stream *events = current(pass);
    bool is_thread = pass->file->stream >= UTRACE_FIRST_THREAD;
    size_t at = 0;
    while (at < size) {
        size_t taken = (is_thread ? take_event : take_record)(pass, bytes + at, size - at);
        events->is_broken = taken == BROKEN;
        if (taken == INCOMPLETE || taken == BROKEN)
            break;
        at += taken;
        if (events->open.used == 0)
            events->offset = pass->file->offset;
    }
    return at;
}

static void take_packet(walk *pass, stream *events)
{
    size_t size;
    const uint8_t *bytes = utrace_payload(pass->file, &size);
    events->is_broken = bytes == NULL;
    if (bytes == NULL)
        return;
    pass->held_bytes -= waiting_size(events);
    if (waiting_size(events) == 0)
        events->offset = pass->file->offset;
    if (events->held.used > 0) {
        output_bytes(&events->held, bytes, size);
        bytes = (const uint8_t *)events->held.buffer;
        size = events->held.used;
    }
    size_t taken = take_events(pass, bytes, size);
    if (taken > 0 || events->held.used == 0) {
        output rest = {0};
        output_bytes(&rest, bytes + taken, size - taken);
        free(events->held.buffer);
        events->held = rest;
    }
    if (pass->held_bytes + waiting_size(events) > MOST_HELD_BYTES) {
        fail(pass, "unfinished events pass the limit of 64 MiB");
        events->is_broken = true;
    }
    if (events->is_broken)
        release(&events->held);
    if (events->is_broken || events->open.used == 0)
        release(&events->open);
    pass->held_bytes += waiting_size(events);
}

static void walk_file(walk *pass, unsigned stream_limit)
{
    utrace_file *file = pass->file;
    utrace_rewind(file);
    while (!file->from->whole->is_stopped && utrace_next_packet(file)) {
        if (file->stream >= stream_limit)
            continue;
        EXTEND(pass->streams, pass->stream_count, pass->stream_capacity, (size_t)file->stream + 1);
        if (!current(pass)->is_broken)
            take_packet(pass, current(pass));
    }
    for (size_t i = 0; i < pass->stream_count; i++) {
        if (waiting_size(&pass->streams[i]) > 0 && !file->from->whole->is_stopped)
            source_fault(file->from, pass->streams[i].offset, "stream %zu: the file ends inside an event", i);
        free(pass->streams[i].held.buffer);
        free(pass->streams[i].open.buffer);
    }
    free(pass->streams);
    free(pass->joined_data.buffer);
    free(pass->joined_file.buffer);
}

void utrace_read_types(utrace_file *file, utrace_types *types)
{
    walk_file(&(walk){.file = file, .types = types}, UTRACE_FIRST_THREAD);
}

void utrace_read_events(utrace_file *file, utrace_types *types, utrace_receiver *receive, void *context)
{
    walk_file(&(walk){.file = file, .types = types, .receive = receive, .context = context}, UTRACE_SYNC);
}
