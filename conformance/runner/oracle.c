#include "oracle.h"

#include "vectors.h"

#include "tools/base/memory.h"

#include <tprof/framing.h>
#include <tprof/listing.h>

#include <stdlib.h>

typedef struct surveyed_thread {
    tprof_decoder decoder;
    tprof_classifier classifier;
} surveyed_thread;

static void start_thread(surveyed_thread *thread)
{
    tprof_decoder_init(&thread->decoder);
    thread->decoder.reference_only = true;
    tprof_classifier_init(&thread->classifier);
}

static void note_findings(stream_survey *survey, const tprof_finding *found, size_t count, finding_list *all)
{
    for (size_t i = 0; i < count; i++) {
        /* A chunk that opens with a name lacks its checkpoint too, but only as a consequence. */
        if (survey->findings == 0 ||
            (found[i].kind == TPROF_CHUNK_PARTS_NAME && found[i].offset == survey->first_finding.offset))
            survey->first_finding = found[i];
        survey->findings |= 1U << found[i].kind;
        if (all != NULL) {
            RESERVE(all->findings, all->capacity, all->count + 1);
            all->findings[all->count++] = found[i];
        }
    }
}

static void survey_events(stream_survey *survey, surveyed_thread *thread, finding_list *all)
{
    tprof_finding found[TPROF_FINDING_KINDS];
    for (tprof_event event; tprof_decode(&thread->decoder, &event) == TPROF_OK;) {
        note_findings(survey, found, tprof_classify_event(&thread->classifier, &event, found), all);
        survey->depth = thread->classifier.depth > survey->depth ? thread->classifier.depth : survey->depth;
    }
}

static void survey_end(stream_survey *survey, surveyed_thread *thread, finding_list *all)
{
    tprof_finding found[TPROF_FINDING_KINDS];
    if (survey->status == TPROF_DONE)
        note_findings(survey, found, tprof_classify_end(&thread->classifier, found), all);
}

stream_survey survey_stream(view stream, finding_list *all)
{
    stream_survey survey = {0};
    surveyed_thread thread;
    start_thread(&thread);
    tprof_decoder_feed(&thread.decoder, stream.bytes, stream.size, TPROF_LAST_PIECE);
    survey_events(&survey, &thread, all);
    survey.status = thread.decoder.status;
    survey.offset = thread.decoder.offset;
    survey_end(&survey, &thread, all);
    return survey;
}

stream_survey survey_framing(view bytes, finding_list *all)
{
    stream_survey survey = {0};
    surveyed_thread *threads = allocate(TPROF_MAX_THREADS, sizeof *threads);
    for (size_t i = 0; i < TPROF_MAX_THREADS; i++)
        start_thread(&threads[i]);
    tprof_framing framing;
    tprof_framing_init(&framing);
    tprof_framing_feed(&framing, bytes.bytes, bytes.size, TPROF_LAST_PIECE);
    for (tprof_span piece; tprof_next_span(&framing, &piece) == TPROF_OK;) {
        tprof_classify_chunk(&threads[piece.thread].classifier);
        tprof_framing_deliver(&framing, &piece, &threads[piece.thread].decoder);
        survey_events(&survey, &threads[piece.thread], all);
    }
    survey.status = framing.status;
    survey.offset = framing.offset;
    for (size_t i = 0; i < TPROF_MAX_THREADS; i++)
        survey_end(&survey, &threads[i], all);
    free(threads);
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
    stream_survey survey = survey_stream(test->input, NULL);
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
    for (view rest = input_body(test->mode, test->input); rest.size > 0 && is_well_formed;) {
        view text = take_line(&rest);
        tprof_event event;
        line.used = 0;
        output_bytes(&line, text.bytes, text.size);
        is_well_formed = tprof_parse_event(as_string(&line), line.used, &event) == NULL &&
                         tprof_takes_name(before.id) == (event.id == TPROF_INFO) &&
                         (event.id != TPROF_INFO || event.time == before.time) && event.time >> 57 == 0;
        if (event.id == TPROF_CHECKPOINT && event.time != before.time)
            test->may_skip = "checkpoint-jump";
        else if (test->may_skip == NULL && before.id == TPROF_VARIABLE && is_well_formed &&
                 !is_fixed_variable_name((view){event.text, event.text_size}))
            test->may_skip = "variable-name";
        before = event;
    }
    free(line.buffer);
    return is_well_formed && !tprof_takes_name(before.id);
}

static bool derive_for_mode(test_case *test, tprof_status status)
{
    switch (test->mode) {
    case MODE_WRITE:
        return derive_for_requests(test);
    case MODE_THREADS:
        if (status == TPROF_DONE && survey_framing(test->input, NULL).findings != 0)
            test->class = CLASS_TOLERATED;
        return true;
    case MODE_SEEK: {
        stream_survey survey = survey_stream(input_body(MODE_SEEK, test->input), NULL);
        if (survey.findings != 0)
            test->class = CLASS_TOLERATED;
        return status == TPROF_DONE && survey.status == TPROF_DONE;
    }
    case MODE_WRITE_BOUNDED:
        cite(test, "NAME-1");
        cite(test, "INFO-3");
        return status == TPROF_DONE && derive_for_requests(test);
    case MODE_WRITE_THREADS:
        cite(test, "MT-5");
        cite(test, "MT-6");
        return status == TPROF_DONE;
    default:
        derive_for_stream(test);
        return true;
    }
}

bool derive_expectation(test_case *test, case_store *store)
{
    test->input = view_of(&store->input);
    mode_result result = reference_output(test->mode, test->input, &store->expected);
    test->expected = view_of(&store->expected);
    test->class = result.status == TPROF_DONE ? CLASS_CANONICAL : CLASS_INVALID;
    bool has_fault = test->class == CLASS_INVALID && !is_in(test->mode, IN_WRITERS);
    test->fault = has_fault ? tprof_describe_status(result.status) : NULL;
    test->fault_offset = has_fault ? result.offset : 0;
    test->may_skip = NULL;
    test->requirement_count = 0;
    if (has_fault)
        cite(test, test->fault->requirement);
    if (!derive_for_mode(test, result.status))
        return false;
    cite(test, level_requirement(test));
    return true;
}
