/* The one function to write around your decoder, to fuzz it against ours: see docs/fuzzing.md. */
#ifndef FUZZ_CANDIDATE_H
#define FUZZ_CANDIDATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct candidate_event {
    uint64_t time;       /* in ticks since the recording began */
    uint32_t id;         /* the event ID, 0 to 4 */
    uint32_t type;       /* Variable: the type byte */
    uint32_t bits;       /* Variable: the value, as two's complement or IEEE binary32 */
    const uint8_t *text; /* Info: its bytes, which need only last until the receiver returns */
    size_t text_size;
} candidate_event;

typedef void candidate_receiver(void *context, const candidate_event *event);

/* Passes each event to `receive`, in order, and returns whether the stream is valid. A zero tail is not.
 * Of an invalid stream, pass as many of the events before the fault as you like. */
bool candidate_decode(const uint8_t *bytes, size_t size, candidate_receiver *receive, void *context);

#ifdef __cplusplus
}
#endif

#endif
