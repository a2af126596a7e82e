/* Version 2's families that cross the sizes at which buffers and counters give out. Most make requests, which
 * the reference writer turns into a file in events2 mode. */
#include "conformance/cases/cases.h"
#include "conformance/cases/plan.h"

#include "conformance/generator/v1/author.h"
#include "conformance/generator/v2/generator.h"

#include <inttypes.h>
#include <tprof/encoder2.h>

static const char plain_header[] = "header\t\t0\t0\t0\t0\n";

static void finish(order *wanted)
{
    output_text(wanted->input, "end\n");
    if (wanted->mode == MODE_WRITE2)
        return;
    output requests = *wanted->input;
    *wanted->input = (output){0};
    reference_output(MODE_WRITE2, view_of(&requests), wanted->input);
    free(requests.buffer);
}

/* A field of that many bytes, which `number` sets apart from others at its very end. */
static void add_text(output *out, size_t size, size_t number)
{
    output_text(out, "\t");
    if (size < 2)
        return;
    memset(output_reserve(out, 2 * size), '6', 2 * size);
    out->used += 2 * (size - 2);
    output_format(out, "%04zx", number % (1 << 16));
}

/* Of thread 0, with `number` as its time. */
static void add_named(output *out, const char *kind, size_t number, size_t name_size, size_t file_size)
{
    output_format(out, "0\t%zu\t%s", number, kind);
    add_text(out, name_size, number);
    add_text(out, file_size, number);
    output_text(out, "\t0\n");
}

static void make_many(order *wanted)
{
    output_text(wanted->input, plain_header);
    for (size_t i = 0; i < 2 * PAST_16_BITS; i++) {
        size_t number = i % PAST_16_BITS, thread = wanted->number == 0 ? 0 : number * 65521 % UINT32_MAX;
        if (wanted->number == 0 || i < PAST_16_BITS)
            output_format(wanted->input, "%zu\t%zu\tzone_start\t61\t\t%zu\n", thread, i,
                          wanted->number == 0 ? number + 1 : 0);
        if (wanted->number == 0 || i >= PAST_16_BITS)
            output_format(wanted->input, "%zu\t%zu\tzone_end\n", thread, i);
    }
    finish(wanted);
}

/* The first case has the longest restating there is. In both, chunks end on the way down and on the way up.
 */
static void make_deep(order *wanted)
{
    size_t depth = wanted->number == 0 ? TPROF2_MAX_RESTATED + 6 : PAST_16_BITS;
    output_text(wanted->input, plain_header);
    for (size_t i = 0; i < depth; i++)
        add_named(wanted->input, "zone_start", i, wanted->number == 0 ? TPROF_MAX_NAME : 2, 0);
    for (size_t i = 0; i < depth; i++) {
        uint64_t leaps = i < 8 ? i + 1 : 9;
        output_format(wanted->input, "0\t%" PRIu64 "\tzone_end\n", leaps * (TPROF_MAX_GAP + depth) + i);
    }
    finish(wanted);
}

static void make_million(order *wanted)
{
    static const char zone[] = "0\t7\tzone_start\t61\t\t1\n0\t7\tzone_end\n";
    output_text(wanted->input, plain_header);
    for (size_t i = 0; i < PAST_20_BITS / 2; i++)
        output_bytes(wanted->input, zone, sizeof zone - 1);
    finish(wanted);
}

/* Between them, the sites are more than one chunk holds, and so are the marks. */
static void make_long_texts(order *wanted)
{
    output *out = wanted->input;
    output_text(out, "header");
    add_text(out, wanted->number == 0 ? TPROF2_MAX_TEXT : 0, 0);
    output_text(out, "\t0\t0\t0\t0\n");
    if (wanted->number == 0) {
        add_named(out, "zone_start", 1, TPROF2_MAX_TEXT, TPROF2_MAX_TEXT);
        add_named(out, "thread_name", 2, TPROF2_MAX_TEXT, 0);
        add_named(out, "mark", 3, 0, TPROF2_MAX_TEXT);
        add_named(out, "mark", 4, TPROF2_MAX_MARK + 1, 0);
    }
    for (size_t i = 0; wanted->number == 1 && i <= TPROF2_MAX_BODY / TPROF2_MAX_MARK; i++)
        add_named(out, "mark", i, TPROF2_MAX_MARK, 0);
    finish(wanted);
}

/* The process's name, an event's name, or its file. */
static void make_too_long(order *wanted)
{
    size_t sizes[3] = {0};
    sizes[wanted->number] = TPROF2_MAX_TEXT + 1;
    output_text(wanted->input, "header");
    add_text(wanted->input, sizes[0], 0);
    output_text(wanted->input, "\t0\t0\t0\t0\n0\t1\theartbeat\n");
    add_named(wanted->input, "mark", 2, sizes[1], sizes[2]);
    finish(wanted);
}

static void start_file(output *out)
{
    out->used = tprof2_encode_start(output_reserve(out, FILE2_ROOM), FILE2_ROOM, &(tprof2_header){0},
                                    tprof2_fast_checksum);
}

/* Returns its body, which is zeroed. */
static uint8_t *add_chunk(output *out, uint32_t kind, size_t body_size)
{
    size_t size = TPROF2_CHUNK_HEADER_SIZE + body_size + TPROF2_CHECKSUM_SIZE;
    uint8_t *chunk = memset(output_reserve(out, size), 0, size);
    store_u32(chunk, kind);
    store_u32(chunk + 4, (uint32_t)body_size);
    out->used += size;
    return chunk + TPROF2_CHUNK_HEADER_SIZE;
}

