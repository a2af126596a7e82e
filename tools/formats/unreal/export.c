/* Writes zones as the CPU scopes of a .utrace file: protocol 7, EventBatchV3, a cycle to a nanosecond. */
#include "tools/base/memory.h"
#include "tools/base/message.h"
#include "tools/base/names.h"
#include "tools/formats/common/common.h"
#include "wire.h"

#include <lz4.h>
#include <stdlib.h>
#include <tprof/narrow.h>

/* Readers take a time for a difference only if it is less than the cycle before it. This start keeps every
 * gap of up to 11 days so, and no cycle is 0. */
#define START_CYCLE UINT64_C(1000000000000000)
#define CYCLES_PER_SECOND 1000000000

enum {
    USUAL_PAYLOAD = 4000,
    LONGEST_NAME = 65000, /* with the next, so that their event fits in a packet */
    LONGEST_FILE = 500,
    LONGEST_RECORD = 20,
    MOST_THREADS = UTRACE_SYNC - UTRACE_FIRST_THREAD,
    ENDIAN_MARK = 0x524d
};

enum uid { NEW_TRACE = UTRACE_FIRST_UID, THREAD_INFO, EVENT_SPEC, EVENT_BATCH };

enum { MOST_FIELDS = 4, WITH_TEXT = UTRACE_IS_IMPORTANT | UTRACE_MAY_HAVE_AUX | UTRACE_NO_SERIAL };

/* The indexes of the fields that are arrays. */
enum { THREAD_NAME_FIELD = 3, SPEC_NAME_FIELD = 1, SPEC_FILE_FIELD = 2, BATCH_DATA_FIELD = 0 };

/* In the order of their uids. */
static const struct declaration {
    const char *logger, *event;
    unsigned flags;
    size_t field_count;
    struct field {
        const char *name;
        unsigned type;
    } fields[MOST_FIELDS];
} declarations[] = {
    {"$Trace",
     "NewTrace",
     UTRACE_IS_IMPORTANT | UTRACE_NO_SERIAL,
     4,
     {{"StartCycle", UTRACE_U64},
      {"CycleFrequency", UTRACE_U64},
      {"Endian", UTRACE_U16},
      {"PointerSize", UTRACE_U8}}},
    {"$Trace",
     "ThreadInfo",
     WITH_TEXT,
     4,
     {{"ThreadId", UTRACE_U32}, {"SystemId", UTRACE_U32}, {"SortHint", UTRACE_I32}, {"Name", UTRACE_STRING}}},
    {"CpuProfiler",
     "EventSpec",
     WITH_TEXT,
     4,
     {{"Id", UTRACE_U32}, {"Name", UTRACE_STRING}, {"File", UTRACE_STRING}, {"Line", UTRACE_U32}}},
    {"CpuProfiler", "EventBatchV3", UTRACE_MAY_HAVE_AUX | UTRACE_NO_SERIAL, 1, {{"Data", UTRACE_ARRAY}}},
};

typedef struct spec_map {
    uint32_t *ids; /* 0 until the spec is written */
    size_t count, capacity;
} spec_map;

typedef struct writer {
    output *out; /* NULL until the file has begun */
    const capture *whole;
    spec_map by_name, by_site;
    uint32_t spec_count;
    output important; /* records that must go out before the next batch */
    output scratch;
} writer;

typedef struct thread_writer {
    const capture_thread *thread;
    bool is_announced; /* under its latest name */
    uint64_t last_cycle;
    output batch;
} thread_writer;

/* Empties `payload`. */
static void write_packet(output *out, unsigned stream, output *payload)
{
    enum { EXTRA = UTRACE_COMPRESSED_HEADER - UTRACE_PACKET_HEADER };
    static char packed[UINT16_MAX];
    int size = (int)payload->used;
    int packed_size = size > EXTRA ? LZ4_compress_default(payload->buffer, packed, size, size - EXTRA) : 0;
    if (packed_size > 0) {
        output_number(out, UTRACE_COMPRESSED_HEADER + (size_t)packed_size, 2);
        output_number(out, stream | UTRACE_IS_COMPRESSED, 2);
        output_number(out, payload->used, 2);
        output_bytes(out, packed, (size_t)packed_size);
    } else {
        output_number(out, UTRACE_PACKET_HEADER + payload->used, 2);
        output_number(out, stream, 2);
        output_bytes(out, payload->buffer, payload->used);
    }
    payload->used = 0;
}

