#include <tprof/listing.h>

#include "author.h"
#include "generator.h"

#define LONGEST_BAD_NAME 600

static void list_request(page *out, const tprof_event *request)
{
    char lines[2 * (TPROF_MAX_LINE + LONGEST_BAD_NAME)];
    char *end = tprof_list_event(lines, request);
    if (tprof_takes_name(request->id)) {
        tprof_event name = *request;
        name.id = TPROF_INFO;
        end = tprof_list_event(end, &name);
    }
    page_append(out, lines, (size_t)(end - lines));
}

static void list_good_request(author *writer, page *out)
{
    tprof_event request = invent_request(writer, choose_event_id(writer));
    list_request(out, &request);
}

/* Empty, too long, or with a NUL first, last or between. Wide characters trap a length in characters. */
static void list_bad_name(author *writer, page *out)
{
    static const uint16_t long_sizes[] = {256, 256, 257, 300, 511, 512, LONGEST_BAD_NAME};
    choices *source = writer->source;
    bool is_zone = writer->is_recorder || choose_one_in(source, 3);
    tprof_event request = invent_request(writer, is_zone ? TPROF_ZONE_START : TPROF_VARIABLE);
    uint8_t name[LONGEST_BAD_NAME];
    const char *filler = choose_one_in(source, 2) ? "\xc3\xa9" : "ab";
    for (size_t i = 0; i < sizeof name; i++)
        name[i] = (uint8_t)filler[i % 2];
    request.text = name;
    uint64_t way = choose_below(source, 6);
    if (way == 0)
        request.text_size = 0;
    else if (way <= 2)
        request.text_size = CHOOSE_FROM(source, long_sizes);
    if (way >= 2) {
        size_t places[] = {0, request.text_size - 1, request.text_size / 2};
        name[CHOOSE_FROM(source, places)] = 0;
    }
    list_request(out, &request);
}

static void list_stray_end(author *writer, page *out)
{
    for (uint64_t ends = writer->depth + 1; ends > 0; ends--) {
        tprof_event request = invent_request(writer, TPROF_ZONE_END);
        list_request(out, &request);
    }
}

/* Only gaps lead a recorder to the last tick. */
static void climb_to_last_tick(author *writer, page *out)
{
    while (writer->time < TPROF_MAX_TIME) {
        uint64_t left = TPROF_MAX_TIME - writer->time;
        writer->time += writer->is_recorder && left > TPROF_MAX_GAP ? TPROF_MAX_GAP : left;
        tprof_event step = {.id = TPROF_CHECKPOINT, .time = writer->time};
        if (writer->is_recorder)
            step = (tprof_event){.id = TPROF_VARIABLE,
                                 .time = writer->time,
                                 .type = TPROF_UINT,
                                 .text = (const uint8_t *)"v",
                                 .text_size = 1};
        list_request(out, &step);
    }
}

/* Too early, too far on, or past the last tick; by one tick half of the time. */
static void list_bad_time(author *writer, page *out)
{
    choices *source = writer->source;
    uint64_t way = choose_below(source, 5);
    if (way == 0)
        climb_to_last_tick(writer, out);
    uint64_t before = writer->time;
    uint64_t excess = choose_one_in(source, 2) ? 0 : choose_number(source, 55);
    bool goes_back = way >= 3 && before > 0;
    tprof_event_id id = choose_event_id(writer);
    if (!writer->is_recorder && choose_one_in(source, 2))
        id = TPROF_CHECKPOINT;
    if (id == TPROF_CHECKPOINT && (writer->is_recorder || (way > 0 && !goes_back)))
        id = TPROF_ZONE_START;
    tprof_event request = invent_request(writer, id);
    if (goes_back)
        request.time = before - 1 - excess % before;
    else
        request.time = before + (way == 0 ? 0 : TPROF_MAX_GAP) + 1 + excess;
    list_request(out, &request);
    writer->time = request.time <= TPROF_MAX_TIME && choose_one_in(source, 2) ? request.time : before;
}

size_t generate_requests(choices *source, unsigned flags, uint8_t *out, size_t capacity)
{
    static void (*const list_bad_request[])(author *, page *) = {list_bad_name, list_bad_name, list_bad_time,
                                                                 list_bad_time, list_stray_end};
    page listing = {out, 0, capacity, false};
    author writer = new_author(source);
    writer.is_recorder = flags & REQUESTS_FOR_RECORDERS;
    if (!(flags & REQUESTS_WITH_BAD)) {
        while (!listing.is_full && !choices_are_spent(source))
            list_good_request(&writer, &listing);
        return listing.size;
    }
    /* What follows a bad request shows whether the repair left the writer in a sound state. */
    do {
        for (uint64_t before = choose_below(source, 6); before > 0; before--)
            list_good_request(&writer, &listing);
        CHOOSE_FROM(source, list_bad_request)(&writer, &listing);
    } while (!listing.is_full && choose_one_in(source, 4));
    for (uint64_t after = choose_below(source, 4); after > 0; after--)
        list_good_request(&writer, &listing);
    while (writer.depth > 0) {
        tprof_event end = invent_request(&writer, TPROF_ZONE_END);
        list_request(&listing, &end);
    }
    return listing.size;
}
