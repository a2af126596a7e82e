/* What the macros of recorder.h leave at each call site: the test for a null recorder, the size of the name,
 * which is a constant for a literal, and the place in the source. Include recorder.h, not this. */
#ifndef TPROF_RECORDER_INLINE_H
#define TPROF_RECORDER_INLINE_H

#include "given_name.h"

/* A name or a value may be a macro that expands to text with commas, so this takes any number of arguments.
 */
#define TPROF_SITE_OF(...) TPROF_SITE(#__VA_ARGS__, __FILE__, __LINE__)

#if !__STDC_HOSTED__ || !(defined(__cplusplus) || defined(__GNUC__))
#define TPROF_SITE(spelling, file, line) tprof_site_of_copies()
#elif !defined(__cplusplus)
#define TPROF_SITE TPROF_STATIC_SITE
#elif defined(_MSC_VER)
/* Under /ZI, for Edit and Continue, __LINE__ is a variable. */
#define TPROF_SITE(spelling, file, line)                                                                     \
    [] {                                                                                                     \
        static tprof_call_site tprof_place = {0, spelling, file, static_cast<uint32_t>(line)};               \
        return &tprof_place;                                                                                 \
    }()
#else
/* A static variable in an inline function would be a unique symbol, and keep a plugin from being unloaded. */
extern "C++" { /* even if the program includes us inside extern "C" */
template <typename Place> TPROF_NO_HOOKS static inline tprof_call_site *tprof_site_at()
{
    static tprof_call_site site = {0, Place::spelling(), Place::file(), Place::line()};
    return &site;
}
}

/* clang-format off */
#define TPROF_SITE(its_spelling, its_file, its_line) []() TPROF_NO_HOOKS { \
        struct tprof_place { \
            static constexpr const char *spelling() { return its_spelling; } \
            static constexpr const char *file() { return its_file; } \
            static constexpr uint32_t line() { return its_line; } \
        }; \
        return tprof_site_at<tprof_place>(); \
    }()
/* clang-format on */
#endif

TPROF_EXTERN_INLINE void tprof_inline_begin(tprof_recorder *recorder, tprof_given_name name,
                                            tprof_call_site *site)
{
    if (tprof_is_recorder(recorder))
        recorder->calls.begin(recorder, name.text, site, tprof_size_of_name(name));
}

TPROF_EXTERN_INLINE void tprof_inline_next(tprof_recorder *recorder, tprof_given_name name,
                                           tprof_call_site *site)
{
    if (tprof_is_recorder(recorder))
        recorder->calls.next(recorder, name.text, site, tprof_size_of_name(name));
}

TPROF_EXTERN_INLINE void tprof_inline_begin_at(tprof_recorder *recorder, tprof_site *site)
{
    if (tprof_is_recorder(recorder))
        recorder->calls.begin(recorder, site->name, &site->place, site->size);
}

TPROF_EXTERN_INLINE void tprof_inline_next_at(tprof_recorder *recorder, tprof_site *site)
{
    if (tprof_is_recorder(recorder))
        recorder->calls.next(recorder, site->name, &site->place, site->size);
}

TPROF_EXTERN_INLINE void tprof_inline_end(tprof_recorder *recorder)
{
    if (tprof_is_recorder(recorder))
        recorder->calls.end(recorder);
}

TPROF_EXTERN_INLINE void tprof_inline_record(tprof_recorder *recorder, tprof_given_name name,
                                             tprof_call_site *site, unsigned ask, uint64_t number)
{
    if (tprof_is_recorder(recorder))
        recorder->calls.record(recorder, name.text, site, tprof_size_of_name(name), ask, number);
}

TPROF_EXTERN_INLINE void tprof_inline_int(tprof_recorder *recorder, tprof_given_name name,
                                          tprof_call_site *site, int64_t number)
{
    tprof_inline_record(recorder, name, site, tprof_ask_value(TPROF2_INT), TPROF_CAST(uint64_t, number));
}

TPROF_EXTERN_INLINE void tprof_inline_uint(tprof_recorder *recorder, tprof_given_name name,
                                           tprof_call_site *site, uint64_t number)
{
    tprof_inline_record(recorder, name, site, tprof_ask_value(TPROF2_UINT), number);
}

TPROF_EXTERN_INLINE void tprof_inline_float(tprof_recorder *recorder, tprof_given_name name,
                                            tprof_call_site *site, float number)
{
    tprof_inline_record(recorder, name, site, tprof_ask_value(TPROF2_FLOAT), tprof_bits_of_float(number));
}

TPROF_EXTERN_INLINE void tprof_inline_double(tprof_recorder *recorder, tprof_given_name name,
                                             tprof_call_site *site, double number)
{
    tprof_inline_record(recorder, name, site, tprof_ask_value(TPROF2_DOUBLE), tprof_bits_of_double(number));
}

TPROF_EXTERN_INLINE void tprof_inline_span_end(tprof_recorder *recorder, tprof_given_name name,
                                               tprof_call_site *site, tprof_span span)
{
    if (span.has_begun)
        tprof_inline_record(recorder, name, site, TPROF2_SPAN, span.start);
}

typedef struct tprof_begun_scope {
    tprof_recorder *recorder;
    uint64_t scope;
} tprof_begun_scope;

