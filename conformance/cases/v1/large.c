/* The families that cross the sizes at which buffers and counters give out. Each makes a stream, which
 * becomes requests in write mode. */
#include "conformance/cases/cases.h"
#include "conformance/cases/plan.h"

#include "conformance/generator/v1/author.h"

#include <tprof/framing.h>
#include <tprof/zones.h>

#include <stdlib.h>

enum { PAGE = 4096 };

typedef struct builder {
    order *wanted;
    uint64_t time;
} builder;

static size_t size_of(const builder *self)
{
    return self->wanted->input->used;
}

static void add(builder *self, tprof_event event)
{
    output *out = self->wanted->input;
    event.time = self->time += event.gap;
    output_commit(out, (char *)put_event((uint8_t *)output_reserve(out, STEP_ROOM), &event));
}

static void add_plain(builder *self, tprof_event_id id, uint64_t gap)
{
    add(self, (tprof_event){.id = id, .gap = gap});
}

static void add_text(builder *self, const void *text, size_t size)
{
    add(self, (tprof_event){.id = TPROF_INFO, .text = text, .text_size = size});
}

/* Names of three bytes or more all differ, for the first two million numbers. */
static void add_info(builder *self, size_t number, size_t size)
{
    uint8_t name[TPROF_MAX_NAME];
    memset(name, 'a' + (int)(number % 26), size);
    for (size_t i = 0; i < size && i < 3; i++)
        name[size - 1 - i] = (uint8_t)(0x80 | number >> 7 * i);
    add_text(self, name, size);
}

static void add_start(builder *self, size_t number, size_t name_size, uint64_t gap)
{
    add_plain(self, TPROF_ZONE_START, gap);
    add_info(self, number, name_size);
}

static void add_value(builder *self, uint64_t gap)
{
    choices *source = &self->wanted->source;
    tprof_type type = (tprof_type)(TPROF_INT + choose_below(source, 3));
    add(self, (tprof_event){.id = TPROF_VARIABLE,
                            .gap = gap,
                            .type = type,
                            .bits = (uint32_t)choose_below(source, UINT64_C(1) << 32)});
}

static void add_variable(builder *self, uint64_t gap)
{
    add_value(self, gap);
    add_text(self, "v", 1);
}

/* Adds zones with long names until the stream has exactly `size` bytes: at least 5 more than now. */
static void fill_to(builder *self, size_t size)
{
    enum { ZONE_OVERHEAD = 4 };
    for (size_t left; (left = size - size_of(self)) > 0;) {
        size_t name_size = left - ZONE_OVERHEAD;
        if (name_size > TPROF_MAX_NAME)
            name_size = name_size > 2 * TPROF_MAX_NAME ? TPROF_MAX_NAME - left % 7 : name_size / 2;
        add_start(self, left, name_size, 0);
        add_plain(self, TPROF_ZONE_END, 0);
    }
}

/* Every kind of event, in EVERY_KIND_SIZE bytes. */
#define EVERY_KIND_SIZE 32
static void add_every_kind(builder *self)
{
    add_start(self, size_of(self), 3, 300);
    add_variable(self, 20);
    add_plain(self, TPROF_CHECKPOINT, 0);
    add_plain(self, TPROF_ZONE_END, 20000);
}

static void finish(const builder *self)
{
    output *input = self->wanted->input;
    output stream = *input;
    if (self->wanted->mode == MODE_WRITE) {
        *input = (output){0};
        reference_output(MODE_EVENTS, view_of(&stream), input);
        free(stream.buffer);
    } else if (self->wanted->mode == MODE_THREADS) {
        uint8_t *start = (uint8_t *)output_reserve(input, TPROF_CHUNK_HEADER_SIZE) - stream.used;
        memmove(start + TPROF_CHUNK_HEADER_SIZE, start, stream.used);
        tprof_write_chunk_header(start, 0, (uint32_t)stream.used);
        input->used += TPROF_CHUNK_HEADER_SIZE;
    }
}

