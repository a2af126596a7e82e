#include "common.h"

#include "tools/base/loss.h"

uint64_t overflowed_sum(void)
{
    count_loss("additions to sums that had stopped at 2^64 - 1", 1);
    return UINT64_MAX;
}
