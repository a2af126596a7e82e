#include "reader.h"

#include "tools/formats/common/common.h"

#include <stdlib.h>

/* A value is kept as the record has it from its size to its array flag, and then its data. */
enum { RECORD_DESCRIPTION = 22, RECORD_DATA = 34 };
enum { KEPT_TYPE = 2, KEPT_IS_ARRAY = 3, KEPT_DATA = 4 };
enum { TEXT_TYPE = 12 };

static const struct element {
    uint8_t size;
    uint8_t type; /* a value_type */
} elements[] = {
    {1, VALUE_UINT}, /* bool */
    {1, VALUE_INT},  /* char */
    {1, VALUE_INT},   {1, VALUE_UINT},   {2, VALUE_INT},       {2, VALUE_UINT},
    {4, VALUE_INT},   {4, VALUE_UINT},   {8, VALUE_INT},       {8, VALUE_UINT},
    {4, VALUE_FLOAT}, {8, VALUE_DOUBLE}, [TEXT_TYPE] = {1, 0},
};

const char *prof_keep_value(output *kept, const uint8_t *record, size_t size)
{
    const uint8_t *description = record + RECORD_DESCRIPTION;
    if (size < RECORD_DATA || load_number(description, 2) > size - RECORD_DATA)
        return "a value is larger than its record";
    size_t data_size = load_number(description, 2);
    unsigned type = description[KEPT_TYPE];
    if (type >= COUNT_OF(elements))
        return "a value has an unknown type";
    bool holds_many = description[KEPT_IS_ARRAY] != 0 || type == TEXT_TYPE;
    if (holds_many ? data_size % elements[type].size != 0 : data_size != elements[type].size)
        return "a value's size does not fit its type";
    output_bytes(kept, description, KEPT_DATA);
    output_bytes(kept, record + RECORD_DATA, data_size);
    return NULL;
}

static value load_element(struct element element, const uint8_t *data)
{
    uint64_t bits = load_number(data, element.size);
    if (element.type == VALUE_FLOAT)
        return (value){.float_bits = (uint32_t)bits};
    uint64_t sign = element.type == VALUE_INT ? UINT64_C(1) << (8 * element.size - 1) : 0;
    return (value){.as_uint = (bits ^ sign) - sign};
}

static void send_text(source *from, capture_thread *thread, capture_event variable, const uint8_t *text,
                      size_t size)
{
    output name = {0};
    name_text own = name_of(from->whole->names, variable.name);
    output_bytes(&name, own.bytes, own.size);
    output_text(&name, "=");
    output_bytes(&name, text, strnlen((const char *)text, size));
    source_emit(from, thread,
                &(capture_event){.time = variable.time,
                                 .kind = EVENT_MARK,
                                 .text = (const uint8_t *)name.buffer,
                                 .text_size = (uint32_t)name.used});
    free(name.buffer);
    count_loss("text values turned into marks", 1);
}

static void send_array(source *from, capture_thread *thread, capture_event variable, struct element element,
                       const uint8_t *data, size_t count)
{
    output name = {0};
    name_text own = name_of(from->whole->names, variable.name);
    output_bytes(&name, own.bytes, own.size);
    name_site site = capture_site_of(from->whole, variable.site);
    for (size_t i = 0; i < count; i++) {
        name.used = own.size;
        output_format(&name, "[%zu]", i);
        variable.value = load_element(element, data + i * element.size);
        variable.name = name_id_unpadded(from->whole->names, name.buffer, (uint32_t)name.used);
        site.name = variable.name;
        variable.site = source_site(from, site);
        source_emit(from, thread, &variable);
    }
    free(name.buffer);
    count_loss("empty arrays left out", count == 0);
}

size_t prof_send_value(source *from, capture_thread *thread, capture_event variable, const uint8_t *kept)
{
    size_t size = load_number(kept, 2);
    struct element element = elements[kept[KEPT_TYPE]];
    variable.type = element.type;
    if (kept[KEPT_TYPE] == TEXT_TYPE) {
        send_text(from, thread, variable, kept + KEPT_DATA, size);
    } else if (kept[KEPT_IS_ARRAY] != 0) {
        send_array(from, thread, variable, element, kept + KEPT_DATA, size / element.size);
    } else {
        variable.value = load_element(element, kept + KEPT_DATA);
        source_emit(from, thread, &variable);
    }
    return KEPT_DATA + size;
}
