/* Shaders that come as SPIR-V modules (GL 4.6, 7.2). */
#include <stdlib.h>

#include "compiler/spirv/spirv.h"
#include "gl/program/commands.h"
#include "gl/program/compiler_options.h"
#include "gl/program/program.h"

static bool attach_module(gl_shader *shader, const void *binary, size_t size)
{
    void *module = malloc(size);
    if (!module)
        return false;
    free(shader->module);
    shader->module = memcpy(module, binary, size);
    shader->module_size = size;
    free(shader->source);
    shader->source = NULL;
    gl_shader_forget_compile(shader);
    return true;
}

void gl_shader_binary(gl_context *ctx, GLsizei count, const GLuint *names, GLenum format, const void *binary,
                      GLsizei length)
{
    if (!gl_check_not_negative(ctx, count, "the count") || !gl_check_not_negative(ctx, length, "the length"))
        return;
    if (format != GL_SHADER_BINARY_FORMAT_SPIR_V || !gl_knows_enum(ctx, format)) {
        gl_error_enum(ctx, format, "a format of shader binaries");
        return;
    }
    for (GLsizei i = 0; i < count; i++) {
        if (!gl_shader_lookup(ctx, names[i]))
            return;
    }
    if (!binary || !spirv_is_module(binary, length)) {
        gl_error(ctx, GL_INVALID_VALUE, "the binary is not a SPIR-V module");
        return;
    }
    for (GLsizei i = 0; i < count; i++) {
        if (!attach_module(gl_shader_lookup(ctx, names[i]), binary, length))
            gl_error_out_of_memory(ctx);
    }
}

void gl_specialize_shader(gl_context *ctx, GLuint name, const GLchar *entry_point, GLuint constant_count,
                          const GLuint *constant_ids, const GLuint *constant_values)
{
    gl_shader *shader = gl_shader_lookup(ctx, name);
    if (!shader)
        return;
    if (!shader->module || shader->compiled) {
        gl_error(ctx, GL_INVALID_OPERATION, "shader %u %s", name,
                 shader->module ? "is already specialised" : "has no SPIR-V module");
        return;
    }
    if (!entry_point || (constant_count && (!constant_ids || !constant_values))) {
        gl_error(ctx, GL_INVALID_VALUE, "the entry point or a list of constants is NULL");
        return;
    }

    spirv_request request = {
        .binary = shader->module,
        .size = shader->module_size,
        .stage = shader->stage,
        .entry_point = entry_point,
        .missing_features = gl_missing_spirv_features(ctx),
        .subgroup_size = ctx->caps->subgroup_size,
        .constant_count = constant_count,
        .constant_ids = constant_ids,
        .constant_values = constant_values,
    };
    spirv_result result = spirv_compile(&shader->pool, &request);
    if (result.status == SPIRV_OUT_OF_MEMORY)
        gl_error_out_of_memory(ctx);
    else if (result.status == SPIRV_NO_SUCH_ENTRY_POINT || result.status == SPIRV_NO_SUCH_CONSTANT)
        gl_error(ctx, GL_INVALID_VALUE, "%.*s", (int)strcspn(result.log, "\n"), result.log);
    gl_shader_finish_compile(ctx, shader, result.shader, result.log);
}
