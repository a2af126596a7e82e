#include "writer.h"

#include <errno.h>
#include <stdio.h>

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
    tprof2_header *header = &writer->store.header;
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
    encoding->frame_name =
        (tprof2_text){(const uint8_t *)writer->options.frame_name, strlen(writer->options.frame_name)};
    tprof_repair_name(&encoding->frame_name, TPROF_MAX_NAME);
    encoding->frame_name.bytes =
        memcpy(writer->frame_name, encoding->frame_name.bytes, encoding->frame_name.size);
    writer->options.frame_name = writer->frame_name;
    writer->options.path = writer->store.destination.path;
    tprof_begin_store(&writer->store);
}

int tprof_open_writer(tprof_writer **opened, const tprof_session_options *options, tprof_named_by named_by)
{
    tprof_writer *writer = tprof_os_allocate(sizeof *writer);
    if (!writer)
        return ENOMEM;
    writer->options = *options;
    writer->store.sites = &writer->encoding.sites;
    writer->store.is_despiker = options->format == TPROF_FORMAT_DESPIKER;
    int error = tprof_find_destination(&writer->store.destination, options->path, named_by);
    if (!error)
        error = tprof_open_store(&writer->store, (size_t)options->flight_mib << 20);
    if (error) {
        tprof_os_free(writer, sizeof *writer);
        return error;
    }
    if (!options->clock.read)
        writer->store.header.zone_cost_ps = measure_zone_cost_ps(tprof_system_clock());
    begin_writer(writer);
    *opened = writer;
    return 0;
}

/* The words come first, so that they start on a page. */
tprof_member *tprof_new_member(const tprof_session_options *options, uint64_t key)
{
    size_t ring_size = options->thread_buffer_size / _Alignof(tprof_member) * _Alignof(tprof_member);
    uint64_t *words = tprof_os_allocate(ring_size + sizeof(tprof_member));
    if (!words)
        return NULL;
    tprof_member *member = (tprof_member *)(void *)(words + ring_size / sizeof *words);
    member->memory_size = ring_size + sizeof *member;
    member->holders = 2;
    tprof_ring *ring = &member->ring;
    ring->start = words;
    ring->at = words;
    ring->tail = words;
    ring->end = words + ring_size / sizeof *words;
    ring->key = key;
    ring->salt = member->track.salt =
        (unsigned)(tprof_os_monotonic_ns() * UINT64_C(0x9e3779b97f4a7c15) >> 48);
    ring->clock = options->clock;
    ring->drops_when_behind = options->drops_when_behind;
#ifdef TPROF_HAS_CPU_COUNTER
    ring->has_cpu_counter = options->clock.read == tprof_read_cpu_counter;
#endif
    return member;
}

void tprof_let_go_of_member(tprof_member *member)
{
    if (--member->holders == 0)
        tprof_os_free(member->ring.start, member->memory_size);
}

static size_t ring_size_of(const tprof_member *member)
{
    return tprof_ring_capacity(&member->ring) * sizeof(uint64_t);
}

static tprof2_text fresh_chunks(const tprof_writer *writer)
{
    return (tprof2_text){writer->encoding.chunks.bytes, writer->encoding.chunks.size};
}

/* What the threads record before a slow frame's dump must not push the frame out, so it waits outside. */
static void hand_chunks_on(tprof_writer *writer)
{
    tprof_encoding *encoding = &writer->encoding;
    if (encoding->has_slow_frame)
        return;
    if (encoding->is_out_of_memory)
        tprof_fail_store(&writer->store, ENOMEM);
    tprof_store_chunks(&writer->store, fresh_chunks(writer), encoding->event_count);
    encoding->chunks.size = 0;
    encoding->event_count = 0;
}

static void note_lost_events(tprof_track *track, uint64_t count)
{
    tprof_track_note(track, track->position.time, TPROF2_DROPPED, TPROF2_LOST_EVENTS, count);
}

