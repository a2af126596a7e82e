/* Reads a capture's files in turn, lined up on one clock. */
#include "source.h"

#include <stdlib.h>

const input_format *capture_format(const capture_options *options, input *in)
{
    input_unpack(in);
    return options->format != NULL ? options->format : options->detect(in);
}

typedef struct listed_file {
    input in;
    const input_format *format; /* NULL unless it is open */
    file_origin origin;
} listed_file;

static void open_file(const capture_options *options, listed_file *files, size_t index)
{
    input_open(&files[index].in, options->files[index]);
    files[index].format = capture_format(options, &files[index].in);
}

/* Finds the origins of the open file and of all after it. Those that cannot be opened twice stay open. */
static void find_origins(const capture_options *options, listed_file *files, size_t first)
{
    file_origin (*read_origin)(input *) = files[first].format->read_origin;
    files[first].origin = read_origin(&files[first].in);
    for (size_t i = first + 1; i < options->file_count; i++) {
        input *in = &files[i].in;
        input_open(in, options->files[i]);
        if (in->is_pipe || strcmp(options->files[i], "-") == 0)
            files[i].format = capture_format(options, in);
        else
            input_unpack(in);
        files[i].origin = read_origin(in);
        if (files[i].format == NULL)
            input_close(in);
    }
}

/* Monotonic clocks agree only within one boot of one machine, which the wall clock shows. */
static bool share_clock(file_origin a, file_origin b)
{
    const uint64_t tolerance = UINT64_C(10000000000);
    uint64_t drift = (a.wall - a.monotonic) - (b.wall - b.monotonic);
    return a.monotonic != 0 && b.monotonic != 0 &&
           (a.wall == 0 || b.wall == 0 || drift + tolerance <= 2 * tolerance);
}

/* Time 0 is that of the earliest file on the same clock. */
static uint64_t delay_of(const listed_file *files, size_t count, file_origin origin)
{
    uint64_t earliest = origin.monotonic;
    for (size_t i = 0; i < count && origin.monotonic != 0; i++)
        if (share_clock(origin, files[i].origin) && files[i].origin.monotonic < earliest)
            earliest = files[i].origin.monotonic;
    return origin.monotonic - earliest;
}

/* One figure serves all the files: the least, if no other is more than a quarter above it. */
static void find_zone_cost(capture *whole, const listed_file *files, size_t count)
{
    uint64_t cost = UINT64_MAX;
    for (size_t i = 0; i < count; i++)
        cost = files[i].origin.zone_cost_ps < cost ? files[i].origin.zone_cost_ps : cost;
    for (size_t i = 0; i < count; i++)
        cost = files[i].origin.zone_cost_ps - cost > cost / 4 ? 0 : cost;
    for (size_t i = 0; i < count; i++)
        whole->other_cost_count += files[i].origin.zone_cost_ps != cost;
    whole->zone_cost = (double)cost / 1000;
}

static void read_files(capture *whole)
{
    const capture_options *options = whole->options;
    listed_file *files = allocate(options->file_count, sizeof *files);
    bool has_origins = options->file_count == 1;
    for (size_t i = 0; i < options->file_count; i++) {
        listed_file *file = &files[i];
        if (!whole->is_stopped) {
            if (file->format == NULL)
                open_file(options, files, i);
            if (!has_origins && file->format->read_origin != NULL) {
                find_origins(options, files, i);
                find_zone_cost(whole, files, options->file_count);
                has_origins = true;
            }
            if (options->file_count > 1 || whole->read_faster == NULL ||
                !whole->read_faster(whole, &file->in, file->format))
                source_read(whole, &file->in, file->format,
                            delay_of(files, options->file_count, file->origin));
        }
        if (file->format != NULL)
            input_close(&file->in);
    }
    free(files);
}

void refuse_absent_thread(const capture_options *options)
{
    die("the capture has no thread %ld; threads are numbered from 0", options->thread);
}

int capture_read(capture *whole)
{
    const capture_options *options = whole->options;
    whole->has_many_threads = options->file_count > 1 && options->thread == ALL_THREADS;
    read_files(whole);
    size_t chosen = (size_t)options->thread;
    if (options->thread != ALL_THREADS && whole->status == EXIT_FINE &&
        (chosen >= whole->thread_count || whole->threads[chosen] == NULL))
        refuse_absent_thread(options);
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
        free(thread->open.zones);
        free(thread->before_range.zones);
        free(thread);
    }
    name_table_free(&whole->own_names);
    name_table_free(&whole->sites);
    name_table_free(&whole->process_names);
    free(whole->threads);
}
