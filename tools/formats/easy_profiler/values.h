/* The values of an easy_profiler file: single numbers, arrays and text. */
#ifndef TOOLS_FORMATS_EASY_PROFILER_VALUES_H
#define TOOLS_FORMATS_EASY_PROFILER_VALUES_H

#include "tools/capture/source.h"

/* Adds the value in this record to `kept`. Returns what is wrong with the record, or NULL. */
const char *prof_keep_value(output *kept, const uint8_t *record, size_t size);

/* Sends a value that was kept, under the name and at the time of `variable`. Returns the bytes it takes up.
 */
size_t prof_send_value(source *from, capture_thread *thread, capture_event variable, const uint8_t *kept);

#endif
