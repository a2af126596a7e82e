#include "tools/analysis/pairs.h"

#include <criterion/criterion.h>

/* Groups of 1 to 300 members: more pairs than the cache holds. */
Test(pairs, numbers_outlast_the_cache)
{
    pair_table ids = {0};
    uint32_t wrong = 0;
    for (int round = 0; round < 2; round++) {
        uint32_t expected = 0;
        for (uint32_t size = 1; size <= 300; size++) {
            uint32_t group = size == 20 ? UINT32_MAX : size - 1;
            for (uint32_t member = 0; member < size; member++, expected++)
                wrong += pair_id(&ids, group, member << PAIR_CACHE_BITS) != expected;
        }
        cr_assert_eq(ids.all.count, expected);
    }
    cr_assert_eq(wrong, 0);
    pair_table_free(&ids);
}
