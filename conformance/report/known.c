/* A known-failures file that covers the cases that failed and no others, in few lines. */
#include "report.h"

#include <ctype.h>

enum { LINE_WIDTH = 100 };

/* A case's name without its mode, or the start of several and a star. */
typedef struct pattern {
    char text[MAX_CASE_NAME];
    size_t stem;    /* the size of the part that goes before the braces */
    unsigned modes; /* in which all that it covers fail */
} pattern;

typedef struct pattern_list {
    pattern *patterns;
    size_t count, capacity;
} pattern_list;

/* Whether there are several cases whose names start so, and all of them fail. */
static bool all_fail(const suite_run *run, const char *start, size_t size)
{
    size_t count = 0;
    for (size_t i = 0; i < run->plan.count; i++) {
        if (strncmp(run->plan.cases[i].test.name, start, size) != 0)
            continue;
        if (!is_failure(run->results[i].outcome))
            return false;
        count++;
    }
    return count > 1;
}

static pattern widest_pattern(const suite_run *run, const planned_case *planned)
{
    const char *name = planned->test.name, *start = name_without_mode(&planned->test), *end = start;
    while (*end != '\0' && !(strchr(":/-", end[-1]) != NULL && all_fail(run, name, (size_t)(end - name))))
        end++;
    pattern made = {.modes = 1U << planned->test.mode};
    snprintf(made.text, sizeof made.text, "%.*s%s", (int)(end - start), start, *end != '\0' ? "*" : "");
    const char *stem_end = strrchr(made.text, planned->origin != NULL && *end == '\0' ? '-' : '/');
    made.stem = stem_end != NULL && stem_end[1] != '*' ? (size_t)(stem_end + 1 - made.text) : 0;
    return made;
}

static void add_pattern(pattern_list *list, const pattern *added)
{
    for (pattern *each = list->patterns; each < list->patterns + list->count; each++) {
        if (strcmp(each->text, added->text) == 0) {
            each->modes |= added->modes;
            return;
        }
    }
    APPEND(list->patterns, list->count, list->capacity, *added);
}

/* 0 for those that can share a line. */
static int compare_lines(const pattern *one, const pattern *other)
{
    if (one->modes != other->modes)
        return COMPARE(one->modes, other->modes);
    int by_stem = strncmp(one->text, other->text, one->stem < other->stem ? one->stem : other->stem);
    return by_stem != 0 ? by_stem : COMPARE(one->stem, other->stem);
}

static int compare_patterns(const void *left, const void *right)
{
    const pattern *one = left, *other = right;
    int by_line = compare_lines(one, other);
    return by_line != 0 ? by_line : strverscmp(one->text, other->text);
}

/* -1 if the word after the stem is no plain number. */
static long number_of(const pattern *numbered)
{
    const char *word = numbered->text + numbered->stem;
    char *end;
    long number = strtol(word, &end, 10);
    return isdigit((unsigned char)*word) && *end == '\0' && (*word != '0' || end == word + 1) ? number : -1;
}

/* Prints one word, which is a range if three numbers or more follow each other. Returns the next pattern. */
static const pattern *print_word(output *words, const pattern *first, const pattern *end)
{
    const pattern *last = first;
    while (last + 1 < end && number_of(last) >= 0 && number_of(last + 1) == number_of(last) + 1)
        last++;
    output_format(words, "%s%s", words->used > 0 ? "," : "", first->text + first->stem);
    if (last - first < 2)
        return first + 1;
    output_format(words, "..%ld", number_of(last));
    return last + 1;
}

static void print_braced(output *out, output *words)
{
    bool is_plain = strpbrk(as_string(words), ",.") == NULL;
    output_format(out, is_plain ? "%s" : "{%s}", words->buffer);
    words->used = 0;
}

static void list_modes(output *out, unsigned modes)
{
    for (adapter_mode mode = 0; mode < MODE_COUNT; mode++)
        if (is_in(mode, modes))
            output_format(out, "%s%s", mode_names[mode], modes >> mode > 1 ? "," : "");
}

/* Returns the first pattern that did not fit. */
static const pattern *print_line(output *out, const pattern *first, const pattern *end)
{
    output line = {0}, words = {0};
    list_modes(&words, first->modes);
    print_braced(&line, &words);
    output_format(&line, ":%.*s", (int)first->stem, first->text);
    do
        first = print_word(&words, first, end);
    while (first < end && line.used + words.used + strlen(first->text + first->stem) < LINE_WIDTH);
    print_braced(&line, &words);
    output_format(out, "%s\n", as_string(&line));
    free(line.buffer);
    free(words.buffer);
    return first;
}

void report_known_failures(output *out, const suite_run *run)
{
    pattern_list list = {0};
    for (size_t i = 0; i < run->plan.count; i++) {
        if (is_failure(run->results[i].outcome)) {
            pattern widest = widest_pattern(run, &run->plan.cases[i]);
            add_pattern(&list, &widest);
        }
    }
    tally counts = tally_run(run);
    output_format(out,
                  "# From tprof conform --write-known-failures: %zu of the %zu cases of suite " DIGEST_FORMAT
                  " fail.\nseed=%" PRIu64 "\n",
                  counts.known, cases_in(counts), counts.digest, run->options->cases.seed);
    if (answered_modes(run) != 0) {
        output_text(out, "modes=");
        list_modes(out, answered_modes(run));
        output_text(out, "\n");
    }
    SORT(list.patterns, list.count, compare_patterns);
    for (const pattern *first = list.patterns, *end = first; first < list.patterns + list.count;) {
        while (end < list.patterns + list.count && compare_lines(first, end) == 0)
            end++;
        if (first == list.patterns || first[-1].modes != first->modes)
            output_text(out, "\n");
        first = print_line(out, first, end);
    }
    free(list.patterns);
}
