/* Runs a harness once on each file named, with no engine. */
#include "fuzz/harness.h"
#include "tools/base/input.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc < 2) {
        fprintf(stderr, "usage: %s FILE...\n", argv[0]);
        return 2;
    }
    for (int i = 1; i < argc; i++) {
        fprintf(stderr, "replaying %s\n", argv[i]);
        input in;
        input_open(&in, argv[i]);
        input_need(&in, SIZE_MAX);
        uint8_t *data = exact_copy(in.bytes, in.size);
        LLVMFuzzerTestOneInput(data, in.size);
        free(data);
        input_close(&in);
    }
    return 0;
}
