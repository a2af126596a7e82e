/* All that the library needs of an operating system. posix.c and windows.c each provide it.
 *
 * Paths and settings are UTF-8. A function that returns an int gives 0 or an errno value. A signal handler
 * may call any that is not marked "Not in a handler". */
#ifndef TPROF_PLATFORM_H
#define TPROF_PLATFORM_H

#include <tprof/format.h>
#include <tprof/internal/compiler.h>

#include <stdatomic.h>

#ifdef _WIN32

typedef struct tprof_os_thread_id {
    void *pool, *work;
} tprof_os_thread_id;

typedef struct tprof_os_caller {
    int saved_errno;
    unsigned long last_error;
} tprof_os_caller;

#else

#include <pthread.h>
#include <signal.h>

typedef pthread_t tprof_os_thread_id;

typedef struct tprof_os_caller {
    int saved_errno, cancel_state;
    bool holds_signals;
    sigset_t mask;
} tprof_os_caller;

#endif

/* The first declares a variable that each thread has, and the second reaches it. It keeps the compiler's own
 * model: a faster one would claim scarce room for all the thread-locals of a plugin that holds the library.
 * MinGW's GCC would use the heap, and free it before a DLL's destructors run, so there this does what other
 * compilers for Windows do. */
#if defined(_MSC_VER)
#define TPROF_THREAD_LOCAL __declspec(thread)
#elif defined(_WIN64) && defined(__x86_64__) && !defined(__clang__)
#define TPROF_THREAD_LOCAL __attribute__((section(".tls$TPROF")))
#define TPROF_OF_THREAD(variable) (*(__typeof__(variable) *)tprof_os_in_thread(&(variable)))
TPROF_INLINE void *tprof_os_in_thread(const void *variable)
{
    extern unsigned long _tls_index;
    extern const uintptr_t tprof_tls_template __asm__("_tls_used"); /* its first field */
    char **blocks;
    __asm__("movq %%gs:0x58, %0" : "=r"(blocks));
    return blocks[_tls_index] + ((uintptr_t)variable - tprof_tls_template);
}
#elif defined(_WIN32) && !defined(__clang__)
#error "on Windows, GCC builds the session only for x86-64"
#else
#define TPROF_THREAD_LOCAL _Thread_local
#endif
#ifndef TPROF_OF_THREAD
#define TPROF_OF_THREAD(variable) variable
#endif

/* Runs one function when the program or plugin is loaded, and one after its exit handlers and destructors. */
#if defined(__GNUC__)
#define TPROF_AT_LOAD_AND_UNLOAD(load, unload)                                                               \
    __attribute__((constructor(101))) TPROF_NO_HOOKS static void tprof_on_load(void)                         \
    {                                                                                                        \
        load();                                                                                              \
    }                                                                                                        \
    __attribute__((destructor(101))) TPROF_NO_HOOKS static void tprof_on_unload(void)                        \
    {                                                                                                        \
        unload();                                                                                            \
    }
#elif defined(_MSC_VER) && defined(_WIN64)
#include <stdlib.h>
#pragma section(".CRT$XCL", read)
#define TPROF_AT_LOAD_AND_UNLOAD(load, unload)                                                               \
    static void tprof_on_load(void)                                                                          \
    {                                                                                                        \
        load();                                                                                              \
        atexit(unload);                                                                                      \
    }                                                                                                        \
    __pragma(comment(linker, "/include:tprof_loader")) __declspec(                                           \
        allocate(".CRT$XCL")) void (*const tprof_loader)(void) = tprof_on_load;
#else
#error "the session needs GCC, Clang or 64-bit MSVC; the single header leaves it out with TPROF_FREESTANDING"
#endif

#define TPROF_MAX_PATH 4096
#define TPROF_NS_PER_MS UINT64_C(1000000)

TPROF_BEGIN_HIDDEN

/* ---- Clocks ---- */

uint64_t tprof_os_monotonic_ns(void); /* 0 if it fails */
uint64_t tprof_os_monotonic_step_ns(void);
uint64_t tprof_os_wall_ns(void); /* since 1970 */
uint64_t tprof_os_thread_cpu_ns(void);

/* Whether the CPU's counter keeps one rate, and agrees between the CPUs. */
bool tprof_os_counter_is_steady(void);

/* A signal may cut it short. */
void tprof_os_sleep_ns(uint64_t ns);

/* ---- Memory, in whole pages that cost nothing until they are touched. Not in a handler ---- */

void *tprof_os_allocate(size_t size); /* zeroed, or NULL */
void tprof_os_free(void *memory, size_t size);

/* Another thread may be storing to the pages during these two. The second forgets their contents. */
void tprof_os_prepare_pages(void *memory, size_t size);
void tprof_os_discard_pages(void *memory, size_t size);

/* ---- Threads ---- */

/* Never 0. */
uintptr_t tprof_os_calling_thread(void);

/* Whether the process is ending, and the system has killed its other threads, whatever they held. */
bool tprof_os_is_alone(void);

/* One thread may sleep in the second, which is not for a handler. A call of the first ends that sleep, or
 * else the next. Both need tprof_os_hook. */
void tprof_os_wake_sleeper(void);
void tprof_os_sleep_until_woken(uint64_t longest_ns);

