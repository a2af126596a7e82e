/* The platform on Linux, macOS and their kin. */
#if !defined(_WIN32) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#endif
#include "platform.h"

#ifndef _WIN32

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <ucontext.h>
#endif

#if defined(__linux__)
#include <sys/xattr.h>
#elif defined(__APPLE__) /* the headers that cross-compilers carry lack these */
ssize_t getxattr(const char *path, const char *name, void *value, size_t size, uint32_t position,
                 int options);
int setxattr(const char *path, const char *name, const void *value, size_t size, uint32_t position,
             int options);
#else                    /* the BSDs, where no file has a label */
#define getxattr(path, name, bytes, size) ((void)(path), (void)(bytes), -1)
#define setxattr(path, name, bytes, size, flags) ((void)(path), (void)(bytes), (void)(size), -1)
#endif

#ifdef __APPLE__
#include <crt_externs.h>
#define TPROF_ENVIRON (*_NSGetEnviron())
#define TPROF_MODIFIED(status) (status).st_mtimespec
#else
extern char **environ; /* NOLINT(readability-redundant-declaration): not every libc declares it */
#define TPROF_ENVIRON environ
#define TPROF_MODIFIED(status) (status).st_mtim
#endif

/* ---- Clocks ---- */

static uint64_t ns_of_timespec(struct timespec time)
{
    return (uint64_t)time.tv_sec * TPROF_NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

static struct timespec timespec_of_ns(uint64_t ns)
{
    return (struct timespec){(time_t)(ns / TPROF_NS_PER_SECOND), (long)(ns % TPROF_NS_PER_SECOND)};
}

static uint64_t read_posix_clock(clockid_t clock)
{
    struct timespec now = {0, 0};
    clock_gettime(clock, &now);
    return ns_of_timespec(now);
}

uint64_t tprof_os_monotonic_ns(void)
{
#ifdef __APPLE__
    return read_posix_clock(CLOCK_UPTIME_RAW); /* CLOCK_MONOTONIC has only microseconds there */
#else
    return read_posix_clock(CLOCK_MONOTONIC);
#endif
}

uint64_t tprof_os_monotonic_step_ns(void)
{
    struct timespec step = {0, 1};
    clock_getres(CLOCK_MONOTONIC, &step);
    return ns_of_timespec(step);
}

uint64_t tprof_os_wall_ns(void)
{
    return read_posix_clock(CLOCK_REALTIME);
}

uint64_t tprof_os_thread_cpu_ns(void)
{
    return read_posix_clock(CLOCK_THREAD_CPUTIME_ID);
}

/* Linux keeps time by the counter only while it finds it so. No other system says. */
bool tprof_os_counter_is_steady(void)
{
    char name[32] = "";
    int file = open("/sys/devices/system/clocksource/clocksource0/current_clocksource", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool has_name = read(file, name, sizeof name - 1) > 0;
    close(file);
    return has_name && (strcmp(name, "tsc\n") == 0 || strcmp(name, "arch_sys_counter\n") == 0);
}

void tprof_os_sleep_ms(unsigned ms)
{
    struct timespec left = timespec_of_ns(ms * TPROF_NS_PER_MS);
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
}

/* ---- Memory ---- */

void *tprof_os_allocate(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void tprof_os_free(void *memory, size_t size)
{
    if (memory)
        munmap(memory, size);
}

void tprof_os_prepare_pages(void *memory, size_t size)
{
    (void)memory, (void)size;
#ifdef MADV_POPULATE_WRITE
    madvise(memory, size, MADV_POPULATE_WRITE);
#endif
}

void tprof_os_discard_pages(void *memory, size_t size)
{
    madvise(memory, size, MADV_DONTNEED);
}

/* ---- Threads ---- */

unsigned tprof_os_count_cpus(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}

void tprof_os_take(tprof_os_lock *lock)
{
    pthread_mutex_lock(lock);
}

void tprof_os_release(tprof_os_lock *lock)
{
    pthread_mutex_unlock(lock);
}

bool tprof_os_is_orphaned(tprof_os_lock *lock)
{
    (void)lock;
    return false;
}

void tprof_os_init_bell(tprof_os_bell *bell)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
#ifndef __APPLE__
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
#endif
    pthread_cond_init(&bell->condition, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&bell->lock, NULL);
    bell->has_rung = false;
}

void tprof_os_ring(tprof_os_bell *bell)
{
    pthread_mutex_lock(&bell->lock);
    bell->has_rung = true;
    pthread_mutex_unlock(&bell->lock);
    pthread_cond_signal(&bell->condition);
}

void tprof_os_await(tprof_os_bell *bell, uint64_t longest_ns)
{
    pthread_mutex_lock(&bell->lock);
    if (!bell->has_rung) {
#ifdef __APPLE__
        struct timespec wait = timespec_of_ns(longest_ns);
        pthread_cond_timedwait_relative_np(&bell->condition, &bell->lock, &wait);
#else
        struct timespec deadline = timespec_of_ns(tprof_os_monotonic_ns() + longest_ns);
        pthread_cond_timedwait(&bell->condition, &bell->lock, &deadline);
#endif
    }
    bell->has_rung = false;
    pthread_mutex_unlock(&bell->lock);
}

static void *run_posix_thread(void *thread)
{
    const tprof_os_thread *self = thread;
    self->run(self->argument);
    return NULL;
}

static bool is_forked_child;

#ifdef __linux__
/* Present under ThreadSanitizer, which kills the child of a threaded process if it starts a thread. */
__attribute__((weak)) void __tsan_init(void); /* NOLINT(bugprone-reserved-identifier) */
#endif

bool tprof_os_start_thread(tprof_os_thread *thread)
{
#ifdef __linux__
    if (is_forked_child && __tsan_init)
        return false;
#endif
    sigset_t all, old_mask;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &old_mask);
    bool has_started = pthread_create(&thread->id, NULL, run_posix_thread, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &old_mask, NULL);
    return has_started;
}

/* The last thread of a process runs its exit handlers, and so may come to join itself. */
void tprof_os_join_thread(tprof_os_thread *thread)
{
    if (!pthread_equal(thread->id, pthread_self()))
        pthread_join(thread->id, NULL);
}

/* ---- Dying ---- */

/* The requests to end come first, and then the faults. */
static const int deadly_signals[] = {SIGINT,  SIGTERM, SIGHUP, SIGQUIT, SIGABRT,
                                     SIGSEGV, SIGBUS,  SIGFPE, SIGILL,  SIGTRAP};
enum { ENDING_REQUESTS = 4, DEADLY_SIGNALS = sizeof deadly_signals / sizeof *deadly_signals };

#define SPARE_STACK_SIZE ((size_t)256 << 10)

/* What one copy of the library passes signals on to. The other copies read and change it, so it is never
 * freed, and another layout needs another name for the setting. */
#define CHAINS_SETTING "TPROF_SIGNAL_CHAINS"
typedef struct signal_chain {
    struct signal_chain *older;
    struct sigaction earlier[DEADLY_SIGNALS];
    bool is_installed[DEADLY_SIGNALS]; /* perhaps behind a handler of the program's */
} signal_chain;

static signal_chain *own_chain;
static void (*death_notice)(bool is_certain);
static atomic_bool catches_death;

void tprof_os_enter(tprof_os_caller *caller)
{
    caller->saved_errno = errno;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &caller->cancel_state);
    caller->holds_signals = catches_death;
    if (!caller->holds_signals)
        return;
    sigset_t requests;
    sigemptyset(&requests);
    for (size_t i = 0; i < ENDING_REQUESTS; i++)
        sigaddset(&requests, deadly_signals[i]);
    pthread_sigmask(SIG_BLOCK, &requests, &caller->mask);
}

