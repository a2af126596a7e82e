#include "v2.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Sites `first` and on, `count` of them, were saved as `saved_as` and on. */
typedef struct site_range {
    uint64_t first, count, saved_as;
} site_range;

typedef struct salvage {
    input *in;
    file_writer writer;
    recovered2 result;
    uint64_t chunk_count, unnoted_bytes, wasted_bytes;
    bool has_lost_sites;

    uint64_t last_site;
    site_range *sites;
    size_t site_range_count, site_range_capacity;
    thread_table threads; /* of decoders */
} salvage;

static void lose(salvage *self, tprof_status cause, uint64_t offset, uint64_t end_offset)
{
    const tprof_description *fault = tprof2_describe_status(cause);
    message("%s: byte %" PRIu64 ": %s (%s): lost bytes %" PRIu64 " to %" PRIu64, self->in->name, offset,
            fault->name, fault->requirement, offset, end_offset);
    self->result.range_count++;
    self->unnoted_bytes += end_offset - offset;
}

/* Whether a whole chunk starts here, without reading its body. */
static tprof_status check_chunk(input *in, tprof2_chunk *chunk)
{
    input_need(in, TPROF2_GLANCE_SIZE);
    tprof_status status = tprof2_glance(in->bytes, in->size, chunk);
    if (status != TPROF_OK)
        return status;
    if (!input_need(in, chunk->size))
        return TPROF_TRUNCATED_CHUNK;
    chunk->bytes = in->bytes;
    return tprof2_checksum_holds(chunk, tprof2_fast_checksum) ? TPROF_OK : TPROF_BAD_CHECKSUM;
}

static bool starts_with_known_kind(const input *in)
{
    return starts_with(in->bytes, in->size, "EVTS") || starts_with(in->bytes, in->size, "SITE") ||
           starts_with(in->bytes, in->size, "HEAD") || starts_with(in->bytes, in->size, "DONE");
}

/* Skips to the next good chunk before `limit`. False chunks can cost only so much for each byte passed. */
static bool find_chunk(input *in, uint64_t limit, uint64_t *wasted_bytes)
{
    for (; in->offset < limit && input_need(in, TPROF2_CHUNK_HEADER_SIZE); input_skip(in, 1)) {
        if (!starts_with_known_kind(in) || *wasted_bytes > 16 * (in->offset + TPROF2_MAX_BODY))
            continue;
        tprof2_chunk chunk;
        if (check_chunk(in, &chunk) == TPROF_OK)
            return true;
        *wasted_bytes += chunk.size;
    }
    input_skip(in, in->size);
    return false;
}

bool holds_version2_chunk(input *in)
{
    uint64_t wasted_bytes = 0;
    input_seek(in, 0);
    bool is_found = find_chunk(in, 2 * TPROF2_MAX_BODY, &wasted_bytes);
    input_seek(in, 0);
    return is_found;
}

/* Reads the body as if the file before it were just what the chunk expects. */
static tprof_status read_alone(const salvage *self, tprof2_chunk *chunk)
{
    const tprof2_chunk found = *chunk;
    tprof2_file alone = {.offset = self->in->offset + TPROF2_SIGNATURE_SIZE,
                         .chunk_count = found.kind == TPROF2_HEAD ? 0 : self->chunk_count,
                         .site_count = UINT64_MAX};
    alone.chunk_count += found.kind != TPROF2_HEAD && alone.chunk_count == 0;
    tprof2_file again = alone;
    tprof_status status = tprof2_next_chunk(&alone, found.bytes, found.size, TPROF_LAST_PIECE, chunk);
    if (status == TPROF_SITE_NUMBER) {
        again.site_count = chunk->first_site - 1;
        status = tprof2_next_chunk(&again, found.bytes, found.size, TPROF_LAST_PIECE, chunk);
    }
    chunk->offset = self->in->offset;
    return status;
}

