#include "capture.h"

#include "source.h"

#include <stdlib.h>

const input_format *capture_format(const capture_options *options, input *in)
{
    input_unpack(in);
    return options->format != NULL ? options->format : options->detect(in);
}

int capture_read(capture *whole)
{
    const capture_options *options = whole->options;
    whole->has_many_threads = options->file_count > 1 && options->thread == ALL_THREADS;
    for (size_t i = 0; i < options->file_count && !whole->is_stopped; i++) {
        input in;
        input_open(&in, options->files[i]);
        source_read(whole, &in, capture_format(options, &in));
        input_close(&in);
    }
    size_t chosen = (size_t)options->thread;
    if (options->thread != ALL_THREADS && whole->status == EXIT_FINE &&
        (chosen >= whole->thread_count || whole->threads[chosen] == NULL))
        die("the capture has no thread %zu; threads are numbered from 0", chosen);
    return whole->status;
}

void capture_stop(capture *whole, int status)
{
    whole->is_stopped = true;
    whole->status = status > whole->status ? status : whole->status;
}

void capture_free(capture *whole)
{
    for (size_t i = 0; i < whole->thread_count; i++) {
        capture_thread *thread = whole->threads[i];
        if (thread == NULL)
            continue;
        free(thread->name);
        free(thread->process_name);
        free(thread->open.zones);
        free(thread->before_range.zones);
        free(thread);
    }
    name_table_free(&whole->own_names);
    name_table_free(&whole->sites);
    free(whole->threads);
}
