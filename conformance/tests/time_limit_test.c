#include <criterion/criterion.h>

#include "conformance/runner/process.h"

Test(time_limit, time_that_the_runner_spends_suspended_is_not_counted)
{
    time_limit limit = {.seconds = 1};
    cr_assert_not(is_overdue(&limit, 3600, 0));
}

Test(time_limit, steady_output_earns_time_and_silence_does_not)
{
    time_limit limit = {.seconds = 1, .seconds_per_byte = 0.01};
    size_t step = 1;
    for (; step <= 100; step++)
        cr_assert_not(is_overdue(&limit, 0.1 * (double)step, 10 * step));
    while (step < 200 && !is_overdue(&limit, 0.1 * (double)step, 1000))
        step++;
    cr_assert(step > 105 && step < 115);
}
