#include "modules.h"

#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define OWN_EXECUTABLE "/proc/self/exe"

/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
__attribute__((weak)) char *__cxa_demangle(const char *name, char *buffer, size_t *size, int *status);

static tprof_module *_Atomic modules;

/* ---- What the loader has loaded ---- */

typedef struct loaded_object {
    struct dl_phdr_info info;
    uintptr_t start, end;
} loaded_object;

static loaded_object describe_object(const struct dl_phdr_info *info)
{
    loaded_object object = {.info = *info};
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD) { /* these are in order of address */
            object.start = object.end == 0 ? info->dlpi_addr + segment->p_vaddr : object.start;
            object.end = info->dlpi_addr + segment->p_vaddr + segment->p_memsz;
        }
    }
    return object;
}

typedef struct object_search {
    uintptr_t address;
    loaded_object *found;
} object_search;

static int try_object(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    const object_search *search = context;
    *search->found = describe_object(info);
    return search->found->start <= search->address && search->address < search->found->end;
}

static bool find_object_at(uintptr_t address, loaded_object *found)
{
    return dl_iterate_phdr(try_object, &(object_search){address, found});
}

/* ---- Its file ---- */

typedef struct elf_file {
    char *bytes;
    size_t size;
} elf_file;

typedef struct symbol_table {
    const ElfW(Sym) * symbols;
    const char *names; /* ends in a NUL */
    size_t count, names_size;
} symbol_table;

static elf_file map_file(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return (elf_file){0};
    struct stat status;
    size_t size = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    return bytes == MAP_FAILED ? (elf_file){0} : (elf_file){bytes, size};
}

/* NULL unless all of it is in the file. */
static const void *part_of(elf_file file, size_t offset, size_t size)
{
    return offset < file.size && size <= file.size - offset ? file.bytes + offset : NULL;
}

static bool file_has(elf_file file, size_t offset, const void *bytes, size_t size)
{
    const void *part = part_of(file, offset, size);
    return part && memcmp(part, bytes, size) == 0;
}

/* A new build may have taken the file's place. One of the notes is the build ID. */
static bool is_file_of(elf_file file, const ElfW(Ehdr) * header, const struct dl_phdr_info *info)
{
    bool is_same = file_has(file, header->e_phoff, info->dlpi_phdr, info->dlpi_phnum * sizeof(ElfW(Phdr)));
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum;
         segment++) {
        const void *loaded =
            (void *)(info->dlpi_addr + segment->p_vaddr); /* NOLINT(performance-no-int-to-ptr) */
        if (segment->p_type == PT_NOTE && segment->p_memsz > 0)
            is_same = is_same && file_has(file, segment->p_offset, loaded, segment->p_memsz);
    }
    return is_same;
}

/* .symtab, or else .dynsym, or else an empty table. */
static symbol_table find_symbols(elf_file file, const struct dl_phdr_info *info)
{
    symbol_table table = {0};
    const ElfW(Ehdr) *header = part_of(file, 0, sizeof *header);
    if (!header || !is_file_of(file, header, info))
        return table;
    const ElfW(Shdr) *sections = part_of(file, header->e_shoff, header->e_shnum * sizeof *sections);
    for (size_t i = 0; sections && i < header->e_shnum; i++) {
        const ElfW(Shdr) *section = &sections[i];
        bool is_better = section->sh_type == SHT_SYMTAB || (section->sh_type == SHT_DYNSYM && !table.symbols);
        if (!is_better || section->sh_link >= header->e_shnum)
            continue;
        const ElfW(Shdr) *strings = &sections[section->sh_link];
        symbol_table found = {part_of(file, section->sh_offset, section->sh_size),
                              part_of(file, strings->sh_offset, strings->sh_size),
                              section->sh_size / sizeof(ElfW(Sym)), strings->sh_size};
        if (found.symbols && found.names && found.names_size > 0 && found.names[found.names_size - 1] == '\0')
            table = found;
    }
    return table;
}

