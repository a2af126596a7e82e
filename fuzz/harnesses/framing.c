/* The framing round-trips: its chunks, framed again, are the input up to the error, whose offset lies
 * within it. Each thread's chunks, joined, decode as a stream to the events that the framing delivered.
 *
 * Seeds: vectors/golden .despiker
 */
#include "fuzz/support/subject.h"

#include <stdlib.h>
#include <string.h>
#include <tprof/framing.h>

typedef struct thread {
    unsigned index;
    tprof_decoder framed;
    uint64_t time; /* of its stream, as far as that has been joined */
} thread;

typedef struct reading {
    subject input;
    tprof_framing framing;
    thread *threads;
    size_t thread_count;
    uint64_t chunks_end;
} reading;

static thread *thread_of(reading *file, const tprof_span *span)
{
    REQUIRE(span->thread < TPROF_MAX_THREADS);
    thread *found = file->threads;
    file->threads[file->thread_count].index = span->thread; /* ends the search */
    while (found->index != span->thread)
        found++;
    if (found == &file->threads[file->thread_count]) {
        file->thread_count++;
        tprof_decoder_init(&found->framed);
        found->time = 0;
    }
    return found;
}

static void check_header(reading *file, const tprof_span *span)
{
    REQUIRE(span->opens_chunk && span->size > 0);
    REQUIRE(span->offset == file->chunks_end + TPROF_CHUNK_HEADER_SIZE);
    REQUIRE(span->bytes == file->input.bytes + span->offset && span->size <= file->input.size - span->offset);
    uint8_t header[TPROF_CHUNK_HEADER_SIZE];
    tprof_write_chunk_header(header, span->thread, (uint32_t)span->size);
    bool may_be_cut = span->offset + span->size == file->input.size;
    REQUIRE(memcmp(header, span->bytes - sizeof header, may_be_cut ? sizeof(uint32_t) : sizeof header) == 0);
    file->chunks_end = span->offset + span->size;
}

/* Returns the end of the chunk's whole events. */
static uint64_t check_events(thread *own, const tprof_span *span)
{
    tprof_decoder joined;
    tprof_decoder_init(&joined);
    joined.time = own->time;
    tprof_decoder_feed(&joined, span->bytes, span->size, TPROF_LAST_PIECE);
    tprof_event expected, event;
    while (tprof_decode(&joined, &expected) == TPROF_OK) {
        REQUIRE(tprof_decode(&own->framed, &event) == TPROF_OK);
        REQUIRE(event.id == expected.id && event.time == expected.time && event.size == expected.size);
        REQUIRE(event.offset == span->offset + expected.offset);
    }
    REQUIRE(tprof_decode(&own->framed, &event) != TPROF_OK);
    own->time = joined.time;
    return span->offset + joined.offset;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    reading file = {.input = make_subject(generate_framing, data, size)};
    file.threads = malloc((file.input.size / TPROF_CHUNK_HEADER_SIZE + 1) * sizeof *file.threads);
    tprof_framing_init(&file.framing);
    tprof_framing_feed(&file.framing, file.input.bytes, file.input.size, TPROF_LAST_PIECE);
    uint64_t intact = 0;
    for (tprof_span span; tprof_next_span(&file.framing, &span) == TPROF_OK;) {
        REQUIRE(intact == file.chunks_end);
        check_header(&file, &span);
        thread *own = thread_of(&file, &span);
        tprof_framing_deliver(&file.framing, &span, &own->framed);
        intact = check_events(own, &span);
    }
    tprof_status status = file.framing.status;
    bool lacks_only_body = intact + TPROF_CHUNK_HEADER_SIZE == file.input.size;
    REQUIRE(status == TPROF_DONE || (status >= TPROF_TRUNCATED && status <= TPROF_TRUNCATED_CHUNK));
    REQUIRE(file.framing.offset == intact ||
            (status == TPROF_TRUNCATED_CHUNK && lacks_only_body && file.framing.offset == file.input.size));
    REQUIRE(status == TPROF_TRUNCATED_CHUNK || (status == TPROF_DONE) == (intact == file.input.size));
    free(file.threads);
    free(file.input.bytes);
    return 0;
}
