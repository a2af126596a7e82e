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
