#include <tprof/variables.h>

tprof_status tprof_next_variable(tprof_named_reader *reader, tprof_variable *variable)
{
    tprof_event event;
    tprof_status status;
    while ((status = tprof_next_named(reader, &event)) == TPROF_OK) {
        if (event.id == TPROF_VARIABLE && event.text != NULL) {
            *variable = (tprof_variable){event.time, event.text, event.text_size, event.type, {event.bits}};
            return TPROF_OK;
        }
    }
    return status;
}
