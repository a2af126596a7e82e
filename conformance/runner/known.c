#include "known.h"

#include "vectors.h"

#include "tools/base/input.h"
#include "tools/base/memory.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>

static view trimmed(view text)
{
    while (text.size > 0 && isspace(text.bytes[0]))
        text = view_from(text, 1);
    while (text.size > 0 && isspace(text.bytes[text.size - 1]))
        text.size--;
    return text;
}

static void add_entry(known_failures *known, view pattern, size_t line)
{
    for (size_t i = 0; i < pattern.size; i++)
        if (!isgraph(pattern.bytes[i]))
            die("%s: line %zu: an entry is one word of printable ASCII; put # before a comment", known->path,
                line);
    char *text = allocated(strndup((const char *)pattern.bytes, pattern.size));
    const char *colon = strchr(text, ':');
    const requirement *rule = find_requirement(colon != NULL ? colon + 1 : text);
    RESERVE(known->entries, known->capacity, known->count + 1);
    known->entries[known->count++] = (known_entry){text, line, rule != NULL ? rule->id : NULL, false};
}

known_failures read_known_failures(const char *path)
{
    known_failures known = {.path = path};
    input in;
    input_open(&in, path);
    input_need(&in, SIZE_MAX);
    view rest = without_byte_order_mark((view){in.bytes, in.size});
    if (memchr(rest.bytes, '\0', rest.size) != NULL)
        die("%s: the file is UTF-16 or binary; save it as UTF-8", path);
    char line_end = memchr(rest.bytes, '\n', rest.size) != NULL ? '\n' : '\r';
    for (size_t number = 1; rest.size > 0; number++) {
        view line = take_until(&rest, line_end);
        view pattern = trimmed(take_until(&line, '#'));
        if (pattern.size > 0)
            add_entry(&known, pattern, number);
    }
    input_close(&in);
    return known;
}

void free_known_failures(known_failures *known)
{
    for (size_t i = 0; i < known->count; i++)
        free(known->entries[i].pattern);
    free(known->entries);
}

bool entry_might_cover(const known_entry *entry, const test_case *test)
{
    char cited[MAX_CASE_NAME];
    const char *name = test->name;
    if (entry->requirement != NULL) {
        snprintf(cited, sizeof cited, "%s:%s", mode_names[test->mode], entry->requirement);
        name = cited;
    }
    /* A pattern with no mode covers every mode. */
    return fnmatch(entry->pattern, strchr(entry->pattern, ':') != NULL ? name : strchr(name, ':') + 1, 0) ==
           0;
}

bool entry_covers(const known_entry *entry, const test_case *test)
{
    return entry_might_cover(entry, test) && (entry->requirement == NULL || cites(test, entry->requirement));
}

bool is_known_failure(const known_failures *known, const test_case *test)
{
    for (size_t i = 0; i < known->count; i++)
        if (entry_covers(&known->entries[i], test))
            return true;
    return false;
}
