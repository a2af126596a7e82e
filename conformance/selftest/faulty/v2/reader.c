/* The events2 mode. */
#include "fields.h"

#include <ctype.h>

typedef struct thread {
    bool has_chunk;
    uint64_t time, depth, floor;
} thread;

typedef struct reader2 {
    fields from;
    FILE *out;
    site *sites;
    uint64_t site_count, chunk_count, event_count;
    uint32_t thread;
    bool is_finished;
} reader2;

static void print_hex(FILE *out, text bytes)
{
    putc_unlocked('\t', out);
    for (size_t i = 0; i < 2 * bytes.size; i++)
        putc_unlocked("0123456789abcdef"[bytes.bytes[i / 2] >> (i % 2 ? 0 : 4) & 15], out);
}

static void print_event2(reader2 *self, event2 next)
{
    FILE *out = self->out;
    self->event_count++;
    if (PAST(v2_event_limit, self->event_count) || HAS_AT(v2_drops_kind, next.id))
        return;
    fprintf(out, "%" PRIu32 "\t%" PRIu64 "\t%s", self->thread, NARROWED(v2_time_bits, next.time),
            next.id == VALUE2 ? type_words[next.type] : kind_words[next.id]);
    if (has_name(next.id)) {
        print_hex(out, next.named.name);
        print_hex(out, next.named.file);
        fprintf(out, "\t%" PRIu64, NARROWED(v2_line_bits, next.named.line));
    }
    if (next.id == DROPPED2)
        fprintf(out, "\t%" PRIu64, next.reason);
    if (next.type == FLOAT)
        fprintf(out, "\t%08" PRIx32,
                HAS(v2_quiets_nan) ? quieted((uint32_t)next.number) : (uint32_t)next.number);
    else if (next.type == DOUBLE)
        fprintf(out, "\t%016" PRIx64, next.number);
    else if (next.type == INT && !HAS(v2_unsigned_int))
        fprintf(out, "\t%" PRId64, (int64_t)next.number);
    else if (has_number(next.id))
        fprintf(out, "\t%" PRIu64, next.number);
    putc_unlocked('\n', out);
}

static site site_numbered(reader2 *self, uint64_t number)
{
    number = NARROWED(v2_site_bits, number);
    bool is_known = number > 0 && number <= self->site_count;
    if (!is_known && HAS(v2_trusts_site))
        abort();
    reject_if(&self->from, !is_known && !HAS_AT(v2_allows_site, number - self->site_count), "unknown-site");
    return is_known ? self->sites[number - 1] : (site){0};
}

static site take_name(reader2 *self, unsigned id)
{
    uint64_t number = take_number(&self->from);
    return number != 0 ? site_numbered(self, number)
                       : (site){.name = take_text(&self->from, id == MARK2 ? MAX_MARK : MAX_INLINE)};
}

static void take_payload(reader2 *self, event2 *next, uint64_t reach)
{
    fields *from = &self->from;
    if (has_name(next->id))
        next->named = take_name(self, next->id);
    if (next->id == VALUE2) {
        next->type = (unsigned)take_fixed(from, 1);
        next->type = HAS_AT(v2_allows_type, next->type) ? UINT : next->type;
        reject_if(from, next->type < INT || next->type > DOUBLE, "unknown-type");
    }
    next->reason = next->id == DROPPED2 ? take_number(from) : 0;
    reject_if(from, HAS(v2_rejects_unknown_reason) && next->reason > 3, "reason");
    next->number = has_number(next->id) ? take_number(from) : 0;
    uint64_t spare_bits =
        next->number >> 32 & ~(HAS(v2_unchecked_spare_bit) ? UINT64_C(1) << (chosen_value - 32) : 0);
    reject_if(from, next->type == FLOAT && spare_bits != 0, "spare-bits");
    reject_if(from, next->id == SPAN2 && next->number > next->time && !HAS(v2_span_wraps), "span-reach");
    reject_if(from, next->id == SPAN2 && next->time - next->number < reach && !HAS(v2_ignores_reach),
              "span-reach");
}