static void flush_important(writer *file)
{
    if (file->important.used > 0)
        write_packet(file->out, UTRACE_IMPORTANT, &file->important);
}

/* Makes a record of what is in `scratch`, and empties that. */
static void add_record(writer *file, unsigned uid)
{
    output_number(&file->important, uid, 2);
    output_number(&file->important, file->scratch.used, 2);
    output_bytes(&file->important, file->scratch.buffer, file->scratch.used);
    file->scratch.used = 0;
}

/* In a thread's stream, markers are shifted by a bit. An empty name gets a block too, as some readers require
 * one. */
static void output_array(output *out, size_t field, unsigned shift, const void *bytes, size_t size)
{
    output_number(
        out, (unsigned)UTRACE_AUX << shift | field << UTRACE_AUX_FIELD_SHIFT | size << UTRACE_AUX_SIZE_SHIFT,
        UTRACE_AUX_HEADER);
    output_bytes(out, bytes, size);
}

static void add_name(writer *file, size_t field, const uint8_t *name, size_t size)
{
    if (size > LONGEST_NAME) {
        count_loss("names cut to 65000 bytes", 1);
        size = tprof_cut_between_characters(name, LONGEST_NAME);
    }
    output_array(&file->scratch, field, 0, name, size);
}

static void add_record_with_text(writer *file, enum uid uid)
{
    output_number(&file->scratch, UTRACE_AUX_END, 1);
    if (file->important.used + file->scratch.used > USUAL_PAYLOAD)
        flush_important(file);
    add_record(file, uid);
}

static void output_declaration(output *out, size_t uid, const struct declaration *type)
{
    output_number(out, uid, 2);
    output_number(out, type->field_count, 1);
    output_number(out, type->flags, 1);
    output_number(out, strlen(type->logger), 1);
    output_number(out, strlen(type->event), 1);
    for (size_t i = 0, offset = 0; i < type->field_count; i++) {
        struct field field = type->fields[i];
        size_t size = field.type & UTRACE_ARRAY ? 0 : (size_t)1 << (field.type & UTRACE_SIZE_BITS);
        output_number(out, 0, 2); /* the regular family */
        output_number(out, offset, 2);
        output_number(out, size, 2);
        output_number(out, field.type, 1);
        output_number(out, strlen(field.name), 1);
        offset += size;
    }
    output_text(out, type->logger);
    output_text(out, type->event);
    for (size_t i = 0; i < type->field_count; i++)
        output_text(out, type->fields[i].name);
}

static writer *begun(const export_job *job)
{
    /* Four bytes of metadata, which say that there is no control port. */
    static const uint8_t header[] = {4, 0, 2, 0, 0, 0, UTRACE_PACKETS_WITH_SYNC, UTRACE_NEWEST_PROTOCOL};
    writer *file = job->state;
    if (file->out != NULL)
        return file;
    file->out = job->out;
    output_text(file->out, UTRACE_SIGNATURE);
    output_bytes(file->out, header, sizeof header);
    for (size_t i = 0; i < COUNT_OF(declarations); i++) {
        output_declaration(&file->scratch, UTRACE_FIRST_UID + i, &declarations[i]);
        add_record(file, UTRACE_DECLARATION_UID);
    }
    write_packet(file->out, UTRACE_DECLARATIONS, &file->important);
    output_number(&file->scratch, START_CYCLE, 8);
    output_number(&file->scratch, CYCLES_PER_SECOND, 8);
    output_number(&file->scratch, ENDIAN_MARK, 2);
    output_number(&file->scratch, sizeof(uint64_t), 1);
    add_record(file, NEW_TRACE);
    return file;
}

static void add_thread_info(writer *file, const capture_thread *thread)
{
    bool is_too_wide = thread->os_id > UINT32_MAX;
    count_loss("thread IDs of over 32 bits left out", is_too_wide);
    output_number(&file->scratch, UTRACE_FIRST_THREAD + thread->index, 4);
    output_number(&file->scratch, is_too_wide ? 0 : thread->os_id, 4);
    output_number(&file->scratch, thread->index, 4);
    add_name(file, THREAD_NAME_FIELD, thread->name, thread->name_size);
    add_record_with_text(file, THREAD_INFO);
}

