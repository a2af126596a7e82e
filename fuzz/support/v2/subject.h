/* What the harnesses of version 2 read, and what the reference makes of it. */
#ifndef FUZZ_SUPPORT_V2_SUBJECT_H
#define FUZZ_SUPPORT_V2_SUBJECT_H

#include "fuzz/support/subject.h"
#include "tools/formats/v2/file.h"

#include <tprof/encoder2.h>

/* The input's first byte says what it stands for:
 *
 *     the signature's     itself, with every chunk's checksum repaired
 *     0x1f and so on      as in make_subject, but by version 2's generator, which also damages checksums
 *     any other           the time of the one chunk of a file with three sites; the rest are its events */
subject make_file2(const uint8_t *data, size_t size);

typedef struct record2 {
    uint32_t thread;
    tprof2_event event;
} record2;

typedef struct reading2 {
    tprof2_file file;
    tprof2_header header;
    tprof2_site *sites;
    record2 *records;
    size_t site_count, record_count;
    bool has_wrong_restating;

    /* The copies of the input that the texts point into. */
    uint8_t **windows;
    size_t window_count;
} reading2;

/* The reference is shown `step` more bytes whenever it asks, and nothing that lies before its chunk. */
reading2 read_by_reference(const void *bytes, size_t size, size_t step);
void free_reading(reading2 *reading);

bool same_text(tprof2_text left, tprof2_text right);
bool same_header(const tprof2_header *left, const tprof2_header *right);
bool same_record(const record2 *left, const record2 *right);

/* Whether `whole` opens with all the events of `part`. */
bool opens_with_events_of(const reading2 *whole, const reading2 *part);

/* Whether the two ended alike. */
bool same_end(const tprof2_file *left, const tprof2_file *right);

bool is_canonical(const reading2 *reading);

#endif
