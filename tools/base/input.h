/* A file or pipe, read through a window of bytes. Any I/O error ends the command with a message. */
#ifndef TOOLS_BASE_INPUT_H
#define TOOLS_BASE_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* This many bytes after the window can be read, so that its last bytes may be loaded as words. */
#define INPUT_PADDING 64

typedef struct input {
    const char *name;
    uint8_t *bytes; /* the window: read, and not yet skipped */
    size_t size;
    uint64_t offset; /* of bytes[0] */
    bool has_ended;  /* nothing follows the window */
    bool is_file;    /* a regular file that is not packed, which can seek at no cost */
    bool is_pipe;    /* or a terminal or the like: a read may wait for a running program */
    uint64_t file_size;

    /* Private. */
    bool is_view, shows_no_progress;
    int descriptor;
    uint64_t origin; /* where a redirected standard input stood */
    uint8_t *buffer;
    size_t capacity;
    struct packed_input *packed; /* what the bytes are unpacked from, or NULL */
} input;

static inline bool starts_with(const uint8_t *bytes, size_t size, const char *signature)
{
    return size >= strlen(signature) && memcmp(bytes, signature, strlen(signature)) == 0;
}

/* "-" is standard input. */
void input_open(input *in, const char *path);
void input_close(input *in);

/* Another window on an input that `is_file`, from its start, which another thread may read. Close it first.
 */
void input_open_view(input *view, const input *in, bool shows_progress);

/* If the input is packed with gzip or zstd, it is from here on what that unpacks to, offsets included. None
 * of it may have been skipped. Packing that is cut or damaged is reported, and ends the input. */
void input_unpack(input *in);

/* Call when done with an input that may be packed. False if the packing is cut or damaged. */
bool input_check_packing(input *in);

/* Adds what one read gives to the window, which may move. False once the input has ended. */
bool input_more(input *in);

/* Reads until the window has `size` bytes. False if the input ends first. SIZE_MAX reads all of it. */
bool input_need(input *in, size_t size);

/* The skipped bytes stay in place until the next read. */
static inline void input_skip(input *in, size_t size)
{
    in->bytes += size;
    in->size -= size;
    in->offset += size;
}

/* Copies up to `size` bytes from any offset, and leaves the window alone. Only where `is_file`. */
size_t input_read_at(const input *in, uint64_t offset, void *bytes, size_t size);

/* Has `callback` called a few times a second while any pipe is silent. NULL stops that. */
void input_when_idle(void (*callback)(void *context), void *context);

/* Makes every pipe end where it stands. A signal handler may call it. */
void input_end_pipes(void);

/* Lets a pipe be read more than once, by moving it to a scratch file. None of it may have been skipped. */
void make_seekable(input *in);

/* Empties the window and moves it. Not where `is_pipe`. A packed file is unpacked again up to there. */
void input_seek(input *in, uint64_t offset);

/* gzip and zstd behind one interface, for input_unpack. */

/* A packing shows within this many bytes. No valid raw stream or framing opens as one does. */
#define PACKING_SIGNATURE_SIZE 4

typedef struct unpacker unpacker;

typedef struct unpack_step {
    size_t taken, given;
    const char *fault; /* the library's words, or NULL */
} unpack_step;

/* "gzip" or "zstd" if the bytes open as such a file does, or else NULL. */
const char *packing_of(const uint8_t *bytes, size_t size);

/* `packing` is from packing_of. */
unpacker *unpacker_new(const char *packing);
void unpacker_free(unpacker *self);

/* Packed files that follow one another unpack as one. */
unpack_step unpack(unpacker *self, const uint8_t *bytes, size_t size, uint8_t *into, size_t room);

/* Whether the bytes so far end where a packed file does. */
bool unpacker_is_at_end(const unpacker *self);

#endif
