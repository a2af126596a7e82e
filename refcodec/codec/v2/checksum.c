#include <tprof/format2.h>

/* Section 2 of version 2's spec. */
uint32_t tprof2_plain_checksum(const void *bytes, size_t size)
{
    uint32_t crc = 0xffffffff;
    for (size_t i = 0; i < size; i++) {
        crc ^= ((const uint8_t *)bytes)[i];
        for (int bit = 0; bit < 8; bit++)
            crc = (crc >> 1) ^ (crc & 1) * 0x82f63b78;
    }
    return ~crc;
}
