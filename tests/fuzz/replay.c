/* Stands in for libFuzzer in the variants that lack it: runs each file that it is given as one input. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/fuzz/fuzz.h"

int main(int count, char **paths)
{
    for (int i = 1; i < count; i++) {
        size_t size;
        uint8_t *data = fuzz_read_file(paths[i], &size);
        fprintf(stderr, "Running: %s\n", paths[i]);
        LLVMFuzzerTestOneInput(data, size);
        fprintf(stderr, "Executed %s\n", paths[i]);
        free(data);
    }
    return EXIT_SUCCESS;
}
