/* gzip and zstd, behind one interface. */
#ifndef TOOLS_BASE_UNPACKER_H
#define TOOLS_BASE_UNPACKER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A packing shows within this many bytes. No valid raw stream or framing opens as one does. */
#define PACKING_SIGNATURE_SIZE 4

typedef struct unpacker unpacker;

typedef struct unpacked {
    size_t taken, given;
    const char *fault; /* the library's words, or NULL */
} unpacked;

/* "gzip" or "zstd" if the bytes open as such a file does, or else NULL. */
const char *packing_of(const uint8_t *bytes, size_t size);

/* `packing` is from packing_of. */
unpacker *unpacker_new(const char *packing);
void unpacker_free(unpacker *self);

/* Packed files that follow one another unpack as one. */
unpacked unpack(unpacker *self, const uint8_t *bytes, size_t size, uint8_t *into, size_t room);

/* Whether the bytes so far end where a packed file does. */
bool unpacker_is_at_end(const unpacker *self);

#endif
