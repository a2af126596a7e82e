/* Another decoder, behind fuzz/candidate.h, gives the same events and the same verdict as ours.
 * `make fuzz DECODER=FILES` supplies it; otherwise it is fuzz/example_decoder.c.
 *
 * Seeds: vectors/golden .tprof
 * Seeds: fuzz/limits
 */
#include "fuzz/candidate.h"
#include "fuzz/support/subject.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <tprof/decoder.h>

enum { BYTES_SHOWN_BEFORE = 64 };

typedef struct comparison {
    subject input;
    tprof_decoder reference;
} comparison;

static void start_reference(tprof_decoder *reference, subject input)
{
    tprof_decoder_init(reference);
    reference->reference_only = true;
    tprof_decoder_feed(reference, input.bytes, input.size, TPROF_LAST_PIECE);
}

static void print_event(const candidate_event *event)
{
    fprintf(stderr, "ID %" PRIu32 " at time %" PRIu64, event->id, event->time);
    if (event->id == TPROF_INFO)
        fprintf(stderr, ", length %zu", event->text_size);
    if (event->id == TPROF_VARIABLE)
        fprintf(stderr, ", type %" PRIu32 ", bits %08" PRIx32, event->type, event->bits);
    fputc('\n', stderr);
}

static void print_ours(subject input, uint64_t until)
{
    tprof_decoder reference;
    start_reference(&reference, input);
    for (tprof_event event; reference.offset <= until && tprof_decode(&reference, &event) == TPROF_OK;) {
        if (event.offset + BYTES_SHOWN_BEFORE < until)
            continue;
        fprintf(stderr, "  byte %" PRIu64 ": ", event.offset);
        print_event(&(candidate_event){event.time, event.id, event.type, event.bits, NULL, event.text_size});
    }
    if (reference.status != TPROF_OK && reference.status != TPROF_DONE) {
        const tprof_description *fault = tprof_describe_status(reference.status);
        fprintf(stderr, "  byte %" PRIu64 ": %s (%s): %s\n", reference.offset, fault->name,
                fault->requirement, fault->advice);
    }
}

static void report_difference(const comparison *run, uint64_t offset, const char *what,
                              const candidate_event *theirs)
{
    fprintf(stderr, "difference at byte %" PRIu64 " of %zu: your decoder %s\n", offset, run->input.size,
            what);
    if (theirs != NULL) {
        fputs("yours: ", stderr);
        print_event(theirs);
    }
    fputs("ours, up to there:\n", stderr);
    print_ours(run->input, offset);
    show_subject(run->input);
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
    comparison run = {.input = make_limit_subject(generate_limit, LIMIT_ROOM, data, size)};
    if (run.input.bytes == NULL)
        run.input = make_subject(generate_stream, data, size);
    start_reference(&run.reference, run.input);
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
