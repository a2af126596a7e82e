/* The listing: the one exact text form of events, zones and variables, as the spec's annex defines it. */
#ifndef TPROF_LISTING_H
#define TPROF_LISTING_H

#include "encoder.h"
#include "variables.h"
#include "zones.h"

TPROF_BEGIN_DECLS

/* Room for any line whose name has at most TPROF_MAX_NAME bytes. */
#define TPROF_MAX_LINE 640

/* Each prints one line with its newline, and returns the end. `at` has TPROF_MAX_LINE bytes of room,
 * plus two for each byte by which the name is longer; any of them may be overwritten. */
char *tprof_list_event(char *at, const tprof_event *event);
char *tprof_list_zone(char *at, const tprof_zone *zone);
char *tprof_list_variable(char *at, const tprof_variable *variable);

/* Room for any number. */
#define TPROF_MAX_DECIMAL 24

/* Prints a field and returns its end; it may overwrite all that room. Listings are mostly numbers, and printf
 * would bound their speed. */
char *tprof_list_decimal(char *at, uint64_t number);

/* The word for the event's kind, such as "zone_start" or "uint". */
const char *tprof_kind_word(tprof_event_id id, tprof_type type);

/* Parses one line of an events listing, with or without its line end, into the event's ID, time and
 * payload. An Info's bytes, of any number, are decoded in place. Returns NULL, or a sentence on what is
 * wrong. */
const char *tprof_parse_event(char *line, size_t size, tprof_event *event);

/* The event writer encodes events as a listing or a decoder gives them, where a name is an event of its
 * own. It refuses as the encoder does; the refusal and the bytes are in `encoder`. */
typedef struct tprof_event_writer {
    tprof_encoder encoder;

    /* Private. */
    bool is_waiting; /* `waiting` is held back until its name arrives */
    tprof_event waiting;
} tprof_event_writer;

void tprof_event_writer_init(tprof_event_writer *writer, void *buffer, size_t capacity);

/* Uses the event's ID, time and payload. After TPROF_FULL and tprof_encoder_continue_in, write the
 * same event again. */
tprof_status tprof_write_event(tprof_event_writer *writer, const tprof_event *event);

/* Refuses a last event that still lacks its name. */
tprof_status tprof_event_writer_finish(tprof_event_writer *writer);

TPROF_END_DECLS

#endif
