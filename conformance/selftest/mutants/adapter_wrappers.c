/* The reference adapter hands the decoder its whole input, and the encoder names that lie inside lines.
 * The linker's --wrap sends it through here, so that each vector is also read as a pipe might give it,
 * and a read beyond a name shows. With TERSE in the environment it also says the least that the annex allows.
 */
#include "conformance/adapters/modes.h"
#include "refcodec/tests/pieces.h"

#include <stdlib.h>
#include <string.h>
#include <tprof/listing.h>

mode_result run_whole(adapter_mode mode, const uint8_t *input, size_t size,
                      FILE *out) __asm__("__real_run_mode");
mode_result run_in_pieces_too(adapter_mode mode, const uint8_t *input, size_t size,
                              FILE *out) __asm__("__wrap_run_mode");

mode_result run_in_pieces_too(adapter_mode mode, const uint8_t *input, size_t size, FILE *out)
{
    static const reader_kind readers[MODE_COUNT] = {[MODE_EVENTS] = READ_EVENTS,
                                                    [MODE_ZONES] = READ_ZONES,
                                                    [MODE_VARS] = READ_VARIABLES,
                                                    [MODE_THREADS] = READ_THREADS};
    static const size_t sizes[] = {1, 1000, 2, 1000, 0, 3};
    const piece_plan plans[] = {{sizes, 6, false}, {sizes + 2, 4, false}, {sizes, 1, true}};
    bool reads = mode == MODE_EVENTS || readers[mode] != READ_EVENTS;
    size_t plan_count = !reads ? 0 : size < 1024 ? 3 : 1;
    for (size_t i = 0; i < plan_count; i++)
        if (!reads_alike_in_pieces(readers[mode], input, size, plans[i]))
            abort();
    mode_result result = run_whole(mode, input, size, out);
    if (result.status == TPROF_DONE || getenv("TERSE") == NULL)
        return result;
    rewind(out);                           /* of a reply, which is gathered in memory */
    return (mode_result){TPROF_MISUSE, 0}; /* for which there is no error line */
}

tprof_status write_event(tprof_event_writer *writer,
                         const tprof_event *event) __asm__("__real_tprof_write_event");
tprof_status write_copy(tprof_event_writer *writer,
                        const tprof_event *event) __asm__("__wrap_tprof_write_event");

tprof_status write_copy(tprof_event_writer *writer, const tprof_event *event)
{
    tprof_event copy = *event;
    uint8_t *name = event->text_size > 0 ? malloc(event->text_size) : NULL;
    if (name != NULL)
        copy.text = memcpy(name, event->text, event->text_size);
    tprof_status status = write_event(writer, &copy);
    free(name);
    return status;
}
