/* The little of Criterion that the core library's tests use, since Debian's cross compilers come without
 * it. Each test runs before main, in a process of its own where there are any. */
#ifndef TPROF_ASSURANCE_CRITERION_H
#define TPROF_ASSURANCE_CRITERION_H

#include <stdbool.h>
#include <string.h>

void run_test(const char *name, void (*test)(void));
_Noreturn void fail_test(const char *file, int line);

#define Test(suite, name)                                                                                    \
    static void suite##_##name(void);                                                                        \
    __attribute__((constructor)) static void run_##suite##_##name(void)                                      \
    {                                                                                                        \
        run_test(#suite "::" #name, suite##_##name);                                                         \
    }                                                                                                        \
    static void suite##_##name(void)

#define cr_assert_fail(...) fail_test(__FILE__, __LINE__)
#define cr_assert(condition, ...) ((condition) ? (void)0 : cr_assert_fail())
#define cr_assert_not(condition, ...) cr_assert(!(condition))
#define cr_assert_null(pointer, ...) cr_assert((pointer) == NULL)
#define cr_assert_not_null(pointer, ...) cr_assert((pointer) != NULL)
#define cr_assert_eq(left, right, ...) cr_assert((left) == (right))
#define cr_assert_neq(left, right, ...) cr_assert((left) != (right))
#define cr_assert_lt(left, right, ...) cr_assert((left) < (right))
#define cr_assert_leq(left, right, ...) cr_assert((left) <= (right))
#define cr_assert_gt(left, right, ...) cr_assert((left) > (right))
#define cr_assert_geq(left, right, ...) cr_assert((left) >= (right))
#define cr_assert_str_eq(left, right, ...) cr_assert(strcmp(left, right) == 0)
#define cr_assert_str_neq(left, right, ...) cr_assert(strcmp(left, right) != 0)
#define cr_assert_arr_eq(left, right, size, ...) cr_assert(memcmp(left, right, size) == 0)

#endif
