#include "store.h"

#include <errno.h>

static int claim_store_output(tprof_store *store)
{
    int error = tprof_claim_output(&store->output, &store->destination);
    store->has_output = error == 0;
    return error;
}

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
    int error = claim_store_output(store);
    if (error) {
        tprof_os_free(store->window.bytes, window_size);
        return error;
    }
    tprof_remove_stale_siblings(&store->output);
    if (window_size > 0)
        tprof_warn_of_foreign_dump(&store->output);
    return 0;
}

void tprof_fail_store(tprof_store *store, int error)
{
    if (!error || store->error)
        return;
    store->error = error;
    tprof_warn("cannot write to %s: %s; the recording ends here",
               store->has_output ? store->output.path : store->destination.path,
               error == EBADF ? "the program has closed it" : strerror(error));
}

void tprof_begin_store(tprof_store *store)
{
    if (!tprof_is_flight_store(store))
        tprof_fail_store(store, tprof_begin_sink(&store->sink, &store->output, store->sites, &store->header,
                                                 store->is_despiker));
}

void tprof_store_chunks(tprof_store *store, tprof2_text chunks, uint64_t event_count)
{
    if (tprof_is_flight_store(store)) {
        tprof_keep_in_window(&store->window, chunks);
        store->undrafted_size += chunks.size;
        return;
    }
    if (!store->error)
        tprof_fail_store(store, tprof_write_to_sink(&store->sink, chunks));
    if (store->error)
        store->unwritten_events += event_count;
}

void tprof_store_last_words(tprof_store *store, tprof2_text chunks)
{
    if (tprof_is_flight_store(store) || store->output.size == 0 ||
        store->output.file.facts.kind != TPROF_REGULAR_FILE)
        return;
    store->sink.sites_written = store->sites->count;
    store->sink.staged.size = 0;
    tprof_write_to_sink(&store->sink, chunks);
}

static void retire_sink(tprof_store *store)
{
    if (store->sink.despiker) {
        store->unindexed_events += store->sink.despiker->dropped_events;
        store->narrowings += store->sink.despiker->narrowings;
    }
    tprof_free_sink(&store->sink);
}

static bool awaits_first_dump(const tprof_store *store)
{
    return tprof_is_flight_store(store) && store->has_output && store->dump_number == 0;
}

/* Leaves the first dump's file empty, or lets go of it if someone has taken it away. */
static void discard_draft(tprof_store *store)
{
    if (store->has_draft)
        tprof_free_sink(&store->sink);
    store->has_draft = false;
    if (awaits_first_dump(store) && !tprof_empty_output(&store->output)) {
        tprof_abandon_output(&store->output);
        store->has_output = false;
    }
}

static int write_window(tprof_store *store, size_t skipped)
{
    const tprof2_text parts[] = {store->window.older, store->window.newer};
    int error = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts && !error; i++) {
        if (skipped < parts[i].size)
            error = tprof_write_to_sink(&store->sink,
                                        (tprof2_text){parts[i].bytes + skipped, parts[i].size - skipped});
        skipped -= skipped < parts[i].size ? skipped : parts[i].size;
    }
    return error;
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
        error = store->has_output ? 0 : claim_store_output(store);
        store->has_draft = !error;
        if (!error)
            error = tprof_begin_sink(&store->sink, &store->output, store->sites, &store->header,
                                     store->is_despiker);
        store->drafted_size = 0;
        store->undrafted_size = kept;
    }
    error = error ? error : write_window(store, kept - (size_t)store->undrafted_size);
    store->drafted_size += store->undrafted_size;
    store->undrafted_size = 0;
    if (error) {
        tprof_warn("cannot write to %s: %s", store->output.path, strerror(error));
        discard_draft(store);
    }
}

static int write_dump(tprof_store *store, tprof_output *output, tprof2_text newest)
{
    int error = tprof_begin_sink(&store->sink, output, store->sites, &store->header, store->is_despiker);
    error = error ? error : write_window(store, 0);
    error = error ? error : tprof_write_to_sink(&store->sink, newest);
    error = error ? error : tprof_end_sink(&store->sink);
    retire_sink(store);
    return error;
}

static int claim_dump(tprof_store *store, const char *path, tprof_destination *named, tprof_output *output)
{
    if (awaits_first_dump(store) && (!path || tprof_is_output_at(&store->output, path))) {
        *output = store->output;
        store->has_output = false;
        return 0;
    }
    if (path) {
        int error = tprof_find_destination(named, path, TPROF_BY_PROGRAM);
        return error ? error : tprof_claim_output(output, named);
    }
    if (store->has_output)
        return tprof_claim_next_output(output, &store->output, &store->dump_number);
    return tprof_claim_output(output, &store->destination);
}

int tprof_dump_store(tprof_store *store, const char *path, tprof2_text newest)
{
    discard_draft(store);
    tprof_destination named;
    tprof_output output;
    int error = claim_dump(store, path, &named, &output);
    if (!error) {
        error = write_dump(store, &output, newest);
        if (!path && !store->has_output && tprof_is_own_file(&output)) {
            store->output = output;
            store->has_output = true;
            store->dump_number = 1;
        } else {
            int close_error = tprof_close_output(&output);
            error = error ? error : close_error;
        }
    }
    if (error)
        tprof_warn("cannot dump to %s: %s", path ? path : store->destination.path, strerror(error));
    store->error = store->error ? store->error : error;
    return error;
}

void tprof_close_store(tprof_store *store)
{
    if (!tprof_is_flight_store(store)) {
        if (!store->error)
            tprof_fail_store(store, tprof_end_sink(&store->sink));
        retire_sink(store);
    }
    discard_draft(store);
    if (awaits_first_dump(store))
        tprof_os_remove(store->output.path);
    if (store->has_output)
        tprof_fail_store(store, tprof_close_output(&store->output));
    tprof_os_free(store->window.bytes, store->window.capacity);
}
