/* An allocator that calls functions while it holds its lock, and holds that across a fork. */
#include <pthread.h>
#include <string.h>

void *malloc(size_t size), *calloc(size_t count, size_t size), *realloc(void *old, size_t size);
void free(void *block);

enum { HEADER = 16 };
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Alignas(HEADER) char heap[64 << 20];
static size_t used;

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void release_lock(void)
{
    pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void guard_forks(void)
{
    pthread_atfork(take_lock, release_lock, release_lock);
}

static void *carve(size_t size)
{
    char *block = heap + used;
    used += HEADER + (size + HEADER - 1) / HEADER * HEADER;
    return (char *)memcpy(block, &size, sizeof size) + HEADER;
}

void *malloc(size_t size)
{
    take_lock();
    void *block = carve(size);
    release_lock();
    return block;
}

void *calloc(size_t count, size_t size)
{
    return malloc(count * size);
}

void *realloc(void *old, size_t size)
{
    size_t old_size = 0;
    if (!old)
        return malloc(size);
    memcpy(&old_size, (char *)old - HEADER, sizeof old_size);
    return memcpy(malloc(size), old, old_size < size ? old_size : size);
}

void free(void *block)
{
    (void)block;
    take_lock();
    release_lock();
}
