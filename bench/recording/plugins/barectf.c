/* barectf, with the same clock as ours and one packet that holds the whole trial. */
#include "bench/measure.h"
#include "bench/recording/recorders.h"

#include <barectf/barectf.h>
#include <endian.h>
#include <string.h>

#define BENCH_RECORDER "barectf"
#define BENCH_BEGIN(state, name) barectf_default_trace_begin((struct barectf_default_ctx *)(state), name)
#define BENCH_BEGIN_DYNAMIC BENCH_BEGIN
#define BENCH_END(state) barectf_default_trace_end((struct barectf_default_ctx *)(state))

/* The layout that barectf.yaml asks for. IDs follow the order of the names. */
enum { PACKET_CONTEXT_SIZE = 16, RECORD_HEADER_SIZE = 9, BEGIN_ID = 0 };

static uint64_t read_clock(void *inputs)
{
    return bench_counter(inputs);
}

static int is_backend_full(void *inputs)
{
    (void)inputs;
    return 0;
}

static void change_packet(void *inputs)
{
    (void)inputs;
    bench_require(false, "the packet is full");
}

static void *bench_open(size_t room)
{
    struct barectf_default_ctx *context = (void *)bench_take_buffer(sizeof *context);
    struct barectf_platform_callbacks callbacks = {read_clock, is_backend_full, change_packet, change_packet};
    barectf_init(context, bench_take_buffer(room), (uint32_t)room, callbacks, (void *)bench_get_inputs());
    barectf_default_open_packet(context);
    return context;
}

static void bench_flush(void *state)
{
    barectf_default_close_packet(state);
}

static bench_tally bench_close(void *state)
{
    const uint8_t *packet = barectf_packet_buf(state);
    uint64_t bits = 0;
    memcpy(&bits, packet + 8, sizeof bits);
    bench_tally tally = {.bytes = le64toh(bits) / 8};
    double ns_per_count = 1e9 / (double)bench_get_inputs()->clock.frequency;
    for (const uint8_t *at = packet + PACKET_CONTEXT_SIZE; at < packet + tally.bytes;) {
        uint64_t counter = 0;
        memcpy(&counter, at + 1, sizeof counter);
        uint64_t ns = (uint64_t)(ns_per_count * (double)le64toh(counter));
        const char *name = at[0] == BEGIN_ID ? (const char *)at + RECORD_HEADER_SIZE : NULL;
        if (name)
            bench_found_start(&tally, name, strlen(name), ns);
        else
            bench_found_end(ns);
        at += RECORD_HEADER_SIZE + (name ? strlen(name) + 1 : 0);
    }
    return tally;
}

#include "bench/recording/plugin.h"
