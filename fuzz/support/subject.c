#include "subject.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tprof/format2.h>

enum { HIGHEST_ID = (1 << TPROF_ID_BITS) - 1, PADDED = 0x80, ROOM = 2048, PADDING_NAME_SIZE = 8 };
enum { LIMIT_ODDS = 2000, NAMED_SIZE = sizeof "limit 00 00\n" - 1 };

/* All but the bytes of its name. */
static uint8_t *write_zone_start(uint8_t *at, size_t name_size)
{
    return mempcpy(at, (uint8_t[]){TPROF_ZONE_START, TPROF_INFO, (uint8_t)name_size}, 3);
}

static uint8_t *write_padding(uint8_t *at)
{
    return mempcpy(write_zone_start(at, PADDING_NAME_SIZE), "padding.", PADDING_NAME_SIZE);
}

subject make_subject(subject_generator *generate, const uint8_t *data, size_t size)
{
    if (size == 0 || size > ROOM || (data[0] & HIGHEST_ID) != HIGHEST_ID)
        return (subject){exact_copy(data, size), size};
    static uint8_t made[ROOM + TPROF_MAX_EVENT_SIZE];
    generated_class wanted = (generated_class)((data[0] & ~PADDED) >> TPROF_ID_BITS);
    choices source = choices_from_bytes(data + 1, size - 1);
    uint8_t *end = wanted < GENERATED_CLASSES ? made + generate(&source, wanted, made, ROOM)
                                              : mempcpy(made, data + 1, size - 1);
    size = (size_t)((data[0] & PADDED ? write_padding(end) : end) - made);
    return (subject){exact_copy(made, size), size};
}

subject make_limit_subject(size_t (*generate)(choices *, size_t number, uint8_t *out), size_t room,
                           const uint8_t *data, size_t size)
{
    choices source = choices_from_seed(tprof2_fast_checksum(data, size));
    size_t number = size == NAMED_SIZE ? (size_t)(data[6] - '0') * 10 + data[7] - '0' : 0;
    char named[32];
    snprintf(named, sizeof named, "limit %02zu %02zu\n", number % 100, number % 100);
    bool is_named = same_bytes(named, NAMED_SIZE, data, size);
    if (!is_named && !choose_one_in(&source, LIMIT_ODDS))
        return (subject){0};
    uint8_t *made = allocated(malloc(room));
    size = generate(&source, is_named ? number : (size_t)choose_below(&source, UINT32_MAX), made);
    subject limit = {exact_copy(made, size), size};
    free(made);
    return limit;
}

void show_subject(subject shown)
{
    char path[4096];
    snprintf(path, sizeof path, "%s.input", program_invocation_name);
    FILE *file = shown.size > ROOM ? fopen(path, "wb") : NULL;
    bool is_written = file != NULL && fwrite(shown.bytes, shown.size, 1, file) == 1;
    if (file != NULL && fclose(file) == 0 && is_written) {
        fprintf(stderr, "the input, for tprof dump --explain: %s\n", path);
        return;
    }
    fputs("the input, for xxd -r -p | tprof dump --explain -: ", stderr);
    for (size_t i = 0; i < shown.size; i++)
        fprintf(stderr, "%02x", shown.bytes[i]);
    fputc('\n', stderr);
}

static uint8_t *write_filler(choices *source, uint8_t *at, size_t most)
{
    static const uint8_t name[] =
        "filler \x03\x03\x03\x03\x03 that reads in several ways \x01\x03\x01\x02\x02";
    const uint8_t *end = at + (choose_one_in(source, 4) ? 0 : choose_below(source, most - 2 * sizeof name));
    while (at < end) {
        size_t size = 1 + (size_t)choose_below(source, sizeof name - 1);
        at = mempcpy(write_zone_start(at, size), name, size);
        *at++ = TPROF_ZONE_END;
    }
    return at;
}

subject make_long_subject(choices *source, const uint8_t *data, size_t size)
{
    subject core = make_subject(generate_stream, data, size);
    uint8_t *made = malloc(core.size + 4 * ROOM);
    uint8_t *end = write_filler(source, made, 2 * ROOM);
    if (core.size > 0)
        end = mempcpy(end, core.bytes, core.size);
    size = (size_t)(write_filler(source, end, 2 * ROOM) - made);
    subject whole = {exact_copy(made, size), size};
    free(made);
    free(core.bytes);
    return whole;
}
