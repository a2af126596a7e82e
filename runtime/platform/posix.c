/* The platform on Linux, macOS and their kin. */
#if !defined(_WIN32) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#endif
#include "platform.h"

#ifndef _WIN32

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach/mach.h>
#else
#include <semaphore.h>
#endif

/* For the small files of /proc and /sys. The text is empty if there is none. */
static void read_system_file(const char *path, char *text, size_t size)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t count = file < 0 ? 0 : read(file, text, size - 1);
    text[count < 0 ? 0 : count] = '\0';
    if (file >= 0)
        close(file);
}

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
    int saved_errno = errno;
    if (clock_gettime(clock, &now) != 0)
        errno = saved_errno;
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
    char name[32];
    read_system_file("/sys/devices/system/clocksource/clocksource0/current_clocksource", name, sizeof name);
    return strcmp(name, "tsc\n") == 0 || strcmp(name, "arch_sys_counter\n") == 0;
}

/* nanosleep is not among the functions that a signal handler may call. */
void tprof_os_sleep_ns(uint64_t ns)
{
    struct timespec time = timespec_of_ns(ns);
    pselect(0, NULL, NULL, NULL, &time, NULL);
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

uintptr_t tprof_os_calling_thread(void)
{
    return (uintptr_t)pthread_self();
}

bool tprof_os_is_alone(void)
{
    return false;
}

/* A signal handler may post a semaphore, but not signal a condition. macOS has only Mach's unnamed ones. */
#ifdef __APPLE__
static semaphore_t wakeups;

static int make_semaphore(void)
{
    return semaphore_create(mach_task_self(), &wakeups, SYNC_POLICY_FIFO, 0) == KERN_SUCCESS ? 0 : EAGAIN;
}

void tprof_os_wake_sleeper(void)
{
    semaphore_signal(wakeups);
}

static bool await_semaphore(uint64_t longest_ns)
{
    struct timespec time = timespec_of_ns(longest_ns);
    kern_return_t result =
        semaphore_timedwait(wakeups, (mach_timespec_t){(unsigned)time.tv_sec, (clock_res_t)time.tv_nsec});
    return result == KERN_SUCCESS || result == KERN_OPERATION_TIMED_OUT;
}
#else
static sem_t wakeups;

static int make_semaphore(void)
{
    return sem_init(&wakeups, 0, 0) == 0 ? 0 : errno;
}

void tprof_os_wake_sleeper(void)
{
    sem_post(&wakeups);
}

static bool await_semaphore(uint64_t longest_ns)
{
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 30
    struct timespec deadline = timespec_of_ns(tprof_os_monotonic_ns() + longest_ns);
    return sem_clockwait(&wakeups, CLOCK_MONOTONIC, &deadline) == 0 || errno == ETIMEDOUT;
#else
    struct timespec deadline = timespec_of_ns(tprof_os_wall_ns() + longest_ns);
    return sem_timedwait(&wakeups, &deadline) == 0 || errno == ETIMEDOUT;
#endif
}
#endif

void tprof_os_sleep_until_woken(uint64_t longest_ns)
{
    if (!await_semaphore(longest_ns))
        tprof_os_sleep_ns(longest_ns);
}

/* The system kills a thread that faults with the signal blocked, though the program may have a handler. */
void tprof_os_enter(tprof_os_caller *caller, bool holds_signals)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    caller->saved_errno = errno;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &caller->cancel_state);
    sigset_t held;
    sigfillset(&held);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&held, faults[i]);
    caller->holds_signals = holds_signals && pthread_sigmask(SIG_BLOCK, &held, &caller->mask) == 0;
}

void tprof_os_leave(const tprof_os_caller *caller)
{
    if (caller->holds_signals)
        pthread_sigmask(SIG_SETMASK, &caller->mask, NULL);
    int disabled = 0;
    pthread_setcancelstate(caller->cancel_state, &disabled);
    errno = caller->saved_errno;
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
    tprof_os_caller caller;
    tprof_os_enter(&caller, true);
    bool has_started = pthread_create(&thread->id, NULL, run_posix_thread, thread) == 0;
    tprof_os_leave(&caller);
    return has_started;
}

