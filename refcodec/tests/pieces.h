/* Compares a read of the whole input by the reference alone with a read in pieces, which has the fast
 * loop too. The fuzzers use it as well. */
#ifndef TPROF_TESTS_PIECES_H
#define TPROF_TESTS_PIECES_H

#include <tprof/format.h>

typedef enum reader_kind { READ_EVENTS, READ_ZONES, READ_VARIABLES, READ_THREADS, READER_KINDS } reader_kind;

/* The pieces have these sizes in turn, over and over. At least one size is not 0. */
typedef struct piece_plan {
    const size_t *sizes;
    size_t count;
    bool ends_with_empty_piece;
} piece_plan;

/* Whether both give the same records, status and offset. Each piece is freed as soon as the reader has
 * asked for the next, so that a sanitizer sees any later use of it. */
bool reads_alike_in_pieces(reader_kind kind, const uint8_t *bytes, size_t size, piece_plan plan);

#endif
