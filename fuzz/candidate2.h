/* The one function to write around your decoder of version 2, to fuzz it against ours: see docs/fuzzing.md.
 */
#ifndef FUZZ_CANDIDATE2_H
#define FUZZ_CANDIDATE2_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A field that does not apply to the event is not looked at. Texts need only last until the receiver returns.
 */
typedef struct candidate2_event {
    uint32_t thread;
    uint32_t id;   /* the event ID, but 4 for every ZoneStart */
    uint64_t time; /* in nanoseconds */
    const uint8_t *name, *file;
    size_t name_size, file_size;
    uint64_t line;
    uint32_t type;   /* Value: the type byte */
    uint64_t number; /* the payload's last number */
    uint64_t reason; /* Dropped */
} candidate2_event;

typedef void candidate2_receiver(void *context, const candidate2_event *event);

/* Passes each event to `receive`, in order, and returns whether the file is valid. An unfinished one is. Of
 * an invalid file, pass as many of the events before the fault as you like. */
bool candidate2_decode(const uint8_t *bytes, size_t size, candidate2_receiver *receive, void *context);

#ifdef __cplusplus
}
#endif

#endif
