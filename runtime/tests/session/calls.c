#include "scenarios.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void record_a_few(void)
{
    record_numbered(3);
}

static void record_each_kind(void)
{
    static char line[70000];
    memset(line, 'x', sizeof line - 1);
    tprof_recorder *r = tprof_thread();
    TPROF_FRAME(r);
    TPROF_ZONE(r, __func__);
    TPROF_INT_VALUE(r, "int", -5000000000);
    TPROF_UINT_VALUE(r, "uint", UINT64_MAX);
    TPROF_FLOAT_VALUE(r, "double", 0.1);
    TPROF_FLOAT_VALUE(r, "float", 0.5F);
    TPROF_MARK(r, line);
    for (int i = 0; i < 2; i++) {
        TPROF_NEXT(r, "joined "
                      "\"literal\"");
        TPROF_NEXT(r, "b"[0] == 'a' + i ? "odd" : "even");
    }
    TPROF_NEXT(r, line);
    TPROF_NEXT(r, NULL);
    tprof_record_next(r, "cut\0here", 8);
    TPROF_FRAME(r);
}

static void record_at_made_sites(void)
{
    char name[] = "update", file[] = "ai.lua";
    tprof_site *update = tprof_site_new(name, file, 7), *bare = tprof_site_new(NULL, NULL, 0);
    name[0] = file[0] = 'x';
    for (int session = 0; session < 2; session++) {
        TPROF_ZONE_AT(tprof_thread(), update);
        for (int i = 0; i < 2; i++) {
            TPROF_BEGIN_AT(tprof_thread(), update);
            TPROF_NEXT_AT(tprof_thread(), bare);
            tprof_record_next_at(tprof_thread(), update);
            TPROF_END(tprof_thread());
        }
        if (session == 0) {
            tprof_session_stop();
            tprof_session_start("second");
        }
    }
    tprof_site_free(update);
    tprof_site_free(bare);
}

/* The zone at a scope's level ends with it, whichever that has become. */
static void pause_a_scope(void)
{
    TPROF_ZONE(tprof_thread(), "outer");
    {
        TPROF_ZONE(tprof_thread(), "before");
        TPROF_END(tprof_thread());
        TPROF_BEGIN(tprof_thread(), "after");
    }
    TPROF_ZONE(tprof_thread(), "last");
}

/* Enough for the writer's fast loop to take most of them. */
static void count_as_on_a_buffer(void)
{
    static uint8_t buffer[1 << 16];
    tprof_recorder own;
    tprof_recorder_init(&own, buffer, sizeof buffer, tprof_system_clock());
    tprof_counts counts[2];
    for (int i = 0; i < 2; i++) {
        tprof_recorder *r = i == 0 ? &own : tprof_thread();
        TPROF_END(r);
        for (int j = 0; j < 100; j++) {
            TPROF_ZONE(r, "zone");
            TPROF_INT_VALUE(r, "value", j);
            TPROF_NEXT(r, "next");
        }
        TPROF_MARK(r, "mark");
        TPROF_ZONE(r, "");
        counts[i] = tprof_recorder_counts(r);
    }
    CHECK(counts[1].zone_starts == 202 && memcmp(&counts[0], &counts[1], sizeof *counts) == 0);
}

/* More names than get a site, each seen often enough to want one. */
static void repeat_many_names(void)
{
    for (int i = 0; i < 3 * 34000; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i / 3);
        TPROF_ZONE(tprof_thread(), name);
    }
}

/* As in a large program, whose names are signatures and whose files have long paths. */
static void use_every_site(void)
{
    static tprof_call_site sites[65280];
    static char file[200], name[300];
    memset(file, 'f', sizeof file - 1);
    tprof_recorder *r = tprof_thread();
    for (unsigned i = 0; i < sizeof sites / sizeof *sites; i++) {
        sites[i] = (tprof_call_site){0, "__func__", file, i + 1};
        r->calls.begin(r, name, &sites[i], (size_t)snprintf(name, sizeof name, "%0*u", i < 2 ? 299 : 100, i));
        TPROF_END(r);
    }
}

static FILE *expected;

static unsigned random_below(unsigned bound)
{
    static uint64_t state;
    state = state * UINT64_C(6364136223846793005) + 1442695040888963407;
    return (unsigned)(state >> 33) % bound;
}

static void record_at_random(unsigned depth)
{
    char name[64];
    snprintf(name, sizeof name, "%0*u", (int)random_below(40), random_below(9));
    uint64_t value = UINT64_C(1) << random_below(64);
    unsigned kind = random_below(7), children = depth > 8 ? 0 : random_below(4);
    if (kind == 0) {
        TPROF_UINT_VALUE(tprof_thread(), "value", value);
        fprintf(expected, "uint value %llu\n", (unsigned long long)value);
        return;
    }
    if (kind <= 2) {
        TPROF_ZONE(tprof_thread(), "scope");
        fputs("zone_start scope\n", expected);
        if (kind == 2) {
            TPROF_NEXT(tprof_thread(), name);
            fprintf(expected, "zone_end\nzone_start %s\n", name);
        }
        while (children-- > 0)
            record_at_random(depth + 1);
    } else if (kind == 3) {
        TPROF_ZONE(tprof_thread(), name);
        fprintf(expected, "zone_start %s\n", name);
    } else {
        kind == 4 ? TPROF_BEGIN(tprof_thread(), name) : TPROF_BEGIN(tprof_thread(), "zone");
        fprintf(expected, "zone_start %s\n", kind == 4 ? name : "zone");
        while (children-- > 0)
            record_at_random(depth + 1);
        TPROF_NEXT(tprof_thread(), "next");
        fputs("zone_end\nzone_start next\n", expected);
        TPROF_END(tprof_thread());
    }
    fputs("zone_end\n", expected);
}

