#include "html.h"

#include <ctype.h>

/* Of a group's cases. One mistake can fail thousands, and the page must stay fit to send. */
enum { MOST_LISTED = 10 };

anchor failures_anchor(column shown, const char *name)
{
    anchor made;
    snprintf(made.id, sizeof made.id, "%zu-%s", shown.number, name);
    for (char *at = made.id; *at != '\0'; at++)
        if (!isalnum((unsigned char)*at))
            *at = '-';
    return made;
}

static anchor cause_anchor(column shown, const char *level_name, unsigned long long index)
{
    char name[MAX_CASE_NAME];
    snprintf(name, sizeof name, "%s cause %llu", level_name, index + 1);
    return failures_anchor(shown, name);
}

/* Its ID is empty if the report is too old to say. */
static anchor cause_of(column shown, json_t *failure)
{
    if (json_object_get(failure, "cause") == NULL || json_text(failure, "level") == NULL)
        return (anchor){""};
    return cause_anchor(shown, json_text(failure, "level"), count_in(failure, "cause"));
}

static void add_to_list(json_t *lists, anchor place, json_t *failure)
{
    const char *reason = json_text(failure, "reason");
    output label = {0};
    output_text(&label, json_is_true(json_object_get(failure, "known")) ? "known" : "new");
    if (reason != NULL)
        output_format(&label, ": %s", reason);
    if (json_object_get(lists, place.id) == NULL)
        json_object_set_new(lists, place.id, json_pack("{s:[]}", "new"));
    json_t *groups = json_object_get(lists, place.id);
    if (json_object_get(groups, as_string(&label)) == NULL)
        json_object_set_new(groups, label.buffer, json_array());
    json_array_append(json_object_get(groups, label.buffer), failure);
    free(label.buffer);
}

/* For the anchor of each cause and requirement, its cases in groups: the new, then the known by reason. */
static json_t *list_failures(column shown)
{
    json_t *lists = json_object(), *cases = json_object_get(shown.report, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *each = json_array_get(cases, i), *broken = json_object_get(each, "broken");
        if (broken != NULL)
            add_to_list(lists, cause_of(shown, each), each);
        for (size_t rule = 0; json_is_string(json_array_get(broken, rule)); rule++)
            add_to_list(lists, failures_anchor(shown, json_string_value(json_array_get(broken, rule))), each);
    }
    return lists;
}

static void show_case(output *out, column shown, anchor place, json_t *failure)
{
    output_format(out, "<li id=\"%s/", place.id);
    html_member(out, "", failure, "name", "");
    output_format(out, "\"><a href=\"#%s/", place.id);
    html_member(out, "", failure, "name", "");
    html_member(out, "\">", failure, "name", "</a>");
    html_member(out, ": ", failure, "summary", "");
    anchor its_cause = cause_of(shown, failure);
    if (*its_cause.id != '\0' && strcmp(its_cause.id, place.id) != 0)
        output_format(out, " (<a href=\"#%s\">cause</a>)", its_cause.id);
    html_member(out, "<pre class=\"replay\">", failure, "replay", "</pre>");
    output_text(out, "</li>\n");
}

static void show_cases(output *out, column shown, anchor place, json_t *lists)
{
    const char *label;
    json_t *group;
    json_object_foreach(json_object_get(lists, place.id), label, group)
    {
        size_t count = json_array_size(group);
        if (count == 0)
            continue;
        output_format(out, "<p class=\"%s\">%zu ", strcmp(label, "new") == 0 ? "fail" : "known", count);
        output_markup(out, label);
        output_text(out, "</p>\n<ul>\n");
        for (size_t i = 0; i < count && i < MOST_LISTED; i++)
            show_case(out, shown, place, json_array_get(group, i));
        if (count > MOST_LISTED)
            output_format(out, "<li>and %zu more</li>\n", count - MOST_LISTED);
        output_text(out, "</ul>\n");
    }
}

static void show_example(output *out, json_t *its_cause)
{
    const char *detail = json_text(its_cause, "detail");
    if (detail == NULL)
        return;
    /* That command needs a file which the page's reader does not have. */
    const char *replay = strstr(detail, "\n  Replay: ");
    char *kept = allocated(strndup(detail, replay != NULL ? (size_t)(replay - detail) : strlen(detail)));
    output_text(out, "<details><summary>");
    html_member(out, "", its_cause, "example", " in full");
    output_text(out, "</summary><pre>");
    output_markup(out, kept);
    output_text(out, "</pre></details>\n");
    free(kept);
}

static void open_section(output *out, column shown, const char *name, json_t *entry)
{
    anchor place = failures_anchor(shown, name);
    output_format(out, "<section id=\"%s\"><h3><a href=\"#%s\">%s</a>, failures: ", place.id, place.id, name);
    html_failure_counts(out, entry);
    html_member(out, " <small>", shown.report, "implementation", "</small></h3>\n");
}

static void show_level(output *out, column shown, const char *name, json_t *lists)
{
    json_t *entry = entry_in(shown, "levels", name), *causes = json_object_get(entry, "causes");
    if (!has_failures(entry))
        return;
    open_section(out, shown, name, entry);
    for (size_t i = 0; i < json_array_size(causes); i++) {
        json_t *each = json_array_get(causes, i);
        anchor place = cause_anchor(shown, name, i);
        output_format(out, "<h4 id=\"%s\"><a href=\"#%s\">Cause %zu</a>", place.id, place.id, i + 1);
        html_member(out, ", ", each, "outcome", "");
        html_member(out, ": ", each, "summary", "");
        output_text(out, "</h4>\n");
        const char *id = json_text(each, "requirement");
        if (id != NULL && find_requirement(id) != NULL) {
            output_text(out, "<p>");
            html_requirement(out, find_requirement(id));
            output_text(out, "</p>\n");
        }
        show_example(out, each);
        show_cases(out, shown, place, lists);
    }
    output_text(out, "</section>\n");
}

static void show_requirement(output *out, column shown, const requirement *rule, json_t *lists)
{
    json_t *entry = entry_in(shown, "requirements", rule->id);
    if (!has_failures(entry))
        return;
    open_section(out, shown, rule->id, entry);
    output_text(out, "<p>");
    html_requirement(out, rule);
    output_text(out, "</p>\n");
    show_cases(out, shown, failures_anchor(shown, rule->id), lists);
    output_text(out, "</section>\n");
}

void html_failures(output *out, column shown)
{
    if (!has_failures(shown.report))
        return;
    json_t *lists = list_failures(shown);
    output_format(out, "<h2 id=\"%s\">Failures by level and cause", failures_anchor(shown, "failures").id);
    html_member(out, " <small>", shown.report, "implementation", "</small></h2>\n");
    output_text(out, "<p>Each command replays its case and needs no saved file. "
                     "After <code>--</code>, put your own path to the adapter.</p>\n");
    for (const level *each = levels; each < levels + LEVEL_COUNT; each++)
        show_level(out, shown, each->name, lists);
    html_member(out, "<h2>Failures by requirement <small>", shown.report, "implementation",
                "</small></h2>\n");
    for (size_t i = 0; i < golden_vectors()->requirement_count; i++)
        show_requirement(out, shown, &golden_vectors()->requirements[i], lists);
    json_decref(lists);
}