/* The last thread of a process runs its exit handlers, and so may come to join itself. */
void tprof_os_join_thread(tprof_os_thread *thread)
{
    if (!pthread_equal(thread->id, pthread_self()))
        pthread_join(thread->id, NULL);
}

#if defined(__linux__) && !defined(__ANDROID__)
#define TPROF_HAS_AFFINITY
static cpu_set_t first_cpus;
#endif

/* The thread cannot do this for itself, as it may never run. */
void tprof_os_unpin_thread(const tprof_os_thread *thread)
{
    int least = sched_get_priority_min(SCHED_OTHER), most = sched_get_priority_max(SCHED_OTHER);
    pthread_setschedparam(thread->id, SCHED_OTHER,
                          &(struct sched_param){.sched_priority = (least + most) / 2});
#ifdef TPROF_HAS_AFFINITY
    pthread_setaffinity_np(thread->id, sizeof first_cpus, &first_cpus);
#endif
}

/* ---- Dying ---- */

typedef enum signal_kind {
    SIGNAL_OF_FAULT,
    SIGNAL_TO_END,
    SIGNAL_OF_ROUTINE /* deadly only if the program has no handler for it */
} signal_kind;

/* clang-format off */
#define DEADLY(signal, kind) {#signal, signal, kind}
static const struct {
    const char *name;
    int number;
    signal_kind kind;
} deadly_signals[] = {
    DEADLY(SIGSEGV, SIGNAL_OF_FAULT),     DEADLY(SIGBUS, SIGNAL_OF_FAULT),    DEADLY(SIGFPE, SIGNAL_OF_FAULT),
    DEADLY(SIGILL, SIGNAL_OF_FAULT),      DEADLY(SIGTRAP, SIGNAL_OF_FAULT),   DEADLY(SIGABRT, SIGNAL_OF_FAULT),
    DEADLY(SIGINT, SIGNAL_TO_END),        DEADLY(SIGTERM, SIGNAL_TO_END),     DEADLY(SIGHUP, SIGNAL_TO_END),
    DEADLY(SIGQUIT, SIGNAL_TO_END),       DEADLY(SIGXCPU, SIGNAL_TO_END),     DEADLY(SIGSYS, SIGNAL_OF_ROUTINE),
    DEADLY(SIGPIPE, SIGNAL_OF_ROUTINE),   DEADLY(SIGALRM, SIGNAL_OF_ROUTINE), DEADLY(SIGXFSZ, SIGNAL_OF_ROUTINE),
    DEADLY(SIGUSR1, SIGNAL_OF_ROUTINE),   DEADLY(SIGUSR2, SIGNAL_OF_ROUTINE), DEADLY(SIGPROF, SIGNAL_OF_ROUTINE),
    DEADLY(SIGVTALRM, SIGNAL_OF_ROUTINE),
#ifdef __linux__
    DEADLY(SIGIO, SIGNAL_OF_ROUTINE),     DEADLY(SIGPWR, SIGNAL_OF_ROUTINE),
#endif
};
/* clang-format on */
enum { DEADLY_SIGNALS = sizeof deadly_signals / sizeof *deadly_signals };

#define SPARE_STACK_SIZE ((size_t)256 << 10)

/* What one copy of the library passes signals on to. The copies' chains form a circle, so that one which is
 * unloaded can take itself out of the others'. They are never freed, and another layout needs another mask.
 */
typedef struct signal_chain {
    struct signal_chain *next;
    struct sigaction earlier[DEADLY_SIGNALS];
    bool is_installed[DEADLY_SIGNALS]; /* perhaps behind a handler of the program's */
} signal_chain;

static signal_chain *own_chain;
static bool (*death_notice)(tprof_death death);

/* Given this for a signal, a copy's handler only stores its chain through the last argument. */
#define ASK_FOR_CHAIN 0

/* A handler that stands in for the default, from any copy of the library, is known by its mask. */
static bool is_in_own_mask(int number)
{
    return number == SIGURG || number == SIGTTIN;
}

