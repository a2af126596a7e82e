#include "frame_choice.h"

#include "tools/base/output.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <strings.h>

static bool matches(const char *pattern, const char *name)
{
    return strcmp(pattern, name) == 0 || fnmatch(pattern, name, 0) == 0;
}

/* The words are in lower case, and NULL ends them. */
static bool has_word(const char *name, const char *const *words)
{
    enum { LETTER_BITS = 31 }; /* which are the same in both cases */
    uint32_t initials = 0;
    for (const char *const *word = words; *word != NULL; word++)
        initials |= 1U << (**word & LETTER_BITS);
    for (; *name != '\0'; name++)
        for (const char *const *word = words; (initials >> (*name & LETTER_BITS) & 1) && *word != NULL;
             word++)
            if (tolower((unsigned char)name[1]) == (*word)[1] && strncasecmp(name, *word, strlen(*word)) == 0)
                return true;
    return false;
}

bool rule_takes_for_wait(const frame_rule *rule, name_text name)
{
    static const char *const words[] = {"wait", "sleep", "idle", "vsync", "vblank", "swapbuffers", NULL};
    for (size_t i = 0; i < rule->idle.count; i++)
        if (matches(rule->idle.words[i], (const char *)name.bytes))
            return true;
    return rule->idle.count == 0 && has_word((const char *)name.bytes, words);
}

bool rule_matches(const frame_rule *rule, name_text name)
{
    const char *text = (const char *)name.bytes;
    if (rule->pattern != NULL)
        return matches(rule->pattern, text);
    return rule->level != 0 ||
           (name.size == strlen(DEFAULT_FRAME_NAME) && strcasecmp(text, DEFAULT_FRAME_NAME) == 0);
}

static bool has_match(const frame_rule *rule, const tally_list *tallies)
{
    for (uint32_t name = 0; name < tallies->count; name++)
        if (tallies->by_name[name].threads != 0 && rule_matches(rule, name_of(tallies->names, name)))
            return true;
    return false;
}

/* A pattern for the name. In one that is numbered, as "Step#12" may be, '*' stands for the last number. */
static void put_pattern(output *out, const char *name, bool is_numbered)
{
    size_t size = strlen(name), end = is_numbered ? size : 0;
    while (end > 0 && !isdigit((unsigned char)name[end - 1]))
        end--;
    size_t start = end;
    while (start > 0 && isdigit((unsigned char)name[start - 1]))
        start--;
    for (size_t i = 0; i < size; i++) {
        if (start > 0 && i >= start && i < end)
            output_text(out, i == start ? "*" : "");
        else
            output_format(out, strchr("\\*?[", name[i]) != NULL ? "\\%c" : "%c", name[i]);
    }
}

typedef struct candidate {
    char *pattern;
    frame_source source;
    name_tally tally;
    double score;
} candidate;

/* Frames repeat, and fill their thread: so the score is a thread's time in all the calls but the longest.
 * They do not hold each other. They tend to hold other zones, and to have certain names. Marks and spans fill
 * a thread too easily. */
static double score_of(const candidate *one, const frame_evidence *evidence, frame_guessing guessing)
{
    double length = (double)(evidence->last_time - evidence->first_time);
    double repeated = (double)(one->tally.covered - one->tally.longest) - 2 * (double)one->tally.recursive;
    double time = repeated / __builtin_popcountll(one->tally.threads);
    static const char *const words[] = {"frame", "step", "tick", "loop", "iteration", NULL};
    bool is_named = has_word(one->pattern, words);
    bool is_plausible = time >= length * (is_named ? 0.25 : 0.75);
    bool is_allowed =
        guessing == GUESS_ANYTHING || (is_plausible && (is_named || guessing == GUESS_PLAUSIBLE));
    /* Calls that take longer than there was time for are inside each other, unless they are frames in flight.
     */
    if (!is_allowed || (time > length && !(one->source == FRAMES_SPANS && is_named)))
        return 0;
    double weight = one->source == FRAMES_ZONES ? (one->tally.has_children ? 1 : 0.6) : is_named ? 0.8 : 0.2;
    return (time < length ? time : length) * weight * (is_named ? 1.5 : 1);
}

