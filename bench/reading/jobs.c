#include "jobs.h"

#include "tools/base/memory.h"

#include <tprof/tprof.h>

/* Seeks and slices are spread evenly, and as many at either size. */
enum { PLACES = 16, CHUNK_SIZE = 64 * 1024 };

static void stop(bench_trial *trial, const workload *stream, bool is_right)
{
    bench_stop(trial, (double)stream->event_count);
    bench_require(is_right, "the result differs from what was written");
}

static tprof_decoder decoder_of(const workload *stream)
{
    tprof_decoder decoder;
    tprof_decoder_init(&decoder);
    tprof_decoder_feed(&decoder, stream->bytes, stream->size, TPROF_LAST_PIECE);
    return decoder;
}

static tprof_named_reader named_reader_of(const workload *stream)
{
    tprof_named_reader reader;
    tprof_named_reader_init(&reader);
    reader.decoder = decoder_of(stream);
    return reader;
}

/* Touched, so that no job is timed with its page faults. */
static void *mapped(size_t size)
{
    return memset(allocate(size, 1), 1, size);
}

/* What one would write first: a byte at a time, a switch, and no checks. */
TPROF_INLINE void time_baseline(bench_trial *trial, workload *stream)
{
    bench_start(trial);
    const uint8_t *at = stream->bytes, *end = at + stream->size;
    uint64_t time = 0, events = 0;
    for (; at < end; events++) {
        unsigned id_byte = *at++;
        for (unsigned i = 0; i < id_byte >> 5; i++)
            time += (uint64_t)(*at++ & 0x7f) << (7 * i);
        switch (id_byte & 0x1f) {
        case TPROF_CHECKPOINT:
            time = 0;
            for (unsigned i = 0; i < 8; i++)
                time |= (uint64_t)(*at++ & 0x7f) << (7 * i);
            break;
        case TPROF_INFO:
            at += 1 + *at;
            break;
        case TPROF_VARIABLE:
            at += 6;
            break;
        default:
            break;
        }
    }
    stop(trial, stream, events == stream->event_count && time == stream->last_time);
}

