/* What a Cortex-M reads at address 0 when it is reset: its first stack, and where newlib's code starts. */
#include <stdint.h>

void start_newlib(void) __asm__("_start");

__attribute__((section(".vectors"), used)) static const struct {
    uintptr_t stack;
    void (*reset)(void);
} vectors = {0x20400000, start_newlib};
