/*
 * Makes seeds for the fuzzers of program binaries and of the cache, which only suit the build that made them.
 * Usage: serialize_seeds FOLDER GLSL_SEED...; it writes a file for each that links.
 */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/fuzz/fuzz.h"

int main(int count, char **arguments)
{
    for (int i = 2; i < count; i++) {
        size_t size;
        uint8_t *text = fuzz_read_file(arguments[i], &size);
        GLuint program = fuzz_link_sections((const char *)text, size);
        const linked_program *linked = fuzz_linked(program);
        arena pool = {0};
        const void *bytes = linked ? link_serialize(&pool, linked, &size) : NULL;
        char path[PATH_MAX];
        snprintf(path, sizeof(path), "%s/%s", arguments[1], basename(arguments[i]));
        if (bytes)
            fuzz_write_file(path, bytes, size);
        arena_release(&pool);
        glDeleteProgram(program);
        free(text);
    }
    return EXIT_SUCCESS;
}
