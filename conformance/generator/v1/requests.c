#include <stdio.h>
#include <string.h>
#include <tprof/listing.h>

#include "author.h"
#include "generator.h"

#define LONGEST_BAD_NAME 600

/* Each line starts with `prefix`. */
static void list_prefixed_request(page *out, const char *prefix, const tprof_event *request)
{
    char lines[2 * (TPROF_MAX_DECIMAL + TPROF_MAX_LINE + LONGEST_BAD_NAME)];
    char *end = tprof_list_event(stpcpy(lines, prefix), request);
    if (tprof_takes_name(request->id)) {
        tprof_event name = *request;
        name.id = TPROF_INFO;
        end = tprof_list_event(stpcpy(end, prefix), &name);
    }
    page_append(out, lines, (size_t)(end - lines));
}

static void list_request(page *out, const tprof_event *request)
{
    list_prefixed_request(out, "", request);
}

static void list_good_request(author *writer, page *out, tprof_event_id id)
{
    tprof_event request = invent_request(writer, id);
    list_request(out, &request);
}

static void list_good_requests(author *writer, page *out, uint64_t count)
{
    for (; count > 0 && !out->is_full && !choices_are_spent(writer->source); count--)
        list_good_request(writer, out, choose_event_id(writer));
}

#define NO_NUL UINT16_MAX

/* Two-byte characters trap a length that is counted in characters. */
static const struct {
    uint16_t size, nul;
    const char *filler;
} bad_names[] = {
    {0, NO_NUL, "ab"},
    {256, NO_NUL, "ab"},
    {257, NO_NUL, "ab"},
    {512, NO_NUL, "ab"},
    {256, NO_NUL, "\xc3\xa9"},
    {LONGEST_BAD_NAME, NO_NUL, "\xc3\xa9"},
    {1, 0, "ab"},
    {5, 0, "ab"},
    {5, 2, "ab"},
    {5, 4, "ab"},
    {255, 254, "ab"},
    {256, 255, "ab"},
    {300, 100, "ab"},
};

static void list_bad_name(author *writer, page *out, size_t variant)
{
    bool is_zone = writer->is_recorder || variant % 2 == 0;
    tprof_event request = invent_request(writer, is_zone ? TPROF_ZONE_START : TPROF_VARIABLE);
    uint8_t name[LONGEST_BAD_NAME];
    for (size_t i = 0; i < sizeof name; i++)
        name[i] = i == bad_names[variant / 2].nul ? 0 : (uint8_t)bad_names[variant / 2].filler[i % 2];
    request.text = name;
    request.text_size = bad_names[variant / 2].size;
    list_request(out, &request);
}

