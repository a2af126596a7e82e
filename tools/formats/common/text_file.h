/* What the readers of text formats share. They take UTF-8, and name the cause where a file is not that. */
#ifndef TOOLS_FORMATS_COMMON_TEXT_FILE_H
#define TOOLS_FORMATS_COMMON_TEXT_FILE_H

#include "tools/capture/source.h"

/* The first bytes as a string, to be recognised by their ASCII: without a byte-order mark, or the zero
 * bytes of UTF-16. */
void sniff_text(const uint8_t *bytes, size_t size, char *text, size_t room);

/* These two judge by the first LONGEST_MARK bytes. */
enum { LONGEST_MARK = 3 };
bool is_utf16(const uint8_t *bytes, size_t size);
size_t utf8_mark_size(const uint8_t *bytes, size_t size); /* 0 if there is no byte-order mark */

/* Skips a byte-order mark. Returns false, having failed the source, for UTF-16. */
bool open_text_file(source *from);

#endif
