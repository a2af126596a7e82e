#if !defined(_WIN32) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#endif
#include "fixed_locals.h"

#ifdef TPROF_HAS_FIXED_LOCALS

#include <link.h>
#include <sys/auxv.h>

typedef struct module_search {
    uintptr_t variable;
    bool is_past_program, is_found;
} module_search;

/* The program is listed first, unless dlmopen loaded us, and what dlopen loads comes after the loader. */
static int search_module(struct dl_phdr_info *module, size_t size, void *context)
{
    (void)size;
    module_search *search = context;
    uintptr_t loader = getauxval(AT_BASE);
    if (search->is_past_program ? loader == 0 || module->dlpi_addr == loader
                                : (uintptr_t)module->dlpi_phdr != getauxval(AT_PHDR))
        return true;
    search->is_past_program = true;
    for (size_t i = 0; i < module->dlpi_phnum; i++)
        search->is_found |=
            module->dlpi_phdr[i].p_type == PT_TLS &&
            search->variable - (uintptr_t)module->dlpi_tls_data < module->dlpi_phdr[i].p_memsz;
    return search->is_found;
}

intptr_t tprof_os_fixed_offset(const void *thread_local_variable)
{
    module_search search = {.variable = (uintptr_t)thread_local_variable};
    dl_iterate_phdr(search_module, &search);
    return search.is_found ? (intptr_t)(search.variable - (uintptr_t)tprof_os_load_fixed(0)) : 0;
}

#endif
