#include "common.h"

#include <inttypes.h>

enum { BYTES_PER_LINE = 8, FAULT_BYTES_SHOWN = 16, MEANING_COLUMN = 10 + 3 * BYTES_PER_LINE + 1 };

void annotate_field(annotation *page, size_t size)
{
    for (size_t done = 0; done < size;) {
        output_format(page->out, "%s%8" PRIu64 "  ", done > 0 ? "\n" : "", page->offset);
        size_t count = 0;
        for (; count < BYTES_PER_LINE && done < size; count++, done++)
            output_format(page->out, "%s%02x", count > 0 ? " " : "", page->bytes[page->offset++]);
        if (done == size)
            output_spaces(page->out, 3 * (BYTES_PER_LINE - count) + 2);
    }
}

void annotate_text(annotation *page, size_t size)
{
    if (size == 0)
        return;
    annotate_field(page, size);
    output_text(page->out, "  \"");
    output_escaped(page->out, page->bytes + page->offset - size, size, ESCAPE_NAME);
    output_text(page->out, "\"\n");
}

void annotate_rule(const annotation *page, const char *verdict, const tprof_description *rule,
                   uint64_t offset)
{
    output_spaces(page->out, MEANING_COLUMN);
    output_format(page->out, "%s: %s at byte %" PRIu64 " (%s): %s\n", verdict, rule->name, offset,
                  rule->requirement, rule->advice);
}

void annotate_fault(annotation *page, const tprof_description *rule, uint64_t offset)
{
    size_t rest = page->size - (size_t)offset;
    page->offset = offset;
    if (rest > 0) {
        annotate_field(page, rest < FAULT_BYTES_SHOWN ? rest : FAULT_BYTES_SHOWN);
        output_format(page->out, "%zu byte%s from here to the end\n", rest, plural(rest));
    }
    annotate_rule(page, "invalid", rule, offset);
}
