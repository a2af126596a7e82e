#include "common.h"

bool is_utf16(const uint8_t *bytes, size_t size)
{
    return starts_with(bytes, size, "\xff\xfe") || starts_with(bytes, size, "\xfe\xff");
}

size_t utf8_mark_size(const uint8_t *bytes, size_t size)
{
    return starts_with(bytes, size, "\xef\xbb\xbf") ? LONGEST_MARK : 0;
}

void sniff_text(const uint8_t *bytes, size_t size, char *text, size_t room)
{
    bool is_wide = is_utf16(bytes, size);
    size_t used = 0;
    size_t mark_size = is_wide ? 2 : utf8_mark_size(bytes, size);
    for (size_t i = mark_size; i < size && used + 1 < room; i++)
        if (bytes[i] != 0 || !is_wide)
            text[used++] = (char)(bytes[i] != 0 ? bytes[i] : '\x7f');
    text[used] = '\0';
}

bool open_text_file(source *from)
{
    input *in = from->in;
    input_need(in, LONGEST_MARK);
    if (is_utf16(in->bytes, in->size))
        source_fault(from, 0, "the file is UTF-16; save it as UTF-8");
    else
        input_skip(in, utf8_mark_size(in->bytes, in->size));
    return !from->has_failed;
}
