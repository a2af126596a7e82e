/* Puts a recorder into the benchmark. A C or C++ file defines the following, then includes this:
 *
 *     #define BENCH_RECORDER "name"
 *     #define BENCH_BEGIN(state, name)          a zone; `name` is a literal
 *     #define BENCH_END(state)
 *     static void *bench_open(size_t room);     for each thread, untimed; `room` bytes hold any workload
 *     static void bench_flush(void *state);     timed: finish any work that was put off
 *     static bench_tally bench_close(void *state);    untimed: decode, report and release
 *
 * bench_close reports to bench_found_start and bench_found_end. If it only fills in the tally, its ends,
 * nesting and times are not checked. Each of these, if defined, adds workloads:
 *
 *     BENCH_BEGIN_DYNAMIC(state, name)          `name` is any C string
 *     BENCH_NEXT(state, name)                   ends a zone and begins its sibling
 *     BENCH_SCOPE(state, name)                  declares a zone that ends with its block
 *     BENCH_VARIABLE(state, name, value)        a uint32_t
 *     BENCH_CHECKPOINT(state)
 *
 * BENCH_ONLY, a string such as " literal work ", limits them. BENCH_KEEPS_NOTHING expects a tally of zeros.
 * BENCH_MANY_SITES adds a workload that is slow to compile. With BENCH_HAS_WRITER, where another thread does
 * what was put off, only the sustained workload and that on two threads count its time, and bench_flush's.
 * docs/benchmarks.md has a whole example. */
#include "recorders.h"

#ifndef BENCH_ONLY
#define BENCH_ONLY NULL
#endif
#ifndef BENCH_HAS_WRITER
#define BENCH_HAS_WRITER false
#endif
#ifndef BENCH_KEEPS_NOTHING
#define BENCH_KEEPS_NOTHING false
#endif

#define BENCH_PAUSE (latencies && inputs->between_events ? inputs->between_events() : (void)0)
#define EVENT(call)                                                                                          \
    do {                                                                                                     \
        BENCH_PAUSE;                                                                                         \
        uint64_t before = latencies ? bench_counter(inputs) : 0;                                             \
        call;                                                                                                \
        if (latencies)                                                                                       \
            *latencies++ = (uint32_t)(bench_counter(inputs) - before);                                       \
    } while (0)

