#include "process.h"

#include <glob.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct id_list {
    pid_t *ids;
    size_t count, capacity;
} id_list;

static const int stop_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
static struct sigaction earlier_actions[COUNT_OF(stop_signals)];
static atomic_int caught_signal;

/* Children from before the exec, such as the `tee` of `tprof conform > >(tee log)`, are not ours to kill. */
static id_list inherited;

static pid_t parent_in(const char *stat_path)
{
    char text[256] = "";
    FILE *file = fopen(stat_path, "re");
    if (file == NULL)
        return 0;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    const char *name_end = strrchr(text, ')'); /* the state and the parent follow */
    return name_end != NULL && strlen(name_end) > 4 ? (pid_t)strtol(name_end + 4, NULL, 10) : 0;
}

static id_list list_children(void)
{
    id_list children = {0};
    siginfo_t info;
    glob_t found;
    if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
        glob("/proc/[0-9]*/stat", GLOB_NOSORT, NULL, &found) != 0)
        return children;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        if (parent_in(found.gl_pathv[i]) == getpid())
            APPEND(children.ids, children.count, children.capacity,
                   (pid_t)strtol(found.gl_pathv[i] + strlen("/proc/"), NULL, 10));
    }
    globfree(&found);
    return children;
}

static bool is_inherited(pid_t id)
{
    for (size_t i = 0; i < inherited.count; i++)
        if (inherited.ids[i] == id)
            return true;
    return false;
}

/* Each death may hand us that process's own children, so this repeats. */
bool kill_strays(void)
{
    bool found_any = false;
    for (bool found = true; found; found_any |= found) {
        found = false;
        id_list children = list_children();
        for (size_t i = 0; i < children.count; i++)
            if (!is_inherited(children.ids[i]) && kill(children.ids[i], SIGKILL) == 0)
                found |= waitpid(children.ids[i], NULL, 0) > 0;
        free(children.ids);
    }
    return found_any;
}

static void kill_strays_at_exit(void)
{
    kill_strays();
}

static void note_signal(int number)
{
    caught_signal = number;
}

void begin_guard(void)
{
    signal(SIGCHLD, SIG_DFL); /* ignored, it would discard the adapters' exit statuses */
    inherited = list_children();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (atexit(kill_strays_at_exit) != 0)
        out_of_memory();
    struct sigaction noting = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        if (sigaction(stop_signals[i], NULL, &earlier_actions[i]) == 0 &&
            earlier_actions[i].sa_handler != SIG_IGN)
            sigaction(stop_signals[i], &noting, NULL);
}

bool was_interrupted(void)
{
    return caught_signal != 0;
}

void end_guard(void)
{
    progress_clear();
    kill_strays();
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        sigaction(stop_signals[i], &earlier_actions[i], NULL);
    if (was_interrupted())
        raise(caught_signal);
}
