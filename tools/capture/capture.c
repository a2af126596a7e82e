/* Reads a capture's files in turn, lined up on one clock. */
#include "stages.h"

#include <stdlib.h>

const input_format *capture_format(const capture_options *options, input *in)
{
    input_unpack(in);
    return options->format != NULL ? options->format : options->detect(in);
}

static void open_file(const capture_options *options, listed_file *file)
{
    if (file->format != NULL)
        return;
    input_open(&file->in, file->path);
    file->format = capture_format(options, &file->in);
}

static void close_file(listed_file *file)
{
    if (file->format != NULL)
        input_close(&file->in);
    file->format = NULL;
}

/* Finds the origins of the first file, which is open, and of all after it. Those that cannot be opened twice
 * stay open. */
static void find_origins(const capture_options *options, listed_file *files, size_t count)
{
    files->origin = files->format->read_origin(&files->in);
    for (listed_file *file = files + 1; file < files + count; file++) {
        input *in = &file->in;
        input_open(in, file->path);
        if (in->is_pipe || strcmp(file->path, "-") == 0)
            file->format = capture_format(options, in);
        else
            input_unpack(in);
        file->origin = files->format->read_origin(in);
        if (file->format == NULL)
            input_close(in);
    }
}

static bool is_one_run(file_origin a, file_origin b)
{
    return a.process_id != 0 && a.monotonic != 0 && a.process_id == b.process_id &&
           a.monotonic == b.monotonic && a.wall == b.wall;
}

static void find_extent(const capture_options *options, listed_file *file)
{
    bool was_open = file->format != NULL;
    open_file(options, file);
    make_seekable(&file->in);
    file->shares_run = file->format->read_extent != NULL;
    if (file->shares_run)
        file->extent = file->format->read_extent(&file->in);
    input_seek(&file->in, 0);
    if (!was_open)
        close_file(file);
}

static int by_run_and_time(const void *left, const void *right)
{
    const listed_file *a = left, *b = right;
    return a->run != b->run                     ? COMPARE(a->run, b->run)
           : a->extent.first != b->extent.first ? COMPARE(a->extent.first, b->extent.first)
           : a->extent.last != b->extent.last   ? COMPARE(a->extent.last, b->extent.last)
                                                : COMPARE(a->place, b->place);
}

/* Puts each run's files in order of time, and links those that overlap. After a gap the threads start afresh,
 * or the gap would pass for a slow frame. */
static void link_dumps(const capture_options *options, listed_file *files, size_t count)
{
    for (listed_file *file = files; file < files + count; file++) {
        listed_file *first = files;
        while (first < file && !is_one_run(first->origin, file->origin))
            first++;
        if (first == file)
            continue;
        file->run = first->place;
        if (!first->shares_run)
            find_extent(options, first);
        find_extent(options, file);
    }
    SORT(files, count, by_run_and_time);
    uint64_t reached = 0;
    for (listed_file *file = files; file < files + count; file++) {
        if (file == files || file->run != file[-1].run) {
            reached = 0;
        } else if (file->extent.first < reached) {
            file[-1].next = file;
            file->since = file[-1].since;
        } else {
            file->since = reached + file->delay < MAX_TIME_NS ? reached + file->delay : MAX_TIME_NS;
            message(
                "%s: there is a gap between this and its run's earlier files, so its threads get new numbers",
                file->path);
        }
        reached = file->extent.last > reached ? file->extent.last : reached;
    }
}

bool source_next_dump(source *from)
{
    if (from->file == NULL || from->file->next == NULL || from->whole->is_stopped)
        return false;
    end_file(from);
    close_file(from->file);
    from->file = from->file->next;
    open_file(from->whole->options, from->file);
    from->in = &from->file->in;
    from->has_failed = false;
    return true;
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

/* `first` is open, and the first whose format has an origin. */
static void line_up(capture *whole, listed_file *files, size_t first)
{
    size_t count = whole->options->file_count;
    find_origins(whole->options, files + first, count - first);
    find_zone_cost(whole, files, count);
    for (size_t i = first; i < count; i++)
        files[i].delay = delay_of(files, count, files[i].origin);
    link_dumps(whole->options, files + first, count - first);
}

static void read_files(capture *whole)
{
    const capture_options *options = whole->options;
    listed_file *files = allocate(options->file_count, sizeof *files);
    for (size_t i = 0; i < options->file_count; i++)
        files[i] = (listed_file){.path = options->files[i], .place = i, .run = i};
    bool has_origins = options->file_count == 1;
    for (size_t i = 0; i < options->file_count; i++) {
        listed_file *file = &files[i];
        if (!whole->is_stopped && (i == 0 || file[-1].next == NULL)) {
            open_file(options, file);
            if (!has_origins && file->format->read_origin != NULL) {
                line_up(whole, files, i);
                open_file(options, file); /* it may now be another */
                has_origins = true;
            }
            if (options->file_count > 1 || whole->read_faster == NULL ||
                !whole->read_faster(whole, &file->in, file->format))
                source_read(whole, &file->in, file->format, file);
        }
        close_file(file);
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
    free(whole->site_names);
    free(whole->threads);
}
