/* The reports that a CI displays: JUnit XML and TAP. */
#include "report.h"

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
        list_shortfall(&text, run);
    return text.used > 0 ? as_string(&text) : NULL;
}

static void junit_case(output *out, const test_case *test, const case_result *result)
{
    output_format(out, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.4f\">", level_of(test)->name,
                  test->name, result->seconds);
    if (is_new_failure(result)) {
        output_format(out, "<failure type=\"%s\" message=\"", outcome_names[result->outcome]);
        if (foremost_rule(result) != NULL)
            output_format(out, "%s: ", foremost_rule(result));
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
    uint64_t suite_digest = tally_run(run).digest;
    for (const level *each = levels; each < levels + LEVEL_COUNT; each++) {
        tally counts = tally_level(run, each);
        output_format(
            out,
            "  <testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n"
            "    <properties><property name=\"digest\" value=\"" DIGEST_FORMAT
            "\"/><property name=\"suite\" value=\"" DIGEST_FORMAT "\"/></properties>\n",
            each->name, cases_in(counts), counts.failed, counts.skipped + counts.known, counts.digest,
            suite_digest);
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
    tally counts = tally_run(run);
    output_format(out, "TAP version 13\n1..%zu\n", cases_in(counts) + (failure != NULL));
    output_format(out, "# suite " DIGEST_FORMAT ", seed %" PRIu64 "\n", counts.digest,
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
