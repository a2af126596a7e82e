/* The options that commands share. */
#include "commands.h"

#define INPUT_FORMAT_HELP(names) "Read as " names ", whatever the content shows"

static void take_argument_keys(capture_options *reading, word_list keys)
{
    if (keys.count > COUNT_OF(reading->argument_keys))
        die("--arg: at most %zu can be given", COUNT_OF(reading->argument_keys));
    for (size_t i = 0; i < keys.count; i++)
        reading->argument_keys[reading->argument_key_count++] = keys.words[i];
    free(keys.words);
}

static void take_thread(capture_options *reading, const char *text)
{
    bool is_number = text != NULL && *text != '\0' && text[strspn(text, "0123456789")] == '\0';
    reading->thread = is_number ? strtol(text, NULL, 10) : ALL_THREADS;
    reading->thread_name = is_number ? NULL : text;
    if (reading->thread >= MAX_THREADS)
        die("--thread: '%s' is not a whole number from 0 to %d", text, MAX_THREADS - 1);
}

shared_options parse_command_line(const command_line *line, int argc, char **argv)
{
    shared_options shared = {.capture = {.detect = detect_format, .end = NO_END}};
    capture_options *reading = &shared.capture;
    const char *input_names[16] = {NULL};
    for (size_t i = 0; input_formats[i] != NULL; i++)
        input_names[i] = input_formats[i]->name;
    bool lists = line->takes & TAKES_LISTING;
    const char *const formats[] = {"text", "csv", "jsonl", lists ? "listing" : NULL, "listing2", NULL};
    unsigned chosen_input = NO_CHOICE;
    const char *thread = NULL;
    word_list keys = {0};
    frame_rule *rule = line->frames != NULL ? line->frames : &(frame_rule){0};

    const command_option files[] = {
        {"input-format", "NAME",
         line->takes & TAKES_NATIVE_FILES
             ? INPUT_FORMAT_HELP("tprof2, tprof or despiker")
             : INPUT_FORMAT_HELP("tprof2, tprof, despiker, chrome, easy-profiler, utrace or csv"),
         .choice = &chosen_input, .words = input_names},
        {0}};
    const command_option range[] = {
        {"arg", "KEY", "In Chrome JSON, add this argument to each name; may be repeated", .list = &keys},
        {"thread", "THREAD", "Only the thread with this number, counted from 0, or this name",
         .text = &thread},
        {"start", "TIME", "Only from TIME on: " TIME_SYNTAX, .time = &reading->start},
        {"end", "TIME", "Only before TIME", .time = &reading->end},
        {0}};
    const command_option format[] = {
        {"format", "NAME",
         lists ? "text (the default), listing, listing2, csv or jsonl" : "text (the default), csv or jsonl",
         .choice = &shared.format, .words = formats},
        {0}};
    const command_option frames[] = {
        {"frame", "PATTERN", "Frames are the zones, or else spans or marks, that match, as in 'Step*'",
         .text = &rule->pattern},
        {"level", "N", "Frames are the zones at this level, 1 being the top", .count = &rule->level,
         .least = 1, .most = MAX_DEPTH},
        {0}};
    const command_option pace[] = {
        {"idle", "PATTERN",
         "Zones that match are waits, and not work; may be repeated. By default, those named with wait, "
         "sleep, "
         "idle, vsync, vblank or swapbuffers",
         .list = &rule->idle},
        {"budget", "TIME",
         "A frame that is busy for longer is missed; by default, the period of a paced loop",
         .time = &rule->budget},
        {0}};
    const command_option by_site[] = {{"by-site", NULL,
                                       "Keep zones of one name apart if they differ in file or line",
                                       .flag = &reading->is_by_site},
                                      {0}};
    const command_option output_path[] = {OUTPUT_OPTION(&shared.output), {0}};
    const command_syntax syntax = {
        line->usage,
        line->help,
        {line->options, line->takes & TAKES_FILES ? files : NULL, line->takes & TAKES_RANGE ? range : NULL,
         line->takes & (TAKES_FORMAT | TAKES_LISTING) ? format : NULL, line->frames != NULL ? frames : NULL,
         line->takes & TAKES_PACE ? pace : NULL, line->takes & TAKES_BY_SITE ? by_site : NULL,
         line->takes & TAKES_OUTPUT ? output_path : NULL}};

    word_list operands = parse_options(&syntax, argc, argv);
    if (operands.count == 0 && (line->takes & TAKES_FILES) && !(line->takes & TAKES_NO_FILE))
        refuse_usage(argv, "a file is needed; - is standard input");
    if (reading->start > reading->end)
        die("--start is later than --end");
    reading->files = operands.words;
    reading->file_count = operands.count;
    reading->format = chosen_input != NO_CHOICE ? input_formats[chosen_input] : NULL;
    take_argument_keys(reading, keys);
    take_thread(reading, thread);
    if (!(line->takes & TAKES_NO_FILE))
        find_named_thread(reading);
    return shared;
}
