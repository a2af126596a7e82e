/* What the runner knows of each mode, and the conformance levels of annex C. */
#ifndef CONFORMANCE_CASES_LEVELS_H
#define CONFORMANCE_CASES_LEVELS_H

#include "conformance/adapters/modes.h"

/* In a writing mode, an invalid input is one with a bad request. */
typedef enum input_class { CLASS_CANONICAL, CLASS_TOLERATED, CLASS_INVALID, CLASS_COUNT } input_class;

extern const char *const class_names[CLASS_COUNT];

/* Sets of modes. */
enum {
    IN_EVENTS = 1 << MODE_EVENTS,
    IN_ZONES = 1 << MODE_ZONES,
    IN_VARS = 1 << MODE_VARS,
    IN_WRITE = 1 << MODE_WRITE,
    IN_THREADS = 1 << MODE_THREADS,
    IN_SEEK = 1 << MODE_SEEK,
    IN_WRITE_BOUNDED = 1 << MODE_WRITE_BOUNDED,
    IN_WRITE_THREADS = 1 << MODE_WRITE_THREADS,
    IN_EVENTS2 = 1 << MODE_EVENTS2,
    IN_WRITE2 = 1 << MODE_WRITE2,

    IN_READERS = IN_EVENTS | IN_ZONES | IN_VARS, /* of one stream */
    IN_WRITERS = IN_WRITE | IN_WRITE_BOUNDED | IN_WRITE_THREADS | IN_WRITE2,
    IN_FRAMING = IN_THREADS | IN_WRITE_THREADS,
    IN_VERSION2 = IN_EVENTS2 | IN_WRITE2,
    IN_FIXED_MODES = IN_READERS | IN_WRITE, /* the rest are optional */
    IN_ALL_MODES = (1 << MODE_COUNT) - 1,
    WITH_FIRST_LINE = IN_SEEK | IN_WRITE_BOUNDED | IN_WRITE_THREADS /* the input opens with numbers */
};

static inline bool is_in(adapter_mode mode, unsigned modes)
{
    return modes >> mode & 1;
}

typedef struct mode_facts {
    adapter_mode base;                   /* a mistake in that mode can show in this one */
    const char *rules[CLASS_COUNT];      /* the requirement that every case of a class tests */
    const char *crash_rule;              /* the one that a crash or a hang breaks, or NULL */
    unsigned fewest_fields, most_fields; /* in a line of the listing that it prints */
} mode_facts;

extern const mode_facts facts_of[MODE_COUNT];

typedef struct level {
    const char *name;
    adapter_mode mode;
    unsigned classes; /* a bit for each */
} level;

enum { LEVEL_COUNT = 14 };

extern const level levels[LEVEL_COUNT];

/* Sets of levels have this bit for each. */
static inline unsigned level_bit(const level *one)
{
    return 1U << (one - levels);
}

unsigned modes_of_levels(unsigned level_bits);

#endif
