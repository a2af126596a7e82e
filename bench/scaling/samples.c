#include "samples.h"

#include "bench/foreign/prof_file.h"
#include "bench/reading/command_cases.h"
#include "tools/base/value.h"

#include <inttypes.h>
#include <stdlib.h>
#include <tprof/decoder.h>
#include <unistd.h>

static void print_csv_row(FILE *file, const tprof_event *event)
{
    static const char *const ids[] = {"Checkpoint", "ZoneStart", "ZoneEnd", "Info", "Variable"};
    static const char *const types[] = {[TPROF_INT] = "Int", [TPROF_UINT] = "Uint", [TPROF_FLOAT] = "Float"};
    fprintf(file, "%s,%" PRIu64 ",", ids[event->id], event->time);
    if (event->id == TPROF_INFO)
        fwrite(event->text, event->text_size, 1, file);
    if (event->id == TPROF_VARIABLE)
        fprintf(file, "%s: %s", types[event->type],
                format_value((value_type)event->type, value_from_bits(event->type, event->bits)).text);
    fputc('\n', file);
}

static void write_csv(FILE *file, const workload *stream)
{
    tprof_decoder decoder;
    tprof_decoder_init(&decoder);
    tprof_decoder_feed(&decoder, stream->bytes, stream->size, TPROF_LAST_PIECE);
    for (tprof_event event; tprof_decode(&decoder, &event) == TPROF_OK;)
        print_csv_row(file, &event);
}

/* The writer takes each part for a thread. */
static void write_prof(FILE *file, const sample *of)
{
    sample parts = {.stream = of->stream};
    parts.stream.bytes = NULL;
    parts.stream.part_count = of->threads;
    write_prof_file(file, prepare_workload(&parts.stream));
    sample_release(&parts);
}

static void write_other_form(int descriptor, sample *of, form wanted)
{
    static const char *const conversions[FORM_COUNT] = {[VERSION2] = "convert --to=tprof2",
                                                        [LISTING] = "dump --format=listing",
                                                        [CHROME] = "convert --to=chrome",
                                                        [UTRACE] = "convert --to=utrace"};
    if (conversions[wanted] != NULL) {
        run_command_into(descriptor, &(command_case){conversions[wanted], &of->files[NATIVE]});
        return;
    }
    FILE *file = fdopen(dup(descriptor), "w");
    bench_require(file != NULL, "cannot open a scratch file");
    if (wanted == CSV)
        write_csv(file, &of->stream);
    else
        write_prof(file, of);
    bench_require(fclose(file) == 0, "cannot write to TMPDIR");
}

input_file *sample_file(sample *of, form wanted)
{
    input_file *native = &of->files[NATIVE], *file = &of->files[wanted];
    native->write = of->threads > 1 ? write_framing : write_raw;
    native->stream = &of->stream;
    native->copies = of->threads;
    prepare_input(native);
    if (file->event_count == 0) {
        *file = (input_file){.descriptor = open_scratch_file(), .event_count = native->event_count};
        write_other_form(file->descriptor, of, wanted);
    }
    return file;
}

void sample_release(sample *of)
{
    for (input_file *file = of->files; file < of->files + FORM_COUNT; file++) {
        if (file->event_count > 0)
            close(file->descriptor);
        file->event_count = 0;
    }
    free(of->stream.bytes);
    of->stream.bytes = NULL;
}