void tprof_begin_round(tprof_writer *writer)
{
    tprof_refresh_timeline(&writer->encoding.timeline);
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
    if (!member->has_all_pages && count >= tprof_ring_burst(ring) && !member->has_exited &&
        !ring->is_closed) {
        tprof_os_prepare_pages(ring->start, ring_size_of(member)); /* or the thread would stop at each */
        member->has_all_pages = true;
    }
    while (tail != at) { /* in steps, so that the thread has room again soon */
        size_t left = (size_t)((at > tail ? at : ring->end) - tail);
        tail = tprof_track_read(&member->track, tail, tail + tprof_at_most(left, 2 * tprof_ring_burst(ring)));
        if (tail != at && tprof_form_of(*tail) == TPROF_WRAP_FORM)
            tail = ring->start;
        atomic_store_explicit(&ring->tail, tail, memory_order_release);
    }

    uint64_t behind = ring->dropped_behind - member->noted_behind,
             nested = ring->dropped_nested - member->noted_nested;
    member->noted_behind += behind;
    member->noted_nested += nested;
    writer->dropped_behind += behind;
    writer->dropped_nested += nested;
    note_lost_events(&member->track, behind + nested);

    tprof_position *position = &member->track.position;
    if (position->epoch.number < writer->arrival.epoch.number) /* it slept through a restart of the clock */
        *position = (tprof_position){writer->arrival.epoch, writer->arrival.counter, position->time};
    return count;
}

static void retire_member(tprof_member **link)
{
    tprof_member *member = *link;
    *link = member->next;
    tprof_free_buffer(&member->track.scopes);
    tprof_let_go_of_member(member);
}

/* Threads that have had a zone open and been silent for `patience_ns` get a heartbeat. */
static unsigned drain_members(tprof_writer *writer, uint64_t patience_ns)
{
    uint64_t fullest = 0, now = writer->arrival.time;
    for (tprof_member **link = &writer->members; *link;) {
        tprof_member *member = *link;
        tprof_track *track = &member->track;
        bool has_exited = member->has_exited;
        uint64_t percent = UINT64_C(100) * read_member(writer, member) / tprof_ring_capacity(&member->ring);
        fullest = percent > fullest ? percent : fullest;
        if (has_exited) {
            tprof_advance(&writer->encoding.timeline, &track->position, member->exit_counter);
            tprof_track_end_zones(track, track->position.time, tprof_track_depth(track));
        } else if (tprof_track_depth(track) > 0 &&
                   (now > track->encoder.time ? now - track->encoder.time : 0) >= patience_ns) {
            tprof_track_note(track, now, TPROF2_HEARTBEAT, 0, 0);
        }
        tprof_track_pause(track);
        hand_chunks_on(writer);
        if (has_exited)
            retire_member(link);
        else
            link = &member->next;
    }
    hand_chunks_on(writer);
    return (unsigned)fullest;
}

static int dump_drained(tprof_writer *writer, const char *path)
{
    int error = tprof_dump_store(&writer->store, path, fresh_chunks(writer));
    writer->encoding.has_slow_frame &= path != NULL;
    hand_chunks_on(writer);
    return error;
}

static bool may_dump_unasked(tprof_writer *writer)
{
    unsigned most = writer->options.max_dumps;
    if (writer->unasked_dumps == most)
        tprof_warn("%u slow frames or signals have been dumped; later ones are not", most);
    writer->unasked_dumps += writer->unasked_dumps <= most;
    return writer->unasked_dumps <= most && !writer->has_died;
}

int tprof_drain_and_dump(tprof_writer *writer, const char *path)
{
    drain_members(writer, 0);
    writer->has_dumped = true;
    return dump_drained(writer, path);
}

unsigned tprof_drain(tprof_writer *writer)
{
    unsigned fullest =
        drain_members(writer, tprof_is_flight_store(&writer->store) ? UINT64_MAX : HEARTBEAT_NS);
    if (writer->encoding.has_slow_frame && may_dump_unasked(writer))
        tprof_drain_and_dump(writer, NULL);
    writer->encoding.has_slow_frame = false;
    hand_chunks_on(writer);
    return fullest;
}

static bool owes_last_dump(const tprof_writer *writer)
{
    return !writer->has_dumped && !writer->options.slow_frame_ns;
}

