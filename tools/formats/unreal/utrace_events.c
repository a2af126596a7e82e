#include "utrace_events.h"

#include "tools/base/memory.h"
#include "tools/formats/common/little_endian.h"

#include <stdlib.h>

enum { MOST_HELD_BYTES = 64 << 20, RECORD_HEADER = 4, SERIAL_SIZE = 3 };

/* What a `take_` function answers in place of the size that it took. */
#define INCOMPLETE 0
#define BROKEN SIZE_MAX

typedef struct stream {
    output held;     /* the start of an event that goes on in a later packet */
    size_t measured; /* how much of that is known to be whole aux blocks, or 0 */
    uint64_t offset; /* of the packet in which the next event starts */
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
    output joined;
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

/* Moves `*at` past whole aux blocks. Markers are uids, which a thread's stream shifts by one bit. */
static size_t measure_aux(const walk *pass, const uint8_t *bytes, size_t size, size_t *at)
{
    unsigned shift = pass->file->stream >= UTRACE_FIRST_THREAD;
    for (; *at < size; *at += UTRACE_AUX_HEADER + aux_size(bytes + *at)) {
        if (bytes[*at] == UTRACE_AUX_END << shift)
            return *at + 1;
        if (bytes[*at] != UTRACE_AUX << shift)
            return fail(pass, "an event's arrays have no proper end");
        if (size - *at < UTRACE_AUX_HEADER || size - *at - UTRACE_AUX_HEADER < aux_size(bytes + *at))
            break;
    }
    return INCOMPLETE;
}

static void join_field(output *joined, utrace_field field, const uint8_t *block, const uint8_t *end)
{
    for (; block < end && field.is_declared; block += UTRACE_AUX_HEADER + aux_size(block))
        if ((block[1] & 0x1f) == field.index)
            output_bytes(joined, block + UTRACE_AUX_HEADER, aux_size(block));
}

static utrace_event event_of(const walk *pass, utrace_role role)
{
    static const uint8_t no_data[NAME_PADDING];
    return (utrace_event){role, pass->file->stream, current(pass)->offset, .data = no_data};
}

/* `aux_end` is where the last aux block ends. */
static void deliver(walk *pass, const utrace_type *type, const uint8_t *fields, const uint8_t *aux_end)
{
    utrace_event event = event_of(pass, type->role);
    for (size_t i = 0; i < UTRACE_NUMBERS; i++)
        event.numbers[i] = load_number(fields + type->numbers[i].offset, type->numbers[i].size);
    pass->joined.used = 0;
    for (size_t i = 0; i < UTRACE_DATA_FIELDS && pass->joined.used == 0; i++) {
        join_field(&pass->joined, type->data[i], fields + type->fixed_size, aux_end);
        event.is_utf16 = (type->data[i].type & UTRACE_SIZE_BITS) == UTRACE_U16;
    }
    if (type->role == ROLE_CPU_SCOPE) {
        name_text name = name_of(&pass->types->texts, type->name);
        event.data = name.bytes;
        event.size = name.size;
    } else if (pass->joined.used > 0) {
        event.data = (const uint8_t *)pass->joined.buffer;
        event.size = pass->joined.used;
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
    size_t end = type->flags & UTRACE_MAY_HAVE_AUX ? measure_aux(pass, bytes, size, &at) : size;
    if (at > size || (end == INCOMPLETE && at < size))
        fail(pass, "an event is larger than its record");
    else if (end != BROKEN)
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

static size_t take_event(walk *pass, const uint8_t *bytes, size_t size)
{
    size_t uid_size = 1 + (bytes[0] & 1U);
    if (size < uid_size)
        return INCOMPLETE;
    size_t uid = load_number(bytes, uid_size) >> 1;
    const utrace_type *type = utrace_type_of(pass->types, uid);
    if (type == NULL)
        return take_built_in(pass, uid, bytes, size, uid_size);
    size_t fields_at = uid_size + (type->flags & UTRACE_NO_SERIAL ? 0 : SERIAL_SIZE);
    size_t end = fields_at + type->fixed_size, at = end;
    if (size < end)
        return INCOMPLETE;
    if (type->flags & UTRACE_MAY_HAVE_AUX) {
        stream *events = current(pass);
        at = events->measured > 0 ? events->measured : at;
        end = measure_aux(pass, bytes, size, &at);
        events->measured = end == INCOMPLETE ? at : 0;
    }
    if (end != INCOMPLETE && end != BROKEN)
        deliver(pass, type, bytes + fields_at, bytes + at);
    return end;
}

/* Returns the size of the whole events. */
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
    pass->held_bytes -= events->held.used;
    if (events->held.used == 0) {
        events->offset = pass->file->offset;
    } else {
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
    if (pass->held_bytes + events->held.used > MOST_HELD_BYTES) {
        fail(pass, "unfinished events pass the limit of 64 MiB");
        events->is_broken = true;
    }
    if (events->is_broken) {
        free(events->held.buffer);
        events->held = (output){0};
    }
    pass->held_bytes += events->held.used;
}

static void walk_file(walk *pass, unsigned stream_limit)
{
    utrace_file *file = pass->file;
    utrace_rewind(file);
    while (!file->from->whole->is_stopped && utrace_next_packet(file)) {
        if (file->stream >= stream_limit)
            continue;
        RESERVE(pass->streams, pass->stream_capacity, file->stream + 1);
        while (pass->stream_count <= file->stream)
            pass->streams[pass->stream_count++] = (stream){0};
        if (!current(pass)->is_broken)
            take_packet(pass, current(pass));
    }
    for (size_t i = 0; i < pass->stream_count; i++) {
        if (pass->streams[i].held.used > 0 && !file->from->whole->is_stopped)
            source_fault(file->from, pass->streams[i].offset, "stream %zu: the file ends inside an event", i);
        free(pass->streams[i].held.buffer);
    }
    free(pass->streams);
    free(pass->joined.buffer);
}

void utrace_read_types(utrace_file *file, utrace_types *types)
{
    walk_file(&(walk){.file = file, .types = types}, UTRACE_FIRST_THREAD);
}

void utrace_read_events(utrace_file *file, utrace_types *types, utrace_receiver *receive, void *context)
{
    walk_file(&(walk){.file = file, .types = types, .receive = receive, .context = context}, UTRACE_SYNC);
}
