/* Stands in for your decoder in the differential harness. It goes byte by byte and shares nothing with
 * the reference, so that fuzzing the two against each other also checks the reference's word tricks. */
#include "fuzz/candidate.h"

enum { CHECKPOINT, ZONE_START, ZONE_END, INFO, VARIABLE };

typedef struct cursor {
    const uint8_t *at, *end;
    bool is_valid;
} cursor;

static unsigned take_byte(cursor *in)
{
    in->is_valid &= in->at < in->end;
    return in->is_valid ? *in->at++ : 0;
}

static uint64_t take_groups(cursor *in, unsigned count)
{
    uint64_t number = 0;
    for (unsigned i = 0; i < count; i++) {
        unsigned group = take_byte(in);
        in->is_valid &= group >= 0x80;
        number |= (uint64_t)(group & 0x7f) << (7 * i);
    }
    return number;
}

static void take_payload(cursor *in, candidate_event *event)
{
    if (event->id == CHECKPOINT) {
        uint64_t time = take_groups(in, 8);
        in->is_valid &= time >= event->time;
        event->time = time;
    } else if (event->id == INFO) {
        event->text_size = take_byte(in);
        event->text = in->at;
        in->is_valid &= event->text_size <= (size_t)(in->end - in->at);
        in->at += in->is_valid ? event->text_size : 0;
    } else if (event->id == VARIABLE) {
        event->type = take_byte(in);
        uint64_t number = take_groups(in, 5);
        in->is_valid &= event->type >= 1 && event->type <= 3 && number >> 32 == 0;
        for (unsigned i = 0; i < 4; i++)
            event->bits = event->bits << 8 | (uint8_t)(number >> (8 * i));
    }
}

bool candidate_decode(const uint8_t *bytes, size_t size, candidate_receiver *receive, void *context)
{
    cursor in = {bytes, bytes + size, true};
    candidate_event event = {0};
    while (in.is_valid && in.at < in.end) {
        unsigned id_byte = take_byte(&in);
        event.id = id_byte & 31;
        event.time += take_groups(&in, id_byte >> 5);
        in.is_valid &= event.id <= VARIABLE && (event.id != CHECKPOINT || id_byte == 0);
        in.is_valid &= event.time >> 56 == 0;
        take_payload(&in, &event);
        if (in.is_valid)
            receive(context, &event);
    }
    return in.is_valid;
}