void tprof_drain_and_save(tprof_writer *writer)
{
    tprof_drain(writer);
    if (owes_last_dump(writer))
        tprof_draft_store(&writer->store);
}

/* A program that lives on gets its dump at the end as well. */
void tprof_drain_at_death(tprof_writer *writer, bool is_certain)
{
    if (!tprof_is_flight_store(&writer->store) || writer->has_died ||
        !(is_certain || may_dump_unasked(writer)))
        return;
    drain_members(writer, 0);
    dump_drained(writer, NULL);
    writer->has_died = is_certain;
}

/* Other threads are only in mid-work, and so are this one's scopes, unless ends have gone astray. */
static uint64_t count_left_open(const tprof_writer *writer, const tprof_member *member, bool is_stopper)
{
    uint64_t depth = tprof_track_depth(&member->track), scopes = tprof_track_scope_count(&member->track);
    if (writer->encoding.stray_ends > 0)
        return depth;
    return is_stopper && depth > scopes ? depth - scopes : 0;
}

/* A run never leaves nothing in silence. */
static void finish_flight(tprof_writer *writer)
{
    if (writer->encoding.has_slow_frame ? may_dump_unasked(writer) : owes_last_dump(writer))
        dump_drained(writer, NULL);
    else if (!writer->has_dumped && writer->unasked_dumps == 0)
        tprof_warn("no frame, nor zone named \"%s\", took over %g ms, so nothing was written to %s",
                   writer->frame_name, (double)writer->options.slow_frame_ns / 1e6, writer->options.path);
}

static uint64_t tell_of_loss(uint64_t count, const char *what)
{
    if (count > 0)
        tprof_warn("%llu %s", (unsigned long long)count, what);
    return count;
}

static uint64_t tell_of_losses(const tprof_writer *writer)
{
    const tprof_encoding *encoding = &writer->encoding;
    if (encoding->stray_ends > 0 || encoding->zones_left_open > 0)
        tprof_warn("stray ends: %llu; zones left open: %llu. A zone must end on the thread where it began; "
                   "for work that "
                   "moves between threads, use a span (tprof_span_begin and TPROF_SPAN_END)",
                   (unsigned long long)encoding->stray_ends, (unsigned long long)encoding->zones_left_open);
    tell_of_loss(writer->store.narrowings, "values or names were narrowed to fit version 1");
    uint64_t lost = tell_of_loss(writer->store.unwritten_events, "events could not be written");
    lost += tell_of_loss(writer->dropped_behind, "events were dropped: the output was too slow");
    lost += tell_of_loss(writer->dropped_nested,
                         "events were dropped: a signal handler or an allocator recorded them "
                         "inside another recording call, or as its thread ended");
    lost += tell_of_loss(writer->dropped_for_memory, "events were dropped: memory ran out");
    return lost + tell_of_loss(writer->store.unindexed_events,
                               "events were dropped: version 1 holds 1024 threads at once");
}

tprof_session_result tprof_finish_writer(tprof_writer *writer, const tprof_member *stopper)
{
    tprof_encoding *encoding = &writer->encoding;
    drain_members(writer, UINT64_MAX);
    tprof_refresh_timeline(&encoding->timeline);
    while (writer->members) {
        tprof_member *member = writer->members;
        tprof_track_end_zones(&member->track, encoding->timeline.now.time,
                              count_left_open(writer, member, member == stopper));
        tprof_track_pause(&member->track);
        tprof_os_discard_pages(member->ring.start, ring_size_of(member));
        retire_member(&writer->members);
    }
    hand_chunks_on(writer);
    if (tprof_is_flight_store(&writer->store))
        finish_flight(writer);
    if (writer->store.unwritten_events > 0) {
        encoding->is_out_of_memory = false;
        note_lost_events(&writer->own_track, writer->store.unwritten_events);
        tprof_track_pause(&writer->own_track);
        tprof_store_last_words(&writer->store, fresh_chunks(writer));
    }
    tprof_close_store(&writer->store);
    tprof_session_result result = {writer->store.error, tell_of_losses(writer)};
    tprof_free_buffer(&encoding->chunks);
    tprof_os_free(writer, sizeof *writer);
    return result;
}
