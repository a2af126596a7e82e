/* Another decoder of version 2, behind fuzz/candidate2.h, gives the same events and the same verdict as the
 * reference. `make fuzz HARNESS=differential2 DECODER=FILES` supplies it; otherwise it is
 * fuzz/example_decoder2.c.
 *
 * Seeds: vectors/golden2 .tprof2
 * Dictionary: stream2
 */
#include "fuzz/candidate2.h"
#include "fuzz/support/v2/subject.h"

#include <inttypes.h>
#include <sanitizer/common_interface_defs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct comparison {
    subject input;
    reading2 reference;
    size_t delivered;
} comparison;

static void print_hex(FILE *out, const char *before, const uint8_t *bytes, size_t size)
{
    fputs(before, out);
    for (size_t i = 0; i < size; i++)
        fprintf(out, "%02x", bytes[i]);
}

/* All that counts of the event, so two are the same if their texts are. Free it. */
static char *describe(const candidate2_event *event)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    fprintf(out, "thread %" PRIu32 ", ID %" PRIu32 " at time %" PRIu64, event->thread, event->id,
            event->time);
    if (tprof2_has_name((tprof2_kind)event->id)) {
        print_hex(out, ", name ", event->name, event->name_size);
        print_hex(out, ", file ", event->file, event->file_size);
        fprintf(out, ", line %" PRIu64, event->line);
    }
    if (event->id == TPROF2_VALUE)
        fprintf(out, ", type %" PRIu32, event->type);
    if (event->id == TPROF2_DROPPED)
        fprintf(out, ", reason %" PRIu64, event->reason);
    if (tprof2_has_number((tprof2_kind)event->id))
        fprintf(out, ", number %" PRIu64, event->number);
    fclose(out);
    return text;
}

/* Returns NULL after the last. */
static char *describe_ours(const comparison *run)
{
    if (run->delivered == run->reference.record_count)
        return NULL;
    const record2 *record = &run->reference.records[run->delivered];
    const tprof2_event *event = &record->event;
    tprof2_site site = event->name.site == 0 ? (tprof2_site){.name = event->name.text}
                                             : run->reference.sites[event->name.site - 1];
    return describe(&(candidate2_event){record->thread, event->kind, event->time, site.name.bytes,
                                        site.file.bytes, site.name.size, site.file.size, site.line,
                                        event->type, event->number, event->reason});
}

/* The saved input may be only a recipe for the file, so the file itself is shown. */
static void report_difference(const comparison *run, const char *what, const char *theirs)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    const char *ours = describe_ours(run);
    fprintf(out, "difference after %zu events: your decoder %s\nyours: %s\nours: %s\n", run->delivered, what,
            theirs, ours != NULL ? ours : "no event");
    fprintf(out, "ours ends at byte %" PRIu64 " of %zu: %s\n", run->reference.file.offset, run->input.size,
            tprof2_describe_status(run->reference.file.status)->name);
    print_hex(out, "the file, for xxd -r -p | tprof dump --explain -: ", run->input.bytes, run->input.size);
    fclose(out);
    __sanitizer_report_error_summary(text); /* shows even when the engine has closed standard error */
    property_failed(__FILE__, __LINE__, "the decoders agree");
}

static void compare_event(void *context, const candidate2_event *event)
{
    comparison *run = context;
    char *theirs = describe(event), *ours = describe_ours(run);
    if (ours == NULL || strcmp(ours, theirs) != 0)
        report_difference(
            run, ours == NULL ? "delivers an event where there is none" : "delivers another event", theirs);
    run->delivered++;
    free(ours);
    free(theirs);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    comparison run = {.input = make_file2(data, size)};
    run.reference = read_by_reference(run.input.bytes, run.input.size, SIZE_MAX);
    bool accepts = candidate2_decode(run.input.bytes, run.input.size, compare_event, &run);
    bool is_valid = run.reference.file.status == TPROF_DONE;
    if (accepts != is_valid)
        report_difference(&run, accepts ? "accepts an invalid file" : "rejects a valid file", "no event");
    if (is_valid && run.delivered < run.reference.record_count)
        report_difference(&run, "leaves an event out", "no event");
    free_reading(&run.reference);
    free(run.input.bytes);
    return 0;
}
