/* The recorder: times one thread's zones into the caller's buffer. It never allocates, locks or calls
 * the system. To record several threads to a file, see session.h.
 *
 *     tprof_recorder r;
 *     tprof_recorder_init(&r, buffer, size, tprof_system_clock());
 *     TPROF_BEGIN(&r, "input");
 *     TPROF_NEXT(&r, "physics");
 *     TPROF_INT_VALUE(&r, "bodies", count);
 *     TPROF_END(&r);
 *     { TPROF_ZONE(&r, "render"); }
 *     size_t used;
 *     const uint8_t *bytes = tprof_recorder_data(&r, &used);
 *
 * Every call takes a null recorder and does nothing. Defining TPROF_DISABLE compiles all calls out.
 * No sequence of calls harms the stream, which is always canonical:
 *
 *   - A name is copied before the call returns. It is cut at a NUL, and to 255 bytes at a UTF-8
 *     boundary. An empty or null one becomes TPROF_MISSING_NAME.
 *   - What does not fit is dropped and counted, and a dropped zone takes its contents and its end with
 *     it. Each open zone keeps TPROF_END_RESERVE bytes back, so it can always end.
 *   - An end with no open zone is dropped and counted. A scope's end first ends what was left open in it.
 *   - A value that 32 bits cannot hold becomes the nearest float, and is counted.
 *   - If the clock steps back, time stands until it catches up. A gap too large gets a checkpoint.
 *   - Nothing but zeros is stored past the used part of the buffer.
 *
 * One thread uses a recorder at a time, and not from a signal handler that may interrupt a call. */
#ifndef TPROF_RECORDER_H
#define TPROF_RECORDER_H

#include "internal/recorder_state.h"
#include "internal/statics.h"
#include "narrow.h"
#include "span.h"

TPROF_BEGIN_DECLS

/* A checkpoint, in case the gap is too large, and the ZoneEnd after it. */
#define TPROF_END_RESERVE (1 + TPROF_CHECKPOINT_GROUPS + 1)

/* Time 0 is now. The buffer may have any size. */
void tprof_recorder_init(tprof_recorder *recorder, void *buffer, size_t size, tprof_clock clock);

/* Begins a new stream in the same buffer: zeroes the used part, and forgets time, counts and open zones. */
void tprof_recorder_reset(tprof_recorder *recorder);

/* Goes on with the same stream at the start of a buffer, which may be the same one once its data is
 * saved. Returns false, and changes nothing, if the open zones could not end in it. */
bool tprof_recorder_continue_in(tprof_recorder *recorder, void *buffer, size_t size);

/* The stream so far. Later calls only add to these bytes. */
const uint8_t *tprof_recorder_data(tprof_recorder *recorder, size_t *used);

/* The zones begun and not ended, dropped ones included. */
size_t tprof_recorder_level(const tprof_recorder *recorder);

/* Whether anything has been dropped for lack of room in the current buffer. */
bool tprof_recorder_is_full(const tprof_recorder *recorder);

typedef struct tprof_counts {
    uint64_t zone_starts, zone_ends, infos, variables, checkpoints; /* events in the stream */
    uint64_t dropped_events; /* for lack of room; a name is an event too */
    uint64_t stray_ends;
    uint64_t repaired_names;
    uint64_t zones_left_open; /* that the end of a scope around them had to end */
    uint64_t narrowed_values;
} tprof_counts;

tprof_counts tprof_recorder_counts(tprof_recorder *recorder);

/* The macros as functions, for bindings and for names that come with a size. */
void tprof_record_begin(tprof_recorder *recorder, const char *name, size_t size);
void tprof_record_next(tprof_recorder *recorder, const char *name, size_t size);
void tprof_record_begin_at(tprof_recorder *recorder, tprof_site *site);
void tprof_record_next_at(tprof_recorder *recorder, tprof_site *site);
void tprof_record_end(tprof_recorder *recorder);
void tprof_record_int(tprof_recorder *recorder, const char *name, size_t size, int32_t value);
void tprof_record_uint(tprof_recorder *recorder, const char *name, size_t size, uint32_t value);
void tprof_record_float(tprof_recorder *recorder, const char *name, size_t size, float value);
void tprof_record_int64(tprof_recorder *recorder, const char *name, size_t size, int64_t value);
void tprof_record_uint64(tprof_recorder *recorder, const char *name, size_t size, uint64_t value);
void tprof_record_double(tprof_recorder *recorder, const char *name, size_t size, double value);
void tprof_record_span(tprof_recorder *recorder, const char *name, size_t size, tprof_span span);
void tprof_record_frame(tprof_recorder *recorder);
void tprof_record_checkpoint(tprof_recorder *recorder);
void tprof_record_mark(tprof_recorder *recorder, const char *name, size_t size);
void tprof_record_thread_name(tprof_recorder *recorder, const char *name, size_t size);

