#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "tests/fuzz/fuzz.h"

noreturn void fuzz_fail(const char *condition)
{
    fprintf(stderr, "the fuzzer expected %s\n", condition);
    abort();
}

uint8_t *fuzz_read_file(const char *path, size_t *size)
{
    struct stat status;
    FILE *file = fopen(path, "rb");
    FUZZ_CHECK(file && fstat(fileno(file), &status) == 0);
    *size = status.st_size;
    uint8_t *bytes = malloc(MAX(*size, 1));
    FUZZ_CHECK(bytes && fread(bytes, 1, *size, file) == *size);
    fclose(file);
    return bytes;
}

void fuzz_write_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    FUZZ_CHECK(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}