static bool stands_in_for_default(const struct sigaction *action)
{
    for (int number = 1; number < 32; number++)
        if ((sigismember(&action->sa_mask, number) == 1) != is_in_own_mask(number))
            return false;
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

static struct sigaction current_action(int number)
{
    struct sigaction action = {.sa_handler = SIG_IGN};
    sigaction(number, NULL, &action);
    return action;
}

static void on_deadly_signal(int number, siginfo_t *information, void *context);

static bool is_as_default(struct sigaction action)
{
    return action.sa_handler == SIG_DFL || stands_in_for_default(&action);
}

/* A handler that the program sets later may pass a signal on to ours, and expect to live. signal() puts a
 * saved handler back without its mask, and in strict ISO C also resets it on delivery. */
static bool will_kill(size_t index)
{
    struct sigaction current = current_action(deadly_signals[index].number);
    return is_as_default(own_chain->earlier[index]) &&
           (deadly_signals[index].kind == SIGNAL_OF_FAULT || current.sa_sigaction == on_deadly_signal ||
            is_as_default(current));
}

/* A crash reporter's last steps are to restore the default, and to return to the fault or raise it again. */
static bool has_given_up(size_t index)
{
    sigset_t pending;
    return current_action(deadly_signals[index].number).sa_handler == SIG_DFL &&
           (deadly_signals[index].kind == SIGNAL_OF_FAULT ||
            (sigpending(&pending) == 0 && sigismember(&pending, deadly_signals[index].number) == 1));
}

static void on_deadly_signal(int number, siginfo_t *information, void *context)
{
    if (number == ASK_FOR_CHAIN) {
        *(signal_chain **)context = own_chain;
        return;
    }
    size_t index = 0;
    while (deadly_signals[index].number != number)
        index++;
    const struct sigaction *earlier = &own_chain->earlier[index];
    bool kills = will_kill(index);
    tprof_death death = {index, deadly_signals[index].name,
                         kills && (getpid() != 1 || deadly_signals[index].kind == SIGNAL_OF_FAULT)};
    bool is_heard =
        (death.is_certain || deadly_signals[index].kind != SIGNAL_OF_ROUTINE) && death_notice(death);
    if (earlier->sa_handler == SIG_DFL) {
        if (kills && signal(number, SIG_DFL) != SIG_ERR)
            raise(number); /* it arrives when this returns, so a core file shows the place of the crash */
        return;
    }
    if (earlier->sa_flags & SA_SIGINFO)
        earlier->sa_sigaction(number, information, context);
    else
        earlier->sa_handler(number);
    if (!is_heard && has_given_up(index))
        death_notice((tprof_death){index, death.name, true});
}

/* Programs hardly use these two signals, so one handler for both that has our mask is a copy's. */
static void join_other_chains(void)
{
    struct sigaction one = current_action(SIGVTALRM), other = current_action(SIGXCPU);
    signal_chain *found = own_chain;
    if (stands_in_for_default(&one) && one.sa_sigaction == other.sa_sigaction)
        one.sa_sigaction(ASK_FOR_CHAIN, NULL, &found);
    for (signal_chain *chain = found->next; chain != own_chain; chain = chain->next) {
        if (chain == found) {
            signal_chain *after_found = found->next;
            found->next = own_chain->next;
            own_chain->next = after_found;
            return;
        }
    }
}

bool tprof_os_catch_death(bool (*notify)(tprof_death death))
{
    if (!own_chain && (own_chain = tprof_os_allocate(sizeof *own_chain)) != NULL)
        own_chain->next = own_chain;
    if (!own_chain)
        return false;
    join_other_chains();
    death_notice = notify;
    bool has_all = true;
    for (size_t i = 0; i < DEADLY_SIGNALS; i++) {
        struct sigaction action = {.sa_handler = SIG_IGN};
        has_all &= sigaction(deadly_signals[i].number, NULL, &action) == 0;
        if (action.sa_handler == SIG_IGN || action.sa_sigaction == on_deadly_signal ||
            (deadly_signals[i].kind == SIGNAL_OF_ROUTINE && !is_as_default(action)))
            continue;
        if (own_chain->is_installed[i] && action.sa_handler != SIG_DFL &&
            action.sa_sigaction != own_chain->earlier[i].sa_sigaction)
            continue; /* to call a handler that calls ours would never end */
        own_chain->earlier[i] = action;
        if (action.sa_handler == SIG_DFL) {
            action.sa_flags = SA_RESTART | SA_ONSTACK;
            sigemptyset(&action.sa_mask);
            for (int number = 1; number < 32; number++)
                if (is_in_own_mask(number))
                    sigaddset(&action.sa_mask, number);
        }
        action.sa_flags |= SA_SIGINFO;
        action.sa_sigaction = on_deadly_signal;
        has_all &= own_chain->is_installed[i] = sigaction(deadly_signals[i].number, &action, NULL) == 0;
    }
    return has_all;
}

/* This code may be about to be unloaded, so a copy that calls it gets what lies behind it instead. */
static bool leave_chain(size_t index)
{
    if (current_action(deadly_signals[index].number).sa_sigaction == on_deadly_signal)
        return sigaction(deadly_signals[index].number, &own_chain->earlier[index], NULL) == 0;
    for (signal_chain *other = own_chain->next; other != own_chain; other = other->next) {
        if (other->is_installed[index] && other->earlier[index].sa_sigaction == on_deadly_signal) {
            other->earlier[index] = own_chain->earlier[index];
            return true;
        }
    }
    return false;
}

void tprof_os_ignore_death(void)
{
    for (size_t i = 0; own_chain && i < DEADLY_SIGNALS; i++)
        if (own_chain->is_installed[i] && leave_chain(i))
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

/* One that a handler is running on cannot be taken away, and stays. */
void tprof_os_drop_spare_stack(void *stack)
{
    stack_t current;
    if (stack && sigaltstack(NULL, &current) == 0 &&
        (current.ss_sp != stack ||
         sigaltstack(&(stack_t){.ss_flags = SS_DISABLE, .ss_size = SPARE_STACK_SIZE}, NULL) == 0))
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
#if defined(__ANDROID__)
    const char *found = getenv(name);
#elif defined(__linux__)
    const char *found = secure_getenv(name);
#else
    const char *found = issetugid() ? NULL : getenv(name);
#endif
    return snprintf(value, size, "%s", found ? found : "") > 0;
}

void tprof_os_print_error(const char *text, size_t size)
{
    tprof_os_write(&(tprof_os_file){STDERR_FILENO, {.kind = TPROF_PIPE}}, text, size, NULL, NULL);
}

static const tprof_os_hooks *posix_hooks;
static pthread_key_t thread_exit_key;
static atomic_bool has_thread_exit_key;

/* The key's value is one more than what is watched, once its destructor has run. */
static void *watched_of_value(void *value)
{
    return value ? (char *)value - (uintptr_t)value % 2 : NULL;
}

/* It asks to be called again, so that it comes after the program's own destructors, which may record. */
static void on_thread_exit(void *value)
{
    if (value != watched_of_value(value) || !tprof_os_watch_thread((char *)value + 1))
        posix_hooks->thread_exits(watched_of_value(value));
}

static void in_forked_child(void)
{
    is_forked_child = true;
    make_semaphore(); /* a child inherits none of Mach's */
    posix_hooks->in_child();
}

int tprof_os_hook(const tprof_os_hooks *hooks)
{
    if (has_thread_exit_key)
        return 0;
#ifdef TPROF_HAS_AFFINITY
    sched_getaffinity(getpid(), sizeof first_cpus, &first_cpus);
#endif
    int error = make_semaphore();
    if (!error && !posix_hooks)
        error = pthread_atfork(hooks->before_fork, NULL, in_forked_child);
    if (error)
        return error;
    posix_hooks = hooks;
    error = pthread_key_create(&thread_exit_key, on_thread_exit);
    has_thread_exit_key = error == 0;
    return error;
}

void tprof_os_unhook(void)
{
    if (atomic_exchange(&has_thread_exit_key, false))
        pthread_key_delete(thread_exit_key);
}

bool tprof_os_watch_thread(void *watched)
{
    return has_thread_exit_key && pthread_setspecific(thread_exit_key, watched) == 0;
}

void *tprof_os_watched(void)
{
    return has_thread_exit_key ? watched_of_value(pthread_getspecific(thread_exit_key)) : NULL;
}

/* ---- Files ---- */

/* stat comes first, as it refuses a link that the system does not let this user follow. */
int tprof_os_make_absolute(char absolute[TPROF_MAX_PATH], const char *path)
{
    _Static_assert(TPROF_MAX_PATH >= PATH_MAX, "realpath may fill that many");
    if (tprof_os_look_at(path).kind == TPROF_REGULAR_FILE && realpath(path, absolute))
        return 0;
    char folder[TPROF_MAX_PATH] = "";
    if (path[0] != '/' && !getcwd(folder, sizeof folder))
        return errno;
    int size = snprintf(absolute, TPROF_MAX_PATH, "%s%s%s", folder, folder[0] ? "/" : "", path);
    return size < TPROF_MAX_PATH ? 0 : ENAMETOOLONG;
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
                              .permissions = status->st_mode & 0666,
                              .size = (uint64_t)status->st_size};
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
        if (named.kind == TPROF_REGULAR_FILE && named.identity == facts_of_descriptor(standard).identity)
            return standard;
    return number;
}

/* Processes that inherit a descriptor share its other locks, so this one is the process's own. It is on a
 * byte that no program locks for itself. */
#define RESERVED_BYTE "2147483646"

static bool lock_reserved_byte(int descriptor)
{
    struct flock byte = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = INT32_MAX - 1, .l_len = 1};
    return fcntl(descriptor, F_SETLK, &byte) == 0 || (errno != EAGAIN && errno != EACCES);
}

