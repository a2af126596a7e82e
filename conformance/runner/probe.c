#include "process.h"

#define BYTES(text)                                                                                          \
    {                                                                                                        \
        (const uint8_t *)(text), sizeof(text) - 1                                                            \
    }

/* The simplest input of each optional mode, and the bytes with which a result can start. */
static const struct {
    view input, first_bytes;
} probes[MODE_COUNT] = {
    [MODE_THREADS] = {BYTES("\0\0\0\0\4\0\0\0\1\3\1a"), BYTES("0123456789")},
    [MODE_SEEK] = {BYTES("0\n\1\3\1a"), BYTES("0123456789")},
    [MODE_WRITE_BOUNDED] = {BYTES("4096\n0\tzone_start\t\n0\tinfo\t61\n0\tzone_end\t\n"),
                            BYTES("\x01\x21\x41\x61")},
    [MODE_WRITE_THREADS] = {BYTES("4096\n0\t0\tzone_start\t\n0\t0\tinfo\t61\n0\t0\tzone_end\t\n"),
                            BYTES("\0")},
    [MODE_EVENTS2] = {BYTES("\x89TP2\r\n\x1a\nHEAD\5\0\0\0\0\0\0\0\0\x77\x21\x27\x73"), BYTES("h")},
    [MODE_WRITE2] = {BYTES("header\t\t0\t0\t0\t0\nend\n"), BYTES("\x89")},
};

static bool has_exited_with(const reply *answer, int status)
{
    return answer->ending == ENDED_EXITED && answer->status == status;
}

/* An adapter that declines a made-up mode of nearly that name knows the real one, however badly it replies.
 */
static bool knows_the_name(connection *line, const test_case *probe)
{
    char made_up[MAX_CASE_NAME];
    snprintf(made_up, sizeof made_up, "%s-x", mode_names[probe->mode]);
    ask_in_mode(line, made_up, probe);
    return has_exited_with(&line->answer, ADAPTER_SKIPPED);
}

presence probe_mode(connection *line, adapter_mode mode)
{
    const test_case probe = {.mode = mode,
                             .input = is_in(mode, IN_FIXED_MODES) ? view_of_text("") : probes[mode].input};
    const reply *answer = &line->answer;
    ask_adapter(line, &probe);
    if (has_exited_with(answer, ADAPTER_SKIPPED))
        return MODE_DECLINED;
    if (is_in(mode, IN_FIXED_MODES))
        return MODE_PRESENT;
    view plausible = probes[mode].first_bytes;
    for (size_t i = 0; i < plausible.size && has_exited_with(answer, ADAPTER_DONE); i++)
        if (view_starts_with(view_of(&answer->out), (view){plausible.bytes + i, 1}))
            return MODE_PRESENT;
    /* The manual promises that these two are skipped unless a listing comes back. */
    return !is_in(mode, IN_THREADS | IN_SEEK) && knows_the_name(line, &probe) ? MODE_PRESENT : MODE_DOUBTFUL;
}
