#include "runner.h"

#include <ctype.h>
#include <errno.h>

/* A report would show such a word with escapes, which no shell reads back. */
static bool has_unprintable_bytes(const char *word)
{
    output shown = {0};
    output_escaped(&shown, word, strlen(word), ESCAPE_MESSAGE);
    free(shown.buffer);
    return shown.used != strlen(word);
}

static void output_shell_word(output *out, const char *word)
{
    bool is_plain = *word != '\0', needs_printf = has_unprintable_bytes(word);
    for (const char *at = word; *at != '\0'; at++)
        is_plain &= isalnum((unsigned char)*at) || strchr("%+,-./:=@_", *at) != NULL;
    output_text(out, is_plain ? "" : "'");
    for (const char *at = word; *at != '\0'; at++) {
        if (*at == '\'')
            output_text(out, "'\\''");
        else if (needs_printf && !isprint((unsigned char)*at) && *at != '\n')
            output_format(out, "'\"$(printf '\\%o')\"'", (unsigned char)*at);
        else
            output_bytes(out, at, 1);
    }
    output_text(out, is_plain ? "" : "'");
}

void output_shell_words(output *out, char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        output_text(out, i > 0 ? " " : "");
        output_shell_word(out, words[i]);
    }
}

/* With each option that bears on the verdict. */
static void output_adapter(output *out, const run_options *options)
{
    if (options->program.seconds != DEFAULT_SECONDS)
        output_format(out, " --timeout=%gs", options->program.seconds);
    output_format(out, "%s%s -- ", options->ignores_times ? " --ignore-times" : "",
                  options->program.serves ? " --serve" : "");
    output_shell_words(out, options->program.command, options->program.command_size);
}

void output_file_replay(output *out, const run_options *options, const test_case *test, const char *path)
{
    output_shell_word(out, program_invocation_name);
    output_format(out, " conform --mode=%s --replay=", mode_names[test->mode]);
    output_shell_word(out, path);
    if (test->piece_size > 0)
        output_format(out, " --pieces=%zu", test->piece_size);
    output_adapter(out, options);
}

/* A skip is wrong only in a mode that the adapter has, so its replay needs a case that shows the mode. */
static const planned_case *first_answered(const suite_run *run, adapter_mode mode)
{
    size_t index = 0;
    while (run->plan.cases[index].test.mode != mode || run->results[index].outcome == OUTCOME_WRONG_SKIP ||
           !(run->results[index].outcome == OUTCOME_PASS || is_failure(run->results[index].outcome)))
        index++;
    return &run->plan.cases[index];
}

void output_suite_replay(output *out, const suite_run *run, size_t index)
{
    const planned_case *failed = &run->plan.cases[index];
    output_format(out, "tprof conform --mode=%s --filter='%s$'", mode_names[failed->test.mode],
                  failed->test.name);
    if (run->results[index].outcome == OUTCOME_WRONG_SKIP)
        output_format(out, " --filter='%s$'", first_answered(run, failed->test.mode)->test.name);
    if (failed->is_seeded) /* a known failure keeps its list's seed, whatever the run's */
        output_format(out, " --seed=%" PRIu64, failed->seed);
    output_adapter(out, run->options);
}
