/* All that the library needs of an operating system. posix.c and windows.c each provide it.
 *
 * Paths and settings are UTF-8. A function that returns an int gives 0 or an errno value. Unless its comment
 * says otherwise, none calls malloc, so that the program's allocator and its signal handlers may record. */
#ifndef TPROF_PLATFORM_H
#define TPROF_PLATFORM_H

#include <tprof/format.h>
#include <tprof/internal/compiler.h>

#include <stdatomic.h>

#ifdef _WIN32

typedef struct tprof_os_lock {
    void *opaque;
} tprof_os_lock;
#define TPROF_OS_FREE_LOCK                                                                                   \
    {                                                                                                        \
        NULL                                                                                                 \
    }

typedef struct tprof_os_bell {
    void *event;
} tprof_os_bell;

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

typedef pthread_mutex_t tprof_os_lock;
#define TPROF_OS_FREE_LOCK PTHREAD_MUTEX_INITIALIZER

typedef struct tprof_os_bell {
    pthread_mutex_t lock;
    pthread_cond_t condition;
    bool has_rung;
} tprof_os_bell;

typedef pthread_t tprof_os_thread_id;

typedef struct tprof_os_caller {
    int saved_errno, cancel_state;
    bool holds_signals;
    sigset_t mask;
} tprof_os_caller;

#endif

/* The first declares a variable that each thread has, and the second reaches it. With glibc even a plugin
 * needs no call for that. MinGW's GCC would use the heap, and free it before a DLL's destructors run, so
 * there this does what other compilers for Windows do. */
#if defined(__GLIBC__)
#define TPROF_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
#elif defined(_MSC_VER)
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
    __attribute__((constructor(101))) static void tprof_on_load(void)                                        \
    {                                                                                                        \
        load();                                                                                              \
    }                                                                                                        \
    __attribute__((destructor(101))) static void tprof_on_unload(void)                                       \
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

uint64_t tprof_os_monotonic_ns(void);
uint64_t tprof_os_monotonic_step_ns(void);
uint64_t tprof_os_wall_ns(void); /* since 1970 */
uint64_t tprof_os_thread_cpu_ns(void);

/* Whether the CPU's counter keeps one rate, and agrees between the CPUs. */
bool tprof_os_counter_is_steady(void);

void tprof_os_sleep_ms(unsigned ms);

/* ---- Memory, in whole pages that cost nothing until they are touched ---- */

void *tprof_os_allocate(size_t size); /* zeroed, or NULL */
void tprof_os_free(void *memory, size_t size);

/* Another thread may be storing to the pages during these two. The second forgets their contents. */
void tprof_os_prepare_pages(void *memory, size_t size);
void tprof_os_discard_pages(void *memory, size_t size);

/* ---- Threads ---- */

unsigned tprof_os_count_cpus(void);

void tprof_os_take(tprof_os_lock *lock);
void tprof_os_release(tprof_os_lock *lock);

/* Whether the process is ending, and the system has killed the thread that held the lock. */
bool tprof_os_is_orphaned(tprof_os_lock *lock);

/* A bell that rings while nobody waits ends the next wait. */
void tprof_os_init_bell(tprof_os_bell *bell);
void tprof_os_ring(tprof_os_bell *bell);
void tprof_os_await(tprof_os_bell *bell, uint64_t longest_ns);

typedef struct tprof_os_thread {
    void (*run)(void *argument);
    void *argument;
    tprof_os_thread_id id;
} tprof_os_thread;

/* These two may call malloc. The thread gets no signals. One that has not yet run may never do so. */
bool tprof_os_start_thread(tprof_os_thread *thread);
void tprof_os_join_thread(tprof_os_thread *thread);

/* From the first to the second, the thread is not cancelled, and gets no signal that tprof_os_catch_death
 * would hear of and that can wait. The second restores errno. */
void tprof_os_enter(tprof_os_caller *caller);
void tprof_os_leave(const tprof_os_caller *caller);

/* ---- The process ---- */

