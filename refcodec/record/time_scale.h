/* Turns counter readings into ticks by multiplication alone. */
#ifndef TPROF_TIME_SCALE_H
#define TPROF_TIME_SCALE_H

#include <tprof/internal/recorder_state.h>

void tprof_internal_init_scale(tprof_time_scale *scale, uint64_t frequency, uint64_t origin);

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

/* The time of any reading, kept between `previous` and TPROF_MAX_TIME. */
TPROF_INLINE uint64_t tprof_internal_time_of(const tprof_time_scale *scale, uint64_t counter,
                                             uint64_t previous)
{
    uint64_t elapsed = counter - scale->origin;
    if (TPROF_UNLIKELY(elapsed > scale->max_elapsed))
        return elapsed > INT64_MAX ? previous : TPROF_MAX_TIME;
    uint64_t time = tprof_internal_scale(scale, elapsed);
    return TPROF_UNLIKELY(time < previous) ? previous : time;
}

#endif
