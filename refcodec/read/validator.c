#include "stretch.h"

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
    tprof_status status = tprof_decode(&validator->decoder, &event);
    if (status == TPROF_OK) {
        validator->event_count++;
        tally_findings(validator, found, tprof_classify_event(&validator->classifier, &event, found));
    } else if (status == TPROF_DONE || status == TPROF_ZERO_TAIL) {
        tally_findings(validator, found, tprof_classify_end(&validator->classifier, found));
    }
    return status;
}

/* Whether the next event's findings depend on nothing but the depth. */
static bool is_between_requests(const tprof_validator *validator)
{
    return validator->decoder.left > 0 && validator->decoder.carried == 0 &&
           !validator->classifier.awaits_name && !validator->classifier.opens_later_chunk;
}

static void take_stretch_if_it_joins(tprof_validator *validator, const tprof_internal_stretch *stretch)
{
    tprof_decoder *decoder = &validator->decoder;
    if (decoder->at != stretch->begin || stretch->end == stretch->begin || !is_between_requests(validator) ||
        decoder->time > stretch->latest_start ||
        validator->classifier.depth < (uint64_t)-stretch->lowest_depth)
        return;
    tprof_event whole = {.time = stretch->time + (stretch->checkpoint_count > 0 ? 0 : decoder->time),
                         .size = (size_t)(stretch->end - stretch->begin)};
    tprof_accept(decoder, &whole);
    validator->classifier.depth += (uint64_t)stretch->depth_change;
    validator->event_count += stretch->event_count;
}

static tprof_status validate_plainly_up_to(tprof_validator *validator, const uint8_t *limit)
{
    tprof_status status = TPROF_OK;
    while (status == TPROF_OK && validator->decoder.at < limit)
        status = validate_one_event(validator);
    return status;
}

tprof_status tprof_internal_join_block(tprof_validator *validator, const tprof_internal_block *block)
{
    for (size_t i = 0; i < TPROF_INTERNAL_LANES; i++) {
        tprof_status status = validate_plainly_up_to(validator, block->stretches[i].begin);
        if (status != TPROF_OK)
            return status;
        take_stretch_if_it_joins(validator, &block->stretches[i]);
    }
    return validate_plainly_up_to(validator, block->limit);
}

tprof_status tprof_validate(tprof_validator *validator)
{
    tprof_status status = TPROF_OK;
    while (status == TPROF_OK) {
        if (!is_between_requests(validator)) {
            status = validate_one_event(validator);
            continue;
        }
        const uint8_t *at = validator->decoder.at;
        size_t left = validator->decoder.left;
        tprof_internal_block block;
        tprof_internal_read_block(at,
                                  at + (left < TPROF_INTERNAL_BLOCK_SIZE ? left : TPROF_INTERNAL_BLOCK_SIZE),
                                  at + left, &block);
        status = tprof_internal_join_block(validator, &block);
    }
    return status;
}