void tprof_os_leave(const tprof_os_caller *caller)
{
    if (caller->holds_signals)
        pthread_sigmask(SIG_SETMASK, &caller->mask, NULL);
    int disabled = 0;
    pthread_setcancelstate(caller->cancel_state, &disabled);
    errno = caller->saved_errno;
}

static void on_deadly_signal(int number, siginfo_t *information, void *context);

/* A handler that the program sets later may pass the signal on to ours, and expect to live. One of ours that
 * stands in for the default, from any copy of the library, is known by its mask. But signal() puts a saved
 * handler back without its mask, and in strict ISO C also resets it on delivery. */
static bool has_default_action(int number)
{
    struct sigaction current;
    return sigaction(number, NULL, &current) == 0 &&
           (current.sa_sigaction == on_deadly_signal || current.sa_handler == SIG_DFL ||
            (sigismember(&current.sa_mask, SIGURG) && !sigismember(&current.sa_mask, SIGWINCH)));
}

static void give_death_notice(int is_certain)
{
    death_notice(is_certain);
}

/* A dump needs more than the program's signal stack, or a coroutine's, may have. No other signal is let in,
 * since the system would take the signal stack to be free. */
static void give_notice_on_own_stack(bool is_certain)
{
#ifdef __GLIBC__
    struct {
        char stack[SPARE_STACK_SIZE];
        ucontext_t notice, handler;
    } *room = tprof_os_allocate(sizeof *room);
    if (room) {
        getcontext(&room->notice);
        room->notice.uc_stack = (stack_t){.ss_sp = room->stack, .ss_size = sizeof room->stack};
        room->notice.uc_link = &room->handler;
        sigfillset(&room->notice.uc_sigmask);
        makecontext(&room->notice, (void (*)(void))give_death_notice, 1, (int)is_certain);
        swapcontext(&room->handler, &room->notice);
        tprof_os_free(room, sizeof *room);
        return;
    }
#endif
    give_death_notice(is_certain);
}

