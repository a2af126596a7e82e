/* Reads a large file on a second thread, which also does a first share of the work on each piece. */
#ifndef TOOLS_BASE_READ_AHEAD_H
#define TOOLS_BASE_READ_AHEAD_H

#include "input.h"

#define AHEAD_PIECE_SIZE (128 * 1024)

typedef struct ahead_piece {
    uint8_t *bytes; /* AHEAD_PIECE_SIZE of them, and INPUT_PADDING */
    void *work;     /* `work_size` bytes, for what `prepare` hands to `consume` */
    bool is_early;  /* the first thread has other pieces to consume before this one */
} ahead_piece;

typedef struct ahead_plan {
    /* Both see the pieces in order, and answer whether to go on. `prepare` runs on the second thread,
     * so it must not print or end the command. */
    bool (*prepare)(void *context, ahead_piece *piece);
    bool (*consume)(void *context, ahead_piece *piece);
    void *context;
    size_t work_size;
} ahead_plan;

/* Takes whole pieces from `in->offset` on, and moves the input past those consumed. The rest is left to
 * the caller's own reads: the last bytes, any I/O error, and all of a pipe or a small file. */
void read_ahead(input *in, const ahead_plan *plan);

#endif