/* From the first to the second, the thread is not cancelled, and if it `holds_signals` gets only those of its
 * own faults. The second restores errno. */
void tprof_os_enter(tprof_os_caller *caller, bool holds_signals);
void tprof_os_leave(const tprof_os_caller *caller);

typedef struct tprof_os_thread {
    void (*run)(void *argument);
    void *argument;
    tprof_os_thread_id id;
} tprof_os_thread;

/* Not in a handler, these four. The thread holds signals. One that has not yet run may never do so. */
unsigned tprof_os_count_cpus(void);
bool tprof_os_start_thread(tprof_os_thread *thread);
void tprof_os_join_thread(tprof_os_thread *thread);

/* In place of its creator's, gives it the usual priority, and the CPUs that the process had when hooked. */
void tprof_os_unpin_thread(const tprof_os_thread *thread);

/* ---- The process ---- */

uint64_t tprof_os_process_id(void);

/* It gives up if standard error stalls. */
void tprof_os_print_error(const char *text, size_t size);

/* The rest of this section is not for a handler. */

void tprof_os_process_name(char name[TPROF_MAX_PATH]);

/* Returns false if the variable is unset or empty, or the program has more privilege than its caller. A value
 * that is too long is cut. */
bool tprof_os_get_setting(const char *name, char *value, size_t size);

typedef struct tprof_os_hooks {
    void (*thread_exits)(void *watched);
    void (*before_fork)(void);
    void (*in_child)(void);
} tprof_os_hooks;

/* After the first has succeeded, it does nothing more. */
int tprof_os_hook(const tprof_os_hooks *hooks);
void tprof_os_unhook(void);

/* What `thread_exits` gets for this thread; with NULL it is not called. It outlives the thread-locals, which
 * macOS frees while the thread's destructors still run. */
bool tprof_os_watch_thread(void *watched);
void *tprof_os_watched(void);

#define TPROF_CAUSES_OF_DEATH 32

typedef struct tprof_death {
    size_t cause; /* below TPROF_CAUSES_OF_DEATH */
    const char *name;
    bool is_certain; /* or the program has a handler of its own, and may live on */
} tprof_death;

/* Calls `notify` on a crash or a request to end, and then lets happen what would have. If that returns false,
 * it is called again should the death turn out to be certain. Returns false if some cause cannot be caught.
 */
bool tprof_os_catch_death(bool (*notify)(tprof_death death));
void tprof_os_ignore_death(void);

/* Lets `notify` run even if this thread's stack overflows. The second takes what the first returned. */
void *tprof_os_use_spare_stack(void);
void tprof_os_drop_spare_stack(void *stack);

/* ---- Files ---- */

/* Not in a handler, these four. The first also follows a link to a file. */
int tprof_os_make_absolute(char absolute[TPROF_MAX_PATH], const char *path);

/* The open descriptor that a path such as "-" or /dev/fd/3 stands for, or -1. */
int tprof_os_descriptor_named(const char *path);

/* The first shows the processes below this one that its descriptor of this number is for a capture. The
 * second asks that of the processes above. */
void tprof_os_reserve_descriptor(int descriptor);
bool tprof_os_is_reserved_above(int descriptor);

typedef enum tprof_file_kind { TPROF_NO_FILE, TPROF_REGULAR_FILE, TPROF_PIPE, TPROF_DEVICE } tprof_file_kind;

typedef struct tprof_file_facts {
    tprof_file_kind kind;
    unsigned permissions;
    uint64_t identity; /* 0 for no file */
    uint64_t size;
} tprof_file_facts;

typedef struct tprof_os_file {
    intptr_t handle;
    tprof_file_facts facts; /* when it was opened */
} tprof_os_file;

tprof_file_facts tprof_os_look_at(const char *path);

typedef enum tprof_open_mode { TPROF_OPEN_ANY, TPROF_OPEN_NEW, TPROF_OPEN_OLD } tprof_open_mode;

/* Opens for writing, empties nothing, and keeps other recorders out of all but a device. It returns EBUSY if
 * another has the file, and ENXIO if a pipe has no reader. A new file gets no more than the `permissions`. */
int tprof_os_open(tprof_os_file *file, const char *path, tprof_open_mode mode, unsigned permissions);
int tprof_os_share(tprof_os_file *file, int descriptor);

/* For a pipe or a shared descriptor: true only for the first recorder that asks, even once that has gone. */
bool tprof_os_take_stream(const tprof_os_file *file);

/* False once the program has closed it, whatever has the descriptor now. Use the rest only while it is true.
 */
bool tprof_os_is_open(const tprof_os_file *file);

/* Writes everything, and raises no signal. Calls `on_stall` after TPROF_PATIENCE_NS with no progress. */
#define TPROF_PATIENCE_NS (500 * TPROF_NS_PER_MS)
int tprof_os_write(const tprof_os_file *file, const void *bytes, size_t size, void (*on_stall)(void *context),
                   void *context);

/* Makes it `size` bytes long, and writes on from there. */
int tprof_os_cut(const tprof_os_file *file, uint64_t size);
int tprof_os_close(const tprof_os_file *file);

/* It leaves a link. */
void tprof_os_remove(const char *path);
bool tprof_os_rename(const char *path, const char *new_path);

TPROF_END_HIDDEN

#endif
