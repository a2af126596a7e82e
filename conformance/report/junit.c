/* The reports that programs read: JUnit XML, TAP and JSON. */
#include "report.h"

#include "conformance/cases/vectors.h"
#include "conformance/runner/causes.h"

#include "tools/base/quote.h"

#include <tprof/tprof.h>

void output_markup(output *out, const char *text)
{
    output safe = {0};
    output_escaped(&safe, text, strlen(text), ESCAPE_CELL);
    for (const char *at = as_string(&safe); *at != '\0'; at++) {
        if (strncmp(at, "\xef\xbf", 2) == 0 && (uint8_t)at[2] >= 0xbe) { /* XML has no U+FFFE or U+FFFF */
            output_format(out, "\\xef\\xbf\\x%02x", (uint8_t)at[2]);
            at += 2;
        } else if (strchr("<>&\"", *at) != NULL) {
            output_format(out, "&#%d;", *at);
        } else {
            output_bytes(out, at, 1);
        }
    }
    free(safe.buffer);
}

/* A failure of the run that no case shows. It becomes a case, or a CI would display all green. NULL if
 * there is none; the caller frees it. */
static char *failure_of_the_whole(const suite_run *run)
{
    output text = {0};
    if (tally_run(run).failed == 0 || run->options->cases.levels == 0)
        list_other_failures(&text, run);
    return text.used > 0 ? as_string(&text) : NULL;
}

static void junit_case(output *out, const test_case *test, const case_result *result)
{
    output_format(out, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.4f\">", level_of(test)->name,
                  test->name, result->seconds);
    if (is_new_failure(result)) {
        output_format(out, "<failure type=\"%s\" message=\"", outcome_names[result->outcome]);
        if (result->broken[0] != NULL)
            output_format(out, "%s: ", result->broken[0]);
        output_markup(out, result->summary);
        output_text(out, "\">");
        output_markup(out, result->detail != NULL ? result->detail : "");
        output_text(out, "</failure>");
    } else if (result->outcome != OUTCOME_PASS) {
        output_format(out, "<skipped message=\"%s\"/>",
                      is_known_failure(result) ? "known failure" : "status 77");
    }
    output_text(out, "</testcase>\n");
}

void report_junit(output *out, const suite_run *run)
{
    output_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"");
    output_markup(out, run->options->name);
    output_format(out, "\" time=\"%.3f\">\n", run->seconds);
    for (const level *each = levels; each < levels + LEVEL_COUNT; each++) {
        tally counts = tally_level(run, each);
        output_format(
            out,
            "  <testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n"
            "    <properties><property name=\"digest\" value=\"" DIGEST_FORMAT
            "\"/><property name=\"suite\" value=\"" DIGEST_FORMAT "\"/></properties>\n",
            each->name, cases_in(counts), counts.failed, counts.skipped + counts.known, counts.digest,
            tally_run(run).digest);
        for (size_t i = 0; i < run->plan.count; i++)
            if (run->results[i].outcome != OUTCOME_NOT_RUN && level_of(&run->plan.cases[i].test) == each)
                junit_case(out, &run->plan.cases[i].test, &run->results[i]);
        output_text(out, "  </testsuite>\n");
    }
    char *failure = failure_of_the_whole(run);
    if (failure != NULL) {
        output_text(out, "  <testsuite name=\"run\" tests=\"1\" failures=\"1\" errors=\"0\" skipped=\"0\">\n"
                         "    <testcase classname=\"run\" name=\"run\"><failure message=\"");
        output_markup(out, failure);
        output_text(out, "\"/></testcase>\n  </testsuite>\n");
    }
    free(failure);
    output_text(out, "</testsuites>\n");
}

static void tap_comments(output *out, const char *text)
{
    for (view rest = view_of_text(text); rest.size > 0;) {
        view line = take_line(&rest);
        output_format(out, "# %.*s\n", (int)line.size, line.bytes);
    }
}

void report_tap(output *out, const suite_run *run)
{
    char *failure = failure_of_the_whole(run);
    output_format(out, "TAP version 13\n1..%zu\n", cases_in(tally_run(run)) + (failure != NULL));
    output_format(out, "# suite " DIGEST_FORMAT ", seed %" PRIu64 "\n", tally_run(run).digest,
                  run->options->cases.seed);
    size_t number = 0;
    for (size_t i = 0; i < run->plan.count; i++) {
        const case_result *result = &run->results[i];
        if (result->outcome == OUTCOME_NOT_RUN)
            continue;
        const char *directive = is_known_failure(result)          ? " # TODO known failure"
                                : result->outcome == OUTCOME_SKIP ? " # SKIP"
                                                                  : "";
        output_format(out, "%sok %zu - %s%s\n", is_failure(result->outcome) ? "not " : "", ++number,
                      run->plan.cases[i].test.name, directive);
        if (is_new_failure(result)) {
            output_format(out, "# %s\n", outcome_names[result->outcome]);
            tap_comments(out, result->detail != NULL ? result->detail : result->summary);
        }
    }
    if (failure != NULL) {
        output_format(out, "not ok %zu - run\n", ++number);
        tap_comments(out, failure);
    }
    free(failure);
}

