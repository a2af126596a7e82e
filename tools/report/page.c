/* Puts the page together from its parts in page/, the summary and the detail. */

#include "parts.h"

#define PART(file) ".incbin \"tools/report/page/" file "\"\n"
#define LITERAL(text) ".ascii \"" text "\"\n"

/* clang-format off */
__asm__(".pushsection .rodata\n"
        ".globl report_before_data, report_after_data\n"
        "report_before_data:\n"
        PART("head.html") LITERAL("<style>") PART("style.css") LITERAL("</style>") PART("body.html")
        ".byte 0\n"
        "report_after_data:\n"
        LITERAL("<script>")
        PART("text.js") PART("elements.js") PART("focus.js") PART("canvas.js")
        PART("columns.js") PART("rows.js") PART("values.js") PART("events.js") PART("frames.js")
        PART("capture.js") PART("view.js")
        PART("frame_chart.js") PART("findings.js") PART("frame_panel.js") PART("verdict.js")
        PART("frame_values.js") PART("time_plot.js") PART("cost_plots.js") PART("calls.js") PART("name_panel.js")
        PART("timeline_layout.js") PART("timeline_drawing.js") PART("timeline_cursor.js") PART("timeline.js")
        PART("variables.js") PART("statistics.js") PART("tree.js") PART("threads.js") PART("search.js")
        PART("main.js")
        LITERAL("</script>")
        ".byte 10, 0\n"
        ".popsection\n");
/* clang-format on */

extern const char report_before_data[], report_after_data[];

void write_page(report *page, const capture *whole, bool is_damaged, output *out)
{
    enum { COLUMN_ELEMENTS_SIZE = 1000 };
    size_t text_room =
        LARGEST_PAGE - COLUMN_ELEMENTS_SIZE - strlen(report_before_data) - strlen(report_after_data);
    document summary;
    write_summary(&summary, page, whole, is_damaged);
    output_text(out, report_before_data);
    column_print(&summary.text, "summary", out);
    print_detail(page, whole, &summary, text_room / 4 * 3 - summary.text.packed_size, out);
    output_text(out, report_after_data);
    document_free(&summary);
}
