/* The families of small inputs, drawn from the shared generator. */
#include "conformance/cases/plan.h"

#include "conformance/generator/v1/author.h"
#include "conformance/generator/v1/generator.h"

#include <tprof/framing.h>

enum {
    CUT_STREAM_SIZE = 72,
    FRAME_SIZE = 33,
    CHUNKED_CASES = 36,
    FAULT_SAMPLE_STEP = 9,
    REQUESTS_ROOM = 1 << 16
};

static void generate(order *wanted, generated_class class, size_t capacity)
{
    static size_t (*const by_mode[MODE_COUNT])(choices *, generated_class, uint8_t *, size_t) = {
        generate_stream, generate_stream, generate_stream, NULL, generate_framing, generate_seek};
    /* Most requests are ones that a recorder may not skip. */
    unsigned flags = (wanted->number % 3 != 0 ? REQUESTS_FOR_RECORDERS : 0U) |
                     (class == GENERATE_DAMAGED ? REQUESTS_WITH_BAD : 0U);
    uint8_t *out = room(wanted, capacity);
    wanted->input->used = wanted->mode == MODE_WRITE
                              ? generate_requests(&wanted->source, flags, out, capacity)
                              : by_mode[wanted->mode](&wanted->source, class, out, capacity);
}

/* Short inputs try many ways to start and end. Long ones try many runs of events for one process. */
static size_t capacity_for(const order *wanted)
{
    return (size_t)64 << wanted->number % 13;
}

static void make_canonical(order *wanted)
{
    generate(wanted, GENERATE_CANONICAL, capacity_for(wanted));
}

static void make_tolerated(order *wanted)
{
    generate(wanted, GENERATE_TOLERATED, capacity_for(wanted));
}

static void make_damaged(order *wanted)
{
    generate(wanted, GENERATE_DAMAGED, (size_t)200 << wanted->number % 6);
}

static void make_bad_requests(order *wanted)
{
    generate(wanted, GENERATE_DAMAGED, REQUESTS_ROOM);
}

/* Each round of the variants has other flags. */
static const unsigned bad_request_rounds[] = {
    REQUESTS_END_BADLY, 0, REQUESTS_END_BADLY | REQUESTS_FOR_RECORDERS, REQUESTS_FOR_RECORDERS};

static void make_bad_request(order *wanted)
{
    unsigned flags = bad_request_rounds[wanted->number / count_bad_requests()];
    wanted->input->used = generate_bad_request(&wanted->source, wanted->number, flags,
                                               room(wanted, REQUESTS_ROOM), REQUESTS_ROOM);
}

static void make_fault(order *wanted)
{
    size_t capacity = FAULT_ROOM + 400;
    wanted->input->used = generate_fault(&wanted->source, wanted->number, room(wanted, capacity), capacity);
}

static void make_sampled_fault(order *wanted)
{
    wanted->number =
        wanted->number * FAULT_SAMPLE_STEP + (size_t)choose_below(&wanted->source, FAULT_SAMPLE_STEP);
    make_fault(wanted);
}

static void make_placed_fault(order *wanted)
{
    size_t capacity = FAULT_BUFFER + FAULT_ROOM;
    wanted->input->used =
        generate_placed_fault(&wanted->source, wanted->number, room(wanted, capacity), capacity);
}

static void make_limit(order *wanted)
{
    wanted->input->used = generate_limit(&wanted->source, wanted->number, room(wanted, LIMIT_ROOM));
}

/* Every kind of event and field in CUT_STREAM_SIZE bytes, so that the cuts fall in all of them. */
static void make_cut(order *wanted)
{
    static const struct {
        tprof_event_id id;
        unsigned groups;
        size_t text_size;
    } layout[] = {{TPROF_ZONE_START, 2, 0}, {TPROF_INFO, 0, 3},       {TPROF_VARIABLE, 1, 0},
                  {TPROF_INFO, 0, 2},       {TPROF_CHECKPOINT, 0, 0}, {TPROF_ZONE_START, 0, 0},
                  {TPROF_INFO, 2, 1},       {TPROF_ZONE_END, 7, 0},   {TPROF_INFO, 3, 4},
                  {TPROF_VARIABLE, 0, 0},   {TPROF_INFO, 0, 0},       {TPROF_ZONE_END, 4, 0},
                  {TPROF_ZONE_END, 0, 0},   {TPROF_ZONE_START, 1, 0}, {TPROF_INFO, 0, 1}};
    size_t header_size = wanted->mode == MODE_THREADS ? TPROF_CHUNK_HEADER_SIZE : 0;
    uint8_t *start = room(wanted, 2 * CUT_STREAM_SIZE);
    uint8_t *at = start + header_size;
    uint64_t time = 0;
    for (size_t i = 0; i < COUNT_OF(layout); i++) {
        tprof_event event = {.id = layout[i].id,
                             .gap_groups = layout[i].groups,
                             .type = TPROF_FLOAT,
                             .text = (const uint8_t *)"name",
                             .text_size = layout[i].text_size};
        event.gap = choose_number(&wanted->source, 7 * event.gap_groups);
        event.time = time += event.gap;
        event.bits = choose_value(&wanted->source, event.type);
        at = put_event(at, &event);
    }
    if (header_size > 0)
        tprof_write_chunk_header(start, 1, (uint32_t)(at - start - (ptrdiff_t)header_size));
    wanted->input->used = wanted->number + 1;
}

