/* The write2 mode. Every name gets a new site, and a chunk ends when the thread changes. */
#include "format.h"

enum { CHUNK_SIZE = 1 << 16 };

typedef struct open_zone {
    uint64_t start, site;
} open_zone;

typedef struct thread {
    uint64_t time, depth, name;
    open_zone *zones;
} thread;

typedef struct chunk {
    uint8_t bytes[2 * MAX_BODY];
    size_t size; /* 0 while none is open */
} chunk;

typedef struct writer2 {
    FILE *out;
    chunk events, other;
    uint32_t thread; /* of the events */
    uint64_t site_count, chunk_count;
} writer2;

static void put_fixed(chunk *self, uint64_t number, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        self->bytes[self->size++] = (uint8_t)(number >> 8 * i);
}

/* The count goes in a byte with `low_bits`, shifted above them if they are an event's ID. */
static void put_counted(chunk *self, uint64_t number, unsigned shift, unsigned low_bits)
{
    unsigned count = HAS(v2_pads_numbers) && shift == 0 ? 10 : 0;
    while (count < 10 && number >> 7 * count != 0)
        count++;
    put_fixed(self, count << shift | low_bits, 1);
    for (unsigned i = 0; i < count; i++)
        put_fixed(self, 0x80 | number >> 7 * i, 1);
}

static void put_number(chunk *self, uint64_t number)
{
    put_counted(self, NARROWED(v2_writes_number_bits, number), 0, 0);
}

static void put_text(chunk *self, text bytes)
{
    size_t size = PAST(v2_cuts_text_at, bytes.size) ? (size_t)chosen_value : bytes.size;
    put_number(self, size);
    if (size > 0)
        memcpy(self->bytes + self->size, bytes.bytes, size);
    self->size += size;
}

static chunk *open_chunk(chunk *self, const char *kind)
{
    memcpy(self->bytes, kind, 4);
    self->size = 8;
    return self;
}

static void close_chunk(writer2 *self, chunk *closed)
{
    size_t size = closed->size;
    if (size == 0)
        return;
    closed->size = 4;
    put_fixed(closed, size - 8, 4);
    closed->size = size;
    size_t skipped = HAS(v2_sums_only_body) ? 8 : 0;
    put_fixed(closed, checksum(closed->bytes + skipped, size - skipped), 4);
    fwrite(closed->bytes, 1, closed->size, self->out);
    closed->size = 0;
    self->chunk_count++;
}

static uint64_t new_site(writer2 *self, site named)
{
    chunk *sites = open_chunk(&self->other, "SITE");
    put_number(sites, ++self->site_count);
    put_text(sites, named.name);
    put_text(sites, named.file);
    put_number(sites, named.line);
    close_chunk(self, sites);
    return self->site_count;
}

static void put_site(chunk *self, uint64_t number)
{
    put_number(self, number);
    if (number == 0)
        put_number(self, 0);
}

static void open_events(writer2 *self, thread *state, uint64_t time)
{
    chunk *events = open_chunk(&self->events, "EVTS");
    put_fixed(events, NARROWED(v2_writes_thread_bits, self->thread), 4);
    put_fixed(events, state->depth, 4);
    put_fixed(events, state->time = time, 8);
    put_fixed(events, HAS(v2_reach_is_time) ? time : 0, 8);
    for (size_t i = 0; i < state->depth && i < MAX_RESTATED; i++) {
        put_number(events, HAS(v2_restates_no_starts) ? time : state->zones[i].start);
        put_site(events, state->zones[i].site);
    }
    put_site(events, HAS(v2_forgets_thread_name) ? 0 : state->name);
}

