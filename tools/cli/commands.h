/* Each command takes its own arguments, with "tprof NAME" first, and returns the exit status. */
#ifndef TOOLS_CLI_COMMANDS_H
#define TOOLS_CLI_COMMANDS_H

int run_dump(int argc, char **argv);
int run_zones(int argc, char **argv);
int run_vars(int argc, char **argv);

int run_stats(int argc, char **argv);
int run_tree(int argc, char **argv);
int run_frames(int argc, char **argv);
int run_diff(int argc, char **argv);

int run_convert(int argc, char **argv);
int run_encode(int argc, char **argv);
int run_validate(int argc, char **argv);
int run_report(int argc, char **argv);
int run_recover(int argc, char **argv);
int run_conform(int argc, char **argv);

#endif
