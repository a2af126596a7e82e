/* The platform on Windows 8 and later. It needs only kernel32. */
#include "platform.h"

#ifdef _WIN32

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

#include <tlhelp32.h>

#include <errno.h>
#include <intrin.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#define TPROF_NS_PER_FILETIME 100
#define TPROF_FILETIME_OF_1970 UINT64_C(116444736000000000)
#define TPROF_WIDE_PATH (TPROF_MAX_PATH + 16)

static bool widen_text(wchar_t wide[TPROF_WIDE_PATH], const char *text)
{
    wide[0] = L'\0';
    return MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, TPROF_WIDE_PATH) > 0;
}

/* Returns false if it had to be cut. */
static bool narrow_text(char *text, size_t size, const wchar_t *wide)
{
    memset(text, 0, size);
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)size - 1, NULL, NULL) > 0;
}

static int errno_of_last_error(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
        return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_SHARING_VIOLATION:
    case ERROR_PIPE_BUSY:
        return EBUSY;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED:
        return EPIPE;
    case ERROR_INVALID_HANDLE:
        return EBADF;
    case ERROR_INVALID_NAME:
        return EINVAL;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    default:
        return EIO;
    }
}

/* ---- Clocks ---- */

static uint64_t number_of_filetime(FILETIME time)
{
    return (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

static uint64_t performance_frequency(void)
{
    LARGE_INTEGER frequency;
    QueryPerformanceFrequency(&frequency);
    return (uint64_t)frequency.QuadPart;
}

uint64_t tprof_os_monotonic_ns(void)
{
    LARGE_INTEGER counter;
    QueryPerformanceCounter(&counter);
    uint64_t counts = (uint64_t)counter.QuadPart, frequency = performance_frequency();
    return counts / frequency * TPROF_NS_PER_SECOND + counts % frequency * TPROF_NS_PER_SECOND / frequency;
}

uint64_t tprof_os_monotonic_step_ns(void)
{
    return TPROF_NS_PER_SECOND / performance_frequency();
}

uint64_t tprof_os_wall_ns(void)
{
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return (number_of_filetime(now) - TPROF_FILETIME_OF_1970) * TPROF_NS_PER_FILETIME;
}

uint64_t tprof_os_thread_cpu_ns(void)
{
    FILETIME created, exited, kernel, user;
    if (!GetThreadTimes(GetCurrentThread(), &created, &exited, &kernel, &user))
        return 0;
    return (number_of_filetime(kernel) + number_of_filetime(user)) * TPROF_NS_PER_FILETIME;
}

/* The CPU says whether its counter is invariant. */
bool tprof_os_counter_is_steady(void)
{
#if defined(__x86_64__) || defined(_M_X64)
    int registers[4];
    __cpuid(registers, (int)0x80000000U);
    if ((unsigned)registers[0] < 0x80000007U)
        return false;
    __cpuid(registers, (int)0x80000007U);
    return (registers[3] >> 8 & 1) != 0;
#else
    return false;
#endif
}

void tprof_os_sleep_ns(uint64_t ns)
{
    Sleep((DWORD)(ns / TPROF_NS_PER_MS));
}

/* ---- Memory ---- */

void *tprof_os_allocate(size_t size)
{
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void tprof_os_free(void *memory, size_t size)
{
    (void)size;
    if (memory)
        VirtualFree(memory, 0, MEM_RELEASE);
}

/* Here a read gives a page its memory. */
void tprof_os_prepare_pages(void *memory, size_t size)
{
    for (size_t offset = 0; offset < size; offset += 4096)
        (void)((volatile const char *)memory)[offset];
}

void tprof_os_discard_pages(void *memory, size_t size)
{
    VirtualAlloc(memory, size, MEM_RESET, PAGE_READWRITE);
}

/* ---- Threads ---- */

unsigned tprof_os_count_cpus(void)
{
    return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

uintptr_t tprof_os_calling_thread(void)
{
    return GetCurrentThreadId();
}

/* It is looked up at the start. A lookup needs the loader's lock, and whoever unloads this code holds that
 * while it waits for the writer. */
static BOOLEAN(NTAPI *is_shutting_down)(void);

bool tprof_os_is_alone(void)
{
    return is_shutting_down && is_shutting_down();
}

static HANDLE wakeup;

void tprof_os_wake_sleeper(void)
{
    SetEvent(wakeup);
}

void tprof_os_sleep_until_woken(uint64_t longest_ns)
{
    WaitForSingleObject(wakeup, (DWORD)(longest_ns / TPROF_NS_PER_MS) + 1);
}

static void CALLBACK run_pool_work(PTP_CALLBACK_INSTANCE instance, void *thread, PTP_WORK work)
{
    (void)instance, (void)work;
    const tprof_os_thread *self = thread;
    self->run(self->argument);
}

/* A DLL that is being unloaded cannot wait for a thread to end, but it can wait for work in a pool. The pool
 * is this work's alone, so that none of the program's runs on the thread afterwards. */
bool tprof_os_start_thread(tprof_os_thread *thread)
{
    thread->id.pool = CreateThreadpool(NULL);
    if (!thread->id.pool)
        return false;
    TP_CALLBACK_ENVIRON environment;
    InitializeThreadpoolEnvironment(&environment);
    SetThreadpoolCallbackPool(&environment, thread->id.pool);
    thread->id.work = CreateThreadpoolWork(run_pool_work, thread, &environment);
    if (thread->id.work)
        SubmitThreadpoolWork(thread->id.work);
    else
        CloseThreadpool(thread->id.pool);
    return thread->id.work != NULL;
}

void tprof_os_join_thread(tprof_os_thread *thread)
{
    if (tprof_os_is_alone())
        return;
    WaitForThreadpoolWorkCallbacks(thread->id.work, TRUE);
    CloseThreadpoolWork(thread->id.work);
    CloseThreadpool(thread->id.pool);
}

/* A new thread takes nothing from its creator here. */
void tprof_os_unpin_thread(const tprof_os_thread *thread)
{
    (void)thread;
}

void tprof_os_enter(tprof_os_caller *caller, bool holds_signals)
{
    (void)holds_signals;
    caller->last_error = GetLastError();
    caller->saved_errno = errno;
}

void tprof_os_leave(const tprof_os_caller *caller)
{
    errno = caller->saved_errno;
    SetLastError(caller->last_error);
}

/* ---- Dying ---- */

static bool (*_Atomic death_notice)(tprof_death death);
static LPTOP_LEVEL_EXCEPTION_FILTER earlier_filter;
static void (*earlier_abort_handler)(int number);

static bool tell_of_death(tprof_death death)
{
    bool (*notify)(tprof_death) = death_notice;
    return notify && notify(death);
}

static LONG WINAPI on_unhandled_exception(EXCEPTION_POINTERS *exception)
{
    tprof_death death = {0, "an unhandled exception", !earlier_filter};
    bool is_heard = tell_of_death(death);
    LONG verdict = earlier_filter ? earlier_filter(exception) : EXCEPTION_CONTINUE_SEARCH;
    if (!is_heard && verdict != EXCEPTION_CONTINUE_EXECUTION)
        tell_of_death((tprof_death){death.cause, death.name, true});
    return verdict;
}

/* A handler that the program set before this one comes after it, and may let the program live. */
static BOOL WINAPI on_console_event(DWORD event)
{
    bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    tell_of_death((tprof_death){1, is_key ? "Ctrl-C or Ctrl-Break" : "the end of the console", !is_key});
    return FALSE;
}

static void on_abort(int number)
{
    tell_of_death((tprof_death){2, "SIGABRT", true});
    if (earlier_abort_handler != SIG_DFL && earlier_abort_handler != SIG_IGN)
        earlier_abort_handler(number);
}

bool tprof_os_catch_death(bool (*notify)(tprof_death death))
{
    death_notice = notify;
    LPTOP_LEVEL_EXCEPTION_FILTER filter = SetUnhandledExceptionFilter(on_unhandled_exception);
    earlier_filter = filter == on_unhandled_exception ? earlier_filter : filter;
    void (*handler)(int) = signal(SIGABRT, on_abort);
    earlier_abort_handler = handler == on_abort ? earlier_abort_handler : handler;
    return SetConsoleCtrlHandler(on_console_event, TRUE);
}

/* What the program has set since then stays. */
void tprof_os_ignore_death(void)
{
    if (!atomic_exchange(&death_notice, NULL))
        return;
    LPTOP_LEVEL_EXCEPTION_FILTER filter = SetUnhandledExceptionFilter(earlier_filter);
    if (filter != on_unhandled_exception)
        SetUnhandledExceptionFilter(filter);
    void (*handler)(int) = signal(SIGABRT, earlier_abort_handler);
    if (handler != on_abort)
        signal(SIGABRT, handler);
    if (!tprof_os_is_alone())
        SetConsoleCtrlHandler(on_console_event, FALSE);
}

/* Windows keeps the end of the thread's own stack back. */
void *tprof_os_use_spare_stack(void)
{
    ULONG size = 32 << 10;
    SetThreadStackGuarantee(&size);
    return NULL;
}

void tprof_os_drop_spare_stack(void *stack)
{
    (void)stack;
}

/* ---- The process ---- */

uint64_t tprof_os_process_id(void)
{
    return GetCurrentProcessId();
}

void tprof_os_process_name(char name[TPROF_MAX_PATH])
{
    wchar_t wide[TPROF_WIDE_PATH] = L"";
    GetModuleFileNameW(NULL, wide, TPROF_MAX_PATH);
    narrow_text(name, TPROF_MAX_PATH, wide);
    const char *slash = strrchr(name, '\\'), *last = slash ? slash + 1 : name;
    memmove(name, last, strlen(last) + 1);
}

bool tprof_os_get_setting(const char *name, char *value, size_t size)
{
    wchar_t wide_name[TPROF_WIDE_PATH], wide[TPROF_WIDE_PATH] = L"";
    widen_text(wide_name, name);
    bool is_too_long = GetEnvironmentVariableW(wide_name, wide, TPROF_WIDE_PATH) >= TPROF_WIDE_PATH;
    if (is_too_long || !narrow_text(value, size, wide)) {
        memset(value, '?', size - 1); /* which no setting accepts */
        value[size - 1] = '\0';
    }
    return value[0] != '\0';
}

void tprof_os_print_error(const char *text, size_t size)
{
    DWORD written = 0;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), text, (DWORD)size, &written, NULL);
}

static const tprof_os_hooks *_Atomic windows_hooks;
static TPROF_THREAD_LOCAL void *watched_by_thread;

static void NTAPI on_loader_event(void *module, DWORD reason, void *reserved)
{
    (void)module, (void)reserved;
    const tprof_os_hooks *hooks = windows_hooks;
    if (reason == DLL_THREAD_DETACH && hooks && tprof_os_watched())
        hooks->thread_exits(tprof_os_watched());
}

/* The loader calls this in a program as in a DLL. Unlike a fibre's local storage, it follows threads. */
#ifdef _MSC_VER
#pragma section(".CRT$XLCZ", read)
#pragma comment(linker, "/include:_tls_used")
#pragma comment(linker, "/include:tprof_loader_callback")
__declspec(allocate(".CRT$XLCZ"))
#else
__attribute__((section(".CRT$XLCZ"), used))
#endif
    const PIMAGE_TLS_CALLBACK tprof_loader_callback = on_loader_event;

int tprof_os_hook(const tprof_os_hooks *hooks)
{
    if (windows_hooks)
        return 0;
    FARPROC found = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "RtlDllShutdownInProgress");
    is_shutting_down = (BOOLEAN(NTAPI *)(void))(void (*)(void))found;
    wakeup = CreateEventW(NULL, FALSE, FALSE, NULL);
    windows_hooks = wakeup ? hooks : NULL;
    return wakeup ? 0 : ENOMEM;
}

void tprof_os_unhook(void)
{
    if (atomic_exchange(&windows_hooks, NULL))
        CloseHandle(wakeup);
}

bool tprof_os_watch_thread(void *watched)
{
    TPROF_OF_THREAD(watched_by_thread) = watched;
    return true;
}

void *tprof_os_watched(void)
{
    return TPROF_OF_THREAD(watched_by_thread);
}

/* ---- Files ---- */

#define TPROF_ANY_SHARING (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

static HANDLE handle_of_file(const tprof_os_file *file)
{
    return (HANDLE)file->handle;
}

static HANDLE open_handle(const char *path, DWORD access, DWORD sharing, DWORD creation)
{
    wchar_t wide[TPROF_WIDE_PATH];
    widen_text(wide, path);
    return CreateFileW(wide, access, sharing, NULL, creation, FILE_ATTRIBUTE_NORMAL, NULL);
}

int tprof_os_make_absolute(char absolute[TPROF_MAX_PATH], const char *path)
{
    wchar_t wide[TPROF_WIDE_PATH], full[TPROF_WIDE_PATH];
    if (!widen_text(wide, path))
        return ENAMETOOLONG;
    DWORD size = GetFullPathNameW(wide, TPROF_WIDE_PATH, full, NULL);
    if (size == 0)
        return errno_of_last_error();
    return size < TPROF_WIDE_PATH && narrow_text(absolute, TPROF_MAX_PATH, full) ? 0 : ENAMETOOLONG;
}

static tprof_file_facts facts_of_handle(HANDLE handle)
{
    BY_HANDLE_FILE_INFORMATION file;
    DWORD type = handle == INVALID_HANDLE_VALUE ? FILE_TYPE_UNKNOWN : GetFileType(handle);
    if (type == FILE_TYPE_UNKNOWN)
        return (tprof_file_facts){.kind = TPROF_NO_FILE};
    if (type != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &file))
        return (tprof_file_facts){.kind = type == FILE_TYPE_PIPE ? TPROF_PIPE : TPROF_DEVICE,
                                  .identity = type};
    uint64_t index = (uint64_t)file.nFileIndexHigh << 32 | file.nFileIndexLow;
    uint64_t volume = (uint64_t)file.dwVolumeSerialNumber << 24;
    return (tprof_file_facts){.kind = TPROF_REGULAR_FILE,
                              .identity = (index ^ volume) | UINT64_C(1) << 63,
                              .size = (uint64_t)file.nFileSizeHigh << 32 | file.nFileSizeLow};
}