static int by_score(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    return a->score != b->score ? COMPARE(b->score, a->score) : strcmp(a->pattern, b->pattern);
}

/* Returns them all, the likeliest first. Names that come once on a thread are pooled by their pattern. */
static candidate *find_candidates(const frame_evidence *evidence, frame_guessing guessing, size_t *count)
{
    enum { TRIFLE = 1000000 }; /* of the capture's length: not worth a look where there are masses of names */
    enum { MOST_CALLS = 1000000 }; /* more than this is an inner loop */
    candidate *found = NULL;
    size_t capacity = *count = 0;
    output pattern = {0};
    for (frame_source source = 0; source < FRAMES_BOUNDARIES; source++) {
        const tally_list *tallies = &evidence->named[source];
        name_table patterns = {0};
        size_t first = *count;
        for (uint32_t name = 0; name < tallies->count; name++) {
            const name_tally *tally = &tallies->by_name[name];
            if (tally->covered <= (evidence->last_time - evidence->first_time) / TRIFLE ||
                tally->calls > MOST_CALLS ||
                (source == FRAMES_MARKS && is_dump_mark(name_of(tallies->names, name))))
                continue;
            pattern.used = 0;
            put_pattern(&pattern, (const char *)name_of(tallies->names, name).bytes,
                        source != FRAMES_MARKS &&
                            tally->calls <= (uint64_t)__builtin_popcountll(tally->threads));
            output_bytes(&pattern, "", 1);
            size_t place = first + name_id_unpadded(&patterns, pattern.buffer, (uint32_t)pattern.used);
            EXTEND(found, *count, capacity, place + 1);
            candidate *pool = &found[place];
            if (pool->pattern == NULL)
                *pool = (candidate){.pattern = allocated(strdup(pattern.buffer)), .source = source};
            pool->tally.covered += tally->covered;
            pool->tally.longest = greater(tally->longest, pool->tally.longest);
            pool->tally.recursive += tally->recursive;
            pool->tally.threads |= tally->threads;
            pool->tally.has_children |= tally->has_children;
        }
        name_table_free(&patterns);
    }
    free(pattern.buffer);
    for (size_t i = 0; i < *count; i++)
        found[i].score = score_of(&found[i], evidence, guessing);
    SORT(found, *count, by_score);
    return found;
}

static size_t take_likeliest(const frame_evidence *evidence, frame_guessing guessing, char **patterns,
                             size_t most, frame_source *first_source)
{
    size_t count, taken = 0;
    candidate *found = find_candidates(evidence, guessing, &count);
    for (size_t i = 0; i < count; i++) {
        if (taken < most && found[i].score > 0)
            patterns[taken++] = found[i].pattern;
        else
            free(found[i].pattern);
    }
    *first_source = taken > 0 ? found->source : FRAMES_NONE;
    free(found);
    return taken;
}

size_t suggest_frames(const frame_evidence *evidence, char **patterns, size_t most)
{
    return take_likeliest(evidence, GUESS_ANYTHING, patterns, most, &(frame_source){0});
}

frame_choice choose_frames(const frame_rule *rule, const frame_evidence *evidence)
{
    frame_choice choice = {.source = FRAMES_BOUNDARIES, .rule = *rule};
    if (!is_rule_given(rule) && evidence->boundary_count > 1)
        return choice;
    frame_source last = rule->pattern != NULL && rule->level == 0 ? FRAMES_MARKS : FRAMES_ZONES;
    for (choice.source = FRAMES_ZONES; choice.source <= last; choice.source++)
        if (has_match(rule, &evidence->named[choice.source]))
            return choice;
    bool names_boundaries = last == FRAMES_MARKS && strcmp(rule->pattern, DEFAULT_FRAME_NAME) == 0;
    choice.source = names_boundaries && evidence->boundary_count > 1 ? FRAMES_BOUNDARIES : FRAMES_NONE;
    if (rule->guessing != GUESS_NOTHING && !is_rule_given(rule) &&
        take_likeliest(evidence, rule->guessing, &choice.guess, 1, &choice.source) > 0)
        choice.rule.pattern = choice.guess;
    return choice;
}
