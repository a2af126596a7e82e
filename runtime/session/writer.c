#include "writer.h"

#include <errno.h>

/* A thread that hangs in a zone says so this often, so that the zone has its length if the program is killed.
 */
#define HEARTBEAT_NS TPROF_NS_PER_SECOND

/* The least that two readings take, which is all that a zone costs its thread. A program's own clock may
 * count its readings, so it is not tried. */
static uint64_t measure_zone_cost_ps(tprof_clock clock)
{
    enum { TRIES = 4, ZONES = 250 };
    uint64_t least_ns = UINT64_MAX;
    for (int i = 0; i < TRIES; i++) {
        uint64_t start_ns = tprof_os_monotonic_ns();
        for (int j = 0; j < 2 * ZONES; j++)
            clock.read(clock.context);
        uint64_t ns = tprof_os_monotonic_ns() - start_ns;
        least_ns = ns < least_ns ? ns : least_ns;
    }
    return least_ns * (1000 / ZONES);
}

static void begin_writer(tprof_writer *writer)
{
    tprof_encoding *encoding = &writer->encoding;
    tprof2_header *header = &encoding->store.sink.header;
    if (!writer->options.clock.read)
        writer->options.clock = tprof_system_clock();
    tprof_os_process_name(writer->process_name);
    header->process_name = (tprof2_text){(const uint8_t *)writer->process_name, strlen(writer->process_name)};
    header->process_id = tprof_os_process_id();
    tprof_begin_timeline(&encoding->timeline, writer->options.clock);
    header->monotonic_start_ns = tprof_os_monotonic_ns();
    header->wall_start_ns = tprof_os_wall_ns();
    writer->arrival = encoding->timeline.now;
    writer->own_track.encoding = encoding;
    encoding->sites.literals = &writer->literals;
    encoding->slow_frame_ns = writer->options.slow_frame_ns ? writer->options.slow_frame_ns : UINT64_MAX;
    encoding->max_dumps = writer->options.max_dumps;
    tprof2_text frame_name = {(const uint8_t *)writer->options.frame_name,
                              strlen(writer->options.frame_name)};
    tprof_repair_name(&frame_name, TPROF_MAX_NAME);
    encoding->frame_name = writer->options.frame_name =
        memcpy(writer->frame_name, frame_name.bytes, frame_name.size);
    writer->options.path = encoding->store.destination.path;
    tprof_begin_store(&encoding->store);
}

int tprof_open_writer(tprof_writer **opened, const tprof_session_options *options,
                      const tprof_destination *destination)
{
    tprof_writer *writer = tprof_os_allocate(sizeof *writer);
    if (!writer)
        return ENOMEM;
    writer->options = *options;
    tprof_store *store = &writer->encoding.store;
    store->destination = *destination;
    store->sink.sites = &writer->encoding.sites;
    store->sink.is_despiker = options->format == TPROF_FORMAT_DESPIKER;
    int error = tprof_open_store(store, (size_t)options->flight_mib << 20);
    if (error) {
        tprof_os_free(writer, sizeof *writer);
        return error;
    }
    if (!options->clock.read)
        store->sink.header.zone_cost_ps = measure_zone_cost_ps(tprof_system_clock());
    begin_writer(writer);
    *opened = writer;
    return 0;
}

/* ---- Members ---- */

/* The words come first, so that they start on a page. */
tprof_member *tprof_new_member(const tprof_session_options *options, uint64_t key)
{
    size_t ring_size = options->thread_buffer_size / _Alignof(tprof_member) * _Alignof(tprof_member);
    uint64_t *words = tprof_os_allocate(ring_size + sizeof(tprof_member));
    if (!words)
        return NULL;
    tprof_member *member = (tprof_member *)(void *)(words + ring_size / sizeof *words);
    member->thread = tprof_os_calling_thread();
    member->holders = 2;
    tprof_ring *ring = &member->ring;
    ring->start = words;
    ring->at = words;
    ring->tail = words;
    ring->end = words + ring_size / sizeof *words;
    for (unsigned form = 0; form < TPROF_LONG_FORM; form++)
        ring->keys[form] = key | form;
    ring->clock = options->clock;
    ring->drops_when_behind = options->drops_when_behind;
#ifdef TPROF_HAS_CPU_COUNTER
    ring->has_cpu_counter = options->clock.read == tprof_read_cpu_counter;
#endif
    return member;
}

