/* A zone's name, from a function's signature as GCC, Clang or MSVC spell it. */
#ifndef TPROF_FUNCTION_NAME_H
#define TPROF_FUNCTION_NAME_H

#include <tprof/format.h>
#include <tprof/internal/compiler.h>

TPROF_BEGIN_HIDDEN

/* Turns `int ns::List<T>::size() const [with T = int]` into `ns::List::size`, in place and with no
 * terminator. Returns its size. A text that is no signature stays as it is. */
size_t tprof_trim_signature(char *signature);

TPROF_END_HIDDEN

#endif
