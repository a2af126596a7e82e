/* Sends all 2^32 values through the 5-for-4 encoding. The bytes must be those that the spec's words
 * give, and must read back as the value. */
#include <inttypes.h>
#include <stdio.h>
#include <tprof/internal/decode_steps.h>
#include <tprof/internal/encode_steps.h>

static bool is_encoding_of(const uint8_t *groups, uint32_t bits)
{
    const uint8_t big_endian[] = {(uint8_t)(bits >> 24), (uint8_t)(bits >> 16), (uint8_t)(bits >> 8),
                                  (uint8_t)bits};
    uint64_t number =
        big_endian[0] + 256 * (big_endian[1] + 256 * (big_endian[2] + UINT64_C(256) * big_endian[3]));
    bool matches = true;
    for (size_t i = 0; i < TPROF_VALUE_GROUPS; i++, number /= 128)
        matches &= groups[i] == 128 + number % 128;
    return matches;
}

/* The reader takes one way at the very end of its input, and another before that. */
static bool reads_back(const uint8_t *bytes, size_t available, tprof_type type, uint32_t bits)
{
    tprof_event event = {0};
    return tprof_read_value(bytes, available, &event) == TPROF_OK && event.type == type && event.bits == bits;
}

int main(void)
{
    uint64_t count = 0;
    for (; count <= UINT32_MAX; count++) {
        uint32_t bits = (uint32_t)count;
        tprof_type type = (tprof_type)(TPROF_INT + bits % 3);
        uint8_t bytes[TPROF_VALUE_SIZE + TPROF_WRITE_SLACK] = {0};
        if (tprof_write_value(bytes, type, bits) != bytes + TPROF_VALUE_SIZE ||
            !is_encoding_of(bytes + 1, bits) || !reads_back(bytes, TPROF_VALUE_SIZE, type, bits) ||
            !reads_back(bytes, sizeof bytes, type, bits)) {
            fprintf(stderr, "the value 0x%08" PRIx32 " does not survive\n", bits);
            return 1;
        }
    }
    printf("%" PRIu64 " values encode as the spec says, and read back\n", count);
    return 0;
}
