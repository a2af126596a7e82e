/* Puts the page together from its parts in page/ and the document. */
#include "document.h"

#include "tools/base/loss.h"

#include <stdlib.h>

#define PART(file) ".incbin \"tools/report/page/" file "\"\n"
#define LITERAL(text) ".ascii \"" text "\"\n"

/* clang-format off */
__asm__(".pushsection .rodata\n"
        ".globl report_before_data, report_after_data\n"
        "report_before_data:\n"
        PART("head.html") LITERAL("<style>") PART("style.css") LITERAL("</style>") PART("body.html")
        LITERAL("<script id='data' type='application/json'>")
        ".byte 0\n"
        "report_after_data:\n"
        LITERAL("</script><script>")
        PART("common.js") PART("frame_chart.js") PART("timeline.js") PART("tables.js") PART("variables.js")
        PART("main.js")
        LITERAL("</script>")
        ".byte 10, 0\n"
        ".popsection\n");
/* clang-format on */

extern const char report_before_data[], report_after_data[];

static void put_files(document *data, const capture_options *options)
{
    size_t budget = budget_of(data, FILES_BUDGET);
    put_count(data, "fileCount", options->file_count);
    put_list(data, "files");
    /* The page gets passed around, so it names no folder of the machine that made it. */
    for (size_t i = 0; i < options->file_count && within(data, budget); i++) {
        const char *name =
            strcmp(options->files[i], "-") == 0 ? "standard input" : basename(options->files[i]);
        put_name(data, NULL, (name_text){(const uint8_t *)name, (uint32_t)strlen(name)});
    }
    end_list(data);
}

static void note_input_omissions(document *data, const capture_options *options, bool is_damaged)
{
    if (is_damaged)
        note_omission(data,
                      "The input is damaged, and this is its intact part. tprof validate names the fault.");
    if (options->thread != ALL_THREADS)
        note_omission(data, "Only thread %ld was asked for.", options->thread);
    if (options->start > 0 || options->end != NO_END)
        note_omission(data, "Only a range of time was asked for, and zones are clipped to it.");
    char *losses = describe_losses();
    if (losses != NULL)
        note_omission(data, "Not carried over from the input: %s.", losses);
    free(losses);
}

void report_write(report *page, const capture *whole, bool is_damaged, output *out)
{
    document data;
    document_open(&data, page->first_time < page->last_time ? page->first_time : page->last_time);
    note_input_omissions(&data, whole->options, is_damaged);
    put_files(&data, whole->options);
    put_count(&data, "isDamaged", is_damaged);
    put_count(&data, "origin", data.origin);
    put_time(&data, "length", page->last_time);
    put_threads(&data, page, whole);
    put_frames(&data, page);
    put_statistics(&data, &page->stats);
    put_tree(&data, &page->tree);
    put_variables(&data, page);
    document_close(&data);

    output_text(out, report_before_data);
    output_bytes(out, data.text.buffer, data.text.used);
    output_text(out, report_after_data);
    free(data.text.buffer);
}
