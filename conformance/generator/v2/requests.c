#include "generator.h"

#include <string.h>
#include <tprof/listing2.h>

#include "author.h"

enum { END_SIZE = sizeof TPROF2_END_LINE - 1 };

/* Few files and lines, so that sites repeat, and are often alike in all but one field. */
static tprof2_site choose_site(author2 *writer, tprof2_text name)
{
    static const char *const words[] = {"", "", "a.c", "b.c", "src/\xc3\xa9 \t.c"};
    choices *source = writer->source;
    const char *usual_name = CHOOSE_FROM(source, words), *file = CHOOSE_FROM(source, words);
    tprof2_site site = {name, {(const uint8_t *)file, strlen(file)}, choose_below(source, 3)};
    if (choose_one_in(source, 2))
        site.name = (tprof2_text){(const uint8_t *)usual_name, strlen(usual_name)};
    if (choose_one_in(source, 8))
        site.line = invent_number(writer);
    if (choose_one_in(source, 8))
        site.file = name;
    return choose_one_in(source, 3) ? (tprof2_site){.name = site.name} : site;
}

static void list_at_site(page *out, const thread2 *thread, const tprof2_event *event, tprof2_site site)
{
    out->is_full |= TPROF2_LINE_ROOM + 2 * (site.name.size + site.file.size) > out->capacity - out->size;
    char *line = (char *)out->bytes + out->size;
    if (!out->is_full)
        out->size += (size_t)(tprof2_list_event(line, thread->number, event, &site) - line);
}

static void list_event(author2 *writer, page *out, const thread2 *thread, const tprof2_event *event)
{
    list_at_site(out, thread, event, choose_site(writer, event->name.text));
}

static void list_good_request(author2 *writer, page *out, thread2 *thread, tprof2_kind kind)
{
    tprof2_event event = invent_event2(writer, thread, kind, 0);
    list_event(writer, out, thread, &event);
}

static void list_good_requests(author2 *writer, page *out, uint64_t count)
{
    for (; count > 0 && !out->is_full && !choices_are_spent(writer->source); count--) {
        thread2 *thread = &writer->threads[choose_below(writer->source, writer->thread_count)];
        if (choose_one_in(writer->source, 8))
            maybe_leap(writer, thread);
        list_good_request(writer, out, thread, choose_kind2(writer, thread));
    }
}

static page start_listing(tprof2_header header, uint8_t *out, size_t capacity)
{
    size_t size = (size_t)(tprof2_list_header((char *)out, &header) - (char *)out);
    return (page){out, size, capacity - END_SIZE, false};
}

static size_t end_listing(const page *listing)
{
    memcpy(listing->bytes + listing->size, TPROF2_END_LINE, END_SIZE);
    return listing->size + END_SIZE;
}

size_t generate_requests2(choices *source, uint8_t *out, size_t capacity)
{
    if (capacity < REQUESTS2_ROOM)
        return 0;
    author2 writer = new_author2(source);
    page listing = start_listing(invent_header(&writer), out, capacity);
    list_good_requests(&writer, &listing, UINT64_MAX);
    return end_listing(&listing);
}

/* A time that is too early and one that is too late, in each kind of event; then the two other ways. */
enum { TOO_LATE = KINDS2, STRAY_END = 2 * KINDS2, LONG_SPAN, BAD_WAYS };

/* Each way is last and by one in the first round; and in the second, by more and with others after it. */
size_t count_bad_requests2(void)
{
    return 2 * BAD_WAYS;
}

