#include "document.h"

#include "tools/base/json_memory.h"

#include <tprof/listing.h>

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_NAME = 255, LONGEST_OMISSION = 2048 };

/* In JSON a '<' stands only within a string, where it could otherwise end the page's script element. */
static void print_json(void *context, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '<')
            output_text(context, "\\u003c");
        else
            output_bytes(context, &text[i], 1);
    }
}

void document_open(document *data, uint64_t origin)
{
    *data = (document){.json = yajl_gen_alloc(&json_memory), .origin = origin};
    yajl_gen_config(data->json, yajl_gen_print_callback, print_json, &data->text);
    put_object(data, NULL);
}

void document_close(document *data)
{
    if (data->cut_name_count > 0)
        note_omission(data, "Names are cut after %d bytes, in %" PRIu64 " places.", LONGEST_NAME,
                      data->cut_name_count);
    put_list(data, "omissions");
    for (size_t at = 0; at < data->omissions.used; at += strlen(data->omissions.buffer + at) + 1)
        put_text(data, NULL, data->omissions.buffer + at);
    end_list(data);
    end_object(data);
    yajl_gen_free(data->json);
    free(data->omissions.buffer);
}

void note_omission(document *data, const char *format, ...)
{
    char sentence[LONGEST_OMISSION];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    output_bytes(&data->omissions, sentence, strlen(sentence) + 1);
}

static yajl_gen keyed(document *data, const char *key)
{
    if (key != NULL)
        yajl_gen_string(data->json, (const unsigned char *)key, strlen(key));
    return data->json;
}

void put_list(document *data, const char *key)
{
    yajl_gen_array_open(keyed(data, key));
}

void end_list(document *data)
{
    yajl_gen_array_close(data->json);
}

void put_object(document *data, const char *key)
{
    yajl_gen_map_open(keyed(data, key));
}

void end_object(document *data)
{
    yajl_gen_map_close(data->json);
}

void put_count(document *data, const char *key, uint64_t number)
{
    char digits[TPROF_MAX_DECIMAL];
    yajl_gen_number(keyed(data, key), digits, (size_t)(tprof_list_decimal(digits, number) - digits));
}

void put_real(document *data, const char *key, double number)
{
    value_text digits = format_value(VALUE_DOUBLE, (value){.as_double = number});
    if (digits.is_finite)
        yajl_gen_number(keyed(data, key), digits.text, strlen(digits.text));
    else
        yajl_gen_null(keyed(data, key));
}

void put_time(document *data, const char *key, uint64_t time)
{
    put_count(data, key, time - data->origin);
}

void put_text(document *data, const char *key, const char *text)
{
    yajl_gen_string(keyed(data, key), (const unsigned char *)text, strlen(text));
}

void put_value(document *data, const char *key, typed_value shown)
{
    put_text(data, key, format_value(shown.type, shown.number).text);
}

void put_name(document *data, const char *key, name_text name)
{
    char shown[ESCAPED_SIZE(LONGEST_NAME) + sizeof "..."];
    bool is_cut = name.size > LONGEST_NAME;
    data->cut_name_count += is_cut;
    char *end = escape(shown, name.bytes, is_cut ? LONGEST_NAME : name.size, ESCAPE_MESSAGE);
    *(char *)mempcpy(end, "...", is_cut ? 3 : 0) = '\0';
    put_text(data, key, shown);
}
