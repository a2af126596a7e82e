#include "v2.h"

#include "events.h"

#include <inttypes.h>

/* The reference has read these bytes already, so this only finds where each field ends. */
static size_t number_size(const annotation *page)
{
    return 1 + (size_t)page->bytes[page->offset];
}

static void show_fixed(annotation *page, size_t size, const char *meaning, uint64_t number)
{
    annotate_field(page, size);
    output_format(page->out, "  %s %" PRIu64 "\n", meaning, number);
}

static void show_number(annotation *page, const char *meaning, uint64_t number)
{
    show_fixed(page, number_size(page), meaning, number);
}

static void show_time(annotation *page, size_t size, const char *meaning, uint64_t ns)
{
    annotate_field(page, size);
    output_format(page->out, "  %s %" PRIu64 " (%s)\n", meaning, ns, format_time(ns).text);
}

static void show_text(annotation *page, const char *meaning, tprof2_text text)
{
    show_number(page, meaning, text.size);
    annotate_text(page, text.size);
}

static void show_site(annotation *page, const file_walk *walk, size_t size, tprof2_name name)
{
    tprof2_text text = walk_site(walk, name).name;
    annotate_field(page, size);
    output_format(page->out, "  site %" PRIu64 ", \"", name.site);
    output_escaped(page->out, text.bytes, text.size, ESCAPE_NAME);
    output_text(page->out, "\"\n");
}

static void show_name(annotation *page, const file_walk *walk, tprof2_name name)
{
    if (name.site != 0) {
        show_site(page, walk, number_size(page), name);
        return;
    }
    show_number(page, "an inline name, as its site is", 0);
    show_text(page, "length", name.text);
}

static void show_opening(annotation *page, const file_walk *walk, const tprof2_chunk *chunk)
{
    show_fixed(page, 4, "thread", chunk->thread);
    show_fixed(page, 4, "depth", chunk->depth);
    show_time(page, 8, "time", chunk->time);
    show_time(page, 8, "reach", chunk->reach);
    uint64_t end = page->offset + chunk->restating_size;
    tprof2_decoder alone = {0};
    tprof2_enter_chunk(&alone, chunk);
    while (alone.restated_left > 0) {
        tprof2_event event;
        tprof2_decode(&alone, &event);
        if (event.kind == TPROF2_ZONE_START)
            show_time(page, number_size(page), "a zone is open since time", event.time);
        show_name(page, walk, event.name);
    }
    if (page->offset < end) {
        annotate_field(page, (size_t)(end - page->offset));
        output_text(page->out, "  the thread has no name\n");
    }
}

static void show_sites(annotation *page, tprof2_chunk chunk)
{
    show_number(page, "from site", chunk.first_site);
    for (tprof2_site site; tprof2_next_site(&chunk, &site);) {
        show_text(page, "name, of length", site.name);
        show_text(page, "file, of length", site.file);
        show_number(page, "line", site.line);
    }
}

static void show_header(annotation *page, const tprof2_header *header)
{
    show_number(page, "start on the wall clock, in ns:", header->wall_start_ns);
    show_number(page, "start on the monotonic clock, in ns:", header->monotonic_start_ns);
    show_number(page, "process", header->process_id);
    show_number(page, "cost of a zone, in ps:", header->zone_cost_ps);
    show_text(page, "process name, of length", header->process_name);
}

static uint64_t checksum_offset(const tprof2_chunk *chunk)
{
    return chunk->offset + chunk->size - TPROF2_CHECKSUM_SIZE;
}

