/* YAJL does not check what it allocates, so every parser and generator gets these functions, which do. */
#ifndef TOOLS_BASE_JSON_MEMORY_H
#define TOOLS_BASE_JSON_MEMORY_H

#include <yajl/yajl_common.h>

extern yajl_alloc_funcs json_memory;

#endif
