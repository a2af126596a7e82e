/* A module is the executable or a shared object, with a table from its functions' addresses to their sites.
 *
 * Making a site calls malloc, which a signal handler or the inside of an allocator must not do. So all of a
 * module's sites are made at once, before any of its code holds a lock. After that its table never changes,
 * and is never freed, so reading it takes no lock. */
#ifndef TPROF_FUNCTIONS_MODULES_H
#define TPROF_FUNCTIONS_MODULES_H

#include <limits.h>
#include <stdatomic.h>
#include <tprof/session.h>

#pragma GCC visibility push(hidden)

typedef struct tprof_function {
    uintptr_t address; /* 0 in a free slot */
    tprof_site *site;
} tprof_function;

typedef struct tprof_module {
    struct tprof_module *next;
    uintptr_t start;
    atomic_uintptr_t size; /* 0 once it is unloaded */
    uintptr_t bias;        /* an address less this is the one in the file */
    char name[NAME_MAX + 1];
    size_t slot_mask;
    tprof_function slots[];
} tprof_module;

/* NULL if it has not been read. */
tprof_module *tprof_find_module(uintptr_t address);

/* The first call reads every module that is loaded. NULL if none holds the address, or without memory. */
tprof_module *tprof_read_module(uintptr_t address);

void tprof_forget_unloaded_modules(void);

TPROF_INLINE bool tprof_module_holds(const tprof_module *module, uintptr_t address)
{
    return address - module->start < atomic_load_explicit(&module->size, memory_order_relaxed);
}

/* The function's slot, or else a free one. */
TPROF_INLINE tprof_function *tprof_slot_of(tprof_module *module, uintptr_t address)
{
    size_t i = (size_t)(address * UINT64_C(0x9e3779b97f4a7c15) >> 32) & module->slot_mask;
    while (TPROF_UNLIKELY(module->slots[i].address != address) && module->slots[i].address != 0)
        i = (i + 1) & module->slot_mask;
    return &module->slots[i];
}

#pragma GCC visibility pop

#endif
