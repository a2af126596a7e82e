#include "backlog.h"

#include "tools/base/memory.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct backlog_piece {
    off_t offset;
    size_t size;
} backlog_piece;

/* tmpfile would ignore TMPDIR. */
static FILE *create_scratch_file(void)
{
    const char *folder = getenv("TMPDIR");
    output path = {0};
    output_format(&path, "%s/tprof.XXXXXX", folder != NULL && *folder != '\0' ? folder : P_tmpdir);
    int descriptor = mkstemp(path.buffer);
    if (descriptor < 0 || unlink(path.buffer) != 0)
        die_with_cause("%s: cannot create a scratch file; TMPDIR chooses its folder", path.buffer);
    free(path.buffer);
    FILE *file = allocated(fdopen(descriptor, "w+b"));
    setvbuf(file, NULL, _IONBF, 0);
    return file;
}

void backlog_add(backlog *waiting, scratch_file *scratch, output *piece)
{
    if (scratch->file == NULL)
        scratch->file = create_scratch_file();
    RESERVE(waiting->pieces, waiting->capacity, waiting->count + 1);
    waiting->pieces[waiting->count++] = (backlog_piece){ftello(scratch->file), piece->used};
    if (fwrite(piece->buffer, piece->used, 1, scratch->file) != 1)
        die_with_cause("cannot write to a scratch file; TMPDIR chooses its folder");
    piece->used = 0;
}

void backlog_write(const backlog *waiting, const scratch_file *scratch, output *out)
{
    for (size_t i = 0; i < waiting->count; i++) {
        backlog_piece piece = waiting->pieces[i];
        if (fseeko(scratch->file, piece.offset, SEEK_SET) != 0 ||
            fread(output_reserve(out, piece.size), piece.size, 1, scratch->file) != 1)
            die_with_cause("cannot read a scratch file");
        out->used += piece.size;
    }
}

void backlog_free(backlog *waiting)
{
    free(waiting->pieces);
}

void scratch_file_close(scratch_file *scratch)
{
    if (scratch->file != NULL)
        fclose(scratch->file);
}