static void make_many(order *wanted)
{
    builder self = {wanted, 0};
    add_start(&self, 0, 4, 1);
    for (size_t i = 0; i < PAST_16_BITS; i++) {
        add_start(&self, i, 3, i % 3);
        add_variable(&self, i % 2);
        add_plain(&self, TPROF_CHECKPOINT, 0);
        add_plain(&self, TPROF_ZONE_END, i % 200);
    }
    add_start(&self, 1, 1, 1);
    add_every_kind(&self);
    finish(&self);
}

static void add_random_name(builder *self, size_t size)
{
    uint8_t name[TPROF_MAX_NAME];
    for (size_t i = 0; i < size; i++)
        name[i] = (uint8_t)(1 + choose_below(&self->wanted->source, 255));
    add_text(self, name, size);
}

static void make_million(order *wanted)
{
    enum { COLLIDING_NAMES = 1 << 18 }; /* any hash of 32 bits can expect eight pairs to collide */
    builder self = {wanted, 0};
    size_t count = wanted->mode == MODE_ZONES || wanted->mode == MODE_VARS ? PAST_20_BITS : PAST_20_BITS / 3;
    for (size_t i = 0; i < count; i++) {
        if (wanted->mode == MODE_VARS)
            add_value(&self, 0);
        else
            add_plain(&self, TPROF_ZONE_START, 0);
        add_random_name(&self, i < COLLIDING_NAMES ? 6 : 1);
        if (wanted->mode != MODE_VARS)
            add_plain(&self, TPROF_ZONE_END, 0);
    }
    finish(&self);
}

static void make_deep(order *wanted)
{
    static const size_t depths[] = {TPROF_REQUIRED_DEPTH, 1030, PAST_16_BITS};
    builder self = {wanted, 0};
    size_t depth = depths[wanted->number];
    for (size_t i = 0; i < depth; i++)
        add_start(&self, i, depth == TPROF_REQUIRED_DEPTH ? TPROF_MAX_NAME : 1, i % 2);
    add_variable(&self, 1);
    for (size_t i = 0; i < depth; i++)
        add_plain(&self, TPROF_ZONE_END, i % 2);
    add_every_kind(&self);
    finish(&self);
}

static void make_sixteen_mebibytes(order *wanted)
{
    builder self = {wanted, 0};
    add_start(&self, 0, 9, 1);
    add_every_kind(&self);
    fill_to(&self, 1 << 24);
    add_every_kind(&self);
    finish(&self);
}

/* Each multiple of 4 KiB, and of 64 KiB, falls at another place in the run of events that spans it. */
static void make_straddle(order *wanted)
{
    builder self = {wanted, 0};
    for (size_t pages = 1; pages <= 16 * EVERY_KIND_SIZE; pages++) {
        fill_to(&self, pages * PAGE - (pages / 16 + pages % 16 * 2) % EVERY_KIND_SIZE);
        add_every_kind(&self);
    }
    finish(&self);
}

/* Ends at a power of two; or goes on there with one event, a cut one, or a zero tail. */
static void make_edge(order *wanted)
{
    static const uint8_t size_bits[] = {9, 10, 12, 13, 16, 20};
    static const uint8_t last_bytes[] = {TPROF_ZONE_START, 1 << TPROF_ID_BITS | TPROF_ZONE_START, 0};
    builder self = {wanted, 0};
    add_every_kind(&self);
    fill_to(&self, (size_t)1 << size_bits[wanted->number / 4]);
    if (wanted->number % 4 > 0)
        output_bytes(wanted->input, &last_bytes[wanted->number % 4 - 1], 1);
}

static void make_zeros(order *wanted)
{
    builder self = {wanted, 0};
    add_every_kind(&self);
    memset(output_reserve(wanted->input, PAST_20_BITS), 0, PAST_20_BITS);
    wanted->input->used += PAST_20_BITS;
    if (wanted->number > 0)
        add_every_kind(&self);
}

static void make_runs(order *wanted)
{
    builder self = {wanted, 0};
    for (size_t i = 0; i < PAST_16_BITS; i++)
        add_plain(&self, TPROF_ZONE_END, 0);
    add_every_kind(&self);
    add_start(&self, 0, 1, 1);
    for (size_t i = 0; i < PAST_16_BITS; i++)
        add_info(&self, i, i % 2);
    /* The largest event there is, at every alignment. */
    for (size_t i = 0; i < 600; i++) {
        uint8_t name[TPROF_MAX_NAME] = {1, (uint8_t)i};
        add_plain(&self, i % 2 ? TPROF_ZONE_END : TPROF_ZONE_START, i % 3);
        add(&self, (tprof_event){.id = TPROF_INFO,
                                 .gap_groups = TPROF_MAX_GAP_GROUPS,
                                 .text = name,
                                 .text_size = sizeof name});
    }
}

