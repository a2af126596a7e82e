#include "fuzz/harness.h"

#include <sanitizer/common_interface_defs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void property_failed(const char *file, int line, const char *condition)
{
    char text[1024];
    snprintf(text, sizeof text, "%s:%d: property failed: %s", file, line, condition);
    __sanitizer_report_error_summary(text); /* shows even when the engine has closed standard error */
    abort();
}

uint8_t *exact_copy(const void *bytes, size_t size)
{
    uint8_t *copy = malloc(size); /* NOLINT(clang-analyzer-optin.portability.UnixAPI) */
    REQUIRE(copy != NULL);
    return size > 0 ? memcpy(copy, bytes, size) : copy;
}

bool same_bytes(const void *left, size_t left_size, const void *right, size_t right_size)
{
    return left_size == right_size && (left_size == 0 || memcmp(left, right, left_size) == 0);
}
