#include "reader.h"

#include "chrome.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

static bool is_type_category(const char *category)
{
    return strncmp(category, CHROME_TYPE_CATEGORY, strlen(CHROME_TYPE_CATEGORY)) == 0;
}

/* A whole number that fits is an integer unless the category says otherwise. 0 means no number. */
static value_type parse_value(const char *text, const char *category, value *number)
{
    const char *type = is_type_category(category) ? category + strlen(CHROME_TYPE_CATEGORY) : "";
    char *end;
    if (strcmp(type, value_type_word(VALUE_FLOAT)) == 0) {
        float real = strtof(text, &end);
        *number = (value){0};
        memcpy(&number->float_bits, &real, sizeof real);
        if (strncmp(text, CHROME_NAN_PREFIX, strlen(CHROME_NAN_PREFIX)) == 0)
            number->float_bits = (uint32_t)strtoul(text + strlen(CHROME_NAN_PREFIX), NULL, 16);
        return end != text && *end == '\0' ? VALUE_FLOAT : 0;
    }
    bool is_negative = *text == '-';
    if (isdigit((unsigned char)text[is_negative]) && strcmp(type, value_type_word(VALUE_DOUBLE)) != 0) {
        errno = 0;
        number->as_uint = is_negative ? (uint64_t)strtoll(text, &end, 10) : strtoull(text, &end, 10);
        bool is_unsigned = number->as_uint > INT64_MAX || strcmp(type, value_type_word(VALUE_UINT)) == 0;
        if (errno == 0 && *end == '\0')
            return is_unsigned && !is_negative ? VALUE_UINT : VALUE_INT;
    }
    number->as_double = strtod(text, &end);
    return end != text && *end == '\0' ? VALUE_DOUBLE : 0;
}

static void add_value(timeline *line, name_table *names, chrome_event *event, int64_t time, value_type type,
                      value number)
{
    output *name = &event->texts[TEXT_NAME];
    bool is_total = (type == VALUE_UINT || (type == VALUE_INT && number.as_int >= 0)) &&
                    is_text(&event->texts[TEXT_CATEGORY], CHROME_OWN_CATEGORY);
    capture_event total = {0};
    if (is_total && become_total(&total, (name_text){(const uint8_t *)as_string(name), (uint32_t)name->used}))
        timeline_add(line, total.kind, time, total.kind == EVENT_DROPPED ? total.type : ANY_LABEL)->value =
            number;
    else
        timeline_add(line, ITEM_VARIABLE + type, time, intern_text(names, name))->value = number;
}

/* Each series repeats the counter's name, which must not let a small file fill the memory. */
enum { LONGEST_SERIES_PREFIX = 1024 };

size_t add_counter(timeline *line, name_table *names, chrome_event *event, int64_t time)
{
    output *name = &event->texts[TEXT_NAME];
    const char *category = as_string(&event->texts[TEXT_CATEGORY]);
    bool is_own = strcmp(category, CHROME_OWN_CATEGORY) == 0 || is_type_category(category);
    if (event->texts[TEXT_ID].used > 0 && !is_own)
        output_format(name, "[%s]", as_string(&event->texts[TEXT_ID]));
    if (event->arguments.count > 1 && name->used > LONGEST_SERIES_PREFIX) {
        count_loss("names of counters cut to 1024 bytes", 1);
        name->used = LONGEST_SERIES_PREFIX;
    }
    size_t prefix_size = name->used, added = 0;
    for (size_t i = 0; i < event->arguments.count; i++) {
        chrome_argument series = argument_at(&event->arguments, i);
        value number;
        value_type type = parse_value(series.value, category, &number);
        if (type == 0)
            continue;
        name->used = prefix_size;
        if (strcmp(series.key, CHROME_PLAIN_SERIES) != 0)
            output_format(name, ".%s", series.key);
        add_value(line, names, event, time, type, number);
        added++;
    }
    count_loss("counter values that are no numbers", event->arguments.count - added);
    return added;
}
