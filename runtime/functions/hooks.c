/* The hooks of -finstrument-functions: a zone for each call. See docs/functions.md.
 *
 * The hooks do not come in pairs. A function may be entered before the session begins, and a longjmp or an
 * exception may leave one unannounced. So each thread lists the calls whose zones are open, and only taking a
 * call off that list ends a zone. */
#include "modules.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

#define MAX_OPEN_CALLS ((size_t)65536)
#define EXPORTED __attribute__((visibility("default"), used)) TPROF_NO_HOOKS
#define APART __attribute__((noinline))
#define RARE __attribute__((noinline, cold))

typedef struct open_call {
    const void *function;
    uintptr_t stack;       /* lower in a callee; an inlined function has its host's */
    const void *caller;    /* the return address, which an inlined function shares too */
    const void *hook_site; /* where it called the hook from */
    uint64_t scope;        /* unlike a plain zone, a scope may be open when the session stops */
} open_call;

typedef enum thread_mode {
    NEW,
    READY,
    IN_HOOK, /* so another hook is a signal handler's, or the allocator's, and leaves the list alone */
    FORKED,  /* in a child, perhaps still inside fork */
    OFF      /* in our own use of the allocator, or past the thread's end */
} thread_mode;

static _Thread_local __attribute__((tls_model("initial-exec"))) struct {
    thread_mode mode;
    size_t depth;
    open_call *calls;
    tprof_module *last_module;
    const void *caller_of_fork_handlers;
    size_t depth_in_fork_handler;
} self;

TPROF_INLINE void set_mode(thread_mode mode)
{
    atomic_signal_fence(memory_order_seq_cst);
    self.mode = mode;
    atomic_signal_fence(memory_order_seq_cst);
}

TPROF_INLINE void end_innermost_call(tprof_recorder *session)
{
    tprof_leave_scope(&(tprof_begun_scope){session, self.calls[--self.depth].scope});
}

static void end_calls_from(tprof_recorder *session, size_t depth)
{
    while (self.depth > depth)
        end_innermost_call(session);
}

/* ---- Threads, children and modules ---- */

static pthread_key_t list_key;
static bool has_list_key;

/* pthread_exit leaves calls open. */
static void end_thread(void *calls)
{
    set_mode(OFF);
    end_calls_from(tprof_thread(), 0);
    munmap(calls, MAX_OPEN_CALLS * sizeof(open_call));
}

static void note_fork_in_child(void)
{
    self.caller_of_fork_handlers = __builtin_return_address(0);
    set_mode(self.mode == READY ? FORKED : self.mode);
}

/* A child's first zone starts its session, which calls malloc. That must wait for the allocator's fork
 * handler to release its locks. The handlers are known by having the same caller as ours. */
RARE static void leave_out_fork_handlers(const void *caller, bool is_entry)
{
    if (self.depth_in_fork_handler == 0 && caller != self.caller_of_fork_handlers)
        set_mode(READY);
    else if (is_entry)
        self.depth_in_fork_handler++;
    else
        self.depth_in_fork_handler--;
}

static void hook_process(void)
{
    has_list_key = pthread_key_create(&list_key, end_thread) == 0;
    pthread_atfork(NULL, NULL, note_fork_in_child);
}

/* So end_thread runs while the thread can still record, and our fork handler before all others. */
__attribute__((section(".preinit_array"),
               used)) static void (*const before_constructors)(void) = hook_process;

static open_call *new_list(void)
{
    void *calls = mmap(NULL, MAX_OPEN_CALLS * sizeof(open_call), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (calls != MAP_FAILED && has_list_key)
        pthread_setspecific(list_key, calls);
    return calls == MAP_FAILED ? NULL : calls;
}

/* Nothing may jump out of this, or cancel it. */
RARE static tprof_module *prepare(uintptr_t address)
{
    int error = errno, cancel_state = 0;
    sigset_t all, mask;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &mask);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    thread_mode mode = self.mode;
    set_mode(OFF);
    if (mode == NEW) {
        self.calls = new_list();
        mode = self.calls ? READY : OFF;
    }
    tprof_module *module = tprof_find_module(address);
    module = module ? module : tprof_read_module(address);
    set_mode(mode);
    pthread_setcancelstate(cancel_state, &cancel_state);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    errno = error;
    return module;
}

/* ---- Zones ---- */

/* The session copies this name, as a site cannot be made here. */
RARE static uint64_t begin_by_offset(tprof_recorder *session, const tprof_module *module, uintptr_t address,
                                     bool is_scope)
{
    char text[NAME_MAX + sizeof "+0x" + 2 * sizeof address], *name = text + sizeof text;
    *--name = '\0';
    uintptr_t offset = address - (module ? module->bias : 0);
    do
        *--name = "0123456789abcdef"[offset % 16];
    while ((offset /= 16) != 0);
    *--name = 'x', *--name = '0', *--name = '+';
    size_t size = module ? strlen(module->name) : 0;
    name = memcpy(name - size, module ? module->name : "", size);
    if (is_scope)
        return tprof_enter_scope(session, tprof_given(name), TPROF_SITE_OF(name)).scope;
    TPROF_BEGIN(session, name);
    return 0;
}

