#include "column.h"

#include "tools/base/input.h"
#include "tools/base/memory.h"

#include <resolv.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

enum {
    GZIP_WINDOW = MAX_WBITS + 16, /* so zlib asks for the header of gzip */
    LEAST_ASIDE = 1 << 16,        /* pays for a thread */
    MOST_IN_MEMORY = 4 << 20
};

static void *pack(void *argument)
{
    column_piece *piece = argument;
    z_stream gzip = {0};
    /* Slower levels save little on times. */
    if (deflateInit2(&gzip, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        out_of_memory();
    gzip.next_in = (Bytef *)piece->plain.buffer;
    gzip.avail_in = (uInt)piece->plain.used;
    gzip.avail_out = (uInt)deflateBound(&gzip, gzip.avail_in);
    gzip.next_out = (Bytef *)output_reserve(&piece->packed, gzip.avail_out);
    deflate(&gzip, Z_FINISH);
    piece->packed.used = gzip.total_out;
    deflateEnd(&gzip);
    return NULL;
}

static void store_piece(column *numbers)
{
    column_piece *piece = &numbers->packing;
    if (piece->plain.used == 0)
        return;
    if (piece->has_packer)
        pthread_join(piece->packer, NULL);
    else
        pack(piece);
    if (numbers->packed_size > MOST_IN_MEMORY && numbers->stored.name == NULL) {
        numbers->stored.descriptor = create_scratch_file();
        numbers->stored.name = "a scratch file";
    }
    const size_t sizes[] = {piece->plain.used, piece->packed.used};
    output_bytes(&numbers->stored, sizes, sizeof sizes);
    output_bytes(&numbers->stored, piece->packed.buffer, piece->packed.used);
    output_flush(&numbers->stored);
    numbers->packed_size += sizeof sizes + piece->packed.used;
    piece->plain.used = piece->packed.used = 0;
}

void column_start_packing(column *numbers)
{
    if (numbers->filling.used == 0)
        return;
    store_piece(numbers);
    column_piece *piece = &numbers->packing;
    output full = numbers->filling;
    numbers->filling = piece->plain;
    numbers->size += full.used;
    piece->plain = full;
    piece->has_packer = full.used >= LEAST_ASIDE && pthread_create(&piece->packer, NULL, pack, piece) == 0;
}

void column_finish(column *numbers)
{
    column_start_packing(numbers);
    store_piece(numbers);
    free(numbers->filling.buffer);
    free(numbers->packing.plain.buffer);
    free(numbers->packing.packed.buffer);
    numbers->filling = numbers->packing.plain = numbers->packing.packed = (output){0};
}

/* What it returns lasts until the next load. */
static const char *load(column_reader *reader, size_t size)
{
    const output *stored = &reader->source->stored;
    off_t offset = (off_t)reader->offset;
    reader->offset += size;
    if (stored->name == NULL)
        return stored->buffer + offset;
    if (pread(stored->descriptor, output_reserve(&reader->packed, size), size, offset) != (ssize_t)size)
        die_with_cause("%s: cannot read", stored->name);
    return reader->packed.buffer;
}

static const char *load_piece(column_reader *reader, size_t *size, size_t *packed_size)
{
    memcpy(size, load(reader, sizeof *size), sizeof *size);
    memcpy(packed_size, load(reader, sizeof *packed_size), sizeof *packed_size);
    return load(reader, *packed_size);
}

void column_read_piece(column_reader *reader)
{
    size_t size, packed_size;
    const char *packed = load_piece(reader, &size, &packed_size);
    uint8_t *plain = (uint8_t *)output_reserve(&reader->plain, size);
    unpacker *gzip = unpacker_new("gzip");
    if (unpack(gzip, (const uint8_t *)packed, packed_size, plain, size).given != size)
        die("a scratch file was damaged");
    unpacker_free(gzip);
    reader->next = plain;
    reader->end = plain + size;
}

void column_reader_free(column_reader *reader)
{
    free(reader->plain.buffer);
    free(reader->packed.buffer);
}

void column_print(const column *numbers, const char *name, output *out)
{
    column_reader reader = {.source = numbers};
    output_format(out, "<script type='text/plain' data-column='%s'>\n", name);
    while (reader.offset < numbers->packed_size) {
        size_t size, packed_size;
        const uint8_t *packed = (const uint8_t *)load_piece(&reader, &size, &packed_size);
        size_t room = packed_size / 3 * 4 + 8;
        char *text = output_reserve(out, room);
        output_commit(out, text + b64_ntop(packed, packed_size, text, room));
        output_text(out, "\n");
    }
    output_text(out, "</script>\n");
    column_reader_free(&reader);
}

void column_free(column *numbers)
{
    column_finish(numbers);
    if (numbers->stored.name != NULL)
        close(numbers->stored.descriptor);
    free(numbers->stored.buffer);
}
