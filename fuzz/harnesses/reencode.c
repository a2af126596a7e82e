/* Decoding and then encoding gives the same bytes if, and only if, the classifier calls them canonical.
 *
 * Seeds: vectors/golden .tprof
 */
#include "fuzz/support/subject.h"

#include <stdlib.h>
#include <string.h>
#include <tprof/listing.h>
#include <tprof/reference.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    subject input = make_subject(generate_stream, data, size);
    uint8_t *written = exact_copy(input.bytes, input.size);
    tprof_decoder decoder;
    tprof_classifier classifier;
    tprof_event_writer writer;
    tprof_decoder_init(&decoder);
    tprof_decoder_feed(&decoder, input.bytes, input.size, TPROF_LAST_PIECE);
    tprof_classifier_init(&classifier);
    tprof_event_writer_init(&writer, memset(written, 0x1f, input.size), input.size);

    size_t findings = 0;
    tprof_finding found[TPROF_FINDING_KINDS];
    for (tprof_event event; tprof_decode(&decoder, &event) == TPROF_OK;) {
        findings += tprof_classify_event(&classifier, &event, found);
        REQUIRE(tprof_write_event(&writer, &event) != TPROF_FULL); /* no encoding is shorter than ours */
    }
    findings += tprof_classify_end(&classifier, found);

    bool is_reproduced = tprof_event_writer_finish(&writer) == TPROF_OK &&
                         same_bytes(written, writer.encoder.used, input.bytes, (size_t)decoder.offset);
    REQUIRE(is_reproduced == (findings == 0));
    free(written);
    free(input.bytes);
    return 0;
}
