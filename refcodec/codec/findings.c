/* The reference classifier: the findings of section 3.2 of the spec. */
#include "groups.h"

#include <tprof/reference.h>

static const tprof_description finding_descriptions[TPROF_FINDING_KINDS] = {
    [TPROF_OVERLONG_GAP] = {"overlong-gap", "GAP-1",
                            "the gap has more groups than it needs; use the fewest, and none for 0"},
    [TPROF_EMPTY_INFO] = {"empty-info", "INFO-1", "the Info is empty; give a name at least one byte"},
    [TPROF_NUL_IN_INFO] = {"nul-in-info", "INFO-2",
                           "the Info holds 0x00, which can pass for a checkpoint; leave that byte out"},
    [TPROF_STRAY_INFO] = {"stray-info", "INFO-3",
                          "the Info names nothing; write it with gap 0, right after its ZoneStart or "
                          "Variable"},
    [TPROF_UNNAMED] = {"unnamed", "NAME-1",
                       "the ZoneStart or Variable has no name; write it with its Info or not at all"},
    [TPROF_STRAY_END] = {"stray-end", "ZONE-1",
                         "the ZoneEnd has no open zone; drop an end whose start was not written"},
    [TPROF_CHUNK_WITHOUT_CHECKPOINT] = {"chunk-without-checkpoint", "MT-5",
                                        "the chunk is not its thread's first; open it with a checkpoint"},
    [TPROF_CHUNK_PARTS_NAME] = {"chunk-parts-name", "MT-6",
                                "the Info names an event of an earlier chunk; keep the two in one chunk"},
};

const tprof_description *tprof_describe_finding(tprof_finding_kind kind)
{
    return &finding_descriptions[kind];
}

void tprof_classifier_init(tprof_classifier *classifier)
{
    *classifier = (tprof_classifier){0};
}

void tprof_classify_chunk(tprof_classifier *classifier)
{
    classifier->opens_later_chunk = classifier->has_chunk;
    classifier->has_chunk = true;
}

size_t tprof_classify_end(tprof_classifier *classifier, tprof_finding found[TPROF_FINDING_KINDS])
{
    if (!classifier->awaits_name)
        return 0;
    classifier->awaits_name = false;
    found[0] = (tprof_finding){TPROF_UNNAMED, classifier->unnamed_offset};
    return 1;
}

static bool holds_nul(const tprof_event *info)
{
    for (size_t i = 0; i < info->text_size; i++)
        if (info->text[i] == 0)
            return true;
    return false;
}

size_t tprof_classify_event(tprof_classifier *classifier, const tprof_event *event,
                            tprof_finding found[TPROF_FINDING_KINDS])
{
    bool is_info = event->id == TPROF_INFO;
    bool names = classifier->awaits_name && tprof_is_name(event);
    size_t count = names ? 0 : tprof_classify_end(classifier, found);
    const bool holds[TPROF_FINDING_KINDS] = {
        [TPROF_OVERLONG_GAP] = event->gap_groups > tprof_fewest_groups(event->gap),
        [TPROF_EMPTY_INFO] = is_info && event->text_size == 0,
        [TPROF_NUL_IN_INFO] = is_info && holds_nul(event),
        [TPROF_STRAY_INFO] = is_info && !names,
        [TPROF_STRAY_END] = event->id == TPROF_ZONE_END && classifier->depth == 0,
        [TPROF_CHUNK_WITHOUT_CHECKPOINT] = classifier->opens_later_chunk && event->id != TPROF_CHECKPOINT,
        [TPROF_CHUNK_PARTS_NAME] = classifier->opens_later_chunk && names,
    };
    for (int kind = 0; kind < TPROF_FINDING_KINDS; kind++)
        if (holds[kind])
            found[count++] = (tprof_finding){(tprof_finding_kind)kind, event->offset};

    if (event->id == TPROF_ZONE_START)
        classifier->depth++;
    if (event->id == TPROF_ZONE_END && classifier->depth > 0)
        classifier->depth--;
    classifier->awaits_name = tprof_takes_name(event->id);
    classifier->unnamed_offset = event->offset;
    classifier->opens_later_chunk = false;
    return count;
}