TPROF_EXTERN_INLINE tprof_begun_scope tprof_enter_scope(tprof_recorder *recorder, tprof_given_name name,
                                                        tprof_call_site *site)
{
    tprof_begun_scope begun = {TPROF_NULL, 0};
    if (tprof_is_recorder(recorder)) {
        begun.recorder = recorder;
        begun.scope = recorder->calls.begin_scope(recorder, name.text, site, tprof_size_of_name(name));
    }
    return begun;
}

TPROF_EXTERN_INLINE tprof_begun_scope tprof_enter_scope_at(tprof_recorder *recorder, tprof_site *site)
{
    tprof_begun_scope begun = {TPROF_NULL, 0};
    if (tprof_is_recorder(recorder)) {
        begun.recorder = recorder;
        begun.scope = recorder->calls.begin_scope(recorder, site->name, &site->place, site->size);
    }
    return begun;
}

TPROF_EXTERN_INLINE void tprof_leave_scope(const tprof_begun_scope *begun)
{
    if (begun->recorder)
        begun->recorder->calls.end_scope(begun->recorder, begun->scope);
}

#ifdef __cplusplus
class tprof_scope
{
  public:
    TPROF_NO_HOOKS explicit tprof_scope(tprof_begun_scope begun) : begun_(begun)
    {
    }
    TPROF_NO_HOOKS ~tprof_scope()
    {
        tprof_leave_scope(&begun_);
    }
    tprof_scope(const tprof_scope &) = delete;
    tprof_scope &operator=(const tprof_scope &) = delete;

  private:
    tprof_begun_scope begun_;
};

extern "C++" {
class tprof_scoped_span
{
  public:
    TPROF_NO_HOOKS tprof_scoped_span(tprof_recorder *recorder, tprof_given_name name,
                                     tprof_call_site *site = tprof_site_of_copies())
        : recorder_(recorder), site_(site), span_()
    {
        size_t size = recorder ? tprof_size_of_name(name) : 0;
        uint32_t hash = 0;
        for (size_t i = 0; i < size; i++) {
            name_[i < TPROF_MAX_NAME ? i : TPROF_MAX_NAME] = name.text[i];
            hash = hash * 65599U + static_cast<unsigned char>(name.text[i]);
        }
        name_[size > TPROF_MAX_NAME ? end_in(hash) : size] = '\0';
        span_ = tprof_span_begin(recorder);
    }
    TPROF_NO_HOOKS tprof_scoped_span(tprof_recorder *recorder, const char *name)
        : tprof_scoped_span(recorder, tprof_given(name))
    {
    }
    template <typename Text, typename = decltype(tprof_given(static_cast<const Text *>(nullptr)->data()))>
    TPROF_NO_HOOKS tprof_scoped_span(tprof_recorder *recorder, const Text &name)
        : tprof_scoped_span(recorder, tprof_given(name))
    {
    }
    /* NOLINTNEXTLINE(performance-move-constructor-init): every member is plain data */
    TPROF_NO_HOOKS tprof_scoped_span(tprof_scoped_span &&other) noexcept : tprof_scoped_span(other)
    {
        other.span_.has_begun = false;
    }
    TPROF_NO_HOOKS ~tprof_scoped_span()
    {
        tprof_inline_span_end(recorder_, tprof_given(name_), site_, span_);
    }
    tprof_scoped_span &operator=(const tprof_scoped_span &) = delete;

  private:
    TPROF_NO_HOOKS tprof_scoped_span(const tprof_scoped_span &) = default;

    /* A name that does not fit ends in a hash, so that it stays apart from others. Returns the size. */
    TPROF_NO_HOOKS size_t end_in(uint32_t hash)
    {
        size_t size = TPROF_MAX_NAME - 9;
        while (size > 0 && (name_[size] & 0xc0) == 0x80)
            size--;
        name_[size++] = '#';
        for (int shift = 28; shift >= 0; shift -= 4)
            name_[size++] = "0123456789abcdef"[hash >> shift & 15];
        return size;
    }

    tprof_recorder *recorder_;
    tprof_call_site *site_;
    tprof_span span_;
    char name_[TPROF_MAX_NAME + 1];
};

TPROF_EXTERN_INLINE void tprof_inline_real(tprof_recorder *recorder, tprof_given_name name,
                                           tprof_call_site *site, double number)
{
    tprof_inline_double(recorder, name, site, number);
}

/* A template loses a tie, so all that is not a float goes to the other. */
template <typename = void>
TPROF_EXTERN_INLINE void tprof_inline_real(tprof_recorder *recorder, tprof_given_name name,
                                           tprof_call_site *site, float number)
{
    tprof_inline_float(recorder, name, site, number);
}
}

#define TPROF_REAL_CALL(...) tprof_inline_real
#define TPROF_DECLARE_SCOPE(variable, begun) const tprof_scope variable(begun)
#else
#ifdef __GNUC__
#define TPROF_REAL_CALL(...)                                                                                 \
    __builtin_choose_expr(__builtin_types_compatible_p(__typeof__(+(__VA_ARGS__)), float),                   \
                          tprof_inline_float, tprof_inline_double)
#else
#define TPROF_REAL_CALL(...)                                                                                 \
    _Generic(+(__VA_ARGS__), float : tprof_inline_float, default : tprof_inline_double)
#endif
#define TPROF_DECLARE_SCOPE(variable, begun)                                                                 \
    TPROF_FORBID_JUMPS_PAST(variable)                                                                        \
    __attribute__((cleanup(tprof_leave_scope), unused)) const tprof_begun_scope variable = begun
#endif

#endif
