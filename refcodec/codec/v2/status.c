#include <tprof/format2.h>

static const tprof_description descriptions2[] = {
    [TPROF_UNMARKED_GROUP] = {"unmarked-group", "FIELD-1",
                              "a group lacks its mark; set the top bit of every group, the last too"},
    [TPROF_NUMBER_OVERFLOW] =
        {"number-overflow", "FIELD-2",
         "a number has over 10 groups or over 64 bits; its first byte counts its groups"},
    [TPROF_TEXT_LENGTH] = {"text-length", "FIELD-3", "a text is too long; give a long name a site"},
    [TPROF_OVERRUN] = {"overrun", "FIELD-4",
                       "a field runs past the end of its chunk; write whole events, at least one a chunk"},
    [TPROF_BAD_SIGNATURE] = {"bad-signature", "CHUNK-1",
                             "the file does not start with version 2's signature; copy it as binary data"},
    [TPROF_CHUNK_SIZE] = {"chunk-size", "CHUNK-2", "the chunk's size is over 4 MiB, or no chunk starts here"},
    [TPROF_TRUNCATED_CHUNK] = {"truncated-chunk", "CHUNK-3", "the input ends inside this chunk"},
    [TPROF_BAD_CHECKSUM] =
        {"bad-checksum", "CHUNK-4",
         "the chunk is damaged: its checksum is not the CRC-32C of its kind, size and body"},
    [TPROF_MISPLACED_CHUNK] = {"misplaced-chunk", "CHUNK-5", "the first chunk, and no other, must be HEAD"},
    [TPROF_SITE_NUMBER] = {"site-number", "SITE-1",
                           "the chunk's first site does not follow those before it; number sites from 1"},
    [TPROF_UNKNOWN_SITE] =
        {"unknown-site", "SITE-2",
         "no earlier chunk defines this site; write sites before the events that use them"},
    [TPROF_TIME_BACKWARD] =
        {"time-backward", "OPEN-4",
         "a time is earlier than the one before it; within a thread, time must never fall"},
    [TPROF_DEPTH_MISMATCH] = {"depth-mismatch", "OPEN-5",
                              "the chunk's depth is not the count of zones that its thread has open"},
    [TPROF_CHUNK_COUNT] =
        {"chunk-count", "DONE-1",
         "the end chunk counts another number of chunks, so some are missing or were added"},
    [TPROF_AFTER_END] = {"after-end", "DONE-2",
                         "bytes follow the end chunk, as when two recordings are appended to one file"},
    [TPROF_RESERVED_ID] = {"reserved-id", "EVENT-1",
                           "the low 5 bits of the ID byte hold a reserved event ID; only 0 to 12 exist"},
    [TPROF_TIME_OVERFLOW] = {"time-overflow", "EVENT-2",
                             "the time passes 2^63 - 1 ns; count from the start of the recording"},
    [TPROF_NO_OPEN_ZONE] = {"no-open-zone", "EVENT-3", "a zone ends while its thread has none open"},
    [TPROF_SPAN_REACH] = {"span-reach", "EVENT-4",
                          "the span starts before its chunk's reach, or before time 0"},
    [TPROF_UNKNOWN_TYPE] = {"unknown-type", "EVENT-5",
                            "the value's type is unknown; use 1 (int), 2 (uint), 3 (float) or 4 (double)"},
    [TPROF_SPARE_BITS] = {"spare-bits", "EVENT-6", "a float has more than 32 bits"},
};

const tprof_description *tprof2_describe_status(tprof_status status)
{
    bool is_described =
        (size_t)status < sizeof descriptions2 / sizeof *descriptions2 && descriptions2[status].name != NULL;
    return is_described ? &descriptions2[status] : tprof_describe_status(status);
}

const tprof_description *tprof2_describe_finding(tprof2_finding finding)
{
    static const tprof_description findings[] = {
        [TPROF2_WRONG_RESTATING] =
            {"wrong-restating", "OPEN-7",
             "the chunk restates other zones, or another thread name, than came before"},
        [TPROF2_UNFINISHED] = {"unfinished", "DONE-4",
                               "there is no end chunk, so the recording did not finish or the file is cut"},
    };
    return &findings[finding];
}
