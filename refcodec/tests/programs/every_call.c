/* Every macro that stands for a call, in the strictest C99 that is also C++11. It prints its stream. */
#include <tprof/tprof.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* In C, such a function may neither have nor use anything static. */
#define EXTERNAL_INLINE inline __attribute__((always_inline))

extern int evaluations;
int evaluations;

EXTERNAL_INLINE const char *counted(const char *name)
{
    evaluations++;
    return name;
}

#ifdef __cplusplus
template <int First, int Second> struct gauge {
    static const int undefined = First;
    operator float()
    {
        return Second;
    }
};
#define NAME_WITH_COMMA gauge<1, 2>::undefined ? "f" : "g"
#define VALUE_WITH_COMMA gauge<1, 2>()
#define CONVERTED_VALUE (gauge<1, 2>::undefined)
#else
#define NAME_WITH_COMMA (const char *[]){"f", "g"}[0]
#define VALUE_WITH_COMMA (float[]){1, 2}[0]
#endif

EXTERNAL_INLINE void record_spans(tprof_recorder *r, tprof_span span)
{
#ifdef __cplusplus
    TPROF_FLOAT_VALUE(r, "constant", CONVERTED_VALUE);
    TPROF_SPAN(r, "scoped span");
    tprof_scoped_span movable(r, "movable span");
    tprof_scoped_span moved(static_cast<tprof_scoped_span &&>(movable));
    (void)moved;
#else
    tprof_record_span(r, "scoped span", 11, span);
    tprof_record_span(r, "movable span", 12, span);
#endif
    TPROF_SPAN_END(r, "span", span);
}

EXTERNAL_INLINE void record_with_sizes(tprof_recorder *r)
{
    tprof_record_begin(r, "sized!", 5);
    tprof_record_next(r, "sibling!", 7);
    tprof_record_int(r, "i", 1, -1);
    tprof_record_uint(r, "u", 1, 2);
    tprof_record_float(r, "f", 1, 0.5F);
    tprof_record_int64(r, "i", 1, -1);
    tprof_record_uint64(r, "u", 1, 2);
    tprof_record_double(r, "d", 1, 0.5);
    tprof_record_end(r);
    tprof_record_frame(r);
    tprof_record_checkpoint(r);
    tprof_record_mark(r, "m", 1);
    tprof_record_thread_name(r, "t", 1);
}

EXTERNAL_INLINE void record_all(tprof_recorder *r)
{
    char changing[8] = "before";
    TPROF_BEGIN(r, "input");
    TPROF_NEXT(r, counted("physics"));
    TPROF_INT_VALUE(r, "i", -1);
    TPROF_UINT_VALUE(r, "u", 2);
    TPROF_FLOAT_VALUE(r, NAME_WITH_COMMA, VALUE_WITH_COMMA);
    TPROF_END(r);
    {
        TPROF_ZONE(r, "render");
        TPROF_ZONE(r, changing);
        const char after[] = "after";
        memcpy(changing, after, sizeof after);
    }
    if (evaluations > 0)
        TPROF_MARK(r, "m");
    else
        TPROF_NAME_THREAD(r, "t");
    TPROF_ADD_CHECKPOINT(r);
    record_with_sizes(r);
    TPROF_FRAME(r);
    TPROF_INT_VALUE(r, "wide", 5000000000);
    TPROF_FLOAT_VALUE(r, "double", evaluations);
    record_spans(r, tprof_span_begin(r));
}

EXTERNAL_INLINE bool record_to_buffer(void)
{
    uint8_t buffer[4096];
    const uint8_t *bytes;
    size_t used;
    tprof_recorder r;
    tprof_recorder_init(&r, buffer, sizeof buffer, tprof_system_clock());
    tprof_recorder_reset(&r);
    record_all(&r);
    bytes = tprof_recorder_data(&r, &used);
    fwrite(bytes, 1, used, stdout);
    fprintf(stderr, "%d %" PRIu64, evaluations, tprof_recorder_counts(&r).zone_starts);
    return !tprof_recorder_is_full(&r) && tprof_recorder_level(&r) == 0 &&
           tprof_recorder_continue_in(&r, buffer, sizeof buffer);
}

EXTERNAL_INLINE void record_at(tprof_recorder *r, tprof_site *site)
{
    TPROF_ZONE_AT(r, site);
    TPROF_BEGIN_AT(r, site);
    TPROF_NEXT_AT(r, site);
    tprof_record_next_at(r, site);
    TPROF_END(r);
    tprof_record_begin_at(r, site);
    TPROF_END(r);
    tprof_site_free(site);
}

EXTERNAL_INLINE bool record_to_session(void)
{
    tprof_session_options options;
    int error;
    memset(&options, 0, sizeof options);
    options.path = "another session";
    error = tprof_session_start("session");
    record_all(tprof_thread());
    record_at(tprof_thread(), tprof_site_new("lua", "game.lua", 7));
    tprof_session_flush();
    tprof_session_dump(options.path);
    tprof_session_start_with(&options);
    return (error | tprof_session_stop().error) == 0;
}

#ifdef TPROF_DISABLE
#define read_all() true /* the library is not linked */
#else
EXTERNAL_INLINE bool read_version_1(void)
{
    const uint8_t stream[] = {TPROF_ZONE_START, TPROF_INFO, 1, 'a', TPROF_ZONE_END};
    tprof_decoder decoder;
    tprof_named_reader named;
    tprof_zone_reader zones;
    tprof_open_zone stack[1];
    tprof_event event;
    tprof_zone zone;
    tprof_decoder_init(&decoder);
    tprof_named_reader_init(&named);
    tprof_zone_reader_init(&zones, stack, TPROF_NULL, 1);
    tprof_decoder_feed(&decoder, stream, sizeof stream, TPROF_LAST_PIECE);
    tprof_decoder_feed(&named.decoder, stream, sizeof stream, TPROF_LAST_PIECE);
    tprof_decoder_feed(&zones.events.decoder, stream, sizeof stream, TPROF_LAST_PIECE);
    return tprof_decode(&decoder, &event) == TPROF_OK && event.id == TPROF_ZONE_START &&
           tprof_next_named(&named, &event) == TPROF_OK && event.text_size == 1 &&
           tprof_next_zone(&zones, &zone) == TPROF_OK && zone.name_size == 1;
}

EXTERNAL_INLINE bool read_version_2(const uint8_t *bytes, size_t size)
{
    tprof2_site sites[32];
    tprof2_thread threads[1];
    tprof2_begun_zone stack[8];
    tprof2_reader reader;
    tprof2_zone_reader zones;
    tprof2_event event;
    tprof2_zone zone;
    tprof2_reader_init(&reader, bytes, size, sites, 32, threads, 1);
    if (tprof2_next_event(&reader, &event) != TPROF_OK)
        return false;
    tprof2_reader_init(&reader, bytes, size, sites, 32, threads, 1);
    tprof2_zone_reader_init(&zones, &reader, stack, 8);
    return tprof2_next_zone(&zones, &zone) == TPROF_OK &&
           tprof2_site_of(&reader, zone.name).name.size == strlen("input");
}

static bool read_all(void)
{
    uint8_t bytes[4096];
    FILE *file = fopen("session", "rb");
    size_t size = file ? fread(bytes, 1, sizeof bytes, file) : 0;
    return file && fclose(file) == 0 && read_version_1() && read_version_2(bytes, size);
}
#endif

int main(void)
{
    return !(record_to_buffer() && record_to_session() && read_all());
}
