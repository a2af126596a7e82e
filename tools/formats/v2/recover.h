/* Saves the chunks of a damaged version 2 file whose checksums hold, as a valid file.
 *
 * Where a thread has lost a chunk, the next one's restating says which zones are still open. The others end
 * at the last good event, and those that began in what was lost get their true starts. */
#ifndef TOOLS_FORMATS_V2_RECOVER_H
#define TOOLS_FORMATS_V2_RECOVER_H

#include "tools/base/input.h"
#include "tools/base/output.h"

typedef struct recovered2 {
    uint64_t event_count, range_count; /* saved; lost */
    bool has_more;                     /* another recording follows in the input, which stands at it */
} recovered2;

/* Saves one recording, and reports each range that is lost. */
recovered2 recover_version2(input *in, output *out);

/* Whether a chunk whose checksum holds starts in the first few megabytes. It leaves the input at its start.
 */
bool holds_version2_chunk(input *in);

#endif
