#include "v1.h"

#include <tprof/narrow.h>

size_t narrow_name_size(const uint8_t *name, size_t size, size_t room)
{
    if (size <= room)
        return size;
    count_loss("names cut to 255 bytes", 1);
    return tprof_cut_between_characters(name, room);
}

void narrow_value(const capture_event *variable, tprof_type *type, uint32_t *bits)
{
    if (!value_to_bits(variable->type, variable->value, type, bits))
        count_loss("64-bit values rounded to a 32-bit float", 1);
}
