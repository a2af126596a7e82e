#include "store.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* A file system's clock may lag the wall clock by this much. */
#define FILE_CLOCK_LAG_MS 20
#define READER_POLL_MS 10

typedef struct file_label {
    uint64_t run;
    uint64_t names; /* a hash of the name asked for and the one given, so that a renamed file is the user's */
    uint64_t process_id; /* 0 once the file is closed */
} file_label;

static uint64_t hash_names(const char *asked, const char *given)
{
    return tprof_hash_text(tprof_hash_text(1, tprof_os_last_name(asked)), tprof_os_last_name(given));
}

static bool label_file(const char *asked, const char *given, uint64_t process_id)
{
    file_label label = {tprof_current_run().start_ns, hash_names(asked, given), process_id};
    return tprof_os_write_label(given, &label, sizeof label);
}

/* A file with no label is judged by its time. */
static bool is_from_this_run(const char *path, tprof_file_facts facts)
{
    uint64_t start_ns = tprof_current_run().start_ns;
    file_label label;
    if (tprof_os_read_label(path, &label, sizeof label))
        return tprof_is_current_run(label.run);
    return facts.size > 0 && facts.modified_ns >= start_ns && facts.modified_ns <= tprof_os_wall_ns();
}

static void mark_as_ours(const tprof_output *output)
{
    if (!label_file(output->asked->path, output->path, tprof_os_process_id()) &&
        tprof_os_wall_ns() - tprof_current_run().start_ns < FILE_CLOCK_LAG_MS * TPROF_NS_PER_MS)
        tprof_os_sleep_ms(FILE_CLOCK_LAG_MS);
}

/* Only what its label proves to be an earlier run's, under a name that we made from `path`. */
static void remove_if_stale(const char *sibling, const char *path)
{
    file_label label;
    tprof_os_file file;
    if (!tprof_os_read_label(sibling, &label, sizeof label) || label.names != hash_names(path, sibling) ||
        tprof_is_current_run(label.run) || tprof_os_open(&file, sibling, TPROF_OPEN_OLD) != 0)
        return;
    tprof_os_remove(sibling);
    tprof_os_close(&file);
}

int tprof_find_destination(tprof_destination *destination, const char *path, tprof_named_by named_by)
{
    destination->named_by = named_by;
    destination->descriptor = tprof_os_descriptor_named(path);
    if (destination->descriptor < 0)
        return tprof_os_make_absolute(destination->path, path);
    snprintf(destination->path, sizeof destination->path, "%s", path);
    return 0;
}

bool tprof_is_file_destination(const tprof_destination *destination)
{
    return destination->descriptor < 0 && tprof_os_look_at(destination->path).kind <= TPROF_REGULAR_FILE;
}

bool tprof_is_own_file(const tprof_output *output)
{
    return output->asked->descriptor < 0 && output->file.facts.kind == TPROF_REGULAR_FILE;
}

static void begin_claim(tprof_output *output, const tprof_destination *destination)
{
    output->asked = destination;
    memcpy(output->path, destination->path, sizeof output->path);
    output->file = (tprof_os_file){0};
    output->size = 0;
    output->has_stalled = false;
}

/* Returns EEXIST, with the file open, if this run wrote it. */
static int replace_named_file(tprof_output *output)
{
    int error = tprof_os_open(&output->file, output->path, TPROF_OPEN_ANY);
    if (error || !tprof_is_own_file(output))
        return error;
    if (is_from_this_run(output->path, output->file.facts))
        return EEXIST;
    error = output->file.facts.size > 0 ? tprof_os_cut(&output->file, 0) : 0;
    if (error)
        tprof_os_close(&output->file);
    return error;
}

