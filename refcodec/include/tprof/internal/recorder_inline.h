/* What the macros of recorder.h leave at each call site: the test for a null recorder, and the size of
 * the name, which is a constant for a literal. Include recorder.h, not this. */
#ifndef TPROF_RECORDER_INLINE_H
#define TPROF_RECORDER_INLINE_H

#include "../recorder.h"

TPROF_BEGIN_DECLS

/* `length` must be the string's own, which spares these two the search for a NUL. */
void tprof_record_begin_string(tprof_recorder *recorder, const char *name, size_t length);
void tprof_record_next_string(tprof_recorder *recorder, const char *name, size_t length);

TPROF_END_DECLS

TPROF_INLINE size_t tprof_size_of_name(const char *name)
{
    if (!name)
        return 0;
#if defined(__GNUC__) && __STDC_HOSTED__
    return __builtin_strlen(name);
#else
    size_t size = 0;
    while (name[size])
        size++;
    return size;
#endif
}

TPROF_INLINE tprof_recorder *tprof_inline_begin(tprof_recorder *recorder, const char *name)
{
    if (recorder)
        tprof_record_begin_string(recorder, name, tprof_size_of_name(name));
    return recorder;
}

TPROF_INLINE void tprof_inline_next(tprof_recorder *recorder, const char *name)
{
    if (recorder)
        tprof_record_next_string(recorder, name, tprof_size_of_name(name));
}

TPROF_INLINE void tprof_inline_end(tprof_recorder *recorder)
{
    if (recorder)
        tprof_record_end(recorder);
}

TPROF_INLINE void tprof_inline_int(tprof_recorder *recorder, const char *name, int32_t value)
{
    if (recorder)
        tprof_record_int(recorder, name, tprof_size_of_name(name), value);
}

TPROF_INLINE void tprof_inline_uint(tprof_recorder *recorder, const char *name, uint32_t value)
{
    if (recorder)
        tprof_record_uint(recorder, name, tprof_size_of_name(name), value);
}

TPROF_INLINE void tprof_inline_float(tprof_recorder *recorder, const char *name, float value)
{
    if (recorder)
        tprof_record_float(recorder, name, tprof_size_of_name(name), value);
}

TPROF_INLINE void tprof_inline_mark(tprof_recorder *recorder, const char *name)
{
    if (recorder)
        tprof_record_mark(recorder, name, tprof_size_of_name(name));
}

TPROF_INLINE void tprof_inline_thread_name(tprof_recorder *recorder, const char *name)
{
    if (recorder)
        tprof_record_thread_name(recorder, name, tprof_size_of_name(name));
}

#define TPROF_JOIN(left, right) TPROF_JOIN_EXPANDED(left, right)
#define TPROF_JOIN_EXPANDED(left, right) left##right

#ifdef __cplusplus
class tprof_scope
{
  public:
    explicit tprof_scope(tprof_recorder *begun) : recorder_(begun)
    {
    }
    ~tprof_scope()
    {
        tprof_inline_end(recorder_);
    }
    tprof_scope(const tprof_scope &) = delete;
    tprof_scope &operator=(const tprof_scope &) = delete;

  private:
    tprof_recorder *recorder_;
};

#define TPROF_DECLARE_SCOPE(variable, recorder, name)                                                        \
    const tprof_scope variable(tprof_inline_begin(recorder, name))
#else
TPROF_INLINE void tprof_leave_scope(tprof_recorder *const *recorder)
{
    tprof_inline_end(*recorder);
}

#define TPROF_DECLARE_SCOPE(variable, recorder, name)                                                        \
    __attribute__((cleanup(tprof_leave_scope), unused)) tprof_recorder *const variable =                     \
        tprof_inline_begin(recorder, name)
#endif

#endif
