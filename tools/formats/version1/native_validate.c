#include "native_validate.h"

#include "refcodec/read/stretch.h"
#include "tools/base/memory.h"
#include "tools/base/read_ahead.h"

#include <stdlib.h>

typedef struct validation {
    native_reader *native;
    finding_receiver *receive;
    void *context;
    tprof_validator *validators[TPROF_MAX_THREADS];
} validation;

/* The native reader owns the decoders, and lends each to its thread's validator. `block` may be NULL. */
static void validate_fed(validation *self, unsigned thread, bool opens_chunk,
                         const tprof_internal_block *block)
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
    if (block != NULL)
        tprof_internal_join_block(validator, block);
    tprof_validate(validator);
    *decoder = validator->decoder;
}

/* The second thread takes a share of a raw stream's checking whenever its reading is ahead. */
static bool is_summarized(const validation *self, const ahead_piece *piece)
{
    return piece->is_early && !self->native->is_framed;
}

static bool summarize_piece(void *context, ahead_piece *piece)
{
    const uint8_t *end = piece->bytes + AHEAD_PIECE_SIZE;
    if (is_summarized(context, piece))
        tprof_internal_read_block(tprof_internal_guess_start(piece->bytes, end), end, end, piece->work);
    return true;
}

static bool validate_piece(void *context, ahead_piece *piece)
{
    validation *self = context;
    native_reader *native = self->native;
    native_feed(native, piece->bytes, AHEAD_PIECE_SIZE, TPROF_MORE_FOLLOWS);
    while (native_next_fed(native) != NULL)
        validate_fed(self, native->thread, native->opens_chunk,
                     is_summarized(self, piece) ? piece->work : NULL);
    return native->status == TPROF_OK;
}

uint64_t validate_threads(native_reader *native, finding_receiver *receive, void *context)
{
    validation self = {native, receive, context, {NULL}};
    read_ahead(native->in,
               &(ahead_plan){summarize_piece, validate_piece, &self, sizeof(tprof_internal_block)});
    while (native_next(native) != NULL)
        validate_fed(&self, native->thread, native->opens_chunk, NULL);
    uint64_t count = 0;
    for (unsigned i = 0; i < TPROF_MAX_THREADS; i++) {
        if (self.validators[i] == NULL)
            continue;
        validate_fed(&self, i, false, NULL); /* its last event may lack a name */
        count += self.validators[i]->finding_count;
        free(self.validators[i]);
    }
    return count;
}