/* Each power of two and its neighbours, as the gap of each kind of event and as a value of each type. */
static void add_numbers(builder *self)
{
    for (unsigned step = 0; step < 3 * 50; step++) {
        uint64_t number = (UINT64_C(1) << step / 3) + step % 3 - 1;
        uint64_t gap = number <= TPROF_MAX_GAP ? number : 0;
        add_start(self, step, 1, gap);
        for (unsigned form = 0; form < 6; form++) {
            add(self, (tprof_event){.id = TPROF_VARIABLE,
                                    .gap = form == 0 ? gap : 0,
                                    .type = (tprof_type)(TPROF_INT + form / 2),
                                    .bits = (uint32_t)(form % 2 ? ~number : number)});
            add_text(self, "v", 1);
        }
        add_plain(self, TPROF_ZONE_END, gap);
        add_plain(self, TPROF_CHECKPOINT, 0);
    }
}

/* Each length of name, and each byte first, last and alone in one. The second case names variables so. */
static void make_sweep(order *wanted)
{
    builder self = {wanted, 0};
    for (size_t step = 0; step < 2 * TPROF_MAX_NAME; step++) {
        uint8_t name[TPROF_MAX_NAME];
        size_t byte = 1 + step / 2, size = step % 2 ? byte : 1;
        memset(name, 'n', size);
        name[0] = name[size - 1] = (uint8_t)byte;
        add(&self,
            (tprof_event){.id = wanted->number > 0 ? TPROF_VARIABLE : TPROF_ZONE_START, .type = TPROF_INT});
        add_text(&self, name, size);
        if (wanted->number == 0)
            add_plain(&self, TPROF_ZONE_END, step % 3);
    }
    add_numbers(&self);
    finish(&self);
}

static void make_far_checkpoints(order *wanted)
{
    enum { APART = 2 * PAST_20_BITS };
    builder self = {wanted, 0};
    output_format(wanted->input, "0\t100\t%d\t%d\t%d\t%d\n", APART / 2, APART - 1, APART + 100, 2 * APART);
    size_t start = size_of(&self);
    for (size_t stretch = 1; stretch <= 2; stretch++) {
        add_every_kind(&self);
        fill_to(&self, start + stretch * APART);
    }
}

const family *large_families(void)
{
    static const family families[] = {
        {"large/sweep", make_sweep, IN_READERS | IN_WRITE, 2,
         "Names of every length and edge byte; gaps and values at every power of two.", NULL},
        {"large/edge", make_edge, IN_READERS, 24, "The input ends at a power of two, or one byte after it.",
         NULL},
        {"large/many", make_many, IN_READERS | IN_WRITE, 1,
         "Over 65,536 zones, distinct names, variables and checkpoints.", NULL},
        {"large/deep", make_deep, IN_READERS | IN_WRITE, 3, "Zones nest 640, over 1024 and over 65,536 deep.",
         NULL},
        {"large/straddle", make_straddle, IN_READERS | IN_WRITE | IN_THREADS, 1,
         "Each field of each event lies across a multiple of 4 KiB, and of 64 KiB.", NULL},
        {"large/runs", make_runs, IN_READERS, 1,
         "Long runs of stray ends, stray Infos and events of 264 bytes.", NULL},
        {"large/zeros", make_zeros, IN_READERS, 2, "A mebibyte of zeros, as a tail and with events after it.",
         NULL},
        {"large/far", make_far_checkpoints, IN_SEEK, 1, "The nearest checkpoint is mebibytes away.", NULL},
        {"large/million", make_million, IN_READERS | IN_WRITE, 1,
         "Over 2^20 events, zones or variables, and enough names for any 32-bit hash to collide.", NULL},
        {"large/16-mib", make_sixteen_mebibytes, IN_READERS | IN_WRITE, 1, "A stream of over 16 MiB.", NULL},
        {0}};
    return families;
}
