/* What version 1's three writing modes share. */
#ifndef CONFORMANCE_SELFTEST_FAULTY_V1_WRITER_H
#define CONFORMANCE_SELFTEST_FAULTY_V1_WRITER_H

#include "conformance/selftest/faulty/faulty.h"

typedef struct writer {
    FILE *out;
    uint64_t size, requests;
    uint64_t time, asked_time, depth;
    unsigned last_id;
} writer;

event parse_request(char **listing, bool has_thread);

void put_checkpoint(writer *self, uint64_t time);

/* Both leave out a name whose bytes are NULL. */
void put_name(writer *self, text name);
void put_request(writer *self, const event *request);

#endif