void tprof_warn_of_foreign_dump(const tprof_output *first)
{
    char path[TPROF_MAX_PATH + 2];
    snprintf(path, sizeof path, "%s.2", first->path);
    tprof_file_facts second = tprof_os_look_at(path);
    if (second.kind != TPROF_NO_FILE && !is_from_this_run(path, second))
        tprof_warn("%s is not from this run; it may be yours, so it stays, and dumps skip its name", path);
}

/* Creates the first of STEM<mark>N, for N after `*number`, that does not exist. Number 1 is the stem alone.
 */
static int create_numbered(tprof_output *output, const char *stem, char mark, unsigned *number)
{
    int error = EEXIST;
    while (error == EEXIST || error == EBUSY) {
        int size = ++*number == 1
                       ? snprintf(output->path, sizeof output->path, "%s", stem)
                       : snprintf(output->path, sizeof output->path, "%s%c%u", stem, mark, *number);
        error =
            size < TPROF_MAX_PATH ? tprof_os_open(&output->file, output->path, TPROF_OPEN_NEW) : ENAMETOOLONG;
    }
    if (!error)
        mark_as_ours(output);
    return error;
}

static int create_own_name(tprof_output *output)
{
    char stem[TPROF_MAX_PATH + 24];
    snprintf(stem, sizeof stem, "%s.%llu", output->asked->path, (unsigned long long)tprof_os_process_id());
    unsigned number = 0;
    return create_numbered(output, stem, '-', &number);
}

static int claim_own_name(tprof_output *output)
{
    int error = create_own_name(output);
    if (!error)
        tprof_warn("%s has another recorder's capture, so this one goes to %s", output->asked->path,
                   output->path);
    return error;
}

/* A program that names a path again expects its newest capture there, so it is the older one that moves. */
static int move_older_capture(tprof_output *output)
{
    const char *path = output->asked->path;
    int error = create_own_name(output);
    if (error)
        return error;
    tprof_os_close(&output->file);
    if (!tprof_os_rename(path, output->path)) {
        tprof_os_remove(output->path);
        return EBUSY;
    }
    label_file(path, output->path, 0);
    tprof_warn("this run's earlier capture in %s is now %s", path, output->path);
    begin_claim(output, output->asked);
    error = tprof_os_open(&output->file, path, TPROF_OPEN_NEW);
    return error == EEXIST ? EBUSY : error;
}

/* A file that this process never closed, and that nobody has open, was left by an exec. */
static void warn_if_cut_by_exec(const char *path)
{
    file_label label;
    if (tprof_os_read_label(path, &label, sizeof label) && label.process_id == tprof_os_process_id())
        tprof_warn(
            "%s ends at an exec, and lacks the last moments before it unless tprof_session_flush came first",
            path);
}

static int claim_file(tprof_output *output)
{
    static bool has_claimed_before;
    int error = replace_named_file(output);
    if (error == EEXIST) {
        tprof_os_close(&output->file);
        warn_if_cut_by_exec(output->path);
        bool is_named_again = has_claimed_before && output->asked->named_by == TPROF_BY_PROGRAM;
        error = is_named_again ? move_older_capture(output) : EBUSY;
    }
    has_claimed_before = true;
    if (error == EBUSY)
        return claim_own_name(output);
    if (!error && tprof_is_own_file(output))
        mark_as_ours(output);
    return error;
}

static int claim_pipe(tprof_output *output)
{
    int error = tprof_os_open(&output->file, output->path, TPROF_OPEN_OLD);
    for (unsigned waited_ms = 0; error == ENXIO; waited_ms += READER_POLL_MS) {
        if (waited_ms == TPROF_PATIENCE_MS / 2)
            tprof_warn("waiting for a reader of %s", output->path);
        tprof_os_sleep_ms(READER_POLL_MS);
        error = tprof_os_open(&output->file, output->path, TPROF_OPEN_OLD);
    }
    return error;
}

