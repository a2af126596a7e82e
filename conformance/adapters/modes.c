#include "modes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <tprof/framing.h>
#include <tprof/listing.h>
#include <tprof/seek.h>

const char *const mode_names[MODE_COUNT] = {"events", "zones",         "vars",          "write",   "threads",
                                            "seek",   "write-bounded", "write-threads", "events2", "write2"};

adapter_mode find_mode(const char *name)
{
    unsigned mode = 0;
    while (mode < MODE_COUNT && strcmp(name, mode_names[mode]) != 0)
        mode++;
    return (adapter_mode)mode;
}

static mode_result result_of(const tprof_decoder *decoder)
{
    return (mode_result){decoder->status, decoder->offset};
}

/* The oracle is the reference alone. */
static void feed_reference(tprof_decoder *decoder, const uint8_t *input, size_t size)
{
    decoder->reference_only = true;
    tprof_decoder_feed(decoder, input, size, TPROF_LAST_PIECE);
}

static mode_result list_events(const uint8_t *input, size_t size, FILE *out)
{
    char line[TPROF_MAX_LINE];
    tprof_decoder decoder;
    tprof_decoder_init(&decoder);
    feed_reference(&decoder, input, size);
    for (tprof_event event; tprof_decode(&decoder, &event) == TPROF_OK;)
        write_listing_line(out, line, tprof_list_event(line, &event));
    return result_of(&decoder);
}

static mode_result list_zones(const uint8_t *input, size_t size, FILE *out)
{
    /* Every byte might open a zone. Memory that is never touched costs nothing. */
    tprof_open_zone *stack = allocate(size + 1, sizeof *stack);
    char line[TPROF_MAX_LINE];
    tprof_zone_reader reader;
    tprof_zone_reader_init(&reader, stack, NULL, size + 1);
    feed_reference(&reader.events.decoder, input, size);
    for (tprof_zone zone; tprof_next_zone(&reader, &zone) == TPROF_OK;)
        write_listing_line(out, line, tprof_list_zone(line, &zone));
    free(stack);
    return result_of(&reader.events.decoder);
}

static mode_result list_variables(const uint8_t *input, size_t size, FILE *out)
{
    char line[TPROF_MAX_LINE];
    tprof_named_reader reader;
    tprof_named_reader_init(&reader);
    feed_reference(&reader.decoder, input, size);
    for (tprof_variable variable; tprof_next_variable(&reader, &variable) == TPROF_OK;)
        write_listing_line(out, line, tprof_list_variable(line, &variable));
    return result_of(&reader.decoder);
}

static mode_result list_threads(const uint8_t *input, size_t size, FILE *out)
{
    char line[TPROF_MAX_DECIMAL + TPROF_MAX_LINE];
    tprof_decoder *decoders[TPROF_MAX_THREADS] = {0};
    tprof_framing framing;
    tprof_framing_init(&framing);
    tprof_framing_feed(&framing, input, size, TPROF_LAST_PIECE);
    for (tprof_span span; tprof_next_span(&framing, &span) == TPROF_OK;) {
        if (decoders[span.thread] == NULL)
            tprof_decoder_init(decoders[span.thread] = allocate(1, sizeof(tprof_decoder)));
        decoders[span.thread]->reference_only = true;
        tprof_framing_deliver(&framing, &span, decoders[span.thread]);
        char *fields = tprof_list_decimal(line, span.thread);
        *fields++ = '\t';
        for (tprof_event event; tprof_decode(decoders[span.thread], &event) == TPROF_OK;)
            write_listing_line(out, line, tprof_list_event(fields, &event));
    }
    for (size_t thread = 0; thread < TPROF_MAX_THREADS; thread++)
        free(decoders[thread]);
    return (mode_result){framing.status, framing.offset};
}

static void print_checkpoint(FILE *out, bool exists, const tprof_checkpoint *found)
{
    if (exists)
        fprintf(out, "\t%" PRIu64 "\t%" PRIu64, found->offset, found->time);
    else
        fputs("\t-\t-", out);
}

static mode_result answer_seeks(const uint8_t *input, size_t size, FILE *out)
{
    const uint8_t *line_end = size > 0 ? memchr(input, '\n', size) : NULL;
    if (line_end == NULL)
        return (mode_result){TPROF_MISUSE, 0};
    const uint8_t *stream = line_end + 1;
    size -= (size_t)(stream - input);
    for (const char *field = (const char *)input; field < (const char *)stream;) {
        char *end = NULL;
        size_t offset = *field >= '0' && *field <= '9' ? strtoul(field, &end, 10) : 0;
        if (end == NULL || (*end != '\t' && *end != '\n') || offset > size)
            return (mode_result){TPROF_MISUSE, 0};
        tprof_checkpoint found;
        fprintf(out, "%zu", offset);
        print_checkpoint(out, tprof_seek_backward(stream, size, offset, &found), &found);
        print_checkpoint(out, tprof_seek_forward(stream, size, offset, &found), &found);
        fputc('\n', out);
        field = end + 1;
    }
    return (mode_result){TPROF_DONE, 0};
}

mode_result run_mode(adapter_mode mode, const uint8_t *input, size_t size, FILE *out)
{
    static mode_function *const modes[MODE_COUNT] = {
        list_events,  list_zones,    list_variables, write_stream, list_threads,
        answer_seeks, write_bounded, write_threads,  list_file2,   write_file2};
    return modes[mode](input, size, out);
}

const tprof_description *describe_status_in(adapter_mode mode, tprof_status status)
{
    return (mode >= MODE_EVENTS2 ? tprof2_describe_status : tprof_describe_status)(status);
}
