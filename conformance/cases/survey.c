#include "cases.h"

#include "tools/formats/v2/file.h"

#include <tprof/framing.h>
#include <tprof/reference.h>

typedef struct surveyed_thread {
    tprof_decoder decoder;
    tprof_classifier classifier;
} surveyed_thread;

static void note_finding(survey *self, unsigned kind, problem found)
{
    if (self->findings == 0)
        self->first = found;
    self->findings |= 1U << kind;
    if (self->all != NULL)
        APPEND(self->all->problems, self->all->count, self->all->capacity, found);
}

static void note_findings(survey *self, const tprof_finding *found, size_t count)
{
    for (; count > 0; count--, found++) {
        problem described = {tprof_describe_finding(found->kind), found->offset};
        note_finding(self, found->kind, described);
        /* A chunk that opens with a name lacks its checkpoint too, but only as a consequence. */
        if (found->kind == TPROF_CHUNK_PARTS_NAME && found->offset == self->first.offset)
            self->first = described;
    }
}

static void start_thread(surveyed_thread *thread)
{
    tprof_decoder_init(&thread->decoder);
    thread->decoder.reference_only = true;
    tprof_classifier_init(&thread->classifier);
}

static void survey_events(survey *self, surveyed_thread *thread)
{
    tprof_finding found[TPROF_FINDING_KINDS];
    for (tprof_event event; tprof_decode(&thread->decoder, &event) == TPROF_OK;) {
        note_findings(self, found, tprof_classify_event(&thread->classifier, &event, found));
        self->depth = thread->classifier.depth > self->depth ? thread->classifier.depth : self->depth;
    }
}

static void end_thread(survey *self, surveyed_thread *thread)
{
    tprof_finding found[TPROF_FINDING_KINDS];
    note_findings(self, found, tprof_classify_end(&thread->classifier, found));
}

static mode_result survey_stream(survey *self, view stream)
{
    surveyed_thread thread;
    start_thread(&thread);
    tprof_decoder_feed(&thread.decoder, stream.bytes, stream.size, TPROF_LAST_PIECE);
    survey_events(self, &thread);
    end_thread(self, &thread);
    return (mode_result){thread.decoder.status, thread.decoder.offset};
}

static mode_result survey_framing(survey *self, view bytes)
{
    surveyed_thread *threads = allocate(TPROF_MAX_THREADS, sizeof *threads);
    for (size_t i = 0; i < TPROF_MAX_THREADS; i++)
        start_thread(&threads[i]);
    tprof_framing framing;
    tprof_framing_init(&framing);
    tprof_framing_feed(&framing, bytes.bytes, bytes.size, TPROF_LAST_PIECE);
    for (tprof_span body; tprof_next_span(&framing, &body) == TPROF_OK;) {
        tprof_classify_chunk(&threads[body.thread].classifier);
        tprof_framing_deliver(&framing, &body, &threads[body.thread].decoder);
        survey_events(self, &threads[body.thread]);
    }
    for (size_t i = 0; i < TPROF_MAX_THREADS; i++)
        end_thread(self, &threads[i]);
    free(threads);
    return (mode_result){framing.status, framing.offset};
}

static void note_finding2(survey *self, tprof2_finding finding, uint64_t offset)
{
    note_finding(self, finding, (problem){tprof2_describe_finding(finding), offset});
}

static mode_result survey_file2(survey *self, view file)
{
    file_walk walk = walk_begin(tprof2_fast_checksum);
    for (tprof2_chunk chunk; walk_bytes(&walk, file.bytes, file.size, &chunk);) {
        if (walk.restates_wrongly)
            note_finding2(self, TPROF2_WRONG_RESTATING, chunk.offset);
        for (tprof2_event event; walk_event(&walk, &event);)
            continue; /* not walk_skip_events, which has the fast loop */
    }
    walk_end(&walk);
    if (walk.is_unfinished)
        note_finding2(self, TPROF2_UNFINISHED, file.size);
    return (mode_result){walk.file.status, walk.file.offset};
}

survey survey_bytes(adapter_mode mode, view bytes, problem_list *all)
{
    survey self = {.all = all};
    mode_result result = is_in(mode, IN_VERSION2)  ? survey_file2(&self, bytes)
                         : is_in(mode, IN_FRAMING) ? survey_framing(&self, bytes)
                                                   : survey_stream(&self, bytes);
    self.class = result.status != TPROF_DONE ? CLASS_INVALID
                 : self.findings != 0        ? CLASS_TOLERATED
                                             : CLASS_CANONICAL;
    if (self.class == CLASS_INVALID)
        self.first = (problem){describe_status_in(mode, result.status), result.offset};
    return self;
}
