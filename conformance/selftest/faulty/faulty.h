/* An adapter that makes one mistake on demand, to measure the suite. It shares no code with libtprof. */
#ifndef CONFORMANCE_SELFTEST_FAULTY_FAULTY_H
#define CONFORMANCE_SELFTEST_FAULTY_FAULTY_H

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MISTAKE(name, values, description) ODD_##name,
#define HABIT MISTAKE
typedef enum oddity {
#include "mistakes.def"
} oddity;
#undef MISTAKE
#undef HABIT

extern oddity chosen;
extern int64_t chosen_value;

#define HAS(name) (chosen == ODD_##name)
#define HAS_AT(name, value) (HAS(name) && chosen_value == (int64_t)(value))
#define PAST(name, value) (HAS(name) && (uint64_t)(value) > (uint64_t)chosen_value)
#define NARROWED(name, value) (HAS(name) ? (value) & ((UINT64_C(1) << chosen_value) - 1) : (value))
#define OFF_BY(name, value) ((value) + (HAS(name) ? (uint64_t)chosen_value : 0))

enum { DONE = 0, REJECTED = 65, SKIPPED = 77 };
enum { CHECKPOINT, ZONE_START, ZONE_END, INFO, VARIABLE };
enum { INT = 1, UINT, FLOAT };
enum { EVENTS_MODE, ZONES_MODE, VARS_MODE };

#define MAX_TIME ((UINT64_C(1) << 56) - 1)

typedef struct text {
    uint8_t *bytes;
    size_t size;
} text;

typedef struct event {
    unsigned id, count, type;
    uint64_t gap, time;
    uint32_t bits;
    text name;
    size_t offset;
} event;

typedef struct reader {
    text input;
    int mode;
    size_t at, start; /* of the next byte, and of the event that it is in */
    unsigned last_id;
    uint64_t time, checkpoint_time;
    const char *error;
} reader;

/* False at the end of the input, or with `error` set. */
bool read_event(reader *self, event *next);

void print_event(FILE *out, const event *next);
void list_events(reader *self, FILE *out);
void list_zones(reader *self, FILE *out);
void list_variables(reader *self, FILE *out);

/* The input of each ends in a NUL. They return the exit status. */
int write_stream(char *listing, FILE *out);
int write_bounded(text input, FILE *out);
int write_threads(text input, FILE *out);
int list_file2(text input, FILE *out);
int write_file2(text input, FILE *out);
int list_threads(text input, FILE *out);
int list_seeks(text input, FILE *out);

/* Decodes it in place. */
text parse_hex(char *hex);

uint32_t quieted(uint32_t float_bits);
void *resized(void *memory, size_t size);

#endif
