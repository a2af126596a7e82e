#include "version2_cases.h"

#include "captures.h"

#include <stdlib.h>
#include <tprof/tprof.h>
#include <unistd.h>
#include <zstd.h>

enum { MOST_SITES = 4096, MOST_THREADS = 8, MOST_LEVELS = TPROF2_MAX_RESTATED };

static tprof2_site sites[MOST_SITES];
static tprof2_thread threads[MOST_THREADS];

typedef struct contents {
    uint8_t *bytes;
    size_t size;
} contents;

static contents contents_of(int file)
{
    contents whole = {.size = (size_t)lseek(file, 0, SEEK_END)};
    whole.bytes = malloc(whole.size);
    bench_require(whole.bytes != NULL && pread(file, whole.bytes, whole.size, 0) == (ssize_t)whole.size,
                  "cannot read the capture");
    return whole;
}

static contents capture_as(const workload *stream, const char *format)
{
    int file = open_scratch_file();
    unpack_capture(file, stream->capture, format);
    contents whole = contents_of(file);
    close(file);
    return whole;
}

typedef struct zone_totals {
    uint64_t zones, last_time;
} zone_totals;

static zone_totals event_loop(contents file)
{
    tprof2_reader reader;
    tprof2_reader_init(&reader, file.bytes, file.size, sites, MOST_SITES, threads, MOST_THREADS);
    zone_totals totals = {0};
    for (tprof2_event event; tprof2_next_event(&reader, &event) == TPROF_OK; totals.last_time = event.time)
        totals.zones += event.kind == TPROF2_ZONE_START;
    bench_require(reader.file.status == TPROF_DONE, "the capture is invalid");
    return totals;
}

static zone_totals zone_loop(contents file)
{
    static tprof2_begun_zone stacks[MOST_THREADS * MOST_LEVELS];
    tprof2_reader reader;
    tprof2_reader_init(&reader, file.bytes, file.size, sites, MOST_SITES, threads, MOST_THREADS);
    tprof2_zone_reader zones;
    tprof2_zone_reader_init(&zones, &reader, stacks, MOST_LEVELS);
    zone_totals totals = {0};
    for (tprof2_zone zone; tprof2_next_zone(&zones, &zone) == TPROF_OK; totals.zones++)
        totals.last_time = zone.start + zone.duration;
    return totals;
}

static void time_loop2(bench_trial *trial, input_file *file, zone_totals (*loop)(contents file))
{
    contents whole = contents_of(prepare_input(file));
    bench_start(trial);
    zone_totals totals = loop(whole);
    bench_stop(trial, (double)file->event_count);
    bench_require(totals.zones == file->stream->zone_count - file->stream->reserved_zone_count &&
                      totals.last_time > 0,
                  "the two versions hold different zones");
    free(whole.bytes);
}

void time_reader2(bench_trial *trial, void *context)
{
    time_loop2(trial, context, event_loop);
}

void time_zone_reader2(bench_trial *trial, void *context)
{
    time_loop2(trial, context, zone_loop);
}

void time_packing(bench_trial *trial, void *context)
{
    input_file *file = context;
    contents plain = contents_of(prepare_input(file)), utrace = capture_as(file->stream, "utrace");
    double zones = (double)file->stream->zone_count;
    void *packed = malloc(ZSTD_compressBound(plain.size));
    bench_start(trial);
    size_t packed_size = ZSTD_compress(packed, ZSTD_compressBound(plain.size), plain.bytes, plain.size, 1);
    bench_stop(trial, zones);
    bench_require(!ZSTD_isError(packed_size), "zstd failed");
    bench_figure(trial, "bytes", (double)plain.size / zones);
    bench_figure(trial, "zstd_bytes", (double)packed_size / zones);
    bench_figure(trial, "utrace_bytes", (double)utrace.size / zones);
    free(packed);
    free(utrace.bytes);
    free(plain.bytes);
}

void write_repeated_capture(input_file *file)
{
    static uint8_t buffer[TPROF2_AMPLE_BUFFER];
    static tprof2_open_zone open[MOST_LEVELS];
    tprof2_checksum *checksum = tprof2_fast_checksum;
    contents once = capture_as(file->stream, "tprof2");
    uint64_t length = event_loop(once).last_time, chunk_count = 2;
    size_t copies = bench_scaled(file->copies);
    int out = file->descriptor;
    write_whole(out, buffer, tprof2_encode_start(buffer, sizeof buffer, &(tprof2_header){0}, checksum));
    write_whole(out, buffer, tprof2_encode_sites(buffer, sizeof buffer, 1, sites, MOST_SITES, checksum));

    tprof2_encoder encoder;
    tprof2_encoder_init(&encoder, 0, buffer, sizeof buffer, open, MOST_LEVELS);
    for (size_t copy = 0; copy < copies; copy++) {
        tprof2_reader reader;
        tprof2_reader_init(&reader, once.bytes, once.size, sites, MOST_SITES, threads, 1);
        for (tprof2_event event; tprof2_next_event(&reader, &event) == TPROF_OK;) {
            event.time += copy * length;
            tprof_status status;
            for (; (status = tprof2_encode(&encoder, &event)) == TPROF_FULL; chunk_count++)
                write_whole(out, buffer, tprof2_close_chunk(&encoder, checksum));
            bench_require(status == TPROF_OK, "the encoder refused the capture");
        }
    }
    write_whole(out, buffer, tprof2_close_chunk(&encoder, checksum));
    write_whole(out, buffer, tprof2_encode_end(buffer, sizeof buffer, chunk_count + 1, checksum));
    file->event_count = copies * file->stream->event_count;
    file->middle_time = (copies / 2 * length + length / 2) / TPROF_NS_PER_TICK;
    free(once.bytes);
}
