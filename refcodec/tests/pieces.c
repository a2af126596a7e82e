#include "pieces.h"

#include <stdlib.h>
#include <string.h>
#include <tprof/framing.h>
#include <tprof/variables.h>
#include <tprof/zones.h>

/* An event, a zone or a variable. */
typedef struct record {
    uint64_t numbers[8];
    const uint8_t *text;
    size_t text_size;
} record;

typedef struct thread_decoder {
    unsigned thread;
    tprof_decoder decoder;
} thread_decoder;

typedef struct any_reader {
    reader_kind kind;
    const uint8_t *rest;
    size_t left;
    piece_plan plan;
    size_t pieces_fed;
    uint8_t *piece;

    tprof_zone_reader zones; /* its named reader and its decoder serve on their own too */
    tprof_open_zone *stack;
    tprof_name_copy *names;
    tprof_framing framing;
    thread_decoder *threads, *current;
    size_t thread_count;
} any_reader;

static void *must_allocate(size_t size)
{
    void *memory = malloc(size); /* NOLINT(clang-analyzer-optin.portability.UnixAPI) */
    if (memory == NULL)
        abort();
    return memory;
}

/* Shallow, so that a refusal of too deep a zone is compared too. */
enum { LEVELS = 24 };

/* The whole read is the standard, so it does without the fast loop, and without copied names. */
static const size_t everything = SIZE_MAX;

static void open_reader(any_reader *reader, reader_kind kind, const uint8_t *bytes, size_t size,
                        piece_plan plan)
{
    *reader = (any_reader){.kind = kind, .rest = bytes, .left = size, .plan = plan};
    if (kind == READ_ZONES)
        reader->stack = must_allocate(LEVELS * sizeof *reader->stack);
    if (kind == READ_ZONES && plan.sizes[0] < SIZE_MAX)
        reader->names = must_allocate(LEVELS * sizeof *reader->names);
    if (kind == READ_THREADS)
        reader->threads = must_allocate(size / TPROF_CHUNK_HEADER_SIZE * sizeof *reader->threads);
    tprof_zone_reader_init(&reader->zones, reader->stack, reader->names, LEVELS);
    reader->zones.events.decoder.reference_only = plan.sizes == &everything;
    tprof_framing_init(&reader->framing);
}

static void close_reader(any_reader *reader)
{
    free(reader->piece);
    free(reader->stack);
    free(reader->names);
    free(reader->threads);
}

static void feed_next_piece(any_reader *reader)
{
    size_t size = reader->plan.sizes[reader->pieces_fed++ % reader->plan.count];
    size = size < reader->left ? size : reader->left;
    uint8_t *copy = must_allocate(size);
    if (size > 0)
        memcpy(copy, reader->rest, size);
    reader->rest += size;
    reader->left -= size;
    bool is_last = reader->left == 0 && (size == 0 || !reader->plan.ends_with_empty_piece);
    tprof_piece piece = is_last ? TPROF_LAST_PIECE : TPROF_MORE_FOLLOWS;
    if (reader->kind == READ_THREADS)
        tprof_framing_feed(&reader->framing, copy, size, piece);
    else
        tprof_decoder_feed(&reader->zones.events.decoder, copy, size, piece);
    free(reader->piece);
    reader->piece = copy;
}

static tprof_status next_event(tprof_decoder *decoder, unsigned thread, record *out)
{
    tprof_event event;
    tprof_status status = tprof_decode(decoder, &event);
    if (status != TPROF_OK)
        return status;
    bool is_info = event.id == TPROF_INFO;
    uint64_t value = event.id == TPROF_VARIABLE ? (uint64_t)event.type << 32 | event.bits : 0;
    *out =
        (record){{thread, event.id, event.time, event.gap, event.gap_groups, event.offset, event.size, value},
                 is_info ? event.text : NULL,
                 is_info ? event.text_size : 0};
    return TPROF_OK;
}

static tprof_status next_zone(tprof_zone_reader *reader, record *out)
{
    tprof_zone zone;
    tprof_status status = tprof_next_zone(reader, &zone);
    if (status == TPROF_OK)
        *out = (record){
            {zone.id, zone.parent, zone.level, zone.start, zone.duration, zone.offset, zone.end_offset},
            zone.name,
            zone.name_size};
    return status;
}

static tprof_status next_variable(tprof_named_reader *reader, record *out)
{
    tprof_variable variable;
    tprof_status status = tprof_next_variable(reader, &variable);
    if (status == TPROF_OK)
        *out =
            (record){{variable.time, variable.type, variable.value.bits}, variable.name, variable.name_size};
    return status;
}

static thread_decoder *find_thread(any_reader *reader, unsigned thread)
{
    for (size_t i = 0; i < reader->thread_count; i++)
        if (reader->threads[i].thread == thread)
            return &reader->threads[i];
    thread_decoder *added = &reader->threads[reader->thread_count++];
    added->thread = thread;
    tprof_decoder_init(&added->decoder);
    added->decoder.reference_only = reader->zones.events.decoder.reference_only;
    return added;
}

static tprof_status next_framed_event(any_reader *reader, record *out)
{
    while (reader->current == NULL ||
           next_event(&reader->current->decoder, reader->current->thread, out) != TPROF_OK) {
        tprof_span span;
        tprof_status status = tprof_next_span(&reader->framing, &span);
        if (status != TPROF_OK)
            return status;
        reader->current = find_thread(reader, span.thread);
        tprof_framing_deliver(&reader->framing, &span, &reader->current->decoder);
    }
    return TPROF_OK;
}

static tprof_status next_in_piece(any_reader *reader, record *out)
{
    switch (reader->kind) {
    case READ_EVENTS:
        return next_event(&reader->zones.events.decoder, 0, out);
    case READ_ZONES:
        return next_zone(&reader->zones, out);
    case READ_VARIABLES:
        return next_variable(&reader->zones.events, out);
    default:
        return next_framed_event(reader, out);
    }
}

/* The last record holds the offset where the reading ended. */
static tprof_status next_record(any_reader *reader, record *out)
{
    tprof_status status;
    while ((status = next_in_piece(reader, out)) == TPROF_NEED_INPUT)
        feed_next_piece(reader);
    if (status != TPROF_OK)
        *out = (record){.numbers = {reader->framing.offset, reader->zones.events.decoder.offset}};
    return status;
}

static bool same_record(const record *left, const record *right)
{
    if (memcmp(left->numbers, right->numbers, sizeof left->numbers) != 0 ||
        left->text_size != right->text_size)
        return false;
    if (left->text == NULL || right->text == NULL)
        return left->text == right->text;
    return memcmp(left->text, right->text, left->text_size) == 0;
}

bool reads_alike_in_pieces(reader_kind kind, const uint8_t *bytes, size_t size, piece_plan plan)
{
    any_reader whole, split;
    open_reader(&whole, kind, bytes, size, (piece_plan){&everything, 1, false});
    feed_next_piece(&whole);
    open_reader(&split, kind, bytes, size, plan);
    tprof_status status;
    bool is_alike;
    do {
        record expected, got;
        status = next_record(&whole, &expected);
        is_alike = next_record(&split, &got) == status && same_record(&expected, &got);
    } while (is_alike && status == TPROF_OK);
    close_reader(&whole);
    close_reader(&split);
    return is_alike;
}
