#include "time_scale.h"

/* Long division of the 128-bit number high:low, where `high` is below the divisor. It leaves the
 * remainder in `high`. Small targets have no instruction for this, and may link no helper. */
static uint64_t divide_wide(uint64_t *high, uint64_t low, uint64_t divisor)
{
    for (int bit = 0; bit < 64; bit++) {
        bool carries = *high >> 63;
        *high = *high << 1 | low >> 63;
        low <<= 1;
        if (carries || *high >= divisor) {
            *high -= divisor;
            low |= 1;
        }
    }
    return low;
}

static bool scales_within(const tprof_time_scale *scale, uint64_t elapsed, uint64_t max_time)
{
    return tprof_internal_high_product(elapsed, scale->whole) == 0 && elapsed * scale->whole <= max_time &&
           tprof_internal_scale(scale, elapsed) <= max_time;
}

tprof_time_scale tprof_internal_make_scale(uint64_t frequency, uint64_t units_per_second, uint64_t max_time)
{
    if (frequency == 0)
        frequency = TPROF_TICKS_PER_SECOND;
    uint64_t remainder = 0;
    tprof_time_scale scale = {.whole = divide_wide(&remainder, units_per_second, frequency)};
    scale.fraction = divide_wide(&remainder, 0, frequency);
    scale.fraction += remainder != 0; /* up, so that a whole unit is not just short of one */

    /* The top bit stays clear: a difference that has it is a reading from before the origin. */
    for (uint64_t bit = UINT64_C(1) << 62; bit != 0; bit >>= 1)
        if (scales_within(&scale, scale.max_elapsed | bit, max_time))
            scale.max_elapsed |= bit;
    return scale;
}

#ifdef TPROF_HAS_CPU_COUNTER
uint64_t tprof_read_cpu_counter(void *context)
{
    (void)context;
    return tprof_cpu_counter();
}
#endif
