/* `tprof conform`. cases/ makes each input and its right result, runner/ puts it to the adapter, judge/
 * decides what the reply amounts to, and report/ tells the user. */
#ifndef CONFORMANCE_COMMAND_H
#define CONFORMANCE_COMMAND_H

/* Takes its own arguments, with "tprof conform" first, and returns the exit status. */
int run_conform(int argc, char **argv);

#endif