static void list_stray_ends(author *writer, page *out, size_t count)
{
    for (uint64_t ends = writer->depth + count; ends > 0; ends--)
        list_good_request(writer, out, TPROF_ZONE_END);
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

enum { TOO_EARLY, TOO_FAR_ON, PAST_LAST_TICK, BAD_TIME_WAYS };
enum { BAD_NAMES = 2 * COUNT_OF(bad_names), BAD_TIMES = 4 * 2 * BAD_TIME_WAYS, STRAY_ENDS = 3 };

/* Each way, for each kind of request, by one tick and by more. */
static void list_bad_time(author *writer, page *out, size_t variant)
{
    static const tprof_event_id ids[] = {TPROF_ZONE_START, TPROF_ZONE_END, TPROF_VARIABLE, TPROF_CHECKPOINT};
    tprof_event_id id = ids[variant % (writer->is_recorder ? 3 : 4)];
    uint64_t excess = variant / 4 % 2 == 0 ? 0 : choose_number(writer->source, 48);
    size_t way = variant / 8;
    writer->time += writer->time == 0;
    list_request(
        out, &(tprof_event){
                 .id = TPROF_ZONE_START, .time = writer->time, .text = (const uint8_t *)"z", .text_size = 1});
    writer->depth++;
    if (way == PAST_LAST_TICK)
        climb_to_last_tick(writer, out);
    uint64_t before = writer->time;
    tprof_event request = invent_request(writer, id);
    if (way == TOO_EARLY)
        request.time = before - 1 - excess % before;
    else if (way == TOO_FAR_ON && id != TPROF_CHECKPOINT)
        request.time = before + TPROF_MAX_GAP + 1 + excess;
    else
        request.time = TPROF_MAX_TIME + 1 + excess;
    list_request(out, &request);
    writer->time = request.time <= TPROF_MAX_TIME && choose_one_in(writer->source, 2) ? request.time : before;
}

size_t count_bad_requests(void)
{
    return BAD_NAMES + BAD_TIMES + STRAY_ENDS;
}

static void list_bad_request(author *writer, page *out, size_t variant)
{
    list_good_requests(writer, out, choose_below(writer->source, 6));
    variant %= count_bad_requests();
    if (variant < BAD_NAMES)
        list_bad_name(writer, out, variant);
    else if (variant < BAD_NAMES + BAD_TIMES)
        list_bad_time(writer, out, variant - BAD_NAMES);
    else
        list_stray_ends(writer, out, count_bad_requests() - variant);
}

/* What follows a bad request shows whether a repair left the writer in a sound state. */
static void list_aftermath(author *writer, page *out)
{
    list_good_requests(writer, out, choose_below(writer->source, 4));
    while (writer->depth > 0)
        list_good_request(writer, out, TPROF_ZONE_END);
}

size_t generate_bad_request(choices *source, size_t variant, unsigned flags, uint8_t *out, size_t capacity)
{
    page listing = {out, 0, capacity, false};
    author writer = new_author(source);
    writer.is_recorder = flags & REQUESTS_FOR_RECORDERS;
    list_bad_request(&writer, &listing, variant);
    if (!(flags & REQUESTS_END_BADLY))
        list_aftermath(&writer, &listing);
    return listing.size;
}

size_t generate_requests(choices *source, unsigned flags, uint8_t *out, size_t capacity)
{
    page listing = {out, 0, capacity, false};
    author writer = new_author(source);
    writer.is_recorder = flags & REQUESTS_FOR_RECORDERS;
    if (!(flags & REQUESTS_WITH_BAD)) {
        list_good_requests(&writer, &listing, UINT64_MAX);
        return listing.size;
    }
    for (uint64_t count = 1 + choose_below(source, 3); count > 0; count--)
        list_bad_request(&writer, &listing, (size_t)choose_below(source, count_bad_requests()));
    list_aftermath(&writer, &listing);
    return listing.size;
}

/* Its times stay far from every limit, so that dropping a request or adding a checkpoint makes none bad. */
static author new_calm_recorder(choices *source)
{
    author writer = new_author(source);
    writer.is_recorder = true;
    writer.seeks_edges = false;
    writer.gap_bits = 21;
    return writer;
}

static tprof_event invent_shallow_request(author *writer)
{
    enum { DEEPEST = 8 };
    return invent_request(writer, writer->depth < DEEPEST ? choose_event_id(writer) : TPROF_ZONE_END);
}

size_t generate_shallow_requests(choices *source, uint8_t *out, size_t capacity)
{
    page listing = {out, 0, capacity, false};
    for (author writer = new_calm_recorder(source); !listing.is_full && !choices_are_spent(source);) {
        tprof_event request = invent_shallow_request(&writer);
        list_request(&listing, &request);
    }
    return listing.size;
}

size_t generate_thread_requests(choices *source, uint8_t *out, size_t capacity)
{
    author writers[4];
    char prefixes[COUNT_OF(writers)][TPROF_MAX_DECIMAL];
    unsigned step = choose_one_in(source, 3) ? 341 : 1; /* to the last index there is */
    for (unsigned i = 0; i < COUNT_OF(writers); i++) {
        writers[i] = new_calm_recorder(source);
        writers[i].weights[TPROF_CHECKPOINT] = 0;
        snprintf(prefixes[i], sizeof prefixes[i], "%u\t", i * step);
    }
    page listing = {out, 0, capacity, false};
    for (uint64_t time = 0; !listing.is_full && !choices_are_spent(source);) {
        size_t thread = (size_t)choose_below(source, COUNT_OF(writers));
        writers[thread].time = time;
        tprof_event request = invent_shallow_request(&writers[thread]);
        time = request.time;
        list_prefixed_request(&listing, prefixes[thread], &request);
    }
    return listing.size;
}
