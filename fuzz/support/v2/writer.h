/* Writes a whole version 2 file through the encoder, with as little room as it will take. */
#ifndef FUZZ_SUPPORT_V2_WRITER_H
#define FUZZ_SUPPORT_V2_WRITER_H

#include "subject.h"
#include "tools/base/output.h"

typedef struct writer2 {
    output file;
    uint64_t chunk_count;
    size_t first_capacity; /* of each thread's buffer */
    tprof2_encoder *encoders, *current;
    size_t thread_count;
} writer2;

/* Takes the header and the sites from `plan`. */
writer2 start_writing(const reading2 *plan, size_t most_threads, size_t first_capacity);

/* Returns TPROF_OK or a refusal, which must have changed nothing. */
tprof_status write_record(writer2 *writer, const record2 *record);

/* Frees the writer, and requires that the file is canonical and holds just what `plan` does. */
void finish_writing(writer2 *writer, const reading2 *plan);

#endif