static void on_deadly_signal(int number, siginfo_t *information, void *context)
{
    size_t index = 0;
    while (deadly_signals[index] != number)
        index++;
    const struct sigaction *earlier = &own_chain->earlier[index];
    bool had_handler = earlier->sa_handler != SIG_DFL;
    bool dies = !had_handler && (index >= ENDING_REQUESTS || has_default_action(number));
    give_notice_on_own_stack(dies && getpid() != 1); /* the first process of a container lives on */
    if (had_handler && (earlier->sa_flags & SA_SIGINFO)) {
        earlier->sa_sigaction(number, information, context);
    } else if (had_handler) {
        earlier->sa_handler(number);
    } else if (dies) {
        signal(number, SIG_DFL);
        raise(number); /* it arrives when this returns, so a core file shows the place of the crash */
    }
}

static char *find_setting(const char *name)
{
#if defined(__ANDROID__)
    return getenv(name);
#elif defined(__linux__)
    return secure_getenv(name);
#else
    return issetugid() ? NULL : getenv(name);
#endif
}

/* The setting begins with its own address, which is wrong in one that has come through an exec. */
static signal_chain *newest_chain(void)
{
    char *text = find_setting(CHAINS_SETTING), *rest = NULL;
    if (!text || strtoull(text, &rest, 16) != (uintptr_t)text)
        return NULL;
    return (signal_chain *)(uintptr_t)strtoull(rest, NULL, 16); /* NOLINT(performance-no-int-to-ptr) */
}

static bool make_own_chain(void)
{
    static const char blank[] = "0000000000000000 0000000000000000";
    own_chain = tprof_os_allocate(sizeof *own_chain);
    if (!own_chain)
        return false;
    own_chain->older = newest_chain();
    tprof_os_put_setting(CHAINS_SETTING, blank);
    char *text = find_setting(CHAINS_SETTING);
    if (text && strcmp(text, blank) == 0)
        snprintf(text, sizeof blank, "%016llx %016llx", (unsigned long long)(uintptr_t)text,
                 (unsigned long long)(uintptr_t)own_chain);
    return true;
}

void tprof_os_catch_death(void (*notify)(bool is_certain))
{
    if (!own_chain && !make_own_chain())
        return;
    death_notice = notify;
    catches_death = true;
    for (size_t i = 0; i < DEADLY_SIGNALS; i++) {
        struct sigaction action;
        if (sigaction(deadly_signals[i], NULL, &action) != 0 || action.sa_handler == SIG_IGN ||
            action.sa_sigaction == on_deadly_signal)
            continue;
        if (own_chain->is_installed[i] && action.sa_handler != SIG_DFL &&
            action.sa_sigaction != own_chain->earlier[i].sa_sigaction)
            continue; /* to call a handler that calls ours would never end */
        own_chain->earlier[i] = action;
        if (action.sa_handler == SIG_DFL) {
            action.sa_flags = SA_RESTART | SA_ONSTACK;
            sigemptyset(&action.sa_mask);
            sigaddset(&action.sa_mask, SIGURG);
        }
        action.sa_flags |= SA_SIGINFO;
        action.sa_sigaction = on_deadly_signal;
        own_chain->is_installed[i] = sigaction(deadly_signals[i], &action, NULL) == 0;
    }
}

