/* Valid streams made from a seed, and what a plain read makes of them. */
#ifndef TPROF_TESTS_RANDOM_STREAM_H
#define TPROF_TESTS_RANDOM_STREAM_H

#include <tprof/tprof.h>

typedef enum stream_style {
    STYLE_CANONICAL,
    STYLE_NO_CHECKPOINTS,
    STYLE_TOLERATED, /* every finding, and names that hold checkpoints and other events */
    STYLE_AMBIGUOUS, /* long runs that have several readings */
    STREAM_STYLES
} stream_style;

typedef struct random_stream {
    uint8_t *bytes; /* allocated to the byte, so that a sanitizer sees a read beyond them */
    size_t size;
    tprof_event *events;
    size_t event_count;
} random_stream;

/* A number below `bound`. */
uint64_t random_below(uint64_t *state, uint64_t bound);

random_stream make_random_stream(uint64_t seed, stream_style style, size_t least_size);
void free_random_stream(random_stream *stream);

#endif