/* To open a named pipe would use up its one connection. */
static bool names_pipe(const char *path)
{
    return _strnicmp(path, "\\\\.\\pipe\\", 9) == 0;
}

tprof_file_facts tprof_os_look_at(const char *path)
{
    if (names_pipe(path))
        return (tprof_file_facts){.kind = TPROF_PIPE};
    HANDLE handle = open_handle(path, FILE_READ_ATTRIBUTES, TPROF_ANY_SHARING, OPEN_EXISTING);
    tprof_file_facts facts = facts_of_handle(handle);
    if (handle != INVALID_HANDLE_VALUE)
        CloseHandle(handle);
    return facts;
}

/* There is only standard output. */
int tprof_os_descriptor_named(const char *path)
{
    return strcmp(path, "-") == 0 ? 1 : -1;
}

/* A mark on a process is an event that is named after it, and lasts as long as it does. */
#define TPROF_NAME_MARK(name, mark, process)                                                                 \
    swprintf(name, sizeof(name) / sizeof *(name), L"Local\\tprof-%ls-%lu", mark, process)

/* Returns false if it had the mark already. */
static bool mark_process(const wchar_t *mark)
{
    wchar_t name[64];
    TPROF_NAME_MARK(name, mark, GetCurrentProcessId());
    return !CreateEventW(NULL, FALSE, FALSE, name) || GetLastError() != ERROR_ALREADY_EXISTS;
}

