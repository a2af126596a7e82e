/* The layout of an explanation: offsets and bytes on the left, and their meaning on the right. */
#ifndef TOOLS_FORMATS_COMMON_ANNOTATION_H
#define TOOLS_FORMATS_COMMON_ANNOTATION_H

#include "tools/base/output.h"

typedef struct annotation {
    output *out;
    const uint8_t *bytes; /* the whole input */
    size_t size;
    uint64_t offset; /* of the next field */
} annotation;

/* Prints the next `size` bytes, and leaves the last line open for their meaning. */
void annotate_field(annotation *page, size_t size);

/* Prints the next `size` bytes, if any, beside the text that they are. */
void annotate_text(annotation *page, size_t size);

void annotate_rule(const annotation *page, const char *verdict, const tprof_description *rule,
                   uint64_t offset);

/* Prints the first bytes from the fault on, and the rule. */
void annotate_fault(annotation *page, const tprof_description *rule, uint64_t offset);

#endif