/* Every form of word, through a ring that wraps often, at depths on both sides of what a chunk restates. */
static void record_a_mixture(void)
{
    expected = fopen("expected", "w");
    CHECK(expected);
    start_with((tprof_session_options){.thread_buffer_size = 16 << 10});
    for (int depth = 0; depth < 1030; depth++) {
        record_at_random(0);
        TPROF_BEGIN(tprof_thread(), "level");
        fputs("zone_start level\n", expected);
    }
    for (int depth = 0; depth < 1030; depth++) {
        TPROF_END(tprof_thread());
        fputs("zone_end\n", expected);
    }
    CHECK(fclose(expected) == 0);
}

static void record_at_exit(void)
{
    TPROF_MARK(tprof_thread(), "at exit");
}

static void exit_inside_a_zone(void)
{
    atexit(record_at_exit);
    TPROF_ZONE(tprof_thread(), "exiting");
    exit(7);
}

static void forget_an_end(void)
{
    TPROF_BEGIN(tprof_thread(), "left open");
}

static void *hang_in_a_zone(void *unused)
{
    record_numbered(100);
    TPROF_BEGIN(tprof_thread(), "the zone in which this thread hangs");
    wait_for_input();
    return unused;
}

static void hang_then_crash(void)
{
    run_on_thread(hang_in_a_zone, NULL);
    abort();
}

static void record_a_lot(void)
{
    start_with((tprof_session_options){.thread_buffer_size = 16 << 10});
    record_numbered(20000);
    stop_and_report();
}

static void drop_when_behind(void)
{
    start_with((tprof_session_options){.thread_buffer_size = 16 << 10, .drops_when_behind = true});
    {
        TPROF_ZONE(tprof_thread(), "outer");
        for (int i = 0; i < 100; i++) {
            TPROF_BEGIN(tprof_thread(), "first");
            record_numbered(100);
            TPROF_NEXT(tprof_thread(), "second");
            record_numbered(100);
            TPROF_END(tprof_thread());
        }
    }
    say("recorded");
    stop_and_report();
}

static void refuse_bad_options(void)
{
    CHECK(tprof_session_start(NULL) == EINVAL && tprof_session_start_with(NULL) == EINVAL);
    CHECK(tprof_session_start("missing/file") == ENOENT);
    CHECK(tprof_session_start_with(&(tprof_session_options){"missing/file", .flight_mib = 1}) == ENOENT);
    CHECK(tprof_session_start_with(&(tprof_session_options){"a", .thread_buffer_size = 100}) == EINVAL);
    CHECK(tprof_session_start_with(&(tprof_session_options){"a", .slow_frame_ns = 1}) == EINVAL);
    CHECK(tprof_session_start_with(&(tprof_session_options){"-", .flight_mib = 1}) == EINVAL);
}

/* One handle and one call site serve both sessions, and a scope that spans them ends in neither. */
static void start_twice(void)
{
    start_with((tprof_session_options){0});
    tprof_recorder *handle = tprof_thread();
    for (int i = 0; i < 2; i++) {
        TPROF_ZONE(handle, "both");
        TPROF_MARK(handle, i == 0 ? "first" : "second");
        if (i == 0) {
            CHECK(tprof_session_stop().error == 0);
            TPROF_MARK(handle, "between");
            start_with((tprof_session_options){0});
        }
    }
}

static void read_capture_then_run_a_helper(void)
{
    TPROF_MARK(tprof_thread(), "before");
    CHECK(tprof_session_flush() == 0);
    FILE *capture = fopen(getenv("TPROF_OUTPUT"), "rb");
    CHECK(capture && fclose(capture) == 0);
    run_helper("few");
    TPROF_MARK(tprof_thread(), "after");
}

static void run_helpers_first(void)
{
    run_helper("few");
    run_helper("few");
    TPROF_MARK(tprof_thread(), "parent");
}

static void start_by_name(void)
{
    start_with((tprof_session_options){.path = "out"});
    record_numbered(3);
}

static void start_after_a_helper(void)
{
    run_helper("by-name");
    start_with((tprof_session_options){.path = "out"});
    TPROF_MARK(tprof_thread(), "parent");
}

static void run_a_helper(void)
{
    TPROF_MARK(tprof_thread(), "parent");
    run_helper("few");
}

const scenario call_scenarios[] = {
    {"few", record_a_few},
    {"each-kind", record_each_kind},
    {"made-sites", record_at_made_sites},
    {"paused-scope", pause_a_scope},
    {"counts", count_as_on_a_buffer},
    {"mixture", record_a_mixture},
    {"many-sites", use_every_site},
    {"many-names", repeat_many_names},
    {"exit", exit_inside_a_zone},
    {"no-end", forget_an_end},
    {"hang", hang_then_crash},
    {"lot", record_a_lot},
    {"drop", drop_when_behind},
    {"bad-options", refuse_bad_options},
    {"start-twice", start_twice},
    {"read-then-helper", read_capture_then_run_a_helper},
    {"helpers-first", run_helpers_first},
    {"by-name", start_by_name},
    {"by-name-after-helper", start_after_a_helper},
    {"helper", run_a_helper},
    {NULL, NULL},
};