/* ---- Its sites ---- */

/* An undefined one has a value if its address is that of a stub in the executable. */
static bool is_function(const ElfW(Sym) * symbol)
{
    return ELF32_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_value != 0;
}

/* Of several names for an address the last stays, and global ones come after local ones. */
static void add_function(tprof_module *module, uintptr_t address, const char *name, const char *file)
{
    bool is_mangled = __cxa_demangle && strncmp(name, "_Z", 2) == 0;
    char *demangled = is_mangled ? __cxa_demangle(name, NULL, NULL, &(int){0}) : NULL;
    tprof_function *slot = tprof_slot_of(module, address);
    if (slot->site)
        tprof_site_free(slot->site);
    *slot = (tprof_function){address, tprof_site_new(demangled ? demangled : name, file, 0)};
    free(demangled);
}

static tprof_module *new_module(const loaded_object *object, const char *path, symbol_table table)
{
    size_t slot_count = 1, function_count = 0;
    for (size_t i = 0; i < table.count; i++)
        function_count += is_function(&table.symbols[i]);
    while (slot_count < 2 * function_count)
        slot_count *= 2;
    tprof_module *module = calloc(1, sizeof *module + slot_count * sizeof *module->slots);
    if (!module)
        return NULL;
    module->start = object->start;
    module->size = object->end - object->start;
    module->bias = object->info.dlpi_addr;
    module->slot_mask = slot_count - 1;
    snprintf(module->name, sizeof module->name, "%.*s", NAME_MAX, basename(path));

    const char *source = ""; /* a source file's symbol comes before its local ones */
    for (size_t i = 0; i < table.count; i++) {
        const ElfW(Sym) *symbol = &table.symbols[i];
        const char *name = symbol->st_name < table.names_size ? table.names + symbol->st_name : "";
        bool has_source = ELF32_ST_BIND(symbol->st_info) == STB_LOCAL && source[0];
        if (ELF32_ST_TYPE(symbol->st_info) == STT_FILE)
            source = name;
        else if (is_function(symbol))
            add_function(module, module->bias + symbol->st_value, name, has_source ? source : module->name);
    }
    return module;
}

/* Threads that need a module at once each read it, since one that waited might hold a lock that the other
 * needs. The first to finish is kept. */
static void publish_module(tprof_module *module)
{
    module->next = modules;
    while (!tprof_find_module(module->start))
        if (atomic_compare_exchange_strong(&modules, &module->next, module))
            return;
    for (size_t i = 0; i <= module->slot_mask; i++)
        if (module->slots[i].site)
            tprof_site_free(module->slots[i].site);
    free(module);
}

static void read_object(const loaded_object *object)
{
    if (tprof_find_module(object->start))
        return;
    const char *path = object->info.dlpi_name;
    char *executable = path[0] ? NULL : realpath(OWN_EXECUTABLE, NULL);
    elf_file file = map_file(path[0] ? path : OWN_EXECUTABLE);
    tprof_module *module =
        new_module(object, executable ? executable : path, find_symbols(file, &object->info));
    if (module)
        publish_module(module);
    if (file.bytes)
        munmap(file.bytes, file.size);
    free(executable);
}

static int read_each_object(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size, (void)context;
    loaded_object object = describe_object(info);
    read_object(&object);
    return 0;
}

tprof_module *tprof_find_module(uintptr_t address)
{
    tprof_module *module = modules;
    while (module && !tprof_module_holds(module, address))
        module = module->next;
    return module;
}

tprof_module *tprof_read_module(uintptr_t address)
{
    loaded_object object;
    if (!modules)
        dl_iterate_phdr(read_each_object, NULL);
    if (find_object_at(address, &object))
        read_object(&object);
    return tprof_find_module(address);
}

void tprof_forget_unloaded_modules(void)
{
    loaded_object object;
    for (tprof_module *module = modules; module; module = module->next)
        if (module->size > 0 && !find_object_at(module->start, &object))
            module->size = 0;
}
