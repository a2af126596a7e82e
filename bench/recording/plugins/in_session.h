/* The session, to a file, in C or C++. The first thread's calls start, stop and read it for all. */
#include "bench/measure.h"
#include "tprof_calls.h"

#include <errno.h>
#include <unistd.h>

#define RECORDER(state) tprof_thread()

#ifndef SESSION_FORMAT
#define SESSION_FORMAT TPROF_FORMAT_TPROF2
#define BENCH_HAS_WRITER true
#endif

static void *bench_open(size_t room)
{
    (void)room;
    static tprof_session_options options;
    options.path = bench_scratch_path();
    options.format = SESSION_FORMAT;
    int error = tprof_session_start_with(&options);
    bench_require(error == 0 || error == EALREADY, "cannot start the session");
    TPROF_NAME_THREAD(tprof_thread(), "main"); /* a thread's first call makes its ring */
    return error == 0 ? (void *)bench_scratch_path() : NULL;
}

static void bench_flush(void *path)
{
    if (path)
        bench_require(tprof_session_stop().error == 0, "the session lost data");
}

static bench_tally bench_close(void *state)
{
    static bench_tally nothing;
    const char *path = (const char *)state;
    if (!path)
        return nothing;
    bench_tally tally = (SESSION_FORMAT == TPROF_FORMAT_DESPIKER ? bench_tally_framed_file
                                                                 : bench_tally_version_2_file)(path);
    unlink(path);
    return tally;
}

#include "bench/recording/plugin.h"
