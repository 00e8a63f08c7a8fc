/* An input is the modules of one program, one after another. The magic number begins each. */
#include <spirv/unified1/spirv.h>

#include "compiler/spirv/spirv.h"
#include "gl/program/program.h"
#include "tests/fuzz/fuzz.h"

static void attach_module(GLuint program, const uint8_t *module, size_t size)
{
    arena pool = {0};
    shader_stage stage = STAGE_VERTEX;
    const char *entry_point = "main";
    spirv_find_entry_point(&pool, module, size, 0, &stage, &entry_point);
    GLuint shader = glCreateShader(gl_shader_type_enum(stage));
    glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, module, size);

    /* A module without that constant is refused, and then takes its own values. */
    const GLuint constant = 0;
    const GLuint value = size;
    glSpecializeShader(shader, entry_point, 1, &constant, &value);
    glSpecializeShader(shader, entry_point, 0, NULL, NULL);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    arena_release(&pool);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_context();
    GLuint program = glCreateProgram();
    size_t start = 0;
    for (size_t end = sizeof(SpvMagicNumber); end + sizeof(SpvMagicNumber) <= size; end += sizeof(SpvMagicNumber)) {
        if (memcmp(&data[end], &SpvMagicNumber, sizeof(SpvMagicNumber)) == 0) {
            attach_module(program, &data[start], end - start);
            start = end;
        }
    }
    attach_module(program, &data[start], size - start);
    glLinkProgram(program);
    fuzz_use_program(program);
    return 0;
}
