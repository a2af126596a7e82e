#include "reader.h"

#include "tools/formats/common/common.h"

#define BIG_ENDIAN_SIGNATURE "Easy"

enum { AFTER_VERSION = 8, FIELDS_AFTER_PID = 48, FIELDS_ADDED_IN_2_1 = 8 };

bool prof_matches(const uint8_t *bytes, size_t size)
{
    return starts_with(bytes, size, PROF_SIGNATURE) || starts_with(bytes, size, BIG_ENDIAN_SIGNATURE);
}

static bool read_version(source *from, prof_header *header)
{
    input *in = from->in;
    bool is_whole = input_need(in, AFTER_VERSION);
    uint32_t version = header->version = is_whole ? (uint32_t)load_number(in->bytes + 4, 4) : 0;
    if (starts_with(in->bytes, in->size, BIG_ENDIAN_SIGNATURE))
        source_fault(from, 0, "big-endian easy_profiler files are not supported");
    else if (!starts_with(in->bytes, in->size, PROF_SIGNATURE))
        source_fault(from, 0, "the easy_profiler signature is missing");
    else if (!is_whole)
        source_fault(from, 0, "the file ends inside its header");
    else if (version < PROF_VERSION(1, 0) || version >= PROF_VERSION(2, 2))
        source_fault(from, 4, "easy_profiler %u.%u.%u is not supported; versions 1.0 to 2.1 are",
                     version >> 24, version >> 16 & 0xff, version & 0xffff);
    return !from->has_failed;
}

bool prof_read_header(source *from, prof_header *header)
{
    if (!read_version(from, header))
        return false;
    uint32_t version = header->version;
    size_t after_pid = AFTER_VERSION + (version >= PROF_VERSION(1, 3)  ? 8U
                                        : version > PROF_VERSION(1, 0) ? 4U
                                                                       : 0U);
    size_t size = after_pid + FIELDS_AFTER_PID + (version >= PROF_VERSION(2, 1) ? FIELDS_ADDED_IN_2_1 : 0);
    if (!input_need(from->in, size)) {
        source_fault(from, 0, "the file ends inside its header");
        return false;
    }
    const uint8_t *fields = from->in->bytes + after_pid;
    int64_t frequency = (int64_t)load_number(fields, 8);
    header->ns_per_tick = frequency > 0 ? 1e9 / (double)frequency : 0;
    header->begin = load_number(fields + 8, 8);
    header->record_count = load_number(fields + (version >= PROF_VERSION(2, 0) ? 40 : 24), 4);
    header->descriptor_count = load_number(fields + (version >= PROF_VERSION(2, 0) ? 44 : 36), 4);
    if (version >= PROF_VERSION(2, 1)) {
        header->thread_count = load_number(fields + FIELDS_AFTER_PID, 4);
        header->bookmark_count = load_number(fields + FIELDS_AFTER_PID + 4, 2);
    }
    if (frequency < 0)
        source_fault(from, after_pid, "the clock's frequency is negative");
    input_skip(from->in, size);
    return !from->has_failed;
}