void tprof_os_reserve_descriptor(int descriptor)
{
    if (facts_of_descriptor(descriptor).kind != TPROF_DEVICE)
        lock_reserved_byte(descriptor);
}

/* Only Linux lists the locks that a process holds through a descriptor. */
bool tprof_os_is_reserved_above(int descriptor)
{
    char path[64], text[512];
    for (long process = getppid(); process > 0;) {
        snprintf(path, sizeof path, "/proc/%ld/fdinfo/%d", process, descriptor);
        read_system_file(path, text, sizeof text);
        if (strstr(text, " " RESERVED_BYTE " " RESERVED_BYTE "\n"))
            return true;
        snprintf(path, sizeof path, "/proc/%ld/status", process);
        read_system_file(path, text, sizeof text);
        const char *parent = strstr(text, "\nPPid:");
        process = parent ? strtol(parent + strlen("\nPPid:"), NULL, 10) : 0;
    }
    return false;
}

/* A file that the program opens gets the lowest free number. So if it closes ours, which is high, the two are
 * not confused even while a write is under way. */
int tprof_os_share(tprof_os_file *file, int descriptor)
{
    int held = -1;
    for (int lowest = 256; held < 0 && lowest > STDERR_FILENO; lowest /= 2)
        held = fcntl(descriptor, F_DUPFD_CLOEXEC, lowest);
    *file = (tprof_os_file){held, held < 0 ? (tprof_file_facts){0} : facts_of_descriptor(held)};
    int error = file->facts.kind == TPROF_NO_FILE ? errno : 0;
    if (error && held >= 0)
        close(held);
    return error;
}

