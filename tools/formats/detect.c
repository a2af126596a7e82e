#include "formats.h"

#include <tprof/decoder.h>

const input_format *const input_formats[] = {
    &raw_format,    &framing_format, &version2_format, &easy_profiler_format,
    &utrace_format, &chrome_format,  &csv_format,      NULL,
};

/* A file that is a valid raw stream this far, and does not open as the framing too, is taken for one. */
enum { PROBE_SIZE = 64 * 1024 };

static tprof_status probe_raw(const input *in)
{
    tprof_decoder decoder;
    tprof_decoder_init(&decoder);
    tprof_decoder_feed(&decoder, in->bytes, in->size, in->has_ended ? TPROF_LAST_PIECE : TPROF_MORE_FOLLOWS);
    tprof_event event;
    tprof_status status;
    do
        status = tprof_decode(&decoder, &event);
    while (status == TPROF_OK && decoder.offset < PROBE_SIZE);
    return status;
}

/* Every other format but the framing is no raw stream by its first two bytes. So a running program
 * that has written a few valid events, which cannot be a chunk, is not kept waiting. */
static bool opens_as_raw(input *in)
{
    input_need(in, TPROF_MAX_GAP_GROUPS + 2);
    for (;; input_more(in)) {
        tprof_status status = probe_raw(in);
        if (status != TPROF_NEED_INPUT)
            return status == TPROF_OK || status == TPROF_DONE || status == TPROF_ZERO_TAIL;
        if (in->size >= PROBE_SIZE || !framing_format.matches(in->bytes, in->size))
            return true;
    }
}

/* How far the input is valid in that form; furthest of all if it is so throughout. */
static uint64_t valid_extent(input *in, bool is_framed)
{
    native_reader native;
    native_open(&native, in, is_framed);
    validate_threads(&native, NULL, NULL);
    native_close(&native);
    input_seek(in, 0);
    return native.status == TPROF_DONE        ? UINT64_MAX
           : native.status == TPROF_ZERO_TAIL ? UINT64_MAX - 1
                                              : native.offset;
}

/* No canonical raw stream opens as the framing does, so few files are read ahead like this. */
static const input_format *choose_form(input *in)
{
    make_seekable(in);
    return valid_extent(in, true) >= valid_extent(in, false) ? &framing_format : &raw_format;
}

/* Archives are not unpacked, but refused by name. */
static void refuse(source *from)
{
    source_fault(from, 0,
                 "the file is an archive, and must be unpacked first: %s; only gzip or zstd around one "
                 "capture is read as it is",
                 from->whole->format->description);
}

#define ARCHIVE(kind)                                                                                        \
    {                                                                                                        \
        .description = (kind), .read = refuse                                                                \
    }

static const struct archive {
    size_t offset;
    const char *signature;
    input_format format;
} archives[] = {
    {0, "PK\x03\x04", ARCHIVE("zip")},
    {0, "\3757zXZ", ARCHIVE("xz")},
    {0, "BZh", ARCHIVE("bzip2")},
    {0, "\x04\x22\x4d\x18", ARCHIVE("LZ4")},
    {0, "7z\xbc\xaf\x27\x1c", ARCHIVE("7z")},
    {0, "Rar!\x1a\x07", ARCHIVE("RAR")},
    {257, "ustar", ARCHIVE("tar")},
};

/* A format whose reader only says what the file is, or NULL. */
static const input_format *find_archive(const uint8_t *bytes, size_t size)
{
    static const input_format packed_twice = ARCHIVE("gzip or zstd, twice over");
    for (const struct archive *each = archives; each < archives + COUNT_OF(archives); each++)
        if (size > each->offset && starts_with(bytes + each->offset, size - each->offset, each->signature))
            return &each->format;
    return packing_of(bytes, size) != NULL ? &packed_twice : NULL;
}

static const input_format *match_signature(const input *in)
{
    for (const input_format *const *format = input_formats; *format != NULL; format++)
        if ((*format)->matches != NULL && (*format)->matches(in->bytes, in->size))
            return *format;
    return find_archive(in->bytes, in->size);
}

const input_format *detect_format(input *in)
{
    if (!input_need(in, 1) && input_check_packing(in))
        message("%s: the file is empty, so it holds no capture", in->name);
    if (opens_as_raw(in))
        return framing_format.matches(in->bytes, in->size) ? choose_form(in) : &raw_format;
    const input_format *format;
    while ((format = match_signature(in)) == NULL && in->size < SNIFF_SIZE && !in->has_ended)
        input_more(in);
    return format != NULL ? format : &raw_format;
}
