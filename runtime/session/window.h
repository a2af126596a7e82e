/* The flight recorder's window: the newest chunks that fit. Each restates what is open, so it only discards.
 */
#ifndef TPROF_WINDOW_H
#define TPROF_WINDOW_H

#include <tprof/decoder2.h>
#include <tprof/internal/compiler.h>

TPROF_BEGIN_HIDDEN

/* Zero all but its memory, which holds any one chunk. */
typedef struct tprof_window {
    uint8_t *bytes;
    size_t capacity;
    tprof2_text older, newer; /* the chunks, in order; the newer begin at `bytes` */
} tprof_window;

void tprof_keep_in_window(tprof_window *window, tprof2_text chunks);

TPROF_END_HIDDEN

#endif
