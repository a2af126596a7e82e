/* Turns counter readings into times by multiplication alone. */
#ifndef TPROF_TIME_SCALE_H
#define TPROF_TIME_SCALE_H

#include <tprof/internal/recorder_state.h>

/* A frequency of 0 is one count a tick. */
tprof_time_scale tprof_internal_make_scale(uint64_t frequency, uint64_t units_per_second, uint64_t max_time);

/* The high half of the 128-bit product. */
TPROF_INLINE uint64_t tprof_internal_high_product_by_halves(uint64_t a, uint64_t b)
{
    uint64_t a_low = a & UINT32_MAX, a_high = a >> 32, b_low = b & UINT32_MAX, b_high = b >> 32;
    uint64_t middle = a_high * b_low + (a_low * b_low >> 32);
    return a_high * b_high + (middle >> 32) + ((a_low * b_high + (middle & UINT32_MAX)) >> 32);
}

TPROF_INLINE uint64_t tprof_internal_high_product(uint64_t a, uint64_t b)
{
#ifdef __SIZEOF_INT128__
    return (uint64_t)(__extension__(unsigned __int128) a * b >> 64);
#else
    return tprof_internal_high_product_by_halves(a, b);
#endif
}

/* `elapsed` is at most the scale's max_elapsed. */
TPROF_INLINE uint64_t tprof_internal_scale(const tprof_time_scale *scale, uint64_t elapsed)
{
    return elapsed * scale->whole + tprof_internal_high_product(elapsed, scale->fraction);
}

#endif
