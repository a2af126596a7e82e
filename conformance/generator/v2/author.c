#include "author.h"

const tprof2_kind every_kind2[KINDS2] = {TPROF2_ZONE_START, TPROF2_SPAN,        TPROF2_VALUE, TPROF2_MARK,
                                         TPROF2_FRAME,      TPROF2_THREAD_NAME, TPROF2_WAIT,  TPROF2_DROPPED,
                                         TPROF2_HEARTBEAT,  TPROF2_ZONE_END};

author2 new_author2(choices *source)
{
    static const uint8_t gap_bits[] = {7, 14, 21, 35, 49}, step_bits[] = {0, 0, 8, 10, 16, 30};
    author2 writer = {.source = source};
    writer.thread_count = 1 + (size_t)choose_below(source, THREADS2);
    writer.gap_bits = CHOOSE_FROM(source, gap_bits);
    uint32_t first = (uint32_t)choose_number(source, 32);
    unsigned step = CHOOSE_FROM(source, step_bits); /* so that numbers may differ only in their high bits */
    for (uint32_t i = 0; i < THREADS2; i++)
        writer.threads[i] = (thread2){.number = first ^ i << step, .deepest = DEEPEST2};
    return writer;
}

uint64_t invent_number(author2 *writer)
{
    choices *source = writer->source;
    if (writer->is_terse)
        return 1 + choose_below(source, 200);
    uint64_t number = choose_number(source, 56);
    uint64_t way = choose_below(source, 4);
    return way == 2 ? number << 8 | choose_below(source, 256) : way == 3 ? ~number : number;
}

tprof2_text invent_text(author2 *writer)
{
    choices *source = writer->source;
    if (writer->is_terse)
        return (tprof2_text){(const uint8_t *)"ab", 2};
    writer->text_size = choose_name(source, writer->text, writer->text_size);
    if (choose_one_in(source, 8))
        writer->text[choose_below(source, writer->text_size)] = 0;
    return (tprof2_text){writer->text, choose_one_in(source, 8) ? 0 : writer->text_size};
}

tprof2_header invent_header(author2 *writer)
{
    tprof2_header header = {.process_name = invent_text(writer)};
    header.wall_start_ns = invent_number(writer);
    header.monotonic_start_ns = invent_number(writer);
    header.process_id = invent_number(writer);
    header.zone_cost_ps = invent_number(writer);
    return header;
}

tprof2_kind choose_kind2(author2 *writer, const thread2 *thread)
{
    static const tprof2_kind usual[] = {TPROF2_ZONE_START, TPROF2_ZONE_END, TPROF2_ZONE_START, TPROF2_VALUE,
                                        TPROF2_ZONE_END};
    choices *source = writer->source;
    tprof2_kind kind =
        choose_one_in(source, 2) ? CHOOSE_FROM(source, every_kind2) : CHOOSE_FROM(source, usual);
    if (kind == TPROF2_ZONE_END && thread->depth == 0)
        return TPROF2_ZONE_START;
    return kind == TPROF2_ZONE_START && thread->depth >= thread->deepest ? TPROF2_ZONE_END : kind;
}

void maybe_leap(author2 *writer, thread2 *thread)
{
    static const uint8_t edge_bits[] = {31, 32, 49, 53, 56, 62, 63};
    choices *source = writer->source;
    if (!choose_one_in(source, 8))
        return;
    uint64_t time = UINT64_C(1) << CHOOSE_FROM(source, edge_bits);
    time -= 1 + choose_below(source, 200);
    if (choose_one_in(source, 2))
        time = thread->time + TPROF_MAX_GAP + choose_below(source, 3);
    if (time > thread->time && time <= TPROF2_MAX_TIME)
        thread->time = time;
}

static uint64_t invent_value(author2 *writer, tprof2_type type)
{
    /* Zero, infinity and the exponents beside them; with a fraction, subnormals and NaNs. */
    static const uint64_t exponents[] = {0, 0, 1, 1023, 2046, 2047, 2047};
    choices *source = writer->source;
    if (type == TPROF2_FLOAT)
        return choose_value(source, TPROF_FLOAT);
    if (type != TPROF2_DOUBLE || choose_one_in(source, 3))
        return invent_number(writer);
    uint64_t top = choose_below(source, 2) << 11;
    top |= CHOOSE_FROM(source, exponents);
    return top << 52 | choose_number(source, 52);
}

tprof2_event invent_event2(author2 *writer, thread2 *thread, tprof2_kind kind, uint64_t reach)
{
    choices *source = writer->source;
    uint64_t gap = choose_one_in(source, 4) ? 0 : choose_number(source, writer->gap_bits);
    thread->time += gap < TPROF2_MAX_TIME - thread->time ? gap : TPROF2_MAX_TIME - thread->time;
    thread->depth += kind == TPROF2_ZONE_START;
    thread->depth -= kind == TPROF2_ZONE_END && thread->depth > 0;
    tprof2_event event = {.time = thread->time, .kind = kind, .type = TPROF2_UINT};
    if (tprof2_has_name(kind))
        event.name.text = invent_text(writer);
    if (kind == TPROF2_VALUE)
        event.type = (tprof2_type)(TPROF2_INT + choose_below(source, 4));
    if (kind == TPROF2_DROPPED)
        event.reason = choose_one_in(source, 3) ? invent_number(writer) : choose_below(source, 5);
    if (tprof2_has_number(kind))
        event.number = invent_value(writer, event.type);
    if (kind == TPROF2_SPAN && event.number > event.time - reach)
        event.number =
            choose_one_in(source, 2) ? event.time - reach : event.number % (event.time - reach + 1);
    return event;
}
