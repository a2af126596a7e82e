#include <tprof/reader2.h>

/* With no instruction for it: a byte at a time, by a table that takes as long to make as 256 bytes do. */
static uint32_t checksum_by_table(const uint8_t *bytes, size_t size)
{
    uint32_t table[256];
    if (size < sizeof table)
        return tprof2_plain_checksum(bytes, size);
    for (unsigned i = 0; i < 256; i++) {
        uint8_t byte = (uint8_t)~i;
        table[i] = ~tprof2_plain_checksum(&byte, 1) ^ 0x00ffffff; /* less what its first value leaves */
    }
    uint32_t crc = 0xffffffff;
    for (size_t i = 0; i < size; i++)
        crc = crc >> 8 ^ table[(crc ^ bytes[i]) & 0xff];
    return ~crc;
}

/* Asking what the CPU has takes the compiler's run-time library, which a freestanding program may lack. */
#if defined(__GNUC__) && defined(__x86_64__) && defined(__SSE2__) && __STDC_HOSTED__
#if defined(__clang__) &&                                                                                    \
    __clang_major__ >= 14 /* where it is a feature of its own, which a build may turn off */
#define TPROF2_CRC_TARGET __attribute__((target("sse4.2,pclmul,crc32")))
#else
#define TPROF2_CRC_TARGET __attribute__((target("sse4.2,pclmul")))
#endif

enum { CRC_STRIPE = 1024 };

/* What `crc` becomes after n zero bytes, where `factor` is x^(8n - 33) modulo the polynomial. */
TPROF2_CRC_TARGET static uint64_t crc_moved_on(uint64_t crc, long long factor)
{
    typedef long long pair __attribute__((vector_size(16)));
    pair product = __builtin_ia32_pclmulqdq128((pair){(long long)crc, 0}, (pair){factor, 0}, 0);
    return __builtin_ia32_crc32di(0, (uint64_t)product[0]);
}

/* The instruction takes three cycles and can start in every one, so three stripes go at once. */
TPROF2_CRC_TARGET static uint32_t checksum_by_instruction(const uint8_t *bytes, size_t size)
{
    uint64_t crc = 0xffffffff;
    for (; size >= 3 * CRC_STRIPE; bytes += 3 * CRC_STRIPE, size -= 3 * CRC_STRIPE) {
        uint64_t second = 0, third = 0;
        for (const uint8_t *at = bytes; at < bytes + CRC_STRIPE; at += 8) {
            crc = __builtin_ia32_crc32di(crc, tprof_load_word(at));
            second = __builtin_ia32_crc32di(second, tprof_load_word(at + CRC_STRIPE));
            third = __builtin_ia32_crc32di(third, tprof_load_word(at + 2 * CRC_STRIPE));
        }
        crc = crc_moved_on(crc, 0xa51b6135) ^ crc_moved_on(second, 0x170076fa) ^ third;
    }
    for (; size >= 8; bytes += 8, size -= 8)
        crc = __builtin_ia32_crc32di(crc, tprof_load_word(bytes));
    for (; size > 0; size--)
        crc = __builtin_ia32_crc32qi((uint32_t)crc, *bytes++);
    return ~(uint32_t)crc;
}

uint32_t tprof2_fast_checksum(const void *bytes, size_t size)
{
#ifdef __APPLE__ /* every Mac that runs macOS 10.15 has them, and a cross-compiler may be unable to ask */
    bool has_instruction = true;
#else
    bool has_instruction = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("pclmul");
#endif
    return (has_instruction ? checksum_by_instruction : checksum_by_table)((const uint8_t *)bytes, size);
}
#else
uint32_t tprof2_fast_checksum(const void *bytes, size_t size)
{
    return checksum_by_table((const uint8_t *)bytes, size);
}
#endif
