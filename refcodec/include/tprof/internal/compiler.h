/* What the library's own sources ask of the compiler. */
#ifndef TPROF_COMPILER_H
#define TPROF_COMPILER_H

#ifdef __GNUC__
#define TPROF_NO_INLINE __attribute__((noinline))
#elif defined(_MSC_VER)
#define TPROF_NO_INLINE __declspec(noinline)
#else
#define TPROF_NO_INLINE
#endif

/* Nor are its arguments rearranged, which would make its callers move theirs before they know they need it.
 */
#if defined(__GNUC__) && !defined(__clang__)
#define TPROF_KEEPS_ARGUMENTS __attribute__((noinline, noclone))
#else
#define TPROF_KEEPS_ARGUMENTS TPROF_NO_INLINE
#endif

#ifdef __SANITIZE_THREAD__
#define TPROF_UNDER_TSAN
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define TPROF_UNDER_TSAN
#endif
#endif

/* A large step is copied into each recording call, unless the build is for size. */
#ifdef __OPTIMIZE_SIZE__
#define TPROF_LARGE_STEP static inline
#else
#define TPROF_LARGE_STEP TPROF_INLINE
#endif

/* Each asks for a cache line. GCC's own hint for writing is only one for reading on x86-64, without -mprfchw.
 */
#ifdef __GNUC__
#define tprof_prefetch(address) __builtin_prefetch(address)
#ifdef __x86_64__
#define tprof_prefetch_for_writing(address) __asm__("prefetchw %0" : : "m"(*(const char *)(address)))
#else
#define tprof_prefetch_for_writing(address) __builtin_prefetch(address, 1)
#endif
#else
#define tprof_prefetch(address) (void)(address)
#define tprof_prefetch_for_writing(address) (void)(address)
#endif

/* A process may hold several copies of the library. What is declared between these binds within its own. */
#if defined(__GNUC__) && !defined(_WIN32)
#define TPROF_BEGIN_HIDDEN _Pragma("GCC visibility push(hidden)")
#define TPROF_END_HIDDEN _Pragma("GCC visibility pop")
#else
#define TPROF_BEGIN_HIDDEN
#define TPROF_END_HIDDEN
#endif

#endif
