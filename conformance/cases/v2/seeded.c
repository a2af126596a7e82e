/* Version 2's families of small inputs. */
#include "conformance/cases/plan.h"

#include "conformance/generator/v2/generator.h"

#include <tprof/decoder2.h>

enum { FRAME_SIZE = TPROF2_CHUNK_HEADER_SIZE + TPROF2_CHECKSUM_SIZE };

static void generate(order *wanted, generated_class class, size_t capacity)
{
    uint8_t *out = room(wanted, capacity);
    wanted->input->used = wanted->mode == MODE_WRITE2 ? generate_requests2(&wanted->source, out, capacity)
                                                      : generate_file2(&wanted->source, class, out, capacity);
}

static void make_canonical(order *wanted)
{
    generate(wanted, GENERATE_CANONICAL, (size_t)REQUESTS2_ROOM << wanted->number % 9);
}

static void make_tolerated(order *wanted)
{
    generate(wanted, GENERATE_TOLERATED, (size_t)512 << wanted->number % 8);
}

static void make_damaged(order *wanted)
{
    generate(wanted, GENERATE_DAMAGED, (size_t)256 << wanted->number % 5);
}

static void make_pieces(order *wanted)
{
    wanted->piece_size = piece_size_for(wanted);
    generate(wanted, (generated_class)(wanted->number % 2), 2000 + 40 * wanted->piece_size);
    wanted->input->used -= wanted->number % 3 == 2 && wanted->mode == MODE_EVENTS2; /* some are cut short */
}

static void make_fault(order *wanted)
{
    wanted->input->used = generate_fault2(&wanted->source, wanted->number, room(wanted, FAULT2_ROOM));
}

static void make_limit(order *wanted)
{
    uint8_t *out = room(wanted, LIMIT2_ROOM);
    wanted->input->used = (wanted->mode == MODE_WRITE2 ? generate_limit_requests2 : generate_limit2)(
        &wanted->source, wanted->number, out);
}

static void make_bad_request(order *wanted)
{
    enum { CAPACITY = 16 * REQUESTS2_ROOM };
    wanted->input->used =
        generate_bad_request2(&wanted->source, wanted->number, room(wanted, CAPACITY), CAPACITY);
}

static uint8_t *make_tour(order *wanted)
{
    uint8_t *file = room(wanted, TOUR2_ROOM);
    wanted->input->used = generate_tour2(file);
    return file;
}

static void make_cut(order *wanted)
{
    make_tour(wanted);
    wanted->input->used = wanted->number;
}

static void make_flipped(order *wanted)
{
    make_tour(wanted)[wanted->number] ^= (uint8_t)(1 << choose_below(&wanted->source, 8));
}

static void make_unmarked(order *wanted)
{
    uint8_t *file = make_tour(wanted);
    file[wanted->number] ^= 0x80;
    mend_checksums2(file, wanted->input->used);
}

/* The bodies' bytes are numbered. That one and all after it go, and the size and checksum match. */
static void make_short_body(order *wanted)
{
    uint8_t *file = make_tour(wanted);
    size_t size = wanted->input->used, start = TPROF2_SIGNATURE_SIZE, kept = wanted->number;
    tprof2_chunk chunk;
    for (; tprof2_glance(file + start, size - start, &chunk) == TPROF_OK && kept >= chunk.size - FRAME_SIZE;
         start += chunk.size)
        kept -= chunk.size - FRAME_SIZE;
    file[start + 4] = (uint8_t)kept; /* the bodies are short */
    mend_checksums2(file, wanted->input->used = start + FRAME_SIZE + kept);
}

const family *seeded_families2(void)
{
    static family families[] = {
        {"v2-seeded/cut", make_cut, IN_EVENTS2, 0,
         "A file with every kind of chunk and event, cut before each byte in turn.", NULL},
        {"v2-seeded-order/flipped", make_flipped, IN_EVENTS2, 0,
         "A short file with one bit of each byte flipped in turn.", NULL},
        {"v2-seeded-order/unmarked", make_unmarked, IN_EVENTS2, 0,
         "A short file with bit 7 of each byte flipped in turn, and right checksums.", NULL},
        {"v2-seeded/short-body", make_short_body, IN_EVENTS2, 0,
         "A short file with a body that ends before each byte in turn, and right checksums.", NULL},
        {"v2-seeded/fault", make_fault, IN_EVENTS2, 0, "One fault, among random chunks and events.", NULL},
        {"v2-seeded/bad-request", make_bad_request, IN_WRITE2, 0,
         "One bad request: refuse, or repair properly.", NULL},
        {"v2-seeded/limit", make_limit, IN_EVENTS2, 0,
         "A limit is reached or passed by one, or a large chunk has one fault.", NULL},
        {"v2-seeded/limit", make_limit, IN_WRITE2, 0, "A request reaches a limit, or passes it by one.",
         NULL},
        {"v2-seeded/pieces", make_pieces, IN_VERSION2, 9,
         "The input arrives a few bytes at a time, as it may from a pipe.", NULL},
        {"v2-seeded/canonical", make_canonical, IN_VERSION2, 45,
         "Random events of several threads, with awkward times, names and values.", NULL},
        {"v2-seeded/tolerated", make_tolerated, IN_EVENTS2, 32,
         "Random events, in a file that restates wrongly or is unfinished.", NULL},
        {"v2-seeded-order/damaged", make_damaged, IN_EVENTS2, 100,
         "Random events with bytes changed, and mostly with right checksums.", NULL},
        {0}};
    uint8_t tour[TOUR2_ROOM];
    families[0].count = families[1].count = families[2].count = generate_tour2(tour);
    families[3].count = families[0].count - TPROF2_SIGNATURE_SIZE - TOUR2_CHUNKS * FRAME_SIZE;
    families[4].count = count_faults2();
    families[5].count = count_bad_requests2();
    families[6].count = count_limits2();
    families[7].count = count_limit_requests2();
    return families;
}
