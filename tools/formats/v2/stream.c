#include "v2.h"

tprof_status read_next_chunk(input *in, tprof2_file *file, tprof2_chunk *chunk)
{
    for (;; input_more(in)) {
        tprof_piece piece = in->has_ended ? TPROF_LAST_PIECE : TPROF_MORE_FOLLOWS;
        uint64_t before = file->offset;
        tprof_status status = tprof2_next_chunk(file, in->bytes, in->size, piece, chunk);
        input_skip(in, (size_t)(file->offset - before));
        if (status != TPROF_NEED_INPUT)
            return status;
    }
}

bool walk_input(file_walk *walk, input *in, tprof2_chunk *chunk)
{
    if (read_next_chunk(in, &walk->file, chunk) != TPROF_OK)
        return false;
    walk_enter(walk, chunk);
    return true;
}

int report_version2_end(const char *name, const tprof2_file *file)
{
    if (file->status == TPROF_OK || file->status == TPROF_DONE)
        return EXIT_FINE;
    report_broken_rule(name, file->offset, tprof2_describe_status(file->status));
    return EXIT_AT_FAULT;
}

static void save_to_output(void *out, const void *bytes, size_t size)
{
    output_bytes(out, bytes, size);
}

file_writer writer_to(output *out)
{
    return (file_writer){.checksum = tprof2_fast_checksum, .save = save_to_output, .context = out};
}

void write_good_event(file_writer *writer, tprof2_encoder *thread, const tprof2_event *event)
{
    tprof_status status = writer_event(writer, thread, event);
    if (status != TPROF_OK)
        die("cannot write an event: %s", tprof2_describe_status(status)->advice);
}
