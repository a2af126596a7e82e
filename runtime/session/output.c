#include "output.h"

#include <errno.h>
#include <string.h>

#define USUAL_PERMISSIONS 0666

/* A pipe's reader may have come and gone, with an earlier recorder's capture. */
#define LONGEST_WAIT_FOR_READER_S 10
#define READER_POLL_NS (10 * TPROF_NS_PER_MS)

int tprof_find_destination(tprof_destination *destination, const char *path)
{
    destination->is_parents = false;
    destination->descriptor = tprof_os_descriptor_named(path);
    if (destination->descriptor < 0)
        return tprof_os_make_absolute(destination->path, path);
    return TPROF_JOIN_INTO(destination->path, path) ? 0 : ENAMETOOLONG;
}

bool tprof_is_file_destination(const tprof_destination *destination)
{
    return destination->descriptor < 0 && tprof_os_look_at(destination->path).kind <= TPROF_REGULAR_FILE;
}

bool tprof_is_own_file(const tprof_output *output)
{
    return output->asked && output->asked->descriptor < 0 && output->file.facts.kind == TPROF_REGULAR_FILE;
}

bool tprof_is_output_at(const tprof_output *output, const char *path)
{
    tprof_file_facts facts = tprof_os_look_at(path);
    return tprof_is_own_file(output) && facts.identity == output->file.facts.identity &&
           facts.size == output->size;
}

/* ---- Who gets the file ---- */

/* Creates the first of STEM.PID, STEM.PID-2 and so on, or with no `process` of STEM.2, STEM.3 and so on, that
 * comes after `*number` and does not exist. It is no more open to others than STEM. */
static int create_numbered(tprof_output *output, const char *stem, const char *process, unsigned *number)
{
    tprof_file_facts model = tprof_os_look_at(stem);
    unsigned permissions = model.kind == TPROF_REGULAR_FILE ? model.permissions | 0600 : USUAL_PERMISSIONS;
    int error = EEXIST;
    while (error == EEXIST) {
        bool is_first = ++*number == 1;
        if (!TPROF_JOIN_INTO(output->path, stem, ".", process, *process && !is_first ? "-" : "",
                             is_first ? "" : tprof_decimal(*number).text))
            return ENAMETOOLONG;
        error = tprof_os_open(&output->file, output->path, TPROF_OPEN_NEW, permissions);
    }
    return error;
}

static int create_own_name(tprof_output *output, const char *path)
{
    unsigned number = 0;
    return create_numbered(output, path, tprof_decimal(tprof_os_process_id()).text, &number);
}

/* The new name is made first, since a rename replaces whatever has it. */
static bool move_aside(tprof_output *output, const char *path)
{
    if (create_own_name(output, path) != 0)
        return false;
    tprof_os_close(&output->file);
    if (!tprof_os_rename(path, output->path)) {
        tprof_os_remove(output->path);
        return false;
    }
    TPROF_WARN("what was in ", path, " is now in ", output->path);
    return true;
}

/* An empty file holds no capture. The older one stays locked until it has moved. */
static int claim_file(tprof_output *output, const char *path)
{
    for (unsigned permissions = USUAL_PERMISSIONS;;) {
        int error = tprof_os_open(&output->file, path, TPROF_OPEN_ANY, permissions);
        if (error == EACCES && tprof_os_look_at(path).kind == TPROF_REGULAR_FILE)
            return EBUSY;
        if (error || output->file.facts.kind != TPROF_REGULAR_FILE || output->file.facts.size == 0)
            return error;
        tprof_os_file older = output->file;
        permissions = older.facts.permissions;
        bool has_moved = move_aside(output, path);
        tprof_os_close(&older);
        if (!has_moved)
            return EBUSY;
    }
}

static int open_pipe(tprof_output *output, const char *path)
{
    uint64_t start_ns = tprof_os_monotonic_ns();
    for (bool has_told = false;; tprof_os_sleep_ns(READER_POLL_NS)) {
        int error = tprof_os_open(&output->file, path, TPROF_OPEN_OLD, 0);
        uint64_t waited_ns = tprof_os_monotonic_ns() - start_ns;
        if (error != ENXIO || waited_ns / TPROF_NS_PER_SECOND >= LONGEST_WAIT_FOR_READER_S)
            return error;
        if (!has_told && waited_ns >= TPROF_PATIENCE_NS / 2) {
            TPROF_WARN("waiting for a reader of ", path, ", for up to ",
                       tprof_decimal(LONGEST_WAIT_FOR_READER_S).text, " s");
            has_told = true;
        }
    }
}

