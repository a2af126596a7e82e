/* The section of the document with single zones: all of them if they fit, or else each worst frame's. */
#include "document.h"

#include <inttypes.h>
#include <stdlib.h>

/* As in "[0,0,1,0,100],". */
enum { LEAST_ZONE_BYTES = 14 };

static int by_falling_duration(const void *left, const void *right)
{
    const logged_zone *a = left, *b = right;
    int order = COMPARE(b->end - b->start, a->end - a->start);
    return order != 0 ? order : COMPARE(a->level, b->level);
}

/* A name is spelled out where a timeline first uses it. After that its place among those stands for it. */
static void put_zone(document *data, const frame_analysis *frames, const logged_zone *zone,
                     pair_table *spelled)
{
    size_t known = spelled->count;
    uint32_t place = pair_id(spelled, 0, zone->name);
    put_list(data, NULL);
    if (place == known)
        put_name(data, NULL, name_of(frames->names, zone->name));
    else
        put_count(data, NULL, place);
    put_count(data, NULL, zone->thread);
    put_count(data, NULL, zone->level);
    put_time(data, NULL, zone->start);
    put_count(data, NULL, zone->end - zone->start);
    if (zone->flags != 0)
        put_count(data, NULL, 1);
    end_list(data);
}

/* Puts the longest zones that touch the span. Returns how many fitted. */
static size_t put_timeline(document *data, const frame_analysis *frames, const frame *span, size_t bytes)
{
    size_t budget = budget_of(data, bytes), count, shown = 0;
    logged_zone *zones = frame_timeline(frames, span, &count);
    if (count > 1)
        qsort(zones, count, sizeof *zones, by_falling_duration);
    pair_table spelled = {0};
    put_object(data, NULL);
    put_list(data, "zones");
    for (; shown < count && within(data, budget); shown++)
        put_zone(data, frames, &zones[shown], &spelled);
    end_list(data);
    uint64_t unshown_below = shown < count ? zones[shown].end - zones[shown].start + 1 : 0;
    put_count(data, "lacksBelow",
              unshown_below > span->unlogged_below ? unshown_below : span->unlogged_below);
    end_object(data);
    pair_table_free(&spelled);
    free(zones);
    return shown;
}

static frame whole_span(const report *page)
{
    return (frame){.duration = page->last_time + 1,
                   .unlogged_below = zone_log_gaps_from(&page->frames.log, 0)};
}

static bool all_zones_fit(const document *data, const report *page, uint64_t zone_count)
{
    if (zone_count > TIMELINES_BUDGET / LEAST_ZONE_BYTES)
        return false;
    document trial;
    document_open(&trial, data->origin);
    put_list(&trial, "timelines");
    frame span = whole_span(page);
    size_t shown = put_timeline(&trial, &page->frames, &span, TIMELINES_BUDGET);
    end_list(&trial);
    document_close(&trial);
    free(trial.text.buffer);
    return shown == zone_count;
}

void put_timelines(document *data, const report *page)
{
    uint64_t zone_count = 0;
    for (size_t i = 0; i < page->stats.thread_count; i++)
        zone_count += page->stats.threads[i].zones;
    const frame_list *worst = &page->frames.worst;
    bool is_one_timeline = worst->count == 0 || all_zones_fit(data, page, zone_count);
    put_count(data, "zoneCount", zone_count);
    put_count(data, "isOneTimeline", is_one_timeline);
    put_list(data, "timelines");
    if (is_one_timeline) {
        frame span = whole_span(page);
        size_t shown = put_timeline(data, &page->frames, &span, TIMELINES_BUDGET);
        if (shown < zone_count)
            note_omission(data, "The timeline has the longest %zu of %" PRIu64 " zones.", shown, zone_count);
    } else {
        for (size_t i = 0; i < worst->count; i++)
            put_timeline(data, &page->frames, worst->frames[i], TIMELINES_BUDGET / worst->count);
        note_omission(
            data, "Only the slowest frames, %zu of them, have a timeline. Each says if it lacks short zones.",
            worst->count);
    }
    end_list(data);
}