/* This code may be about to be unloaded, so a copy that calls it gets what lies behind it instead. */
static bool leave_chain(size_t index)
{
    struct sigaction current;
    if (sigaction(deadly_signals[index], NULL, &current) == 0 && current.sa_sigaction == on_deadly_signal)
        return sigaction(deadly_signals[index], &own_chain->earlier[index], NULL) == 0;
    for (signal_chain *other = newest_chain(); other; other = other->older) {
        if (other->is_installed[index] && other->earlier[index].sa_sigaction == on_deadly_signal) {
            other->earlier[index] = own_chain->earlier[index];
            return true;
        }
    }
    return false;
}

void tprof_os_ignore_death(void)
{
    if (!atomic_exchange(&catches_death, false))
        return;
    for (size_t i = 0; i < DEADLY_SIGNALS; i++)
        if (leave_chain(i))
            own_chain->is_installed[i] = false;
}

void *tprof_os_use_spare_stack(void)
{
    stack_t current;
    bool has_none = sigaltstack(NULL, &current) == 0 && (current.ss_flags & SS_DISABLE);
    void *stack = has_none ? tprof_os_allocate(SPARE_STACK_SIZE) : NULL;
    if (stack)
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = SPARE_STACK_SIZE}, NULL);
    return stack;
}

void tprof_os_drop_spare_stack(void *stack)
{
    stack_t current;
    if (stack && sigaltstack(NULL, &current) == 0 && current.ss_sp == stack)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE, .ss_size = SPARE_STACK_SIZE}, NULL);
    tprof_os_free(stack, SPARE_STACK_SIZE);
}

/* ---- The process ---- */

uint64_t tprof_os_process_id(void)
{
    return (uint64_t)getpid();
}

void tprof_os_process_name(char name[TPROF_MAX_PATH])
{
#if defined(__linux__) && !defined(__ANDROID__)
    snprintf(name, TPROF_MAX_PATH, "%s", program_invocation_short_name);
#else
    snprintf(name, TPROF_MAX_PATH, "%s", getprogname());
#endif
}

bool tprof_os_get_setting(const char *name, char *value, size_t size)
{
    const char *found = find_setting(name);
    return snprintf(value, size, "%s", found ? found : "") > 0;
}

/* setenv may free the list while another thread reads it. This makes a new list, which is never freed. */
void tprof_os_put_setting(const char *name, const char *value)
{
    char **old = TPROF_ENVIRON;
    size_t count = 0, name_size = strlen(name), entry_size = name_size + strlen(value) + 2;
    while (old && old[count])
        count++;
    char **list = tprof_os_allocate((count + 2) * sizeof *list + entry_size), **end = list;
    if (!list)
        return;
    for (size_t i = 0; i < count; i++)
        if (strncmp(old[i], name, name_size) != 0 || old[i][name_size] != '=')
            *end++ = old[i];
    *end = (char *)(list + count + 2);
    snprintf(*end, entry_size, "%s=%s", name, value);
    atomic_thread_fence(memory_order_release);
    TPROF_ENVIRON = list;
}

void tprof_os_print_error(const char *text)
{
    tprof_os_write(&(tprof_os_file){STDERR_FILENO, {.kind = TPROF_DEVICE}}, text, strlen(text), NULL, NULL);
}

static const tprof_os_hooks *posix_hooks;
static pthread_key_t thread_exit_key;
static atomic_bool has_thread_exit_key;

/* It asks to be called again, so that it comes after the program's own destructors, which may record. */
static void on_thread_exit(void *round)
{
    if (round == &thread_exit_key)
        pthread_setspecific(thread_exit_key, &posix_hooks);
    else
        posix_hooks->thread_exits();
}

static void in_forked_child(void)
{
    is_forked_child = true;
    posix_hooks->in_child();
}

void tprof_os_hook(const tprof_os_hooks *hooks)
{
    posix_hooks = hooks;
    has_thread_exit_key = pthread_key_create(&thread_exit_key, on_thread_exit) == 0;
    pthread_atfork(hooks->before_fork, hooks->after_fork, in_forked_child);
}

void tprof_os_unhook(void)
{
    if (atomic_exchange(&has_thread_exit_key, false))
        pthread_key_delete(thread_exit_key);
}

void tprof_os_watch_thread(void)
{
    if (has_thread_exit_key)
        pthread_setspecific(thread_exit_key, &thread_exit_key);
}

/* ---- Files ---- */

int tprof_os_make_absolute(char absolute[TPROF_MAX_PATH], const char *path)
{
    char folder[TPROF_MAX_PATH] = "";
    if (path[0] != '/' && !getcwd(folder, sizeof folder))
        return errno;
    int size = snprintf(absolute, TPROF_MAX_PATH, "%s%s%s", folder, folder[0] ? "/" : "", path);
    return size < TPROF_MAX_PATH ? 0 : ENAMETOOLONG;
}

