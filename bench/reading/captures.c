#include "captures.h"

#include "command_cases.h"
#include "tools/base/input.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <tprof/tprof.h>
#include <unistd.h>

void unpack_capture(int into, const char *capture, const char *format)
{
    bool is_as_wanted = strcmp(strchr(capture, '.') + 1, format) == 0 && !bench_is_quick;
    char command[256];
    snprintf(command, sizeof command, "zstd -dc bench/reading/captures/%s.zst %s %s %s", capture,
             is_as_wanted ? "#" : "| \"$TPROF\" convert - -o - 2>/dev/null --to", format,
             bench_is_quick ? "--end=10ms" : "");
    setenv("TPROF", command_path(), 1);
    FILE *unpacked = popen(command, "r"); /* NOLINT(cert-env33-c): the words are all ours */
    bench_require(unpacked != NULL, "cannot start a shell");
    char bytes[BUFSIZ];
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, unpacked)) > 0;)
        write_whole(into, bytes, size);
    bench_require(pclose(unpacked) == 0 && lseek(into, 0, SEEK_END) > 0,
                  "cannot unpack the capture; install zstd, and run this from the repository's root");
}

void write_capture(input_file *file)
{
    unpack_capture(file->descriptor, file->stream->capture, file->format);
}

/* Returns false if the framing lacks that thread. */
static bool add_thread(workload *stream, unsigned thread, const uint8_t *framed, size_t size)
{
    tprof_framing framing;
    tprof_framing_init(&framing);
    tprof_framing_feed(&framing, framed, size, TPROF_LAST_PIECE);
    for (tprof_span span; tprof_next_span(&framing, &span) == TPROF_OK;) {
        if (span.thread == thread) {
            memcpy(stream->bytes + stream->size, span.bytes, span.size);
            stream->size += span.size;
        }
    }
    size_t start = stream->part_offsets[stream->part_count];
    if (stream->size == start)
        return false;
    stream->part_offsets[++stream->part_count] = stream->size;
    stream->last_time = 0;
    for (tprof_event event = {0}; start < stream->size; start += event.size, stream->event_count++) {
        bool follows_start = event.id == TPROF_ZONE_START;
        bench_require(tprof_read_event(stream->bytes + start, stream->size - start, stream->last_time,
                                       &event) == TPROF_OK,
                      "the capture is invalid");
        stream->last_time = event.time;
        stream->zone_count += event.id == TPROF_ZONE_START;
        stream->reserved_zone_count +=
            follows_start && starts_with(event.text, event.text_size, TPROF_RESERVED_PREFIX);
    }
    return true;
}

void fill_from_capture(workload *stream)
{
    int file = open_scratch_file();
    unpack_capture(file, stream->capture, "despiker");
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    uint8_t *framed = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    stream->bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    bench_require(framed != MAP_FAILED && stream->bytes != MAP_FAILED, "out of memory");
    for (unsigned thread = 0; add_thread(stream, thread, framed, size);)
        thread++;
    munmap(framed, size);
    close(file);
}
