#include "writer.h"

#define MAX_GAP ((UINT64_C(1) << 49) - 1)

static void put(writer *self, uint64_t byte)
{
    if (HAS(writes_text_mode) && (uint8_t)byte == '\n')
        putc_unlocked('\r', self->out);
    self->size++;
    if (!PAST(write_buffer, self->size))
        putc_unlocked((uint8_t)byte, self->out);
}

static void put_groups(writer *self, uint64_t number, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        put(self, 0x80 | number >> 7 * i);
}

void put_checkpoint(writer *self, uint64_t time)
{
    if (HAS(writes_no_repeated_checkpoint) && self->last_id == CHECKPOINT && time == self->time)
        return;
    put(self, CHECKPOINT);
    put_groups(self, NARROWED(writes_checkpoint_bits, time), 8);
    self->time = HAS(writes_gap_past_jump) ? self->time : time;
}

static void put_head(writer *self, unsigned id, uint64_t time)
{
    uint64_t gap = NARROWED(writes_gap_bits, time - self->time);
    unsigned count = HAS(writes_zero_gap);
    while (count < 7 && gap >> 7 * count != 0)
        count++;
    count += HAS_AT(writes_long_gap_at, count) && gap + 1 == UINT64_C(1) << 7 * count;
    count -= HAS_AT(writes_short_gap_at, count - 1) && gap == UINT64_C(1) << 7 * chosen_value;
    put(self, count << 5 | id);
    put_groups(self, gap, count);
    self->time = time;
}

void put_name(writer *self, text name)
{
    if (name.bytes == NULL)
        return;
    put(self, INFO);
    put(self, name.size);
    for (size_t i = 0; i < name.size; i++)
        put(self, name.bytes[i]);
}

void put_request(writer *self, const event *request)
{
    if (request->id == CHECKPOINT)
        put_checkpoint(self, request->time);
    else
        put_head(self, request->id, request->time);
    if (request->id == VARIABLE) {
        uint32_t reversed = __builtin_bswap32(request->bits);
        put(self, request->type);
        put_groups(self, HAS(writes_signed_value) ? (uint64_t)(int64_t)(int32_t)reversed : reversed, 5);
    }
    put_name(self, request->name);
    self->depth += request->id == ZONE_START || (HAS(variable_opens_zone) && request->id == VARIABLE);
    self->depth = NARROWED(writes_depth_bits, self->depth - (request->id == ZONE_END));
    self->last_id = request->id;
    if (HAS(writes_own_checkpoints) && ++self->requests % (uint64_t)chosen_value == 0)
        put_checkpoint(self, self->time);
}

/* Returns the payload, and leaves the time and the kind in `line`. */
static char *parse_line(char **listing, event *line, bool has_thread)
{
    char *start = strsep(listing, "\n");
    if (has_thread)
        strsep(&start, "\t");
    if (PAST(write_line_buffer, strlen(start)))
        start[chosen_value] = '\0';
    char *time = strsep(&start, "\t");
    char *kind = strsep(&start, "\t");
    if (start == NULL)
        abort();
    *line =
        (event){.time = HAS(writes_time_in_double) ? (uint64_t)strtod(time, NULL) : strtoull(time, NULL, 10)};
    line->type = strcmp(kind, "int") == 0 ? INT : kind[0] == 'u' ? UINT : kind[0] == 'f' ? FLOAT : 0;
    line->id = line->type != 0                 ? VARIABLE
               : kind[0] == 'c'                ? CHECKPOINT
               : strcmp(kind, "zone_end") == 0 ? ZONE_END
                                               : ZONE_START;
    return start;
}

static unsigned hex_digit(char digit)
{
    return (unsigned)(digit <= '9' ? digit - '0' : digit - 'a' + 10);
}

text parse_hex(char *hex)
{
    text parsed = {(uint8_t *)hex, strlen(hex) / 2};
    for (size_t i = 0; i < parsed.size; i++)
        parsed.bytes[i] = (uint8_t)(hex_digit(hex[2 * i]) << 4 | hex_digit(hex[2 * i + 1]));
    return parsed;
}

event parse_request(char **listing, bool has_thread)
{
    event request, info;
    char *payload = parse_line(listing, &request, has_thread);
    request.bits = (uint32_t)strtoll(payload, NULL, request.type == FLOAT ? 16 : 10);
    if (HAS(writes_quiet_nan) && request.type == FLOAT)
        request.bits = quieted(request.bits);
    if (HAS(writes_clamped_uint) && request.type == UINT && request.bits > INT32_MAX)
        request.bits = INT32_MAX;
    if (request.id == ZONE_START || request.id == VARIABLE)
        request.name = parse_hex(parse_line(listing, &info, has_thread));
    return request;
}

