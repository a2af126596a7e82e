/* Version 2's families that cross the sizes at which buffers and counters give out. They make requests, which
 * the reference writer turns into a file in events2 mode. */
#include "conformance/cases/cases.h"
#include "conformance/cases/plan.h"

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
    output_text(wanted->input, plain_header);
    for (size_t i = 0; i < PAST_20_BITS; i++)
        output_text(wanted->input, "0\t7\tzone_start\t\t\t1\n");
    output_text(wanted->input, "0\t8\tzone_end\n");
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
        add_named(out, "thread_name", 2, TPROF2_MAX_TEXT - 1000, TPROF2_MAX_TEXT);
        for (size_t i = 3; i < 300; i++) /* small sites cross the limit of a body */
            add_named(out, "mark", i, 0, 2);
        for (size_t i = 300; i < 308; i++) /* and then a file does, and a name */
            add_named(out, "mark", i, i < 304 ? 0 : TPROF2_MAX_TEXT, i < 304 ? TPROF2_MAX_TEXT : 0);
    }
    for (size_t i = 0; wanted->number == 2 && i < 2; i++)
        add_named(out, "zone_start", i, TPROF2_MAX_TEXT, TPROF2_MAX_TEXT);
    for (size_t i = 0; wanted->number == 1 && i <= TPROF2_MAX_BODY / TPROF2_MAX_MARK; i++)
        add_named(out, "mark", i, TPROF2_MAX_MARK, 0);
    finish(wanted);
}

/* Each power of two as the length of two names and two files, which differ only at their ends. */
static void make_lengths(order *wanted)
{
    output_text(wanted->input, plain_header);
    for (size_t i = 4; (size_t)1 << i / 4 < TPROF2_MAX_TEXT; i++) {
        size_t size = (size_t)1 << i / 4;
        add_named(wanted->input, "zone_start", i, i % 4 < 2 ? size : 0, i % 4 < 2 ? 0 : size);
    }
    finish(wanted);
}

/* More than a chunk holds, in small events. The gap before them makes the longest restating come first. */
static void make_full(order *wanted)
{
    enum { EVENT_SIZE = 1 + 2 * (1 + TPROF2_MAX_NUMBER_GROUPS) };
    output_text(wanted->input, plain_header);
    for (size_t i = 0; i <= TPROF2_MAX_RESTATED; i++)
        add_named(wanted->input, i > 0 ? "zone_start" : "thread_name", i, TPROF_MAX_NAME, 0);
    for (size_t i = 0; i <= TPROF2_MAX_BODY / EVENT_SIZE; i++)
        output_text(wanted->input,
                    "0\t9000000000000000\tdropped\t9999999999999999999\t9999999999999999999\n");
    finish(wanted);
}

/* The time falls just where a writer may have ended its chunk. */
static void make_bad_when_full(order *wanted)
{
    output_text(wanted->input, plain_header);
    for (size_t i = 1; i <= wanted->number + 1; i++)
        add_named(wanted->input, "mark", i, TPROF2_MAX_MARK, 0);
    output_text(wanted->input, "0\t0\theartbeat\n");
    finish(wanted);
}

/* Each has a line, so a writer must give it a site. The last ones pass what event ID 3 can hold. */
static void make_sites(order *wanted)
{
    enum { COLLIDING = 1 << 18, COUNT = (1 << 7 * TPROF2_MAX_SITE_GROUPS) + 9 };
    output *out = wanted->input;
    output_text(out, plain_header);
    for (size_t i = 1; i <= COUNT; i++) {
        bool is_near_power = ((i + 4) & (i - 4)) < 16 || i > COUNT - 16;
        output_text(out, is_near_power ? "0\t0\tzone_start\t" : "0\t0\tmark\t");
        if (i <= COLLIDING) /* any hash of 32 bits can expect eight pairs of these to collide */
            output_format(out, "%012" PRIx64, choose_below(&wanted->source, UINT64_C(1) << 48));
        output_text(out, "\t\t");
        output_decimal(out, i <= COLLIDING ? 1 : i);
        output_text(out, "\n");
    }
    finish(wanted);
}

const family *large_families2(void)
{
    static const family families[] = {
        {"v2-large/sites", make_sites, IN_WRITE2, 1,
         "Over 2^21 sites and events, and enough names for any 32-bit hash to collide.", NULL},
        {"v2-large/many", make_many, IN_VERSION2, 2, "Over 65,536 sites, or threads, and as many chunks.",
         "EVENT-9"},
        {"v2-large/deep", make_deep, IN_VERSION2, 2,
         "Zones nest over 1,024 deep with the longest names, and over 65,536 deep.", "EVENT-9"},
        {"v2-large/long-texts", make_long_texts, IN_VERSION2, 3,
         "The longest texts, and more of them than one chunk holds.", "FIELD-6"},
        {"v2-large/lengths", make_lengths, IN_VERSION2, 1, "Texts whose lengths are the powers of two.",
         "FIELD-6"},
        {"v2-large/full", make_full, IN_WRITE2, 1, "More events than a chunk holds, 1,024 zones deep.", NULL},
        {"v2-large/bad-when-full", make_bad_when_full, IN_WRITE2, 4,
         "The time falls after 64 to 256 KiB of events.", NULL},
        {"v2-large/million", make_million, IN_EVENTS2, 1, "Over 2^20 events and open zones.", "EVENT-9"},
        {0}};
    return families;
}
