/* A session's files and messages. No signal that a failed write raises reaches the program. */
#ifndef TPROF_OUTPUT_H
#define TPROF_OUTPUT_H

#include <tprof/framing.h>
#include <tprof/internal/encode_steps.h>

#define TPROF_MAX_PATH 4096

/* Whole events, and what must precede them: the header and, unless they open with one, a checkpoint. */
typedef struct tprof_outgoing_chunk {
    uint8_t opening[TPROF_CHUNK_HEADER_SIZE + TPROF_CHECKPOINT_SIZE];
    size_t opening_size;
    const uint8_t *events;
    size_t size;
    unsigned thread;
    uint64_t time; /* that the first gap counts from */
} tprof_outgoing_chunk;

tprof_outgoing_chunk tprof_internal_make_chunk(unsigned thread, uint64_t time, const uint8_t *events,
                                               size_t size);

typedef struct tprof_output {
    int descriptor;
    bool is_file;  /* a regular one, of our own */
    uint64_t size; /* of the whole chunks written */
} tprof_output;

/* These answer 0 or an errno value. A file that another process is recording to is left alone, and
 * PATH.PID is written instead. */
int tprof_internal_open_output(tprof_output *output, const char *path);

/* After a failure, a file is cut back to its last whole chunk. */
int tprof_internal_write_chunk(tprof_output *output, const tprof_outgoing_chunk *chunk);
int tprof_internal_close_output(tprof_output *output);

/* Writes PATH.NUMBER, and answers whether it fits. */
bool tprof_internal_number_path(char numbered[TPROF_MAX_PATH], const char *path, long long number);

/* One line on standard error. */
__attribute__((format(printf, 1, 2))) void tprof_internal_warn(const char *format, ...);

#endif