const char *tprof_os_last_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static tprof_file_facts facts_of_status(int result, const struct stat *status)
{
    if (result != 0)
        return (tprof_file_facts){.kind = TPROF_NO_FILE};
    bool is_pipe = S_ISFIFO(status->st_mode) || S_ISSOCK(status->st_mode);
    return (tprof_file_facts){.kind = S_ISREG(status->st_mode) ? TPROF_REGULAR_FILE
                                      : is_pipe                ? TPROF_PIPE
                                                               : TPROF_DEVICE,
                              .identity = ((uint64_t)status->st_dev << 40 ^ (uint64_t)status->st_ino) |
                                          UINT64_C(1) << 63,
                              .size = (uint64_t)status->st_size,
                              .modified_ns = ns_of_timespec(TPROF_MODIFIED(*status))};
}

static tprof_file_facts facts_of_descriptor(int descriptor)
{
    struct stat status;
    return facts_of_status(fstat(descriptor, &status), &status);
}

tprof_file_facts tprof_os_look_at(const char *path)
{
    struct stat status;
    return facts_of_status(stat(path, &status), &status);
}

uint64_t tprof_os_identity_of(int descriptor)
{
    return facts_of_descriptor(descriptor).identity;
}

static int number_after(const char *prefix, const char *path)
{
    size_t size = strlen(prefix);
    if (strncmp(path, prefix, size) != 0 || path[size] < '0' || path[size] > '9')
        return -1;
    char *end = NULL;
    long number = strtol(path + size, &end, 10);
    return *end == '\0' && number <= INT_MAX ? (int)number : -1;
}

int tprof_os_descriptor_named(const char *path)
{
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return STDOUT_FILENO;
    if (strcmp(path, "/dev/stderr") == 0)
        return STDERR_FILENO;
    int number = number_after(path[0] && path[1] == 'd' ? "/dev/fd/" : "/proc/self/fd/", path);
    tprof_file_facts named = tprof_os_look_at(path);
    for (int standard = STDOUT_FILENO; number < 0 && standard <= STDERR_FILENO; standard++)
        if (named.kind == TPROF_REGULAR_FILE && named.identity == tprof_os_identity_of(standard))
            return standard;
    return number;
}

/* A file that the program opens gets the lowest free number. So if it closes ours, which is high, the two are
 * not confused even while a write is under way. */
static int hold_descriptor(tprof_os_file *file, int descriptor)
{
    struct rlimit limit = {0, 0};
    getrlimit(RLIMIT_NOFILE, &limit);
    int held = fcntl(descriptor, F_DUPFD_CLOEXEC, limit.rlim_cur < 512 ? (int)limit.rlim_cur / 2 : 256);
    if (held < 0)
        return errno;
    *file = (tprof_os_file){held, facts_of_descriptor(held)};
    return 0;
}

/* flock belongs to the open file. Unlike fcntl's locks, it keeps out another copy of the library, and lasts
 * when the program opens and closes the same file. */
int tprof_os_open(tprof_os_file *file, const char *path, tprof_open_mode mode)
{
    int creation = mode == TPROF_OPEN_OLD ? 0 : mode == TPROF_OPEN_NEW ? O_CREAT | O_EXCL : O_CREAT;
    int opened = open(path, O_WRONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY | creation, 0666);
    if (opened < 0)
        return errno;
    int error = hold_descriptor(file, opened);
    close(opened);
    if (error || file->facts.kind == TPROF_DEVICE)
        return error;
    bool is_taken = flock((int)file->handle, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!is_taken &&
        (file->facts = facts_of_descriptor((int)file->handle)).identity == tprof_os_look_at(path).identity)
        return 0;
    close((int)file->handle);
    return EBUSY;
}

/* Processes that inherit a descriptor share its flock, so here the lock must be the process's. */
int tprof_os_share(tprof_os_file *file, int descriptor)
{
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (facts_of_descriptor(descriptor).kind == TPROF_DEVICE)
        return hold_descriptor(file, descriptor);
#ifdef __linux__ /* this sees the lock of another copy of the library too */
    struct flock holder = whole;
    if (fcntl(descriptor, F_OFD_GETLK, &holder) == 0 && holder.l_type != F_UNLCK)
        return EBUSY;
#endif
    if (fcntl(descriptor, F_SETLK, &whole) != 0 && (errno == EAGAIN || errno == EACCES))
        return EBUSY;
    return hold_descriptor(file, descriptor);
}

