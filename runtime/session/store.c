#include "store.h"

#include <errno.h>

/* A flight recorder takes its file at once too. If it ends unawares, the empty file tells of that. */
int tprof_open_store(tprof_store *store, size_t window_size)
{
    if (window_size > 0) {
        store->window = (tprof_window){.bytes = tprof_os_allocate(window_size), .capacity = window_size};
        if (!store->window.bytes)
            return ENOMEM;
        if (!tprof_is_file_destination(&store->destination))
            return 0;
    }
    int error = tprof_claim_output(&store->output, &store->destination);
    if (error)
        tprof_os_free(store->window.bytes, window_size);
    return error;
}

static void fail_store(tprof_store *store, int error)
{
    if (!error || store->error)
        return;
    store->error = error;
    TPROF_WARN("cannot write to ", store->output.path, ": ",
               error == EBADF ? "the program has closed it" : tprof_error_text(error),
               "; the recording ends here");
}

void tprof_begin_store(tprof_store *store)
{
    if (!tprof_is_flight_store(store))
        tprof_begin_capture(&store->sink, &store->output);
    fail_store(store, store->output.error);
}

void tprof_store_batch(tprof_store *store)
{
    tprof2_text chunks = {store->batch, store->batch_size};
    if (store->is_dumping || !tprof_is_flight_store(store))
        tprof_write_to_sink(&store->sink, chunks);
    if (tprof_is_flight_store(store)) {
        tprof_keep_in_window(&store->window, chunks);
        store->undrafted_size += chunks.size;
    } else if (store->output.error) {
        fail_store(store, store->output.error);
        store->unwritten_events += store->batch_events;
    }
    store->batch_events = store->batch_size = 0;
}

uint8_t *tprof_room_for_chunk(tprof_store *store)
{
    if (store->batch_size > TPROF_BATCH_SIZE)
        tprof_store_batch(store);
    return store->batch + store->batch_size;
}

void tprof_store_last_words(tprof_store *store)
{
    if (store->output.size == 0 || !tprof_is_own_file(&store->output))
        return;
    store->output.error = 0;
    store->sink.sites_written = store->sink.sites->count;
    tprof_store_batch(store);
}

static bool awaits_first_dump(const tprof_store *store)
{
    return tprof_is_flight_store(store) && store->output.asked && store->dump_number == 0;
}

/* Leaves the first dump's file empty, or lets go of it if someone has taken it away. */
static void discard_draft(tprof_store *store)
{
    store->has_draft = false;
    if (awaits_first_dump(store) && !tprof_empty_output(&store->output))
        tprof_close_output(&store->output);
}

static void write_window(tprof_store *store, size_t skipped)
{
    const tprof2_text parts[] = {store->window.older, store->window.newer};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (skipped < parts[i].size)
            tprof_write_to_sink(&store->sink,
                                (tprof2_text){parts[i].bytes + skipped, parts[i].size - skipped});
        skipped -= tprof_at_most(skipped, parts[i].size);
    }
}

/* It adds to the last draft while it can, so that a program which forks often writes little each time. */
void tprof_draft_store(tprof_store *store)
{
    if (!awaits_first_dump(store))
        return;
    size_t kept = store->window.older.size + store->window.newer.size;
    int error = 0;
    if (!store->has_draft || store->undrafted_size > kept ||
        store->drafted_size > 2 * store->window.capacity ||
        !tprof_is_output_at(&store->output, store->output.path)) {
        discard_draft(store);
        error = store->output.asked ? 0 : tprof_claim_output(&store->output, &store->destination);
        store->has_draft = !error;
        if (!error)
            tprof_begin_capture(&store->sink, &store->output);
        store->drafted_size = 0;
        store->undrafted_size = kept;
    }
    if (!error)
        write_window(store, kept - (size_t)store->undrafted_size);
    store->drafted_size += store->undrafted_size;
    store->undrafted_size = 0;
    if (error || (error = store->output.error) != 0) {
        TPROF_WARN("cannot write to ", store->output.path, ": ", tprof_error_text(error));
        discard_draft(store);
    }
}

static int tell_of_dump(tprof_store *store, const char *path, int error)
{
    if (error)
        TPROF_WARN("cannot dump to ", path, ": ", tprof_error_text(error));
    store->error = store->error ? store->error : error;
    return error;
}

int tprof_begin_dump(tprof_store *store, const tprof_destination *named)
{
    discard_draft(store);
    bool is_first = named ? awaits_first_dump(store) && tprof_is_output_at(&store->output, named->path)
                          : store->dump_number == 0;
    tprof_output *output = is_first ? &store->output : &store->later_dump;
    int error = output->asked ? 0
                : named       ? tprof_claim_output(output, named)
                : is_first    ? tprof_claim_output(output, &store->destination)
                              : tprof_claim_next_output(output, &store->output, &store->dump_number);
    if (error)
        return tell_of_dump(store, output->path, error);
    store->dump_number += is_first && tprof_is_own_file(output);
    store->is_dumping = true;
    tprof_begin_capture(&store->sink, output);
    write_window(store, 0);
    return 0;
}

int tprof_end_dump(tprof_store *store)
{
    tprof_output *output = store->sink.output;
    tprof_store_batch(store);
    tprof_end_capture(&store->sink);
    store->is_dumping = false;
    int close_error = output == &store->output && tprof_is_own_file(output) ? 0 : tprof_close_output(output);
    return tell_of_dump(store, output->path, output->error ? output->error : close_error);
}

void tprof_close_store(tprof_store *store)
{
    if (!tprof_is_flight_store(store) && !store->error) {
        tprof_end_capture(&store->sink);
        fail_store(store, store->output.error);
    }
    discard_draft(store);
    if (awaits_first_dump(store))
        tprof_os_remove(store->output.path);
    fail_store(store, tprof_close_output(&store->output));
    tprof_os_free(store->window.bytes, store->window.capacity);
}
