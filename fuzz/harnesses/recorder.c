/* Any sequence of recorder calls, with any clock and any buffers, leaves a canonical stream that agrees
 * with the recorder's counts and holds what was asked, in order and nested as asked. With room for it
 * all, nothing is dropped.
 *
 * Longest: 256
 */
#include "conformance/generator/choices.h"
#include "fuzz/harness.h"

#include <stdlib.h>
#include <string.h>
#include <tprof/tprof.h>

#define MAX_CALLS 128

#define AMPLE_SIZE (MAX_CALLS * 300)

/* A zone start or variable that the recorder said it kept. */
typedef struct kept_event {
    tprof_event_id id;
    size_t level;
    uint64_t counter;
    uint32_t bits;
    size_t name_size;
    uint8_t name[TPROF_MAX_NAME + 8];
} kept_event;

typedef struct run_state {
    choices source;
    tprof_recorder recorder;
    uint64_t counter, frequency, origin;
    bool is_monotonic;
    uint8_t *buffer;
    size_t capacity;
    size_t level;
    uint64_t asked_events, stray_ends;
    kept_event kept[MAX_CALLS];
    size_t kept_count;
    uint8_t stream[AMPLE_SIZE]; /* what earlier buffers held */
    size_t stream_size;
} run_state;

static uint64_t read_counter(void *run)
{
    return ((run_state *)run)->counter;
}

static void move_clock(run_state *run)
{
    if (choose_one_in(&run->source, 16)) {
        run->counter = choose_below(&run->source, UINT64_MAX);
        run->is_monotonic = false;
    } else {
        run->counter += choose_number(&run->source, 56);
    }
}

/* Unlike tprof_recorder_counts, this leaves a held request held. */
static uint64_t dropped_so_far(const run_state *run)
{
    return run->recorder.dropped_events;
}

static void expect(run_state *run, tprof_event_id id, size_t level, uint32_t bits, const uint8_t *name,
                   size_t size)
{
    kept_event *kept = &run->kept[run->kept_count++];
    *kept = (kept_event){id, level, run->counter, bits, size, {0}};
    memcpy(kept->name, name, size);
}

static void note_end(run_state *run)
{
    run->stray_ends += run->level == 0;
    run->asked_events += run->level > 0;
    run->level -= run->level > 0;
}

static size_t choose_any_name(run_state *run, uint8_t name[TPROF_MAX_NAME + 8])
{
    if (!choose_one_in(&run->source, 8))
        return choose_name(&run->source, name, 0);
    size_t size = (size_t)choose_below(&run->source, TPROF_MAX_NAME + 8);
    memset(name, choose_one_in(&run->source, 2) ? 'n' : 0x80, TPROF_MAX_NAME + 8);
    name[choose_below(&run->source, TPROF_MAX_NAME + 8)] = choose_one_in(&run->source, 2) ? 0 : 0xe2;
    return size;
}

static void make_named_call(run_state *run, unsigned call)
{
    tprof_recorder *recorder = &run->recorder;
    uint8_t chosen[TPROF_MAX_NAME + 8];
    size_t size = choose_any_name(run, chosen);
    char *name = (char *)exact_copy(chosen, size);
    uint32_t bits = call == 0 ? choose_value(&run->source, TPROF_UINT) : 0;
    uint64_t dropped = dropped_so_far(run);
    if (call == 0) {
        tprof_record_uint(recorder, name, size, bits);
    } else if (call == 1) {
        tprof_record_next(recorder, name, size);
        note_end(run);
    } else if (call == 2) {
        chosen[size] = 0;
        TPROF_BEGIN(recorder, (const char *)chosen);
    } else {
        tprof_record_begin(recorder, name, size);
    }
    free(name);
    run->asked_events += 2;
    run->level += call != 0;
    if (dropped_so_far(run) - dropped < 2)
        expect(run, call == 0 ? TPROF_VARIABLE : TPROF_ZONE_START, run->level, bits, chosen, size);
}

static void make_mark(run_state *run)
{
    uint64_t dropped = dropped_so_far(run);
    TPROF_MARK(&run->recorder, "m");
    run->asked_events += 3;
    if (dropped_so_far(run) == dropped)
        expect(run, TPROF_ZONE_START, run->level + 1, 0, (const uint8_t *)TPROF_MARK_PREFIX "m",
               sizeof TPROF_MARK_PREFIX);
}

static void save_buffer(run_state *run)
{
    size_t used = 0;
    const uint8_t *bytes = tprof_recorder_data(&run->recorder, &used);
    REQUIRE(used <= run->capacity && used <= sizeof run->stream - run->stream_size);
    memcpy(run->stream + run->stream_size, bytes, used);
    run->stream_size += used;
    for (size_t i = used; i < run->capacity && i < used + 1024; i++)
        REQUIRE(run->buffer[i] == 0);
}

static size_t choose_capacity(run_state *run)
{
    static const size_t bounds[] = {40, 700, 3000};
    return choose_one_in(&run->source, 4)
               ? AMPLE_SIZE
               : (size_t)choose_below(&run->source, CHOOSE_FROM(&run->source, bounds));
}

static uint8_t *new_buffer(size_t capacity)
{
    static const uint8_t zeros[AMPLE_SIZE];
    return exact_copy(zeros, capacity);
}

static void change_buffer(run_state *run)
{
    size_t capacity = choose_capacity(run), stream_size = run->stream_size;
    uint8_t *buffer = new_buffer(capacity);
    save_buffer(run);
    if (tprof_recorder_continue_in(&run->recorder, buffer, capacity)) {
        free(run->buffer);
        run->buffer = buffer;
        run->capacity = capacity;
    } else {
        REQUIRE(capacity < run->level * TPROF_END_RESERVE);
        run->stream_size = stream_size;
        free(buffer);
    }
}

