/* Output that must wait its turn. Most of it waits in a scratch file, so that memory stays bounded. */
#ifndef TOOLS_FORMATS_COMMON_BACKLOG_H
#define TOOLS_FORMATS_COMMON_BACKLOG_H

#include "tools/base/output.h"

#include <stdio.h>

/* One serves any number of backlogs, which keeps them within the limit on open files. Zeroed at first. */
typedef struct scratch_file {
    FILE *file;
} scratch_file;

/* A zeroed one is empty. */
typedef struct backlog {
    struct backlog_piece *pieces;
    size_t count, capacity;
} backlog;

/* The size at which a piece is worth setting aside. */
#define PIECE_SIZE ((size_t)32 * 1024)

/* Adds what `piece` has collected in memory, and empties it. */
void backlog_add(backlog *waiting, scratch_file *scratch, output *piece);

/* Once nothing more is added to any backlog of that scratch file. */
void backlog_write(const backlog *waiting, const scratch_file *scratch, output *out);

void backlog_free(backlog *waiting);
void scratch_file_close(scratch_file *scratch);

#endif