TPROF_INLINE uint64_t begin_zone(tprof_recorder *session, uintptr_t address, bool is_scope)
{
    tprof_module *module = self.last_module;
    if (TPROF_UNLIKELY(!module || !tprof_module_holds(module, address))) {
        module = tprof_find_module(address);
        self.last_module = module = module ? module : prepare(address);
    }
    tprof_site *site = module ? tprof_slot_of(module, address)->site : NULL;
    if (TPROF_UNLIKELY(!site))
        return begin_by_offset(session, module, address, is_scope);
    if (is_scope)
        return tprof_enter_scope_at(session, site).scope;
    TPROF_BEGIN_AT(session, site);
    return 0;
}

/* Ends calls that the stack shows to have been left, unless it is a signal handler's own stack. */
RARE static void end_abandoned_calls(tprof_recorder *session, size_t depth)
{
    int error = errno;
    stack_t signal_stack;
    if (sigaltstack(NULL, &signal_stack) == 0 && signal_stack.ss_flags & SS_ONSTACK)
        while (depth < self.depth && self.calls[depth].stack < (uintptr_t)signal_stack.ss_sp)
            depth++;
    errno = error;
    end_calls_from(session, depth);
}

/* A call that is no higher on the stack than the new one has been left, unless it is its inlining host. */
TPROF_INLINE void enter(tprof_recorder *session, open_call call)
{
    size_t still_open = self.depth;
    for (size_t i = self.depth; i > 0 && self.calls[i - 1].stack <= call.stack; i--) {
        const open_call *other = &self.calls[i - 1];
        bool is_host =
            other->stack == call.stack && other->caller == call.caller && other->hook_site != call.hook_site;
        still_open = is_host ? still_open : i - 1;
    }
    if (TPROF_UNLIKELY(still_open < self.depth))
        end_abandoned_calls(session, still_open);
    if (TPROF_LIKELY(self.depth < MAX_OPEN_CALLS)) {
        open_call *added = &self.calls[self.depth++];
        *added = call;
        added->scope = begin_zone(session, (uintptr_t)call.function, true);
    }
}

/* The function is not the innermost on the list, and may not be on it at all. */
RARE static void leave_out_of_turn(tprof_recorder *session, const void *function, uintptr_t stack,
                                   bool is_tail_call)
{
    size_t depth = self.depth;
    while (depth > 0 && self.calls[depth - 1].stack < stack)
        depth--;
    end_abandoned_calls(session, depth);
    while (depth > 0 && self.calls[depth - 1].function != function)
        depth--;
    if (depth > 0 && !is_tail_call)
        end_calls_from(session, depth - 1);
}

/* A function that jumps to the hook has given up its frame, so `stack` is already its caller's. */
TPROF_INLINE void leave(tprof_recorder *session, const void *function, uintptr_t stack, bool is_tail_call)
{
    const open_call *innermost = &self.calls[self.depth - 1];
    bool was_too_deep = self.depth == MAX_OPEN_CALLS && stack < innermost->stack + is_tail_call;
    if (TPROF_UNLIKELY(was_too_deep))
        return;
    if (TPROF_LIKELY(innermost->function == function && (innermost->stack >= stack || is_tail_call)))
        end_innermost_call(session);
    else
        leave_out_of_turn(session, function, stack, is_tail_call);
}

/* ---- The hooks ---- */

/* These two are apart so that with no session a hook saves no registers. */
APART static void on_entry(void *function, void *caller, void *stack, void *hook_site,
                           tprof_recorder *session)
{
    if (TPROF_UNLIKELY(self.mode != READY)) {
        if (self.mode == NEW)
            prepare((uintptr_t)function);
        else if (self.mode == FORKED)
            leave_out_fork_handlers(caller, true);
        else if (self.mode == IN_HOOK)
            begin_zone(session, (uintptr_t)function, false);
        if (self.mode != READY)
            return;
    }
    set_mode(IN_HOOK);
    enter(session, (open_call){function, (uintptr_t)stack, caller, hook_site, 0});
    set_mode(READY);
}

APART static void on_return(void *function, void *caller, void *stack, void *hook_site,
                            tprof_recorder *session)
{
    if (TPROF_UNLIKELY(self.mode != READY)) {
        if (self.mode == FORKED)
            leave_out_fork_handlers(caller, false);
        else if (self.mode == IN_HOOK)
            TPROF_END(session);
        if (self.mode != READY)
            return;
    }
    set_mode(IN_HOOK);
    if (TPROF_LIKELY(self.depth > 0))
        leave(session, function, (uintptr_t)stack, hook_site == caller);
    set_mode(READY);
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
EXPORTED void __cyg_profile_func_enter(void *function, void *caller);
EXPORTED void __cyg_profile_func_exit(void *function, void *caller);

void __cyg_profile_func_enter(void *function, void *caller)
{
    tprof_recorder *session = tprof_thread();
    if (session)
        on_entry(function, caller, __builtin_dwarf_cfa(), __builtin_return_address(0), session);
}

void __cyg_profile_func_exit(void *function, void *caller)
{
    tprof_recorder *session = tprof_thread();
    if (session)
        on_return(function, caller, __builtin_dwarf_cfa(), __builtin_return_address(0), session);
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* Another library may take this one's addresses. */
EXPORTED __attribute__((weak)) int dlclose(void *handle)
{
    int (*next)(void *) = __extension__(int (*)(void *)) dlsym(RTLD_NEXT, "dlclose");
    int result = next ? next(handle) : 0; /* a static executable keeps the library */
    tprof_forget_unloaded_modules();
    return result;
}