static void begin_stream(run_state *run)
{
    run->origin = run->counter;
    run->is_monotonic = true;
    run->level = run->kept_count = run->stream_size = 0;
    run->asked_events = run->stray_ends = 0;
}

static void make_call(run_state *run)
{
    unsigned call = (unsigned)choose_below(&run->source, 12);
    uint64_t dropped = dropped_so_far(run);
    move_clock(run);
    if (call < 5) {
        make_named_call(run, call);
    } else if (call < 8) {
        TPROF_END(&run->recorder);
        note_end(run);
    } else if (call == 8) {
        TPROF_ADD_CHECKPOINT(&run->recorder);
        run->asked_events += dropped_so_far(run) - dropped; /* kept ones are told apart by their ID */
    } else if (call == 9) {
        make_mark(run);
    } else if (call == 10 || !choose_one_in(&run->source, 4)) {
        change_buffer(run);
    } else {
        tprof_recorder_reset(&run->recorder);
        begin_stream(run);
    }
    REQUIRE(tprof_recorder_level(&run->recorder) == run->level);
}

/* A good name arrives whole, and a bad one as a long start of itself. */
static void check_name(const kept_event *kept, const tprof_event *event)
{
    size_t size = strnlen((const char *)kept->name, kept->name_size);
    if (size == 0)
        REQUIRE(same_bytes(event->text, event->text_size, TPROF_MISSING_NAME, 1));
    else if (size <= TPROF_MAX_NAME)
        REQUIRE(event->text_size == size);
    else
        REQUIRE(event->text_size >= TPROF_MAX_NAME - 3);
    REQUIRE(size == 0 || memcmp(event->text, kept->name, event->text_size) == 0);
}

/* The scale is rounded up, so a time may be one tick over. */
static void check_time(const run_state *run, const kept_event *kept, uint64_t time)
{
    uint64_t elapsed = kept->counter - run->origin;
    if (!run->is_monotonic || run->frequency == 0 || elapsed > INT64_MAX)
        return;
    __extension__ unsigned __int128 exact = elapsed;
    exact = exact * TPROF_TICKS_PER_SECOND / run->frequency;
    REQUIRE(exact >= TPROF_MAX_TIME ? time == TPROF_MAX_TIME : time == exact || time == exact + 1);
}

static void check_stream(run_state *run)
{
    tprof_decoder decoder;
    tprof_decoder_init(&decoder);
    tprof_decoder_feed(&decoder, run->stream, run->stream_size, TPROF_LAST_PIECE);
    tprof_classifier classifier;
    tprof_classifier_init(&classifier);
    tprof_finding found[TPROF_FINDING_KINDS];
    uint64_t seen[TPROF_VARIABLE + 1] = {0};
    for (tprof_event event; tprof_decode(&decoder, &event) == TPROF_OK; seen[event.id]++) {
        REQUIRE(tprof_classify_event(&classifier, &event, found) == 0);
        if (event.id == TPROF_CHECKPOINT || event.id == TPROF_ZONE_END)
            continue;
        REQUIRE(seen[TPROF_INFO] < run->kept_count);
        const kept_event *kept = &run->kept[seen[TPROF_INFO]];
        if (event.id == TPROF_INFO)
            check_name(kept, &event);
        else
            REQUIRE(event.id == kept->id && classifier.depth == kept->level &&
                    (event.id != TPROF_VARIABLE || event.bits == kept->bits));
        check_time(run, kept, event.time);
    }
    REQUIRE(decoder.status == TPROF_DONE && tprof_classify_end(&classifier, found) == 0 &&
            classifier.depth == 0);

    tprof_counts counts = tprof_recorder_counts(&run->recorder);
    REQUIRE(counts.zone_starts == seen[TPROF_ZONE_START] && counts.zone_ends == seen[TPROF_ZONE_END]);
    REQUIRE(counts.infos == seen[TPROF_INFO] && counts.infos == run->kept_count);
    REQUIRE(counts.variables == seen[TPROF_VARIABLE] && counts.checkpoints == seen[TPROF_CHECKPOINT]);
    REQUIRE(counts.stray_ends == run->stray_ends);
    REQUIRE(counts.zone_starts + counts.zone_ends + counts.variables + counts.infos + counts.dropped_events ==
            run->asked_events);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const uint64_t frequencies[] = {
        TPROF_TICKS_PER_SECOND, 1000000000, 32768, 2596120000, 1, 0, UINT64_MAX};
    static run_state state;
    run_state *run = &state;
    run->source = choices_from_bytes(data, size);
    run->frequency = choose_one_in(&run->source, 8) ? choose_below(&run->source, UINT64_MAX)
                                                    : CHOOSE_FROM(&run->source, frequencies);
    run->counter = choose_one_in(&run->source, 2) ? 0 : choose_below(&run->source, UINT64_MAX);
    run->capacity = choose_capacity(run);
    run->buffer = new_buffer(run->capacity);
    tprof_recorder_init(&run->recorder, run->buffer, run->capacity,
                        (tprof_clock){read_counter, run, run->frequency});
    begin_stream(run);

    bool is_ample = true;
    for (size_t i = 0; i < MAX_CALLS && !choices_are_spent(&run->source); i++) {
        is_ample &= run->capacity == AMPLE_SIZE;
        make_call(run);
    }
    for (; run->level > 0; note_end(run))
        TPROF_END(&run->recorder);
    REQUIRE(!is_ample || dropped_so_far(run) == 0);
    save_buffer(run);
    check_stream(run);
    free(run->buffer);
    return 0;
}