static void make_pieces(order *wanted)
{
    wanted->piece_size = piece_size_for(wanted);
    size_t capacity = 1000 + 40 * wanted->piece_size;
    generated_class class = (generated_class)(wanted->number / 2 % GENERATED_CLASSES);
    if (class == GENERATE_DAMAGED && is_in(wanted->mode, IN_READERS)) {
        size_t fault = (size_t)choose_below(&wanted->source, count_faults());
        wanted->input->used = generate_fault(&wanted->source, fault, room(wanted, capacity), capacity);
        return;
    }
    bool is_cut = class == GENERATE_DAMAGED && wanted->mode == MODE_THREADS;
    generate(wanted, is_cut ? GENERATE_TOLERATED : class, capacity);
    wanted->input->used -= is_cut;
}

/* Room runs out at each byte of a frame in turn, however much the writer keeps back. */
static void make_full(order *wanted)
{
    enum { CAPACITY = 2 * SPARE_CAPACITY };
    output_format(wanted->input, "%zu\n", CAPACITY + wanted->number);
    for (unsigned frame = 1; frame <= CAPACITY / FRAME_SIZE + 4; frame++) {
        unsigned time = 1000 * frame;
        output_format(wanted->input, "%u\tzone_start\t\n%u\tinfo\t6672616d65\n", time, time);
        output_format(wanted->input, "%u\tuint\t%u\n%u\tinfo\t76\n", time + 10, frame, time + 10);
        output_format(wanted->input, "%u\tzone_start\t\n%u\tinfo\t64726177\n", time + 20, time + 20);
        output_format(wanted->input, "%u\tzone_end\t\n%u\tzone_end\t\n", time + 30, time + 40);
    }
}

static void make_bounded(order *wanted)
{
    size_t capacity = SPARE_CAPACITY + (size_t)choose_number(&wanted->source, 13), size = 6 * capacity;
    output_format(wanted->input, "%zu\n", capacity);
    uint8_t *out = room(wanted, size);
    wanted->input->used += generate_shallow_requests(&wanted->source, out, size);
}

/* The last case is long enough for a writer that has its own size of chunk. */
static void make_chunked(order *wanted)
{
    size_t chunk_size = (size_t)(1 + choose_number(&wanted->source, 3)) << wanted->number / 3;
    size_t size = wanted->number + 1 < CHUNKED_CASES ? 2000 + 24 * chunk_size : 1 << 23;
    output_format(wanted->input, "%zu\n", chunk_size);
    uint8_t *out = room(wanted, size);
    wanted->input->used += generate_thread_requests(&wanted->source, out, size);
}

const family *seeded_families(void)
{
    static family families[] = {
        {"seeded/fault", make_fault, IN_EVENTS, 0,
         "One fault, at one place in an event, among random events.", NULL},
        {"seeded/sampled-fault", make_sampled_fault, IN_ZONES | IN_VARS, 0,
         "One fault among random events: zone and variable readers must reject it too.", NULL},
        {"seeded/bad-request", make_bad_request, IN_WRITE, 0,
         "One request with no canonical encoding: refuse, or repair properly.", NULL},
        {"seeded/placed-fault", make_placed_fault, IN_READERS, 0,
         "One fault, first in the stream, straight after one kind of event, or across byte 65,536.", NULL},
        {"seeded/pieces", make_pieces, IN_READERS | IN_WRITE | IN_THREADS | IN_SEEK, 9,
         "The input arrives a few bytes at a time, as it may from a pipe.", NULL},
        {"seeded/canonical", make_canonical, IN_READERS | IN_WRITE | IN_THREADS | IN_SEEK, 26,
         "Random events with awkward times, names and values.", NULL},
        {"seeded/tolerated", make_tolerated, IN_READERS | IN_THREADS | IN_SEEK, 39,
         "Random events, with all that writers may not write and readers must accept.", NULL},
        {"seeded/bad-requests", make_bad_requests, IN_WRITE, 40,
         "Requests with no canonical encoding, among good ones: refuse, or repair properly.", NULL},
        {"seeded-order/damaged", make_damaged, IN_READERS | IN_THREADS, 42,
         "Random events, with bytes changed, lost or cut.", NULL},
        {"seeded/cut", make_cut, IN_READERS | IN_THREADS, CUT_STREAM_SIZE,
         "A stream with every kind of event, cut after each byte in turn.", NULL},
        {"seeded/full", make_full, IN_WRITE_BOUNDED, FRAME_SIZE,
         "The writer runs out of room at each byte of a frame in turn.", NULL},
        {"seeded/bounded", make_bounded, IN_WRITE_BOUNDED, 24,
         "Random requests, more than the capacity holds.", NULL},
        {"seeded/chunked", make_chunked, IN_WRITE_THREADS, CHUNKED_CASES,
         "Random requests of four threads, for chunks of many sizes.", NULL},
        {"seeded/limit", make_limit, IN_READERS, LIMIT_COUNT, "Random events, 640 zones deep and beyond.",
         NULL},
        {0}};
    families[0].count = count_faults();
    families[1].count = count_faults() / FAULT_SAMPLE_STEP;
    families[2].count = count_bad_requests() * COUNT_OF(bad_request_rounds);
    families[3].count = count_placed_faults();
    return families;
}
