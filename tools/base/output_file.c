#include "output.h"

#include "memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct output_file {
    output out;
    char *path;
    char *temporary; /* NULL when the target is written directly */
    bool replaces_content;
    struct output_file *next;
} output_file;

static output_file *open_files;

static void remove_temporaries(void)
{
    for (const output_file *file = open_files; file != NULL; file = file->next)
        if (file->temporary != NULL)
            unlink(file->temporary);
}

static void remove_temporaries_and_end(int number)
{
    remove_temporaries();
    raise(number);
}

static void arrange_removal(void)
{
    static bool is_arranged;
    if (is_arranged)
        return;
    is_arranged = true;
    if (atexit(remove_temporaries) != 0)
        out_of_memory();
    static const int endings[] = {SIGHUP, SIGINT, SIGTERM};
    struct sigaction removal = {.sa_handler = remove_temporaries_and_end, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction before;
        if (sigaction(endings[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(endings[i], &removal, NULL);
    }
}

static char *with_suffix(const char *path, const char *suffix)
{
    char *joined;
    if (asprintf(&joined, "%s%s", path, suffix) < 0)
        out_of_memory();
    return joined;
}

static mode_t default_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static int create_temporary(output_file *file, mode_t mode)
{
    arrange_removal();
    char *temporary = with_suffix(file->path, ".XXXXXX");
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    file->temporary = descriptor >= 0 ? temporary : NULL;
    if (descriptor < 0 || fchmod(descriptor, mode) != 0)
        die_with_cause("%s: cannot create", file->out.name);
    return descriptor;
}

/* The size of the path's folder, with its last slash. */
static int folder_size(const char *path)
{
    return (int)(basename(path) - path);
}

/* What a link in /proc stands for is open already, and others may be writing to it. */
enum { NOT_OPEN = -1, OPEN_ELSEWHERE = -2 };

/* The descriptor that a name such as /dev/fd/3 stands for, or one of the above. */
static int descriptor_named(const char *link)
{
    output name = {0};
    output_format(&name, "%.*s.", folder_size(link), link);
    struct stat folder, own;
    bool is_open =
        stat(name.buffer, &folder) == 0 && stat("/dev/fd", &own) == 0 && folder.st_dev == own.st_dev;
    free(name.buffer);
    if (!is_open)
        return NOT_OPEN;
    return folder.st_ino == own.st_ino ? (int)strtol(basename(link), NULL, 10) : OPEN_ELSEWHERE;
}

/* Unlike realpath, this ends at a file that is yet to be made, or at a descriptor. The caller frees it. */
static char *follow_links(const char *path, int *descriptor)
{
    char *at = allocated(strdup(path));
    char target[PATH_MAX];
    *descriptor = NOT_OPEN;
    for (ssize_t size; (size = readlink(at, target, sizeof target)) > 0;) {
        if ((*descriptor = descriptor_named(at)) != NOT_OPEN)
            break;
        output next = {0};
        output_format(&next, "%.*s%.*s", *target == '/' ? 0 : folder_size(at), at, (int)size, target);
        free(at);
        at = next.buffer;
    }
    return at;
}

output *output_open(const char *path)
{
    if (path == NULL || strcmp(path, "-") == 0)
        return standard_output();
    struct stat target;
    bool exists = stat(path, &target) == 0;
    if (!exists && errno != ENOENT)
        die_with_cause("%s: cannot write", path);
    int inherited;
    char *end = follow_links(path, &inherited);
    if (inherited == STDOUT_FILENO) {
        free(end);
        return standard_output();
    }
    output_file *file = allocate(1, sizeof *file);
    file->next = open_files;
    open_files = file;
    file->out.name = allocated(strdup(path));
    file->path = end;
    if (exists)
        claim_file(&target, CLAIM_OUTPUT, path);

    if (inherited >= 0) {
        file->out.descriptor = fcntl(inherited, F_DUPFD_CLOEXEC, 0);
    } else if (!exists) {
        file->out.descriptor = create_temporary(file, default_mode());
    } else if (inherited == OPEN_ELSEWHERE || !S_ISREG(target.st_mode)) {
        file->out.descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    } else {
        file->replaces_content = target.st_size > 0;
        file->out.descriptor = access(path, W_OK) == 0 ? create_temporary(file, target.st_mode & 0777) : -1;
    }
    if (file->out.descriptor < 0)
        die_with_cause("%s: cannot write", path);
    return &file->out;
}

bool output_is_own_file(const output *out)
{
    return out != standard_output() && ((const output_file *)out)->temporary != NULL;
}

output *output_open_binary(const char *path)
{
    output *out = output_open(path);
    if (isatty(out->descriptor))
        die("the output is binary and %s is a terminal; use -o FILE or a pipe", out->name);
    return out;
}

static void release(output_file *file)
{
    output_file **link = &open_files;
    while (*link != file)
        link = &(*link)->next;
    *link = file->next;
    free(file->out.buffer);
    free((char *)file->out.name);
    free(file->path);
    free(file->temporary);
    free(file);
}

char *unused_path(const char *path, const char *suffix)
{
    char *unused = with_suffix(path, suffix);
    struct stat taken;
    for (unsigned number = 2; lstat(unused, &taken) == 0; number++) {
        free(unused);
        if (asprintf(&unused, "%s%s%u", path, suffix, number) < 0)
            out_of_memory();
    }
    return unused;
}

static void keep_as_partial(const output_file *file)
{
    char *partial = unused_path(file->path, ".partial");
    if (rename(file->temporary, partial) != 0)
        die_with_cause("%s: cannot create", partial);
    message("%s is unchanged; the result for the intact part is in %s", file->out.name, partial);
    free(partial);
}

void output_complete(output *out)
{
    output_flush(out);
    if (out == standard_output() || out->descriptor < 0)
        return;
    if (close(out->descriptor) != 0)
        die_with_cause("%s: cannot write", out->name);
    free(out->buffer);
    *out = (output){.name = out->name, .descriptor = -1};
}

void output_close(output *out, int status)
{
    output_complete(out);
    if (out == standard_output())
        return;
    output_file *file = (output_file *)out;
    if (status != EXIT_FINE && file->replaces_content)
        keep_as_partial(file);
    else if (file->temporary != NULL && rename(file->temporary, file->path) != 0)
        die_with_cause("%s: cannot create", out->name);
    release(file);
}

void output_discard(output *out)
{
    out->used = 0;
    if (out == standard_output())
        return;
    output_file *file = (output_file *)out;
    close(out->descriptor);
    if (file->temporary != NULL)
        unlink(file->temporary);
    release(file);
}