/* A stream holds one capture. */
static int claim_stream(tprof_output *output, const tprof_destination *asked)
{
    int error = asked->descriptor < 0 ? open_pipe(output, asked->path)
                                      : tprof_os_share(&output->file, asked->descriptor);
    if (error || tprof_os_take_stream(&output->file))
        return error;
    tprof_os_close(&output->file);
    return EBUSY;
}

static int finish_claim(tprof_output *output, const tprof_destination *asked, int error)
{
    output->asked = error ? NULL : asked;
    output->size = output->staged_size = 0;
    output->error = 0;
    output->has_stalled = false;
    return error;
}

int tprof_claim_output(tprof_output *output, const tprof_destination *destination)
{
    const char *path = destination->path;
    tprof_file_kind kind = destination->descriptor < 0 ? tprof_os_look_at(path).kind : TPROF_PIPE;
    int error = kind == TPROF_DEVICE      ? tprof_os_open(&output->file, path, TPROF_OPEN_OLD, 0)
                : destination->is_parents ? EBUSY
                : kind == TPROF_PIPE      ? claim_stream(output, destination)
                                          : claim_file(output, path);
    TPROF_JOIN_INTO(output->path, path);
    if (kind != TPROF_DEVICE && destination->descriptor < 0 && (error == EBUSY || error == ENXIO)) {
        const char *why = error == EBUSY ? " is taken" : " has no reader";
        if ((error = create_own_name(output, path)) == 0)
            TPROF_WARN(path, why, ", so this capture goes to ", output->path);
    }
    return finish_claim(output, destination, error);
}

int tprof_claim_next_output(tprof_output *output, const tprof_output *first, unsigned *number)
{
    unsigned expected = *number + 1;
    int error = create_numbered(output, first->path, "", number);
    if (!error && *number != expected)
        TPROF_WARN(first->path, ".", tprof_decimal(expected).text,
                   " is not from this session, so this dump goes to ", output->path);
    return finish_claim(output, first->asked, error);
}

/* ---- Writing ---- */

/* Programs close all descriptors that they do not know, as before they become daemons. */
static int keep_open(tprof_output *output)
{
    if (tprof_os_is_open(&output->file))
        return 0;
    int descriptor = output->asked->descriptor;
    tprof_os_file file;
    if (descriptor < 0 ? tprof_os_open(&file, output->path, TPROF_OPEN_OLD, 0)
                       : tprof_os_share(&file, descriptor))
        return EBADF;
    if (file.facts.identity != output->file.facts.identity ||
        (tprof_is_own_file(output) && file.facts.size != output->size)) {
        tprof_os_close(&file);
        return EBADF;
    }
    output->file = file;
    return tprof_is_own_file(output) ? tprof_os_cut(&file, output->size) : 0;
}

static void tell_of_stall(void *stalled)
{
    tprof_output *output = stalled;
    if (!output->has_stalled)
        TPROF_WARN("waiting for the reader of ", output->path, ", which has fallen behind");
    output->has_stalled = true;
}

static void write_whole(tprof_output *output, const void *bytes, size_t size)
{
    if (output->error || size == 0 || (output->error = keep_open(output)) != 0)
        return;
    output->error = tprof_os_write(&output->file, bytes, size, tell_of_stall, output);
    if (output->error == EBADF && !tprof_os_is_open(&output->file) && keep_open(output) == 0) /* just now */
        output->error = tprof_os_write(&output->file, bytes, size, tell_of_stall, output);
    if (!output->error)
        output->size += size;
    else if (tprof_is_own_file(output) && tprof_os_is_open(&output->file))
        tprof_os_cut(&output->file, output->size);
}

void tprof_write_output(tprof_output *output, const void *bytes, size_t size)
{
    write_whole(output, output->staged, output->staged_size);
    output->staged_size = 0;
    write_whole(output, bytes, size);
}

uint8_t *tprof_stage_output(tprof_output *output, size_t room)
{
    if (room > TPROF_STAGE_SIZE - output->staged_size)
        tprof_write_output(output, NULL, 0);
    return output->staged + output->staged_size;
}

bool tprof_empty_output(tprof_output *output)
{
    if (!tprof_is_output_at(output, output->path) || keep_open(output) != 0 ||
        (output->size > 0 && tprof_os_cut(&output->file, 0) != 0))
        return false;
    finish_claim(output, output->asked, 0);
    return true;
}

int tprof_close_output(tprof_output *output)
{
    bool is_open = output->asked && tprof_os_is_open(&output->file);
    output->asked = NULL;
    return is_open ? tprof_os_close(&output->file) : 0;
}
