#include "reader.h"

#include "tools/formats/common/common.h"

#include <stdlib.h>
#include <utf8proc.h>

static void add_pair(id_map *map, uint64_t id, uint64_t mapped)
{
    APPEND(map->pairs, map->count, map->capacity, (struct id_pair){(uint32_t)id, (uint32_t)mapped});
}

static int compare_ids(const void *left_pair, const void *right_pair)
{
    const struct id_pair *left = left_pair, *right = right_pair;
    return COMPARE(left->id, right->id);
}

static void sort_map(id_map *map)
{
    SORT(map->pairs, map->count, compare_ids);
}

/* IDs are usually consecutive, and then need no search. */
static uint32_t look_up(const id_map *map, uint64_t id)
{
    if (map->count == 0 || id > UINT32_MAX)
        return NO_NAME;
    uint64_t guess = id - map->pairs[0].id;
    if (guess < map->count && map->pairs[guess].id == id)
        return map->pairs[guess].value;
    const struct id_pair *found =
        bsearch(&(struct id_pair){.id = (uint32_t)id}, map->pairs, map->count, sizeof *found, compare_ids);
    return found != NULL ? found->value : NO_NAME;
}

static const utrace_spec *spec_from(const utrace_survey *survey, const id_map *first, const id_map *second,
                                    uint64_t id)
{
    uint32_t index = look_up(first, id);
    if (index == NO_NAME || survey->specs[index].name == EMPTY_NAME) {
        uint32_t other = look_up(second, id);
        index = other != NO_NAME ? other : index;
    }
    return index != NO_NAME ? &survey->specs[index] : NULL;
}

const utrace_spec *utrace_event_spec(const utrace_survey *survey, uint64_t id)
{
    return spec_from(survey, &survey->event_specs, &survey->metadata_specs, id);
}

const utrace_spec *utrace_metadata_spec(const utrace_survey *survey, uint64_t id)
{
    uint32_t spec = look_up(&survey->metadata, id);
    return spec == NO_NAME ? NULL : spec_from(survey, &survey->metadata_specs, &survey->event_specs, spec);
}

/* A surrogate with no partner is encoded as it stands, so that no two names become one. */
static void output_utf16(output *out, const uint8_t *text, size_t size)
{
    for (size_t at = 0; at + 2 <= size; at += 2) {
        int32_t code = (int32_t)load_number(text + at, 2);
        int32_t next = at + 4 <= size ? (int32_t)load_number(text + at + 2, 2) : 0;
        if ((code & 0xfc00) == 0xd800 && (next & 0xfc00) == 0xdc00) {
            code = 0x10000 + ((code & 0x3ff) << 10) + (next & 0x3ff);
            at += 2;
        }
        uint8_t encoded[4];
        output_bytes(out, encoded, (size_t)utf8proc_encode_char(code, encoded));
    }
    count_loss("UTF-16 names that end in half a character", size % 2);
}

static uint32_t take_name(utrace_survey *survey, utrace_array name)
{
    if (!name.is_utf16)
        return name_id_unpadded(survey->names, name.bytes, (uint32_t)name.size);
    output text = {0};
    output_utf16(&text, name.bytes, name.size);
    uint32_t number = name_id_unpadded(survey->names, text.buffer, (uint32_t)text.used);
    free(text.buffer);
    return number;
}

static void take_spec(utrace_survey *survey, id_map *map, const utrace_event *event)
{
    name_site site = {.name = take_name(survey, event->data), .line = (uint32_t)event->numbers[1]};
    site.file = take_name(survey, event->file);
    add_pair(map, event->numbers[0], survey->spec_count);
    APPEND(survey->specs, survey->spec_count, survey->spec_capacity,
           (utrace_spec){site.name, site.file != EMPTY_NAME ? source_site(survey->from, site) : NO_SITE});
}

static surveyed_stream *note_thread(utrace_survey *survey, size_t stream)
{
    EXTEND(survey->streams, survey->stream_count, survey->stream_capacity, stream + 1);
    survey->streams[stream].is_thread = true;
    return &survey->streams[stream];
}

static void take_thread_info(utrace_survey *survey, const utrace_event *event)
{
    uint64_t stream = event->numbers[0] != 0 ? event->numbers[0] : event->stream;
    if (stream < UTRACE_FIRST_THREAD || stream >= UTRACE_SYNC) {
        count_loss("names of threads that no stream can carry", 1);
        return;
    }
    surveyed_stream *thread = note_thread(survey, stream);
    thread->os_id = event->numbers[1];
    thread->name = take_name(survey, event->data);
}

static void take_clock(utrace_survey *survey, const utrace_event *event)
{
    uint64_t start = event->numbers[0], frequency = event->numbers[1];
    if (frequency == 0 || start > UTRACE_MAX_CYCLE) {
        source_fault(survey->from, event->offset,
                     "NewTrace has a frequency of 0 or starts beyond cycle 2^62");
    } else if (survey->frequency != 0 && (frequency != survey->frequency || start != survey->start_cycle)) {
        source_fault(survey->from, event->offset, "a second NewTrace gives another clock");
    } else {
        survey->start_cycle = start;
        survey->frequency = frequency;
    }
}

static void take_event(void *context, const utrace_event *event)
{
    utrace_survey *survey = context;
    switch (event->role) {
    case ROLE_NEW_TRACE:
        take_clock(survey, event);
        break;
    case ROLE_THREAD_INFO:
        take_thread_info(survey, event);
        break;
    case ROLE_EVENT_SPEC:
        take_spec(survey, &survey->event_specs, event);
        break;
    case ROLE_METADATA_SPEC:
        take_spec(survey, &survey->metadata_specs, event);
        break;
    case ROLE_METADATA:
        add_pair(&survey->metadata, event->numbers[0], event->numbers[1]);
        count_loss("metadata values of scopes left out", 1);
        break;
    case ROLE_BATCH:
    case ROLE_BATCH_V2:
    case ROLE_BATCH_V3:
    case ROLE_LAST_BATCH:
    case ROLE_CPU_SCOPE:
        if (event->stream < UTRACE_FIRST_THREAD)
            count_loss("CPU events of no thread left out", 1);
        else
            note_thread(survey, event->stream)->has_batches |= event->role != ROLE_CPU_SCOPE;
        break;
    case ROLE_OTHER:
        count_loss("Unreal events other than CPU scopes left out", 1);
        break;
    default:
        break;
    }
}

void utrace_take_survey(utrace_survey *survey, utrace_file *file, utrace_types *types)
{
    *survey = (utrace_survey){.from = file->from, .names = file->from->whole->names};
    utrace_read_events(file, types, take_event, survey);
    sort_map(&survey->event_specs);
    sort_map(&survey->metadata_specs);
    sort_map(&survey->metadata);
}

void utrace_free_survey(utrace_survey *survey)
{
    free(survey->streams);
    free(survey->specs);
    free(survey->event_specs.pairs);
    free(survey->metadata_specs.pairs);
    free(survey->metadata.pairs);
}
