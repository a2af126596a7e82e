#include <tprof/narrow.h>

#define LITERAL_AND_SIZE(text) text, sizeof(text) - 1

static bool continues_character(uint8_t byte)
{
    return (byte & 0xc0) == 0x80;
}

size_t tprof_cut_between_characters(const void *text, size_t limit)
{
    const uint8_t *bytes = text;
    size_t boundary = limit;
    while (boundary > limit - 3 && continues_character(bytes[boundary]))
        boundary--;
    return continues_character(bytes[boundary]) ? limit : boundary;
}

bool tprof_repair_name(tprof2_text *name, size_t limit)
{
    size_t size = name->size, kept = 0, most = !name->bytes ? 0 : size < limit ? size : limit;
    while (kept < most && name->bytes[kept] != 0)
        kept++;
    name->size = kept == limit && size > limit ? tprof_cut_between_characters(name->bytes, limit) : kept;
    if (kept == 0)
        *name = (tprof2_text){(const uint8_t *)LITERAL_AND_SIZE(TPROF_MISSING_NAME)};
    return kept != size || kept == 0;
}

/* Returns whether the name had to be repaired. */
static bool start_prefixed_zone(tprof_encoder *encoder, uint64_t time, const char *prefix, size_t prefix_size,
                                tprof2_text name)
{
    uint8_t joined[TPROF_MAX_NAME];
    bool is_repaired = tprof_repair_name(&name, TPROF_MAX_NAME - prefix_size);
    for (size_t i = 0; prefix_size > 0 && i < prefix_size + name.size; i++)
        joined[i] = i < prefix_size ? (uint8_t)prefix[i] : name.bytes[i - prefix_size];
    tprof_encode_zone_start(encoder, time, prefix_size > 0 ? joined : name.bytes, prefix_size + name.size);
    return is_repaired;
}

/* Returns whether the amount had to be narrowed. */
static bool encode_amount(tprof_encoder *encoder, uint64_t amount, const char *name, size_t size)
{
    uint32_t bits = amount < UINT32_MAX ? (uint32_t)amount : UINT32_MAX;
    tprof_encode_variable(encoder, encoder->time, TPROF_UINT, bits, name, size);
    return bits != amount;
}

static bool encode_total(tprof_encoder *encoder, const tprof2_event *event)
{
    if (event->kind == TPROF2_WAIT)
        return encode_amount(encoder, event->number, LITERAL_AND_SIZE(TPROF_WAIT_VARIABLE));
    if (event->reason == TPROF2_STRAY_ENDS)
        return encode_amount(encoder, event->number, LITERAL_AND_SIZE(TPROF_STRAY_ENDS_VARIABLE));
    if (event->reason == TPROF2_ZONES_LEFT_OPEN)
        return encode_amount(encoder, event->number, LITERAL_AND_SIZE(TPROF_LEFT_OPEN_VARIABLE));
    return encode_amount(encoder, event->number, LITERAL_AND_SIZE(TPROF_DROPPED_EVENTS_VARIABLE));
}

static bool encode_duration(tprof_encoder *encoder, uint64_t ns)
{
    uint64_t seconds = ns / TPROF_NS_PER_SECOND;
    bool is_narrowed =
        seconds > 0 && encode_amount(encoder, seconds, LITERAL_AND_SIZE(TPROF_DURATION_S_VARIABLE));
    encode_amount(encoder, ns % TPROF_NS_PER_SECOND, LITERAL_AND_SIZE(TPROF_DURATION_NS_VARIABLE));
    return is_narrowed;
}

static tprof_narrowing encode_narrowed_value(tprof_encoder *encoder, uint64_t time, const tprof2_event *event)
{
    union {
        uint64_t bits;
        int64_t as_int;
        double as_double;
    } wide = {event->number};
    union {
        uint32_t bits;
        float as_float;
    } narrow = {(uint32_t)event->number};
    tprof_type type = TPROF_FLOAT;
    bool is_narrowed = false;
    if (event->type == TPROF2_INT && wide.as_int >= INT32_MIN && wide.as_int <= INT32_MAX) {
        type = TPROF_INT;
    } else if ((event->type == TPROF2_INT || event->type == TPROF2_UINT) && wide.bits <= UINT32_MAX) {
        type = TPROF_UINT;
    } else if (event->type == TPROF2_DOUBLE) {
        narrow.as_float = (float)wide.as_double;
        is_narrowed = (double)narrow.as_float < wide.as_double || (double)narrow.as_float > wide.as_double;
    } else if (event->type != TPROF2_FLOAT) {
        narrow.as_float = event->type == TPROF2_INT ? (float)wide.as_int : (float)wide.bits;
        is_narrowed = true;
    }
    tprof2_text name = event->name.text;
    bool is_repaired = tprof_repair_name(&name, TPROF_MAX_NAME);
    tprof_encode_variable(encoder, time, type, narrow.bits, name.bytes, name.size);
    return (tprof_narrowing){is_repaired, is_narrowed};
}

tprof_narrowing tprof_encode_narrowed(tprof_encoder *encoder, uint64_t time, const tprof2_event *event)
{
    tprof_narrowing done = {false, false};
    if (event->kind == TPROF2_HEARTBEAT || time - encoder->time > TPROF_MAX_GAP)
        tprof_encode_checkpoint(encoder, time);
    switch (event->kind) {
    case TPROF2_HEARTBEAT:
        return done;
    case TPROF2_VALUE:
        return encode_narrowed_value(encoder, time, event);
    case TPROF2_ZONE_START:
        done.has_repaired_name = start_prefixed_zone(encoder, time, "", 0, event->name.text);
        return done;
    case TPROF2_ZONE_END:
        break;
    case TPROF2_SPAN:
        done.has_repaired_name =
            start_prefixed_zone(encoder, time, LITERAL_AND_SIZE(TPROF_SPAN_PREFIX), event->name.text);
        done.has_narrowed_value = encode_duration(encoder, event->number);
        break;
    case TPROF2_MARK:
        done.has_repaired_name =
            start_prefixed_zone(encoder, time, LITERAL_AND_SIZE(TPROF_MARK_PREFIX), event->name.text);
        break;
    case TPROF2_THREAD_NAME:
        done.has_repaired_name =
            start_prefixed_zone(encoder, time, LITERAL_AND_SIZE(TPROF_THREAD_NAME_PREFIX), event->name.text);
        break;
    case TPROF2_FRAME:
        tprof_encode_zone_start(encoder, time, LITERAL_AND_SIZE(TPROF_FRAME_ZONE));
        break;
    case TPROF2_WAIT:
    case TPROF2_DROPPED:
        tprof_encode_zone_start(encoder, time, LITERAL_AND_SIZE(TPROF_META_ZONE));
        done.has_narrowed_value = encode_total(encoder, event);
        break;
    }
    tprof_encode_zone_end(encoder, time);
    return done;
}