static size_t ring_size_of(const tprof_member *member)
{
    return tprof_ring_capacity(&member->ring) * sizeof(uint64_t);
}

void tprof_let_go_of_member(tprof_member *member)
{
    if (--member->holders == 0)
        tprof_os_free(member->ring.start, ring_size_of(member) + sizeof *member);
}

static void retire_member(tprof_writer *writer, tprof_member **link)
{
    tprof_member *member = *link;
    *link = member->next;
    member->next = writer->retired;
    writer->retired = member;
}

void tprof_tend_memory(tprof_writer *writer)
{
    for (tprof_member *member; (member = writer->retired) != NULL;) {
        writer->retired = member->next;
        tprof_let_go_of_member(member);
    }
    for (tprof_member *member = writer->members; member; member = member->next) {
        const tprof_ring *ring = &member->ring;
        if (!member->has_all_pages && !member->has_exited &&
            tprof_ring_distance(ring, ring->tail, ring->at) >= tprof_ring_burst(ring)) {
            tprof_os_prepare_pages(ring->start, ring_size_of(member));
            member->has_all_pages = true;
        }
    }
}

/* ---- Rounds ---- */

static void note_lost_events(tprof_track *track, uint64_t count)
{
    tprof_track_note_loss(track, track->position.time, TPROF2_LOST_EVENTS, count);
}

void tprof_admit(tprof_writer *writer, tprof_news news)
{
    tprof_member **last = &writer->members;
    while (*last)
        last = &(*last)->next;
    for (tprof_member *member = news.arrivals, *next; member; member = next) {
        next = member->next;
        member->track.encoding = &writer->encoding;
        member->track.position = writer->arrival;
        member->track.position.time = 0;
        member->next = *last;
        *last = member;
    }
    writer->arrival = writer->encoding.timeline.now;
    writer->dropped_nested += news.dropped_nested;
    writer->dropped_for_memory += news.dropped_for_memory;
    writer->own_track.position = writer->arrival;
    note_lost_events(&writer->own_track, news.dropped_nested + news.dropped_for_memory);
    tprof_track_pause(&writer->own_track);
}

/* Returns how many words it took. */
static size_t read_member(tprof_writer *writer, tprof_member *member)
{
    tprof_ring *ring = &member->ring;
    const uint64_t *tail = atomic_load_explicit(&ring->tail, memory_order_relaxed);
    const uint64_t *at = atomic_load_explicit(&ring->at, memory_order_acquire);
    size_t count = tprof_ring_distance(ring, tail, at);
    while (tail != at) { /* in steps, so that the thread has room again soon */
        size_t left = (size_t)((at > tail ? at : ring->end) - tail);
        tail = tprof_track_read(&member->track, tail, tail + tprof_at_most(left, 2 * tprof_ring_burst(ring)));
        if (tail != at && tprof_form_of(*tail) == TPROF_WRAP_FORM)
            tail = ring->start;
        atomic_store_explicit(&ring->tail, tail, memory_order_release);
    }

    uint64_t behind = atomic_exchange(&ring->dropped_behind, 0),
             nested = atomic_exchange(&ring->dropped_nested, 0);
    writer->dropped_behind += behind;
    writer->dropped_nested += nested;
    note_lost_events(&member->track, behind + nested);

    tprof_position *position = &member->track.position;
    if (position->epoch.number < writer->arrival.epoch.number) /* it slept through a restart of the clock */
        *position = (tprof_position){writer->arrival.epoch, writer->arrival.counter, position->time};
    return count;
}

static void end_open_zones(tprof_track *track, uint64_t time, uint64_t left_open)
{
    tprof_track_note_loss(track, time, TPROF2_ZONES_LEFT_OPEN, left_open);
    while (tprof_track_depth(track) > 0)
        tprof_track_end_zone(track, time);
}

