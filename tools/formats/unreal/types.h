/* The types of event that a .utrace file declares, and which of them we have a use for. */
#ifndef TOOLS_FORMATS_UNREAL_TYPES_H
#define TOOLS_FORMATS_UNREAL_TYPES_H

#include "tools/base/names.h"

/* With the numbers and the data that an event of each role has. */
typedef enum utrace_role {
    ROLE_OTHER,
    ROLE_BOOKKEEPING,   /* of the trace itself */
    ROLE_NEW_TRACE,     /* start cycle, frequency */
    ROLE_THREAD_INFO,   /* stream, or 0 for the one it is in; system ID; name */
    ROLE_EVENT_SPEC,    /* ID, line; name, file */
    ROLE_METADATA_SPEC, /* ID; name */
    ROLE_METADATA,      /* ID, its spec's ID */
    ROLE_BATCH,         /* records, as have the next three */
    ROLE_BATCH_V2,
    ROLE_BATCH_V3,
    ROLE_LAST_BATCH, /* of the version of those before it */
    ROLE_END_THREAD, /* cycle, or 0 */
    ROLE_CPU_SCOPE,  /* name */

    /* Built in, and so never declared. */
    ROLE_TIMED_ENTER, /* cycle, whether it counts from the start cycle */
    ROLE_TIMED_LEAVE  /* the same */
} utrace_role;

enum { UTRACE_NUMBERS = 2, UTRACE_DATA_FIELDS = 2 };

typedef struct utrace_field {
    bool is_declared;
    uint8_t index, type;
    uint16_t offset, size;
} utrace_field;

typedef struct utrace_type {
    bool is_declared;
    uint8_t role, flags;
    uint32_t fixed_size;
    uint32_t declaration; /* its bytes, in `texts` */
    uint32_t name;        /* in `texts` */
    utrace_field numbers[UTRACE_NUMBERS];
    utrace_field data[UTRACE_DATA_FIELDS]; /* the second stands in if the first is empty */
    utrace_field file;
} utrace_type;

/* A zeroed one is empty. */
typedef struct utrace_types {
    utrace_type *by_uid;
    size_t count, capacity;
    name_table texts;
} utrace_types;

/* Returns what is wrong with the declaration, or NULL. */
const char *utrace_declare(utrace_types *types, unsigned protocol, const uint8_t *bytes, size_t size);

static inline const utrace_type *utrace_type_of(const utrace_types *types, size_t uid)
{
    return uid < types->count && types->by_uid[uid].is_declared ? &types->by_uid[uid] : NULL;
}

void utrace_free_types(utrace_types *types);

#endif
