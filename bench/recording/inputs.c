/* The names, the script and the memory that the workloads use. */
#include "inputs.h"

#include "bench/measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SCRIPT_NAMES 200
#define ARENA_SIZE (2 * (BENCH_ROOM + 4096))

bench_inputs bench_current_inputs;
static uint8_t *arena;
static size_t arena_used;

static unsigned random_below(unsigned bound)
{
    static unsigned short seed[3] = {1, 2, 3};
    return (unsigned)nrand48(seed) % bound;
}

static const char *random_name(char *name, size_t size)
{
    for (size_t i = 0; i < size; i++)
        name[i] = (char)('a' + random_below(26));
    return name;
}

static const bench_step *make_script(void)
{
    static char names[SCRIPT_NAMES][33];
    static bench_step script[BENCH_ROUNDS * BENCH_ROUND];
    for (size_t i = 0; i < SCRIPT_NAMES; i++)
        random_name(names[i], 1 + random_below(32));
    unsigned depth = 0;
    for (size_t i = 0; i < sizeof script / sizeof *script; i++) {
        unsigned ends = random_below(3);
        depth++;
        if (ends > depth || i % 64 == 63)
            ends = depth;
        depth -= ends;
        script[i] = (bench_step){names[random_below(SCRIPT_NAMES)], (uint8_t)random_below(8), (uint8_t)ends};
    }
    return script;
}

void bench_make_inputs(void)
{
    static const size_t sizes[BENCH_ROUND] = {32, 5, 24, 12, 32, 9, 17, 28};
    static char names[BENCH_ROUND][33], long_names[BENCH_ROUND][256];
    for (size_t i = 0; i < BENCH_ROUND; i++) {
        bench_current_inputs.names[i] = random_name(names[i], sizes[i]);
        bench_current_inputs.long_names[i] = random_name(long_names[i], 66 + 27 * i);
    }
    bench_current_inputs.script = make_script();
    bench_current_inputs.clock = tprof_system_clock();
#ifdef TPROF_HAS_CPU_COUNTER
    bench_current_inputs.has_cpu_counter = bench_current_inputs.clock.read == tprof_read_cpu_counter;
#endif
    arena = aligned_alloc(4096, ARENA_SIZE);
    bench_require(arena != NULL, "out of memory");
}

const bench_inputs *bench_get_inputs(void)
{
    return &bench_current_inputs;
}

uint8_t *bench_take_buffer(size_t size)
{
    size = (size + 127) / 128 * 128;
    bench_require(size <= ARENA_SIZE - arena_used, "a recorder took too much memory");
    arena_used += size;
    return memset(arena + arena_used - size, 0, size);
}

void bench_release_buffers(void)
{
    arena_used = 0;
}

static char scratch_path[4096];

static void remove_scratch_file(void)
{
    unlink(scratch_path);
    *strrchr(scratch_path, '/') = '\0';
    rmdir(scratch_path);
}

const char *bench_scratch_path(void)
{
    if (scratch_path[0])
        return scratch_path;
    char directory[sizeof scratch_path - 16];
    const char *parent = getenv("TMPDIR");
    snprintf(directory, sizeof directory, "%s/tprof-bench-XXXXXX", parent ? parent : "/tmp");
    bench_require(mkdtemp(directory) != NULL, "cannot make a folder in TMPDIR");
    snprintf(scratch_path, sizeof scratch_path, "%s/recording", directory);
    atexit(remove_scratch_file);
    return scratch_path;
}
