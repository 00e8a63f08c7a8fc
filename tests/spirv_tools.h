/*
 * Makes SPIR-V modules with Khronos' tools, for tests. Include it after cmocka.h.
 * GLSLANG may name another glslangValidator: cooperative matrices need a newer one than Debian 12 has.
 */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "util/text.h"

#define GLSLANG_COMMAND "${GLSLANG:-glslangValidator} --quiet -G $f -o $f"
#define ASSEMBLER_COMMAND "spirv-as $f -o $f"

/* The shell command finds the text in the file "$f", and leaves the module there. Fails the test if it fails. */
static inline text_buffer make_spirv_module(arena *pool, const char *command, const char *text)
{
    char path[] = "/tmp/eka-spirv-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
    /* NOLINTNEXTLINE(cert-env33-c): the test wrote the whole command. */
    int status = system(arena_printf(pool, "f=%s; %s", path, command));

    text_buffer binary = {.pool = pool};
    file = fopen(path, "rb");
    char chunk[4096];
    for (size_t size; file && (size = fread(chunk, 1, sizeof(chunk), file));)
        text_append(&binary, chunk, size);
    if (file)
        fclose(file);
    unlink(path);
    if (status != 0)
        fail_msg("`%s' failed on:\n%s", command, text);
    return binary;
}
