/* What the frames of a capture are: what the user named, what the program declared, or else the likeliest. */
#ifndef TOOLS_ANALYSIS_FRAMES_FRAME_CHOICE_H
#define TOOLS_ANALYSIS_FRAMES_FRAME_CHOICE_H

#include "tools/analysis/common.h"
#include "tools/base/options.h"

#define DEFAULT_FRAME_NAME "frame"

/* What may be guessed to be the frames. The middle two must fill much of the capture. */
typedef enum frame_guessing {
    GUESS_ANYTHING,
    GUESS_PLAUSIBLE,
    GUESS_NAMED_LIKE_FRAMES,
    GUESS_NOTHING
} frame_guessing;

/* A zeroed one leaves the choice to us. */
typedef struct frame_rule {
    const char *pattern; /* or NULL */
    uint64_t level;      /* 1 is the top; 0 is any */
    frame_guessing guessing;
    word_list idle;  /* the patterns of waits, in place of the usual words */
    uint64_t budget; /* in place of the period */
} frame_rule;

static inline bool is_rule_given(const frame_rule *rule)
{
    return rule->pattern != NULL || rule->level != 0;
}

/* Whether the rule takes a zone of that name, if it is at the right level. */
bool rule_matches(const frame_rule *rule, name_text name);

bool rule_takes_for_wait(const frame_rule *rule, name_text name);

/* Those that have names come first, in the order of preference. */
typedef enum frame_source {
    FRAMES_ZONES,
    FRAMES_SPANS,
    FRAMES_MARKS,
    FRAMES_BOUNDARIES,
    FRAMES_NONE
} frame_source;

/* The calls of one name. A mark's calls are the gaps between two. */
typedef struct name_tally {
    uint64_t calls, covered, longest;
    uint64_t threads;   /* a thread_bit for each that has any */
    uint64_t recursive; /* the part of `covered` in calls during which another ended */
    uint64_t last_end;
    bool has_children;
} name_tally;

static inline uint64_t thread_bit(unsigned thread)
{
    return UINT64_C(1) << thread % 64;
}

static inline void tally_call(name_tally *tally, uint64_t threads, uint64_t duration)
{
    tally->calls++;
    tally->threads |= threads;
    tally->covered += duration;
    tally->longest = greater(duration, tally->longest);
}

typedef struct tally_list {
    const name_table *names;
    name_tally *by_name;
    size_t count, capacity;
} tally_list;

/* What the choice rests on. */
typedef struct frame_evidence {
    tally_list named[FRAMES_BOUNDARIES]; /* by source */
    uint64_t boundary_count, boundary_threads;
    uint64_t first_time, last_time;
} frame_evidence;

typedef struct frame_choice {
    frame_source source;
    frame_rule rule; /* that takes these frames */
    char *guess;     /* its pattern if that is a guess, or else NULL; the caller frees it */
} frame_choice;

frame_choice choose_frames(const frame_rule *rule, const frame_evidence *evidence);

/* Fills `patterns` with up to `most` that would choose frames, the likeliest first. Returns how many. The
 * caller frees each. */
size_t suggest_frames(const frame_evidence *evidence, char **patterns, size_t most);

#endif
