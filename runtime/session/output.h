/* A recorder's file or pipe. A recorder never deletes or overwrites a capture. If PATH is being written, it
 * takes a numbered name beside it. Otherwise it renames what is there to such a name, and takes PATH.
 *
 * Call these on one thread at a time. Those that return an int give 0 or an errno value. */
#ifndef TPROF_OUTPUT_H
#define TPROF_OUTPUT_H

#include "text.h"

TPROF_BEGIN_HIDDEN

/* Where a recorder was asked to write. */
typedef struct tprof_destination {
    char path[TPROF_MAX_PATH]; /* absolute unless it names a descriptor, since a program may change folder */
    int descriptor;            /* that it names, or -1 */
    bool is_parents;           /* in the child of a fork, which leaves it to the parent */
} tprof_destination;

/* Not in a signal handler. */
int tprof_find_destination(tprof_destination *destination, const char *path);

/* Whether it is a file by name, as opposed to a pipe, a device or a descriptor. It need not exist yet. */
bool tprof_is_file_destination(const tprof_destination *destination);

#define TPROF_STAGE_SIZE ((size_t)1 << 20)

typedef struct tprof_output {
    const tprof_destination *asked; /* NULL while it is closed */
    char path[TPROF_MAX_PATH];      /* that it got */
    tprof_os_file file;
    uint64_t size;
    int error; /* of the first write that failed, after which none is tried */
    bool has_stalled;
    size_t staged_size;
    uint8_t staged[TPROF_STAGE_SIZE];
} tprof_output;

/* The destination must outlast the output. */
int tprof_claim_output(tprof_output *output, const tprof_destination *destination);

/* Claims the first free name of the form FIRST.N after `*number`, which it advances. */
int tprof_claim_next_output(tprof_output *output, const tprof_output *first, unsigned *number);

bool tprof_is_own_file(const tprof_output *output);

/* Whether that is its file, and holds only what it wrote. */
bool tprof_is_output_at(const tprof_output *output, const char *path);

/* Returns `room` bytes. Add those that are used to `staged_size`. */
uint8_t *tprof_stage_output(tprof_output *output, size_t room);

/* Writes what is staged, and then these. After a failure, a file is cut back to where that write began. */
void tprof_write_output(tprof_output *output, const void *bytes, size_t size);

/* Returns false if it cannot, as when the file has been removed, renamed or changed. */
bool tprof_empty_output(tprof_output *output);

/* It writes nothing more, and so suits the child of a fork too. */
int tprof_close_output(tprof_output *output);

TPROF_END_HIDDEN

#endif