/* A stream holds one capture. In a child, a descriptor of the same number may be anything of the child's. */
static int claim_stream(tprof_output *output)
{
    const tprof_destination *asked = output->asked;
    tprof_run_mark run = tprof_current_run();
    bool is_the_runs = asked->named_by == TPROF_BY_ENVIRONMENT;
    int error = EBUSY;
    if (asked->named_by != TPROF_BY_PARENT && !(is_the_runs && run.is_stream_taken)) {
        if (asked->descriptor < 0)
            error = claim_pipe(output);
        else if (is_the_runs && tprof_os_identity_of(asked->descriptor) != run.stream)
            error = EBADF;
        else
            error = tprof_os_share(&output->file, asked->descriptor);
    }
    if (!error && is_the_runs)
        tprof_take_run_stream();
    return error == EBUSY && asked->descriptor < 0 ? claim_own_name(output) : error;
}

int tprof_claim_output(tprof_output *output, const tprof_destination *destination)
{
    begin_claim(output, destination);
    tprof_file_kind kind =
        destination->descriptor < 0 ? tprof_os_look_at(destination->path).kind : TPROF_PIPE;
    if (kind == TPROF_PIPE)
        return claim_stream(output);
    if (kind == TPROF_DEVICE)
        return tprof_os_open(&output->file, output->path, TPROF_OPEN_OLD);
    return destination->named_by == TPROF_BY_PARENT ? claim_own_name(output) : claim_file(output);
}

void tprof_remove_stale_siblings(const tprof_output *output)
{
    if (tprof_is_own_file(output) && strcmp(output->path, output->asked->path) == 0)
        tprof_os_visit_siblings(output->path, remove_if_stale);
}

int tprof_claim_next_output(tprof_output *output, const tprof_output *first, unsigned *number)
{
    begin_claim(output, first->asked);
    return create_numbered(output, first->path, '.', number);
}

/* Programs close all descriptors that they do not know, as before they become daemons. */
static int reopen_output(tprof_output *output)
{
    int descriptor = output->asked->descriptor;
    if (descriptor >= 0 && tprof_os_identity_of(descriptor) != output->file.facts.identity)
        return EBADF;
    tprof_os_file file;
    int error = descriptor < 0 ? tprof_os_open(&file, output->path, TPROF_OPEN_OLD)
                               : tprof_os_share(&file, descriptor);
    if (error)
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
        tprof_warn("waiting for the reader of %s, which has fallen behind", output->path);
    output->has_stalled = true;
}

int tprof_write_output(tprof_output *output, const void *bytes, size_t size)
{
    int error = tprof_os_is_open(&output->file) ? 0 : reopen_output(output);
    if (error)
        return error;
    error = tprof_os_write(&output->file, bytes, size, tell_of_stall, output);
    if (error == EBADF && !tprof_os_is_open(&output->file) && reopen_output(output) == 0)
        error = tprof_os_write(&output->file, bytes, size, tell_of_stall, output); /* closed just now */
    if (!error)
        output->size += size;
    else if (tprof_is_own_file(output) && tprof_os_is_open(&output->file))
        tprof_os_cut(&output->file, output->size);
    return error;
}

bool tprof_is_output_at(const tprof_output *output, const char *path)
{
    return tprof_is_own_file(output) && tprof_os_look_at(path).identity == output->file.facts.identity;
}

bool tprof_empty_output(tprof_output *output)
{
    if (!tprof_is_output_at(output, output->path) ||
        (!tprof_os_is_open(&output->file) && reopen_output(output) != 0))
        return false;
    output->size = 0;
    return tprof_os_cut(&output->file, 0) == 0;
}

int tprof_close_output(tprof_output *output)
{
    if (tprof_is_output_at(output, output->path))
        label_file(output->asked->path, output->path, 0);
    return tprof_os_is_open(&output->file) ? tprof_os_close(&output->file) : 0;
}

void tprof_abandon_output(const tprof_output *output)
{
    if (tprof_os_is_open(&output->file))
        tprof_os_close(&output->file);
}
