/* The JSON report, which the HTML matrix is drawn from too. */
#include "report.h"

#include <inttypes.h>
#include <tprof/tprof.h>

static json_t *json_bytes(view bytes)
{
    output text = {0};
    output_escaped(&text, bytes.bytes, bytes.size, ESCAPE_INVALID);
    json_t *string = json_stringn(as_string(&text), text.used);
    free(text.buffer);
    return string;
}

/* For text that may hold anything, or be NULL. */
static json_t *json_any_text(const char *text)
{
    return text != NULL ? json_bytes(view_of_text(text)) : json_null();
}

static json_t *json_counts(tally counts)
{
    return json_pack("{s:I, s:I, s:I, s:I}", "passed", (json_int_t)counts.passed, "failed",
                     (json_int_t)counts.failed, "known", (json_int_t)counts.known, "skipped",
                     (json_int_t)counts.skipped);
}

static json_t *json_replay(const suite_run *run, size_t index)
{
    if (run->options->replay != NULL) /* the suite has no such case */
        return json_null();
    output command = {0};
    output_suite_replay(&command, run, index);
    json_t *string = json_bytes(view_of(&command));
    free(command.buffer);
    return string;
}

static json_t *json_case(const suite_run *run, size_t index, const cause_list causes[LEVEL_COUNT])
{
    const test_case *test = &run->plan.cases[index].test;
    const case_result *result = &run->results[index];
    json_t *cited = json_array();
    for (size_t i = 0; i < test->requirement_count; i++)
        json_array_append_new(cited, json_string(test->requirements[i]));
    json_t *entry = json_pack("{s:s, s:s, s:s, s:o}", "name", test->name, "level", level_of(test)->name,
                              "outcome", outcome_names[result->outcome], "requirements", cited);
    if (!is_failure(result->outcome))
        return entry;
    size_t cause_index = find_cause(run, &causes[level_of(test) - levels], result);
    json_object_update_new(
        entry,
        json_pack("{s:b, s:o, s:[s*, s*], s:I, s:o, s:o, s:o}", "known", is_known_failure(result), "reason",
                  json_any_text(result->known_reason), "broken", result->proven, result->general, "cause",
                  (json_int_t)cause_index, "summary", json_any_text(result->summary), "detail",
                  json_any_text(result->detail), "replay", json_replay(run, index)));
    return entry;
}

static json_t *json_level(const suite_run *run, const level *shown, cause_list list)
{
    json_t *causes = json_array();
    for (const cause *each = list.causes; each < list.causes + list.count; each++) {
        const case_result *example = &run->results[each->example];
        json_array_append_new(
            causes, json_pack("{s:I, s:I, s:s, s:s?, s:o, s:s, s:o}", "failed", (json_int_t)each->failed,
                              "known", (json_int_t)each->known, "outcome", outcome_names[example->outcome],
                              "requirement", foremost_rule(example), "summary",
                              json_any_text(example->message != NULL ? example->message : example->summary),
                              "example", run->plan.cases[each->example].test.name, "detail",
                              json_any_text(example->detail)));
    }
    tally counts = tally_level(run, shown);
    json_t *entry = json_counts(counts);
    json_object_update_new(entry,
                           json_pack("{s:o, s:s, s:o}", "digest", json_sprintf(DIGEST_FORMAT, counts.digest),
                                     "verdict", level_standing(run, shown), "causes", causes));
    return entry;
}

static json_t *json_requirements(const suite_run *run)
{
    const vector_set *vectors = golden_vectors();
    json_t *all = json_object();
    for (size_t i = 0; i < vectors->requirement_count; i++) {
        tally counts = tally_requirement(run, vectors->requirements[i].id);
        json_t *entry = json_counts(counts);
        json_object_set_new(entry, "unclear", json_integer((json_int_t)counts.unclear));
        json_object_set_new(all, vectors->requirements[i].id, entry);
    }
    return all;
}

static json_t *json_notes(const suite_run *run)
{
    output text = {0};
    output_bytes(&text, run->notes.buffer, run->notes.used);
    list_shortfall(&text, run);
    json_t *notes = json_array();
    for (view rest = view_of(&text); rest.size > 0;)
        json_array_append_new(notes, json_bytes(take_line(&rest)));
    free(text.buffer);
    return notes;
}

static json_t *report_as_json(const suite_run *run)
{
    json_t *by_level = json_object(), *stale = json_array(), *cases = json_array();
    cause_list causes[LEVEL_COUNT];
    for (size_t i = 0; i < LEVEL_COUNT; i++) {
        causes[i] = causes_in(run, &levels[i]);
        json_object_set_new(by_level, levels[i].name, json_level(run, &levels[i], causes[i]));
    }
    for (size_t i = 0; i < run->known.count; i++)
        if (run->known.entries[i].staleness != NULL)
            json_array_append_new(stale, json_string(run->known.entries[i].pattern));
    for (size_t i = 0; i < run->plan.count; i++)
        if (run->results[i].outcome != OUTCOME_NOT_RUN)
            json_array_append_new(cases, json_case(run, i, causes));
    for (size_t i = 0; i < LEVEL_COUNT; i++)
        free(causes[i].causes);
    tally counts = tally_run(run);
    json_t *report = json_pack("{s:b, s:o, s:o}", "ok", has_passed(run), "digest",
                               json_sprintf(DIGEST_FORMAT, counts.digest), "implementation",
                               json_any_text(run->options->name));
    json_object_update_new(report, json_counts(counts));
    json_object_update_new(report, json_pack("{s:o, s:o, s:o, s:o, s:o}", "levels", by_level, "requirements",
                                             json_requirements(run), "notes", json_notes(run), "stale", stale,
                                             "cases", cases));
    return report;
}

void report_json(output *out, const suite_run *run)
{
    json_t *report = report_as_json(run);
    char *members = allocated(json_dumps(report, JSON_INDENT(1) | JSON_EMBED));
    /* Jansson has no integers from 2^63 on, which a seed may be. */
    output_format(out, "{\"suite\": \"tprof " TPROF_VERSION "\", \"seed\": %" PRIu64 ",%s}\n",
                  run->options->cases.seed, members);
    free(members);
    json_decref(report);
}