static unsigned read_members(tprof_writer *writer)
{
    uint64_t fullest = 0;
    for (tprof_member **link = &writer->members; *link;) {
        tprof_member *member = *link;
        tprof_track *track = &member->track;
        bool has_exited = member->has_exited;
        uint64_t percent = UINT64_C(100) * read_member(writer, member) / tprof_ring_capacity(&member->ring);
        fullest = percent > fullest ? percent : fullest;
        if (has_exited) {
            tprof_advance(&writer->encoding.timeline, &track->position, member->exit_counter);
            end_open_zones(track, track->position.time, tprof_track_depth(track));
            retire_member(writer, link);
        } else {
            link = &member->next;
        }
        tprof_track_pause(track);
    }
    return (unsigned)fullest;
}

/* To the threads that have had a zone open and been silent for `patience_ns`. */
static void give_heartbeats(tprof_writer *writer, uint64_t patience_ns)
{
    uint64_t now = writer->arrival.time;
    for (tprof_member *member = writer->members; member; member = member->next) {
        tprof_track *track = &member->track;
        if (tprof_track_depth(track) > 0 && now >= track->encoder.time + patience_ns)
            tprof_track_add(track, (tprof2_event){.time = now, .kind = TPROF2_HEARTBEAT});
        tprof_track_pause(track);
    }
}

/* After a slow frame, the threads that were read before its own are read again. */
unsigned tprof_drain(tprof_writer *writer)
{
    tprof_store *store = &writer->encoding.store;
    unsigned fullest = read_members(writer);
    if (store->is_dumping) {
        read_members(writer);
        give_heartbeats(writer, 0);
        tprof_end_dump(store);
    } else if (!tprof_is_flight_store(store)) {
        give_heartbeats(writer, HEARTBEAT_NS);
    }
    tprof_store_batch(store);
    return fullest;
}

/* ---- Dumps ---- */

static tprof_track *track_of_calling_thread(tprof_writer *writer)
{
    for (tprof_member *member = writer->members; member; member = member->next)
        if (member->thread == tprof_os_calling_thread() && !member->has_exited)
            return &member->track;
    return &writer->own_track;
}

static int dump_drained(tprof_writer *writer, const tprof_destination *named, const char *cause)
{
    int error = tprof_begin_dump(&writer->encoding.store, named);
    if (error)
        return error;
    give_heartbeats(writer, 0);
    tprof_track *track = track_of_calling_thread(writer);
    tprof_track_mark_dump(track, writer->encoding.timeline.latest, cause);
    tprof_track_pause(track);
    return tprof_end_dump(&writer->encoding.store);
}

int tprof_drain_and_dump(tprof_writer *writer, const tprof_destination *named)
{
    tprof_drain(writer);
    writer->was_asked_to_dump = true;
    return dump_drained(writer, named, "a call of tprof_session_dump");
}

static bool owes_last_dump(const tprof_writer *writer)
{
    return writer->options.flight_mib > 0 && !writer->options.slow_frame_ns && !writer->was_asked_to_dump &&
           !writer->has_died;
}

void tprof_drain_and_save(tprof_writer *writer)
{
    tprof_drain(writer);
    if (owes_last_dump(writer))
        tprof_draft_store(&writer->encoding.store);
}

/* Each signal has its own allowance, so that one which the program lives through costs no other its dump. */
bool tprof_drain_at_death(tprof_writer *writer, tprof_death death)
{
    unsigned *count = &writer->uncertain_dumps[death.cause];
    if (writer->options.flight_mib == 0 || writer->has_died ||
        (!death.is_certain && *count == writer->options.max_dumps))
        return false;
    tprof_drain(writer);
    dump_drained(writer, NULL, death.name);
    writer->has_died = death.is_certain;
    if (!death.is_certain && ++*count == writer->options.max_dumps)
        TPROF_WARN(death.name, " has made ", tprof_decimal(*count).text,
                   " dumps; it makes no more unless it kills");
    return true;
}

