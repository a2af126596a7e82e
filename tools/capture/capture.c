#include "capture.h"

#include <stdlib.h>

void capture_stop(capture *whole, int status)
{
    whole->is_stopped = true;
    whole->status = status > whole->status ? status : whole->status;
}

void capture_free(capture *whole)
{
    for (size_t i = 0; i < whole->thread_count; i++) {
        capture_thread *thread = whole->threads[i];
        if (thread == NULL)
            continue;
        free(thread->name);
        free(thread->open.zones);
        free(thread->before_range.zones);
        free(thread);
    }
    name_table_free(&whole->own_names);
    name_table_free(&whole->sites);
    name_table_free(&whole->process_names);
    free(whole->threads);
}
