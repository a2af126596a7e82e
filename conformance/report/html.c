/* The matrix of implementations by requirement. Each column is drawn from a JSON report. */
#include "report.h"

/* In a narrow window each row becomes a heading with labelled cells under it. */
static const char page_start[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n"
    "<title>Tharsis.prof conformance</title>\n<style>\n"
    ":root { color-scheme: light dark }\n"
    "body { font: 14px/1.4 system-ui, sans-serif; margin: 2em auto; max-width: 70em; padding: 0 1em;\n"
    "  overflow-wrap: anywhere }\n"
    "table { border-collapse: collapse; width: 100%; table-layout: fixed }\n"
    "th, td { border: 1px solid #8884; padding: .3em .6em; text-align: left; vertical-align: top }\n"
    "thead th { position: sticky; top: 0; background: Canvas } thead td { width: 45% }\n"
    "tbody th { font-weight: normal } td small { display: block; opacity: .75 }\n"
    "code { background: #8882; padding: 0 .2em; border-radius: 3px } pre { overflow-x: auto }\n"
    ".pass { background: #2a63 } .fail { background: #e335 } .known { background: #fa04 }\n"
    "dl { display: grid; grid-template-columns: max-content 1fr; gap: .2em 1em } dd { margin: 0 }\n"
    "dt { font-weight: bold } summary { cursor: pointer; padding: .15em 0 }\n"
    "@media (max-width: 50em) {\n"
    "  table, tbody { display: block } thead { display: none }\n"
    "  tr { display: flex; flex-wrap: wrap; margin-bottom: .9em } td { flex: 1 0 6em }\n"
    "  tbody th { flex: 0 0 100%; border: 0; padding: .3em 0 }\n"
    "  td::before { content: attr(data-name); display: block; font-size: smaller; font-weight: bold;\n"
    "    overflow: hidden; text-overflow: ellipsis; white-space: nowrap }\n"
    "  td { min-width: 0 }\n}\n"
    "</style>\n<h1>Tharsis.prof conformance</h1>\n";

static const char level_words[] =
    "<h2>Levels</h2>\n<p>An implementation may claim each level that it has met. Those that end in 2 are for "
    "version 2 of the format. A <i>suite</i> is named by "
    "a "
    "digest of its cases, so equal digests mean the same test.</p>\n<dl>\n"
    "<dt>met<dd>Every case of the level passed. <i>But for times</i> means that the times a writer gave were "
    "not checked.\n"
    "<dt>failed<dd>A case failed. Amber means that every such case is on the list of known failures.\n"
    "<dt>forfeited<dd>The adapter skipped a case that may not be skipped.\n"
    "<dt>incomplete<dd>No case failed, but the run left some out, so the level cannot be claimed.\n"
    "<dt>skipped<dd>The adapter does not have the level's mode.\n"
    "<dt>not run<dd>The run left out all of the level's cases.\n</dl>\n";

static const char requirement_words[] =
    "<h2>Requirements</h2>\n<dl>\n"
    "<dt>pass<dd>Cases that test the requirement, and passed.\n"
    "<dt>fail<dd>Failures that count against it: the reply shows this rule to be broken, or it is the "
    "level's general rule.\n"
    "<dt>unclear<dd>Cases that test it and failed, with no evidence that this rule is why.\n"
    "<dt>skipped<dd>Cases that test it, which the adapter skipped.\n"
    "<dt>not run<dd>The suite has cases for it, and the run left them all out.\n"
    "<dt>not testable<dd>No adapter can show it, so the suite has no case.\n</dl>\n";

typedef struct columns {
    json_t **reports;
    size_t count;
} columns;

static json_t *parse_report(const char *name, output text)
{
    /* A seed may be too large for Jansson's integers. */
    json_t *report = parse_json(without_byte_order_mark(view_of(&text)), JSON_DECODE_INT_AS_REAL);
    if (json_text(report, "implementation") == NULL || !json_is_object(json_object_get(report, "levels")))
        die("%s: this is not a report from 'tprof conform --format=json', in UTF-8", name);
    free(text.buffer);
    return report;
}

static json_t *entry_in(json_t *report, const char *section, const char *key)
{
    return json_object_get(json_object_get(report, section), key);
}

static unsigned long long count_in(json_t *entry, const char *key)
{
    return (unsigned long long)json_number_value(json_object_get(entry, key));
}

/* Prints nothing if the member is missing. */
static void member(output *out, const char *before, json_t *entry, const char *key, const char *after)
{
    if (json_text(entry, key) == NULL)
        return;
    output_text(out, before);
    output_markup(out, json_text(entry, key));
    output_text(out, after);
}

static void open_cell(output *out, json_t *report, json_t *entry, bool is_good)
{
    const char *style = count_in(entry, "failed") > 0  ? "fail"
                        : count_in(entry, "known") > 0 ? "known"
                        : is_good                      ? "pass"
                                                       : "none";
    output_format(out, "<td class=\"%s\"", style);
    member(out, " data-name=\"", report, "implementation", "\">");
}

static void level_cell(output *out, json_t *report, const level *shown)
{
    json_t *entry = entry_in(report, "levels", shown->name);
    const char *standing = json_text(entry, "verdict") != NULL ? json_text(entry, "verdict") : "not run";
    unsigned long long failed = count_in(entry, "failed") + count_in(entry, "known");
    open_cell(out, report, entry, strncmp(standing, "met", 3) == 0);
    output_markup(out, standing);
    if (failed > 0)
        output_format(out, "<small>%llu of %llu cases</small>", failed, failed + count_in(entry, "passed"));
    else if (count_in(entry, "passed") > 0)
        member(out, "<small>", entry, "digest", "</small>");
    output_text(out, "</td>");
}

static void requirement_cell(output *out, json_t *report, const requirement *rule)
{
    json_t *entry = entry_in(report, "requirements", rule->id);
    const struct {
        unsigned long long count;
        const char *word;
    } parts[] = {{count_in(entry, "failed"), "fail"},
                 {count_in(entry, "known"), "fail (known)"},
                 {count_in(entry, "passed"), "pass"},
                 {count_in(entry, "unclear"), "unclear"},
                 {count_in(entry, "skipped"), "skipped"}};
    open_cell(out, report, entry, count_in(entry, "passed") > count_in(entry, "unclear"));
    size_t shown = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i].count > 0)
            output_format(out, shown++ > 0 ? "<small>%llu %s</small>" : "%llu %s", parts[i].count,
                          parts[i].word);
    output_format(out, "%s</td>", shown > 0 ? "" : rule->is_testable ? "not run" : "not testable");
}

