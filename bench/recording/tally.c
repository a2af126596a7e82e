/* Decodes and checks what our recorder wrote. */
#include "bench/measure.h"
#include "recorders.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <tprof/tprof.h>
#include <unistd.h>

typedef struct stream_check {
    tprof_decoder decoder;
    tprof_classifier classifier;
    bool names_zone, is_in_reserved_zone;
} stream_check;

static void init_check(stream_check *check)
{
    tprof_decoder_init(&check->decoder);
    tprof_classifier_init(&check->classifier);
    check->names_zone = check->is_in_reserved_zone = false;
}

/* A session adds zones with reserved names, and variables inside them. */
static void tally_events(stream_check *check, bench_tally *tally)
{
    tprof_finding found[TPROF_FINDING_KINDS];
    for (tprof_event event; tprof_decode(&check->decoder, &event) == TPROF_OK;) {
        bench_require(tprof_classify_event(&check->classifier, &event, found) == 0,
                      "the stream is not canonical");
        tally->checkpoints += event.id == TPROF_CHECKPOINT;
        size_t prefix_size = strlen(TPROF_RESERVED_PREFIX);
        bool is_workload_name =
            event.id == TPROF_INFO &&
            (event.text_size < prefix_size || memcmp(event.text, TPROF_RESERVED_PREFIX, prefix_size) != 0);
        uint64_t ns = event.time * TPROF_NS_PER_TICK;
        if (is_workload_name && check->names_zone)
            bench_found_start(tally, (const char *)event.text, event.text_size, ns);
        else if (event.id == TPROF_ZONE_END && !check->is_in_reserved_zone)
            bench_found_end(ns);
        tally->variables += is_workload_name && !check->names_zone;
        if (check->names_zone || event.id == TPROF_ZONE_END)
            check->is_in_reserved_zone = check->names_zone && !is_workload_name;
        check->names_zone = event.id == TPROF_ZONE_START;
    }
}

bench_tally bench_tally_stream(const uint8_t *bytes, size_t size)
{
    bench_tally tally = {.bytes = size};
    stream_check check;
    init_check(&check);
    tprof_decoder_feed(&check.decoder, bytes, size, TPROF_LAST_PIECE);
    tally_events(&check, &tally);
    bench_require(check.decoder.status == TPROF_DONE && check.classifier.depth == 0,
                  "the stream is not whole");
    return tally;
}

bench_tally bench_tally_framed_file(const char *path)
{
    static stream_check checks[TPROF_MAX_THREADS];
    static uint8_t piece[1 << 18];
    for (size_t i = 0; i < TPROF_MAX_THREADS; i++)
        init_check(&checks[i]);
    bench_tally tally = {0};
    tprof_framing framing;
    tprof_framing_init(&framing);
    FILE *file = fopen(path, "rb");
    bench_require(file != NULL, "cannot read the recording");
    while (framing.status == TPROF_OK) {
        size_t size = fread(piece, 1, sizeof piece, file);
        tally.bytes += size;
        tprof_framing_feed(&framing, piece, size,
                           size < sizeof piece ? TPROF_LAST_PIECE : TPROF_MORE_FOLLOWS);
        for (tprof_span span; tprof_next_span(&framing, &span) == TPROF_OK;) {
            tprof_framing_deliver(&framing, &span, &checks[span.thread].decoder);
            tally_events(&checks[span.thread], &tally);
        }
    }
    fclose(file);
    bench_require(framing.status == TPROF_DONE, "the framing is not valid");
    tally.checkpoints = 0; /* these are the session's own */
    return tally;
}

bench_tally bench_tally_version_2_file(const char *path)
{
    enum { MOST_SITES = 2048, MOST_THREADS = 4 };
    static tprof2_site sites[MOST_SITES];
    tprof2_thread threads[MOST_THREADS];
    struct stat status = {0};
    int file = open(path, O_RDONLY);
    bench_require(file >= 0 && fstat(file, &status) == 0, "cannot read the recording");
    size_t size = (size_t)status.st_size;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
    bench_require(bytes != MAP_FAILED, "cannot map the recording");
    tprof2_reader reader;
    tprof2_reader_init(&reader, bytes, size, sites, MOST_SITES, threads, MOST_THREADS);
    bench_tally tally = {.bytes = size};
    for (tprof2_event event; tprof2_next_event(&reader, &event) == TPROF_OK;) {
        bench_require(event.kind != TPROF2_DROPPED, "the session dropped or mended something");
        if (event.kind == TPROF2_ZONE_START) {
            tprof2_text name = tprof2_site_of(&reader, event.name).name;
            bench_found_start(&tally, (const char *)name.bytes, name.size, event.time);
        } else if (event.kind == TPROF2_ZONE_END) {
            bench_found_end(event.time);
        }
        tally.variables += event.kind == TPROF2_VALUE;
    }
    bench_require(reader.file.status == TPROF_DONE && reader.file.is_finished, "the recording is not whole");
    munmap(bytes, size);
    close(file);
    return tally;
}