static void read_event2(reader2 *self, thread *state, uint64_t reach)
{
    fields *from = &self->from;
    from->start = HAS(v2_reports_chunk_offset) ? from->start : from->at;
    unsigned id_byte = (unsigned)take_fixed(from, 1);
    event2 next = {.id = id_byte & (HAS(v2_id_mask) ? 15 : 31)};
    next.id = HAS_AT(v2_skips_reserved_id, next.id) ? HEARTBEAT2 : next.id;
    reject_if(from, next.id > HEARTBEAT2, "reserved-id");
    uint64_t gap = take_groups(from, id_byte >> 5);
    next.time = state->time += HAS_AT(v2_ignores_gap_of, next.id) ? 0 : gap;
    reject_if(from, next.time > MAX_TIME2 && !HAS_AT(v2_unchecked_overflow_in, next.id), "time-overflow");
    if (next.id == END2) {
        bool is_padding = HAS(v2_last_zero_is_padding) && id_byte == 0 && from->at == from->end;
        reject_if(from, state->depth == 0 && !HAS(v2_allows_stray_end) && !is_padding, "no-open-zone");
        bool is_hidden =
            state->depth > MAX_RESTATED && (state->depth == state->floor || HAS(v2_hides_all_deep_ends));
        next.id = is_hidden && !HAS(v2_delivers_hidden_end) ? HEARTBEAT2 : END2;
        state->floor -= is_hidden;
        state->depth -= state->depth > 0;
    } else if (next.id < START2) {
        next.named = site_numbered(self, take_groups(from, next.id));
        next.id = START2;
    } else {
        take_payload(self, &next, reach);
    }
    state->depth += next.id == START2;
    reject_if(from, PAST(v2_depth_limit, state->depth), "depth");
    print_event2(self, next);
}

/* Returns how many events it gives. */
static size_t take_restating(reader2 *self, uint64_t depth, uint64_t time, event2 restated[MAX_RESTATED + 1])
{
    size_t count = 0;
    for (uint64_t before = 0; count < depth && count < MAX_RESTATED; before = restated[count++].time) {
        uint64_t start = take_number(&self->from);
        reject_if(&self->from, start < before && !HAS(v2_unordered_restating), "time-backward");
        reject_if(&self->from,
                  (HAS(v2_restating_in_double) ? (double)start > (double)time : start > time) &&
                      !HAS(v2_late_restating),
                  "time-backward");
        restated[count] = (event2){.id = START2, .time = start, .named = take_name(self, START2)};
    }
    uint64_t number = take_number(&self->from);
    site named =
        number != 0 ? site_numbered(self, number) : (site){.name = take_text(&self->from, MAX_INLINE)};
    restated[count] = (event2){.id = THREAD_NAME2, .time = time, .named = named};
    return count + (((number != 0 && !HAS(v2_drops_empty_thread_name)) || named.name.size > 0));
}

static void read_events(reader2 *self)
{
    static thread threads[THREAD_SLOTS];
    static event2 restated[MAX_RESTATED + 1];
    static uint64_t thread_count;
    fields *from = &self->from;
    self->thread = (uint32_t)take_fixed(from, 4);
    thread *state = &threads[slot_of((uint32_t)NARROWED(v2_thread_bits, self->thread))];
    uint64_t depth = take_fixed(from, 4), time = take_fixed(from, 8);
    reject_if(from, time > MAX_TIME2 && !HAS_AT(v2_unchecked_chunk_time, state->has_chunk), "time-overflow");
    uint64_t reach = take_fixed(from, 8);
    size_t count = take_restating(self, depth, time, restated);
    reject_if(from, state->has_chunk && time < state->time && !HAS(v2_chunk_goes_back), "time-backward");
    reject_if(from, state->has_chunk && depth != state->depth && !HAS(v2_trusts_depth), "depth-mismatch");
    thread_count += !state->has_chunk;
    reject_if(from, PAST(v2_thread_limit, thread_count), "threads");
    for (size_t i = 0; i < count && (state->has_chunk ? HAS(v2_restates_again) : !HAS(v2_drops_restating));
         i++)
        print_event2(self, restated[i]);
    time = state->has_chunk && HAS(v2_keeps_old_time) ? state->time : time;
    *state = (thread){true, time, depth, state->has_chunk ? state->floor : depth};
    for (bool is_first = !HAS(v2_allows_no_events); is_first || from->at < from->end; is_first = false)
        read_event2(self, state, reach);
}

static void read_head(reader2 *self)
{
    uint64_t numbers[4];
    for (size_t i = 0; i < 4; i++)
        numbers[i < 2 && HAS(v2_swaps_clocks) ? 1 - i : i] = take_number(&self->from);
    text name = take_text(&self->from, MAX_TEXT);
    reject_if(&self->from, HAS(v2_rejects_longer_head) && self->from.at < self->from.end, "overrun");
    fputs("header", self->out);
    print_hex(self->out, name);
    for (size_t i = 0; i < 4; i++)
        fprintf(self->out, "\t%" PRIu64, numbers[i]);
    fputs("\n", self->out);
}

