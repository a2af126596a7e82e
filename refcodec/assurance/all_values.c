/* Sends all 2^32 values through the 5-for-4 encoding. The bytes must be those that the spec's words
 * give, and must read back as the value. */
#include <inttypes.h>
#include <stdio.h>
#include <tprof/encoder.h>
#include <tprof/reference.h>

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

static bool survives(tprof_type type, uint32_t bits)
{
    uint8_t bytes[TPROF_MAX_REQUEST_SIZE];
    tprof_encoder encoder;
    tprof_encoder_init(&encoder, bytes, sizeof bytes);
    tprof_event event;
    return tprof_encode_variable(&encoder, 0, type, bits, "v", 1) == TPROF_OK &&
           is_encoding_of(bytes + 2, bits) && tprof_read_event(bytes, encoder.used, 0, &event) == TPROF_OK &&
           event.type == type && event.bits == bits;
}

int main(void)
{
    uint64_t count = 0;
    for (; count <= UINT32_MAX; count++) {
        uint32_t bits = (uint32_t)count;
        if (!survives((tprof_type)(TPROF_INT + bits % 3), bits)) {
            fprintf(stderr, "the value 0x%08" PRIx32 " does not survive\n", bits);
            return 1;
        }
    }
    printf("%" PRIu64 " values encode as the spec says, and read back\n", count);
    return 0;
}