/* Its speed can halve with its place in a cache line, so there are copies that start after some no-ops. */
#define SHIFTED_BASELINE(nops)                                                                               \
    __attribute__((aligned(64), noinline)) static void baseline_after_##nops(bench_trial *trial,             \
                                                                             workload *stream)               \
    {                                                                                                        \
        __asm__ volatile(".rept " #nops "\nnop\n.endr");                                                     \
        time_baseline(trial, stream);                                                                        \
    }
SHIFTED_BASELINE(0)
SHIFTED_BASELINE(16)
SHIFTED_BASELINE(32)
SHIFTED_BASELINE(48)

static void time_decoding(bench_trial *trial, workload *stream)
{
    bench_start(trial);
    tprof_decoder decoder;
    tprof_decoder_init(&decoder);
    tprof_decoder_feed(&decoder, stream->bytes, stream->size, TPROF_LAST_PIECE);
    uint64_t time = 0, events = 0;
    for (tprof_event event; tprof_decode(&decoder, &event) == TPROF_OK; events++)
        time = event.time;
    stop(trial, stream, events == stream->event_count && time == stream->last_time);
}

static void time_zones(bench_trial *trial, workload *stream)
{
    size_t deepest = (size_t)stream->depth + 1;
    tprof_open_zone *stack = mapped(deepest * sizeof *stack);
    bench_start(trial);
    tprof_zone_reader reader;
    tprof_zone_reader_init(&reader, stack, NULL, deepest);
    tprof_decoder_feed(&reader.events.decoder, stream->bytes, stream->size, TPROF_LAST_PIECE);
    uint64_t time = 0, zones = 0;
    for (tprof_zone zone; tprof_next_zone(&reader, &zone) == TPROF_OK; zones++)
        time = zone.start + zone.duration;
    stop(trial, stream, zones == stream->zone_count && time <= stream->last_time);
    free(stack);
}

static void time_variables(bench_trial *trial, workload *stream)
{
    tprof_named_reader reader = named_reader_of(stream);
    uint64_t count = 0;
    bench_start(trial);
    for (tprof_variable variable; tprof_next_variable(&reader, &variable) == TPROF_OK;)
        count++;
    stop(trial, stream, count == stream->variable_count);
}

static void time_classifying(bench_trial *trial, workload *stream)
{
    tprof_decoder decoder = decoder_of(stream);
    tprof_classifier classifier;
    tprof_classifier_init(&classifier);
    tprof_finding found[TPROF_FINDING_KINDS];
    size_t count = 0;
    bench_start(trial);
    for (tprof_event event; tprof_decode(&decoder, &event) == TPROF_OK;)
        count += tprof_classify_event(&classifier, &event, found);
    stop(trial, stream, count == 0 && decoder.time == stream->last_time);
}

static void validate_on(unsigned threads, bench_trial *trial, const workload *stream)
{
    tprof_validator validator;
    tprof_validator_init(&validator);
    validator.decoder = decoder_of(stream);
    bench_start(trial);
    tprof_status status =
        threads == 1 ? tprof_validate(&validator) : tprof_validate_in_parallel(&validator, threads);
    stop(trial, stream,
         status == TPROF_DONE && validator.finding_count == 0 &&
             validator.event_count == stream->event_count);
}

static void time_validating(bench_trial *trial, workload *stream)
{
    validate_on(1, trial, stream);
}

static void time_validating_in_parallel(bench_trial *trial, workload *stream)
{
    validate_on(2, trial, stream);
}

/* Adds the stream to a list in chunks, and reads all of it in slices by time. */
static void time_slices(bench_trial *trial, workload *stream)
{
    size_t capacity = stream->size / CHUNK_SIZE + 1;
    tprof_chunk *chunks = allocate(capacity, sizeof *chunks);
    tprof_chunk_list list;
    tprof_chunk_list_init(&list, chunks, capacity);
    tprof_decoder decoder = decoder_of(stream);
    for (tprof_event event; tprof_decode(&decoder, &event) == TPROF_OK;) {
        if (decoder.offset - list.size < CHUNK_SIZE && decoder.offset < stream->size)
            continue;
        bench_start(trial);
        tprof_chunk_list_add(&list, stream->bytes + list.size, (size_t)(decoder.offset - list.size));
        bench_stop(trial, 0);
    }
    tprof_chunk_list_close(&list);
    uint64_t count = 0, width = stream->last_time / PLACES + 1;
    bench_start(trial);
    for (uint64_t i = 0; i < PLACES; i++) {
        tprof_slice slice = tprof_slice_by_time(&list, i * width, (i + 1) * width);
        tprof_decoder_init(&decoder);
        for (tprof_event event; tprof_slice_next_event(&slice, &decoder, &event) == TPROF_OK;)
            count++;
    }
    stop(trial, stream, count == stream->event_count);
    free(chunks);
}

static void time_seeking(bench_trial *trial, workload *stream)
{
    size_t count = 0;
    tprof_checkpoint found;
    bench_start(trial);
    for (size_t i = 1; i <= PLACES; i++) {
        tprof_seek_forward(stream->bytes, stream->size, stream->size / PLACES * i, &found);
        count += tprof_seek_backward(stream->bytes, stream->size, stream->size / PLACES * i, &found);
        count += tprof_seek_time(stream->bytes, stream->size, stream->last_time / PLACES * i + 1, &found);
    }
    stop(trial, stream, count == (stream->checkpoint_count > 0 ? 2 * PLACES : 0));
}

/* Prints each event and parses it back. */
static void time_listing(bench_trial *trial, workload *stream)
{
    tprof_decoder decoder = decoder_of(stream);
    uint64_t count = 0;
    char line[TPROF_MAX_LINE];
    bench_start(trial);
    for (tprof_event event; tprof_decode(&decoder, &event) == TPROF_OK;)
        count += tprof_parse_event(line, (size_t)(tprof_list_event(line, &event) - line), &event) == NULL;
    stop(trial, stream, count == stream->event_count);
}

static void time_encoding(bench_trial *trial, workload *stream)
{
    uint8_t *copy = mapped(stream->size);
    tprof_event_writer writer;
    tprof_event_writer_init(&writer, copy, stream->size);
    tprof_decoder decoder = decoder_of(stream);
    bench_start(trial);
    for (tprof_event event; tprof_decode(&decoder, &event) == TPROF_OK;)
        tprof_write_event(&writer, &event);
    stop(trial, stream, writer.encoder.used == stream->size);
    free(copy);
}

static void replay(tprof_recorder *recorder, const workload *stream)
{
    tprof_named_reader reader = named_reader_of(stream);
    for (tprof_event event; tprof_next_named(&reader, &event) == TPROF_OK;) {
        if (event.id == TPROF_ZONE_START)
            tprof_record_begin(recorder, (const char *)event.text, event.text_size);
        else if (event.id == TPROF_ZONE_END)
            tprof_record_end(recorder);
        else if (event.id == TPROF_VARIABLE)
            tprof_record_uint(recorder, (const char *)event.text, event.text_size, event.bits);
        else
            tprof_record_checkpoint(recorder);
    }
}

static void time_recording(bench_trial *trial, workload *stream)
{
    size_t size = 2 * stream->size + CHUNK_SIZE;
    uint8_t *buffer = mapped(size);
    tprof_recorder recorder;
    tprof_recorder_init(&recorder, buffer, size, tprof_system_clock());
    bench_start(trial);
    replay(&recorder, stream);
    tprof_counts counts = tprof_recorder_counts(&recorder);
    stop(trial, stream, counts.zone_ends >= stream->zone_count && counts.variables >= stream->variable_count);
    free(buffer);
}

/* Open zones keep room back in the thread's buffer, so a deep stream needs a large one. */
static void time_session(bench_trial *trial, workload *stream)
{
    tprof_session_options options = {.path = "/dev/null",
                                     .thread_buffer_size =
                                         stream->depth > TPROF_REQUIRED_DEPTH ? 16 * stream->size : 0};
    bench_start(trial);
    bench_require(tprof_session_start_with(&options) == 0, "cannot start a session");
    replay(tprof_thread(), stream);
    tprof_session_result result = tprof_session_stop();
    stop(trial, stream, result.error == 0 && result.lost_events == 0);
}

static void time_framing(bench_trial *trial, workload *file)
{
    static tprof_decoder decoders[TPROF_MAX_THREADS];
    for (size_t i = 0; i < COUNT_OF(decoders); i++)
        tprof_decoder_init(&decoders[i]);
    tprof_framing framing;
    tprof_framing_init(&framing);
    tprof_framing_feed(&framing, file->bytes, file->size, TPROF_LAST_PIECE);
    uint64_t count = 0;
    bench_start(trial);
    for (tprof_span span; tprof_next_span(&framing, &span) == TPROF_OK;) {
        tprof_framing_deliver(&framing, &span, &decoders[span.thread]);
        for (tprof_event event; tprof_decode(&decoders[span.thread], &event) == TPROF_OK;)
            count++;
    }
    stop(trial, file, count == file->event_count);
}

enum { MOST_SITES = 4096, MOST_THREADS = 8, MOST_LEVELS = TPROF2_MAX_RESTATED };

static tprof2_site sites[MOST_SITES];
static tprof2_thread threads[MOST_THREADS];

static void time_reader2(bench_trial *trial, workload *file)
{
    bench_start(trial);
    tprof2_reader reader;
    tprof2_reader_init(&reader, file->bytes, file->size, sites, MOST_SITES, threads, MOST_THREADS);
    uint64_t time = 0, zones = 0;
    for (tprof2_event event; tprof2_next_event(&reader, &event) == TPROF_OK; time = event.time)
        zones += event.kind == TPROF2_ZONE_START;
    stop(trial, file, reader.file.status == TPROF_DONE && time > 0);
    file->zone_count = zones;
}

static void time_zone_reader2(bench_trial *trial, workload *file)
{
    static tprof2_begun_zone stacks[MOST_THREADS * MOST_LEVELS];
    bench_start(trial);
    tprof2_reader reader;
    tprof2_reader_init(&reader, file->bytes, file->size, sites, MOST_SITES, threads, MOST_THREADS);
    tprof2_zone_reader zones;
    tprof2_zone_reader_init(&zones, &reader, stacks, MOST_LEVELS);
    uint64_t time = 0, count = 0;
    for (tprof2_zone zone; tprof2_next_zone(&zones, &zone) == TPROF_OK; count++)
        time = zone.start + zone.duration;
    stop(trial, file, time > 0);
    file->zone_count = count;
}

const library_job library_jobs[] = {{"baseline-0", baseline_after_0, EACH_THREAD},
                                    {"baseline-16", baseline_after_16, EACH_THREAD},
                                    {"baseline-32", baseline_after_32, EACH_THREAD},
                                    {"baseline-48", baseline_after_48, EACH_THREAD},
                                    {"decoder", time_decoding, EACH_THREAD},
                                    {"zones", time_zones, EACH_THREAD},
                                    {"variables", time_variables, EACH_THREAD},
                                    {"classifier", time_classifying, EACH_THREAD},
                                    {"validator", time_validating, EACH_THREAD},
                                    {"parallel", time_validating_in_parallel, EACH_THREAD},
                                    {"slices", time_slices, EACH_THREAD},
                                    {"seek", time_seeking, EACH_THREAD},
                                    {"listing", time_listing, EACH_THREAD},
                                    {"encoder", time_encoding, EACH_THREAD},
                                    {"recorder", time_recording, EACH_THREAD},
                                    {"session", time_session, EACH_THREAD},
                                    {"framing", time_framing, WHOLE_FRAMING},
                                    {"reader2", time_reader2, VERSION2},
                                    {"zones2", time_zone_reader2, VERSION2},
                                    {0}};
