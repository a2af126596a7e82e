/* Prints what libtprof makes of each byte string of up to 3 bytes that opens with the given byte, for
 * short_inputs.py to compare. Without an argument it does so for the empty string. */
#include "conformance/adapters/modes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <tprof/decoder.h>

enum { LONGEST = 3 };

static void add_findings(unsigned kinds_at[LONGEST], const tprof_finding *found, size_t count)
{
    for (size_t i = 0; i < count; i++)
        kinds_at[found[i].offset] |= 1U << found[i].kind;
}

static void print_findings(const uint8_t *bytes, size_t size)
{
    tprof_decoder decoder;
    tprof_classifier classifier;
    tprof_finding found[TPROF_FINDING_KINDS];
    unsigned kinds_at[LONGEST] = {0};
    tprof_decoder_init(&decoder);
    tprof_classifier_init(&classifier);
    tprof_decoder_feed(&decoder, bytes, size, TPROF_LAST_PIECE);
    for (tprof_event event; tprof_decode(&decoder, &event) == TPROF_OK;)
        add_findings(kinds_at, found, tprof_classify_event(&classifier, &event, found));
    add_findings(kinds_at, found, tprof_classify_end(&classifier, found));
    for (size_t offset = 0; offset < LONGEST; offset++)
        for (int kind = 0; kind < TPROF_FINDING_KINDS; kind++)
            if (kinds_at[offset] >> kind & 1)
                printf("%s %zu\n", tprof_describe_finding((tprof_finding_kind)kind)->name, offset);
}

/* Each report ends with a semicolon. */
static void report_with_extensions(uint8_t *bytes, size_t size)
{
    for (adapter_mode mode = MODE_EVENTS; mode <= MODE_VARS; mode++) {
        mode_result result = run_mode(mode, bytes, size, stdout);
        printf("%s %" PRIu64 "\n", tprof_describe_status(result.status)->name, result.offset);
        if (mode == MODE_EVENTS && result.status == TPROF_DONE)
            print_findings(bytes, size);
    }
    putchar(';');
    for (unsigned next = 0; size > 0 && size < LONGEST && next <= UINT8_MAX; next++) {
        bytes[size] = (uint8_t)next;
        report_with_extensions(bytes, size + 1);
    }
}

int main(int argc, char **argv)
{
    uint8_t bytes[LONGEST] = {argc > 1 ? (uint8_t)strtoul(argv[1], NULL, 10) : 0};
    report_with_extensions(bytes, argc > 1);
    return fflush(stdout) != 0;
}