static void open_table(output *out, columns table)
{
    output_text(out, "<table>\n<thead><tr><td></td>");
    for (size_t i = 0; i < table.count; i++)
        member(out, "<th scope=\"col\">", table.reports[i], "implementation", "</th>");
    output_text(out, "</tr></thead>\n<tbody>\n");
}

static void level_table(output *out, columns table)
{
    output_text(out, level_words);
    open_table(out, table);
    output_text(out, "<tr><th scope=\"row\"><b>suite</b></th>");
    for (size_t i = 0; i < table.count; i++) {
        open_cell(out, table.reports[i], NULL, false);
        member(out, "", table.reports[i], "digest", "");
        member(out, "<small>", table.reports[i], "suite", "</small>");
        output_text(out, "</td>");
    }
    for (const level *each = levels; each < levels + LEVEL_COUNT; each++) {
        output_format(out, "</tr>\n<tr><th scope=\"row\"><b>%s</b></th>", each->name);
        for (size_t i = 0; i < table.count; i++)
            level_cell(out, table.reports[i], each);
    }
    output_text(out, "</tr>\n</tbody>\n</table>\n");
}

/* The specification puts code between backticks. */
static void requirement_text(output *out, const char *text)
{
    char *copy = allocated(strdup(text)), *rest = copy;
    for (bool is_code = false; rest != NULL; is_code = !is_code) {
        output_text(out, is_code ? "<code>" : "");
        output_markup(out, strsep(&rest, "`"));
        output_text(out, is_code ? "</code>" : "");
    }
    free(copy);
}

static void requirement_table(output *out, columns table, size_t version)
{
    const vector_set *vectors = golden_vectors();
    output_format(out, "<h3>Version %zu</h3>\n", version + 1);
    open_table(out, table);
    for (size_t row = 0; row < vectors->requirement_count; row++) {
        const requirement *rule = &vectors->requirements[row];
        if (rule->manifest != vectors->manifests[version])
            continue;
        output_format(out, "<tr id=\"%s\"><th scope=\"row\"><b>%s</b> ", rule->id, rule->id);
        requirement_text(out, rule->text);
        output_text(out, "</th>");
        for (size_t i = 0; i < table.count; i++)
            requirement_cell(out, table.reports[i], rule);
        output_text(out, "</tr>\n");
    }
    output_text(out, "</tbody>\n</table>\n");
}

static void failures_by_cause(output *out, json_t *report, const level *failed)
{
    json_t *causes = json_object_get(entry_in(report, "levels", failed->name), "causes");
    if (json_array_size(causes) == 0)
        return;
    member(out, "<h3>", report, "implementation", ": ");
    output_format(out, "failures in \"%s\", by cause</h3>\n", failed->name);
    for (size_t i = 0; i < json_array_size(causes); i++) {
        json_t *entry = json_array_get(causes, i);
        output_format(out, "<details><summary>%llu", count_in(entry, "failed") + count_in(entry, "known"));
        member(out, " ", entry, "outcome", "");
        member(out, ", <b>", entry, "requirement", "</b>");
        member(out, ": ", entry, "summary", "");
        output_text(out, "</summary><pre>");
        member(out, "", entry, "example", "\n");
        member(out, "", entry, "detail", "");
        output_text(out, "</pre></details>\n");
    }
}

void report_html(output *out, const suite_run *run, const word_list *others)
{
    columns table = {allocate(others->count + 1, sizeof *table.reports), 0};
    if (run != NULL) {
        output text = {0};
        report_json(&text, run);
        table.reports[table.count++] = parse_report("this run", text);
    }
    for (size_t i = 0; i < others->count; i++)
        table.reports[table.count++] = parse_report(others->words[i], read_file(others->words[i]));
    output_text(out, page_start);
    level_table(out, table);
    output_text(out, requirement_words);
    for (size_t version = 0; version < VERSION_COUNT; version++)
        requirement_table(out, table, version);
    for (size_t i = 0; i < table.count; i++) {
        for (const level *each = levels; each < levels + LEVEL_COUNT; each++)
            failures_by_cause(out, table.reports[i], each);
        json_decref(table.reports[i]);
    }
    output_text(out, "</html>\n");
    free(table.reports);
}
