#include "text_file.h"

#define UTF8_MARK "\xef\xbb\xbf"

static bool is_utf16(const uint8_t *bytes, size_t size)
{
    return starts_with(bytes, size, "\xff\xfe") || starts_with(bytes, size, "\xfe\xff");
}

bool is_gzip(const uint8_t *bytes, size_t size)
{
    return starts_with(bytes, size, "\x1f\x8b\x08");
}

void sniff_text(const uint8_t *bytes, size_t size, char *text, size_t room)
{
    bool is_wide = is_utf16(bytes, size);
    size_t used = 0;
    for (size_t i = is_wide                               ? 2
                    : starts_with(bytes, size, UTF8_MARK) ? 3
                                                          : 0;
         i < size && used + 1 < room; i++)
        if (bytes[i] != 0 || !is_wide)
            text[used++] = (char)(bytes[i] != 0 ? bytes[i] : '\x7f');
    text[used] = '\0';
}

bool open_text_file(source *from)
{
    input *in = from->in;
    input_need(in, strlen(UTF8_MARK));
    if (is_utf16(in->bytes, in->size))
        source_fault(from, 0, "the file is UTF-16; save it as UTF-8");
    else if (is_gzip(in->bytes, in->size))
        source_fault(from, 0, "the file is compressed with gzip; unpack it, or pipe it from zcat");
    else if (starts_with(in->bytes, in->size, UTF8_MARK))
        input_skip(in, strlen(UTF8_MARK));
    return !from->has_failed;
}
