#include "event.h"

#include "tools/base/memory.h"

/* The last stands for any other reason. */
static const struct total {
    uint8_t name[NAME_PADDING];
    uint8_t kind, reason;
} totals[] = {
    {TPROF_WAIT_VARIABLE, EVENT_WAIT, 0},
    {TPROF_STRAY_ENDS_VARIABLE, EVENT_DROPPED, TPROF2_STRAY_ENDS},
    {TPROF_LEFT_OPEN_VARIABLE, EVENT_DROPPED, TPROF2_ZONES_LEFT_OPEN},
    {TPROF_DROPPED_EVENTS_VARIABLE, EVENT_DROPPED, TPROF2_LOST_EVENTS},
};

bool become_total(capture_event *event, name_text name)
{
    for (const struct total *total = totals; total < totals + COUNT_OF(totals); total++) {
        if (name_is(name, (const char *)total->name)) {
            *event = (capture_event){
                .time = event->time, .value = event->value, .kind = total->kind, .type = total->reason};
            return true;
        }
    }
    return false;
}

name_text name_of_total(const capture_event *event)
{
    const struct total *total = totals;
    while (total + 1 < totals + COUNT_OF(totals) &&
           (total->kind != event->kind || (total->kind == EVENT_DROPPED && total->reason != event->type)))
        total++;
    return (name_text){total->name, (uint32_t)strlen((const char *)total->name)};
}
