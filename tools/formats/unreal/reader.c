/* Unreal Insights' .utrace files, as an input format. A declaration, a spec or a thread's name may stand
 * anywhere, so the file is read three times: for its types, for a survey, and for its scopes. */
#include "reader.h"

#include <stdlib.h>

#define NS_PER_SECOND 1000000000

typedef struct reader {
    utrace_file file;
    utrace_types types;
    utrace_survey survey;
    utrace_scopes scopes;
    utrace_thread *threads; /* by stream; one with no `file` is no thread */
} reader;

static void take_event(void *context, const utrace_event *event)
{
    reader *trace = context;
    if (event->stream < trace->survey.stream_count && trace->threads[event->stream].file != NULL)
        utrace_take_scopes(&trace->threads[event->stream], event);
}

/* Numbers the threads in the order of their streams. */
static size_t open_threads(reader *trace, source *from)
{
    size_t count = 0;
    trace->threads = allocate(trace->survey.stream_count, sizeof *trace->threads);
    for (size_t i = 0; i < trace->survey.stream_count; i++) {
        const surveyed_stream *stream = &trace->survey.streams[i];
        if (!stream->is_thread)
            continue;
        capture_thread *thread = source_thread(from, count++);
        if (thread != NULL)
            thread->os_id = stream->os_id;
        trace->threads[i] = (utrace_thread){.file = &trace->scopes, .stream = stream, .thread = thread};
    }
    return count;
}

static void close_threads(reader *trace)
{
    for (size_t i = 0; i < trace->survey.stream_count; i++)
        if (trace->threads[i].file != NULL)
            utrace_finish_scopes(&trace->threads[i]);
    uint64_t first_time = trace->scopes.first_time != NO_END ? trace->scopes.first_time : 0;
    for (size_t i = 0; i < trace->survey.stream_count; i++)
        if (trace->threads[i].file != NULL)
            utrace_begin_thread(&trace->threads[i], first_time);
    free(trace->threads);
}

static void read_scopes(reader *trace, source *from)
{
    uint64_t frequency = trace->survey.frequency;
    trace->scopes = (utrace_scopes){.from = from, .survey = &trace->survey, .first_time = NO_END};
    size_t thread_count = open_threads(trace, from);
    if (thread_count > 1)
        source_expect_many_threads(from);
    if (frequency != 0) {
        trace->scopes.ns_per_cycle = NS_PER_SECOND % frequency == 0 ? NS_PER_SECOND / frequency : 0;
        utrace_read_events(&trace->file, &trace->types, take_event, trace);
    } else if (thread_count > 0) {
        source_fault(from, trace->file.offset, "the trace has no NewTrace event to give its clock");
    }
    close_threads(trace);
    count_loss("times rounded to a nanosecond", trace->scopes.rounded_times);
}

static void read_utrace(source *from)
{
    reader *trace = allocate(1, sizeof *trace);
    if (utrace_open(&trace->file, from)) {
        utrace_read_types(&trace->file, &trace->types);
        utrace_take_survey(&trace->survey, &trace->file, &trace->types);
        read_scopes(trace, from);
    }
    utrace_free_survey(&trace->survey);
    utrace_free_types(&trace->types);
    free(trace);
}

const input_format utrace_format = {.name = "utrace",
                                    .description = "Unreal Insights .utrace",
                                    .matches = utrace_matches,
                                    .read = read_utrace};
