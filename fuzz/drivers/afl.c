/* Runs a harness under AFL++ in persistent mode, with inputs in shared memory.
 *
 * The code under test is compiled once for all engines, with libFuzzer's inline edge counters. After
 * each input this moves them into AFL++'s map. */
#include "fuzz/harness.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* AFL++'s runtime, as its compiler's __AFL_LOOP and __AFL_FUZZ_TESTCASE_BUF use it. */
extern uint8_t *afl_map __asm__("__afl_area_ptr");
extern unsigned afl_map_size __asm__("__afl_map_size");
extern uint8_t *afl_input __asm__("__afl_fuzz_ptr");
extern unsigned *afl_input_size __asm__("__afl_fuzz_len");
int afl_uses_shared_input __asm__("__afl_sharedmem_fuzzing") = 1;
void afl_start_fork_server(void) __asm__("__afl_manual_init");
int afl_next_input(unsigned inputs_per_process) __asm__("__afl_persistent_loop");

/* afl-fuzz looks for these in the program. */
__attribute__((used, retain)) static const char persistent[] = "##SIG_AFL_PERSISTENT##";
__attribute__((used, retain)) static const char deferred[] = "##SIG_AFL_DEFER_FORKSRV##";

static uint8_t *counters;
static size_t counter_count;

void note_counters(uint8_t *start, const uint8_t *end) __asm__("__sanitizer_cov_8bit_counters_init");
void note_counters(uint8_t *start, const uint8_t *end)
{
    counters = start;
    counter_count = (size_t)(end - start);
}

/* The map's first byte belongs to the runtime. */
static void report_counters(void)
{
    REQUIRE(counter_count < afl_map_size);
    memcpy(afl_map + 1, counters, counter_count);
}

int main(void)
{
    afl_start_fork_server();
    REQUIRE(afl_input != NULL && "run this under afl-fuzz");
    atexit(abort); /* the code under test must not exit */
    while (afl_next_input(100000)) {
        size_t size = *afl_input_size;
        uint8_t *data = exact_copy(afl_input, size);
        memset(counters, 0, counter_count);
        LLVMFuzzerTestOneInput(data, size);
        report_counters();
        free(data);
    }
    _exit(0);
}
