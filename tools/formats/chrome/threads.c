#include "reader.h"

#include <stdlib.h>

/* What is repeated for each thread or counter must not let a small file fill the memory. */
enum { LONGEST_PART = 256 };

static int64_t id_number(output *text)
{
    char *end;
    int64_t number = strtoll(as_string(text), &end, 10);
    return *end == '\0' ? number : INT64_MAX;
}

trace_process *process_of(chrome_threads *threads, chrome_event *event)
{
    uint32_t index = intern_text(&threads->pids, &event->texts[TEXT_PID]);
    EXTEND(threads->processes, threads->process_count, threads->process_capacity, threads->pids.count);
    return &threads->processes[index];
}

trace_thread *thread_of(chrome_threads *threads, chrome_event *event)
{
    threads->text.used = 0;
    add_to_key(&threads->text, event, TEXT_PID);
    add_to_key(&threads->text, event, TEXT_TID);
    uint32_t index = intern_text(&threads->keys, &threads->text);
    if (index == threads->count) {
        RESERVE(threads->list, threads->capacity, threads->count + 1);
        output *tid = &event->texts[TEXT_TID];
        const trace_process *process = process_of(threads, event);
        threads->list[threads->count++] = (trace_thread){
            .name = id_number(tid) == INT64_MAX ? intern_text(threads->context.names, tid) : EMPTY_NAME,
            .process = (uint32_t)(process - threads->processes),
            .arrival = index,
            .ids = {id_number(&event->texts[TEXT_PID]), id_number(tid)}};
    }
    return &threads->list[index];
}

static void add_part(chrome_threads *threads, const char *before, name_text part, const char *after)
{
    if (part.size > 0)
        output_format(&threads->text, "%s%.*s%s", threads->text.used > 0 ? before : "", LONGEST_PART,
                      (const char *)part.bytes, threads->text.used > 0 ? after : "");
}

/* The process's name goes before the thread's if it may tell threads apart, and stands in for a missing one.
 */
static uint32_t full_name(chrome_threads *threads, const trace_thread *thread, bool has_many_processes)
{
    name_table *names = threads->context.names;
    if (thread->name != EMPTY_NAME && !has_many_processes)
        return thread->name;
    threads->text.used = 0;
    add_part(threads, "", name_of(names, threads->processes[thread->process].name), "");
    add_part(threads, " (", name_of(names, threads->processes[thread->process].labels), ")");
    if (threads->text.used == 0)
        return thread->name;
    add_part(threads, ": ", name_of(names, thread->name), "");
    return intern_text(names, &threads->text);
}

/* A counter belongs to its process, but a capture's variables are known by their names alone. */
static void part_counters(chrome_threads *threads)
{
    enum { UNSEEN = 0, SHARED = -1 };
    name_table *names = threads->context.names;
    int64_t *owners = allocate(names->count, sizeof *owners); /* a process's index plus one, or those two */
    for (int pass = 0; pass < 2; pass++) {
        for (trace_thread *thread = threads->list; thread < threads->list + threads->count; thread++) {
            int64_t process = (int64_t)thread->process + 1;
            for (size_t i = 0; i < thread->line.count; i++) {
                timeline_item *item = &thread->line.items[i];
                if (item->kind <= ITEM_VARIABLE)
                    continue;
                int64_t *owner = &owners[item->label];
                if (pass == 0) {
                    *owner = *owner == UNSEEN || *owner == process ? process : SHARED;
                } else if (*owner == SHARED && timeline_has_room(&threads->context, 1)) {
                    name_text name = name_of(names, item->label);
                    threads->text.used = 0;
                    output_bytes(&threads->text, name.bytes, name.size);
                    add_part(threads, " (pid ", name_of(&threads->pids, thread->process), ")");
                    item->label = intern_text(names, &threads->text) & ANY_LABEL;
                }
            }
        }
    }
    free(owners);
}

static int by_ids(const void *left_thread, const void *right_thread)
{
    const trace_thread *left = left_thread, *right = right_thread;
    for (size_t i = 0; i < COUNT_OF(left->ids); i++)
        if (left->ids[i] != right->ids[i])
            return COMPARE(left->ids[i], right->ids[i]);
    return COMPARE(left->arrival, right->arrival);
}

void send_threads(chrome_threads *threads, source *from)
{
    size_t count = 0;
    bool has_many_processes = false;
    for (size_t i = 0; i < threads->count; i++) {
        if (threads->list[i].line.count > 0) {
            threads->list[count++] = threads->list[i];
            has_many_processes |= threads->list[i].process != threads->list[0].process;
        }
    }
    threads->count = count;
    if (has_many_processes)
        part_counters(threads);
    if (count > 1) {
        qsort(threads->list, count, sizeof *threads->list, by_ids);
        source_expect_many_threads(from);
    }
    for (size_t i = 0; i < count; i++) {
        trace_thread *own = &threads->list[i];
        capture_thread *thread = source_thread(from, i);
        if (thread != NULL && !from->whole->is_stopped) {
            thread->os_id = own->ids[1] != INT64_MAX ? (uint64_t)own->ids[1] : 0;
            timeline_send(&own->line, full_name(threads, own, has_many_processes), &threads->context, from,
                          thread);
        }
        free(own->line.items);
    }
    timeline_context_free(&threads->context);
    name_table_free(&threads->keys);
    name_table_free(&threads->pids);
    free(threads->list);
    free(threads->processes);
    free(threads->text.buffer);
}
