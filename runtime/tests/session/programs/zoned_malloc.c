/* A program whose allocator has zones, and so is the first to record. */
#include <pthread.h>
#include <stdlib.h>
#include <tprof/tprof.h>

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
/* NOLINTEND(bugprone-reserved-identifier) */

void *malloc(size_t size)
{
    TPROF_ZONE(tprof_thread(), size == 12345 ? "asked for" : "malloc");
    return __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    TPROF_ZONE(tprof_thread(), "calloc");
    return __libc_calloc(nmemb, size);
}

static void *allocate_often(void *unused)
{
    for (int i = 0; i < 1000; i++) {
        void *volatile memory = malloc(12345);
        free(memory);
    }
    return unused;
}

int main(void)
{
    pthread_t thread;
    allocate_often(NULL);
    return pthread_create(&thread, NULL, allocate_often, NULL) != 0 || pthread_join(thread, NULL) != 0 ||
           tprof_session_stop().lost_events != 0;
}
