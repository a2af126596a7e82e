#include "value.h"

#include <tprof/listing.h>

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool value_to_bits(value_type type, value number, tprof_type *narrow_type, uint32_t *bits)
{
    bool is_integer = type == VALUE_INT || type == VALUE_UINT;
    bool fits_int = type == VALUE_INT && number.as_int >= INT32_MIN && number.as_int <= INT32_MAX;
    if (fits_int || (is_integer && number.as_uint <= UINT32_MAX)) {
        *narrow_type = fits_int ? TPROF_INT : TPROF_UINT;
        *bits = (uint32_t)number.as_uint;
        return true;
    }
    *narrow_type = TPROF_FLOAT;
    *bits = number.float_bits;
    if (type == VALUE_FLOAT)
        return true;
    double wide = value_as_double(type, number);
    float narrow = (float)wide;
    memcpy(bits, &narrow, sizeof narrow);
    return !is_integer && ((double)narrow == wide || isnan(wide));
}

/* For the floats that %g prints without an exponent, the same text at a twentieth of the cost. A float times
 * 10^12 or less is exact in a double, so this rounds as printf does. */
static bool format_ordinary_float(char *text, double real)
{
    double size = fabs(real), scale = 1;
    if (!(size >= 1e-4 && size < 1e6))
        return false;
    while ((float)(rint(size * scale) / scale) != (float)size)
        scale *= 10;
    uint64_t digits = (uint64_t)rint(size * scale), unit = (uint64_t)scale;
    text[0] = '-';
    char *point = tprof_list_decimal(text + (real < 0), digits / unit);
    *tprof_list_decimal(point, unit + digits % unit) = '\0';
    *point = unit > 1 ? '.' : '\0';
    return true;
}

value_text format_value(value_type type, value number)
{
    value_text printed = {.is_finite = true};
    if (type == VALUE_INT || type == VALUE_UINT) {
        bool is_negative = type == VALUE_INT && number.as_int < 0;
        printed.text[0] = '-';
        *tprof_list_decimal(printed.text + is_negative, is_negative ? 0 - number.as_uint : number.as_uint) =
            '\0';
        return printed;
    }
    double real = value_as_double(type, number);
    if (isnan(real))
        return (value_text){"nan", false};
    printed.is_finite = isfinite(real);
    if (type == VALUE_FLOAT && format_ordinary_float(printed.text, real))
        return printed;
    for (int digits = type == VALUE_FLOAT ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(printed.text, sizeof printed.text, "%.*g", digits, real);
        if (real == (type == VALUE_FLOAT ? strtof(printed.text, NULL) : strtod(printed.text, NULL)))
            break;
    }
    return printed;
}

const char *value_type_word(value_type type)
{
    return type == VALUE_DOUBLE ? "double" : tprof_kind_word(TPROF_VARIABLE, (tprof_type)type);
}