static void show_chunk(annotation *page, const file_walk *walk, const tprof2_chunk *chunk)
{
    if (chunk->kind == TPROF2_HEAD) {
        annotate_field(page, TPROF2_SIGNATURE_SIZE);
        output_text(page->out, "Signature of version 2\n");
    }
    page->offset = chunk->offset;
    annotate_field(page, 4);
    output_text(page->out, "Chunk ");
    output_escaped(page->out, chunk->bytes, 4, ESCAPE_NAME);
    output_text(page->out, "\n");
    show_fixed(page, 4, "size", chunk->size - TPROF2_CHUNK_HEADER_SIZE - TPROF2_CHECKSUM_SIZE);
    if (chunk->kind == TPROF2_HEAD)
        show_header(page, &chunk->header);
    if (chunk->kind == TPROF2_SITE)
        show_sites(page, *chunk);
    if (chunk->kind == TPROF2_DONE)
        show_number(page, "chunks before it:", walk->file.chunk_count - 1);
    if (chunk->kind == TPROF2_EVTS) {
        show_opening(page, walk, chunk);
    } else if (page->offset < checksum_offset(chunk)) {
        annotate_field(page, (size_t)(checksum_offset(chunk) - page->offset));
        output_text(page->out, "  unknown, and skipped\n");
    }
}

static void show_checksum(annotation *page, const tprof2_chunk *chunk)
{
    page->offset = checksum_offset(chunk);
    annotate_field(page, TPROF2_CHECKSUM_SIZE);
    output_text(page->out, "  checksum, which holds\n");
}

static void show_number_of(annotation *page, const tprof2_event *event)
{
    if (event->kind == TPROF2_VALUE) {
        value_type type = (value_type)event->type;
        annotate_field(page, 1);
        output_format(page->out, "  type %s\n", value_type_word(type));
        annotate_field(page, number_size(page));
        output_format(page->out, "  value %s\n", format_value(type, value_of_event(event)).text);
    } else if (event->kind == TPROF2_DROPPED) {
        show_number(page, "reason", event->reason);
        show_number(page, "count", event->number);
    } else {
        show_number(page,
                    event->kind == TPROF2_FRAME ? "CPU time, in ns:" : "duration, in ns:", event->number);
    }
}

static void show_event(annotation *page, const file_walk *walk, const tprof2_event *event)
{
    static const char *const names[] = {"ZoneEnd", "ZoneStart", "ZoneStart", "ZoneStart", "ZoneStart",
                                        "Span",    "Value",     "Mark",      "Frame",     "ThreadName",
                                        "Wait",    "Dropped",   "Heartbeat"};
    page->offset = walk->event_offset;
    unsigned id = page->bytes[page->offset] & TPROF_ID_MASK,
             count = page->bytes[page->offset] >> TPROF_ID_BITS;
    annotate_field(page, 1);
    output_format(page->out, "%s (ID %u, count %u)\n", names[id], id, count);
    if (count > 0)
        show_time(page, count, "a gap, to time", event->time);
    if (id != TPROF2_ZONE_END && id <= TPROF2_MAX_SITE_GROUPS)
        show_site(page, walk, id, event->name);
    else if (tprof2_has_name(event->kind))
        show_name(page, walk, event->name);
    if (tprof2_has_number(event->kind))
        show_number_of(page, event);
}

tprof2_file explain_version2(output *out, const uint8_t *bytes, size_t size, event_filter *shows,
                             const void *context)
{
    annotation page = {out, bytes, size, 0};
    file_walk walk = walk_begin(tprof2_fast_checksum);
    walk.keeps_sites = true;
    for (tprof2_chunk chunk; walk_bytes(&walk, bytes, size, &chunk);) {
        bool is_shown =
            chunk.kind != TPROF2_EVTS || shows == NULL || shows(context, chunk.thread, chunk.offset, NULL);
        if (is_shown)
            show_chunk(&page, &walk, &chunk);
        if (walk.restates_wrongly)
            annotate_rule(&page, "tolerated", tprof2_describe_finding(TPROF2_WRONG_RESTATING), chunk.offset);
        for (tprof2_event event; walk_event(&walk, &event);)
            if (!walk.is_restated &&
                (shows == NULL || shows(context, chunk.thread, walk.event_offset, &event)))
                show_event(&page, &walk, &event);
        if (is_shown && walk.file.status == TPROF_OK)
            show_checksum(&page, &chunk);
    }
    walk_end(&walk);
    if (walk.is_unfinished)
        annotate_rule(&page, "tolerated", tprof2_describe_finding(TPROF2_UNFINISHED), walk.file.offset);
    if (walk.file.status != TPROF_DONE)
        annotate_fault(&page, tprof2_describe_status(walk.file.status), walk.file.offset);
    return walk.file;
}
