/* What the analysis found, in the words that both `tprof frames` and the report use. Names are not escaped.
 */
#ifndef TOOLS_ANALYSIS_FRAMES_FRAME_WORDS_H
#define TOOLS_ANALYSIS_FRAMES_FRAME_WORDS_H

#include "frames.h"

/* frame_words.c: phrases, with no full stop. */

/* "the zones 'Step'" */
void describe_choice(output *out, const frame_choice *choice);

/* "thread 2 (main)" */
void describe_thread(output *out, const capture *whole, unsigned thread);

/* "Dumped because of SIGSEGV, on thread 0, at 1.2 s" */
void describe_dump(output *out, const capture *whole);

void describe_name(output *out, const frame_analysis *frames, uint32_t name);

/* The same, but NO_NAME is the frame's own code: "frame itself, outside its zones". */
void describe_cost_name(output *out, const frame_analysis *frames, const frame *in, uint32_t name);

/* "120 frames: median 2.05 ms, ..." */
void describe_frame_times(output *out, frame_analysis *frames);

/* "took 16.60 ms, 8.5 x the median around it" */
void describe_length(output *out, const frame *one);

/* "ai, in update, +14.15 ms; 201 calls, where a typical frame has 1". The cause must be known. */
void describe_culprit(output *out, const frame_analysis *frames, const frame *one,
                      const frame_explanation *found, const char *other_frame);

/* "thread 1 worked for 40.00 ms, most in pathfind; 2 threads were idle: ...". Nothing if no other ran. It
 * ends the last explanation. */
void describe_other_threads(output *out, frame_analysis *frames, const frame *one, size_t most);

/* frame_findings.c: sentences about the capture as a whole. */

/* In the order that they are told. */
typedef enum finding_kind {
    FINDING_STOP, /* a dump, or a thread whose events stop inside a zone */
    FINDING_HANG,
    FINDING_MISSED,
    FINDING_CHANGE,
    FINDING_SUMMARY,
    FINDING_SPIKES,
    FINDING_NOTE
} finding_kind;

typedef struct frame_finding {
    finding_kind kind;
    bool is_detail; /* of the last one that is not */
    bool is_grave;  /* a crash or a hang, which a reader should see before any slow frame */
    output words;

    /* Where to look. */
    const frame *example; /* or NULL */
    const frame *stretch; /* outside the frames; or NULL */
    uint32_t name;        /* or NO_NAME */
} frame_finding;

/* Each lasts for one call of `receive`. Lists are cut short at `most`, and say so. */
typedef void frame_finding_receiver(void *context, const frame_finding *found);
void tell_findings(frame_analysis *frames, size_t most, frame_finding_receiver *receive, void *context);

#endif
