#include "formats.h"

#include <tprof/decoder.h>

const input_format *const input_formats[] = {
    &raw_format, &framing_format, &easy_profiler_format, &utrace_format, &chrome_format, &csv_format, NULL,
};

/* A file that is a valid raw stream this far is taken for one. */
enum { PROBE_SIZE = 64 * 1024 };

static tprof_status probe_raw(const input *in)
{
    tprof_decoder decoder;
    tprof_decoder_init(&decoder);
    tprof_decoder_feed(&decoder, in->bytes, in->size, in->has_ended ? TPROF_LAST_PIECE : TPROF_MORE_FOLLOWS);
    tprof_event event;
    tprof_status status;
    do
        status = tprof_decode(&decoder, &event);
    while (status == TPROF_OK && decoder.offset < PROBE_SIZE);
    return status;
}

/* Every other format but the framing is no raw stream by its first two bytes. So a running program
 * that has written a few valid events, which cannot be a chunk, is not kept waiting. */
static bool opens_as_raw(input *in)
{
    input_need(in, TPROF_MAX_GAP_GROUPS + 2);
    for (;; input_more(in)) {
        tprof_status status = probe_raw(in);
        if (status != TPROF_NEED_INPUT)
            return status == TPROF_OK || status == TPROF_DONE || status == TPROF_ZERO_TAIL;
        if (in->size >= PROBE_SIZE || !framing_format.matches(in->bytes, in->size))
            return true;
    }
}

const input_format *detect_format(input *in)
{
    if (opens_as_raw(in))
        return &raw_format;
    if (framing_format.matches(in->bytes, in->size))
        return &framing_format;
    input_need(in, SNIFF_SIZE);
    for (const input_format *const *format = input_formats; *format != NULL; format++)
        if ((*format)->matches != NULL && (*format)->matches(in->bytes, in->size))
            return *format;
    return &raw_format;
}
