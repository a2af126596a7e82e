#include "common.h"

#include <stdlib.h>

typedef struct backlog_piece {
    off_t offset;
    size_t size;
} backlog_piece;

void backlog_add(backlog *waiting, scratch_file *scratch, output *piece)
{
    if (scratch->file == NULL) {
        scratch->file = allocated(fdopen(create_scratch_file(), "w+b"));
        setvbuf(scratch->file, NULL, _IONBF, 0);
    }
    fseeko(scratch->file, 0, SEEK_END);
    APPEND(waiting->pieces, waiting->count, waiting->capacity,
           (backlog_piece){ftello(scratch->file), piece->used});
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