size_t generate_bad_request2(choices *source, size_t variant, uint8_t *out, size_t capacity)
{
    if (capacity < REQUESTS2_ROOM)
        return 0;
    size_t way = variant % BAD_WAYS;
    bool is_last = variant / BAD_WAYS % 2 == 0;
    uint64_t excess = is_last ? 0 : choose_number(source, 56);
    author2 writer = new_author2(source);
    thread2 *thread = writer.threads;
    page listing = start_listing(invent_header(&writer), out, capacity);
    thread->time = 1;
    list_good_request(&writer, &listing, thread, TPROF2_ZONE_START);
    list_good_request(&writer, &listing, thread, TPROF2_ZONE_START);
    list_good_requests(&writer, &listing, choose_below(source, 2));
    list_good_request(&writer, &listing, thread, TPROF2_HEARTBEAT);
    while (way == STRAY_END && thread->depth > 0)
        list_good_request(&writer, &listing, thread, TPROF2_ZONE_END);

    uint64_t before = thread->time;
    tprof2_kind kind = way == STRAY_END   ? TPROF2_ZONE_END
                       : way == LONG_SPAN ? TPROF2_SPAN
                                          : every_kind2[way % KINDS2];
    tprof2_event bad = invent_event2(&writer, thread, kind, 0);
    if (way < STRAY_END)
        bad.time = way < TOO_LATE ? before - 1 - excess % before : TPROF2_MAX_TIME + 1 + excess;
    if (kind == TPROF2_SPAN)
        bad.number = way == LONG_SPAN ? bad.time + 1 + excess : 0;
    list_event(&writer, &listing, thread, &bad);
    list_good_requests(&writer, &listing, is_last ? 0 : 8);
    return end_listing(&listing);
}

static const size_t long_sizes[] = {TPROF2_MAX_TEXT, TPROF2_MAX_TEXT + 1, TPROF2_MAX_MARK,
                                    TPROF2_MAX_MARK + 1};
static const tprof2_kind named_kinds[] = {TPROF2_ZONE_START, TPROF2_SPAN, TPROF2_VALUE, TPROF2_MARK,
                                          TPROF2_THREAD_NAME};

/* The lower places are the names of those kinds. */
enum { IN_FILE = COUNT_OF(named_kinds), IN_PROCESS, TEXT_PLACES, DEEP_CASES = 3 };

size_t count_limit_requests2(void)
{
    return DEEP_CASES + TEXT_PLACES * COUNT_OF(long_sizes);
}

size_t generate_limit_requests2(choices *source, size_t number, uint8_t out[LIMIT2_ROOM])
{
    static uint8_t zeros[TPROF2_MAX_TEXT + 1]; /* not const, which would make the program that much larger */
    number %= count_limit_requests2();
    bool is_deep = number < DEEP_CASES;
    size_t place = is_deep ? TEXT_PLACES : (number - DEEP_CASES) % TEXT_PLACES;
    tprof2_text text = {zeros, is_deep ? 0 : long_sizes[(number - DEEP_CASES) / TEXT_PLACES]};
    author2 writer = new_author2(source);
    thread2 *thread = writer.threads;
    tprof2_header header = invent_header(&writer);
    header.process_name = place == IN_PROCESS ? text : header.process_name;
    page listing = start_listing(header, out, LIMIT2_ROOM);
    thread->deepest = UINT32_MAX;
    while (is_deep && thread->depth < TPROF2_MAX_RESTATED - 1 + number)
        list_good_request(&writer, &listing, thread, TPROF2_ZONE_START);
    if (place <= IN_FILE) {
        tprof2_event event = invent_event2(&writer, thread, named_kinds[place % IN_FILE], 0);
        tprof2_text name = text.size == TPROF2_MAX_TEXT ? text : event.name.text; /* one flaw at most */
        list_at_site(&listing, thread, &event,
                     place == IN_FILE ? (tprof2_site){name, text, 0} : (tprof2_site){.name = text});
    }
    for (int chunk = 0; chunk < (is_deep ? 8 : 2); chunk++) {
        thread->time +=
            thread->time < TPROF2_MAX_TIME / 2 ? TPROF_MAX_GAP + 1 : 0; /* so the writer restates */
        list_good_request(&writer, &listing, thread, choose_kind2(&writer, thread));
        list_good_requests(&writer, &listing, choose_below(source, 8));
    }
    return end_listing(&listing);
}
