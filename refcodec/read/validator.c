#include "pieces.h"

#include <tprof/validator.h>

enum { VALIDATOR_LOOK_AHEAD = 8192 /* stays in the cache until the fast loop comes to it */ };

void tprof_validator_init(tprof_validator *validator)
{
    tprof_decoder_init(&validator->decoder);
    tprof_classifier_init(&validator->classifier);
    validator->event_count = 0;
    validator->finding_count = 0;
    validator->on_finding = NULL;
    validator->context = NULL;
    for (size_t kind = 0; kind < TPROF_FINDING_KINDS; kind++)
        validator->findings[kind] = (tprof_finding_tally){0, 0};
}

static void tally_findings(tprof_validator *validator, const tprof_finding *found, size_t count)
{
    validator->finding_count += count;
    for (size_t i = 0; i < count; i++) {
        tprof_finding_tally *tally = &validator->findings[found[i].kind];
        if (tally->count++ == 0)
            tally->first_offset = found[i].offset;
        if (validator->on_finding != NULL)
            validator->on_finding(validator->context, &found[i]);
    }
}

static tprof_status validate_one_event(tprof_validator *validator)
{
    tprof_event event;
    tprof_finding found[TPROF_FINDING_KINDS];
    tprof_status status = tprof_decode_carefully(&validator->decoder, &event);
    if (status == TPROF_OK) {
        validator->event_count++;
        tally_findings(validator, found, tprof_classify_event(&validator->classifier, &event, found));
    } else if (status == TPROF_DONE || status == TPROF_ZERO_TAIL) {
        tally_findings(validator, found, tprof_classify_end(&validator->classifier, found));
    }
    return status;
}

/* The first 0x00, or `end`. */
static const uint8_t *find_zero_byte(const uint8_t *at, const uint8_t *end)
{
    for (; end - at >= 64; at += 64) { /* a form that compilers vectorize */
        uint8_t least = UINT8_MAX;
        for (size_t i = 0; i < 64; i++)
            least = at[i] < least ? at[i] : least;
        if (least == 0)
            break;
    }
    while (at < end && *at != 0)
        at++;
    return at;
}

/* Among bytes that are not 0x00, what the fast loop takes has no finding unless it is a stray end. */
static void validate_usual_events(tprof_validator *validator, const uint8_t *zero)
{
    tprof_decoder *decoder = &validator->decoder;
    tprof_run run = tprof_begin_run(decoder);
    run.limit = tprof_run_limit(run.at, (size_t)(zero - run.at), run.time);
    uint64_t depth = validator->classifier.depth;
    uint64_t count = validator->event_count;
    for (tprof_event event;
         depth > 0 || (run.at < run.limit && (*run.at & TPROF_ID_MASK) != TPROF_ZONE_END);) {
        if (!tprof_run_named(&run, &event))
            break;
        count += event.id == TPROF_ZONE_START ? 2 : 1;
        depth = event.id == TPROF_ZONE_START ? depth + 1 : depth - 1;
    }
    tprof_end_run(decoder, &run);
    validator->classifier.depth = depth;
    validator->event_count = count;
}

tprof_status tprof_validate(tprof_validator *validator)
{
    const tprof_decoder *decoder = &validator->decoder;
    const uint8_t *zero = decoder->at;
    tprof_status status;
    while ((status = validate_one_event(validator)) == TPROF_OK) {
        if (validator->classifier.awaits_name || decoder->at >= decoder->run_limit)
            continue;
        size_t left = tprof_bytes_left(decoder);
        if (zero <= decoder->at)
            zero = find_zero_byte(decoder->at,
                                  decoder->at + (left < VALIDATOR_LOOK_AHEAD ? left : VALIDATOR_LOOK_AHEAD));
        validate_usual_events(validator, zero);
    }
    return status;
}
