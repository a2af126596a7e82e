/* Any sequence of calls of version 2's encoder, on several threads and with any room, is refused for a true
 * reason or reads back as what was asked. A refusal harms nothing.
 *
 * Longest: 128
 * Dictionary: stream2
 */
#include "fuzz/support/v2/writer.h"

enum { THREADS = 3, SITES = 130 /* the last need two groups */, MOST_REQUESTS = 64 };

typedef struct thread_state {
    uint64_t time, depth;
} thread_state;

static uint64_t choose_wide(choices *source)
{
    return choose_one_in(source, 4) ? UINT64_MAX - choose_number(source, 63) : choose_number(source, 63);
}

static tprof2_event choose_event(choices *source, uint64_t time, size_t site_count)
{
    static const uint8_t text[TPROF_MAX_NAME + 2] = "a name, and then zeros";
    tprof2_event event = {.kind = (tprof2_kind)choose_below(source, TPROF2_HEARTBEAT + 2)};
    event.time = choose_one_in(source, 16) ? choose_wide(source) : time + choose_number(source, 50);
    if (tprof2_has_name(event.kind) && choose_one_in(source, 2))
        event.name.site = 1 + choose_below(source, site_count);
    else if (tprof2_has_name(event.kind))
        event.name.text = (tprof2_text){text, choose_one_in(source, 8) ? sizeof text - choose_below(source, 4)
                                                                       : choose_below(source, 9)};
    if (event.kind == TPROF2_VALUE)
        event.type = (tprof2_type)choose_below(source, TPROF2_DOUBLE + 2);
    if (event.kind == TPROF2_DROPPED)
        event.reason = choose_wide(source);
    if (tprof2_has_number(event.kind))
        event.number = choose_wide(source);
    return event;
}

/* The rules that the request breaks, as a set of statuses. */
static uint64_t broken_rules(const thread_state *thread, const tprof2_event *event)
{
    bool is_value = event->kind == TPROF2_VALUE;
    return (uint64_t)(event->kind - 1U < 3 || event->kind > 12) << TPROF_RESERVED_ID |
           (event->time >> 63) << TPROF_TIME_OVERFLOW |
           (uint64_t)(event->time < thread->time) << TPROF_TIME_BACKWARD |
           (uint64_t)(event->kind == TPROF2_ZONE_END && thread->depth == 0) << TPROF_NO_OPEN_ZONE |
           (uint64_t)(event->kind != TPROF2_MARK && event->name.text.size > 255) << TPROF_TEXT_LENGTH |
           (uint64_t)(event->kind == TPROF2_SPAN && event->number > event->time) << TPROF_SPAN_REACH |
           (uint64_t)(is_value && event->type - 1U > 3) << TPROF_UNKNOWN_TYPE |
           (uint64_t)(is_value && event->type == TPROF2_FLOAT && event->number >> 32 != 0)
               << TPROF_SPARE_BITS;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const uint32_t numbers[THREADS] = {0, 1024, UINT32_MAX};
    static tprof2_site sites[SITES];
    choices source = choices_from_bytes(data, size);
    record2 accepted[MOST_REQUESTS];
    reading2 plan = {
        .sites = sites, .site_count = choose_one_in(&source, 8) ? SITES : 2, .records = accepted};
    writer2 writer = start_writing(&plan, THREADS, 1 + (size_t)choose_below(&source, 256));
    thread_state threads[THREADS] = {0};
    while (plan.record_count < MOST_REQUESTS && !choices_are_spent(&source)) {
        size_t index = (size_t)choose_below(&source, THREADS);
        thread_state *thread = &threads[index];
        record2 request = {numbers[index], choose_event(&source, thread->time, plan.site_count)};
        uint64_t broken = broken_rules(thread, &request.event);
        tprof_status status = write_record(&writer, &request);
        REQUIRE(status == TPROF_OK ? broken == 0 : broken >> status & 1);
        if (status != TPROF_OK)
            continue;
        accepted[plan.record_count++] = request;
        thread->time = request.event.time;
        thread->depth += request.event.kind == TPROF2_ZONE_START;
        thread->depth -= request.event.kind == TPROF2_ZONE_END;
    }
    finish_writing(&writer, &plan);
    return 0;
}
