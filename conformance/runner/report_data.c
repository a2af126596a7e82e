/* The reports that programs read: JUnit XML, TAP and JSON. */
#include "report.h"

#include "vectors.h"

#include "tools/base/quote.h"

#include <tprof/tprof.h>

#include <inttypes.h>
#include <stdlib.h>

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
    for (size_t i = 0; i < run->known.count; i++) {
        if (run->known.entries[i].is_stale) {
            output_text(&text, text.used > 0 ? "; " : "");
            output_stale_entry(&text, run, &run->known.entries[i]);
        }
    }
    if (text.used == 0 && tally_run(run).failed == 0 && why_run_failed(run) != NULL)
        output_text(&text, why_run_failed(run));
    return text.used > 0 ? as_string(&text) : NULL;
}

static void junit_case(output *out, const test_case *test, const case_result *result)
{
    output_format(out, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.4f\">",
                  level_names[level_of(test)], test->name, result->seconds);
    if (fails_the_run(result)) {
        output_format(out, "<failure type=\"%s\" message=\"%s: ", outcome_names[result->outcome],
                      result->blamed);
        output_markup(out, result->summary);
        output_text(out, "\">");
        output_markup(out, result->detail != NULL ? result->detail : "");
        output_text(out, "</failure>");
    } else if (result->outcome != OUTCOME_PASS) {
        output_format(out, "<skipped message=\"%s\"/>", result->is_known ? "known failure" : "status 77");
    }
    output_text(out, "</testcase>\n");
}

void report_junit(output *out, const suite_run *run)
{
    output_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"");
    output_markup(out, run->options->name);
    output_format(out, "\" time=\"%.3f\">\n", run->seconds);
    for (conformance_level level = 0; level < LEVEL_COUNT; level++) {
        tally counts = tally_level(run, level);
        output_format(
            out, "  <testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n",
            level_names[level], cases_in(counts), counts.failed, counts.skipped + counts.known);
        for (size_t i = 0; i < run->plan.count; i++)
            if (run->results[i].outcome != OUTCOME_NOT_RUN && level_of(&run->plan.cases[i].test) == level)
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
    for (view rest = {(const uint8_t *)text, strlen(text)}; rest.size > 0;) {
        view line = take_line(&rest);
        output_format(out, "# %.*s\n", (int)line.size, line.bytes);
    }
}

void report_tap(output *out, const suite_run *run)
{
    char *failure = failure_of_the_whole(run);
    output_format(out, "TAP version 13\n1..%zu\n", cases_in(tally_run(run)) + (failure != NULL));
    size_t number = 0;
    for (size_t i = 0; i < run->plan.count; i++) {
        const case_result *result = &run->results[i];
        if (result->outcome == OUTCOME_NOT_RUN)
            continue;
        const char *directive = result->is_known                  ? " # TODO known failure"
                                : result->outcome == OUTCOME_SKIP ? " # SKIP"
                                                                  : "";
        output_format(out, "%sok %zu - %s%s\n", is_failure(result->outcome) ? "not " : "", ++number,
                      run->plan.cases[i].test.name, directive);
        if (fails_the_run(result)) {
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
                  test->name, level_names[level_of(test)], outcome_names[result->outcome]);
    for (size_t i = 0; i < test->requirement_count; i++)
        output_format(out, "%s\"%s\"", i > 0 ? ", " : "", test->requirements[i]);
    output_text(out, "]");
    if (is_failure(result->outcome)) {
        output_format(out, ", \"known\": %s", result->is_known ? "true" : "false");
        json_text_member(out, "summary", result->summary);
        json_text_member(out, "detail", result->detail);
    }
    output_text(out, "}");
}

static void json_tallies(output *out, const suite_run *run)
{
    for (conformance_level level = 0; level < LEVEL_COUNT; level++) {
        output_format(out, "%s\n  \"%s\": {", level > 0 ? "," : ",\n \"levels\": {", level_names[level]);
        json_counts(out, tally_level(run, level));
        json_text_member(out, "verdict", level_standing(run, level));
        output_text(out, "}");
    }
    const vector_set *vectors = golden_vectors();
    for (size_t i = 0; i < vectors->requirement_count; i++) {
        output_format(out, "%s\n  \"%s\": {", i > 0 ? "," : "},\n \"requirements\": {",
                      vectors->requirements[i].id);
        json_counts(out, tally_requirement(run, vectors->requirements[i].id));
        output_text(out, "}");
    }
    output_text(out, "}");
}

void report_json(output *out, const suite_run *run)
{
    output_format(out, "{\"suite\": \"tprof " TPROF_VERSION "\", \"seed\": %" PRIu64 ", \"ok\": %s",
                  run->options->seed, why_run_failed(run) == NULL ? "true" : "false");
    json_text_member(out, "implementation", run->options->name);
    output_text(out, ",\n ");
    json_counts(out, tally_run(run));
    json_tallies(out, run);
    output_text(out, ",\n \"notes\": [");
    for (view rest = view_of(&run->notes); rest.size > 0; output_text(out, rest.size > 0 ? ", " : "")) {
        view note = take_line(&rest);
        output_json_string(out, note.bytes, note.size);
    }
    output_text(out, "],\n \"stale\": [");
    for (size_t i = 0, count = 0; i < run->known.count; i++) {
        const known_entry *entry = &run->known.entries[i];
        if (entry->is_stale) {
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
