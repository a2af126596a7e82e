#include "memory.h"
#include "output.h"

#include <csv.h>
#include <stdlib.h>
#include <yajl/yajl_gen.h>

/* The text follows an apostrophe, and a NUL ends it. It lasts until the next call. */
static const char *as_text(const void *bytes, size_t *size, escape_rule rule)
{
    static output text;
    text.used = 0;
    output_text(&text, "'");
    output_escaped(&text, bytes, *size, rule);
    *output_reserve(&text, 1) = '\0';
    *size = text.used - 1;
    return text.buffer + 1;
}

static void print_json(void *context, const char *text, size_t size)
{
    output_bytes(*(output **)context, text, size);
}

void output_json_string(output *out, const void *bytes, size_t size)
{
    if (is_plain_text(bytes, size)) {
        output_text(out, "\"");
        output_bytes(out, bytes, size);
        output_text(out, "\"");
        return;
    }
    static yajl_gen generator;
    static output *target;
    if (generator == NULL) {
        generator = yajl_gen_alloc(&json_memory);
        yajl_gen_config(generator, yajl_gen_print_callback, print_json, &target);
    }
    target = out;
    const char *text = as_text(bytes, &size, ESCAPE_INVALID);
    yajl_gen_string(generator, (const unsigned char *)text, size);
    yajl_gen_reset(generator, NULL);
}

static bool spreadsheet_would_interpret(const char *text)
{
    if (*text == '\t' || *text == '\r')
        return true;
    text += strspn(text, " \t\r\n");
    if (*text != '\0' && strchr("=+-@", *text) != NULL)
        return true;
    return text[strspn(text, "0123456789.,:/-+eE% ")] == '\0' && strpbrk(text, "0123456789") != NULL;
}

void output_csv_string(output *out, const void *bytes, size_t size)
{
    const char *text = as_text(bytes, &size, ESCAPE_CELL);
    size_t guard = spreadsheet_would_interpret(text);
    size_t room = 2 * (size + guard) + 2;
    char *at = output_reserve(out, room);
    output_commit(out, at + csv_write(at, room, text - guard, size + guard));
}

static void *json_allocate(void *context, size_t size)
{
    (void)context;
    return allocated(malloc(size));
}

static void *json_resize(void *context, void *memory, size_t size)
{
    (void)context;
    return allocated(realloc(memory, size));
}

static void json_free(void *context, void *memory)
{
    (void)context;
    free(memory);
}

yajl_alloc_funcs json_memory = {json_allocate, json_resize, json_free, NULL};
