#include "oracle.h"

#include "vectors.h"

#include "tools/base/memory.h"

#include <tprof/listing.h>

#include <stdlib.h>

static void note_findings(stream_survey *survey, const tprof_finding *found, size_t count)
{
    if (count > 0 && survey->findings == 0)
        survey->first_finding = found[0];
    for (size_t i = 0; i < count; i++)
        survey->findings |= 1U << found[i].kind;
}

stream_survey survey_stream(view stream)
{
    stream_survey survey = {0};
    tprof_decoder decoder;
    tprof_classifier classifier;
    tprof_finding found[TPROF_FINDING_KINDS];
    tprof_decoder_init(&decoder);
    decoder.reference_only = true;
    tprof_classifier_init(&classifier);
    tprof_decoder_feed(&decoder, stream.bytes, stream.size, TPROF_LAST_PIECE);
    for (tprof_event event; tprof_decode(&decoder, &event) == TPROF_OK;) {
        note_findings(&survey, found, tprof_classify_event(&classifier, &event, found));
        survey.depth = classifier.depth > survey.depth ? classifier.depth : survey.depth;
    }
    if (decoder.status == TPROF_DONE)
        note_findings(&survey, found, tprof_classify_end(&classifier, found));
    survey.status = decoder.status;
    survey.offset = decoder.offset;
    return survey;
}

static ssize_t append_to_memory(void *memory, const char *bytes, size_t size)
{
    output_bytes(memory, bytes, size);
    return (ssize_t)size;
}

mode_result reference_output(adapter_mode mode, view input, output *into)
{
    into->used = 0;
    FILE *out = allocated(fopencookie(into, "w", (cookie_io_functions_t){.write = append_to_memory}));
    mode_result result = run_mode(mode, input.bytes, input.size, out);
    fclose(out);
    return result;
}

static void derive_for_stream(test_case *test)
{
    static const char *const reader_rules[TPROF_FINDING_KINDS] = {
        [TPROF_OVERLONG_GAP] = "GAP-2", [TPROF_EMPTY_INFO] = "INFO-5", [TPROF_NUL_IN_INFO] = "INFO-5",
        [TPROF_STRAY_INFO] = "INFO-5",  [TPROF_UNNAMED] = "NAME-2",    [TPROF_STRAY_END] = "ZONE-5"};
    stream_survey survey = survey_stream(test->input);
    test->may_refuse = test->mode == MODE_ZONES && survey.depth > TPROF_REQUIRED_DEPTH;
    if (test->class == CLASS_INVALID)
        return;
    test->class = survey.findings != 0 ? CLASS_TOLERATED : CLASS_CANONICAL;
    if (test->mode == MODE_ZONES && survey.depth >= TPROF_REQUIRED_DEPTH)
        cite(test, test->may_refuse ? "ZONE-9" : "ZONE-8");
    for (unsigned kind = 0; kind < TPROF_FINDING_KINDS; kind++)
        if (survey.findings >> kind & 1)
            cite(test, reader_rules[kind]);
}

/* Checks the arrangement of lines that annex B.2 promises, and looks for its two reasons to skip. */
static bool derive_for_requests(test_case *test)
{
    output line = {0};
    tprof_event before = {.id = TPROF_CHECKPOINT};
    bool is_well_formed = true;
    for (view rest = test->input; rest.size > 0 && is_well_formed;) {
        view text = take_line(&rest);
        tprof_event event;
        line.used = 0;
        output_bytes(&line, text.bytes, text.size);
        is_well_formed = tprof_parse_event(as_string(&line), line.used, &event) == NULL &&
                         tprof_takes_name(before.id) == (event.id == TPROF_INFO) &&
                         (event.id != TPROF_INFO || event.time == before.time) && event.time >> 57 == 0;
        test->may_skip |= event.id == TPROF_CHECKPOINT && event.time != before.time;
        test->may_skip |= before.id == TPROF_VARIABLE && is_well_formed &&
                          !is_fixed_variable_name((view){event.text, event.text_size});
        before = event;
    }
    free(line.buffer);
    return is_well_formed && !tprof_takes_name(before.id);
}

bool derive_expectation(test_case *test, case_store *store)
{
    test->input = view_of(&store->input);
    mode_result result = reference_output(test->mode, test->input, &store->expected);
    test->expected = view_of(&store->expected);
    test->class = result.status == TPROF_DONE ? CLASS_CANONICAL : CLASS_INVALID;
    test->error_class = NULL;
    test->may_skip = false;
    test->requirement_count = 0;
    if (test->class == CLASS_INVALID && test->mode != MODE_WRITE) {
        test->error_class = tprof_describe_status(result.status)->name;
        test->error_offset = result.offset;
        cite(test, tprof_describe_status(result.status)->requirement);
    }
    if (reads_stream(test->mode))
        derive_for_stream(test);
    cite(test, level_requirement(test));
    if (test->mode == MODE_WRITE)
        return derive_for_requests(test);
    view stream = test->input;
    take_until(&stream, '\n');
    return result.status != TPROF_MISUSE &&
           (test->mode != MODE_SEEK || survey_stream(stream).status == TPROF_DONE);
}
