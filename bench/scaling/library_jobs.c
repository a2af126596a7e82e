#include "library_jobs.h"

#include "tools/base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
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

static uint64_t count_events(tprof_decoder *decoder)
{
    uint64_t count = 0;
    for (tprof_event event; tprof_decode(decoder, &event) == TPROF_OK;)
        count++;
    return count;
}

void time_decoding(bench_trial *trial, const workload *stream)
{
    tprof_decoder decoder = decoder_of(stream);
    bench_start(trial);
    stop(trial, stream, count_events(&decoder) == stream->event_count);
}

void time_zones(bench_trial *trial, const workload *stream)
{
    size_t deepest = stream->only_deepens ? (size_t)stream->zone_count : TPROF_REQUIRED_DEPTH, count = 0;
    tprof_open_zone *stack = allocate(deepest, sizeof *stack);
    memset(
        stack, 1,
        deepest *
            sizeof *stack); /* or only a stack too large to be reused would be timed with its page faults */
    tprof_zone_reader reader;
    tprof_zone_reader_init(&reader, stack, NULL, deepest);
    reader.events = named_reader_of(stream);
    bench_start(trial);
    for (tprof_zone zone; tprof_next_zone(&reader, &zone) == TPROF_OK;)
        count++;
    stop(trial, stream, count == stream->zone_count);
    free(stack);
}

void time_variables(bench_trial *trial, const workload *stream)
{
    tprof_named_reader reader = named_reader_of(stream);
    uint64_t count = 0;
    bench_start(trial);
    for (tprof_variable variable; tprof_next_variable(&reader, &variable) == TPROF_OK;)
        count++;
    stop(trial, stream, count == stream->variable_count);
}

void time_classifying(bench_trial *trial, const workload *stream)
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
    stop(trial, stream, status == TPROF_DONE && validator.event_count == stream->event_count);
}

void time_validating(bench_trial *trial, const workload *stream)
{
    validate_on(1, trial, stream);
}

void time_validating_in_parallel(bench_trial *trial, const workload *stream)
{
    validate_on(2, trial, stream);
}

/* Adds the stream to a list in chunks, and reads all of it in slices by time. */
void time_slices(bench_trial *trial, const workload *stream)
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

void time_seeking(bench_trial *trial, const workload *stream)
{
    size_t count = 0;
    tprof_checkpoint found;
    bench_start(trial);
    for (size_t i = 1; i <= PLACES; i++) {
        tprof_seek_forward(stream->bytes, stream->size, stream->size / PLACES * i, &found);
        count += tprof_seek_backward(stream->bytes, stream->size, stream->size / PLACES * i, &found);
        count += tprof_seek_time(stream->bytes, stream->size, stream->last_time / PLACES * i + 1, &found);
    }
    stop(trial, stream, count == (stream->zones_per_checkpoint > 0 ? 2 * PLACES : 0));
}

/* Prints each event and parses it back. */
void time_listing(bench_trial *trial, const workload *stream)
{
    tprof_decoder decoder = decoder_of(stream);
    uint64_t count = 0;
    char line[TPROF_MAX_LINE];
    bench_start(trial);
    for (tprof_event event; tprof_decode(&decoder, &event) == TPROF_OK;)
        count += tprof_parse_event(line, (size_t)(tprof_list_event(line, &event) - line), &event) == NULL;
    stop(trial, stream, count == stream->event_count);
}

void time_encoding(bench_trial *trial, const workload *stream)
{
    uint8_t *copy = memset(allocate(stream->size, 1), 1, stream->size);
    tprof_event_writer writer;
    tprof_event_writer_init(&writer, copy, stream->size);
    tprof_decoder decoder = decoder_of(stream);
    bench_start(trial);
    for (tprof_event event; tprof_decode(&decoder, &event) == TPROF_OK;)
        tprof_write_event(&writer, &event);
    stop(trial, stream, writer.encoder.used == stream->size);
    free(copy);
}

/* Returns whether all was recorded. */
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

void time_recording(bench_trial *trial, const workload *stream)
{
    size_t size = 2 * stream->size + CHUNK_SIZE;
    uint8_t *buffer = memset(allocate(size, 1), 1, size);
    tprof_recorder recorder;
    tprof_recorder_init(&recorder, buffer, size, tprof_system_clock());
    bench_start(trial);
    replay(&recorder, stream);
    tprof_counts counts = tprof_recorder_counts(&recorder);
    stop(trial, stream, counts.zone_ends >= stream->zone_count && counts.variables >= stream->variable_count);
    free(buffer);
}

/* Open zones keep room back in the thread's buffer, so a deep stream needs a large one. */
void time_session(bench_trial *trial, const workload *stream)
{
    tprof_session_options options = {.path = "/dev/null",
                                     .thread_buffer_size = stream->only_deepens ? 16 * stream->size : 0};
    bench_start(trial);
    bench_require(tprof_session_start_with(&options) == 0, "cannot start a session");
    replay(tprof_thread(), stream);
    tprof_session_result result = tprof_session_stop();
    stop(trial, stream, result.error == 0 && result.lost_events == 0);
}

void time_framing(bench_trial *trial, const input_file *file)
{
    static tprof_decoder decoders[TPROF_MAX_THREADS];
    for (size_t i = 0; i < COUNT_OF(decoders); i++)
        tprof_decoder_init(&decoders[i]);
    struct stat status;
    bench_require(fstat(file->descriptor, &status) == 0, "cannot find the input's size");
    size_t size = (size_t)status.st_size;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file->descriptor, 0);
    bench_require(bytes != MAP_FAILED, "cannot map the input");
    tprof_framing framing;
    tprof_framing_init(&framing);
    tprof_framing_feed(&framing, bytes, size, TPROF_LAST_PIECE);
    uint64_t count = 0;
    bench_start(trial);
    for (tprof_span span; tprof_next_span(&framing, &span) == TPROF_OK;) {
        tprof_framing_deliver(&framing, &span, &decoders[span.thread]);
        count += count_events(&decoders[span.thread]);
    }
    bench_stop(trial, (double)file->event_count);
    bench_require(count == file->event_count, "the result differs from what was written");
    munmap(bytes, size);
}
