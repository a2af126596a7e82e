/* What a chunk restates (section 2.3 of version 2's spec), kept for writers and for validators. */
#include <tprof/encoder2.h>

static void keep_name(tprof2_kept_name *kept, tprof2_name name)
{
    kept->site = name.site;
    kept->size = name.site == 0 ? (uint8_t)name.text.size : 0;
    for (size_t i = 0; i < kept->size; i++)
        kept->text[i] = name.text.bytes[i];
}

tprof2_name tprof2_name_of(const tprof2_kept_name *kept)
{
    return (tprof2_name){kept->site, {kept->text, kept->site == 0 ? kept->size : 0}};
}

tprof_status tprof2_follow(tprof2_restating *restating, const tprof2_event *event)
{
    if (event->kind == TPROF2_ZONE_START) {
        if (restating->depth < TPROF2_MAX_RESTATED) {
            if (restating->depth == restating->capacity)
                return TPROF_TOO_DEEP;
            restating->zones[restating->depth].start = event->time;
            keep_name(&restating->zones[restating->depth].name, event->name);
        }
        restating->depth++;
    }
    if (event->kind == TPROF2_ZONE_END)
        restating->depth--;
    if (event->kind == TPROF2_THREAD_NAME)
        keep_name(&restating->thread_name, event->name);
    return TPROF_OK;
}

bool tprof2_is_kept_as(const tprof2_kept_name *kept, tprof2_name name)
{
    if (kept->site != name.site || tprof2_name_of(kept).text.size != name.text.size)
        return false;
    for (size_t i = 0; i < name.text.size; i++)
        if (kept->text[i] != name.text.bytes[i])
            return false;
    return true;
}

/* OPEN-7 */
bool tprof2_restates(const tprof2_chunk *chunk, const tprof2_restating *restating)
{
    tprof2_decoder alone = {.status = TPROF_OK};
    tprof2_enter_chunk(&alone, chunk);
    tprof2_name thread_name = {0, {NULL, 0}};
    uint64_t level = 0;
    while (alone.restated_left > 0) {
        tprof2_event event;
        tprof2_decode(&alone, &event);
        if (event.kind == TPROF2_THREAD_NAME) {
            thread_name = event.name;
            break;
        }
        if (level == restating->depth || restating->zones[level].start != event.time ||
            !tprof2_is_kept_as(&restating->zones[level].name, event.name))
            return false;
        level++;
    }
    return (level == restating->depth || level == TPROF2_MAX_RESTATED) &&
           tprof2_is_kept_as(&restating->thread_name, thread_name);
}
