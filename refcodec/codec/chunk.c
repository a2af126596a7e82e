/* The reference for the multi-thread framing. The steps are those of section 7 of the spec. */
#include "groups.h"

#include <tprof/reference.h>

enum { CHUNK_FIELD_SIZE = 4 };

/* MT-7. A missing byte counts as 0x00. */
static uint32_t read_chunk_field(tprof_read_cursor *in)
{
    uint32_t number = 0;
    uint8_t byte;
    for (unsigned i = 0; i < CHUNK_FIELD_SIZE && tprof_take_byte(in, &byte) == TPROF_OK; i++)
        number |= (uint32_t)byte << (8 * i);
    return number;
}

tprof_status tprof_read_chunk_header(const void *bytes, size_t size, tprof_chunk_header *header)
{
    tprof_read_cursor in = {bytes, size, 0};
    header->thread = read_chunk_field(&in);
    header->body_size = read_chunk_field(&in);
    if (size == 0)
        return TPROF_DONE;
    if (tprof_count_zeros(bytes, size) == size)
        return TPROF_ZERO_TAIL; /* step 1, TAIL-1 */
    if (header->thread >= TPROF_MAX_THREADS)
        return TPROF_THREAD_INDEX; /* step 2, MT-1 */
    if (size < TPROF_CHUNK_HEADER_SIZE)
        return TPROF_TRUNCATED_CHUNK; /* step 3, MT-4 */
    if (header->body_size == 0)
        return TPROF_EMPTY_CHUNK; /* step 4, MT-2 */
    return TPROF_OK;
}

/* Step 5. */
tprof_status tprof_read_chunk_event(const void *bytes, size_t size, uint64_t body_left, uint64_t time,
                                    tprof_event *event)
{
    bool is_cut = size < body_left;
    tprof_status status = tprof_read_event(bytes, is_cut ? size : (size_t)body_left, time, event);
    if (status != TPROF_TRUNCATED)
        return status;
    return is_cut ? TPROF_TRUNCATED_CHUNK : TPROF_SPLIT_EVENT; /* MT-4, MT-3 */
}

void tprof_write_chunk_header(uint8_t *at, unsigned thread, uint32_t size)
{
    for (unsigned i = 0; i < CHUNK_FIELD_SIZE; i++) {
        at[i] = (uint8_t)((uint32_t)thread >> (8 * i));
        at[CHUNK_FIELD_SIZE + i] = (uint8_t)(size >> (8 * i));
    }
}
