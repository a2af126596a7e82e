#include "scratch.h"

#include "message.h"
#include "output.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int create_scratch_file(void)
{
    const char *folder = getenv("TMPDIR");
    output path = {0};
    output_format(&path, "%s/tprof.XXXXXX", folder != NULL && *folder != '\0' ? folder : P_tmpdir);
    int descriptor = mkstemp(path.buffer);
    if (descriptor < 0 || unlink(path.buffer) != 0)
        die_with_cause("%s: cannot create a scratch file; TMPDIR chooses its folder", path.buffer);
    free(path.buffer);
    return descriptor;
}

void make_seekable(input *in)
{
    if (in->is_file)
        return;
    output copy = {.name = "a scratch file in TMPDIR", .descriptor = create_scratch_file()};
    for (; input_need(in, 1); input_skip(in, in->size))
        output_bytes(&copy, in->bytes, in->size);
    output_flush(&copy);
    free(copy.buffer);
    if (in->descriptor != STDIN_FILENO)
        close(in->descriptor);
    in->descriptor = copy.descriptor;
    in->is_file = true;
    in->file_size = in->offset;
    input_seek(in, 0);
}
