#include "v1.h"

#include <inttypes.h>
#include <stdlib.h>

void native_close(native_reader *native)
{
    for (size_t i = 0; i < TPROF_MAX_THREADS; i++)
        free(native->threads[i]);
}

static tprof_named_reader *reader_of(native_reader *native, unsigned thread)
{
    native->thread = thread;
    if (native->threads[thread] == NULL) {
        /* A name that spans pieces lies in the reader, and needs the padding that the input's have. */
        native->threads[thread] = allocate(1, sizeof(tprof_named_reader) + INPUT_PADDING);
        tprof_named_reader_init(native->threads[thread]);
    }
    return native->threads[thread];
}

void native_open(native_reader *native, input *in, bool is_framed)
{
    *native = (native_reader){.status = TPROF_OK, .in = in, .is_framed = is_framed};
    tprof_framing_init(&native->framing);
    if (!is_framed)
        reader_of(native, 0)->decoder.offset = in->offset;
}

static void feed(native_reader *native, const uint8_t *bytes, size_t size, tprof_piece kind)
{
    if (native->is_framed)
        tprof_framing_feed(&native->framing, bytes, size, kind);
    else
        tprof_decoder_feed(&native->threads[0]->decoder, bytes, size, kind);
    native->has_raw_piece = !native->is_framed;
}

static tprof_named_reader *end_reading(native_reader *native, tprof_status status, uint64_t offset)
{
    native->status = status;
    native->offset = offset;
    for (size_t i = 0; i < TPROF_MAX_THREADS; i++)
        if (native->threads[i] != NULL)
            tprof_decoder_stop(&native->threads[i]->decoder, status);
    return NULL;
}

static tprof_named_reader *next_raw(native_reader *native)
{
    tprof_named_reader *events = native->threads[0];
    if (events->decoder.status != TPROF_OK)
        return end_reading(native, events->decoder.status, events->decoder.offset);
    if (!native->has_raw_piece)
        return NULL;
    native->has_raw_piece = false;
    return events;
}

static tprof_named_reader *next_framed(native_reader *native)
{
    tprof_span span;
    tprof_status status = tprof_next_span(&native->framing, &span);
    if (status == TPROF_NEED_INPUT)
        return NULL;
    if (status != TPROF_OK)
        return end_reading(native, status, native->framing.offset);
    tprof_named_reader *events = reader_of(native, span.thread);
    native->opens_chunk = span.opens_chunk;
    tprof_framing_deliver(&native->framing, &span, &events->decoder);
    return events;
}

tprof_named_reader *native_next(native_reader *native)
{
    input *in = native->in;
    tprof_named_reader *events;
    while ((events = native->is_framed ? next_framed(native) : next_raw(native)) == NULL &&
           native->status == TPROF_OK) {
        input_need(in, 1);
        feed(native, in->bytes, in->size, in->has_ended ? TPROF_LAST_PIECE : TPROF_MORE_FOLLOWS);
        input_skip(in, in->size);
    }
    return events;
}

int report_native_end(const char *file, tprof_status status, uint64_t offset)
{
    if (status == TPROF_OK || status == TPROF_DONE)
        return EXIT_FINE;
    report_broken_rule(file, offset, tprof_describe_status(status));
    return status == TPROF_ZERO_TAIL ? EXIT_FINE : EXIT_AT_FAULT;
}
