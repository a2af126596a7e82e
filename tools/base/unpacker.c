#include "input.h"

#include "memory.h"

#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { GZIP_HEADER_ONLY = 16 /* added to zlib's window bits */ };

struct unpacker {
    ZSTD_DStream *zstd; /* NULL for gzip */
    z_stream gzip;
    bool is_at_end;
};

const char *packing_of(const uint8_t *bytes, size_t size)
{
    if (size >= 2 && memcmp(bytes, "\x1f\x8b", 2) == 0)
        return "gzip";
    if (size < PACKING_SIGNATURE_SIZE)
        return NULL;
    /* pzstd opens its files with a frame that readers skip. */
    bool is_skippable = bytes[0] >> 4 == 5 && memcmp(bytes + 1, "\x2a\x4d\x18", 3) == 0;
    return is_skippable || memcmp(bytes, "\x28\xb5\x2f\xfd", 4) == 0 ? "zstd" : NULL;
}

unpacker *unpacker_new(const char *packing)
{
    unpacker *self = allocate(1, sizeof *self);
    if (strcmp(packing, "zstd") == 0)
        self->zstd = allocated(ZSTD_createDStream());
    else if (inflateInit2(&self->gzip, MAX_WBITS + GZIP_HEADER_ONLY) != Z_OK)
        out_of_memory();
    return self;
}

void unpacker_free(unpacker *self)
{
    if (self->zstd != NULL)
        ZSTD_freeDStream(self->zstd);
    else
        inflateEnd(&self->gzip);
    free(self);
}

static unpack_step unpack_zstd(unpacker *self, ZSTD_inBuffer from, ZSTD_outBuffer to)
{
    size_t result = ZSTD_decompressStream(self->zstd, &to, &from);
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        out_of_memory();
    self->is_at_end = result == 0;
    return (unpack_step){from.pos, to.pos, ZSTD_isError(result) ? ZSTD_getErrorName(result) : NULL};
}

static unpack_step unpack_gzip(unpacker *self, const uint8_t *bytes, size_t size, uint8_t *into, size_t room)
{
    z_stream *stream = &self->gzip;
    size_t padding = 0; /* as from a tape or a block device, which gzip accepts too */
    while (self->is_at_end && padding < size && bytes[padding] == 0)
        padding++;
    if (padding > 0)
        return (unpack_step){.taken = padding};
    if (self->is_at_end)
        inflateReset(stream);
    stream->next_in = bytes;
    stream->avail_in = (uInt)size;
    stream->next_out = into;
    stream->avail_out = (uInt)room;
    int result = inflate(stream, Z_NO_FLUSH);
    if (result == Z_MEM_ERROR)
        out_of_memory();
    self->is_at_end = result == Z_STREAM_END;
    return (unpack_step){(size_t)(stream->next_in - bytes), (size_t)(stream->next_out - into),
                         result == Z_DATA_ERROR ? stream->msg : NULL};
}

unpack_step unpack(unpacker *self, const uint8_t *bytes, size_t size, uint8_t *into, size_t room)
{
    if (self->is_at_end && size == 0)
        return (unpack_step){0};
    if (self->zstd != NULL)
        return unpack_zstd(self, (ZSTD_inBuffer){bytes, size, 0}, (ZSTD_outBuffer){into, room, 0});
    return unpack_gzip(self, bytes, size, into, room);
}

bool unpacker_is_at_end(const unpacker *self)
{
    return self->is_at_end;
}
