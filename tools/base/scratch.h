/* Files that have no name, and so go with the command however it ends. */
#ifndef TOOLS_BASE_SCRATCH_H
#define TOOLS_BASE_SCRATCH_H

/* In TMPDIR, which tmpfile would ignore. Returns a descriptor for reading and writing. */
int create_scratch_file(void);

#endif