static void read_sites(reader2 *self)
{
    fields *from = &self->from;
    uint64_t first = NARROWED(v2_first_site_bits, take_number(from));
    reject_if(from, first != self->site_count + 1 && !HAS(v2_unchecked_first_site), "site-number");
    for (site next; from->at < from->end; self->sites[self->site_count++] = next) {
        next.name = take_text(from, MAX_TEXT);
        next.file = take_text(from, MAX_TEXT);
        next.line = take_number(from);
        reject_if(from, PAST(v2_site_limit, self->site_count + 1), "sites");
    }
}

static void read_body(reader2 *self, const char *kind)
{
    fields *from = &self->from;
    size_t letters = HAS(v2_compares_three_letters) ? 3 : 4;
    bool is_head = memcmp(kind, "HEAD", letters) == 0;
    bool is_excused = HAS(v2_unknown_before_head) && ftell(self->out) == 0 && (is_head || islower(*kind));
    reject_if(from,
              is_head != (self->chunk_count == 0) && !HAS_AT(v2_allows_misplaced, is_head) && !is_excused,
              "misplaced-chunk");
    if (is_head) {
        read_head(self);
    } else if (memcmp(kind, "SITE", letters) == 0) {
        read_sites(self);
    } else if (memcmp(kind, "EVTS", letters) == 0) {
        read_events(self);
    } else if (memcmp(kind, "DONE", letters) == 0) {
        reject_if(from, take_number(from) != self->chunk_count && !HAS(v2_unchecked_count), "chunk-count");
        self->is_finished = true;
        fputs("end\n", self->out);
    } else {
        reject_if(from, HAS(v2_rejects_unknown_chunk), "unknown");
        self->chunk_count -= HAS(v2_unknown_not_counted);
    }
    self->chunk_count++;
}

static void read_chunk(reader2 *self, size_t size)
{
    fields *from = &self->from;
    size_t start = from->start = from->at;
    const char *kind = (const char *)from->bytes + start;
    reject_if(from, self->is_finished, "after-end");
    reject_if(from, size - start < 8, "truncated-chunk");
    from->end = size;
    uint64_t body_size = take_fixed(from, 8) >> 32;
    reject_if(from, body_size > OFF_BY(v2_size_limit_short_by, OFF_BY(v2_size_limit_off_by, MAX_BODY)),
              "chunk-size");
    reject_if(from, size - from->at < body_size + 4, "truncated-chunk");
    size_t end = from->at += (size_t)body_size;
    uint64_t error =
        NARROWED(v2_checksum_bits, take_fixed(from, 4) ^ checksum(from->bytes + start, end - start));
    bool is_known = memmem("HEAD SITE EVTS DONE", 19, kind, 4) != NULL;
    reject_if(from, error != 0 && !HAS_AT(v2_unchecked_checksum, is_known), "bad-checksum");
    from->at = start + 8;
    from->end = end;
    read_body(self, kind);
    from->at = end + 4;
}

static void read_file(reader2 *self, text input)
{
    fields *from = &self->from;
    size_t checked = HAS(v2_signature_bytes) ? (size_t)chosen_value : 8;
    reject_if(from, input.size < 8 || memcmp(input.bytes, SIGNATURE, checked) != 0, "bad-signature");
    from->at = 8;
    do {
        if (HAS(v2_allows_cut_header) && input.size - from->at < 8)
            break;
        read_chunk(self, input.size);
    } while (from->at < input.size && !(self->is_finished && HAS(v2_stops_at_end)));
    reject_if(from, !self->is_finished && HAS(v2_rejects_unfinished), "unfinished");
    if (!self->is_finished && HAS(v2_always_finished))
        fputs("end\n", self->out);
}

int list_file2(text input, FILE *out)
{
    static reader2 self; /* static, so that it outlasts longjmp */
    self = (reader2){.from = {.bytes = input.bytes},
                     .out = out,
                     .sites = resized(NULL, (input.size / 3 + 1) * sizeof(site))};
    if (setjmp(self.from.on_fault) == 0)
        read_file(&self, input);
    free(self.sites);
    if (self.from.error == NULL)
        return DONE;
    if (HAS(version2) || HAS(v2_reports_chunk_offset))
        fprintf(stderr, "tprof-error: %s %zu\n", self.from.error, self.from.start);
    if (HAS(v2_ends_listing_anyway))
        fputs("end\n", out);
    return REJECTED;
}
