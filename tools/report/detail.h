/* The events and the frames: all of them if there is room, or else as much as fits. */
#ifndef TOOLS_REPORT_DETAIL_H
#define TOOLS_REPORT_DETAIL_H

#include "document.h"
#include "report.h"

#include "tools/capture/capture.h"

/* Prints columns whose packed sizes come to at most `room`. */
void print_detail(report *page, const capture *whole, const document *summary, uint64_t room, output *out);

#endif