/* ---- The end ---- */

/* Other threads are only in mid-work, and so are this one's scopes, unless ends have gone astray. */
static uint64_t count_left_open(const tprof_track *track, bool is_stoppers)
{
    uint64_t depth = tprof_track_depth(track);
    if (track->encoding->stray_ends > 0)
        return depth;
    return is_stoppers && depth > track->scope_count ? depth - track->scope_count : 0;
}

/* A run never leaves nothing in silence. */
static void finish_flight(tprof_writer *writer)
{
    tprof_store *store = &writer->encoding.store;
    if (store->is_dumping)
        tprof_end_dump(store);
    else if (owes_last_dump(writer))
        dump_drained(writer, NULL, "the end of the session");
    else if (!store->sink.output && !store->error)
        TPROF_WARN("no frame, nor zone named \"", writer->frame_name, "\", took over ",
                   tprof_milliseconds(writer->options.slow_frame_ns).text, " ms, so nothing was written to ",
                   writer->options.path);
}

static uint64_t tell_of_loss(uint64_t count, const char *what)
{
    if (count > 0)
        TPROF_WARN(tprof_decimal(count).text, " ", what);
    return count;
}

static uint64_t tell_of_losses(const tprof_writer *writer)
{
    const tprof_encoding *encoding = &writer->encoding;
    if (encoding->stray_ends > 0 || encoding->zones_left_open > 0)
        TPROF_WARN("stray ends: ", tprof_decimal(encoding->stray_ends).text,
                   "; zones left open: ", tprof_decimal(encoding->zones_left_open).text,
                   ". A zone must end on the thread where it began; for work that moves between threads, ",
                   "use a span (tprof_span_begin and TPROF_SPAN_END)");
    tell_of_loss(encoding->cut_names, "names were cut to 255 bytes: the table of names was full");
    tell_of_loss(encoding->store.sink.despiker.narrowings, "values or names were narrowed to fit version 1");
    uint64_t lost = tell_of_loss(encoding->store.unwritten_events, "events could not be written");
    lost += tell_of_loss(writer->dropped_behind, "events were dropped: the output was too slow");
    lost += tell_of_loss(writer->dropped_nested,
                         "events were dropped: a signal handler or an allocator recorded them "
                         "inside another recording call, or as its thread ended");
    lost += tell_of_loss(writer->dropped_for_memory, "events were dropped: memory ran out");
    return lost + tell_of_loss(encoding->store.sink.despiker.dropped_events,
                               "events were dropped: version 1 holds 1024 threads at once");
}

tprof_session_result tprof_finish_writer(tprof_writer *writer)
{
    tprof_encoding *encoding = &writer->encoding;
    tprof_store *store = &encoding->store;
    read_members(writer);
    tprof_refresh_timeline(&encoding->timeline);
    uint64_t now = encoding->timeline.now.time;
    tprof_track *stoppers = track_of_calling_thread(writer);
    for (tprof_member *member = writer->members; member; member = member->next) {
        end_open_zones(&member->track, now, count_left_open(&member->track, &member->track == stoppers));
        tprof_track_pause(&member->track);
    }
    tprof_track_note_loss(stoppers, now, TPROF2_ZONES_LEFT_OPEN, encoding->suspended_count);
    tprof_track_pause(stoppers);
    tprof_store_batch(store);
    if (tprof_is_flight_store(store))
        finish_flight(writer);
    if (store->unwritten_events > 0) {
        note_lost_events(&writer->own_track, store->unwritten_events);
        tprof_track_pause(&writer->own_track);
        tprof_store_last_words(store);
    }
    tprof_close_store(store);
    while (writer->members) {
        tprof_os_discard_pages(writer->members->ring.start, ring_size_of(writer->members));
        retire_member(writer, &writer->members);
    }
    tprof_tend_memory(writer);
    tprof_session_result result = {store->error, tell_of_losses(writer)};
    tprof_os_free(writer, sizeof *writer);
    return result;
}
