/* Bytes that grow, in the platform's pages. A zeroed one is empty. */
#ifndef TPROF_BUFFER_H
#define TPROF_BUFFER_H

#include "../platform/platform.h"

#include <string.h>

typedef struct tprof_buffer {
    uint8_t *bytes;
    size_t size, capacity;
} tprof_buffer;

/* Returns the end of its bytes, with `room` more after it, or NULL if memory runs out. */
static inline uint8_t *tprof_reserve(tprof_buffer *buffer, size_t room)
{
    if (TPROF_LIKELY(room <= buffer->capacity - buffer->size))
        return buffer->bytes + buffer->size;
    size_t capacity = 2 * (buffer->size + room) + 2048;
    uint8_t *bytes = tprof_os_allocate(capacity);
    if (!bytes)
        return NULL;
    if (buffer->bytes)
        memcpy(bytes, buffer->bytes, buffer->size);
    tprof_os_free(buffer->bytes, buffer->capacity);
    *buffer = (tprof_buffer){bytes, buffer->size, capacity};
    return bytes + buffer->size;
}

static inline void tprof_free_buffer(tprof_buffer *buffer)
{
    tprof_os_free(buffer->bytes, buffer->capacity);
    *buffer = (tprof_buffer){NULL, 0, 0};
}

#endif
