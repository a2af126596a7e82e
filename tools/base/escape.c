#include "output.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <utf8proc.h>

static bool reorders_line(int32_t character)
{
    int class = utf8proc_get_property(character)->bidi_class;
    return class == UTF8PROC_BIDI_CLASS_LRE || class == UTF8PROC_BIDI_CLASS_LRO ||
           class == UTF8PROC_BIDI_CLASS_RLE || class == UTF8PROC_BIDI_CLASS_RLO ||
           class == UTF8PROC_BIDI_CLASS_PDF || class >= UTF8PROC_BIDI_CLASS_LRI;
}

static bool may_pass(int32_t character, escape_rule rule)
{
    if (rule == ESCAPE_INVALID)
        return true;
    utf8proc_category_t category = utf8proc_category(character);
    if (rule == ESCAPE_CELL)
        return category != UTF8PROC_CATEGORY_CC || character == '\t' || character == '\n' ||
               character == '\r';
    return category != UTF8PROC_CATEGORY_CC && category != UTF8PROC_CATEGORY_ZL &&
           category != UTF8PROC_CATEGORY_ZP && !reorders_line(character);
}

static bool is_printable_ascii(uint8_t byte)
{
    return byte >= ' ' && byte <= '~';
}

bool is_plain_text(const void *bytes, size_t size)
{
    const uint8_t *text = bytes;
    for (size_t i = 0; i < size; i++)
        if (!is_printable_ascii(text[i]) || text[i] == '\\' || text[i] == '"')
            return false;
    return true;
}

char *escape(char *at, const void *bytes, size_t size, escape_rule rule)
{
    static const char digits[] = "0123456789abcdef";
    if (size > 0 && is_plain_text(bytes, size))
        return mempcpy(at, bytes, size);
    const uint8_t *next = bytes;
    for (const uint8_t *end = next + size; next < end;) {
        if (is_printable_ascii(*next)) {
            if (*next == '\\' && rule == ESCAPE_NAME)
                *at++ = '\\';
            *at++ = (char)*next++;
            continue;
        }
        int32_t character;
        utf8proc_ssize_t length = utf8proc_iterate(next, end - next, &character);
        if (length > 0 && may_pass(character, rule)) {
            at = mempcpy(at, next, (size_t)length);
            next += length;
        } else {
            at = mempcpy(at, (char[]){'\\', 'x', digits[*next >> 4], digits[*next & 15]}, 4);
            next++;
        }
    }
    return at;
}

size_t text_width(const char *text, size_t size)
{
    size_t width = 0;
    const uint8_t *next = (const uint8_t *)text;
    for (const uint8_t *end = next + size; next < end;) {
        int32_t character = *next;
        bool is_ascii = is_printable_ascii(*next);
        next += is_ascii ? 1 : utf8proc_iterate(next, end - next, &character);
        width += is_ascii ? 1 : (size_t)utf8proc_charwidth(character);
    }
    return width;
}