static DWORD parent_of(HANDLE processes, DWORD process)
{
    PROCESSENTRY32W entry = {.dwSize = sizeof entry};
    for (BOOL has = Process32FirstW(processes, &entry); has; has = Process32NextW(processes, &entry))
        if (entry.th32ProcessID == process)
            return entry.th32ParentProcessID;
    return 0;
}

/* A dead parent's number may be used again, so the parents may go round in a circle. */
static bool is_marked_above(const wchar_t *mark)
{
    HANDLE processes = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0), found = NULL;
    if (processes == INVALID_HANDLE_VALUE)
        return false;
    DWORD own = GetCurrentProcessId(), process = parent_of(processes, own);
    for (int steps = 0; steps < 32 && process != 0 && process != own && !found; steps++) {
        wchar_t name[64];
        TPROF_NAME_MARK(name, mark, process);
        found = OpenEventW(SYNCHRONIZE, FALSE, name);
        process = parent_of(processes, process);
    }
    CloseHandle(processes);
    return found && CloseHandle(found);
}

void tprof_os_reserve_descriptor(int descriptor)
{
    (void)descriptor;
    mark_process(L"reserved");
}

bool tprof_os_is_reserved_above(int descriptor)
{
    (void)descriptor;
    return is_marked_above(L"reserved");
}

