#include "inputs.h"

#include "bench/measure.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <tprof/tprof.h>
#include <unistd.h>

int open_scratch_file(void)
{
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/tprof-bench-XXXXXX", folder != NULL ? folder : P_tmpdir);
    int file = mkostemp(path, O_CLOEXEC);
    bench_require(file >= 0 && unlink(path) == 0, "cannot create a file in TMPDIR");
    return file;
}

void write_whole(int file, const void *bytes, size_t size)
{
    bench_require(write(file, bytes, size) == (ssize_t)size,
                  "cannot write to TMPDIR, which needs 3 GB of room");
}

/* Where the stretch that starts at `offset` ends. */
static size_t end_of_stretch(const workload *stream, size_t offset)
{
    tprof_checkpoint next = {stream->size, 0};
    tprof_seek_forward(stream->bytes, stream->size, offset + 1, &next);
    return (size_t)next.offset;
}

static void write_stretch_later(int file, const uint8_t *bytes, size_t size, uint64_t delay)
{
    tprof_event first;
    if (tprof_read_event(bytes, size, 0, &first) == TPROF_OK && first.id == TPROF_CHECKPOINT) {
        uint8_t checkpoint[TPROF_CHECKPOINT_SIZE];
        tprof_encoder encoder;
        tprof_encoder_init(&encoder, checkpoint, sizeof checkpoint);
        tprof_encode_checkpoint(&encoder, first.time + delay);
        write_whole(file, checkpoint, sizeof checkpoint);
        bytes += sizeof checkpoint;
        size -= sizeof checkpoint;
    }
    write_whole(file, bytes, size);
}

void write_raw(input_file *file)
{
    const workload *stream = file->stream;
    for (unsigned copy = 0; copy < file->copies; copy++) {
        for (size_t offset = 0, end; offset < stream->size; offset = end) {
            end = end_of_stretch(stream, offset);
            write_stretch_later(file->descriptor, stream->bytes + offset, end - offset,
                                copy * stream->last_time);
        }
    }
    tprof_checkpoint early = {0, 0};
    tprof_seek_backward(stream->bytes, stream->size, stream->size / 20, &early);
    file->middle_time = file->copies / 2 * stream->last_time + early.time;
}

void write_framing(input_file *file)
{
    const workload *stream = file->stream;
    for (size_t offset = 0, end; offset < stream->size; offset = end) {
        end = end_of_stretch(stream, offset);
        for (unsigned thread = 0; thread < file->copies; thread++) {
            uint8_t header[TPROF_CHUNK_HEADER_SIZE];
            tprof_write_chunk_header(header, thread, (uint32_t)(end - offset));
            write_whole(file->descriptor, header, sizeof header);
            write_whole(file->descriptor, stream->bytes + offset, end - offset);
        }
    }
}

int prepare_input(input_file *file)
{
    if (file->event_count == 0) {
        file->event_count = file->copies * prepare_workload(file->stream)->event_count;
        file->descriptor = open_scratch_file();
        file->write(file);
        fsync(file->descriptor); /* or the writing back would fall in some trial */
    }
    return file->descriptor;
}