static void end_file(output *out, uint64_t chunk_count)
{
    char *room = output_reserve(out, FILE2_ROOM);
    out->used += tprof2_encode_end(room, FILE2_ROOM, chunk_count, tprof2_fast_checksum);
    mend_checksums2((uint8_t *)out->buffer, out->used);
}

static uint8_t *put_counted(uint8_t *at, uint64_t number, unsigned count)
{
    *at = (uint8_t)count;
    return put_groups(at + 1, number, count);
}

/* Zeros are the opening of thread 0, with no zone open and no name. */
enum { PLAIN_OPENING_SIZE = 4 + 4 + 8 + 8 + 2 };

/* A body of the greatest size or one byte more, of an unknown kind or full of marks. */
static void make_full_chunk(order *wanted)
{
    enum { MARK_SIZE = 1 << 16, MARK_HEAD_SIZE = 6, UNKNOWN_KIND = 0x65726f6d };
    size_t size = TPROF2_MAX_BODY + wanted->number / 2;
    start_file(wanted->input);
    uint8_t *body = add_chunk(wanted->input, wanted->number % 2 == 0 ? TPROF2_EVTS : UNKNOWN_KIND, size);
    for (size_t at = PLAIN_OPENING_SIZE; at < size; at += MARK_SIZE) {
        body[at] = TPROF2_MARK;
        put_counted(body + at + 2, (size - at < MARK_SIZE ? size - at : MARK_SIZE) - MARK_HEAD_SIZE, 3);
    }
    size_t covered = TPROF2_CHUNK_HEADER_SIZE + size;
    /* The reference takes no chunk above the limit, so end_file cannot mend this one. */
    store_u32(body + size, tprof2_fast_checksum(body - TPROF2_CHUNK_HEADER_SIZE, covered));
    end_file(wanted->input, 2);
}

/* The process's name, a site's name or its file is one byte too long, and all there. */
static void make_too_long_in_file(order *wanted)
{
    enum { SIZE = TPROF2_MAX_TEXT + 1, OTHER_FIELDS_SIZE = 8 };
    static const size_t places[] = {4, 2, 3};
    output *out = wanted->input;
    bool is_head = wanted->number == 0;
    start_file(out);
    out->used = is_head ? TPROF2_SIGNATURE_SIZE : out->used;
    uint8_t *body = add_chunk(out, is_head ? TPROF2_HEAD : TPROF2_SITE, SIZE + OTHER_FIELDS_SIZE);
    put_counted(body, 1, !is_head);
    put_counted(body + places[wanted->number], SIZE, 3);
    end_file(out, is_head ? 1 : 2);
}

/* The last site of each chunk has its own number as its line, and is used. Zeros make the others. */
static void make_sites(order *wanted)
{
    static const uint32_t last_sites[] = {127, 128, 255, 256, 16383, 16384, 65535, 65536, 65537, 1 << 18};
    enum { GROUPS = 4, NUMBER_SIZE = 1 + GROUPS, EMPTY_SITE_SIZE = 3 };
    start_file(wanted->input);
    for (size_t i = 0, first = 1; i < COUNT_OF(last_sites); first = last_sites[i++] + 1) {
        size_t size = NUMBER_SIZE + (last_sites[i] + 1 - first) * EMPTY_SITE_SIZE + GROUPS;
        uint8_t *body = add_chunk(wanted->input, TPROF2_SITE, size);
        put_counted(body, first, GROUPS);
        put_counted(body + size - NUMBER_SIZE, last_sites[i], GROUPS);
    }
    uint8_t events[COUNT_OF(last_sites) * NUMBER_SIZE], *end = events;
    for (size_t i = 0; i < COUNT_OF(last_sites); i++) /* a short ZoneStart's ID is its count of groups */
        end = put_counted(end, last_sites[i], groups_for(last_sites[i]));
    size_t size = (size_t)(end - events);
    memcpy(add_chunk(wanted->input, TPROF2_EVTS, PLAIN_OPENING_SIZE + size) + PLAIN_OPENING_SIZE, events,
           size);
    end_file(wanted->input, 2 + COUNT_OF(last_sites));
}

const family *large_families2(void)
{
    static const family families[] = {
        {"many", make_many, IN_VERSION2, 2, "Over 65,536 sites, or threads, and as many chunks.", "EVENT-9"},
        {"deep", make_deep, IN_VERSION2, 2,
         "Zones nest over 1,024 deep with the longest names, and over 65,536 deep.", "EVENT-9"},
        {"long-texts", make_long_texts, IN_VERSION2, 2,
         "The longest texts, and more of them than one chunk holds.", "FIELD-6"},
        {"too-long", make_too_long, IN_WRITE2, 3, "A text is one byte too long: refuse, or repair properly.",
         NULL},
        {"overlong-text", make_too_long_in_file, IN_EVENTS2, 3,
         "A text is one byte too long, and all its bytes are there.", NULL},
        {"full-chunk", make_full_chunk, IN_EVENTS2, 4, "A body of the greatest size, or of one byte more.",
         "CHUNK-2"},
        {"sites", make_sites, IN_EVENTS2, 1, "Site numbers on each side of every length, up to 2^18.",
         "EVENT-9"},
        {"million", make_million, IN_VERSION2, 1, "Over 2^20 events.", "EVENT-9"},
        {0}};
    return families;
}
