/* Prints a made-up capture, from a fixed seed: 200 names, irregular nesting and gaps, and every zone closed.
 */
#include "bench/trial.h"
#include "tools/base/options.h"
#include "tools/formats/v2/v2.h"

#include <tprof/tprof.h>

enum { NAME_COUNT = 200, LONGEST_NAME = 32, DEEPEST = 12, DEEPEST_IN_FRAME = 6, NAMES_PER_LEVEL = 4 };
enum { LONGEST_STRETCH = 2000, STRETCH_ROOM = 1 << 20 };

typedef struct workload_name {
    char text[TPROF_MAX_NAME];
    size_t size;
} workload_name;

/* See the options. */
static uint64_t size, thread_count, zones_per_checkpoint, zones_per_variable, zones_per_frame, prefix_size;
static bool has_distinct_names, only_deepens, has_only_variables;

static workload_name names[NAME_COUNT];

typedef struct made_thread {
    tprof_encoder encoder;
    uint64_t count; /* of its zones, or else variables */
    uint64_t written;
} made_thread;

static uint64_t draw(uint64_t bound)
{
    static uint64_t state = 1;
    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (state >> 33) % bound;
}

static void make_names(void)
{
    for (workload_name *name = names; name < names + NAME_COUNT; name++) {
        memset(name->text, 'n', prefix_size);
        name->size = prefix_size + 10 + (size_t)draw(LONGEST_NAME - 9);
        for (size_t at = prefix_size; at < name->size; at++)
            name->text[at] = (char)(draw(8) == 0 && at > 0 ? '_' : 'a' + draw(26));
    }
}

/* From none to three groups. Mostly one: a wider mix would slow the baseline and flatter the rest. */
static uint64_t draw_gap(void)
{
    static const uint64_t bounds[] = {128, 128, 128, 128, 128, 128,  128,  128,
                                      128, 128, 128, 128, 128, 4000, 4000, 100000};
    return draw(bounds[draw(COUNT_OF(bounds))]);
}

static bool draw_end(uint64_t depth, uint64_t zone_count)
{
    if (depth == 0 || only_deepens)
        return false;
    if (zones_per_frame > 0)
        return zone_count % zones_per_frame == 0 || depth == DEEPEST_IN_FRAME || (depth > 1 && draw(2) == 0);
    return depth == DEEPEST || draw(2) == 0;
}

static workload_name draw_name(uint64_t depth, uint64_t zone_count)
{
    if (zones_per_frame > 0 && depth == 0)
        return (workload_name){"frame", strlen("frame")};
    workload_name name =
        names[zones_per_frame > 0 ? depth * NAMES_PER_LEVEL + draw(NAMES_PER_LEVEL) : draw(NAME_COUNT)];
    for (size_t at = name.size - 8; has_distinct_names && at < name.size; at++, zone_count /= 10)
        name.text[at] = (char)('0' + zone_count % 10);
    return name;
}

static void write_any_variable(tprof_encoder *encoder, uint64_t time)
{
    size_t index = (size_t)draw(NAME_COUNT);
    tprof_type type = (tprof_type)(TPROF_INT + index % 3);
    uint32_t bits = (uint32_t)draw(5000000);
    if (type == TPROF_FLOAT)
        memcpy(&bits, &(float){(float)bits / 7000}, sizeof bits);
    tprof_encode_variable(encoder, time, type, bits, names[index].text, names[index].size);
}

static void write_next(made_thread *thread)
{
    tprof_encoder *encoder = &thread->encoder;
    uint64_t time = encoder->time + draw_gap();
    if (draw_end(encoder->depth, thread->count)) {
        tprof_encode_zone_end(encoder, time);
        return;
    }
    if (has_only_variables) {
        write_any_variable(encoder, time);
    } else {
        workload_name name = draw_name(encoder->depth, thread->count);
        tprof_encode_zone_start(encoder, time, name.text, name.size);
    }
    thread->count++;
    if (zones_per_variable > 0 && draw(zones_per_variable) == 0)
        tprof_encode_variable(encoder, time, TPROF_UINT, (uint32_t)draw(5000), "entities", 8);
}

