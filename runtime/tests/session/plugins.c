#include "scenarios.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#define LOAD(path) LoadLibraryA(path)
#define FIND(plugin, name) GetProcAddress(plugin, name)
#define UNLOAD(plugin) FreeLibrary(plugin)
#define IS_LOADED(path) (GetModuleHandleA(path) != NULL)
#else
#include <dlfcn.h>
#define LOAD(path) dlopen(path, RTLD_NOW)
#define FIND(plugin, name) dlsym(plugin, name)
#define UNLOAD(plugin) dlclose(plugin)
#define IS_LOADED(path) (dlopen(path, RTLD_NOW | RTLD_NOLOAD) != NULL)
#endif

typedef void plugin_function(tprof_recorder *handle);

/* With a handle, the plugin records through that too. */
static void *load_and_work(tprof_recorder *handle)
{
    void *plugin = LOAD(arguments[0]);
    CHECK(plugin);
    plugin_function *work = __extension__(plugin_function *)(void *) FIND(plugin, "work_in_plugin");
    CHECK(work);
    work(handle);
    return plugin;
}

static void unload(void *plugin)
{
    UNLOAD(plugin);
    CHECK(!IS_LOADED(arguments[0]));
}

static void record_around_a_plugin(void)
{
    TPROF_MARK(tprof_thread(), "before");
    unload(load_and_work(tprof_thread()));
    TPROF_MARK(tprof_thread(), "after");
}

static void *load_three_times(void *unused)
{
    for (int i = 0; i < 3; i++)
        unload(load_and_work(NULL));
    return unused;
}

/* The thread ends after the code that watched for that has gone. */
static void reload_a_plugin(void)
{
    run_on_thread(load_three_times, NULL);
}

static void die_after_an_earlier_plugin(void)
{
    if (strcmp(arguments[1], "handled") == 0)
        signal(SIGTERM, _Exit);
    void *plugin = load_and_work(NULL);
    TPROF_MARK(tprof_thread(), "host");
    unload(plugin);
    raise(SIGTERM);
}

#ifdef _WIN32
static void *save_pipe(void *pipe)
{
    FILE *saved = fopen("out", "wb");
    char bytes[4096];
    ConnectNamedPipe(pipe, NULL);
    for (DWORD size = 0; ReadFile(pipe, bytes, sizeof bytes, &size, NULL);)
        fwrite(bytes, 1, size, saved);
    CHECK(fclose(saved) == 0);
    return NULL;
}

/* The writer has work to do while the unloading thread holds the loader's lock. */
static void unload_while_piping(void)
{
    HANDLE pipe =
        CreateNamedPipeA(getenv("TPROF_OUTPUT"), PIPE_ACCESS_INBOUND, PIPE_TYPE_BYTE, 1, 0, 4096, 0, NULL);
    pthread_t reader = spawn(save_pipe, pipe);
    void *plugin = load_and_work(NULL);
    Sleep(200);
    for (int i = 0; i < 5000; i++)
        UNLOAD(load_and_work(NULL));
    unload(plugin);
    pthread_join(reader, NULL);
}
#endif

const scenario plugin_scenarios[] = {
#ifdef _WIN32
    {"unload-while-piping", unload_while_piping},
#endif
    {"host", record_around_a_plugin},
    {"reload", reload_a_plugin},
    {"plugin-first", die_after_an_earlier_plugin},
    {NULL, NULL},
};
