#include "output.h"

#include "memory.h"

typedef struct claims {
    struct claim {
        dev_t device;
        ino_t inode;
    } * files;
    size_t count, capacity;
} claims;

void claim_file(const struct stat *file, file_role role, const char *name)
{
    static claims by_role[2];
    if (!S_ISREG(file->st_mode))
        return;
    const claims *others = &by_role[role == CLAIM_INPUT ? CLAIM_OUTPUT : CLAIM_INPUT];
    for (size_t i = 0; i < others->count; i++)
        if (others->files[i].device == file->st_dev && others->files[i].inode == file->st_ino)
            die("%s: the same file is both input and output; choose another output", name);
    claims *own = &by_role[role];
    APPEND(own->files, own->count, own->capacity, (struct claim){file->st_dev, file->st_ino});
}
