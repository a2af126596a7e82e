/* A thread may be named at any time, so its number takes a reading of its own. */
#include "source.h"

#include <unistd.h>

enum { MOST_LISTED = 10 };

static void ignore(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    (void)whole, (void)thread, (void)events, (void)count;
}

/* Returns where standard input starts, or -1 if it is not among the files. */
static off_t make_readable_twice(const capture_options *options)
{
    off_t start = -1;
    for (char **path = options->files; path < options->files + options->file_count; path++) {
        struct stat file;
        if (strcmp(*path, "-") == 0) {
            input in;
            input_open(&in, *path);
            make_seekable(&in);
            dup2(in.descriptor, STDIN_FILENO);
            input_close(&in);
            start = lseek(STDIN_FILENO, 0, SEEK_CUR);
        } else if (stat(*path, &file) == 0 && S_ISFIFO(file.st_mode)) {
            die("--thread: %s is a pipe, so give the thread's number", *path);
        }
    }
    return start;
}

void find_named_thread(capture_options *options)
{
    if (options->thread_name == NULL)
        return;
    off_t start = make_readable_twice(options);
    capture_options all = *options;
    all.is_by_site = false;
    all.start = 0;
    all.end = NO_END;
    capture whole = {.options = &all, .view = VIEW_ANALYSIS, .receive = ignore};
    bool has_spoken;
    hush_messages(&has_spoken);
    capture_read(&whole);
    hush_messages(NULL);
    forget_losses();
    if (start >= 0)
        lseek(STDIN_FILENO, start, SEEK_SET);

    output named = {0}, matching = {0};
    size_t named_count = 0, match_count = 0;
    for (size_t i = 0; i < whole.thread_count; i++) {
        const capture_thread *thread = whole.threads[i];
        if (thread == NULL || thread->name_size == 0)
            continue;
        if (++named_count <= MOST_LISTED)
            output_format(&named, "%s'%.*s'", named_count > 1 ? ", " : "", (int)thread->name_size,
                          thread->name);
        if (!name_is((name_text){thread->name, (uint32_t)thread->name_size}, options->thread_name))
            continue;
        options->thread = (long)i;
        if (++match_count <= MOST_LISTED)
            output_format(&matching, "%s%zu", match_count > 1 ? ", " : "", i);
    }
    if (match_count > 1)
        die("--thread: %zu threads are named '%s'; give a number, such as %s", match_count,
            options->thread_name, matching.buffer);
    if (match_count == 0)
        die("--thread: no thread is named '%s'; %s%s", options->thread_name,
            named_count > 0 ? "names include " : "none has a name, so give a number from 0",
            named_count > 0 ? named.buffer : "");
    free(named.buffer);
    free(matching.buffer);
    capture_free(&whole);
}
