/* The matrix of implementations by requirement. Each column is drawn from a JSON report. */
#include "html.h"

/* The sticky header's height is bounded, so that the scroll padding always clears it. In a narrow window
 * each row becomes a heading with labelled cells under it. */
static const char page_start[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n"
    "<title>Tharsis.prof conformance</title>\n<style>\n"
    ":root { color-scheme: light dark; background: Canvas; scroll-padding-top: 5.5em }\n"
    "body { font: 14px/1.4 system-ui, sans-serif; margin: 2em auto; max-width: 70em; padding: 0 1em;\n"
    "  overflow-wrap: anywhere }\n"
    "table { border-collapse: collapse; width: 100%; table-layout: fixed }\n"
    "th, td { border: 1px solid #8884; padding: .3em .6em; text-align: left; vertical-align: top }\n"
    "tbody th { font-weight: normal } .Level thead th:first-child { width: 10em }\n"
    ".Requirement thead th { position: sticky; top: 0; background: Canvas }\n"
    ".Requirement thead th:first-child { width: 45% }\n"
    ".Requirement thead div { max-height: 4.2em; overflow: hidden }\n"
    "small, td a { display: block } small { font-weight: normal } td a { color: inherit }\n"
    ":target { outline: 2px solid #888; outline-offset: 4px } tr:target { outline-offset: 1px }\n"
    "section { margin: 2em 0 } h3, h4 { margin-bottom: .7em } p { margin: .5em 0 }\n"
    "p[class] { width: fit-content; padding: .1em .6em } ul { margin: 0; padding-left: 1.2em }\n"
    "code, pre { background: #8882; padding: 0 .2em; border-radius: 3px }\n"
    "pre { white-space: pre-wrap; margin: .2em 0 .6em; padding: .3em .6em; font-size: 12px }\n"
    ".replay { user-select: all; word-break: break-all }\n"
    ".pass { background: #2a63 } .fail { background: #e335 } .known { background: #fa04 }\n"
    "dl { display: grid; grid-template-columns: max-content 1fr; gap: .2em 1em } dd { margin: 0 }\n"
    "dt { font-weight: bold } summary { cursor: pointer; padding: .15em 0 }\n"
    "@media (max-width: 50em) {\n"
    "  :root { scroll-padding-top: 1em }\n"
    "  table, tbody { display: block } thead { display: none }\n"
    "  tr { display: flex; flex-wrap: wrap; margin-bottom: .9em } td { flex: 1 0 6em }\n"
    "  tbody th { flex: 0 0 100%; border: 0; padding: .3em 0 }\n"
    "  td::before { content: attr(data-name); display: block; font-size: smaller; font-weight: bold;\n"
    "    overflow: hidden; text-overflow: ellipsis; white-space: nowrap }\n"
    "  td { min-width: 0 }\n}\n"
    "</style>\n<main>\n<h1>Tharsis.prof conformance</h1>\n";

static const char level_words[] =
    "<p>An implementation may claim each level that it has met. Those that end in 2 are for version 2 of the "
    "format. A <i>suite</i> is named by a digest of its cases, so equal digests mean the same "
    "test.</p>\n<dl>\n"
    "<dt>met<dd>Every case of the level passed. <i>But for times</i> means that the times a writer gave were "
    "not checked.\n"
    "<dt>failed<dd>A case failed. It is <i>known</i> if it is on the run's list of known failures, and "
    "otherwise <i>new</i>. Amber means that none is new.\n"
    "<dt>forfeited<dd>The adapter skipped a case that may not be skipped.\n"
    "<dt>incomplete<dd>No case failed, but the run left some out, so the level cannot be claimed.\n"
    "<dt>skipped<dd>The adapter does not have the level's mode.\n"
    "<dt>not run<dd>The run left out all of the level's cases.\n</dl>\n";

static const char requirement_words[] =
    "<h2>Requirements</h2>\n<dl>\n"
    "<dt>passed<dd>Cases that test the requirement, and passed.\n"
    "<dt>failed<dd>Failures that count against it: the reply shows this rule to be broken, or it is the "
    "level's general rule.\n"
    "<dt>unclear<dd>Cases that test it and failed, with no evidence that this rule is why.\n"
    "<dt>skipped<dd>Cases that test it, which the adapter skipped.\n"
    "<dt>not run<dd>The suite has cases for it, and the run left them all out.\n"
    "<dt>not testable<dd>No adapter can show it, so the suite has no case.\n</dl>\n";

typedef struct columns {
    column *each;
    size_t count;
} columns;

static void add_column(columns *table, const char *name, output text)
{
    /* A seed may be too large for Jansson's integers. */
    json_t *report = parse_json(without_byte_order_mark(view_of(&text)), JSON_DECODE_INT_AS_REAL);
    if (json_text(report, "implementation") == NULL || !json_is_object(json_object_get(report, "levels")))
        die("%s: this is not a report from 'tprof conform --format=json', in UTF-8", name);
    free(text.buffer);
    table->each[table->count] = (column){report, table->count + 1};
    table->count++;
}

/* If the entry has failures, also opens a link to those that are listed under `name`. */
static void open_cell(output *out, column shown, const char *name, json_t *entry, bool is_good)
{
    const char *style = count_in(entry, "failed") > 0  ? "fail"
                        : count_in(entry, "known") > 0 ? "known"
                        : is_good                      ? "pass"
                                                       : "none";
    output_format(out, "<td class=\"%s\"", style);
    html_member(out, " data-name=\"", shown.report, "implementation", "\">");
    if (has_failures(entry))
        output_format(out, "<a href=\"#%s\">", failures_anchor(shown, name).id);
}

static void run_cell(output *out, column shown)
{
    bool is_ok = json_is_true(json_object_get(shown.report, "ok"));
    open_cell(out, shown, "failures", shown.report, is_ok);
    output_format(out, "%s%s", is_ok ? "PASSED" : "FAILED", has_failures(shown.report) ? ": " : "");
    html_failure_counts(out, shown.report);
    output_text(out, has_failures(shown.report) ? "</a>" : "");
    json_t *notes = json_object_get(shown.report, "notes");
    size_t count = json_array_size(notes);
    if (count > 0)
        output_format(out, "<details><summary>%zu note%s</summary>", count, plural(count));
    for (size_t i = 0; json_is_string(json_array_get(notes, i)); i++) {
        output_text(out, "<p>");
        output_markup(out, json_string_value(json_array_get(notes, i)));
    }
    output_text(out, count > 0 ? "</details></td>" : "</td>");
}

static void level_cell(output *out, column shown, const char *name)
{
    json_t *entry = entry_in(shown, "levels", name);
    const char *standing = json_text(entry, "verdict") != NULL ? json_text(entry, "verdict") : "not run";
    open_cell(out, shown, name, entry, strncmp(standing, "met", 3) == 0);
    output_markup(out, standing);
    if (has_failures(entry)) {
        output_text(out, ": ");
        html_failure_counts(out, entry);
        output_format(out, "</a><small>%llu passed</small>", count_in(entry, "passed"));
    } else if (count_in(entry, "passed") > 0) {
        html_member(out, "<small>", entry, "digest", "</small>");
    }
    output_text(out, "</td>");
}

static void requirement_cell(output *out, column shown, const requirement *rule)
{
    static const char *const others[] = {"passed", "unclear", "skipped"};
    json_t *entry = entry_in(shown, "requirements", rule->id);
    open_cell(out, shown, rule->id, entry, count_in(entry, "passed") > count_in(entry, "unclear"));
    size_t lines = has_failures(entry);
    if (has_failures(entry)) {
        output_text(out, "failed: ");
        html_failure_counts(out, entry);
        output_text(out, "</a>");
    }
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (count_in(entry, others[i]) > 0)
            output_format(out, lines++ > 0 ? "<small>%llu %s</small>" : "%llu %s", count_in(entry, others[i]),
                          others[i]);
    output_format(out, "%s</td>", lines > 0 ? "" : rule->is_testable ? "not run" : "not testable");
}

static void open_table(output *out, columns table, const char *row_kind)
{
    output_format(out, "<table class=\"%s\">\n<thead><tr><th>%s</th>", row_kind, row_kind);
    for (size_t i = 0; i < table.count; i++)
        html_member(out, "<th scope=\"col\"><div>", table.each[i].report, "implementation", "</div></th>");
    output_text(out, "</tr></thead>\n<tbody>\n");
}

static void level_table(output *out, columns table)
{
    output_text(out, "<h2>Levels</h2>\n");
    open_table(out, table, "Level");
    output_text(out, "<tr><th scope=\"row\"><b>whole run</b></th>");
    for (size_t i = 0; i < table.count; i++)
        run_cell(out, table.each[i]);
    output_text(out, "</tr>\n<tr><th scope=\"row\"><b>suite</b></th>");
    for (size_t i = 0; i < table.count; i++) {
        open_cell(out, table.each[i], NULL, NULL, false);
        html_member(out, "", table.each[i].report, "digest", "");
        html_member(out, "<small>", table.each[i].report, "suite", "</small>");
        output_text(out, "</td>");
    }
    for (const level *each = levels; each < levels + LEVEL_COUNT; each++) {
        output_format(out, "</tr>\n<tr><th scope=\"row\"><b>%s</b></th>", each->name);
        for (size_t i = 0; i < table.count; i++)
            level_cell(out, table.each[i], each->name);
    }
    output_text(out, "</tr>\n</tbody>\n</table>\n");
    output_text(out, level_words);
}

static void requirement_table(output *out, columns table, size_t version)
{
    const vector_set *vectors = golden_vectors();
    output_format(out, "<h3>Version %zu</h3>\n", version + 1);
    open_table(out, table, "Requirement");
    for (size_t row = 0; row < vectors->requirement_count; row++) {
        const requirement *rule = &vectors->requirements[row];
        if (rule->manifest != vectors->manifests[version])
            continue;
        output_format(out, "<tr id=\"%s\"><th scope=\"row\">", rule->id);
        html_requirement(out, rule);
        output_text(out, "</th>");
        for (size_t i = 0; i < table.count; i++)
            requirement_cell(out, table.each[i], rule);
        output_text(out, "</tr>\n");
    }
    output_text(out, "</tbody>\n</table>\n");
}

void report_html(output *out, const suite_run *run, const word_list *others)
{
    columns table = {allocate(others->count + 1, sizeof *table.each), 0};
    if (run != NULL) {
        output text = {0};
        report_json(&text, run);
        add_column(&table, "this run", text);
    }
    for (size_t i = 0; i < others->count; i++)
        add_column(&table, others->words[i], read_file(others->words[i]));
    output_text(out, page_start);
    level_table(out, table);
    output_text(out, requirement_words);
    for (size_t version = 0; version < VERSION_COUNT; version++)
        requirement_table(out, table, version);
    for (size_t i = 0; i < table.count; i++) {
        html_failures(out, table.each[i]);
        json_decref(table.each[i].report);
    }
    output_text(out, "</main>\n</html>\n");
    free(table.each);
}