int tprof_os_open(tprof_os_file *file, const char *path, tprof_open_mode mode, unsigned permissions)
{
    (void)permissions; /* a new file has its folder's */
    DWORD creation = mode == TPROF_OPEN_OLD   ? OPEN_EXISTING
                     : mode == TPROF_OPEN_NEW ? CREATE_NEW
                                              : OPEN_ALWAYS;
    HANDLE handle = open_handle(path, GENERIC_WRITE | FILE_READ_ATTRIBUTES,
                                FILE_SHARE_READ | FILE_SHARE_DELETE, creation);
    if (handle == INVALID_HANDLE_VALUE)
        return errno_of_last_error() == ENOENT && names_pipe(path) ? ENXIO : errno_of_last_error();
    *file = (tprof_os_file){(intptr_t)handle,
                            names_pipe(path) ? tprof_os_look_at(path) : facts_of_handle(handle)};
    return 0;
}

int tprof_os_share(tprof_os_file *file, int descriptor)
{
    (void)descriptor;
    HANDLE process = GetCurrentProcess(), handle = NULL;
    if (!DuplicateHandle(process, GetStdHandle(STD_OUTPUT_HANDLE), process, &handle, 0, FALSE,
                         DUPLICATE_SAME_ACCESS))
        return errno_of_last_error();
    *file = (tprof_os_file){(intptr_t)handle, facts_of_handle(handle)};
    return 0;
}

