#include "tools/base/value.h"

#include <criterion/criterion.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void expect_as_printf(float real)
{
    char expected[512];
    int digits = FLT_DIG;
    do
        snprintf(expected, sizeof expected, "%.*g", digits++, real);
    while (strtof(expected, NULL) != real);
    value number = {0};
    memcpy(&number.float_bits, &real, sizeof real);
    value_text printed = format_value(VALUE_FLOAT, number);
    if (strcmp(printed.text, expected) != 0)
        cr_assert_fail("%s, where printf gives %s", printed.text, expected);
}

Test(value, floats_have_the_fewest_digits_of_printf_that_read_back)
{
    expect_as_printf(0);
    expect_as_printf(-0.0F);
    for (int i = 1; i < 20000; i++) {
        expect_as_printf((float)exp(i / 700.0 - 12));
        expect_as_printf((float)-i / 1000);
    }
    for (int power = -20; power <= 24; power++) {
        const float edges[] = {ldexpf(1, power), (float)pow(10, power)};
        for (size_t i = 0; i < 2; i++) {
            expect_as_printf(nextafterf(edges[i], 0));
            expect_as_printf(edges[i]);
            expect_as_printf(nextafterf(edges[i], INFINITY));
        }
    }
}
