/* The session: records every thread of a process into one file or pipe, in version 2 of the format.
 *
 *     tprof_session_start("game.tprof");       or run the program with TPROF_OUTPUT=game.tprof
 *     ...
 *     TPROF_ZONE(tprof_thread(), "physics");   on any thread, with any macro of recorder.h
 *
 * It stops by itself when the process exits. A background thread saves what has been recorded at least every
 * TPROF_FLUSH_PERIOD_MS, even from a thread that hangs, so a crash loses no more than that. Whatever
 * else is lost is reported on standard error, by tprof_session_stop and, where it can be, in the output.
 *
 * Any thread may call any of these; a signal handler may only record. Those that return an int give 0 or an
 * errno value, and none changes errno. docs/session.md has the details. */
#ifndef TPROF_SESSION_H
#define TPROF_SESSION_H

#include "recorder.h"

TPROF_BEGIN_DECLS

#define TPROF_FLUSH_PERIOD_MS 50

/* A flight recorder says why it dumps, in a mark that begins like this, on the thread concerned. */
#define TPROF_DUMP_MARK "tprof dump: "

typedef enum tprof_session_format {
    TPROF_FORMAT_DEFAULT, /* what the environment's TPROF_FORMAT names, or else version 2 */
    TPROF_FORMAT_TPROF2,
    TPROF_FORMAT_DESPIKER /* version 1's multi-thread framing */
} tprof_session_format;

/* Zero is the default for every field but `path`. */
typedef struct tprof_session_options {
    const char *path;          /* "-" is standard output */
    size_t thread_buffer_size; /* bytes for each thread that records; 1 MiB by default, 16 KiB at least */
    bool drops_when_behind;    /* if the output is too slow, drop events in place of waiting */
    tprof_clock clock;         /* the system clock by default; any thread must be able to read it */

    /* The flight recorder: keeps the last `flight_mib` MiB in memory, and dumps them. */
    unsigned flight_mib;
    uint64_t slow_frame_ns; /* dump after a frame that is longer */
    const char *frame_name; /* "frame", in any case, by default */
    unsigned max_dumps;     /* of slow frames, and of each handled signal; 10 by default */

    tprof_session_format format;
} tprof_session_options;

/* EALREADY if a session is running. */
int tprof_session_start(const char *path);
int tprof_session_start_with(const tprof_session_options *options);

/* The session's handle, or NULL if no session is running. The first call in a process starts the session
 * that the environment asks for. A call through the handle records to the thread that makes it, so the handle
 * may be kept, shared, and used after a fork. Resetting it, or moving it to another buffer, does nothing. */
tprof_recorder *tprof_thread(void);

/* A zone's name and place, for code that learns them at run time, such as a script engine. Make it once, and
 * give it to TPROF_BEGIN_AT: it costs what a literal does, on any thread and in any session. The texts are
 * copied, and `file` may be null. Without memory the result is a site named TPROF_MISSING_NAME, and never
 * null. */
tprof_site *tprof_site_new(const char *name, const char *file, uint32_t line);

/* Its zones need not have ended, or been written. */
void tprof_site_free(tprof_site *site);

/* Writes all that every thread has recorded so far. ESRCH if no session is running. */
int tprof_session_flush(void);

/* Writes what the flight recorder holds to `path`. With NULL, the first dump goes to the session's
 * path, and later ones to that with .2, .3 and so on added. ESRCH if no flight recorder is running. */
int tprof_session_dump(const char *path);

typedef struct tprof_session_result {
    int error; /* the first that cost data, or 0 */
    uint64_t lost_events;
} tprof_session_result;

/* Ends all open zones, writes the rest and closes the output. Other threads may go on calling. */
tprof_session_result tprof_session_stop(void);

/* The rest is private. This is tprof_thread, and also tells where the result is kept. */
tprof_recorder *tprof_thread_and_place(const uintptr_t **place);

TPROF_END_DECLS

#if defined(__GNUC__) && !defined(TPROF_DISABLE) && !defined(TPROF_SMALL_CODE)
/* Spares the macros their test. */
TPROF_EXTERN_INLINE tprof_recorder *tprof_surely(tprof_recorder *handle)
{
    if (!tprof_is_recorder(handle))
        __builtin_unreachable();
    return handle;
}

TPROF_EXTERN_INLINE tprof_recorder *tprof_inline_thread(void)
{
    const uintptr_t **place = tprof_place_of_result();
    uintptr_t result = __atomic_load_n(__atomic_load_n(place, __ATOMIC_RELAXED), __ATOMIC_RELAXED);
#if defined(__x86_64__) && !defined(__clang__) && !defined(_WIN32)
    __asm__("" : "+D"(result)); /* GCC would load it elsewhere, and then move it to the first argument */
#endif
    if (result == TPROF_RESULT_NONE)
        return TPROF_NULL;
    if (TPROF_UNLIKELY(result <= TPROF_RESULT_NONE)) {
        tprof_recorder *handle = tprof_thread_and_place(place);
        return handle ? tprof_surely(handle) : handle;
    }
#ifdef __cplusplus
    return tprof_surely(reinterpret_cast<tprof_recorder *>(result)); /* NOLINT(performance-no-int-to-ptr) */
#else
    return tprof_surely((tprof_recorder *)result); /* NOLINT(performance-no-int-to-ptr) */
#endif
}

#define tprof_thread() tprof_inline_thread()
#endif

#ifdef TPROF_DISABLE
TPROF_EXTERN_INLINE int tprof_disabled_success(void)
{
    return 0;
}

TPROF_EXTERN_INLINE tprof_session_result tprof_disabled_result(void)
{
    tprof_session_result result = {0, 0};
    return result;
}

#define tprof_session_start(path) (TPROF_IGNORE(path), tprof_disabled_success())
#define tprof_session_start_with(...) (TPROF_IGNORE((__VA_ARGS__)), tprof_disabled_success())
#define tprof_thread() TPROF_CAST(tprof_recorder *, TPROF_NULL)
#define tprof_site_new(name, file, line)                                                                     \
    (TPROF_IGNORE_3(name, file, line), TPROF_CAST(tprof_site *, TPROF_NULL))
#define tprof_site_free TPROF_IGNORE
#define tprof_session_flush tprof_disabled_success
#define tprof_session_dump tprof_session_start
#define tprof_session_stop tprof_disabled_result
#endif

#endif