static tprof_status save_sites(salvage *self, tprof2_chunk *chunk)
{
    if (chunk->first_site <= self->last_site)
        return TPROF_SITE_NUMBER;
    site_range range = {chunk->first_site, 0, self->writer.site_count + 1};
    for (tprof2_site site; tprof2_next_site(chunk, &site); range.count++)
        writer_site(&self->writer, &site);
    APPEND(self->sites, self->site_range_count, self->site_range_capacity, range);
    self->last_site = range.first + range.count - 1;
    return TPROF_OK;
}

static int compare_with_range(const void *site, const void *range)
{
    uint64_t number = *(const uint64_t *)site;
    const site_range *sites = range;
    return number < sites->first ? -1 : number - sites->first >= sites->count;
}

/* The name in the saved file. That of a lost site lasts until the next call. */
static tprof2_name saved_name(salvage *self, tprof2_name name)
{
    static char text[48];
    if (name.site == 0)
        return name;
    const site_range *range = self->site_range_count == 0
                                  ? NULL
                                  : bsearch(&name.site, self->sites, self->site_range_count,
                                            sizeof *self->sites, compare_with_range);
    if (range != NULL)
        return (tprof2_name){.site = range->saved_as + (name.site - range->first)};
    self->has_lost_sites = true;
    int size = snprintf(text, sizeof text, "(lost name %" PRIu64 ")", name.site);
    return (tprof2_name){.text = {(const uint8_t *)text, (size_t)size}};
}

static void note_loss(salvage *self, tprof2_encoder *encoder)
{
    tprof2_event note = {.time = encoder->time,
                         .kind = TPROF2_DROPPED,
                         .reason = TPROF2_DAMAGED_BYTES,
                         .number = self->unnoted_bytes};
    if (self->unnoted_bytes > 0)
        write_good_event(&self->writer, encoder, &note);
    self->unnoted_bytes = 0;
}

static void end_zones_above(salvage *self, tprof2_encoder *encoder, uint64_t depth)
{
    tprof2_event end = {.time = encoder->time, .kind = TPROF2_ZONE_END};
    while (encoder->restating.depth > depth)
        write_good_event(&self->writer, encoder, &end);
}

/* Makes the saved thread agree with the chunk's restating, which the decoder is about to deliver. */
static void take_up_restating(salvage *self, tprof2_decoder *decoder, tprof2_encoder *encoder,
                              bool keeps_deep_zones)
{
    const tprof2_restating *open = &encoder->restating;
    uint64_t level = 0;
    tprof2_event event = {0};
    while (decoder->restated_left > 0) {
        tprof2_decode(decoder, &event);
        event.name = saved_name(self, event.name);
        if (event.kind == TPROF2_THREAD_NAME)
            break;
        if (level == open->depth || open->zones[level].start != event.time ||
            !tprof2_is_kept_as(&open->zones[level].name, event.name)) {
            end_zones_above(self, encoder, level);
            event.time = event.time > encoder->time ? event.time : encoder->time;
            write_good_event(&self->writer, encoder, &event);
        }
        level++;
    }
    if (!keeps_deep_zones)
        end_zones_above(self, encoder, level);
    if (event.kind == TPROF2_THREAD_NAME && !tprof2_is_kept_as(&open->thread_name, event.name))
        write_good_event(&self->writer, encoder, &event);
}

