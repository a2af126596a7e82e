#include "value.h"

#include "memory.h"

#include <tprof/listing.h>

#include <ctype.h>
#include <string.h>

typedef struct unit {
    char word[8];
    uint64_t ns;
} unit;

/* The first four are used for printing. */
static const unit units[] = {
    {"s", 1000000000},
    {"ms", 1000000},
    {"us", 1000},
    {"ns", 1},
    {"\xc2\xb5s", 1000},
    {"\xce\xbcs", 1000},
    {"min", 60000000000},
    {"h", 3600000000000},
    {"ticks", TPROF_NS_PER_TICK},
    {"tick", TPROF_NS_PER_TICK},
};

static const unit *unit_for(uint64_t ns)
{
    const unit *chosen = units;
    while (chosen->ns > ns && chosen->ns > 1)
        chosen++;
    return chosen;
}

/* `fraction` is in parts of `scale`, a power of ten, and has one decimal for each of its zeros. */
static char *print_in_unit(char *at, uint64_t whole, uint64_t fraction, uint64_t scale, const unit *in)
{
    at = tprof_list_decimal(at, whole);
    if (scale > 1) {
        char *point = at;
        at = tprof_list_decimal(at, scale + fraction);
        *point = '.';
    }
    *at++ = ' ';
    memcpy(at, in->word, 3);
    return at + 1 + (in->word[1] != '\0');
}

char *print_time(char *at, uint64_t ns)
{
    const unit *in = unit_for(ns);
    uint64_t fraction = ns % in->ns;
    uint64_t scale = in->ns;
    for (; scale > 1 && fraction % 10 == 0; scale /= 10)
        fraction /= 10;
    return print_in_unit(at, ns / in->ns, fraction, scale, in);
}

char *print_duration(char *at, uint64_t ns)
{
    const unit *in = unit_for(ns);
    if (in->ns == 1)
        return print_in_unit(at, ns, 0, 1, in);
    uint64_t hundredth = in->ns / 100;
    uint64_t hundredths = ns / hundredth + (ns % hundredth >= hundredth / 2);
    if (hundredths == 100000 && in > units) /* it has been rounded up to the next unit */
        return print_in_unit(at, 1, 0, 100, in - 1);
    return print_in_unit(at, hundredths / 100, hundredths % 100, 100, in);
}

time_text format_time(uint64_t ns)
{
    time_text printed;
    print_time(printed.text, ns);
    return printed;
}

time_text format_duration(uint64_t ns)
{
    time_text printed;
    print_duration(printed.text, ns);
    return printed;
}

static const unit *find_unit(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strcmp(word, units[i].word) == 0)
            return &units[i];
    return NULL;
}

/* Digit by digit, because a double cannot hold every time. */
bool parse_time(const char *text, uint64_t *ns)
{
    size_t number_size = strspn(text, "0123456789.");
    const unit *in = find_unit(text + number_size + strspn(text + number_size, " "));
    *ns = 0;
    if (in == NULL)
        return strcmp(text, "0") == 0;
    const char *at = text;
    for (; isdigit((unsigned char)*at); at++)
        if (__builtin_mul_overflow(*ns, 10, ns) ||
            __builtin_add_overflow(*ns, (uint64_t)(*at - '0') * in->ns, ns))
            return false;
    bool has_point = *at == '.';
    uint64_t fraction = 0;
    for (const char *digit = text + number_size - 1; digit > at; digit--) {
        if (*digit == '.')
            return false;
        fraction = (fraction + (uint64_t)(*digit - '0') * in->ns) / 10;
    }
    return number_size > has_point && !__builtin_add_overflow(*ns, fraction, ns);
}
