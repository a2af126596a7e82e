/* Version 2 in the command. source.c reads it into a capture, and skips the chunks that a time range does not
 * need. export.c writes it. The rest work on the file as it is stored, through file.h. */
#ifndef TOOLS_FORMATS_V2_V2_H
#define TOOLS_FORMATS_V2_V2_H

#include "file.h"
#include "tools/formats/common/common.h"

#include <tprof/decoder2.h>

extern const input_format version2_format;
extern const export_format version2_export;

/* stream.c: file.h on the command's inputs and outputs. */

/* Reads the next chunk, and skips it in the input, where its bytes stay until the next read. */
tprof_status read_next_chunk(input *in, tprof2_file *file, tprof2_chunk *chunk);

/* As walk_bytes. */
bool walk_input(file_walk *walk, input *in, tprof2_chunk *chunk);

/* Says what is wrong, if anything, and returns the exit status. */
int report_version2_end(const char *name, const tprof2_file *file);

file_writer writer_to(output *out);

/* For an event that is known to be good. */
void write_good_event(file_writer *writer, tprof2_encoder *thread, const tprof2_event *event);

/* Between a version 2 file's thread numbers, which may be any, and a capture's indexes, which are small. */

/* A thread with a greater number, such as the system's ID for it, takes the next free index. */
enum { MOST_KEPT_NUMBER = 8191 };

/* A zeroed one is empty. */
typedef struct thread_indexes {
    uint32_t count;
    bool is_taken[MOST_KEPT_NUMBER + 1];
} thread_indexes;

/* Call once for each thread, in the order of their first chunks. */
static inline uint32_t take_index(thread_indexes *indexes, uint32_t number)
{
    uint32_t index = number <= MOST_KEPT_NUMBER && !indexes->is_taken[number] ? number : indexes->count;
    if (index <= MOST_KEPT_NUMBER)
        indexes->is_taken[index] = true;
    indexes->count = index < indexes->count ? indexes->count : index + 1;
    return index;
}

/* Adds the number to a set, and returns whether it is new there. */
static inline bool take_number(name_table *numbers, uint32_t number)
{
    size_t known = numbers->count;
    return name_id_unpadded(numbers, &number, sizeof number) == known;
}

/* explain.c: a version 2 file's bytes beside their meaning, field by field. */

/* Chooses the events to show. The opening of a chunk comes as a NULL event. */
typedef bool event_filter(const void *context, uint32_t thread, uint64_t offset, const tprof2_event *event);

/* With `shows` NULL it shows all. A fault is always shown. Returns how the input ended. */
tprof2_file explain_version2(output *out, const uint8_t *bytes, size_t size, event_filter *shows,
                             const void *context);

/* listing.c: version 2's listing, of any capture. */

/* Prints it to standard output, and returns the exit status. */
int print_listing2(const capture_options *options);

/* recover.c: saves the chunks of a damaged version 2 file whose checksums hold, as a valid file.
 *
 * Where a thread has lost a chunk, the next one's restating says which zones are still open. The others end
 * at the last good event, and those that began in what was lost get their true starts. */

typedef struct recovered2 {
    uint64_t event_count, range_count; /* saved; lost */
    bool has_more;                     /* another recording follows in the input, which stands at it */
} recovered2;

/* Saves one recording, and reports each range that is lost. */
recovered2 recover_version2(input *in, output *out);

/* Whether a chunk whose checksum holds starts in the first few megabytes. The input stays at its start. */
bool holds_version2_chunk(input *in);

#endif
