/* The session, to a file. The first thread's calls start, stop and read it for all. */
#include "bench/measure.h"
#include "tprof_calls.h"

#include <errno.h>
#include <unistd.h>

#define RECORDER(state) tprof_thread()
#define BENCH_RECORDER "session"
#define BENCH_ONLY " literal two-threads sustained "

static void *bench_open(size_t room)
{
    (void)room;
    int error = tprof_session_start(bench_scratch_path());
    bench_require(error == 0 || error == EALREADY, "cannot start the session");
    return error == 0 ? (void *)bench_scratch_path() : NULL;
}

static void bench_flush(void *path)
{
    if (path)
        bench_require(tprof_session_stop().error == 0, "the session lost data");
}

static bench_tally bench_close(void *path)
{
    if (!path)
        return (bench_tally){0};
    bench_tally tally = bench_tally_framed_file(path);
    unlink(path);
    return tally;
}

#include "bench/recording/plugin.h"
