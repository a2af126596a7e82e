#include "cases.h"

#include <tprof/format2.h>
#include <tprof/listing.h>
#include <tprof/reference.h>

#include <stdlib.h>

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

/* A tolerated input tests the rules that tell a reader to accept its findings. */
static void derive_for_reader(test_case *test)
{
    static const char *const rules[TPROF_FINDING_KINDS] = {
        [TPROF_OVERLONG_GAP] = "GAP-2", [TPROF_EMPTY_INFO] = "INFO-5", [TPROF_NUL_IN_INFO] = "INFO-5",
        [TPROF_STRAY_INFO] = "INFO-5",  [TPROF_UNNAMED] = "NAME-2",    [TPROF_STRAY_END] = "ZONE-5"};
    static const char *const rules2[TPROF_FINDING_KINDS] = {
        [TPROF2_WRONG_RESTATING] = "OPEN-3", [TPROF2_UNFINISHED] = "DONE-3"};
    survey found = survey_bytes(test->mode, input_body(test->mode, test->input), NULL);
    test->may_refuse = test->mode == MODE_ZONES && found.depth > TPROF_REQUIRED_DEPTH;
    test->class = found.class;
    if (test->class == CLASS_INVALID)
        return;
    if (test->mode == MODE_ZONES && found.depth >= TPROF_REQUIRED_DEPTH)
        cite(test, test->may_refuse ? "ZONE-9" : "ZONE-8");
    for (unsigned kind = 0; kind < TPROF_FINDING_KINDS; kind++) {
        const char *rule = (test->mode == MODE_EVENTS2 ? rules2 : rules)[kind];
        if ((found.findings >> kind & 1) != 0 && rule != NULL && test->mode != MODE_SEEK)
            cite(test, rule);
    }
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

static bool derive_for_mode(test_case *test, mode_result result)
{
    switch (test->mode) {
    case MODE_WRITE:
        return derive_for_requests(test);
    case MODE_WRITE_BOUNDED:
        cite(test, "NAME-1");
        cite(test, "INFO-3");
        return result.status == TPROF_DONE && derive_for_requests(test);
    case MODE_WRITE_THREADS:
        cite(test, "MT-5");
        cite(test, "MT-6");
        return result.status == TPROF_DONE;
    case MODE_WRITE2:
        test->expected =
            (view){test->input.bytes, result.status == TPROF_DONE ? test->input.size : (size_t)result.offset};
        if (result.status == TPROF_DONE) {
            cite(test, "OPEN-7");
            cite(test, "DONE-4");
        }
        return result.status != TPROF_MISUSE;
    default:
        derive_for_reader(test);
        return result.status != TPROF_MISUSE && (test->mode != MODE_SEEK || test->class != CLASS_INVALID);
    }
}

bool derive_expectation(test_case *test, case_store *store)
{
    test->input = view_of(&store->input);
    mode_result result = reference_output(test->mode, test->input, &store->expected);
    test->expected = view_of(&store->expected);
    test->class = result.status == TPROF_DONE ? CLASS_CANONICAL : CLASS_INVALID;
    bool has_fault = test->class == CLASS_INVALID && !is_in(test->mode, IN_WRITERS);
    test->fault = has_fault ? describe_status_in(test->mode, result.status) : NULL;
    test->fault_offset = has_fault ? result.offset : 0;
    test->may_skip = NULL;
    test->requirement_count = 0;
    if (has_fault)
        cite(test, test->fault->requirement);
    if (!derive_for_mode(test, result))
        return false;
    cite(test, level_requirement(test));
    return true;
}