bool tprof_os_is_open(const tprof_os_file *file)
{
    return tprof_os_identity_of((int)file->handle) == file->facts.identity;
}

/* A pipe gets only what is sure not to block, as we may not change the mode of one that is shared. */
static int write_patiently(const tprof_os_file *file, const uint8_t *bytes, size_t size,
                           void (*on_stall)(void *context), void *context)
{
    struct pollfd output = {(int)file->handle, POLLOUT, 0};
    bool is_pipe = file->facts.kind == TPROF_PIPE, is_full = false;
    for (uint64_t since_ns = tprof_os_monotonic_ns(); size > 0;) {
        if ((is_pipe || is_full) && poll(&output, 1, TPROF_PATIENCE_MS) <= 0) {
            if (on_stall && tprof_os_monotonic_ns() - since_ns >= TPROF_PATIENCE_MS * TPROF_NS_PER_MS)
                on_stall(context);
            continue;
        }
        ssize_t written = write(output.fd, bytes, is_pipe && size > PIPE_BUF ? PIPE_BUF : size);
        is_full = written < 0 && errno == EAGAIN;
        if (written < 0 && !is_full && errno != EINTR)
            return errno;
        bytes += written < 0 ? 0 : written;
        size -= written < 0 ? 0 : (size_t)written;
    }
    return 0;
}

/* A closed pipe or a size limit raises a signal on the thread that writes. It is held off, and then taken. */
int tprof_os_write(const tprof_os_file *file, const void *bytes, size_t size, void (*on_stall)(void *context),
                   void *context)
{
#ifdef F_SETNOSIGPIPE /* macOS would send it to any thread */
    fcntl((int)file->handle, F_SETNOSIGPIPE, 1);
#endif
    sigset_t signals, old_mask;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, &old_mask);
    int error = write_patiently(file, bytes, size, on_stall, context);
#ifndef __APPLE__
    if (error == EPIPE || error == EFBIG) {
        sigdelset(&signals, error == EPIPE ? SIGXFSZ : SIGPIPE);
        sigtimedwait(&signals, NULL, &(struct timespec){0, 0});
    }
#endif
    pthread_sigmask(SIG_SETMASK, &old_mask, NULL);
    return error;
}

int tprof_os_cut(const tprof_os_file *file, uint64_t size)
{
    int descriptor = (int)file->handle;
    return ftruncate(descriptor, (off_t)size) == 0 && lseek(descriptor, (off_t)size, SEEK_SET) >= 0 ? 0
                                                                                                    : errno;
}

int tprof_os_close(const tprof_os_file *file)
{
    return close((int)file->handle) == 0 || errno == EINTR ? 0 : errno;
}

static bool is_no_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool tprof_os_remove(const char *path)
{
    return is_no_link(path) && unlink(path) == 0;
}

bool tprof_os_rename(const char *path, const char *new_path)
{
    return is_no_link(path) && rename(path, new_path) == 0;
}

#define TPROF_LABEL "user.tprof"

bool tprof_os_read_label(const char *path, void *bytes, size_t size)
{
#ifdef __APPLE__
    return getxattr(path, TPROF_LABEL, bytes, size, 0, 0) == (ssize_t)size;
#else
    return getxattr(path, TPROF_LABEL, bytes, size) == (ssize_t)size;
#endif
}

bool tprof_os_write_label(const char *path, const void *bytes, size_t size)
{
#ifdef __APPLE__
    return setxattr(path, TPROF_LABEL, bytes, size, 0, 0) == 0;
#else
    return setxattr(path, TPROF_LABEL, bytes, size, 0) == 0;
#endif
}

void tprof_os_visit_siblings(const char *path, void (*visit)(const char *sibling, const char *path))
{
    const char *name = tprof_os_last_name(path);
    size_t name_size = strlen(name);
    char sibling[TPROF_MAX_PATH];
    snprintf(sibling, sizeof sibling, "%.*s", (int)(name - path), path);
    DIR *folder = opendir(sibling);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;)
        if (strncmp(entry->d_name, name, name_size) == 0 && entry->d_name[name_size] == '.' &&
            snprintf(sibling, sizeof sibling, "%s%s", path, entry->d_name + name_size) < TPROF_MAX_PATH)
            visit(sibling, path);
    closedir(folder);
}

#endif