/* The lock belongs to the open file. So it keeps out another copy of the library, and lasts when the program
 * opens and closes the same file. */
static bool lock_open_file(int descriptor)
{
#ifdef __linux__
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_len = INT32_MAX - 1};
    return fcntl(descriptor, F_OFD_SETLK, &whole) == 0 || errno != EAGAIN;
#else
    return flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
#endif
}

int tprof_os_open(tprof_os_file *file, const char *path, tprof_open_mode mode, unsigned permissions)
{
    int creation = mode == TPROF_OPEN_OLD ? 0 : mode == TPROF_OPEN_NEW ? O_CREAT | O_EXCL : O_CREAT;
    int opened = open(path, O_WRONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY | creation, permissions);
    if (opened < 0)
        return errno;
    int error = tprof_os_share(file, opened), held = (int)file->handle;
    close(opened);
    if (error || file->facts.kind == TPROF_DEVICE)
        return error;
    uint64_t identity = file->facts.identity;
    if (lock_open_file(held) && (file->facts = tprof_os_look_at(path)).identity == identity)
        return 0;
    close(held);
    return EBUSY;
}

/* The mark is a setting that changes nothing for others, and lasts as long as the stream: the size of a pipe,
 * or whom and how to tell of input, which nobody has asked to hear of. */