static void write_event(writer2 *self, uint32_t number, thread *state, event2 next)
{
    chunk *events = &self->events;
    bool is_far = (next.time - state->time) >> 49 != 0 && !HAS(v2_writes_any_gap);
    if (number != self->thread || is_far || events->size > CHUNK_SIZE)
        close_chunk(self, events);
    self->thread = number;
    if (events->size == 0)
        open_events(self, state, next.time);
    put_counted(events, next.time - state->time, 5, next.id);
    state->time = next.time;
    bool is_inline =
        HAS_AT(v2_inlines_names_of, next.id) && next.named.file.size == 0 && next.named.line == 0;
    uint64_t site_number = has_name(next.id) && !is_inline ? new_site(self, next.named) : 0;
    if (has_name(next.id))
        put_number(events, site_number);
    if (is_inline)
        put_text(events, next.named.name);
    put_fixed(events, next.type, next.id == VALUE2);
    if (next.id == DROPPED2)
        put_number(events, next.reason);
    if (has_number(next.id))
        put_number(events, next.type == FLOAT && HAS(v2_writes_quiet_nan) ? quieted((uint32_t)next.number)
                                                                          : next.number);
    if (next.id == START2 && state->depth < MAX_RESTATED) {
        state->zones = resized(state->zones, (state->depth + 1) * sizeof *state->zones);
        state->zones[state->depth] = (open_zone){next.time, site_number};
    }
    state->depth += (uint64_t)(next.id == START2) - (next.id == END2);
    state->name = next.id == THREAD_NAME2 ? site_number : state->name;
}

static uint64_t parse_number(char **line, int base)
{
    return strtoull(strsep(line, "\t"), NULL, base);
}

static event2 parse_event2(char *line)
{
    event2 next = {.time = parse_number(&line, 10), .id = VALUE2};
    const char *word = strsep(&line, "\t");
    for (unsigned id = 0; id <= HEARTBEAT2; id++)
        next.id = strcmp(word, kind_words[id]) == 0 ? id : next.id;
    for (unsigned type = INT; type <= DOUBLE; type++)
        next.type = strcmp(word, type_words[type]) == 0 ? type : next.type;
    if (has_name(next.id)) {
        next.named.name = parse_hex(strsep(&line, "\t"));
        next.named.file = parse_hex(strsep(&line, "\t"));
        next.named.line = parse_number(&line, 10);
    }
    next.reason = next.id == DROPPED2 ? parse_number(&line, 10) : 0;
    next.number = has_number(next.id) ? parse_number(&line, next.type >= FLOAT ? 16 : 10) : 0;
    return next;
}

static bool is_bad(const thread *state, const event2 *next)
{
    bool reasons[] = {next->time<state->time, next->time> MAX_TIME2, next->id == END2 && state->depth == 0,
                      next->id == SPAN2 && next->number > next->time, next->named.name.size > MAX_TEXT,
                      next->named.file.size > MAX_TEXT};
    for (size_t i = 0; i < sizeof reasons / sizeof *reasons; i++)
        if (reasons[i] && !HAS_AT(v2_unchecked_request, i))
            return true;
    return false;
}

static bool write_head(writer2 *self, char *line)
{
    strsep(&line, "\t");
    text name = parse_hex(strsep(&line, "\t"));
    chunk *head = open_chunk(&self->other, "HEAD");
    while (line != NULL)
        put_number(head, parse_number(&line, 10));
    put_text(head, name);
    fputs(SIGNATURE, self->out);
    close_chunk(self, head);
    return name.size <= MAX_TEXT || HAS(v2_unchecked_header);
}

int write_file2(text input, FILE *out)
{
    static thread threads[THREAD_SLOTS];
    static writer2 self;
    self.out = out;
    char *listing = (char *)input.bytes;
    if (!write_head(&self, strsep(&listing, "\n")))
        return REJECTED;
    event2 last_value = {0};
    for (char *line; strcmp(line = strsep(&listing, "\n"), "end") != 0;) {
        uint32_t number = (uint32_t)parse_number(&line, 10);
        thread *state = &threads[slot_of(number)];
        event2 next = parse_event2(line);
        bool repeats = next.type != 0 && next.type == last_value.type && next.time == last_value.time &&
                       next.number == last_value.number;
        last_value = next;
        if (repeats && HAS(v2_drops_repeated_value))
            continue;
        if (!is_bad(state, &next))
            write_event(&self, number, state, next);
        else if (HAS(v2_repair_drops_chunk))
            self.events.size = 0;
        else if (!HAS(v2_drops_bad_requests))
            return REJECTED;
    }
    for (thread *last = &threads[slot_of(self.thread)]; HAS(v2_writes_closing_ends) && last->depth > 0;)
        write_event(&self, self.thread, last, (event2){.id = END2, .time = last->time});
    close_chunk(&self, &self.events);
    put_number(open_chunk(&self.other, "DONE"), self.chunk_count + HAS(v2_counts_end_too));
    if (!HAS(v2_never_finishes))
        close_chunk(&self, &self.other);
    return DONE;
}
