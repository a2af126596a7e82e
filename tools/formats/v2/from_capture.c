#include "events.h"

#include "v2.h"

#include <tprof/narrow.h>

static tprof2_text text_within_limit(name_text name)
{
    if (name.size <= TPROF2_MAX_TEXT)
        return (tprof2_text){name.bytes, name.size};
    count_loss("names cut to 1 MiB", 1);
    return (tprof2_text){name.bytes, tprof_cut_between_characters(name.bytes, TPROF2_MAX_TEXT)};
}

tprof2_site site_of_event(const capture *whole, const capture_event *event)
{
    tprof2_site site = {.name = text_within_limit(event_label(whole->names, event))};
    if (event->site != NO_SITE) {
        name_site place = capture_site_of(whole, event->site);
        site.file = text_within_limit(name_of(whole->names, place.file));
        site.line = place.line;
    }
    return site;
}

tprof2_header header_of_capture(const capture *whole, const capture_thread *first)
{
    tprof2_header header = {.wall_start_ns = whole->recording.wall_start_ns,
                            .monotonic_start_ns = whole->recording.monotonic_start_ns,
                            .zone_cost_ps = (uint64_t)(whole->zone_cost * 1000 + 0.5)};
    bool is_one_process = whole->options->file_count == 1 && whole->recording.process_id != 0;
    if (is_one_process)
        header.process_id = whole->recording.process_id;
    const char *name = is_one_process && first != NULL ? first->process_name : NULL;
    name = name == NULL && whole->options->file_count == 1 ? whole->recording.process_name : name;
    if (name != NULL)
        header.process_name = text_within_limit((name_text){(const uint8_t *)name, (uint32_t)strlen(name)});
    return header;
}

static uint32_t choose_number(name_table *taken, const capture_thread *thread)
{
    enum { STRIDE = 65536 };
    /* A smaller ID would be read back as an index. */
    uint32_t number = (uint32_t)thread->os_id;
    if (number == thread->os_id && number > MOST_KEPT_NUMBER && take_number(taken, number))
        return number;
    count_loss("thread IDs left out", has_own_id(thread));
    for (number = thread->index; !take_number(taken, number);)
        number += STRIDE;
    return number;
}

uint32_t number_of_thread(thread_numbers *numbers, const capture *whole, const capture_thread *thread)
{
    if (whole->options->file_count == 1 && whole->format == &version2_format)
        return thread->stored_number;
    EXTEND(numbers->by_index, numbers->count, numbers->capacity, thread->index + (size_t)1);
    if (numbers->by_index[thread->index] == 0)
        numbers->by_index[thread->index] = choose_number(&numbers->taken, thread) + UINT64_C(1);
    return (uint32_t)(numbers->by_index[thread->index] - 1);
}

void thread_numbers_free(thread_numbers *numbers)
{
    free(numbers->by_index);
    name_table_free(&numbers->taken);
}