/* From one checkpoint to the next; in a framing, that is a chunk. Returns whether the thread has more. */
static bool write_stretch(made_thread *thread, unsigned index, output *out)
{
    tprof_encoder *encoder = &thread->encoder;
    size_t header_size = thread_count > 0 ? TPROF_CHUNK_HEADER_SIZE : 0,
           room = STRETCH_ROOM + 2 * (size_t)encoder->depth;
    uint8_t *header = (uint8_t *)output_reserve(out, header_size + room);
    tprof_encoder_continue_in(encoder, header + header_size, room);
    if (zones_per_checkpoint > 0)
        tprof_encode_checkpoint(encoder, encoder->time);
    bool is_full = false;
    for (uint64_t end = thread->count + (zones_per_checkpoint > 0 ? zones_per_checkpoint : LONGEST_STRETCH);
         thread->count < end && !is_full;) {
        write_next(thread);
        is_full = thread->written + encoder->used + (only_deepens ? 2 * encoder->depth : 0) >= size;
    }
    while (is_full && encoder->depth > 0 && encoder->status == TPROF_OK)
        tprof_encode_zone_end(encoder, encoder->time + 1);
    bench_require(encoder->status == TPROF_OK, "the encoder refused the workload");
    if (thread_count > 0)
        tprof_write_chunk_header(header, index, (uint32_t)encoder->used);
    out->used += header_size + encoder->used;
    thread->written += encoder->used;
    return !is_full;
}

static void make_up(output *out)
{
    static made_thread threads[TPROF_MAX_THREADS];
    static bool has_ended[TPROF_MAX_THREADS];
    make_names();
    size_t count = thread_count > 0 ? thread_count : 1;
    for (size_t i = 0; i < count; i++)
        tprof_encoder_init(&threads[i].encoder, NULL, 0);
    for (size_t left = count, i = 0; left > 0; i = (i + 1) % count)
        if (!has_ended[i] && (has_ended[i] = !write_stretch(&threads[i], (unsigned)i, out)))
            left--;
}

static void repeat_input(uint64_t copies, output *out)
{
    input in;
    input_open(&in, "-");
    input_need(&in, SIZE_MAX);
    file_writer writer = writer_to(out);
    writer_start(&writer, &(tprof2_header){0});
    tprof2_encoder *thread = writer_thread(&writer, 0);
    for (uint64_t copy = 0; copy < copies; copy++) {
        uint64_t start = thread->time;
        file_walk walk = walk_begin(NULL);
        for (tprof2_chunk chunk; walk_bytes(&walk, in.bytes, in.size, &chunk);) {
            for (tprof2_site site; copy == 0 && tprof2_next_site(&chunk, &site);)
                writer_site(&writer, &site);
            for (tprof2_event event; walk_event(&walk, &event);) {
                event.time += start;
                write_good_event(&writer, thread, &event);
            }
        }
        walk_end(&walk);
    }
    writer_finish(&writer, true);
    input_close(&in);
}

int main(int argc, char **argv)
{
    uint64_t copies = 0;
    const command_option options[] = {
        {"size", "BYTES", "Of each thread", .count = &size, .most = UINT64_MAX},
        {"threads", "N", "A framing of so many; 0 for a raw stream", .count = &thread_count,
         .most = TPROF_MAX_THREADS},
        {"zones-per-checkpoint", "N", "0 for none", .count = &zones_per_checkpoint, .most = LONGEST_STRETCH},
        {"zones-per-variable", "N", "On average; 0 for none", .count = &zones_per_variable,
         .most = UINT64_MAX},
        {"zones-per-frame", "N", "Frames, five levels deep, with four names a level",
         .count = &zones_per_frame, .most = UINT64_MAX},
        {"name-prefix", "BYTES", "That open every name alike", .count = &prefix_size, .most = 200},
        {"distinct", NULL, "No two zones share a name", .flag = &has_distinct_names},
        {"deep", NULL, "No zone ends before the last has started", .flag = &only_deepens},
        {"only-variables", NULL, "Of every type", .flag = &has_only_variables},
        {"repeat", "N", "Instead, one thread of version 2 from standard input, N times over",
         .count = &copies, .most = UINT64_MAX},
        {0}};
    parse_options(&(command_syntax){.help = "Print a capture to time.", .tables = {options}}, argc, argv);
    if (copies > 0)
        repeat_input(copies, standard_output());
    else
        make_up(standard_output());
    output_flush(standard_output());
    return EXIT_FINE;
}
