/* Tells the user what the frames were taken to be, or that there are none. */
#include "commands.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_SUGGESTIONS = 5 };

static int report_no_frames(const frame_rule *rule, const frame_evidence *evidence)
{
    char *suggested[MOST_SUGGESTIONS];
    size_t count = suggest_frames(evidence, suggested, MOST_SUGGESTIONS);
    output line = {0};
    output_text(&line, "no frames: nothing");
    if (rule->level != 0)
        output_format(&line, rule->pattern != NULL ? " at level %" PRIu64 : " is at level %" PRIu64,
                      rule->level);
    if (rule->pattern != NULL || rule->level == 0)
        output_format(&line, " is named '%s'", rule->pattern != NULL ? rule->pattern : DEFAULT_FRAME_NAME);
    output_text(&line, "; choose them with --frame=PATTERN or --level=N");
    for (size_t i = 0; i < count; i++) {
        output_format(&line, "%s'%.80s'", i == 0 ? ". The likeliest are " : ", ", suggested[i]);
        free(suggested[i]);
    }
    message("%.*s", (int)line.used, line.buffer);
    free(line.buffer);
    return is_rule_given(rule) ? EXIT_TROUBLE : EXIT_FINE;
}

static int report_nothing_read(const frame_rule *rule)
{
    message(
        "no frames: the capture, or the part that --thread, --start and --end choose, has no zones at all");
    return is_rule_given(rule) ? EXIT_TROUBLE : EXIT_FINE;
}

int report_frame_choice(const frame_analysis *frames)
{
    const frame_evidence *evidence = &frames->intake.evidence;
    uint64_t found = evidence->boundary_count;
    for (size_t i = 0; i < COUNT_OF(evidence->named); i++)
        found += evidence->named[i].count;
    if (found == 0)
        return report_nothing_read(&frames->rule);
    if (frame_total(frames) == 0)
        return report_no_frames(&frames->rule, evidence);
    if (frames->choice.guess != NULL) {
        output line = {0};
        describe_choice(&line, &frames->choice);
        message("no zone is named '%s', so frames are taken to be %.*s; --frame chooses others",
                DEFAULT_FRAME_NAME, (int)line.used, line.buffer);
        free(line.buffer);
    }
    return EXIT_FINE;
}
