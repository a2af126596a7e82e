#include "output_file.h"

#include "claim.h"
#include "memory.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <utlist.h>

typedef struct output_file {
    output out;
    char *path;
    char *temporary; /* NULL when the target is written directly */
    bool replaces_content;
    struct output_file *prev, *next;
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

output *output_open(const char *path)
{
    if (path == NULL || strcmp(path, "-") == 0)
        return standard_output();
    output_file *file = allocate(1, sizeof *file);
    DL_APPEND(open_files, file);
    file->out.name = allocated(strdup(path));
    struct stat target;
    if (stat(path, &target) != 0) {
        file->path = allocated(strdup(path));
        file->out.descriptor = create_temporary(file, default_mode());
    } else if (S_ISREG(target.st_mode)) {
        claim_file(&target, CLAIM_OUTPUT, path);
        file->replaces_content = target.st_size > 0;
        file->path = realpath(path, NULL); /* a link stays a link */
        if (file->path == NULL || access(path, W_OK) != 0)
            die_with_cause("%s: cannot write", path);
        file->out.descriptor = create_temporary(file, target.st_mode & 0777);
    } else if ((file->out.descriptor = open(path, O_WRONLY | O_CLOEXEC)) < 0) {
        die_with_cause("%s: cannot write", path);
    }
    return &file->out;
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
    DL_DELETE(open_files, file);
    free(file->out.buffer);
    free((char *)file->out.name);
    free(file->path);
    free(file->temporary);
    free(file);
}

char *unused_path(const char *path, const char *suffix)
{
    char *unused = with_suffix(path, suffix);
    for (unsigned number = 2; access(unused, F_OK) == 0; number++) {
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

void output_close(output *out, int status)
{
    output_flush(out);
    if (out == standard_output())
        return;
    output_file *file = (output_file *)out;
    if (close(out->descriptor) != 0)
        die_with_cause("%s: cannot write", out->name);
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