static void write_batch(writer *file, thread_writer *own)
{
    if (!own->is_announced)
        add_thread_info(file, own->thread);
    own->is_announced = true;
    if (own->batch.used == 0)
        return;
    flush_important(file);
    output_number(&file->scratch, EVENT_BATCH << 1 | 1, 2);
    output_array(&file->scratch, BATCH_DATA_FIELD, 1, own->batch.buffer, own->batch.used);
    output_number(&file->scratch, UTRACE_AUX_END << 1, 1);
    write_packet(file->out, UTRACE_FIRST_THREAD + own->thread->index, &file->scratch);
    own->batch.used = 0;
}

static char *put_varint(char *at, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *at++ = (char)(number | 0x80);
    *at++ = (char)number;
    return at;
}

static uint32_t add_spec(writer *file, const capture_event *start)
{
    name_site site = start->site != NO_SITE ? capture_site_of(file->whole, start->site) : (name_site){0};
    name_text name = name_of(file->whole->names, start->name), path = name_of(file->whole->names, site.file);
    output_number(&file->scratch, ++file->spec_count, 4);
    output_number(&file->scratch, site.line, 4);
    add_name(file, SPEC_NAME_FIELD, name.bytes, name.size);
    uint32_t excess = path.size > LONGEST_FILE ? path.size - LONGEST_FILE : 0;
    count_loss("source files cut to their last 500 bytes", excess > 0);
    output_array(&file->scratch, SPEC_FILE_FIELD, 0, path.bytes + excess, path.size - excess);
    add_record_with_text(file, EVENT_SPEC);
    return file->spec_count;
}

static uint64_t spec_of(writer *file, const capture_event *start)
{
    spec_map *map = start->site != NO_SITE ? &file->by_site : &file->by_name;
    size_t key = start->site != NO_SITE ? start->site : start->name;
    EXTEND(map->ids, map->count, map->capacity, key + 1);
    if (map->ids[key] == 0)
        map->ids[key] = add_spec(file, start);
    return map->ids[key];
}

/* A batch opens with an absolute time, so a gap too long for a difference starts a new one. */
static void add_edge(writer *file, thread_writer *own, const capture_event *event)
{
    count_if_unfinished(event);
    uint64_t cycle = START_CYCLE + event->time;
    if (cycle > UTRACE_MAX_CYCLE) {
        count_loss("times cut to 146 years", 1);
        cycle = UTRACE_MAX_CYCLE;
    }
    if (own->batch.used >= USUAL_PAYLOAD || cycle - own->last_cycle >= own->last_cycle)
        write_batch(file, own);
    uint64_t time = own->batch.used == 0 ? cycle : cycle - own->last_cycle;
    own->last_cycle = cycle;
    bool enters = event->kind == EVENT_ZONE_START;
    char *at = put_varint(output_reserve(&own->batch, LONGEST_RECORD), time << 2 | enters);
    output_commit(&own->batch, enters ? put_varint(at, spec_of(file, event) << 1) : at);
}

static void receive(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    if (thread->index >= MOST_THREADS) {
        message("a .utrace file holds threads 0 to %d, and the capture has thread %u", MOST_THREADS - 1,
                thread->index);
        export_refuse(whole, EXIT_AT_FAULT);
        return;
    }
    writer *file = begun(whole->context);
    thread_writer *own = thread->state = thread->state != NULL ? thread->state : allocate(1, sizeof *own);
    own->thread = thread;
    file->whole = whole;
    for (const capture_event *event = events; event < events + count; event++) {
        if (event->kind == EVENT_ZONE_START || event->kind == EVENT_ZONE_END)
            add_edge(file, own, event);
        else if (event->kind == EVENT_THREAD_NAME)
            own->is_announced = false;
    }
}

static void finish(capture *whole)
{
    const export_job *job = whole->context;
    writer *file = job->is_discarded ? job->state : begun(job);
    for (size_t i = 0; i < whole->thread_count; i++) {
        thread_writer *own = whole->threads[i] != NULL ? whole->threads[i]->state : NULL;
        if (own == NULL)
            continue;
        if (!job->is_discarded)
            write_batch(file, own);
        free(own->batch.buffer);
        free(own);
    }
    if (!job->is_discarded)
        flush_important(file);
    free(file->by_name.ids);
    free(file->by_site.ids);
    free(file->important.buffer);
    free(file->scratch.buffer);
}

const export_format utrace_export = {.name = "utrace",
                                     .is_binary = true,
                                     .keeps_names = true,
                                     .leaves_out = LEAVES_OUT_ALL_BUT_ZONES,
                                     .state_size = sizeof(writer),
                                     .receive = receive,
                                     .finish = finish};
