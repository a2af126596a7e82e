#include "commands.h"
#include "options.h"

#include "tools/formats/export_capture.h"

#define FORMAT_NAMES "tprof2, tprof, despiker, chrome, folded or utrace"

enum { KEY_TO = FIRST_OWN_KEY };

static const export_format *export_format_argument(const char *text)
{
    const char *names[16] = {NULL};
    for (size_t i = 0; export_formats[i] != NULL; i++)
        names[i] = export_formats[i]->name;
    return export_formats[word_argument("--to", text, names)];
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    const export_format **format = state->input;
    if (key == ARGP_KEY_END && *format == NULL)
        argp_error(state, "--to=FORMAT is needed: " FORMAT_NAMES);
    if (key != KEY_TO)
        return ARGP_ERR_UNKNOWN;
    *format = export_format_argument(argument);
    return 0;
}

int run_convert(int argc, char **argv)
{
    static const struct argp_option options[] = {{"to", KEY_TO, "FORMAT", 0, FORMAT_NAMES, 0}, {0}};
    static const struct argp own = {
        .options = options,
        .parser = parse_option,
        .args_doc = "FILE...",
        .doc = "Write a capture in another format, or merge, split or cut it.\v"
               "Several FILEs are merged as the threads of one capture. A raw stream holds one thread, so "
               "--to=tprof -o run.tprof splits several into run.t0.tprof, run.t1.tprof and so on, unless "
               "such files exist. A time range "
               "reopens the zones that were open at its start. Whatever FORMAT cannot hold is counted in one "
               "line on standard error."};
    const export_format *format = NULL;
    shared_options shared =
        parse_command_line(&own, &format, TAKES_FILES | TAKES_RANGE | TAKES_OUTPUT, argc, argv);
    return export_capture(format, &shared.capture, shared.output);
}