uint64_t tprof_os_process_id(void);
void tprof_os_process_name(char name[TPROF_MAX_PATH]);

/* Returns false if the variable is unset or empty, or the program has more privilege than its caller. A value
 * that is too long is cut. */
bool tprof_os_get_setting(const char *name, char *value, size_t size);
void tprof_os_put_setting(const char *name, const char *value);

void tprof_os_print_error(const char *text);

typedef struct tprof_os_hooks {
    void (*thread_exits)(void); /* on a thread that has called tprof_os_watch_thread */
    void (*before_fork)(void);
    void (*after_fork)(void);
    void (*in_child)(void);
} tprof_os_hooks;

/* Once each, and these three may call malloc. */
void tprof_os_hook(const tprof_os_hooks *hooks);
void tprof_os_unhook(void);
void tprof_os_watch_thread(void);

/* Calls `notify` on a crash or a request to end, and then lets happen what would have. `is_certain` is false
 * if the program has a handler of its own, and so may live on. */
void tprof_os_catch_death(void (*notify)(bool is_certain));
void tprof_os_ignore_death(void);

/* Lets `notify` run even if this thread's stack overflows. The second takes what the first returned, or NULL.
 */
void *tprof_os_use_spare_stack(void);
void tprof_os_drop_spare_stack(void *stack);

/* ---- Files ---- */

typedef enum tprof_file_kind { TPROF_NO_FILE, TPROF_REGULAR_FILE, TPROF_PIPE, TPROF_DEVICE } tprof_file_kind;

typedef struct tprof_file_facts {
    tprof_file_kind kind;
    uint64_t identity; /* 0 for no file */
    uint64_t size, modified_ns;
} tprof_file_facts;

typedef struct tprof_os_file {
    intptr_t handle;
    tprof_file_facts facts; /* when it was opened */
} tprof_os_file;

int tprof_os_make_absolute(char absolute[TPROF_MAX_PATH], const char *path);
const char *tprof_os_last_name(const char *path);
tprof_file_facts tprof_os_look_at(const char *path);

/* The open descriptor that a path such as "-" or /dev/fd/3 stands for, or -1. */
int tprof_os_descriptor_named(const char *path);
uint64_t tprof_os_identity_of(int descriptor);

typedef enum tprof_open_mode { TPROF_OPEN_ANY, TPROF_OPEN_NEW, TPROF_OPEN_OLD } tprof_open_mode;

/* These two open for writing, empty nothing, and keep other recorders out of all but a device. They return
 * EBUSY if another has the file, and ENXIO if a pipe has no reader. */
int tprof_os_open(tprof_os_file *file, const char *path, tprof_open_mode mode);
int tprof_os_share(tprof_os_file *file, int descriptor);

/* False once the program has closed it, whatever has the descriptor now. Use the rest only while it is true.
 */
bool tprof_os_is_open(const tprof_os_file *file);

/* Writes everything, and raises no signal. Calls `on_stall`, if any, after TPROF_PATIENCE_MS with no
 * progress. */
#define TPROF_PATIENCE_MS 500
int tprof_os_write(const tprof_os_file *file, const void *bytes, size_t size, void (*on_stall)(void *context),
                   void *context);

/* Makes it `size` bytes long, and writes on from there. */
int tprof_os_cut(const tprof_os_file *file, uint64_t size);
int tprof_os_close(const tprof_os_file *file);

/* These two return false for a link, and leave it. */
bool tprof_os_remove(const char *path);
bool tprof_os_rename(const char *path, const char *new_path);

/* A few bytes kept with a file but outside its contents. Not every file system can. */
bool tprof_os_read_label(const char *path, void *bytes, size_t size);
bool tprof_os_write_label(const char *path, const void *bytes, size_t size);

/* Visits the path of each file whose name is that of `path`, a dot, and more. It may call malloc. */
void tprof_os_visit_siblings(const char *path, void (*visit)(const char *sibling, const char *path));

TPROF_END_HIDDEN

#endif
