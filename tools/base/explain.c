#include "explain.h"

#include "memory.h"
#include "units.h"
#include "value.h"

#include <tprof/classifier.h>
#include <tprof/framing.h>

#include <inttypes.h>
#include <stdlib.h>

enum { BYTES_PER_LINE = 8, FAULT_BYTES_SHOWN = 16, MEANING_COLUMN = 10 + 3 * BYTES_PER_LINE + 1 };

typedef struct explainer {
    output *out;
    const explain_request *request;
    uint64_t offset; /* of the next field */
} explainer;

typedef struct explained_thread {
    tprof_decoder decoder;
    tprof_classifier classifier;
} explained_thread;

/* Prints the next `size` bytes, and leaves the last line open for their meaning. */
static void show_field(explainer *self, size_t size)
{
    for (size_t done = 0; done < size;) {
        output_format(self->out, "%s%8" PRIu64 "  ", done > 0 ? "\n" : "", self->offset);
        size_t count = 0;
        for (; count < BYTES_PER_LINE && done < size; count++, done++)
            output_format(self->out, "%s%02x", count > 0 ? " " : "", self->request->bytes[self->offset++]);
        if (done == size)
            output_spaces(self->out, 3 * (BYTES_PER_LINE - count) + 2);
    }
}

static void show_rule(const explainer *self, const char *verdict, const tprof_description *rule,
                      uint64_t offset)
{
    output_spaces(self->out, MEANING_COLUMN);
    output_format(self->out, "%s: %s at byte %" PRIu64 " (%s): %s\n", verdict, rule->name, offset,
                  rule->requirement, rule->advice);
}

static void show_findings(const explainer *self, const tprof_finding *found, size_t count)
{
    for (size_t i = 0; i < count; i++)
        show_rule(self, "tolerated", tprof_describe_finding(found[i].kind), found[i].offset);
}

static void show_time(const explainer *self, uint64_t ticks)
{
    output_format(self->out, "time %" PRIu64 " (%s)\n", ticks, format_time(ticks * TPROF_NS_PER_TICK).text);
}

static void show_payload(explainer *self, const tprof_event *event)
{
    if (event->id == TPROF_CHECKPOINT) {
        show_field(self, TPROF_CHECKPOINT_GROUPS);
        output_text(self->out, "  ");
        show_time(self, event->time);
    } else if (event->id == TPROF_INFO) {
        show_field(self, 1);
        output_format(self->out, "  length %zu\n", event->text_size);
        if (event->text_size == 0)
            return;
        show_field(self, event->text_size);
        output_text(self->out, "  \"");
        output_escaped(self->out, event->text, event->text_size, ESCAPE_NAME);
        output_text(self->out, "\"\n");
    } else if (event->id == TPROF_VARIABLE) {
        value_type type = (value_type)event->type;
        show_field(self, 1);
        output_format(self->out, "  type %s\n", value_type_word(type));
        show_field(self, TPROF_VALUE_GROUPS);
        output_format(self->out, "  value %s (bits %08" PRIx32 ")\n",
                      format_value(type, value_from_bits(event->type, event->bits)).text, event->bits);
    }
}

static void show_event(explainer *self, const tprof_event *event)
{
    static const char *const names[] = {"Checkpoint", "ZoneStart", "ZoneEnd", "Info", "Variable"};
    self->offset = event->offset;
    show_field(self, 1);
    output_format(self->out, "%s (ID %d, count %u)\n", names[event->id], (int)event->id, event->gap_groups);
    if (event->gap_groups > 0) {
        show_field(self, event->gap_groups);
        output_format(self->out, "  gap %" PRIu64 ", so ", event->gap);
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
    self->offset = span->offset - TPROF_CHUNK_HEADER_SIZE;
    if (!is_shown(self, span->thread, self->offset, NULL))
        return;
    uint64_t header = tprof_load_word(self->request->bytes + self->offset);
    show_field(self, TPROF_CHUNK_HEADER_SIZE / 2);
    output_format(self->out, "Chunk of thread %u\n", span->thread);
    show_field(self, TPROF_CHUNK_HEADER_SIZE / 2);
    output_format(self->out, "  byte count %" PRIu64 "\n", header >> 32);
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

static void show_fault(explainer *self, tprof_status status, uint64_t offset)
{
    size_t rest = self->request->size - (size_t)offset;
    self->offset = offset;
    if (rest > 0) {
        show_field(self, rest < FAULT_BYTES_SHOWN ? rest : FAULT_BYTES_SHOWN);
        output_format(self->out, "%zu byte%s from here to the end\n", rest, plural(rest));
    }
    show_rule(self, "invalid", tprof_describe_status(status), offset);
}

tprof_status explain(output *out, const explain_request *request, uint64_t *offset)
{
    explainer self = {out, request, 0};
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
        show_fault(&self, status, *offset);
    free(threads);
    return status;
}
