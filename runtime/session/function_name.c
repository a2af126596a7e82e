#include "function_name.h"

#include <string.h>

static bool skip_text(const char **at, const char *text)
{
    bool is_there = strncmp(*at, text, strlen(text)) == 0;
    *at += is_there ? strlen(text) : 0;
    return is_there;
}

/* From a `(` or a `<` to after its partner. Within parentheses, `<` and `>` may be operators. */
static const char *after_brackets(const char *at)
{
    int round = 0, angle = 0;
    do {
        round += (*at == '(') - (*at == ')');
        angle += round > 0 ? 0 : (*at == '<') - (*at == '>' && at[-1] != '-');
    } while (*++at && (round > 0 || angle > 0));
    return at;
}

/* Returns where the name of the operator at `at` ends, or `at` if there is none. */
static const char *after_operator(const char *at)
{
    const char *end = at;
    if (!skip_text(&end, "operator") || !strchr(" ()[]<>=!+-*/%^&|~,\"", *end))
        return at;
    if (!skip_text(&end, "()"))
        skip_text(&end, " ()");
    bool names_type = *end == ' ' && !strchr("<>", end[1]);
    while (*end && *end != '(')
        end = names_type && *end == '<' ? after_brackets(end) : end + 1;
    return end;
}

/* Returns 0 if it is no signature. */
static size_t trim_in_place(char *signature)
{
    size_t size = 0;
    for (const char *at = signature; *at;) {
        bool begins_word = size == 0 || signature[size - 1] == ':', ends_function = false;
        const char *end = at;
        if (skip_text(&at, "{anonymous}::") || skip_text(&at, "(anonymous namespace)::") ||
            skip_text(&at, "`anonymous-namespace'::"))
            continue;
        if (skip_text(&end, "<lambda") || skip_text(&end, "(lambda") || skip_text(&end, "(anonymous class")) {
            at = after_brackets(at);
            for (const char *letter = "lambda"; *letter; letter++)
                signature[size++] = *letter;
            ends_function = !skip_text(&at, "::operator()") && !skip_text(&at, "::operator ()");
            ends_function |= *at == '\0';
        } else if (begins_word && (end = after_operator(at)) > at) {
            memmove(signature + size, at, (size_t)(end - at));
            size += (size_t)(end - at);
            at = end;
        } else if (skip_text(&end, "decltype(")) {
            at = after_brackets(end - 1);
        } else if (strchr(" *&", *at) || skip_text(&end, "(*") || skip_text(&end, "(&")) {
            size = 0; /* all that was part of the result's type */
            at++;
        } else if (*at == '(' || *at == '<') {
            ends_function = *at == '(' && !begins_word;
            at = after_brackets(at);
        } else {
            signature[size++] = *at++;
        }
        if (ends_function) {
            at += strspn(at, " &abcdefghijklmnopqrstuvwxyz"); /* const, mutable and the like */
            if (*at != ':')                                   /* or something is declared inside it */
                return size;
        }
    }
    return 0;
}

size_t tprof_trim_signature(char *signature)
{
    char trimmed[2048];
    size_t size = strlen(signature), taken = size < sizeof trimmed ? size : sizeof trimmed - 1;
    memcpy(trimmed, signature, taken);
    trimmed[taken] = '\0';
    size_t name_size = trim_in_place(trimmed);
    memcpy(signature, trimmed, name_size);
    return name_size > 0 ? name_size : size;
}
