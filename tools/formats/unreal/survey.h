/* What must be known of a .utrace file before its scopes can be named and timed, wherever in it that
 * stands: the clock, the specs and the threads. */
#ifndef TOOLS_FORMATS_UNREAL_SURVEY_H
#define TOOLS_FORMATS_UNREAL_SURVEY_H

#include "events.h"

typedef struct id_map {
    struct id_pair {
        uint32_t id, value;
    } * pairs;
    size_t count, capacity;
} id_map;

typedef struct utrace_spec {
    uint32_t name, site; /* the capture's */
} utrace_spec;

typedef struct surveyed_stream {
    bool is_thread; /* it has a ThreadInfo or CPU scopes */
    bool has_batches;
    uint32_t name;
    uint64_t os_id;
} surveyed_stream;

typedef struct utrace_survey {
    uint64_t start_cycle;
    uint64_t frequency; /* 0 if the file gives no clock that can be used */
    surveyed_stream *streams;
    size_t stream_count;
    name_table *names; /* the capture's */

    /* Private. */
    source *from;
    size_t stream_capacity;
    utrace_spec *specs;
    size_t spec_count, spec_capacity;
    id_map event_specs, metadata_specs; /* to indexes of `specs` */
    id_map metadata;                    /* to IDs of specs */
} utrace_survey;

void utrace_take_survey(utrace_survey *survey, utrace_file *file, utrace_types *types);

/* NULL if the file does not say. */
const utrace_spec *utrace_event_spec(const utrace_survey *survey, uint64_t id);
const utrace_spec *utrace_metadata_spec(const utrace_survey *survey, uint64_t id);

void utrace_free_survey(utrace_survey *survey);

#endif
