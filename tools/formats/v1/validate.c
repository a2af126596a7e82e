#include "v1.h"

#include <stdlib.h>
#include <tprof/validator.h>

enum { SHARED_PIECE_SIZE = 4 << 20 /* enough for the library to share among threads */ };

typedef struct validation {
    native_reader *native;
    finding_receiver *receive;
    void *context;
    tprof_validator *validators[TPROF_MAX_THREADS];
} validation;

/* The native reader owns the decoders, and lends each to its thread's validator. */
static void validate_fed(validation *self, unsigned thread, bool opens_chunk)
{
    tprof_validator *validator = self->validators[thread];
    if (validator == NULL) {
        validator = self->validators[thread] = allocate(1, sizeof *validator);
        tprof_validator_init(validator);
        validator->on_finding = self->receive;
        validator->context = self->context;
    }
    if (opens_chunk)
        tprof_classify_chunk(&validator->classifier);
    tprof_decoder *decoder = &self->native->threads[thread]->decoder;
    validator->decoder = *decoder;
    tprof_validate_in_parallel(validator, 0);
    *decoder = validator->decoder;
}

uint64_t validate_threads(native_reader *native, finding_receiver *receive, void *context)
{
    validation self = {native, receive, context, {NULL}};
    while (native_next(native) != NULL) {
        validate_fed(&self, native->thread, native->opens_chunk);
        if (!native->is_framed && native->in->is_file)
            input_need(native->in, SHARED_PIECE_SIZE);
    }
    uint64_t count = 0;
    for (unsigned i = 0; i < TPROF_MAX_THREADS; i++) {
        if (self.validators[i] == NULL)
            continue;
        validate_fed(&self, i, false); /* its last event may lack a name */
        count += self.validators[i]->finding_count;
        free(self.validators[i]);
    }
    return count;
}
