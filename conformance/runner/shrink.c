/* Delta debugging over the parts of the input, then edits within the parts that are left. An edit need not
 * be sound: the oracle sees each candidate first, and one that changes the kind of case is dropped. */
#include "shrink.h"

#include <tprof/listing2.h>

typedef struct shrinker {
    const shrink_request *request;
    test_case *best;
    case_store *best_store;
    case_store trial;
    part_list parts;
    bool has_shrunk;
} shrinker;

static bool is_out_of_time(const shrinker *self)
{
    return seconds_now() > self->request->deadline || was_interrupted();
}

static bool is_same_kind(const test_case *original, const test_case *candidate)
{
    if (original->fault != NULL && candidate->fault != NULL)
        return original->fault == candidate->fault;
    return candidate->class <= original->class;
}

bool fails_alike(const shrink_request *request, const verdict *made)
{
    const case_result *original = request->original;
    char *message = made->outcome == OUTCOME_CRASH ? first_message(&request->line->answer) : NULL;
    bool is_alike = made->outcome == original->outcome && messages_are_alike(message, original->message) &&
                    (original->proven == NULL || is_same_rule(made->requirement, original->proven));
    free(message);
    return is_alike;
}

/* Adopts `trial.input` if it fails alike. */
static bool try_trial(shrinker *self, size_t piece_size)
{
    test_case candidate = *self->best;
    candidate.piece_size = piece_size;
    if (!derive_expectation(&candidate, &self->trial) || !is_same_kind(self->best, &candidate))
        return false;
    connection *line = self->request->line;
    ask_adapter(line, &candidate);
    verdict made = judge(&candidate, &line->answer, self->request->ignores_times);
    if (!fails_alike(self->request, &made))
        return false;
    case_store replaced = *self->best_store;
    *self->best_store = self->trial;
    self->trial = replaced;
    *self->best = candidate;
    return self->has_shrunk = true;
}

static bool try_splices(shrinker *self, const splice *edits, size_t count)
{
    if (is_out_of_time(self))
        return false;
    apply_splices(self->best->mode, self->best->input, edits, count, &self->trial.input);
    return try_trial(self, self->best->piece_size);
}

static bool try_removal(shrinker *self, size_t start, size_t end)
{
    return try_splices(self, &(splice){start, end - start, view_of_text("")}, 1);
}

static bool try_shift(shrinker *self, size_t start, size_t end, uint64_t ticks)
{
    if (is_out_of_time(self))
        return false;
    shift_requests(self->best->input, (part){start, end}, ticks, &self->trial.input);
    return try_trial(self, self->best->piece_size);
}

/* A failure may hang on the times of the later requests, or on their gaps. */
static bool try_without(shrinker *self, size_t start, size_t end)
{
    view input = self->best->input;
    if (try_removal(self, start, end))
        return true;
    uint64_t ticks = self->best->mode == MODE_WRITE ? time_before(input, end) - time_before(input, start) : 0;
    return ticks != 0 && end < input.size && try_shift(self, start, end, ticks);
}

/* From the end backward, so that a removal leaves the offsets of the parts before it as they were. */
static void remove_parts(shrinker *self, part_kind kind)
{
    part_list *parts = &self->parts;
    for (size_t run = SIZE_MAX; run > 1 && !is_out_of_time(self);) {
        list_parts(self->best->mode, self->best->input, kind, parts);
        run = ((run < parts->count ? run : parts->count) + 1) / 2;
        for (size_t end = parts->count; end > 0 && !is_out_of_time(self);) {
            size_t first = run < end ? end - run : 0;
            /* A seek's offsets are rewritten, which moves every part. */
            if (try_without(self, parts->parts[first].start, parts->parts[end - 1].end) &&
                self->best->mode == MODE_SEEK)
                list_parts(MODE_SEEK, self->best->input, kind, parts);
            end = first < parts->count ? first : parts->count;
        }
    }
}

/* Drops `size` bytes from `at` on, and lowers the count or length in the byte at `counter` by `step`. */
static bool try_shorter_field(shrinker *self, size_t counter, size_t step, size_t at, size_t size)
{
    uint8_t lowered = (uint8_t)(self->best->input.bytes[counter] - step);
    return try_splices(self, (splice[]){{counter, 1, {&lowered, 1}}, {at, size, view_of_text("")}}, 2);
}

static bool simplify_event(shrinker *self, part event)
{
    const uint8_t *bytes = self->best->input.bytes;
    size_t groups = bytes[event.start] >> TPROF_ID_BITS;
    size_t payload = event.start + 1 + groups;
    if (payload > event.end)
        return false;
    for (size_t dropped = groups; dropped > 0; dropped /= 2)
        if (try_shorter_field(self, event.start, dropped << TPROF_ID_BITS, payload - dropped, dropped))
            return true;
    if (bytes[event.start] % (1 << TPROF_ID_BITS) != TPROF_INFO || payload == event.end)
        return false;
    size_t length = event.end - payload - 1;
    for (size_t dropped = length / 2; dropped > 0; dropped /= 2)
        if (try_shorter_field(self, payload, dropped, event.end - dropped, dropped) ||
            try_shorter_field(self, payload, dropped, payload + 1, dropped))
            return true;
    return false;
}

