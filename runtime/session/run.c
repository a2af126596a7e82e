#include "store.h"

#include <stdio.h>
#include <stdlib.h>

#define RUN_SETTING "TPROF_RUN"

/* FNV-1a, with the terminator. */
uint64_t tprof_hash_text(uint64_t hash, const char *text)
{
    do
        hash = (hash ^ (uint8_t)*text) * UINT64_C(0x100000001b3);
    while (*text++);
    return hash;
}

static void publish_run(tprof_run_mark run)
{
    char text[80];
    snprintf(text, sizeof text, "%llx %llx %llx %d", (unsigned long long)run.start_ns,
             (unsigned long long)run.setting, (unsigned long long)run.stream, run.is_stream_taken);
    tprof_os_put_setting(RUN_SETTING, text);
}

static tprof_run_mark published_run(void)
{
    char text[80], *at = text;
    tprof_os_get_setting(RUN_SETTING, text, sizeof text);
    tprof_run_mark run;
    run.start_ns = strtoull(at, &at, 16);
    run.setting = strtoull(at, &at, 16);
    run.stream = strtoull(at, &at, 16);
    run.is_stream_taken = strtoull(at, &at, 16) != 0;
    return run;
}

tprof_run_mark tprof_current_run(void)
{
    static tprof_run_mark known; /* in case the program clears its environment, or may not trust it */
    char output[TPROF_MAX_PATH];
    tprof_os_get_setting("TPROF_OUTPUT", output, sizeof output);
    uint64_t setting = tprof_hash_text(1, output);
    tprof_run_mark published = published_run();
    if (published.setting == setting)
        return known = published;
    if (known.setting != setting) {
        int descriptor = tprof_os_descriptor_named(output);
        known = (tprof_run_mark){known.start_ns ? known.start_ns : tprof_os_wall_ns(), setting,
                                 descriptor < 0 ? 0 : tprof_os_identity_of(descriptor), false};
    }
    publish_run(known);
    return known;
}

static uint64_t loaded_ns = UINT64_MAX;

void tprof_load_run(void)
{
    char output[2];
    loaded_ns = tprof_os_wall_ns();
    if (tprof_os_get_setting("TPROF_OUTPUT", output, sizeof output))
        tprof_current_run();
}

bool tprof_is_current_run(uint64_t start_ns)
{
    return start_ns == tprof_current_run().start_ns ||
           (start_ns >= loaded_ns && start_ns <= tprof_os_wall_ns());
}

void tprof_take_run_stream(void)
{
    tprof_run_mark run = tprof_current_run();
    run.is_stream_taken = true;
    publish_run(run);
}
