/*
 * An input is what a program binary holds behind its header. It gets a good header and checksum, so it reaches the
 * readers of programs, shaders and types. It is also tried as a whole binary, with only its identities and checksum
 * good.
 */
#include <stdlib.h>
#include <zlib.h>

#include "gl/program/program.h"
#include "gl/program/program_binary.h"
#include "tests/fuzz/fuzz.h"

static GLuint load_as_deflated(const uint8_t *data, size_t size)
{
    struct gl_program_binary *binary = gl_seal_program_binary(fuzz_context(), data, size, Z_NO_COMPRESSION);
    FUZZ_CHECK(binary);
    size_t start = offsetof(program_binary_header, inflated_size);
    memcpy((uint8_t *)&binary->header + start, data, size);
    size_t binary_size = start + size;
    binary->header.checksum = gl_program_binary_checksum(&binary->header, binary_size);
    GLuint program = glCreateProgram();
    glProgramBinary(program, PROGRAM_BINARY_FORMAT, &binary->header, binary_size);
    free(binary);
    return program;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_use_program(fuzz_load_payload(data, size));
    fuzz_use_program(load_as_deflated(data, size));
    return 0;
}
