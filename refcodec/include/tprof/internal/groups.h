/* Groups, handled up to eight at a time in one word whose lowest byte is the first group.
 * The decoder's and the encoder's steps build on these; programs have no need of them. */
#ifndef TPROF_GROUPS_H
#define TPROF_GROUPS_H

#include "../format.h"

#define TPROF_MARKS UINT64_C(0x8080808080808080)
#define TPROF_FOUR_GROUPS UINT64_C(0x7f7f7f7f)

/* Compilers make one load or store of each of these two, on any byte order. */
TPROF_INLINE uint64_t tprof_load_word(const uint8_t *at)
{
    return (uint64_t)at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 |
           (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 | (uint64_t)at[7] << 56;
}

TPROF_INLINE void tprof_store_word(uint8_t *at, uint64_t word)
{
    at[0] = (uint8_t)word;
    at[1] = (uint8_t)(word >> 8);
    at[2] = (uint8_t)(word >> 16);
    at[3] = (uint8_t)(word >> 24);
    at[4] = (uint8_t)(word >> 32);
    at[5] = (uint8_t)(word >> 40);
    at[6] = (uint8_t)(word >> 48);
    at[7] = (uint8_t)(word >> 56);
}

/* A mask of the lowest `count` bytes, 0 to 8. */
TPROF_INLINE uint64_t tprof_low_bytes(size_t count)
{
    static const uint64_t masks[] = {0,
                                     UINT64_MAX >> 56,
                                     UINT64_MAX >> 48,
                                     UINT64_MAX >> 40,
                                     UINT64_MAX >> 32,
                                     UINT64_MAX >> 24,
                                     UINT64_MAX >> 16,
                                     UINT64_MAX >> 8,
                                     UINT64_MAX};
    return masks[count];
}

/* Keeps the first `count` groups, with their marks cleared. One that lacked its mark gains it. */
TPROF_INLINE uint64_t tprof_clear_marks(uint64_t word, size_t count)
{
    return (word ^ TPROF_MARKS) & tprof_low_bytes(count);
}

/* Joins four groups whose marks are cleared: by pairs, then the two pairs. */
TPROF_INLINE uint32_t tprof_join_four_groups(uint32_t word)
{
    word -= (word & 0x7f007f00) >> 1;
    return word - (word >> 16) * (0x10000 - 0x4000);
}

/* The reverse, with a mark on each of the first `count` groups. */
TPROF_INLINE uint64_t tprof_split_groups(uint64_t number, size_t count)
{
    number = (number & UINT64_C(0x000000000fffffff)) | (number << 4 & UINT64_C(0x0fffffff00000000));
    number = (number & UINT64_C(0x00003fff00003fff)) | (number << 2 & UINT64_C(0x3fff00003fff0000));
    number = (number & UINT64_C(0x007f007f007f007f)) | (number << 1 & UINT64_C(0x7f007f007f007f00));
    return number | (TPROF_MARKS & tprof_low_bytes(count));
}

/* The fewest groups that hold a number below 2^63. */
TPROF_INLINE unsigned tprof_groups_needed(uint64_t number)
{
#ifdef __GNUC__
    unsigned bits = 63 - (unsigned)__builtin_clzll(2 * number + 1);
#else
    unsigned bits = 0;
    while (number >> bits)
        bits++;
#endif
    return (bits + 6) / 7;
}

/* The 5-for-4 value travels with its bytes reversed. */
TPROF_INLINE uint32_t tprof_reverse_bytes(uint32_t bits)
{
    return bits >> 24 | (bits >> 8 & 0xff00) | (bits << 8 & 0xff0000) | bits << 24;
}

#endif
