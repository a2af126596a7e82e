#include "common.h"

#include <math.h>

/* A double cannot tell all 64-bit integers apart. */
static long double exactly(typed_value typed)
{
    if (typed.type == VALUE_INT)
        return (long double)typed.number.as_int;
    if (typed.type == VALUE_UINT)
        return (long double)typed.number.as_uint;
    return value_as_double(typed.type, typed.number);
}

void variable_add(variable_summary *summary, const capture_event *variable)
{
    typed_value typed = {variable->value, (value_type)variable->type};
    double rough = value_as_double(typed.type, typed.number);
    bool is_first = summary->count++ == 0 || isnan(summary->rough_min);
    if (is_first || (rough <= summary->rough_min && exactly(typed) < exactly(summary->min))) {
        summary->min = typed;
        summary->rough_min = rough;
    }
    if (is_first || (rough >= summary->rough_max && exactly(typed) > exactly(summary->max))) {
        summary->max = typed;
        summary->rough_max = rough;
    }
    if (variable->time >= summary->last_time) {
        summary->last = typed;
        summary->last_time = variable->time;
    }
}

void variable_merge(variable_summary *summary, const variable_summary *later)
{
    const typed_value values[] = {later->min, later->max, later->last};
    uint64_t count = summary->count + later->count;
    for (size_t i = 0; later->count > 0 && i < sizeof values / sizeof *values; i++)
        variable_add(summary, &(capture_event){.time = later->last_time,
                                               .value = values[i].number,
                                               .type = (uint8_t)values[i].type});
    summary->count = count;
}
