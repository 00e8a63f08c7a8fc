/* Built-in functions that reach the pipeline around an invocation (GLSL 4.60, 8.13 and 8.14, and ARB_shader_clock). */
#include "compiler/glsl/builtin_recipes.h"

/* The linker refuses a stream that does not exist. */
static uint32_t stream_of(const glsl_builtin_call *call)
{
    return call->flags & RECIPE_STREAM ? nir_constant_uint(call->arguments[0][0]) : 0;
}

void glsl_build_emit_vertex(glsl_builtin_call *call)
{
    nir_emit_vertex(call->b, stream_of(call));
}

void glsl_build_end_primitive(glsl_builtin_call *call)
{
    nir_end_primitive(call->b, stream_of(call));
}

void glsl_build_interpolate_at_centroid(glsl_builtin_call *call)
{
    for (unsigned i = 0; i < call->type->rows; i++)
        call->result[i] = nir_interpolate_at_centroid(call->b, call->arguments[0][i]);
}

void glsl_build_interpolate_at_sample(glsl_builtin_call *call)
{
    for (unsigned i = 0; i < call->type->rows; i++)
        call->result[i] = nir_interpolate_at_sample(call->b, call->arguments[0][i], call->arguments[1][0]);
}

void glsl_build_interpolate_at_offset(glsl_builtin_call *call)
{
    glsl_scalars offset = call->arguments[1];
    for (unsigned i = 0; i < call->type->rows; i++)
        call->result[i] = nir_interpolate_at_offset(call->b, call->arguments[0][i], offset[0], offset[1]);
}

void glsl_build_clock(glsl_builtin_call *call)
{
    nir_value *words[2];
    nir_clock(call->b, words, ARRAY_SIZE(words));
    if (type_is_scalar(call->type))
        call->result[0] = nir_pack_64(call->b, words[0], words[1]);
    else
        memcpy(call->result, words, sizeof(words));
}