/* Shortens the gap before the request, or its name. */
static bool simplify_request(shrinker *self, part request)
{
    view input = self->best->input;
    uint64_t gap = time_before(input, request.end) - time_before(input, request.start);
    if ((int64_t)gap > 0 && (try_shift(self, request.start, request.start, gap) ||
                             (gap > 1 && try_shift(self, request.start, request.start, gap - 1)) ||
                             (gap > 2 && try_shift(self, request.start, request.start, gap / 2))))
        return true;
    view name = {input.bytes + request.start, request.end - request.start};
    take_line(&name);
    take_until(&name, '\t');
    take_until(&name, '\t');
    size_t start = request.end - name.size;
    for (size_t dropped = name.size / 4; dropped > 0; dropped /= 2)
        if (try_removal(self, request.end - 1 - 2 * dropped, request.end - 1) ||
            try_removal(self, start, start + 2 * dropped))
            return true;
    return false;
}

/* Bisects for the shortest start that fails, which settles a size limit in a few tries. */
static void cut_tail(shrinker *self)
{
    part_list *parts = &self->parts;
    list_parts(self->best->mode, self->best->input, PART_EVENT, parts);
    size_t tail = self->best->mode == MODE_WRITE2 ? strlen(TPROF2_END_LINE) : 0;
    for (size_t passing = 0, failing = parts->count; passing + 1 < failing;) {
        size_t middle = (passing + failing) / 2;
        if (try_removal(self, parts->parts[middle].start, self->best->input.size - tail))
            failing = middle;
        else
            passing = middle;
    }
}

/* Nothing tells where the faulty event ends, and a reader may accept it only if it is whole. */
static void cut_after_fault(shrinker *self)
{
    part_list *rest = &self->parts;
    list_parts(self->best->mode, self->best->input, PART_AFTER_FAULT, rest);
    if (rest->count == 0)
        return;
    size_t fault = rest->parts[0].start, end = rest->parts[rest->count - 1].end;
    for (size_t cut = fault + 1; cut < end && cut <= fault + 2 * TPROF_MAX_EVENT_SIZE; cut++)
        if (try_removal(self, cut, end))
            return;
}

/* Version 2's header cannot go, but it can be empty. */
static void simplify_header(shrinker *self)
{
    static const uint8_t empty[5] = {0};
    view input = self->best->input;
    splice edit = {0, take_until(&input, '\n').size, view_of_text("header\t\t0\t0\t0\t0")};
    if (self->best->mode == MODE_EVENTS2) {
        part body = first_body_of_file2(self->best->input);
        edit = (splice){body.start, body.end - body.start, {empty, sizeof empty}};
    }
    if (edit.size > edit.replacement.size)
        try_splices(self, &edit, 1);
}

/* A site that cannot go, since later ones are used, can still be empty. */
static bool simplify_site(shrinker *self, part site)
{
    static const uint8_t empty[3] = {0};
    size_t size = site.end - site.start;
    return size > sizeof empty && try_splices(self, &(splice){site.start, size, {empty, sizeof empty}}, 1);
}

/* Halves a field of a version 2 request, by whole pairs of hex digits. */
static bool simplify_request2(shrinker *self, part request)
{
    view input = self->best->input, line = {input.bytes + request.start, request.end - request.start - 1};
    while (line.size > 0) {
        view field = take_until(&line, '\t');
        size_t end = (size_t)(field.bytes - input.bytes) + field.size;
        if (field.size >= 4 && try_removal(self, end - field.size / 4 * 2, end))
            return true;
    }
    return false;
}

static void simplify_parts(shrinker *self)
{
    adapter_mode mode = self->best->mode;
    part_kind kind = mode == MODE_EVENTS2 ? PART_NAMED : PART_EVENT;
    bool (*simplify)(shrinker *, part) = mode == MODE_WRITE     ? simplify_request
                                         : mode == MODE_WRITE2  ? simplify_request2
                                         : mode == MODE_EVENTS2 ? simplify_site
                                                                : simplify_event;
    list_parts(mode, self->best->input, kind, &self->parts);
    for (size_t i = 0; i < self->parts.count && !is_out_of_time(self);) {
        if (simplify(self, self->parts.parts[i]))
            list_parts(mode, self->best->input, kind, &self->parts);
        else
            i++;
    }
}

bool shrink(const shrink_request *request, test_case *test, case_store *store)
{
    shrinker self = {.request = request, .best = test, .best_store = store, .has_shrunk = true};
    if (test->piece_size > 0) {
        apply_splices(test->mode, test->input, NULL, 0, &self.trial.input);
        try_trial(&self, 0);
    }
    if (test->fault != NULL && is_in(test->mode, IN_READERS))
        cut_after_fault(&self);
    else if (is_in(test->mode, IN_READERS | IN_WRITERS))
        cut_tail(&self);
    if (is_in(test->mode, IN_VERSION2))
        simplify_header(&self);
    while (self.has_shrunk && !is_out_of_time(&self)) {
        self.has_shrunk = false;
        for (part_kind kind = 0; kind < PART_KINDS; kind++) {
            remove_parts(&self, kind);
            if (kind == PART_OUTER && test->mode == MODE_EVENTS2)
                cut_after_fault(&self); /* now that no later chunk depends on the rest of this one */
        }
        if (!is_in(test->mode, IN_WRITE_BOUNDED | IN_WRITE_THREADS))
            simplify_parts(&self);
    }
    free_case_store(&self.trial);
    free(self.parts.parts);
    return !is_out_of_time(&self);
}
