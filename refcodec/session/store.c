#include "store.h"

#include "warn.h"

#include <errno.h>

int tprof_open_store(tprof_store *store, size_t window_size)
{
    if (window_size == 0) {
        int error = tprof_claim_output(&store->output, &store->destination);
        store->has_output = error == 0;
        if (store->has_output)
            tprof_remove_stale_siblings(&store->output);
        return error;
    }
    store->window = (tprof_window){.bytes = tprof_os_allocate(window_size), .capacity = window_size};
    int error = store->window.bytes ? tprof_clear_destination(&store->destination) : ENOMEM;
    if (error)
        tprof_os_free(store->window.bytes, window_size);
    return error;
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

static int write_dump(tprof_store *store, tprof_output *output, tprof2_text newest)
{
    const tprof2_text parts[] = {store->window.older, store->window.newer, newest};
    int error = tprof_begin_sink(&store->sink, output, store->sites, &store->header, store->is_despiker);
    for (size_t i = 0; i < sizeof parts / sizeof *parts && !error; i++)
        error = tprof_write_to_sink(&store->sink, parts[i]);
    error = error ? error : tprof_end_sink(&store->sink);
    retire_sink(store);
    return error;
}

static int claim_dump(tprof_store *store, const char *path, tprof_destination *named, tprof_output *output)
{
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
    if (store->has_output)
        tprof_fail_store(store, tprof_close_output(&store->output));
    tprof_os_free(store->window.bytes, store->window.capacity);
}
