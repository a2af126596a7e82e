/* Sites that a program makes at run time. */
#include <tprof/session.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static tprof_site site_without_memory = {{0, "", "", 0}, TPROF_MISSING_NAME, sizeof TPROF_MISSING_NAME - 1};

tprof_site *tprof_site_new(const char *name, const char *file, uint32_t line)
{
    name = name ? name : "";
    file = file ? file : "";
    size_t name_size = strlen(name), file_size = strlen(file);
    int error = errno;
    tprof_site *site = malloc(sizeof *site + name_size + 1 + file_size + 1);
    errno = error;
    if (!site)
        return &site_without_memory;
    char *kept_name = memcpy(site + 1, name, name_size + 1);
    char *kept_file = memcpy(kept_name + name_size + 1, file, file_size + 1);
    *site = (tprof_site){{0, "", kept_file, line}, kept_name, name_size};
    return site;
}

void tprof_site_free(tprof_site *site)
{
    if (site != &site_without_memory)
        free(site);
}
