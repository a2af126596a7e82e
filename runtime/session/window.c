#include "store.h"

#include <string.h>

static size_t take_first_chunk(tprof2_text *chunks)
{
    tprof2_chunk first;
    tprof2_glance(chunks->bytes, chunks->size, &first);
    *chunks = (tprof2_text){chunks->bytes + first.size, chunks->size - first.size};
    return first.size;
}

void tprof_keep_in_window(tprof_window *window, tprof2_text chunks)
{
    while (chunks.size > 0) {
        const uint8_t *chunk = chunks.bytes;
        size_t size = take_first_chunk(&chunks);
        while (window->newer.size + size >
               (window->older.size > 0 ? (size_t)(window->older.bytes - window->bytes) : window->capacity)) {
            if (window->older.size > 0) {
                take_first_chunk(&window->older);
            } else {
                window->older = window->newer;
                window->newer.size = 0;
            }
        }
        memcpy(window->bytes + window->newer.size, chunk, size);
        window->newer = (tprof2_text){window->bytes, window->newer.size + size};
    }
}
