/* Groups, handled up to eight at a time in one word whose lowest byte is the first group.
 * The recorder's steps build on these; programs have no need of them. */
#ifndef TPROF_GROUPS_H
#define TPROF_GROUPS_H

#include "words.h"

#define TPROF_MARKS UINT64_C(0x8080808080808080)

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

/* A number as groups, with a mark on each of the first `count`. */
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
