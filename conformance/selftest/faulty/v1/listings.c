#include "conformance/selftest/faulty/faulty.h"

static const char *const types[] = {"", "int", "uint", "float"};

static void print_name(FILE *out, text name)
{
    const char *digits = HAS(loose_listing) ? "0123456789ABCDEF" : "0123456789abcdef";
    for (size_t i = 0; i < name.size; i++) {
        putc_unlocked(digits[name.bytes[i] / 16], out);
        putc_unlocked(digits[name.bytes[i] % 16], out);
    }
}

static void end_line(FILE *out, text last_field)
{
    fputs(HAS(loose_listing) && last_field.size == 0 ? "" : "\t", out);
    print_name(out, last_field);
    fputs(HAS(loose_listing) ? "\r\n" : "\n", out);
}

static void print_value(FILE *out, const event *variable)
{
    bool is_signed = variable->type == UINT
                         ? HAS(signed_uint)
                         : !HAS(unsigned_int) && !(HAS(int_sign_off_by_one) && variable->bits == 0x80000000);
    fprintf(out, "\t%s\t", types[variable->type]);
    if (variable->type == FLOAT)
        fprintf(out, "%08" PRIx32 "\n", variable->bits);
    else
        fprintf(out, "%" PRId64 "\n", is_signed ? (int64_t)(int32_t)variable->bits : (int64_t)variable->bits);
}

void print_event(FILE *out, const event *next)
{
    static const char *const kinds[] = {"checkpoint", "zone_start", "zone_end", "info"};
    fprintf(out, "%" PRIu64, next->time);
    if (next->id == VARIABLE) {
        print_value(out, next);
    } else {
        fprintf(out, "\t%s", kinds[next->id]);
        end_line(out, next->name);
    }
}

void list_events(reader *self, FILE *out)
{
    event next = {0};
    for (uint64_t count = 1, depth = 0; !PAST(event_limit, count) && read_event(self, &next); count++) {
        depth += next.id == ZONE_START;
        if (PAST(event_depth_limit, depth) ||
            (HAS(events_reject_stray_end) && next.id == ZONE_END && depth == 0)) {
            self->error = "depth";
            return;
        }
        depth -= next.id == ZONE_END && depth > 0;
        print_event(out, &next);
    }
    if (HAS(prints_faulty_event) && self->error != NULL && strcmp(self->error, "time-backward") == 0)
        print_event(out, &next);
}

/* The ZoneStart or Variable that the next Info may name. */
typedef struct namer {
    bool is_waiting;
    event waiting;
} namer;

/* Whether `next` names `self->waiting`. */
static bool is_name(namer *self, const event *next)
{
    if (HAS(name_split_at_refill) && next->offset % (size_t)chosen_value == 0)
        self->is_waiting = false;
    bool has_no_gap = HAS(names_by_count)     ? next->count == 0
                      : HAS(names_by_low_gap) ? (uint32_t)next->gap == 0
                      : HAS(names_by_time)    ? next->time == self->waiting.time
                                              : next->gap == 0 || HAS(names_despite_gap);
    bool names = self->is_waiting && next->id == INFO && has_no_gap;
    if (next->id == ZONE_START || next->id == VARIABLE)
        *self = (namer){true, *next};
    else if (!HAS_AT(names_across, next->id) && !(HAS(names_by_time) && !names))
        self->is_waiting = false;
    return names;
}

typedef struct zone {
    uint64_t id, parent, start;
    text name;
} zone;

typedef struct zone_stack {
    zone *zones;
    size_t depth, capacity, name_bytes;
    uint64_t last_id;
} zone_stack;

static void print_zone(FILE *out, const zone *ended, uint64_t level, uint64_t time)
{
    bool is_reserved = ended->name.size >= 6 && memcmp(ended->name.bytes, "tprof:", 6) == 0;
    if ((HAS(drops_unnamed_zone) && ended->name.bytes == NULL) ||
        (HAS(drops_instant_zone) && time == ended->start) || (HAS(hides_reserved_names) && is_reserved) ||
        PAST(drops_deeper_than, level))
        return;
    fprintf(out, "%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64,
            NARROWED(zone_id_bits, ended->id), NARROWED(parent_bits, ended->parent),
            NARROWED(level_bits, level), ended->start, NARROWED(duration_bits, time - ended->start));
    end_line(out, ended->name);
}

