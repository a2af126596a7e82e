/* Owns a recorder's files, by one rule: a new run replaces the named file, and within a run nothing
 * overwrites anything. A later recorder of the run gets a name of its own, PATH.PID, and says so.
 *
 * A lock shows that a file is in use, and a label outside its contents shows which run wrote it. Call these
 * on one thread at a time. Those that return an int give 0 or an errno value. */
#ifndef TPROF_OUTPUT_H
#define TPROF_OUTPUT_H

#include "../platform/platform.h"

TPROF_BEGIN_HIDDEN

typedef enum tprof_named_by { TPROF_BY_PROGRAM, TPROF_BY_ENVIRONMENT, TPROF_BY_PARENT } tprof_named_by;

/* Where a recorder was asked to write. */
typedef struct tprof_destination {
    char path[TPROF_MAX_PATH]; /* absolute unless it names a descriptor, since a program may change folder */
    int descriptor;            /* that it names, or -1 */
    tprof_named_by named_by;
} tprof_destination;

typedef struct tprof_output {
    const tprof_destination *asked;
    char path[TPROF_MAX_PATH]; /* that it got */
    tprof_os_file file;
    uint64_t size;
    bool has_stalled;
} tprof_output;

int tprof_find_destination(tprof_destination *destination, const char *path, tprof_named_by named_by);

/* Whether it is a file by name, as opposed to a pipe, a device or a descriptor. It need not exist yet. */
bool tprof_is_file_destination(const tprof_destination *destination);

/* The destination must outlast the output. */
int tprof_claim_output(tprof_output *output, const tprof_destination *destination);

bool tprof_is_own_file(const tprof_output *output);

/* If it got the name that was asked for, removes the files that earlier runs named after that. */
void tprof_remove_stale_siblings(const tprof_output *output);

/* Says so if FIRST.2 is there, and would pass for this run's. */
void tprof_warn_of_foreign_dump(const tprof_output *first);

/* Claims the first free name of the form FIRST.N after `*number`, which it advances. */
int tprof_claim_next_output(tprof_output *output, const tprof_output *first, unsigned *number);

/* After a failure, a file is cut back to where this write began. */
int tprof_write_output(tprof_output *output, const void *bytes, size_t size);

bool tprof_is_output_at(const tprof_output *output, const char *path);

/* Returns false if it cannot, as when the file has been removed or renamed. */
bool tprof_empty_output(tprof_output *output);

int tprof_close_output(tprof_output *output);

/* Closes one that is not ours to label, as in the child of a fork. */
void tprof_abandon_output(const tprof_output *output);

TPROF_END_HIDDEN

#endif