/* NOLINTBEGIN(bugprone-macro-parentheses) */
/* Compiles the rounds twice, so that the copy which is timed as a whole has no trace of `latencies`. */
#define WORKLOAD(name, prologue, round, epilogue)                                                            \
    TPROF_INLINE uint32_t *name##_rounds(void *state, size_t rounds, uint32_t *latencies)                    \
    {                                                                                                        \
        const bench_inputs own_inputs = *bench_get_inputs(), *inputs = &own_inputs;                          \
        (void)state, (void)inputs;                                                                           \
        prologue;                                                                                            \
        for (size_t i = 0; i < rounds; i++) {                                                                \
            round;                                                                                           \
        }                                                                                                    \
        epilogue;                                                                                            \
        return latencies;                                                                                    \
    }                                                                                                        \
    static uint32_t *name(void *state, size_t rounds, uint32_t *latencies)                                   \
    {                                                                                                        \
        return latencies ? name##_rounds(state, rounds, latencies) : name##_rounds(state, rounds, NULL);     \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define BEGIN(name) EVENT(BENCH_BEGIN(state, name))
#define END EVENT(BENCH_END(state))

/* clang-format off */
#define NESTED(begin, end, a, b, c, d, e, f, g, h) \
    begin(a); begin(b); end; begin(c); begin(d); end; begin(e); end; end; begin(f); begin(g); end; end; end; \
    begin(h); end
#define WITH(macro, ...) macro(__VA_ARGS__)
#define EACH(macro, a, b, c, d, e, f, g, h) \
    macro(a); macro(b); macro(c); macro(d); macro(e); macro(f); macro(g); macro(h)
#define LITERALS "game_frame", "read_input", "update_world", "physics_step", "ai_update", "render_scene", \
    "render_shadow_maps_0", "present_"
#define LONG(name) "engine::renderer::deferred::lighting_pass<cascaded_shadows, 4>::" name
#define ELEMENTS(array) (array)[0], (array)[1], (array)[2], (array)[3], (array)[4], (array)[5], (array)[6], (array)[7]
#define SWITCH(which, a, b, c, d, e, f, g, h) \
    switch (which) { \
    case 0: BEGIN(a); break; case 1: BEGIN(b); break; case 2: BEGIN(c); break; case 3: BEGIN(d); break; \
    case 4: BEGIN(e); break; case 5: BEGIN(f); break; case 6: BEGIN(g); break; default: BEGIN(h); \
    }
#define FOLLOW_SCRIPT(begin) \
    for (const bench_step *step = inputs->script + i * BENCH_ROUND, *last = step + BENCH_ROUND; step < last; step++) { \
        begin; \
        for (unsigned ends = step->ends; ends > 0; ends--) \
            END; \
    }
#define NOTHING (void)0

/* A hundred dependent multiplications, which no compiler may drop. */
TPROF_INLINE void bench_work(void)
{
    uint64_t number = 1;
    for (int i = 0; i < 100; i++) {
        number = number * UINT64_C(6364136223846793005) + 1;
        __asm__ __volatile__("" : "+r"(number));
    }
}
#define BEGIN_AND_WORK(name) BEGIN(name); bench_work()

WORKLOAD(run_literal, NOTHING, WITH(NESTED, BEGIN, END, LITERALS), NOTHING)
WORKLOAD(run_short, NOTHING, NESTED(BEGIN, END, "frame", "io", "update", "physics", "ai", "draw", "fog", "x"), NOTHING)
WORKLOAD(run_long, NOTHING,
         NESTED(BEGIN, END, LONG("run"), LONG("bind"), LONG("sort_lights"), LONG("cull"), LONG("upload_constants"),
                LONG("draw_batches"), LONG("resolve"), LONG("finish")), NOTHING)
WORKLOAD(run_irregular, NOTHING, FOLLOW_SCRIPT(WITH(SWITCH, step->literal, LITERALS)), NOTHING)
WORKLOAD(run_work, NOTHING, WITH(NESTED, BEGIN_AND_WORK, END, LITERALS), NOTHING)

#ifdef BENCH_MANY_SITES
#define SITES_8(a) NESTED(BEGIN, END, a "0", a "1", a "2", a "3", a "4", a "5", a "6", a "7");
#define SITES_32(a) SITES_8(a "0") SITES_8(a "1") SITES_8(a "2") SITES_8(a "3")
#define SITES_128(a) SITES_32(a "0") SITES_32(a "1") SITES_32(a "2") SITES_32(a "3")
#define SITES_512(a) SITES_128(a "0") SITES_128(a "1") SITES_128(a "2") SITES_128(a "3")
static uint32_t *run_sites(void *state, size_t rounds, uint32_t *unmeasured)
{
    const bench_inputs own_inputs = *bench_get_inputs(), *inputs = &own_inputs;
    uint32_t *latencies = NULL;
    (void)state, (void)inputs;
    for (size_t i = 0; i < rounds; i += 1024 / BENCH_ROUND) {
        SITES_512("system_0") SITES_512("system_1")
    }
    return unmeasured;
}
#endif
#ifdef BENCH_BEGIN_DYNAMIC
#define DYNAMIC(name) EVENT(BENCH_BEGIN_DYNAMIC(state, name))
WORKLOAD(run_dynamic, NOTHING, WITH(NESTED, DYNAMIC, END, ELEMENTS(inputs->names)), NOTHING)
WORKLOAD(run_dynamic_long, NOTHING, WITH(NESTED, DYNAMIC, END, ELEMENTS(inputs->long_names)), NOTHING)
WORKLOAD(run_dynamic_irregular, NOTHING, FOLLOW_SCRIPT(DYNAMIC(step->name)), NOTHING)
#endif
#ifdef BENCH_NEXT
#define NEXT(name) EVENT(BENCH_NEXT(state, name))
WORKLOAD(run_next, BEGIN("first"), WITH(EACH, NEXT, LITERALS), END)
#endif
#ifdef BENCH_SCOPE
#define SCOPE(name) { BENCH_PAUSE; BENCH_SCOPE(state, name); BENCH_PAUSE; } NOTHING
WORKLOAD(run_scoped, NOTHING, WITH(EACH, SCOPE, LITERALS), NOTHING)
#endif
#ifdef BENCH_VARIABLE
#define VARIABLE(name) EVENT(BENCH_VARIABLE(state, name, (uint32_t)i))
WORKLOAD(run_variable, BEGIN("first"), WITH(EACH, VARIABLE, LITERALS), END)
#endif
#ifdef BENCH_CHECKPOINT
#define CHECKPOINT(name) EVENT(BENCH_CHECKPOINT(state))
WORKLOAD(run_checkpoint, NOTHING, WITH(EACH, CHECKPOINT, LITERALS), NOTHING)
#endif

__attribute__((constructor)) static void register_plugin(void)
{
    static const bench_workload workloads[] = {
        {"literal", run_literal}, {"short", run_short}, {"long", run_long}, {"irregular", run_irregular},
        {"work", run_work}, {"two-threads", run_literal}, {"sustained", run_literal},
#ifdef BENCH_MANY_SITES
        {"sites", run_sites},
#endif
#ifdef BENCH_BEGIN_DYNAMIC
        {"dynamic", run_dynamic}, {"dynamic-long", run_dynamic_long}, {"dynamic-irregular", run_dynamic_irregular},
#endif
#ifdef BENCH_NEXT
        {"next", run_next},
#endif
#ifdef BENCH_SCOPE
        {"scoped", run_scoped},
#endif
#ifdef BENCH_VARIABLE
        {"variable", run_variable},
#endif
#ifdef BENCH_CHECKPOINT
        {"checkpoint", run_checkpoint},
#endif
        {NULL, NULL}};
    static const bench_recorder recorder = {BENCH_RECORDER, BENCH_ONLY, BENCH_KEEPS_NOTHING, BENCH_HAS_WRITER,
                                            bench_open, bench_flush, bench_close, workloads};
    bench_register(&recorder);
}
/* clang-format on */
