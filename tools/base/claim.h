/* Keeps a command from writing to a file that it reads, under whatever name. */
#ifndef TOOLS_BASE_CLAIM_H
#define TOOLS_BASE_CLAIM_H

#include <sys/stat.h>

typedef enum file_role { CLAIM_INPUT, CLAIM_OUTPUT } file_role;

/* Dies if the same regular file has been claimed in the other role. */
void claim_file(const struct stat *file, file_role role, const char *name);

#endif
