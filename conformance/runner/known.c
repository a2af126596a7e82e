#include "runner.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>

enum { MOST_ENTRIES = 20000, LONGEST_LINE = 4096 };

static view trimmed(view text)
{
    while (text.size > 0 && isspace(text.bytes[0]))
        text = view_from(text, 1);
    while (text.size > 0 && isspace(text.bytes[text.size - 1]))
        text.size--;
    return text;
}

/* Returns the end of the digits, or NULL if there are none or too many. */
static const char *parse_number(const char *text, uint64_t *number)
{
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && errno == 0 ? end : NULL;
}

static void add_entry(known_failures *known, const char *pattern, size_t line)
{
    const char *colon = strchr(pattern, ':');
    if (find_requirement(colon != NULL ? colon + 1 : pattern) != NULL)
        die("%s: line %zu: %s names a requirement, which would hide new failures; "
            "--write-known-failures=FILE writes a list of cases",
            known->path, line, pattern);
    if (known->count == MOST_ENTRIES)
        die("%s: line %zu: the list has over %d entries, far more than there are cases", known->path, line,
            MOST_ENTRIES);
    APPEND(known->entries, known->count, known->capacity,
           (known_entry){.pattern = allocated(strdup(pattern)), .line = line});
}

static bool parse_range(view word, uint64_t *first, uint64_t *last)
{
    const char *dots = parse_number((const char *)word.bytes, first);
    return dots != NULL && strncmp(dots, "..", 2) == 0 &&
           parse_number(dots + 2, last) == (const char *)word.bytes + word.size && *first <= *last;
}

/* `done` holds what came before `rest`, with one word chosen from each pair of braces. */
static void expand_braces(known_failures *known, output *done, const char *rest, size_t line)
{
    size_t plain = strcspn(rest, "{}");
    output_bytes(done, rest, plain);
    if (rest[plain] == '\0') {
        add_entry(known, as_string(done), line);
        return;
    }
    view words = {(const uint8_t *)rest + plain + 1, strcspn(rest + plain + 1, "{}")};
    if (rest[plain] != '{' || words.size == 0 || words.bytes[words.size] != '}')
        die("%s: line %zu: braces come in pairs around a list of words, and do not nest", known->path, line);
    rest = (const char *)words.bytes + words.size + 1;
    for (size_t start = done->used; words.size > 0;) {
        view word = take_until(&words, ',');
        uint64_t number, last;
        bool is_range = parse_range(word, &number, &last);
        do {
            done->used = start;
            if (is_range)
                output_decimal(done, number);
            else
                output_bytes(done, word.bytes, word.size);
            expand_braces(known, done, rest, line);
        } while (is_range && number++ < last);
    }
}

static void read_modes(known_failures *known, char *names, size_t line)
{
    for (const char *name; (name = strsep(&names, ",")) != NULL;) {
        if (find_mode(name) == MODE_COUNT)
            die("%s: line %zu: there is no mode '%s'", known->path, line, name);
        known->modes |= 1U << find_mode(name);
    }
}

static void read_line(known_failures *known, view word, size_t line)
{
    static const char seed_key[] = "seed=", modes_key[] = "modes=";
    if (word.size > LONGEST_LINE)
        die("%s: line %zu: an entry has at most %d characters", known->path, line, LONGEST_LINE);
    for (size_t i = 0; i < word.size; i++)
        if (!isgraph(word.bytes[i]))
            die("%s: line %zu: an entry is one word of printable ASCII; put # before a comment", known->path,
                line);
    char *text = allocated(strndup((const char *)word.bytes, word.size));
    output done = {0};
    if (view_starts_with(word, view_of_text(modes_key)))
        read_modes(known, text + strlen(modes_key), line);
    else if (!view_starts_with(word, view_of_text(seed_key)))
        expand_braces(known, &done, text, line);
    else if (parse_number(text + strlen(seed_key), &known->seed) != text + word.size)
        die("%s: line %zu: the seed is a whole number", known->path, line);
    free(done.buffer);
    free(text);
}

void read_known_failures(known_failures *known)
{
    output content = read_file(known->path);
    view rest = without_byte_order_mark(view_of(&content));
    if (memchr(rest.bytes, '\0', rest.size) != NULL)
        die("%s: the file is UTF-16 or binary; save it as UTF-8", known->path);
    char line_end = memchr(rest.bytes, '\n', rest.size) != NULL ? '\n' : '\r';
    for (size_t number = 1; rest.size > 0; number++) {
        view line = take_until(&rest, line_end);
        view word = trimmed(take_until(&line, '#'));
        view comment = trimmed(line);
        size_t first = known->count;
        if (word.size > 0)
            read_line(known, word, number);
        for (size_t i = first; i < known->count && comment.size > 0; i++)
            known->entries[i].reason = allocated(strndup((const char *)comment.bytes, comment.size));
    }
    free(content.buffer);
}

void free_known_failures(known_failures *known)
{
    for (size_t i = 0; i < known->count; i++) {
        free(known->entries[i].pattern);
        free(known->entries[i].reason);
    }
    free(known->entries);
}

bool entry_covers(const known_entry *entry, const test_case *test)
{
    /* A pattern with no mode covers every mode. */
    return fnmatch(entry->pattern, strchr(entry->pattern, ':') != NULL ? test->name : name_without_mode(test),
                   0) == 0;
}