/* Only a named pipe has no identity, and it gives each connection a stream of its own. */
bool tprof_os_take_stream(const tprof_os_file *file)
{
    return file->facts.kind == TPROF_DEVICE || file->facts.identity == 0 ||
           (!is_marked_above(L"taken") && mark_process(L"taken"));
}

/* No program closes handles that it does not know. */
bool tprof_os_is_open(const tprof_os_file *file)
{
    (void)file;
    return true;
}

typedef struct stall_watch {
    void (*on_stall)(void *context);
    void *context;
} stall_watch;

static void CALLBACK on_stall_timer(PTP_CALLBACK_INSTANCE instance, void *stalled, PTP_TIMER timer)
{
    (void)instance, (void)timer;
    const stall_watch *watch = stalled;
    watch->on_stall(watch->context);
}

/* A write to a full pipe blocks, so a timer tells of it. */
int tprof_os_write(const tprof_os_file *file, const void *bytes, size_t size, void (*on_stall)(void *context),
                   void *context)
{
    stall_watch watch = {on_stall, context};
    bool may_stall = on_stall && file->facts.kind == TPROF_PIPE && !tprof_os_is_alone();
    PTP_TIMER timer = may_stall ? CreateThreadpoolTimer(on_stall_timer, &watch, NULL) : NULL;
    uint64_t from_now = 0 - TPROF_PATIENCE_NS / TPROF_NS_PER_FILETIME;
    if (timer)
        SetThreadpoolTimer(timer, &(FILETIME){(DWORD)from_now, (DWORD)(from_now >> 32)}, 0, 0);
    int error = 0;
    for (size_t done = 0; done < size && !error;) {
        DWORD written = 0, most = 1 << 24;
        if (!WriteFile(handle_of_file(file), (const char *)bytes + done,
                       size - done < most ? (DWORD)(size - done) : most, &written, NULL))
            error = errno_of_last_error();
        else if (written == 0) /* a pipe that does not wait is full */
            Sleep(1);
        done += written;
    }
    if (timer) {
        SetThreadpoolTimer(timer, NULL, 0, 0);
        WaitForThreadpoolTimerCallbacks(timer, TRUE);
        CloseThreadpoolTimer(timer);
    }
    return error;
}

int tprof_os_cut(const tprof_os_file *file, uint64_t size)
{
    LARGE_INTEGER end = {.QuadPart = (LONGLONG)size};
    bool is_cut =
        SetFilePointerEx(handle_of_file(file), end, NULL, FILE_BEGIN) && SetEndOfFile(handle_of_file(file));
    return is_cut ? 0 : errno_of_last_error();
}

int tprof_os_close(const tprof_os_file *file)
{
    return CloseHandle(handle_of_file(file)) ? 0 : errno_of_last_error();
}

static bool widen_unless_link(wchar_t wide[TPROF_WIDE_PATH], const char *path)
{
    return widen_text(wide, path) && !(GetFileAttributesW(wide) & FILE_ATTRIBUTE_REPARSE_POINT);
}

void tprof_os_remove(const char *path)
{
    wchar_t wide[TPROF_WIDE_PATH];
    if (widen_unless_link(wide, path))
        DeleteFileW(wide);
}

bool tprof_os_rename(const char *path, const char *new_path)
{
    wchar_t wide[TPROF_WIDE_PATH], new_wide[TPROF_WIDE_PATH];
    return widen_unless_link(wide, path) && widen_text(new_wide, new_path) &&
           MoveFileExW(wide, new_wide, MOVEFILE_REPLACE_EXISTING);
}

#endif
