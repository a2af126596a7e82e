/* Another decoder of version 2, behind fuzz/candidate2.h, gives the same events and the same verdict as the
 * reference. `make fuzz HARNESS=differential2 DECODER=FILES` supplies it; otherwise it is
 * fuzz/example_decoder2.c.
 *
 * Seeds: vectors/golden2 .tprof2
 * Seeds: fuzz/limits
 * Longest: 8192
 * Dictionary: stream2
 */
#include "conformance/generator/v2/generator.h"
#include "fuzz/candidate2.h"
#include "fuzz/support/v2/subject.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { TEXT_SHOWN = 40 };

typedef struct comparison {
    subject input;
    reading2 reference;
    size_t delivered;
} comparison;

static void print_text(const char *label, const uint8_t *bytes, size_t size)
{
    fprintf(stderr, ", %s of %zu bytes ", label, size);
    for (size_t i = 0; i < size && i < TEXT_SHOWN; i++)
        fprintf(stderr, "%02x", bytes[i]);
}

static void print_event(const char *whose, const candidate2_event *event)
{
    fprintf(stderr, "%s: thread %" PRIu32 ", ID %" PRIu32 " at time %" PRIu64, whose, event->thread,
            event->id, event->time);
    if (tprof2_has_name((tprof2_kind)event->id)) {
        print_text("name", event->name, event->name_size);
        print_text("file", event->file, event->file_size);
        fprintf(stderr, ", line %" PRIu64, event->line);
    }
    if (event->id == TPROF2_VALUE)
        fprintf(stderr, ", type %" PRIu32, event->type);
    if (event->id == TPROF2_DROPPED)
        fprintf(stderr, ", reason %" PRIu64, event->reason);
    if (tprof2_has_number((tprof2_kind)event->id))
        fprintf(stderr, ", number %" PRIu64, event->number);
    fputc('\n', stderr);
}

/* False after the last. */
static bool next_of_ours(const comparison *run, candidate2_event *ours)
{
    if (run->delivered == run->reference.record_count)
        return false;
    const record2 *record = &run->reference.records[run->delivered];
    const tprof2_event *event = &record->event;
    tprof2_site site = event->name.site == 0 ? (tprof2_site){.name = event->name.text}
                                             : run->reference.sites[event->name.site - 1];
    *ours = (candidate2_event){record->thread,  event->kind,    event->time,    site.name.bytes,
                               site.file.bytes, site.name.size, site.file.size, site.line,
                               event->type,     event->number,  event->reason};
    return true;
}

static void report_difference(const comparison *run, const char *what, const candidate2_event *theirs)
{
    candidate2_event ours;
    fprintf(stderr, "difference after %zu events: your decoder %s\n", run->delivered, what);
    if (theirs != NULL)
        print_event("yours", theirs);
    if (next_of_ours(run, &ours))
        print_event("ours", &ours);
    fprintf(stderr, "ours ends at byte %" PRIu64 " of %zu: %s\n", run->reference.file.offset, run->input.size,
            tprof2_describe_status(run->reference.file.status)->name);
    show_subject(run->input);
    property_failed(__FILE__, __LINE__, "the decoders agree");
}

static bool is_same_event(const candidate2_event *a, const candidate2_event *b)
{
    tprof2_kind kind = (tprof2_kind)b->id;
    return a->thread == b->thread && a->id == b->id && a->time == b->time &&
           (!tprof2_has_name(kind) ||
            (a->line == b->line && same_bytes(a->name, a->name_size, b->name, b->name_size) &&
             same_bytes(a->file, a->file_size, b->file, b->file_size))) &&
           (!tprof2_has_number(kind) || a->number == b->number) &&
           (kind != TPROF2_VALUE || a->type == b->type) && (kind != TPROF2_DROPPED || a->reason == b->reason);
}

static void compare_event(void *context, const candidate2_event *theirs)
{
    comparison *run = context;
    candidate2_event ours;
    if (!next_of_ours(run, &ours))
        report_difference(run, "delivers an event where there is none", theirs);
    else if (!is_same_event(theirs, &ours))
        report_difference(run, "delivers another event", theirs);
    run->delivered++;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    comparison run = {.input = make_limit_subject(generate_limit2, LIMIT2_ROOM, data, size)};
    if (run.input.bytes == NULL)
        run.input = make_file2(data, size);
    run.reference = read_by_reference(run.input.bytes, run.input.size, SIZE_MAX);
    bool accepts = candidate2_decode(run.input.bytes, run.input.size, compare_event, &run);
    bool is_valid = run.reference.file.status == TPROF_DONE;
    if (accepts != is_valid)
        report_difference(&run, accepts ? "accepts an invalid file" : "rejects a valid file", NULL);
    if (is_valid && run.delivered < run.reference.record_count)
        report_difference(&run, "leaves an event out", NULL);
    free_reading(&run.reference);
    free(run.input.bytes);
    return 0;
}