static void push_zone(zone_stack *stack, uint64_t time)
{
    if (stack->depth == stack->capacity) {
        stack->zones = resized(stack->zones, (stack->capacity = 2 * stack->depth + 64) * sizeof(zone));
        memset(stack->zones + stack->depth, 0, (stack->capacity - stack->depth) * sizeof(zone));
    }
    zone *top = &stack->zones[stack->depth];
    uint64_t parent = stack->depth == 0 ? 0 : HAS(parent_is_previous) ? stack->last_id : top[-1].id;
    *top = (zone){++stack->last_id, parent, time, HAS(stale_name) ? top->name : (text){NULL, 0}};
    stack->depth++;
    if (PAST(crashes_deeper_than, stack->depth))
        abort();
}

static void pop_zone(zone_stack *stack, uint64_t time, FILE *out)
{
    if (stack->depth > 0) {
        print_zone(out, &stack->zones[stack->depth - 1], stack->depth, time);
        stack->name_bytes -= stack->zones[--stack->depth].name.size;
    } else if (HAS(stray_end_crashes)) {
        abort();
    } else {
        stack->last_id += HAS(stray_end_uses_id);
    }
}

/* Distinct names are counted as the bits they set in a table of hashes. */
static uint64_t count_distinct(text name)
{
    static uint8_t seen[1 << 21];
    static uint64_t count;
    uint32_t hash = 0;
    for (size_t i = 0; i < name.size; i++)
        hash = (hash * 257 + name.bytes[i]) % (8 * sizeof seen - 3);
    count += !(seen[hash / 8] >> hash % 8 & 1);
    seen[hash / 8] |= (uint8_t)(1 << hash % 8);
    return count;
}

/* The first name that had the same FNV-1a hash, while the table has room. */
static text first_with_hash(text name)
{
    enum { SLOTS = 1 << 20 };
    static struct {
        uint32_t hash;
        text name;
    } table[SLOTS];
    static size_t used;
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < name.size; i++)
        hash = (hash ^ name.bytes[i]) * 16777619U;
    size_t slot = hash % SLOTS;
    while (table[slot].name.bytes != NULL && table[slot].hash != hash)
        slot = (slot + 1) % SLOTS;
    if (table[slot].name.bytes == NULL && ++used < SLOTS / 2) {
        table[slot].hash = hash;
        table[slot].name = name;
    }
    return table[slot].name.bytes != NULL ? table[slot].name : name;
}

static void name_zone(zone_stack *stack, text name)
{
    name = HAS(trusts_name_hash) ? first_with_hash(name) : name;
    if (PAST(name_arena, stack->name_bytes + name.size) || PAST(name_table, count_distinct(name)))
        name.size = 0;
    stack->name_bytes += name.size;
    stack->zones[stack->depth - 1].name = name;
}

void list_zones(reader *self, FILE *out)
{
    zone_stack stack = {0};
    namer names = {0};
    uint64_t last_time = 0;
    for (event next; self->error == NULL && read_event(self, &next);) {
        if (is_name(&names, &next) && names.waiting.id == ZONE_START && stack.depth > 0)
            name_zone(&stack, next.name);
        else if (next.id == ZONE_START)
            push_zone(&stack, next.time);
        else if (next.id == ZONE_END)
            pop_zone(&stack, next.time, out);
        else if (next.id == CHECKPOINT && HAS(checkpoint_clears_stack))
            stack.depth = 0;
        last_time = HAS_AT(closes_ignoring, next.id) ? last_time : next.time;
        if (PAST(depth_limit, stack.depth) || (HAS(refuses_beyond_640) && stack.depth > 640))
            self->error = "depth";
    }
    for (size_t i = 0; i < stack.depth && !HAS(drops_open_zones); i++) {
        size_t index = HAS(closes_outermost_first) ? i : stack.depth - 1 - i;
        print_zone(out, &stack.zones[index], index + 1, last_time);
    }
    free(stack.zones);
}

static void print_variable(FILE *out, const event *variable, text name)
{
    fprintf(out, "%" PRIu64 "\t", variable->time);
    print_name(out, name);
    print_value(out, variable);
}

void list_variables(reader *self, FILE *out)
{
    namer names = {0};
    uint64_t count = 0, depth = 0;
    for (event next; read_event(self, &next);) {
        namer before = names;
        bool is_named = is_name(&names, &next);
        bool is_due = is_named || (HAS(delivers_unnamed_variable) && before.is_waiting);
        if (is_due && before.waiting.id == VARIABLE &&
            !(HAS(drops_empty_variable_name) && next.name.size == 0) &&
            !(HAS(drops_variable_outside_zone) && depth == 0) && !PAST(variable_limit, ++count))
            print_variable(out, &before.waiting, is_named ? next.name : (text){NULL, 0});
        depth += next.id == ZONE_START;
        depth -= next.id == ZONE_END && depth > 0;
    }
}