/* A member that follows another. */
static void json_text_member(output *out, const char *key, const char *text)
{
    output_format(out, ", \"%s\": ", key);
    if (text != NULL)
        output_json_string(out, text, strlen(text));
    else
        output_text(out, "null");
}

static void json_counts(output *out, tally counts)
{
    output_format(out, "\"passed\": %zu, \"failed\": %zu, \"known\": %zu, \"skipped\": %zu", counts.passed,
                  counts.failed, counts.known, counts.skipped);
}

static void json_case(output *out, const test_case *test, const case_result *result)
{
    output_format(out, "{\"name\": \"%s\", \"level\": \"%s\", \"outcome\": \"%s\", \"requirements\": [",
                  test->name, level_of(test)->name, outcome_names[result->outcome]);
    for (size_t i = 0; i < test->requirement_count; i++)
        output_format(out, "%s\"%s\"", i > 0 ? ", " : "", test->requirements[i]);
    output_text(out, "]");
    if (is_failure(result->outcome)) {
        output_format(out, ", \"known\": %s", is_known_failure(result) ? "true" : "false");
        output_text(out, ", \"broken\": [");
        for (size_t i = 0; i < MOST_BROKEN && result->broken[i] != NULL; i++)
            output_format(out, "%s\"%s\"", i > 0 ? ", " : "", result->broken[i]);
        output_text(out, "]");
        json_text_member(out, "summary", result->summary);
        json_text_member(out, "detail", result->detail);
    }
    output_text(out, "}");
}

static void json_digest(output *out, tally counts)
{
    output_format(out, ", \"digest\": \"" DIGEST_FORMAT "\"", counts.digest);
}

static void json_causes(output *out, const suite_run *run, const level *failed)
{
    cause_list list = causes_in(run, failed);
    output_text(out, ", \"causes\": [");
    for (const cause *each = list.causes; each < list.causes + list.count; each++) {
        const case_result *example = &run->results[each->example];
        output_format(out, "%s\n   {\"failed\": %zu, \"known\": %zu", each > list.causes ? "," : "",
                      each->failed, each->known);
        json_text_member(out, "outcome", outcome_names[example->outcome]);
        json_text_member(out, "requirement", example->broken[0]);
        json_text_member(out, "summary", example->message != NULL ? example->message : example->summary);
        json_text_member(out, "example", run->plan.cases[each->example].test.name);
        json_text_member(out, "detail", example->detail);
        output_text(out, "}");
    }
    output_text(out, "]");
    free(list.causes);
}

static void json_tallies(output *out, const suite_run *run)
{
    for (const level *each = levels; each < levels + LEVEL_COUNT; each++) {
        output_format(out, "%s\n  \"%s\": {", each > levels ? "," : ",\n \"levels\": {", each->name);
        json_counts(out, tally_level(run, each));
        json_digest(out, tally_level(run, each));
        json_text_member(out, "verdict", level_standing(run, each));
        json_causes(out, run, each);
        output_text(out, "}");
    }
    const vector_set *vectors = golden_vectors();
    for (size_t i = 0; i < vectors->requirement_count; i++) {
        output_format(out, "%s\n  \"%s\": {", i > 0 ? "," : "},\n \"requirements\": {",
                      vectors->requirements[i].id);
        tally counts = tally_requirement(run, vectors->requirements[i].id);
        json_counts(out, counts);
        output_format(out, ", \"unclear\": %zu}", counts.unclear);
    }
    output_text(out, "}");
}

void report_json(output *out, const suite_run *run)
{
    output_format(out, "{\"suite\": \"tprof " TPROF_VERSION "\", \"seed\": %" PRIu64 ", \"ok\": %s",
                  run->options->cases.seed, has_passed(run) ? "true" : "false");
    json_digest(out, tally_run(run));
    json_text_member(out, "implementation", run->options->name);
    output_text(out, ",\n ");
    json_counts(out, tally_run(run));
    json_tallies(out, run);
    output notes = {0};
    output_bytes(&notes, run->notes.buffer, run->notes.used);
    list_other_failures(&notes, run);
    output_text(out, ",\n \"notes\": [");
    for (view rest = view_of(&notes); rest.size > 0; output_text(out, rest.size > 0 ? ", " : "")) {
        view note = take_line(&rest);
        output_json_string(out, note.bytes, note.size);
    }
    free(notes.buffer);
    output_text(out, "],\n \"stale\": [");
    for (size_t i = 0, count = 0; i < run->known.count; i++) {
        const known_entry *entry = &run->known.entries[i];
        if (entry->staleness != NULL) {
            output_text(out, count++ > 0 ? ", " : "");
            output_json_string(out, entry->pattern, strlen(entry->pattern));
        }
    }
    output_text(out, "],\n \"cases\": [");
    for (size_t i = 0, count = 0; i < run->plan.count; i++) {
        if (run->results[i].outcome != OUTCOME_NOT_RUN) {
            output_text(out, count++ > 0 ? ",\n  " : "\n  ");
            json_case(out, &run->plan.cases[i].test, &run->results[i]);
        }
    }
    output_text(out, "]}\n");
}
