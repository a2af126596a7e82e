#include "options.h"

#include "memory.h"
#include "output.h"
#include "value.h"

#include <argp.h>
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>

/* argp takes a key below this for a letter. */
enum { FIRST_KEY = 0x100, MOST_OPTIONS = 40 };

static uint64_t time_argument(const char *name, const char *text)
{
    uint64_t ns;
    if (!parse_time(text, &ns))
        die("--%s: '%s' is not a time; give " TIME_SYNTAX ", such as 16.6ms", name, text);
    return ns;
}

static double seconds_argument(const char *name, const char *text)
{
    char *end;
    double seconds = strtod(text, &end);
    bool is_bare = end > text && *end == '\0' && seconds >= 0;
    return is_bare ? seconds : (double)time_argument(name, text) / 1e9;
}

double percent_argument(const char *name, const char *text, uint64_t most)
{
    char *end;
    double percent = strtod(text, &end);
    bool is_number = end > text && (isdigit((unsigned char)*text) || *text == '.');
    if (!is_number || end[*end == '%'] != '\0' || percent > (double)most)
        die("--%s: '%s' is not a percentage from 0 to %" PRIu64, name, text, most);
    return percent;
}

static uint64_t count_argument(const command_option *option, const char *text)
{
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end != '\0' || errno != 0 || number < option->least ||
        number > option->most)
        die("--%s: '%s' is not a whole number from %" PRIu64 " to %" PRIu64, option->name, text,
            option->least, option->most);
    return number;
}

static unsigned word_argument(const command_option *option, const char *text)
{
    for (unsigned i = 0; option->words[i] != NULL; i++)
        if (strcmp(text, option->words[i]) == 0)
            return i;
    output known = {0};
    for (const char *const *word = option->words; *word != NULL; word++)
        output_format(&known, "%s%s", known.used > 0 ? ", " : "", *word);
    die("--%s: '%s' is not one of %s", option->name, text, known.buffer);
}

static void take_option(const command_option *option, char *text)
{
    if (option->flag != NULL)
        *option->flag = true;
    if (option->text != NULL)
        *option->text = text;
    if (option->list != NULL)
        APPEND(option->list->words, option->list->count, option->list->capacity, text);
    if (option->time != NULL)
        *option->time = time_argument(option->name, text);
    if (option->seconds != NULL)
        *option->seconds = seconds_argument(option->name, text);
    if (option->percent != NULL)
        *option->percent = percent_argument(option->name, text, option->most);
    if (option->count != NULL)
        *option->count = count_argument(option, text);
    if (option->choice != NULL)
        *option->choice = word_argument(option, text);
    if (option->choice_bits != NULL)
        *option->choice_bits |= 1U << word_argument(option, text);
}

typedef struct option_parser {
    const command_option *options[MOST_OPTIONS];
    struct argp_option entries[MOST_OPTIONS + 1]; /* the same, as argp wants them */
    int count;
} option_parser;

static error_t parse_key(int key, char *argument, struct argp_state *state)
{
    const option_parser *parser = state->input;
    for (int i = 0; i < parser->count; i++) {
        if (parser->entries[i].name != NULL && parser->entries[i].key == key) {
            take_option(parser->options[i], argument);
            return 0;
        }
    }
    return ARGP_ERR_UNKNOWN;
}

word_list parse_options(const command_syntax *syntax, int argc, char **argv)
{
    option_parser parser = {0};
    for (size_t i = 0; i < MOST_OPTION_TABLES; i++) {
        for (const command_option *each = syntax->tables[i]; each != NULL && each->help != NULL; each++) {
            assert(parser.count < MOST_OPTIONS);
            int key = each->name == NULL ? 0 : each->letter != '\0' ? each->letter : FIRST_KEY + parser.count;
            parser.options[parser.count] = each;
            parser.entries[parser.count++] =
                (struct argp_option){each->name, key, each->argument, .doc = each->help};
        }
    }
    const struct argp whole = {parser.entries, parse_key, syntax->usage, .doc = syntax->help};
    int first;
    argp_err_exit_status = EXIT_TROUBLE;
    if ((errno = argp_parse(&whole, argc, argv, 0, &first, &parser)) != 0)
        die_with_cause("cannot read the command line");
    return (word_list){.words = argv + first, .count = (size_t)(argc - first)};
}

void refuse_usage(char **argv, const char *cause)
{
    fprintf(stderr, "%s: %s\n", argv[0], cause);
    argp_help(&(struct argp){0}, stderr, ARGP_HELP_SEE, argv[0]);
    exit(EXIT_TROUBLE);
}
