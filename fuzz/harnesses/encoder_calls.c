/* Any sequence of encoder calls, into buffers of any sizes, is refused for the right reason or decodes to
 * what was asked.
 *
 * Longest: 256
 */
#include "conformance/generator/choices.h"
#include "fuzz/harness.h"

#include <stdlib.h>
#include <string.h>
#include <tprof/decoder.h>
#include <tprof/encoder.h>

typedef struct session {
    choices source;
    tprof_encoder encoder;
    uint8_t *buffer;
    tprof_named_reader reader; /* follows the encoder, request by request */
    uint64_t time, depth;
    uint8_t name[2 * TPROF_MAX_NAME];
} session;

static size_t choose_any_name(session *run)
{
    if (!choose_one_in(&run->source, 16))
        return choose_name(&run->source, run->name, 0);
    size_t size = (size_t)choose_below(&run->source, sizeof run->name);
    memset(run->name, 'n', size);
    run->name[choose_below(&run->source, sizeof run->name)] = 0;
    return size;
}

static tprof_event choose_request(session *run)
{
    static const tprof_event_id ids[] = {TPROF_ZONE_START, TPROF_ZONE_END, TPROF_VARIABLE, TPROF_CHECKPOINT};
    choices *source = &run->source;
    tprof_event request = {.id = CHOOSE_FROM(source, ids), .text = run->name};
    request.time =
        choose_one_in(source, 16) ? choose_below(source, UINT64_MAX) : run->time + choose_number(source, 56);
    if (tprof_takes_name(request.id))
        request.text_size = choose_any_name(run);
    if (request.id == TPROF_VARIABLE) {
        request.type = (tprof_type)((1 + choose_below(source, 5)) % 5);
        request.bits = choose_value(source, request.type);
    }
    return request;
}

static tprof_status make_request(tprof_encoder *encoder, const tprof_event *request)
{
    if (request->id == TPROF_CHECKPOINT)
        return tprof_encode_checkpoint(encoder, request->time);
    if (request->id == TPROF_ZONE_END)
        return tprof_encode_zone_end(encoder, request->time);
    uint8_t *name = exact_copy(request->text, request->text_size);
    tprof_status status = request->id == TPROF_ZONE_START
                              ? tprof_encode_zone_start(encoder, request->time, name, request->text_size)
                              : tprof_encode_variable(encoder, request->time, request->type, request->bits,
                                                      name, request->text_size);
    free(name);
    return status;
}

/* The rules that the request breaks, as a set of statuses. */
static unsigned broken_rules(const session *run, const tprof_event *request)
{
    bool is_bad_name = request->text_size - 1 >= 255 || memchr(request->text, 0, request->text_size) != NULL;
    return (unsigned)(request->time < run->time) << TPROF_TIME_BACKWARD |
           (unsigned)(request->time >> 56 != 0) << TPROF_TIME_OVERFLOW |
           (unsigned)(request->id != TPROF_CHECKPOINT && (request->time - run->time) >> 49 != 0)
               << TPROF_GAP_TOO_LARGE |
           (unsigned)(request->id == TPROF_ZONE_END && run->depth == 0) << TPROF_NO_OPEN_ZONE |
           (unsigned)(request->id == TPROF_VARIABLE && request->type - 1U > 2) << TPROF_UNKNOWN_TYPE |
           (unsigned)(tprof_takes_name(request->id) && is_bad_name) << TPROF_BAD_NAME;
}

static void continue_in_new_buffer(session *run, size_t capacity)
{
    free(run->buffer);
    run->buffer = malloc(capacity); /* NOLINT(clang-analyzer-optin.portability.UnixAPI) */
    tprof_encoder_continue_in(&run->encoder, run->buffer, capacity);
}

static void expect_written(session *run, const tprof_event *request, size_t from)
{
    tprof_decoder_feed(&run->reader.decoder, run->buffer + from, run->encoder.used - from,
                       TPROF_MORE_FOLLOWS);
    tprof_event event;
    REQUIRE(tprof_next_named(&run->reader, &event) == TPROF_OK);
    REQUIRE(event.id == request->id && event.time == request->time);
    REQUIRE(event.gap_groups == 0 || event.gap >> (7 * (event.gap_groups - 1)) != 0);
    if (tprof_takes_name(event.id))
        REQUIRE(same_bytes(event.text, event.text_size, request->text, request->text_size));
    if (event.id == TPROF_VARIABLE)
        REQUIRE(event.type == request->type && event.bits == request->bits);
    REQUIRE(tprof_next_named(&run->reader, &event) == TPROF_NEED_INPUT);
    run->time = request->time;
    run->depth += request->id == TPROF_ZONE_START;
    run->depth -= request->id == TPROF_ZONE_END;
}

/* Returns false once the encoder has refused. */
static bool check_request(session *run, const tprof_event *request)
{
    size_t used = run->encoder.used;
    tprof_status status = make_request(&run->encoder, request);
    for (size_t capacity = (size_t)choose_below(&run->source, 256); status == TPROF_FULL; capacity += 64) {
        REQUIRE(run->encoder.used == used && capacity < TPROF_MAX_REQUEST_SIZE + 2 * 64);
        continue_in_new_buffer(run, capacity);
        used = 0;
        status = make_request(&run->encoder, request);
    }
    unsigned broken = broken_rules(run, request);
    if (status == TPROF_OK) {
        REQUIRE(broken == 0);
        expect_written(run, request, used);
        return true;
    }
    REQUIRE(broken >> status & 1);
    REQUIRE(tprof_encode_checkpoint(&run->encoder, run->time) == status && run->encoder.used == used);
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    session run = {.source = choices_from_bytes(data, size)};
    tprof_encoder_init(&run.encoder, NULL, 0);
    tprof_named_reader_init(&run.reader);
    for (bool goes_on = true; goes_on && !choices_are_spent(&run.source);) {
        tprof_event request = choose_request(&run);
        goes_on = check_request(&run, &request);
        REQUIRE(run.encoder.time == run.time && run.encoder.depth == run.depth);
    }
    free(run.buffer);
    return 0;
}
