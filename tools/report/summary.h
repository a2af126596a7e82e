/* The document that sums up the whole capture, however much of its detail the page has room for. */
#ifndef TOOLS_REPORT_SUMMARY_H
#define TOOLS_REPORT_SUMMARY_H

#include "document.h"
#include "report.h"

#include "tools/capture/capture.h"

/* Opens and closes it. */
void write_summary(document *data, report *page, const capture *whole, bool is_damaged);

#endif
