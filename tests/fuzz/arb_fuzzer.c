/* An input is the text of an assembly program, whose first line says of which kind. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_context();
    GLenum target = memmem(data, size, "ARBvp", strlen("ARBvp")) ? GL_VERTEX_PROGRAM_ARB : GL_FRAGMENT_PROGRAM_ARB;
    GLuint program;
    glGenProgramsARB(1, &program);
    glBindProgramARB(target, program);
    glProgramStringARB(target, GL_PROGRAM_FORMAT_ASCII_ARB, size, data);

    GLint position;
    glGetIntegerv(GL_PROGRAM_ERROR_POSITION_ARB, &position);
    FUZZ_CHECK(position == -1 || ((size_t)position <= size && *glGetString(GL_PROGRAM_ERROR_STRING_ARB)));
    if (position == -1) {
        glProgramLocalParameter4fARB(target, 0, 1e9f, -3, 0.5f, 1);
        glEnable(target);
        fuzz_draw(GL_TRIANGLES);
        glDisable(target);
    }
    glDeleteProgramsARB(1, &program);
    fuzz_finish();
    return 0;
}
