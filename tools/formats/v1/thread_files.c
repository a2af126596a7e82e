#include "v1.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char *extension_of(const char *path)
{
    const char *name = basename(path);
    const char *dot = strrchr(name, '.');
    return dot == NULL || dot == name ? name + strlen(name) : dot;
}

char *thread_path(const char *path, const char *index)
{
    const char *extension = extension_of(path);
    output joined = {0};
    output_format(&joined, "%.*s.t%s%s", (int)(extension - path), path, index, extension);
    return joined.buffer;
}

static bool is_thread_file(const char *entry, const char *path)
{
    const char *name = basename(path), *extension = extension_of(path);
    size_t stem_size = (size_t)(extension - name);
    if (strncmp(entry, name, stem_size) != 0 || strncmp(entry + stem_size, ".t", 2) != 0)
        return false;
    const char *index = entry + stem_size + 2;
    size_t digits = strspn(index, "0123456789");
    return digits > 0 && strcmp(index + digits, extension) == 0;
}

char *find_thread_file(const char *path)
{
    int folder_size = (int)(basename(path) - path);
    output folder_name = {0}, found = {0};
    output_format(&folder_name, "%.*s.", folder_size, path);
    DIR *folder = opendir(folder_name.buffer);
    if (folder == NULL)
        die_with_cause("%s: cannot list the folder", folder_name.buffer);
    for (const struct dirent *entry; found.used == 0 && (entry = readdir(folder)) != NULL;)
        if (is_thread_file(entry->d_name, path))
            output_format(&found, "%.*s%s", folder_size, path, entry->d_name);
    closedir(folder);
    free(folder_name.buffer);
    struct stat own;
    if (found.used == 0 && stat(path, &own) == 0 && own.st_size > 0)
        return allocated(strdup(path));
    return found.buffer;
}