static bool has_bad_name(const event *request)
{
    text name = request->name;
    size_t length = 0;
    for (size_t i = 0; i < name.size; i++) {
        bool is_missed = HAS_AT(unchecked_nul_in, request->id) || (HAS_AT(unchecked_nul_at, 0) && i == 0) ||
                         (HAS_AT(unchecked_nul_at, 1) && i + 1 == name.size);
        if (name.bytes[i] == 0 && !is_missed)
            return true;
        length += !(HAS(name_limit_in_characters) && name.bytes[i] >> 6 == 2);
    }
    if (name.size == 0)
        return name.bytes != NULL && !HAS_AT(unchecked_empty_name_in, request->id);
    return length > (HAS(name_limit) ? (size_t)chosen_value : 255);
}

static bool has_bad_time(const writer *self, const event *request)
{
    if (request->time < self->time)
        return !HAS_AT(unchecked_falling_time_in, request->id);
    if (request->time > MAX_TIME && !HAS_AT(unchecked_time_limit_in, request->id))
        return true;
    return request->id != CHECKPOINT && request->time - self->time > OFF_BY(gap_limit_off_by, MAX_GAP) &&
           !HAS_AT(unchecked_gap_in, request->id);
}

static bool is_stray_end(const writer *self, const event *request)
{
    return request->id == ZONE_END && self->depth == 0 && !HAS(unchecked_end);
}

static text repaired_name(text name)
{
    static uint8_t placeholder[] = "?";
    if (HAS(repair_drops_name))
        return (text){NULL, 0};
    if (name.size > 255 && HAS(repair_cut_keeps_nul))
        return (text){name.bytes, 255};
    size_t size = strnlen((char *)name.bytes, name.size < 255 ? name.size : 255);
    if (HAS(repair_replaces_one_nul) && size < name.size && name.size <= 255) {
        name.bytes[size] = '_';
        return name;
    }
    if (size == 0 && !(HAS(repair_cuts_to_empty) && name.size > 0))
        return (text){placeholder, 1};
    return (text){name.bytes, size};
}

static void repair(writer *self, event *request)
{
    if (is_stray_end(self, request) || (HAS(repair_keeps_end) && has_bad_name(request))) {
        self->depth += request->id == ZONE_START;
        self->depth -= HAS(repair_underflows_depth);
        return;
    }
    if (has_bad_name(request))
        request->name = repaired_name(request->name);
    bool is_as_asked = HAS(repair_rewinds) && request->id == CHECKPOINT && request->time >= self->asked_time;
    if (request->time < self->time && !is_as_asked)
        request->time = self->time;
    if (request->time > MAX_TIME && !(HAS(repair_jumps_too_far) && request->time - self->time > MAX_GAP))
        request->time = MAX_TIME;
    if (request->id != CHECKPOINT && request->time - self->time > MAX_GAP)
        put_checkpoint(self, request->time);
    put_request(self, request);
}

static bool is_beyond_recorder(const writer *self, const event *request)
{
    static const char *const names[] = {"v", "fps", "entities", "frame time"};
    for (size_t i = 0; request->id == VARIABLE && i < sizeof names / sizeof *names; i++)
        if (request->name.size == strlen(names[i]) &&
            memcmp(request->name.bytes, names[i], request->name.size) == 0)
            return false;
    return request->id == VARIABLE || (request->id == CHECKPOINT && request->time != self->asked_time);
}

int write_stream(char *listing, FILE *out)
{
    writer self = {.out = out, .last_id = INFO};
    bool repairs =
        HAS(repairs) || (chosen >= ODD_repair_cuts_to_empty && chosen <= ODD_repair_underflows_depth);
    while (listing != NULL && *listing != '\0') {
        event request = parse_request(&listing, false);
        uint64_t asked_time = request.time;
        request.time = HAS(writes_own_times) ? self.time + 7 : request.time;
        if (HAS(recorder) && is_beyond_recorder(&self, &request))
            return SKIPPED;
        if (!has_bad_name(&request) && !has_bad_time(&self, &request) && !is_stray_end(&self, &request))
            put_request(&self, &request);
        else if (HAS(repair_drops_all))
            return fseek(out, 0, SEEK_SET) == 0 ? DONE : EXIT_FAILURE;
        else if (repairs)
            repair(&self, &request);
        else
            return HAS(stops_at_bad_request) ? DONE : HAS(skips_bad_requests) ? SKIPPED : REJECTED;
        self.asked_time = asked_time;
    }
    while (HAS(writes_closing_ends) && self.depth > 0)
        put_request(&self, &(event){.id = ZONE_END, .time = self.time});
    return DONE;
}
