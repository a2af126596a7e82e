/* Every recording call, in C that is also C++. It prints its stream. */
#include <tprof/tprof.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static int evaluations;

static const char *counted(const char *name)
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
#else
#define NAME_WITH_COMMA (const char *[]){"f", "g"}[0]
#define VALUE_WITH_COMMA (float[]){1, 2}[0]
#endif

static void record_all(tprof_recorder *r)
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
        memcpy(changing, "after", sizeof "after");
    }
    if (evaluations > 0)
        TPROF_MARK(r, "m");
    else
        TPROF_NAME_THREAD(r, "t");
    TPROF_ADD_CHECKPOINT(r);
    tprof_record_begin(r, "sized!", 5);
    tprof_record_end(r);
    tprof_span span = tprof_span_begin(r);
    TPROF_FRAME(r);
    TPROF_INT_VALUE(r, "wide", 5000000000);
    TPROF_FLOAT_VALUE(r, "double", evaluations);
    TPROF_SPAN_END(r, "span", span);
#ifdef __cplusplus
    TPROF_FLOAT_VALUE(r, "constant", (gauge<1, 2>::undefined));
    TPROF_SPAN(r, "scoped span");
    tprof_scoped_span movable(r, "movable span");
#else
    tprof_record_span(r, "scoped span", 11, span);
    tprof_record_span(r, "movable span", 12, span);
#endif
}

int main(void)
{
    static uint8_t buffer[4096];
    tprof_recorder r;
    tprof_recorder_init(&r, buffer, sizeof buffer, tprof_system_clock());
    tprof_recorder_reset(&r);
    record_all(&r);
    size_t used;
    const uint8_t *bytes = tprof_recorder_data(&r, &used);
    fwrite(bytes, 1, used, stdout);
    fprintf(stderr, "%d %" PRIu64, evaluations, tprof_recorder_counts(&r).zone_starts);

    int error = tprof_session_start("session");
    record_all(tprof_thread());
    tprof_session_flush();
    tprof_session_dump(NULL);
    error |= tprof_session_stop().error;
    return error || tprof_recorder_is_full(&r) || tprof_recorder_level(&r) != 0 ||
           !tprof_recorder_continue_in(&r, buffer, sizeof buffer);
}
