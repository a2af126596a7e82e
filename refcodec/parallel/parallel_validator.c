#include "../read/stretch.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_VALIDATION_THREADS = 64,
    LEAST_BLOCKS_PER_THREAD = 4, /* pays for starting it */
    BLOCKS_PER_ROUND = 1024      /* bounds the memory, and the work wasted beyond a fault */
};

typedef struct validation_round {
    const uint8_t *begin, *end;
    tprof_internal_block *blocks;
    size_t block_size, block_count;
    atomic_size_t next_block;
} validation_round;

/* Neighbours make the same guess, so that one's end is the other's start. */
static const uint8_t *start_of_block(const validation_round *round, size_t index)
{
    if (index == 0)
        return round->begin;
    return tprof_internal_guess_start(round->begin + index * round->block_size, round->end);
}

static void *read_blocks_of_round(void *argument)
{
    validation_round *round = (validation_round *)argument;
    for (size_t i; (i = atomic_fetch_add(&round->next_block, 1)) < round->block_count;)
        tprof_internal_read_block(start_of_block(round, i), start_of_block(round, i + 1), round->end,
                                  &round->blocks[i]);
    return NULL;
}

/* A thread that cannot be started leaves its share to the others. */
static tprof_status validate_round(tprof_validator *validator, validation_round *round, size_t threads)
{
    pthread_t helpers[MOST_VALIDATION_THREADS];
    size_t started = 0;
    while (started + 1 < threads && (started + 2) * LEAST_BLOCKS_PER_THREAD <= round->block_count &&
           pthread_create(&helpers[started], NULL, read_blocks_of_round, round) == 0)
        started++;
    read_blocks_of_round(round);
    while (started > 0)
        pthread_join(helpers[--started], NULL);

    tprof_status status = TPROF_OK;
    for (size_t i = 0; i < round->block_count && status == TPROF_OK; i++)
        status = tprof_internal_join_block(validator, &round->blocks[i]);
    return status;
}

static size_t blocks_for_next_round(const tprof_decoder *decoder, size_t block_size)
{
    size_t count = decoder->left / block_size;
    if (count < 2 * LEAST_BLOCKS_PER_THREAD)
        return 0;
    return count < BLOCKS_PER_ROUND ? count : BLOCKS_PER_ROUND;
}

tprof_status tprof_internal_validate_in_blocks(tprof_validator *validator, unsigned threads,
                                               size_t block_size)
{
    const tprof_decoder *decoder = &validator->decoder;
    size_t most_blocks = blocks_for_next_round(decoder, block_size);
    if (most_blocks == 0)
        return tprof_validate(validator);
    size_t usable = threads > 0 ? threads : (size_t)sysconf(_SC_NPROCESSORS_ONLN);
    if (usable > MOST_VALIDATION_THREADS)
        usable = MOST_VALIDATION_THREADS;

    tprof_internal_block *blocks = (tprof_internal_block *)malloc(most_blocks * sizeof *blocks);
    tprof_status status = TPROF_OK;
    while (blocks != NULL && status == TPROF_OK && blocks_for_next_round(decoder, block_size) > 0) {
        validation_round round = {decoder->at,
                                  decoder->at + decoder->left,
                                  blocks,
                                  block_size,
                                  blocks_for_next_round(decoder, block_size),
                                  0};
        status = validate_round(validator, &round, usable);
    }
    free(blocks);
    return tprof_validate(validator);
}

tprof_status tprof_validate_in_parallel(tprof_validator *validator, unsigned threads)
{
    return tprof_internal_validate_in_blocks(validator, threads, TPROF_INTERNAL_BLOCK_SIZE);
}
