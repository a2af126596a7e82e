/* A name as a macro is given it. It is measured only if it is recorded. Include recorder.h, not this. */
#ifndef TPROF_GIVEN_NAME_H
#define TPROF_GIVEN_NAME_H

#include "../format.h"

typedef struct tprof_given_name {
    const char *text;
    size_t room; /* SIZE_MAX for a C string */
} tprof_given_name;

TPROF_EXTERN_INLINE tprof_given_name tprof_given(const char *text)
{
    tprof_given_name name = {text, SIZE_MAX};
    return name;
}

#ifdef __cplusplus
extern "C++" {
/* A std::string, a std::string_view, or anything else with their data() and size(). */
template <typename Text>
TPROF_EXTERN_INLINE auto tprof_given(const Text &text) -> decltype(text.size(), tprof_given(text.data()))
{
    return {text.data(), static_cast<size_t>(text.size())};
}
}
#endif

/* Up to the first NUL. */
TPROF_EXTERN_INLINE size_t tprof_size_of_name(tprof_given_name name)
{
#if defined(__GNUC__) && __STDC_HOSTED__
    const char *end;
    if (!name.text || name.room == SIZE_MAX)
        return name.text ? __builtin_strlen(name.text) : 0;
    end = TPROF_CAST(const char *, __builtin_memchr(name.text, 0, name.room));
    return end ? TPROF_CAST(size_t, end - name.text) : name.room;
#else
    size_t size = 0;
    while (name.text && size < name.room && name.text[size])
        size++;
    return size;
#endif
}

#endif
