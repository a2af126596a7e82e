#include "spell.h"

#include <stdlib.h>
#include <string.h>

spelled spell(const char *text)
{
    spelled out = {.size = 0};
    while (*(text += strspn(text, " ")) != '\0') {
        if (*text == '\'') {
            for (text++; *text != '\''; text++)
                out.bytes[out.size++] = (uint8_t)*text;
            text++;
            continue;
        }
        char *end = NULL;
        int byte = (int)strtol(text, &end, 16);
        size_t count = *end == '*' ? strtoul(end + 1, &end, 10) : 1;
        cr_assert(end > text && out.size + count <= sizeof out.bytes, "cannot spell %s", text);
        memset(out.bytes + out.size, byte, count);
        out.size += count;
        text = end;
    }
    return out;
}

char *transcript_end(transcript *lines)
{
    cr_assert_leq(lines->size + TPROF_MAX_LINE, sizeof lines->text);
    return lines->text + lines->size;
}

void transcript_add(transcript *lines, const char *end)
{
    for (char *at = lines->text + lines->size; at < end; at++)
        if (*at == '\t' || *at == '\n')
            *at = *at == '\t' ? ' ' : '|';
    lines->size = (size_t)(end - lines->text);
    lines->text[lines->size] = '\0';
}

void expect_status(tprof_status got, tprof_status expected, const char *about)
{
    if (got != expected)
        cr_assert_fail("%s: %s, not %s", about, tprof_describe_status(got)->name,
                       tprof_describe_status(expected)->name);
}

void expect_bytes(const uint8_t *bytes, size_t size, const char *spelling)
{
    spelled expected = spell(spelling);
    cr_assert(size == expected.size && memcmp(bytes, expected.bytes, size) == 0, "not %s", spelling);
}
