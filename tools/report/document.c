#include "parts.h"

#include <tprof/listing.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_OMISSION = 2048 };

static void print_json(void *context, const char *text, size_t size)
{
    document *data = context;
    column_put_bytes(&data->text, text, size);
    data->spent += size;
}

void document_open(document *data, const name_table *names, const document *before)
{
    *data = (document){.names = names,
                       .has_name = allocate(names->count + 1, sizeof(bool)),
                       .before = before,
                       .json = yajl_gen_alloc(&json_memory)};
    if (before != NULL)
        memcpy(data->has_name, before->has_name, names->count * sizeof(bool));
    yajl_gen_config(data->json, yajl_gen_print_callback, print_json, data);
    put_object(data, NULL);
}

void document_close(document *data)
{
    put_list(data, "names");
    for (uint32_t name = 0; name < data->names->count; name++) {
        if (data->has_name[name] && (data->before == NULL || !data->before->has_name[name])) {
            name_text text = name_label(data->names, name);
            put_count(data, NULL, name);
            put_bytes(data, NULL, text.bytes, text.size);
        }
    }
    end_list(data);
    put_count(data, "cutTexts", data->cut_text_count);
    put_list(data, "omissions");
    for (size_t at = 0; at < data->omissions.used; at += strlen(data->omissions.buffer + at) + 1)
        put_text(data, NULL, data->omissions.buffer + at);
    end_list(data);
    end_object(data);
    column_finish(&data->text);
}

void document_free(document *data)
{
    yajl_gen_free(data->json);
    column_free(&data->text);
    free(data->has_name);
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

void put_counts(document *data, const uint64_t *counts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put_count(data, NULL, counts[i]);
}

void put_bytes(document *data, const char *key, const void *bytes, size_t size)
{
    shown_text shown;
    show_text(&shown, (name_text){bytes, (uint32_t)size});
    data->cut_text_count += shown.is_cut;
    yajl_gen_string(keyed(data, key), (const unsigned char *)shown.bytes, shown.size);
}

void put_text(document *data, const char *key, const char *text)
{
    put_bytes(data, key, text, strlen(text));
}

void use_name(document *data, uint32_t name)
{
    if (data->has_name[name])
        return;
    shown_text shown;
    show_text(&shown, name_label(data->names, name));
    data->spent += shown.size;
    data->has_name[name] = true;
}

void put_name(document *data, const char *key, uint32_t name)
{
    use_name(data, name);
    put_count(data, key, name);
}
