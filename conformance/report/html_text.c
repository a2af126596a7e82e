#include "html.h"

void html_member(output *out, const char *before, json_t *entry, const char *key, const char *after)
{
    if (json_text(entry, key) == NULL)
        return;
    output_text(out, before);
    output_markup(out, json_text(entry, key));
    output_text(out, after);
}

void html_failure_counts(output *out, json_t *entry)
{
    unsigned long long failed = count_in(entry, "failed"), known = count_in(entry, "known");
    if (failed > 0)
        output_format(out, "%llu&nbsp;new", failed);
    if (known > 0)
        output_format(out, "%s%llu&nbsp;known", failed > 0 ? ", " : "", known);
}

void html_requirement(output *out, const requirement *rule)
{
    output_format(out, "<a href=\"#%s\"><b>%s</b></a> ", rule->id, rule->id);
    char *copy = allocated(strdup(rule->text)), *rest = copy;
    for (bool is_code = false; rest != NULL; is_code = !is_code) {
        output_text(out, is_code ? "<code>" : "");
        output_markup(out, strsep(&rest, "`"));
        output_text(out, is_code ? "</code>" : "");
    }
    free(copy);
}
