/* An input's buffer is far larger than a fuzzer's bytes, which would hide a read beyond them from ASan.
 * The linker's --wrap sends the calls that fill the window through here, to poison the rest. */
#include "tools/base/input.h"

#include <sanitizer/asan_interface.h>

bool real_input_more(input *in) __asm__("__real_input_more");
bool real_input_need(input *in, size_t size) __asm__("__real_input_need");
bool fenced_input_more(input *in) __asm__("__wrap_input_more");
bool fenced_input_need(input *in, size_t size) __asm__("__wrap_input_need");

static bool raise_fence(const input *in, bool result)
{
    /* This window is about to go behind the unpacked one, where it is filled without these calls. */
    if (in->offset == 0 && packing_of(in->bytes, in->size) != NULL)
        return result;
    const uint8_t *end = in->bytes + in->size + INPUT_PADDING;
    __asan_poison_memory_region(end, (size_t)(in->buffer + in->capacity - end));
    return result;
}

bool fenced_input_more(input *in)
{
    if (in->has_ended)
        return false;
    __asan_unpoison_memory_region(in->buffer, in->capacity);
    return raise_fence(in, real_input_more(in));
}

bool fenced_input_need(input *in, size_t size)
{
    if (in->size >= size || in->has_ended)
        return real_input_need(in, size);
    __asan_unpoison_memory_region(in->buffer, in->capacity);
    return raise_fence(in, real_input_need(in, size));
}
