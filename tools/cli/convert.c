#include "commands.h"

#define FORMAT_NAMES "tprof2, tprof, despiker, chrome, folded or utrace"

int run_convert(int argc, char **argv)
{
    const char *names[16] = {NULL};
    for (size_t i = 0; export_formats[i] != NULL; i++)
        names[i] = export_formats[i]->name;
    unsigned format = NO_CHOICE;
    const command_option options[] = {{"to", "FORMAT", FORMAT_NAMES, .choice = &format, .words = names}, {0}};
    const command_line line = {
        "FILE...",
        "Write a capture in another format, or merge, split or cut it.\v"
        "Several FILEs are merged as the threads of one capture. A raw stream holds one thread, so "
        "--to=tprof -o run.tprof splits several into run.t0.tprof, run.t1.tprof and so on, unless "
        "such files exist. A time range "
        "reopens the zones that were open at its start. Whatever FORMAT cannot hold is counted in one "
        "line on standard error.",
        .takes = TAKES_FILES | TAKES_RANGE | TAKES_OUTPUT, .options = options};
    shared_options shared = parse_command_line(&line, argc, argv);
    if (format == NO_CHOICE)
        refuse_usage(argv, "--to=FORMAT is needed: " FORMAT_NAMES);
    return export_capture(export_formats[format], &shared.capture, shared.output);
}
