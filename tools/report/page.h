/* Writes a finished report as its page. */
#ifndef TOOLS_REPORT_PAGE_H
#define TOOLS_REPORT_PAGE_H

#include "report.h"

#include "tools/capture/capture.h"

enum { LARGEST_PAGE = 5000000 };

void write_page(report *page, const capture *whole, bool is_damaged, output *out);

#endif
