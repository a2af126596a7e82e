/* Messages and file names, made without stdio, which a signal handler may not use. */
#ifndef TPROF_TEXT_H
#define TPROF_TEXT_H

#include "../platform/platform.h"

TPROF_BEGIN_HIDDEN

/* Its `text` lasts to the end of the expression that asked for it. */
typedef struct tprof_digits {
    char text[24];
} tprof_digits;

tprof_digits tprof_decimal(uint64_t number);
tprof_digits tprof_milliseconds(uint64_t ns);

/* The second gives what strerror gave to the first, which is not for a handler. */
void tprof_learn_error_texts(void);
const char *tprof_error_text(int error);

/* Each takes its strings in a list that ends with NULL. The first returns false if it had to cut them. */
bool tprof_join_list(char *text, size_t size, const char *const *strings);
void tprof_warn_list(const char *const *strings);

#define TPROF_JOIN_INTO(array, ...) tprof_join_list(array, sizeof(array), (const char *[]){__VA_ARGS__, NULL})

/* One line on standard error. */
#define TPROF_WARN(...) tprof_warn_list((const char *[]){"tprof: ", __VA_ARGS__, "\n", NULL})

TPROF_END_HIDDEN

#endif
