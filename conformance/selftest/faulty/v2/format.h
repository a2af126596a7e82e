/* What version 2's reader and writer share. */
#ifndef CONFORMANCE_SELFTEST_FAULTY_V2_FORMAT_H
#define CONFORMANCE_SELFTEST_FAULTY_V2_FORMAT_H

#include "conformance/selftest/faulty/faulty.h"

#define SIGNATURE "\x89TP2\r\n\x1a\n"
#define MAX_TIME2 ((UINT64_C(1) << 63) - 1)

enum { MAX_BODY = 1 << 22, MAX_TEXT = 1 << 20, MAX_MARK = 1 << 16, MAX_INLINE = 255, MAX_RESTATED = 1024 };
enum { END2, START2 = 4, SPAN2, VALUE2, MARK2, FRAME2, THREAD_NAME2, WAIT2, DROPPED2, HEARTBEAT2 };
enum { DOUBLE = FLOAT + 1 };

static const char *const kind_words[] = {"zone_end", "",        "",         "",      "zone_start",
                                         "span",     "",        "mark",     "frame", "thread_name",
                                         "wait",     "dropped", "heartbeat"};
static const char *const type_words[] = {"", "int", "uint", "float", "double"};

typedef struct site {
    text name, file;
    uint64_t line;
} site;

typedef struct event2 {
    unsigned id, type;
    uint64_t time, reason, number;
    site named;
} event2;

static inline bool has_name(unsigned id)
{
    return (id >= START2 && id <= MARK2) || id == THREAD_NAME2;
}

static inline bool has_number(unsigned id)
{
    return id == SPAN2 || id == VALUE2 || id == FRAME2 || id == WAIT2 || id == DROPPED2;
}

static inline uint32_t checksum(const uint8_t *bytes, size_t size)
{
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        sum ^= bytes[i];
        for (int bit = 0; bit < 8; bit++)
            sum = sum >> 1 ^ (sum & 1) * 0x82f63b78;
    }
    return ~sum;
}

/* The place of a thread in a table of THREAD_SLOTS, which no case fills. */
enum { THREAD_SLOTS = 1 << 18 };

static inline size_t slot_of(uint32_t thread)
{
    static uint64_t keys[THREAD_SLOTS];
    size_t slot = (uint32_t)(thread * UINT32_C(2654435769)) >> 14;
    while (keys[slot] != 0 && keys[slot] != (uint64_t)thread + 1)
        slot = (slot + 1) % THREAD_SLOTS;
    keys[slot] = (uint64_t)thread + 1;
    return slot;
}

#endif
