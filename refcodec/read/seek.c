/* Finds event boundaries as section 6 of the spec describes: by following every reading of the bytes until
 * only one is left. */
#include <tprof/reference.h>
#include <tprof/seek.h>

enum {
    SEEK_RING_SIZE = 512, /* more than the longest event */
    SEEK_FIRST_REACH = 1024
};

/* Times are unknown away from a checkpoint, so each event is read as if it were the first. */
static bool read_event_alone(const uint8_t *bytes, size_t size, size_t offset, tprof_event *event)
{
    return tprof_read_event(bytes + offset, size - offset, 0, event) == TPROF_OK;
}

bool tprof_find_event(const void *window, size_t size, size_t *offset)
{
    /* Some event starts within the length of the longest. Wrong guesses fail or merge with the right one. */
    bool may_start[SEEK_RING_SIZE];
    for (size_t i = 0; i < SEEK_RING_SIZE; i++)
        may_start[i] = i < TPROF_MAX_EVENT_SIZE;
    size_t guesses = TPROF_MAX_EVENT_SIZE;

    for (size_t at = 0; at < size && guesses > 0; at++) {
        if (!may_start[at % SEEK_RING_SIZE])
            continue;
        if (guesses == 1) {
            *offset = at;
            return true;
        }
        may_start[at % SEEK_RING_SIZE] = false;
        guesses--;
        tprof_event event;
        tprof_status status = tprof_read_event((const uint8_t *)window + at, size - at, 0, &event);
        if (status == TPROF_TRUNCATED)
            return false;
        if (status == TPROF_OK && !may_start[(at + event.size) % SEEK_RING_SIZE]) {
            may_start[(at + event.size) % SEEK_RING_SIZE] = true;
            guesses++;
        }
    }
    return false;
}

/* The start of an event from `known`, which is one, to `offset`. `reach` is how far back to look; it
 * doubles with each look, which keeps their sum linear. */
static size_t find_event_before(const uint8_t *bytes, size_t known, size_t offset, size_t *reach)
{
    while (*reach < (offset - known) / 2) {
        size_t window_size = *reach;
        size_t inside = 0;
        *reach *= 2;
        if (tprof_find_event(bytes + offset - window_size, window_size, &inside))
            return offset - window_size + inside;
    }
    return known;
}

/* The first checkpoint from `offset` to before `limit`. An event starts at `known`, at or before both. */
static bool first_checkpoint_between(const uint8_t *bytes, size_t size, size_t known, size_t offset,
                                     size_t limit, tprof_checkpoint *found)
{
    size_t reach = SEEK_FIRST_REACH;
    tprof_event event;
    size_t at = find_event_before(bytes, known, offset, &reach);
    for (; at < limit && read_event_alone(bytes, size, at, &event); at += event.size) {
        if (event.id == TPROF_CHECKPOINT && at >= offset) {
            *found = (tprof_checkpoint){at, event.time};
            return true;
        }
    }
    return false;
}

bool tprof_seek_forward(const void *bytes, size_t size, size_t offset, tprof_checkpoint *found)
{
    return offset < size && first_checkpoint_between((const uint8_t *)bytes, size, 0, offset, size, found);
}

bool tprof_seek_backward(const void *bytes, size_t size, size_t offset, tprof_checkpoint *found)
{
    size_t reach = SEEK_FIRST_REACH;
    size_t limit = offset < size ? offset + 1 : size;
    bool has_found = false;
    while (limit > 0 && !has_found) {
        size_t from = find_event_before((const uint8_t *)bytes, 0, limit, &reach);
        tprof_event event;
        for (size_t at = from; at < limit && read_event_alone((const uint8_t *)bytes, size, at, &event);
             at += event.size) {
            if (event.id == TPROF_CHECKPOINT) {
                *found = (tprof_checkpoint){at, event.time};
                has_found = true;
            }
        }
        limit = from;
    }
    return has_found;
}

bool tprof_seek_time(const void *bytes, size_t size, uint64_t time, tprof_checkpoint *found)
{
    /* A better result than the one in hand lies from `low`, where an event starts, to before `high`. */
    size_t low = 0;
    size_t high = size;
    bool has_found = false;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        tprof_checkpoint next;
        if (first_checkpoint_between((const uint8_t *)bytes, size, low, middle, high, &next) &&
            next.time < time) {
            *found = next;
            has_found = true;
            low = (size_t)next.offset + TPROF_CHECKPOINT_SIZE;
        } else {
            high = middle;
        }
    }
    return has_found;
}