/* A span is a stretch of time that nests with nothing. This returns a plain value and records nothing: hand
 * it to any thread, whose TPROF_SPAN_END records the span. The two recorders must have the same clock. */
tprof_span tprof_span_begin(tprof_recorder *recorder);

TPROF_END_DECLS

#ifdef TPROF_DISABLE
#include "internal/recorder_disabled.h"
#else
#include "internal/recorder_inline.h"

/* `name` is any C string, literal or not, and in C++ also a std::string or std::string_view. Each argument is
 * evaluated once. */
#define TPROF_BEGIN(recorder, name) tprof_inline_begin(recorder, tprof_given(name), TPROF_SITE_OF(name))
#define TPROF_END(recorder) tprof_inline_end(recorder)

/* Ends the innermost zone and begins its sibling, on one reading of the clock. */
#define TPROF_NEXT(recorder, name) tprof_inline_next(recorder, tprof_given(name), TPROF_SITE_OF(name))

/* Declares a zone that ends with its scope. In C it needs GCC or Clang. */
#define TPROF_ZONE(recorder, name)                                                                           \
    TPROF_DECLARE_SCOPE(TPROF_JOIN(tprof_scope_, __COUNTER__),                                               \
                        tprof_enter_scope(recorder, tprof_given(name), TPROF_SITE_OF(name)))

/* The same three for a site that was made at run time: see tprof_site_new in session.h. */
#define TPROF_BEGIN_AT(recorder, site) tprof_inline_begin_at(recorder, site)
#define TPROF_NEXT_AT(recorder, site) tprof_inline_next_at(recorder, site)
#define TPROF_ZONE_AT(recorder, site)                                                                        \
    TPROF_DECLARE_SCOPE(TPROF_JOIN(tprof_scope_, __COUNTER__), tprof_enter_scope_at(recorder, site))

/* One frame ends and the next begins. */
#define TPROF_FRAME(recorder)                                                                                \
    tprof_inline_record(recorder, tprof_given(TPROF_NULL), tprof_site_of_copies(), TPROF2_FRAME, 0)

#define TPROF_SPAN_END(recorder, name, span)                                                                 \
    tprof_inline_span_end(recorder, tprof_given(name), TPROF_SITE_OF(name), span)

#ifdef __cplusplus
/* Declares a span that ends with its scope, on whichever thread that is. For one that can be moved, declare
 * a tprof_scoped_span(recorder, name). */
#define TPROF_SPAN(recorder, name)                                                                           \
    const tprof_scoped_span TPROF_JOIN(tprof_span_, __COUNTER__)(recorder, tprof_given(name),                \
                                                                 TPROF_SITE_OF(name))
#endif

/* Each takes 64 bits. The last keeps a float as a float. */
#define TPROF_INT_VALUE(recorder, name, value)                                                               \
    tprof_inline_int(recorder, tprof_given(name), TPROF_SITE_OF(name), value)
#define TPROF_UINT_VALUE(recorder, name, value)                                                              \
    tprof_inline_uint(recorder, tprof_given(name), TPROF_SITE_OF(name), value)
#define TPROF_FLOAT_VALUE(recorder, name, value)                                                             \
    TPROF_REAL_CALL(value)(recorder, tprof_given(name), TPROF_SITE_OF(name), value)

/* A place where a reader can start, after a seek or after damage. */
#define TPROF_ADD_CHECKPOINT(recorder) tprof_record_checkpoint(recorder)

/* An instant, and the name of the thread from here on. */
#define TPROF_MARK(recorder, name)                                                                           \
    tprof_inline_record(recorder, tprof_given(name), TPROF_SITE_OF(name), TPROF2_MARK, 0)
#define TPROF_NAME_THREAD(recorder, name)                                                                    \
    tprof_inline_record(recorder, tprof_given(name), tprof_site_of_copies(), TPROF2_THREAD_NAME, 0)
#endif

#endif
