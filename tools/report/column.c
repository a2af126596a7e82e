#include "column.h"

#include "tools/base/memory.h"
#include "tools/base/scratch.h"

#include <libdeflate.h>
#include <pthread.h>
#include <resolv.h>
#include <stdlib.h>
#include <unistd.h>

/* The fastest level. The next takes half as long again, and saves little. */
enum { GZIP_LEVEL = 1, MOST_PACKED = COLUMN_PIECE_SIZE + 1024, MOST_IN_MEMORY = 4 << 20 };

typedef struct piece {
    pthread_t packer;
    bool has_packer;
    size_t size, packed_size;
    uint8_t bytes[COLUMN_PIECE_SIZE];
    uint8_t packed[MOST_PACKED];
} piece;

static piece *new_piece(void)
{
    return allocate(1, sizeof(piece));
}

static void *pack(void *full)
{
    piece *part = full;
    struct libdeflate_compressor *compressor = allocated(libdeflate_alloc_compressor(GZIP_LEVEL));
    part->packed_size =
        libdeflate_gzip_compress(compressor, part->bytes, part->size, part->packed, MOST_PACKED);
    libdeflate_free_compressor(compressor);
    return NULL;
}

/* Stores the piece that was handed over last, and packs it first if no thread has. */
static void store_piece(column *numbers)
{
    piece *part = numbers->packing;
    if (part == NULL || part->size == 0)
        return;
    if (part->has_packer)
        pthread_join(part->packer, NULL);
    else
        pack(part);
    if (numbers->packed_size > MOST_IN_MEMORY && numbers->pieces.name == NULL) {
        numbers->pieces.descriptor = create_scratch_file();
        numbers->pieces.name = "a scratch file";
    }
    output_bytes(&numbers->pieces, &part->packed_size, sizeof part->packed_size);
    output_bytes(&numbers->pieces, part->packed, part->packed_size);
    numbers->size += part->size;
    numbers->packed_size += sizeof part->packed_size + part->packed_size;
}

static void hand_over_piece(column *numbers)
{
    store_piece(numbers);
    piece *full = numbers->filling;
    numbers->filling = numbers->packing;
    numbers->packing = full;
    if (full != NULL) {
        full->size = (size_t)(numbers->next - full->bytes);
        full->has_packer = false;
    }
}

void column_start_piece(column *numbers)
{
    hand_over_piece(numbers);
    piece *full = numbers->packing;
    if (full != NULL)
        full->has_packer = pthread_create(&full->packer, NULL, pack, full) == 0;
    if (numbers->filling == NULL)
        numbers->filling = new_piece();
    numbers->next = numbers->filling->bytes;
    numbers->end = numbers->next + COLUMN_PIECE_SIZE;
}

void column_put_bytes(column *numbers, const void *bytes, size_t size)
{
    column_commit(numbers, mempcpy(column_reserve(numbers, size), bytes, size));
}

void column_finish(column *numbers)
{
    hand_over_piece(numbers);
    store_piece(numbers);
    if (numbers->pieces.name != NULL)
        output_flush(&numbers->pieces);
    free(numbers->filling);
    free(numbers->packing);
    numbers->filling = numbers->packing = NULL;
}

static void load(column_reader *reader, void *into, size_t size)
{
    const output *pieces = &reader->source->pieces;
    if (pieces->name == NULL)
        memcpy(into, pieces->buffer + reader->offset, size);
    else if (pread(pieces->descriptor, into, size, (off_t)reader->offset) != (ssize_t)size)
        die_with_cause("%s: cannot read", pieces->name);
    reader->offset += size;
}

static piece *load_piece(column_reader *reader)
{
    if (reader->piece == NULL)
        reader->piece = new_piece();
    load(reader, &reader->piece->packed_size, sizeof reader->piece->packed_size);
    load(reader, reader->piece->packed, reader->piece->packed_size);
    return reader->piece;
}

void column_read_piece(column_reader *reader)
{
    piece *part = load_piece(reader);
    struct libdeflate_decompressor *decompressor = allocated(libdeflate_alloc_decompressor());
    if (libdeflate_gzip_decompress(decompressor, part->packed, part->packed_size, part->bytes,
                                   COLUMN_PIECE_SIZE, &part->size) != LIBDEFLATE_SUCCESS)
        die("a scratch file was damaged");
    libdeflate_free_decompressor(decompressor);
    reader->next = part->bytes;
    reader->end = part->bytes + part->size;
}

void column_print(const column *numbers, const char *name, output *out)
{
    column_reader reader = {.source = numbers};
    output_format(out, "<script type='text/plain' data-column='%s'>\n", name);
    while (reader.offset < numbers->packed_size) {
        const piece *part = load_piece(&reader);
        size_t room = part->packed_size / 3 * 4 + 8;
        char *text = output_reserve(out, room);
        output_commit(out, text + b64_ntop(part->packed, part->packed_size, text, room));
        output_text(out, "\n");
    }
    output_text(out, "</script>\n");
    free(reader.piece);
}

void column_free(column *numbers)
{
    if (numbers->pieces.name != NULL)
        close(numbers->pieces.descriptor);
    free(numbers->pieces.buffer);
}