bool tprof_os_take_stream(const tprof_os_file *file)
{
    int descriptor = (int)file->handle;
    if (file->facts.kind == TPROF_DEVICE)
        return true;
#ifdef __linux__
    bool is_pipe = fcntl(descriptor, F_GETPIPE_SZ) > 0;
    int get = is_pipe ? F_GETPIPE_SZ : F_GETSIG, set = is_pipe ? F_SETPIPE_SZ : F_SETSIG;
    int mark = is_pipe ? 512 << 10 : SIGIO;
    bool is_marked = !lock_reserved_byte(descriptor) || fcntl(descriptor, get) == mark;
#else
    int set = F_SETOWN, mark = getpid();
    bool is_marked = !lock_reserved_byte(descriptor) || fcntl(descriptor, F_GETOWN) > 0;
#endif
    if (!is_marked)
        fcntl(descriptor, set, mark);
    return !is_marked;
}

bool tprof_os_is_open(const tprof_os_file *file)
{
    return facts_of_descriptor((int)file->handle).identity == file->facts.identity;
}

/* A pipe gets only what is sure not to block, as we may not change the mode of one that is shared. */
static int write_patiently(const tprof_os_file *file, const uint8_t *bytes, size_t size,
                           void (*on_stall)(void *context), void *context)
{
    struct pollfd output = {(int)file->handle, POLLOUT, 0};
    bool is_pipe = file->facts.kind == TPROF_PIPE, is_full = false;
    for (uint64_t since_ns = tprof_os_monotonic_ns(); size > 0;) {
        int ready = is_pipe || is_full ? poll(&output, 1, (int)(TPROF_PATIENCE_NS / TPROF_NS_PER_MS)) : 1;
        if (ready == 0 || (ready < 0 && errno == EINTR)) {
            if (tprof_os_monotonic_ns() - since_ns < TPROF_PATIENCE_NS)
                continue;
            if (!on_stall)
                return EAGAIN;
            on_stall(context);
            continue;
        }
        ssize_t written = write(output.fd, bytes, is_pipe && size > PIPE_BUF ? PIPE_BUF : size);
        is_full = written < 0 && errno == EAGAIN && ready > 0;
        if (written <= 0 && !is_full && (written == 0 || errno != EINTR))
            return written == 0 ? EIO : errno;
        bytes += written < 0 ? 0 : written;
        size -= written < 0 ? 0 : (size_t)written;
    }
    return 0;
}

/* To ignore a signal for a moment discards it. sigtimedwait is not for a handler, and macOS lacks it. */
static void discard_signal(int number)
{
    struct sigaction earlier;
    if (sigaction(number, &(struct sigaction){.sa_handler = SIG_IGN}, &earlier) == 0)
        sigaction(number, &earlier, NULL);
}

/* A closed pipe or a size limit raises a signal on the thread that writes. */
int tprof_os_write(const tprof_os_file *file, const void *bytes, size_t size, void (*on_stall)(void *context),
                   void *context)
{
#ifdef F_SETNOSIGPIPE /* macOS would send it to any thread. The program may share this setting */
    int was_quiet = fcntl((int)file->handle, F_GETNOSIGPIPE);
    fcntl((int)file->handle, F_SETNOSIGPIPE, 1);
#endif
    sigset_t signals, old_mask;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    bool is_blocked = pthread_sigmask(SIG_BLOCK, &signals, &old_mask) == 0;
    int error = write_patiently(file, bytes, size, on_stall, context);
    if (error == EPIPE || error == EFBIG)
        discard_signal(error == EPIPE ? SIGPIPE : SIGXFSZ);
    if (is_blocked)
        pthread_sigmask(SIG_SETMASK, &old_mask, NULL);
#ifdef F_SETNOSIGPIPE
    fcntl((int)file->handle, F_SETNOSIGPIPE, was_quiet > 0);
#endif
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

void tprof_os_remove(const char *path)
{
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode))
        unlink(path);
}

bool tprof_os_rename(const char *path, const char *new_path)
{
    return rename(path, new_path) == 0;
}

#endif
