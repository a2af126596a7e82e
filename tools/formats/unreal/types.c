#include "reader.h"

#include "tools/formats/common/common.h"

#include <stdlib.h>

/* The first that fits is taken. */
static const struct use {
    const char *logger, *event; /* NULL fits any */
    utrace_role role;
    unsigned required_numbers;
    const char *numbers[UTRACE_NUMBERS];
    const char *data[UTRACE_DATA_FIELDS]; /* the first is required */
} uses[] = {
    {"$Trace", "NewTrace", ROLE_NEW_TRACE, 2, {"StartCycle", "CycleFrequency"}, {NULL}},
    {"$Trace", "ThreadInfo", ROLE_THREAD_INFO, 0, {"ThreadId", "SystemId"}, {"Name"}},
    {"$Trace", NULL, ROLE_BOOKKEEPING, 0, {NULL}, {NULL}},
    {"CpuProfiler", "EventSpec", ROLE_EVENT_SPEC, 1, {"Id", "Line"}, {"Name"}},
    {"CpuProfiler", "MetadataSpec", ROLE_METADATA_SPEC, 1, {"Id"}, {"Name", "NameFormat"}},
    {"CpuProfiler", "Metadata", ROLE_METADATA, 2, {"Id", "SpecId"}, {NULL}},
    {"CpuProfiler", "EventBatch", ROLE_BATCH, 0, {NULL}, {"Data"}},
    {"CpuProfiler", "EventBatchV2", ROLE_BATCH_V2, 0, {NULL}, {"Data"}},
    {"CpuProfiler", "EventBatchV3", ROLE_BATCH_V3, 0, {NULL}, {"Data"}},
    {"CpuProfiler", "EndCapture", ROLE_LAST_BATCH, 0, {NULL}, {NULL, "Data"}},
    {"CpuProfiler", "EndThread", ROLE_END_THREAD, 0, {"Cycle"}, {NULL}},
    {"Cpu", NULL, ROLE_CPU_SCOPE, 0, {NULL}, {NULL}},
    {NULL, NULL, ROLE_OTHER, 0, {NULL}, {NULL}},
};

enum { FIELD_COUNT = 2, FLAGS, LOGGER_SIZE, EVENT_SIZE, FIELDS }; /* offsets in a declaration */
enum { REGULAR_FIELD, REFERENCE_FIELD, DEFINITION_FIELD };

static const char too_short[] = "a declaration is too short for its fields and names";

static bool is_named(const uint8_t *text, size_t size, const char *name)
{
    return name != NULL && strlen(name) == size && memcmp(text, name, size) == 0;
}

static const struct use *find_use(const uint8_t *logger, size_t logger_size, size_t event_size)
{
    const struct use *use = uses;
    while (use->logger != NULL &&
           !(is_named(logger, logger_size, use->logger) &&
             (use->event == NULL || is_named(logger + logger_size, event_size, use->event))))
        use++;
    return use;
}

static void bind_field(utrace_type *type, const struct use *use, utrace_field field, const uint8_t *name,
                       size_t name_size)
{
    for (size_t i = 0; i < UTRACE_NUMBERS; i++)
        if (is_named(name, name_size, use->numbers[i]))
            type->numbers[i] = field;
    for (size_t i = 0; i < UTRACE_DATA_FIELDS; i++)
        if (is_named(name, name_size, use->data[i]))
            type->data[i] = field;
    if (use->role == ROLE_EVENT_SPEC && is_named(name, name_size, "File"))
        type->file = field;
}

static const char *check_fields(const utrace_type *type, const struct use *use)
{
    static const char lacking[] = "a CPU profiler event is declared without a field that it needs";
    for (size_t i = 0; i < UTRACE_NUMBERS; i++) {
        utrace_field field = type->numbers[i];
        if (i < use->required_numbers && field.size == 0)
            return lacking;
        if (field.size > sizeof(uint64_t) || (uint32_t)field.offset + field.size > type->fixed_size)
            return "a field is declared to lie outside its event";
    }
    return use->data[0] != NULL && !type->data[0].is_declared ? lacking : NULL;
}

static const char *parse_declaration(utrace_types *types, utrace_type *type, unsigned protocol,
                                     const uint8_t *bytes, size_t size)
{
    size_t family_size = protocol > UTRACE_OLDEST_PROTOCOL ? 2 : 0, entry_size = family_size + 6;
    size_t logger_at = FIELDS + bytes[FIELD_COUNT] * entry_size;
    size_t name_at = logger_at + bytes[LOGGER_SIZE] + bytes[EVENT_SIZE];
    if (name_at > size)
        return too_short;
    const struct use *use = find_use(bytes + logger_at, bytes[LOGGER_SIZE], bytes[EVENT_SIZE]);
    type->role = (uint8_t)use->role;
    type->flags = bytes[FLAGS];
    type->name = name_id_unpadded(&types->texts, bytes + logger_at + bytes[LOGGER_SIZE], bytes[EVENT_SIZE]);
    for (size_t i = 0; i < bytes[FIELD_COUNT]; i++) {
        unsigned family = family_size > 0 ? bytes[FIELDS + i * entry_size] : REGULAR_FIELD;
        const uint8_t *entry = bytes + FIELDS + i * entry_size + family_size;
        if (family > DEFINITION_FIELD)
            return "a declaration has a field of an unknown family";
        size_t name_size = family == DEFINITION_FIELD ? 0 : entry[5];
        if (name_size > size - name_at)
            return too_short;
        utrace_field field = {true, (uint8_t)i, entry[family == DEFINITION_FIELD ? 5 : 4],
                              (uint16_t)load_number(entry, 2), (uint16_t)load_number(entry + 2, 2)};
        if (family != REGULAR_FIELD)
            field.size = (uint16_t)(1U << (field.type & UTRACE_SIZE_BITS));
        type->fixed_size += field.size;
        bind_field(type, use, field, bytes + name_at, name_size);
        name_at += name_size;
    }
    return check_fields(type, use);
}

const char *utrace_declare(utrace_types *types, unsigned protocol, const uint8_t *bytes, size_t size)
{
    if (size < FIELDS)
        return too_short;
    size_t uid = load_number(bytes, 2);
    if (uid < UTRACE_FIRST_UID)
        return "a declaration takes a reserved uid";
    utrace_type type = {.is_declared = true,
                        .declaration = name_id_unpadded(&types->texts, bytes, (uint32_t)size)};
    const utrace_type *earlier = utrace_type_of(types, uid);
    if (earlier != NULL)
        return earlier->declaration == type.declaration ? NULL : "a uid is declared in two different ways";
    const char *fault = parse_declaration(types, &type, protocol, bytes, size);
    if (fault != NULL)
        return fault;
    EXTEND(types->by_uid, types->count, types->capacity, uid + 1);
    types->by_uid[uid] = type;
    return NULL;
}

void utrace_free_types(utrace_types *types)
{
    free(types->by_uid);
    name_table_free(&types->texts);
}
