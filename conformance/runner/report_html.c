/* The matrix of implementations by requirement. Each column is drawn from a JSON report. */
#include "report.h"

#include "vectors.h"

#include "tools/base/input.h"
#include "tools/base/memory.h"

#include <stdlib.h>

static const char page_start[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n"
    "<title>Tharsis.prof conformance</title>\n<style>\n"
    ":root { color-scheme: light dark }\n"
    "body { font: 14px/1.4 system-ui, sans-serif; margin: 2em auto; max-width: 80em; padding: 0 1em }\n"
    "table { border-collapse: collapse }\n"
    "th, td { border: 1px solid #8884; padding: .3em .7em; text-align: left; vertical-align: top }\n"
    "thead th { position: sticky; top: 0; background: Canvas; overflow-wrap: break-word }\n"
    "tbody th, td[class] { white-space: nowrap }\n"
    ".pass { background: #2a63 } .fail { background: #e335; font-weight: bold }\n"
    ".known { background: #fa04 } .none { color: GrayText }\n"
    "</style>\n<h1>Tharsis.prof conformance</h1>\n"
    "<p>An implementation may claim each level that it has met. A requirement's cell counts the cases that "
    "cite it, so one mistake can show in several rows.</p>\n<table>\n";

typedef struct columns {
    json_t **reports;
    size_t count;
} columns;

static json_t *parse_report(const char *name, output *text)
{
    json_t *report = parse_json(without_byte_order_mark(view_of(text)));
    if (json_text(report, "implementation") == NULL || !json_is_object(json_object_get(report, "levels")))
        die("%s: this is not a report from 'tprof conform --format=json', in UTF-8", name);
    free(text->buffer);
    return report;
}

static json_t *read_report(const char *path)
{
    input in;
    output text = {0};
    input_open(&in, path);
    input_need(&in, SIZE_MAX);
    output_bytes(&text, in.bytes, in.size);
    input_close(&in);
    return parse_report(path, &text);
}

static json_t *entry_in(json_t *report, const char *section, const char *key)
{
    return json_object_get(json_object_get(report, section), key);
}

static unsigned long long count_in(json_t *entry, const char *key)
{
    return (unsigned long long)json_integer_value(json_object_get(entry, key));
}

static void level_cell(output *out, json_t *entry)
{
    const char *standing = json_text(entry, "verdict");
    const char *style = count_in(entry, "failed") > 0                          ? "fail"
                        : count_in(entry, "known") > 0                         ? "known"
                        : standing != NULL && strncmp(standing, "met", 3) == 0 ? "pass"
                                                                               : "none";
    output_format(out, "<td class=\"%s\">", style);
    output_markup(out, standing != NULL ? standing : "not run");
    output_text(out, "</td>");
}

static void requirement_cell(output *out, json_t *entry)
{
    unsigned long long passed = count_in(entry, "passed"), failed = count_in(entry, "failed");
    unsigned long long known = count_in(entry, "known"), skipped = count_in(entry, "skipped");
    if (failed + known > 0)
        output_format(out, "<td class=\"%s\">%llu of %llu fail%s", failed > 0 ? "fail" : "known",
                      failed + known, passed + failed + known, failed > 0 ? "" : " (known)");
    else if (passed > 0)
        output_format(out, "<td class=\"pass\">%llu pass", passed);
    else
        output_format(out, "<td class=\"none\">%s", skipped > 0 ? "skipped" : "no case");
    if (skipped > 0 && passed + failed + known > 0)
        output_format(out, "<br>%llu skipped", skipped);
    output_text(out, "</td>");
}

static void heading_row(output *out, columns table)
{
    output_text(out, "<thead><tr><td></td>");
    for (size_t i = 0; i < table.count; i++) {
        output_text(out, "<th scope=\"col\">");
        output_markup(out, json_text(table.reports[i], "implementation"));
        output_text(out, "</th>");
    }
    output_text(out, "<td></td></tr></thead>\n");
}

static void body_rows(output *out, columns table)
{
    for (conformance_level level = 0; level < LEVEL_COUNT; level++) {
        output_format(out, "<tr><th scope=\"row\">%s</th>", level_names[level]);
        for (size_t i = 0; i < table.count; i++)
            level_cell(out, entry_in(table.reports[i], "levels", level_names[level]));
        output_text(out, "<td></td></tr>\n");
    }
    const vector_set *vectors = golden_vectors();
    for (size_t row = 0; row < vectors->requirement_count; row++) {
        const requirement *rule = &vectors->requirements[row];
        output_format(out, "<tr id=\"%s\"><th scope=\"row\">%s</th>", rule->id, rule->id);
        for (size_t i = 0; i < table.count; i++)
            requirement_cell(out, entry_in(table.reports[i], "requirements", rule->id));
        output_text(out, "<td>");
        output_markup(out, rule->text);
        output_text(out, "</td></tr>\n");
    }
}

void report_html(output *out, const suite_run *run, const word_list *others)
{
    columns table = {allocate(others->count + 1, sizeof *table.reports), 0};
    if (run != NULL) {
        output text = {0};
        report_json(&text, run);
        table.reports[table.count++] = parse_report("this run", &text);
    }
    for (size_t i = 0; i < others->count; i++)
        table.reports[table.count++] = read_report(others->words[i]);
    output_text(out, page_start);
    heading_row(out, table);
    output_text(out, "<tbody>\n");
    body_rows(out, table);
    output_text(out, "</tbody>\n</table>\n</html>\n");
    for (size_t i = 0; i < table.count; i++)
        json_decref(table.reports[i]);
    free(table.reports);
}