static void save_events(salvage *self, const tprof2_chunk *chunk)
{
    tprof2_encoder *encoder = writer_thread(&self->writer, chunk->thread);
    if (chunk->time < encoder->time) {
        lose(self, TPROF_TIME_BACKWARD, chunk->offset, chunk->offset + chunk->size);
        return;
    }
    note_loss(self, encoder);
    size_t place = place_of_thread(&self->threads, chunk->thread);
    tprof2_decoder *decoder = self->threads.states[place];

    /* Zones too deep to be restated stay open only if nothing shows that the thread lost a chunk. */
    tprof2_decoder alone = {0};
    tprof2_enter_chunk(&alone, chunk);
    uint64_t depth = encoder->restating.depth;
    bool continues = decoder != NULL && tprof2_enter_chunk(decoder, chunk) == TPROF_OK;
    take_up_restating(self, &alone, encoder, continues);
    if (decoder == NULL)
        decoder = self->threads.states[place] = allocate(1, sizeof *decoder);
    if (!continues || encoder->restating.depth != depth)
        *decoder = alone;

    for (tprof2_event event; tprof2_decode(decoder, &event) == TPROF_OK; self->result.event_count++) {
        event.name = saved_name(self, event.name);
        write_good_event(&self->writer, encoder, &event);
    }
    writer_release(&self->writer, encoder);
    if (decoder->status != TPROF_OK)
        lose(self, decoder->status, decoder->offset, chunk->offset + chunk->size);
    if (decoder->depth == 0)
        rest_thread(&self->threads, place, decoder->time, NULL);
}

static void start_output(salvage *self, const tprof2_header *header)
{
    if (self->writer.chunk_count == 0)
        writer_start(&self->writer, header);
}

static void save_chunk(salvage *self, tprof2_chunk *chunk)
{
    tprof_status status = read_alone(self, chunk);
    start_output(self, status == TPROF_OK ? &chunk->header : &(tprof2_header){0});
    if (status == TPROF_OK && chunk->kind == TPROF2_SITE)
        status = save_sites(self, chunk);
    if (status == TPROF_OK && chunk->kind == TPROF2_EVTS)
        save_events(self, chunk);
    if (status == TPROF_CHUNK_COUNT && self->result.range_count > 0)
        status = TPROF_OK; /* the loss that it shows is reported already */
    if (status != TPROF_OK)
        lose(self, status, chunk->offset, chunk->offset + (status == TPROF_CHUNK_COUNT ? 0 : chunk->size));
    self->chunk_count++;
}

/* Brings the input to its next good chunk. Returns false if there is none. */
static bool reach_chunk(salvage *self, tprof2_chunk *chunk)
{
    input *in = self->in;
    input_need(in, TPROF2_SIGNATURE_SIZE);
    bool has_signature = starts_with(in->bytes, in->size, TPROF2_SIGNATURE);
    if (has_signature)
        input_skip(in, TPROF2_SIGNATURE_SIZE);
    if (!has_signature && in->size == 0)
        return false;
    uint64_t offset = in->offset;
    tprof_status cause = check_chunk(in, chunk);
    if (cause == TPROF_OK)
        return true;
    bool is_found = find_chunk(in, UINT64_MAX, &self->wasted_bytes);
    lose(self, offset == 0 ? TPROF_BAD_SIGNATURE : cause, offset, in->offset);
    return is_found && check_chunk(in, chunk) == TPROF_OK;
}

recovered2 recover_version2(input *in, output *out)
{
    salvage self = {.in = in, .writer = writer_to(out)};
    bool is_finished = false;
    for (tprof2_chunk chunk; reach_chunk(&self, &chunk); input_skip(in, chunk.size)) {
        self.result.has_more = is_finished || (chunk.kind == TPROF2_HEAD && self.chunk_count > 0);
        if (self.result.has_more)
            break;
        is_finished = chunk.kind == TPROF2_DONE;
        save_chunk(&self, &chunk);
    }
    if (!is_finished)
        message("%s: the recording did not finish, or its end is lost", in->name);
    if (self.has_lost_sites)
        message("%s: some names were lost, and are now \"(lost name N)\"", in->name);
    self.result.range_count += self.has_lost_sites && self.result.range_count == 0;
    start_output(&self, &(tprof2_header){0});
    if (self.threads.count > 0)
        note_loss(&self, writer_thread(&self.writer, number_at(&self.threads, 0)));
    writer_finish(&self.writer, true);
    free(self.sites);
    thread_table_free(&self.threads);
    return self.result;
}
