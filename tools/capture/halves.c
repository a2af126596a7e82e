#include "source.h"

#include "tools/base/options.h"

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

enum {
    LEAST_SIZE = 1 << 20, /* pays for the threads and the merging */
    HEAP_STEP = 4 << 20
};

typedef struct half {
    _Alignas(64) capture whole;
    input in;
    bool has_spoken;
} half;

static void *read_half(void *argument)
{
    half *self = argument;
    hush_messages(&self->has_spoken);
    source_read(&self->whole, &self->in, self->whole.format, NULL);
    report_losses();
    return NULL;
}

/* The second half may have trusted what a chunk restates. */
static bool have_same_zones(const capture *first, const zone_stack *left, const capture *second,
                            const zone_stack *found)
{
    bool are_same = left->depth == found->depth;
    for (size_t level = 1; are_same && level <= left->depth; level++) {
        const open_zone *one = &left->zones[level], *other = &found->zones[level];
        are_same = one->start == other->start && one->site == other->site &&
                   name_compare(name_of(first->names, one->name), name_of(second->names, other->name)) == 0;
    }
    return are_same;
}

static bool do_halves_meet(const capture *first, const capture *second, const halves_plan *plan)
{
    bool do_meet = first->thread_count <= second->thread_count;
    for (unsigned i = 0; do_meet && i < first->thread_count; i++)
        do_meet = first->threads[i] == NULL ||
                  (second->threads[i] != NULL && have_same_zones(first, plan->open_zones(first->context, i),
                                                                 second, &second->threads[i]->before_range));
    return do_meet;
}

static void merge_captures(capture *first, capture *second)
{
    second->span_count += first->span_count;
    second->measures_waits |= first->measures_waits;
    if (!second->dump.is_known || first->dump.time > second->dump.time)
        second->dump = first->dump;
    for (size_t i = 0; i < DROPPED_REASONS; i++)
        second->dropped[i] += first->dropped[i];
    for (size_t i = 0; i < first->thread_count; i++) {
        if (first->threads[i] != NULL && second->threads[i]->name == NULL) {
            second->threads[i]->name = first->threads[i]->name;
            second->threads[i]->name_size = first->threads[i]->name_size;
            first->threads[i]->name = NULL;
        }
    }
}

bool read_halves(capture *whole, const input *in, const input_format *format, const halves_plan *plan)
{
    if (!format->has_halves || !in->is_file || in->file_size < LEAST_SIZE || whole->options->start > 0 ||
        whole->options->end != NO_END || usable_processors() < 2)
        return false;
    hash_bytes("", 0); /* makes its key while this is the only thread */
    /* A heap that grows a page at a time would interrupt the other processor for each. */
    mallopt(M_TOP_PAD, HEAP_STEP);
    mallopt(M_MMAP_THRESHOLD, HEAP_STEP);
    half halves[2];
    pthread_t threads[2];
    size_t started = 0;
    for (size_t i = 0; i < 2; i++) {
        halves[i] = (half){.whole = {.options = whole->options,
                                     .view = whole->view,
                                     .receive = plan->receive,
                                     .context = plan->contexts[i],
                                     .names = i == 0 ? plan->first_names : whole->names,
                                     .format = format,
                                     .part = {i == 0 ? FIRST_HALF : SECOND_HALF, in->file_size / 2, false}}};
        input_open_view(&halves[i].in, in, i == 1);
        started += pthread_create(&threads[started], NULL, read_half, &halves[i]) == 0;
    }
    bool is_fine = started == 2;
    while (started > 0)
        pthread_join(threads[--started], NULL);
    for (size_t i = 0; i < 2; i++) {
        is_fine &= !halves[i].has_spoken && halves[i].whole.status == EXIT_FINE;
        input_close(&halves[i].in);
    }
    capture *first = &halves[0].whole, *second = &halves[1].whole;
    is_fine = is_fine && do_halves_meet(first, second, plan) && plan->merge(first->context, second->context);
    if (is_fine) {
        merge_captures(first, second);
        second->context = whole->context;
        *whole = *second;
        source_report_recording(whole, in->name);
    } else {
        capture_free(second);
    }
    capture_free(first);
    return is_fine;
}
