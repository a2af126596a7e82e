#include "results.h"

/* Only text leaves a lone thread's number out: a script gets the same fields from any capture. */
static bool shows_thread(const record_list *list, const capture *whole)
{
    return whole->has_many_threads || list->format != FORMAT_TEXT;
}

static void begin_rows(record_list *list, const capture *whole)
{
    size_t skipped = !shows_thread(list, whole);
    table_begin(&list->rows, standard_output(), list->format, list->columns + skipped,
                list->column_count - skipped);
}

table *begin_record(record_list *list, const capture *whole, const capture_thread *thread)
{
    if (list->rows.out == NULL)
        begin_rows(list, whole);
    if (shows_thread(list, whole))
        table_count(&list->rows, thread->index);
    return &list->rows;
}

void list_hex_name(output *out, name_text name)
{
    char *at = output_reserve(out, 2 * (size_t)name.size);
    for (uint32_t i = 0; i < name.size; i++) {
        *at++ = "0123456789abcdef"[name.bytes[i] >> 4];
        *at++ = "0123456789abcdef"[name.bytes[i] & 15];
    }
    output_commit(out, at);
}

int list_records(record_list *list, capture *whole)
{
    int status = capture_read(whole);
    if (list->rows.out == NULL && list->format < FORMAT_LISTING && status == EXIT_FINE)
        begin_rows(list, whole);
    return status;
}
