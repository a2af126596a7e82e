#include "file.h"

#include <stdlib.h>

/* The threads form a digital search tree: each step down takes the next bit of the number. So no choice of
 * numbers makes a search longer than 32 steps. */
typedef struct known_thread {
    uint32_t number;
    uint32_t below[2]; /* places; 0, which is the root's, for none */
    bool has_rested;
    uint64_t time;
    tprof2_kept_name *name; /* cut off after its text; NULL if it has none */
} known_thread;

size_t place_of_thread(thread_table *table, uint32_t number)
{
    size_t place = 0;
    for (uint32_t bits = number; place < table->count && table->known[place].number != number; bits >>= 1) {
        uint32_t *below = &table->known[place].below[bits & 1];
        *below = *below != 0 ? *below : (uint32_t)table->count;
        place = *below;
    }
    if (place == table->count) {
        RESERVE(table->known, table->known_capacity, place + 1);
        table->known[place] = (known_thread){.number = number};
        APPEND(table->states, table->count, table->capacity, NULL);
    }
    return place;
}

uint32_t number_at(const thread_table *table, size_t place)
{
    return table->known[place].number;
}

static size_t used_size(const tprof2_kept_name *name)
{
    return offsetof(tprof2_kept_name, text) + name->size;
}

void rest_thread(thread_table *table, size_t place, uint64_t time, const tprof2_restating *restating)
{
    known_thread *thread = &table->known[place];
    thread->has_rested = true;
    thread->time = time;
    free(thread->name);
    thread->name = NULL;
    if (restating != NULL) {
        const tprof2_kept_name *name = &restating->thread_name;
        if (name->site != 0 || name->size != 0)
            thread->name = memcpy(allocate(1, used_size(name)), name, used_size(name));
        free(restating->zones);
    }
    free(table->states[place]);
    table->states[place] = NULL;
}

uint64_t resume_restating(const thread_table *table, size_t place, tprof2_restating *restating)
{
    const known_thread *thread = &table->known[place];
    if (thread->name != NULL)
        memcpy(&restating->thread_name, thread->name, used_size(thread->name));
    return thread->time;
}

bool resume_decoder(const thread_table *table, size_t place, tprof2_decoder *decoder)
{
    static const uint8_t nothing[1];
    const known_thread *thread = &table->known[place];
    /* After an empty chunk, it takes the next for a later one. */
    if (thread->has_rested)
        tprof2_enter_chunk(decoder,
                           &(tprof2_chunk){.bytes = nothing, .rest.bytes = nothing, .time = thread->time});
    return thread->has_rested;
}

void thread_table_restart(thread_table *table)
{
    for (size_t i = 0; i < table->count; i++) {
        rest_thread(table, i, 0, NULL);
        table->known[i].has_rested = false;
    }
}

void thread_table_free(thread_table *table)
{
    thread_table_restart(table);
    free(table->states);
    free(table->known);
}
