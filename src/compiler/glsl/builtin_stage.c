/* Built-in functions that reach the pipeline around an invocation (GLSL 4.60, 8.13 and 8.14), or its subgroup. */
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

static nir_value *interpolate(const glsl_builtin_call *call, nir_value *input)
{
    nir_builder *b = call->b;
    if (call->argument_count == 1)
        return nir_interpolate_at_centroid(b, input);
    glsl_scalars place = call->arguments[1];
    if (type_is_scalar(call->argument_types[1]))
        return nir_interpolate_at_sample(b, input, place[0]);
    nir_value *x = nir_resize_float(b, place[0], 32);
    return nir_interpolate_at_offset(b, input, x, nir_resize_float(b, place[1], 32));
}

void glsl_build_interpolate(glsl_builtin_call *call)
{
    for (unsigned i = 0; i < call->type->rows; i++) {
        nir_value *value = interpolate(call, nir_resize_float(call->b, call->arguments[0][i], 32));
        call->result[i] = nir_resize_float(call->b, value, type_bits(call->type));
    }
}

void glsl_build_is_helper(glsl_builtin_call *call)
{
    call->result[0] = nir_is_helper_invocation(call->b);
}

void glsl_build_subgroup_combine(glsl_builtin_call *call)
{
    nir_scan scan = call->flags & RECIPE_INCLUSIVE   ? NIR_SCAN_INCLUSIVE
                    : call->flags & RECIPE_EXCLUSIVE ? NIR_SCAN_EXCLUSIVE
                                                     : NIR_SCAN_ALL;
    uint32_t cluster_size = call->flags & RECIPE_CLUSTERED ? nir_constant_uint(call->arguments[1][0]) : 0;
    for (unsigned i = 0; i < call->type->rows; i++)
        call->result[i] = nir_subgroup_combine(call->b, call->arguments[0][i], type_kind_of(call->type),
                                               call->flags >> RECIPE_OPERATION_SHIFT, scan, cluster_size);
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
