#include "spell.h"

#include <stdio.h>

typedef struct classifier_case {
    const char *chunks[2]; /* of one thread */
    const char *findings;
} classifier_case;

static const classifier_case cases[] = {
    {{"21 80 03 01 'a'"}, "overlong-gap 0|"},
    {{"41 80 81 03 01 'a' 00 ff*8 02"}, ""},
    {{"01 03 01 'a' 42 ff 80"}, "overlong-gap 4|"},
    {{"01 03 00"}, "empty-info 1|"},
    {{"04 01 80*5 03 02 'a' 00"}, "nul-in-info 7|"},
    {{"01 03 01 'a' 03 01 'b'"}, "stray-info 4|"},
    {{"01 23 81 01 'a'"}, "unnamed 0|stray-info 1|"},
    {{"01 02 02 04 01 80*5"}, "unnamed 0|stray-end 2|unnamed 3|"},
    {{"02 01 03 01 'a' 02"}, "stray-end 0|"},
    {{"01 43 81 80 01 00"}, "unnamed 0|overlong-gap 1|nul-in-info 1|stray-info 1|"},
    {{"01 03 01 'a'", "00 80*8 02"}, ""},
    {{"01 03 01 'a'", "02"}, "chunk-without-checkpoint 4|"},
    {{"01", "03 01 'a' 02"}, "chunk-without-checkpoint 1|chunk-parts-name 1|"},
};

static void list_findings(transcript *lines, const tprof_finding *found, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *at = transcript_end(lines);
        const char *name = tprof_describe_finding(found[i].kind)->name;
        transcript_add(lines, at + snprintf(at, TPROF_MAX_LINE, "%s %d\n", name, (int)found[i].offset));
    }
}

Test(classifier, reports_each_finding_at_its_event)
{
    FOR_EACH (classifier_case, test, cases) {
        tprof_decoder decoder;
        tprof_classifier classifier;
        tprof_finding found[TPROF_FINDING_KINDS];
        transcript lines = {.size = 0};
        tprof_decoder_init(&decoder);
        tprof_classifier_init(&classifier);
        for (size_t i = 0; i < 2 && test->chunks[i] != NULL; i++) {
            spelled chunk = spell(test->chunks[i]);
            tprof_decoder_feed(&decoder, chunk.bytes, chunk.size, TPROF_MORE_FOLLOWS);
            tprof_classify_chunk(&classifier);
            for (tprof_event event; tprof_decode(&decoder, &event) == TPROF_OK;)
                list_findings(&lines, found, tprof_classify_event(&classifier, &event, found));
        }
        list_findings(&lines, found, tprof_classify_end(&classifier, found));
        cr_assert_eq(decoder.status, TPROF_OK);
        cr_assert_str_eq(lines.text, test->findings);
    }
}
