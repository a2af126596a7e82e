/* uthash, keyed afresh in each run so that no input can be made to collide. Include this, not uthash.h. */
#ifndef TOOLS_BASE_HASH_H
#define TOOLS_BASE_HASH_H

#include "memory.h"

#include <stdint.h>

uint64_t hash_bytes(const void *bytes, size_t size);

#define HASH_FUNCTION(key, size, hash) ((hash) = (unsigned)hash_bytes(key, size))
#define uthash_fatal(cause) out_of_memory()
#include <uthash.h>

#endif
