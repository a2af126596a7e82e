#include "reader.h"

enum { BILLION = 1000000000, FRACTION_DIGITS = 9, MICROSECOND_DIGITS = 3 };

static const int64_t limit = (int64_t)MAX_TIME_NS;

typedef struct decimal {
    bool is_negative;
    const char *whole, *fraction;
    int64_t whole_size, fraction_size, exponent;
} decimal;

static int64_t skip_digits(const char **at, const char *end)
{
    const char *first = *at;
    while (*at < end && **at >= '0' && **at <= '9')
        ++*at;
    return *at - first;
}

static bool skip(const char **at, const char *end, char wanted)
{
    bool is_there = *at < end && **at == wanted;
    *at += is_there;
    return is_there;
}

static bool split_decimal(const char *at, const char *end, decimal *number)
{
    number->is_negative = skip(&at, end, '-');
    number->whole = at;
    number->whole_size = skip_digits(&at, end);
    skip(&at, end, '.');
    number->fraction = at;
    number->fraction_size = skip_digits(&at, end);
    number->exponent = 0;
    if (skip(&at, end, 'e') || skip(&at, end, 'E')) {
        int sign = !skip(&at, end, '+') && skip(&at, end, '-') ? -1 : 1;
        const char *digit = at;
        if (skip_digits(&at, end) == 0)
            return false;
        for (; digit < at && number->exponent < BILLION; digit++)
            number->exponent = 10 * number->exponent + (*digit - '0');
        number->exponent *= sign;
    }
    return at == end && number->whole_size > 0;
}

/* Index 0 is the first digit written. Zeros go on for ever on both sides. */
static inline unsigned digit_at(const decimal *number, int64_t index)
{
    if (index < 0 || index >= number->whole_size + number->fraction_size)
        return 0;
    bool is_whole = index < number->whole_size;
    return (unsigned)((is_whole ? number->whole[index] : number->fraction[index - number->whole_size]) - '0');
}

static chrome_time checked(int64_t ns, uint32_t billionths)
{
    if (ns > limit || (ns == limit && billionths >= BILLION / 2))
        return (chrome_time){.state = TIME_TOO_LARGE};
    return (chrome_time){TIME_GIVEN, ns, billionths};
}

chrome_time chrome_time_parse(const char *text, size_t size)
{
    decimal number;
    if (!split_decimal(text, text + size, &number))
        return (chrome_time){.state = TIME_MISSING};
    int64_t digits = number.whole_size + number.fraction_size;
    int64_t point = number.whole_size + number.exponent + MICROSECOND_DIGITS;
    int64_t ns = 0;
    for (int64_t i = 0; i < point && (i < digits || ns != 0); i++) {
        if (ns > limit / 10)
            return (chrome_time){.state = TIME_TOO_LARGE};
        ns = 10 * ns + digit_at(&number, i);
    }
    uint32_t billionths = 0;
    for (int64_t i = point; point < digits && i < point + FRACTION_DIGITS; i++)
        billionths = 10 * billionths + digit_at(&number, i);
    chrome_time time = checked(ns, billionths);
    if (number.is_negative && time.state == TIME_GIVEN)
        time = billionths == 0 ? checked(-ns, 0) : checked(-ns - 1, BILLION - billionths);
    return time;
}

chrome_time chrome_time_add(chrome_time start, chrome_time duration)
{
    if (duration.state == TIME_TOO_LARGE || start.ns > limit - duration.ns)
        return (chrome_time){.state = TIME_TOO_LARGE};
    uint32_t billionths = start.billionths + duration.billionths;
    return checked(start.ns + duration.ns + billionths / BILLION, billionths % BILLION);
}

int64_t chrome_time_round(chrome_time time)
{
    return time.ns + (time.billionths >= BILLION / 2);
}
