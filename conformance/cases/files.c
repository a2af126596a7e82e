#include "cases.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

/* Not through `input`, which would unpack a saved case that happens to start as gzip does. */
output read_file(const char *path)
{
    enum { STEP = 1 << 16 };
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    output content = {0};
    while (file != NULL && !feof(file) && !ferror(file)) {
        char *room = output_reserve(&content, STEP);
        content.used += fread(room, 1, STEP, file);
    }
    if (file == NULL || ferror(file))
        die_with_cause("%s", path);
    if (file != stdin)
        fclose(file);
    return content;
}

bool save_file(const char *path, view content)
{
    FILE *file = fopen(path, "wbe");
    if (file == NULL)
        return false;
    bool is_written = fwrite(content.bytes, 1, content.size, file) == content.size;
    return fclose(file) == 0 && is_written;
}

bool make_folder(const char *path)
{
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}
