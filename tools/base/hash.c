#include "hash.h"

#include "message.h"

#include <stdbool.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(const void *bytes, size_t size)
{
    static uint8_t secret[XXH3_SECRET_DEFAULT_SIZE];
    static bool has_secret;
    if (!has_secret && getentropy(secret, sizeof secret) != 0)
        die_with_cause("cannot get random bytes");
    has_secret = true;
    return XXH3_64bits_withSecret(bytes, size, secret, sizeof secret);
}
