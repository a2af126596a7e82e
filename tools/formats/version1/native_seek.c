#include "native_seek.h"

#include <tprof/seek.h>

#include <string.h>

enum {
    SEEK_WINDOW = 64 * 1024,
    SEEK_OVERLAP = 4096,           /* lets the next window prove a checkpoint near this one's end */
    SEEK_CLOSE_ENOUGH = 256 * 1024 /* reading this much costs about as much as searching it */
};

/* A checkpoint soon after `from`. Passing over one that is hard to prove only makes the read longer. */
static bool find_checkpoint(input *in, uint64_t from, uint64_t limit, tprof_checkpoint *found)
{
    input_seek(in, from);
    for (; in->offset < limit && input_need(in, SEEK_WINDOW); input_skip(in, in->size - SEEK_OVERLAP)) {
        size_t event = 0;
        if (memchr(in->bytes, TPROF_CHECKPOINT, in->size) != NULL &&
            tprof_find_event(in->bytes, in->size, &event) &&
            tprof_seek_forward(in->bytes + event, in->size - event, 0, found)) {
            found->offset += in->offset + event;
            return found->offset < limit;
        }
    }
    return false;
}

void seek_before_time(input *in, uint64_t ns)
{
    tprof_checkpoint best = {0, 0};
    for (uint64_t limit = in->file_size; limit - best.offset > SEEK_CLOSE_ENOUGH;) {
        uint64_t middle = best.offset + (limit - best.offset) / 2;
        tprof_checkpoint found;
        /* A time that goes back is damage, which the read should meet and not skip. */
        if (find_checkpoint(in, middle, limit, &found) && found.time * TPROF_NS_PER_TICK < ns &&
            found.time >= best.time)
            best = found;
        else
            limit = middle;
    }
    input_seek(in, best.offset);
}
