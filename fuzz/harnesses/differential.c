/* Another decoder, behind fuzz/candidate.h, gives the same events and the same verdict as ours.
 * `make fuzz DECODER=FILES` supplies it; otherwise it is fuzz/example_decoder.c.
 *
 * Seeds: vectors/golden .tprof
 */
#include "fuzz/candidate.h"
#include "fuzz/support/subject.h"
#include "tools/formats/v1/v1.h"

#include <inttypes.h>
#include <stdlib.h>
#include <tprof/decoder.h>

enum { BYTES_SHOWN_BEFORE = 64 };

typedef struct comparison {
    subject input;
    tprof_decoder reference;
} comparison;

static bool leads_up_to(const void *place, unsigned thread, uint64_t offset, const tprof_event *event)
{
    (void)thread, (void)event;
    return offset <= *(const uint64_t *)place && offset + BYTES_SHOWN_BEFORE >= *(const uint64_t *)place;
}

/* The saved input may be only a recipe for the stream, so the stream itself is shown. */
static void report_difference(const comparison *run, uint64_t offset, const char *what,
                              const candidate_event *theirs)
{
    output out = {.name = "standard error", .descriptor = 2};
    output_format(&out, "difference at byte %" PRIu64 " of %zu: your decoder %s\n", offset, run->input.size,
                  what);
    if (theirs != NULL)
        output_format(&out, "yours: ID %" PRIu32 " at time %" PRIu64 "\n", theirs->id, theirs->time);
    if (theirs != NULL && theirs->id == TPROF_INFO)
        output_format(&out, "  length %zu\n", theirs->text_size);
    if (theirs != NULL && theirs->id == TPROF_VARIABLE)
        output_format(&out, "  type %" PRIu32 ", bits %08" PRIx32 "\n", theirs->type, theirs->bits);
    output_text(&out, "ours, up to there:\n");
    uint64_t end;
    explain(&out, &(explain_request){run->input.bytes, run->input.size, false, leads_up_to, &offset}, &end);
    output_text(&out, "the stream, for xxd -r -p: ");
    for (size_t i = 0; i < run->input.size; i++)
        output_format(&out, "%02x", run->input.bytes[i]);
    output_text(&out, "\n");
    output_flush(&out);
    property_failed(__FILE__, __LINE__, "the decoders agree");
}

static bool is_same_event(const candidate_event *theirs, const tprof_event *ours)
{
    if (theirs->id != ours->id || theirs->time != ours->time)
        return false;
    if (ours->id == TPROF_INFO)
        return same_bytes(theirs->text, theirs->text_size, ours->text, ours->text_size);
    return ours->id != TPROF_VARIABLE || (theirs->type == ours->type && theirs->bits == ours->bits);
}

static void compare_event(void *context, const candidate_event *theirs)
{
    comparison *run = context;
    tprof_event ours;
    if (tprof_decode(&run->reference, &ours) != TPROF_OK)
        report_difference(run, run->reference.offset, "delivers an event where there is none", theirs);
    else if (!is_same_event(theirs, &ours))
        report_difference(run, ours.offset, "delivers another event", theirs);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    comparison run = {.input = make_subject(generate_stream, data, size)};
    tprof_decoder_init(&run.reference);
    run.reference.reference_only = true;
    tprof_decoder_feed(&run.reference, run.input.bytes, run.input.size, TPROF_LAST_PIECE);
    bool accepts = candidate_decode(run.input.bytes, run.input.size, compare_event, &run);

    /* A decoder that rejects may have held events back. */
    uint64_t delivered = run.reference.offset;
    for (tprof_event event; tprof_decode(&run.reference, &event) == TPROF_OK;)
        continue;
    bool is_valid = run.reference.status == TPROF_DONE;
    if (accepts && !is_valid)
        report_difference(&run, run.reference.offset, "accepts an invalid stream", NULL);
    if (is_valid && (!accepts || delivered < run.input.size))
        report_difference(&run, delivered, accepts ? "leaves an event out" : "rejects a valid stream", NULL);
    free(run.input.bytes);
    return 0;
}
