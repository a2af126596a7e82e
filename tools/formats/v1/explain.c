#include "v1.h"

#include <tprof/framing.h>
#include <tprof/reference.h>

#include <inttypes.h>
#include <stdlib.h>

typedef struct explainer {
    annotation page;
    const explain_request *request;
} explainer;

typedef struct explained_thread {
    tprof_decoder decoder;
    tprof_classifier classifier;
} explained_thread;

static void show_findings(const explainer *self, const tprof_finding *found, size_t count)
{
    for (size_t i = 0; i < count; i++)
        annotate_rule(&self->page, "tolerated", tprof_describe_finding(found[i].kind), found[i].offset);
}

static void show_time(const explainer *self, uint64_t ticks)
{
    output_format(self->page.out, "time %" PRIu64 " (%s)\n", ticks,
                  format_time(ticks * TPROF_NS_PER_TICK).text);
}

static void show_payload(explainer *self, const tprof_event *event)
{
    if (event->id == TPROF_CHECKPOINT) {
        annotate_field(&self->page, TPROF_CHECKPOINT_GROUPS);
        output_text(self->page.out, "  ");
        show_time(self, event->time);
    } else if (event->id == TPROF_INFO) {
        annotate_field(&self->page, 1);
        output_format(self->page.out, "  length %zu\n", event->text_size);
        annotate_text(&self->page, event->text_size);
    } else if (event->id == TPROF_VARIABLE) {
        value_type type = (value_type)event->type;
        annotate_field(&self->page, 1);
        output_format(self->page.out, "  type %s\n", value_type_word(type));
        annotate_field(&self->page, TPROF_VALUE_GROUPS);
        output_format(self->page.out, "  value %s (bits %08" PRIx32 ")\n",
                      format_value(type, value_from_bits(event->type, event->bits)).text, event->bits);
    }
}

static void show_event(explainer *self, const tprof_event *event)
{
    static const char *const names[] = {"Checkpoint", "ZoneStart", "ZoneEnd", "Info", "Variable"};
    self->page.offset = event->offset;
    annotate_field(&self->page, 1);
    output_format(self->page.out, "%s (ID %d, count %u)\n", names[event->id], (int)event->id,
                  event->gap_groups);
    if (event->gap_groups > 0) {
        annotate_field(&self->page, event->gap_groups);
        output_format(self->page.out, "  gap %" PRIu64 ", so ", event->gap);
        show_time(self, event->time);
    }
    show_payload(self, event);
}

static bool is_shown(const explainer *self, unsigned thread, uint64_t offset, const tprof_event *event)
{
    return self->request->shows == NULL ||
           self->request->shows(self->request->context, thread, offset, event);
}

static void explain_events(explainer *self, unsigned index, explained_thread *thread)
{
    tprof_event event;
    tprof_finding found[TPROF_FINDING_KINDS];
    while (tprof_decode(&thread->decoder, &event) == TPROF_OK) {
        size_t count = tprof_classify_event(&thread->classifier, &event, found);
        if (is_shown(self, index, event.offset, &event)) {
            show_event(self, &event);
            show_findings(self, found, count);
        }
    }
}

static void show_header(explainer *self, const tprof_span *span)
{
    self->page.offset = span->offset - TPROF_CHUNK_HEADER_SIZE;
    if (!is_shown(self, span->thread, self->page.offset, NULL))
        return;
    tprof_chunk_header header;
    tprof_read_chunk_header(self->request->bytes + self->page.offset, TPROF_CHUNK_HEADER_SIZE, &header);
    annotate_field(&self->page, TPROF_CHUNK_HEADER_SIZE / 2);
    output_format(self->page.out, "Chunk of thread %u\n", span->thread);
    annotate_field(&self->page, TPROF_CHUNK_HEADER_SIZE / 2);
    output_format(self->page.out, "  byte count %" PRIu32 "\n", header.body_size);
}

static tprof_status explain_framing(explainer *self, explained_thread *threads, uint64_t *offset)
{
    tprof_framing framing;
    tprof_framing_init(&framing);
    tprof_framing_feed(&framing, self->request->bytes, self->request->size, TPROF_LAST_PIECE);
    for (tprof_span span; tprof_next_span(&framing, &span) == TPROF_OK;) {
        explained_thread *thread = &threads[span.thread];
        show_header(self, &span);
        tprof_classify_chunk(&thread->classifier);
        tprof_framing_deliver(&framing, &span, &thread->decoder);
        explain_events(self, span.thread, thread);
    }
    *offset = framing.offset;
    return framing.status;
}

static tprof_status explain_stream(explainer *self, explained_thread *thread, uint64_t *offset)
{
    tprof_decoder_feed(&thread->decoder, self->request->bytes, self->request->size, TPROF_LAST_PIECE);
    explain_events(self, 0, thread);
    *offset = thread->decoder.offset;
    return thread->decoder.status;
}

tprof_status explain(output *out, const explain_request *request, uint64_t *offset)
{
    explainer self = {{out, request->bytes, request->size, 0}, request};
    size_t thread_count = request->is_framed ? TPROF_MAX_THREADS : 1;
    explained_thread *threads = allocate(thread_count, sizeof *threads);
    for (size_t i = 0; i < thread_count; i++) {
        tprof_decoder_init(&threads[i].decoder);
        tprof_classifier_init(&threads[i].classifier);
    }
    tprof_status status = (request->is_framed ? explain_framing : explain_stream)(&self, threads, offset);
    for (size_t i = 0; i < thread_count && (status == TPROF_DONE || status == TPROF_ZERO_TAIL); i++) {
        tprof_finding found[TPROF_FINDING_KINDS];
        size_t count = tprof_classify_end(&threads[i].classifier, found);
        if (count > 0 && is_shown(&self, (unsigned)i, found[0].offset, NULL))
            show_findings(&self, found, count);
    }
    if (status != TPROF_DONE)
        annotate_fault(&self.page, tprof_describe_status(status), *offset);
    free(threads);
    return status;
}
