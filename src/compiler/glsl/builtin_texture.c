/* The texture functions (GLSL 4.60, 8.9): each sorts its arguments into the named sources of a `tex`. */
#include "compiler/glsl/builtin_recipes.h"

static sampler_shape shape_of(const glsl_builtin_call *call)
{
    return call->argument_types[0]->sampler;
}

static void take_axes(const glsl_builtin_call *call, unsigned argument, nir_value *sources[3])
{
    for (unsigned i = 0; i < sampler_axis_count(shape_of(call)); i++)
        sources[i] = call->arguments[argument][i];
}

static nir_tex_args take_coordinates(const glsl_builtin_call *call)
{
    nir_tex_args args = {0};
    take_axes(call, 1, args.coord);
    if (shape_of(call).is_array)
        args.layer = call->arguments[1][sampler_axis_count(shape_of(call))];
    return args;
}

static void finish(glsl_builtin_call *call, nir_tex_op op, nir_tex_args *args)
{
    nir_value *results[4];
    args->sampler = call->opaque;
    nir_tex(call->b, (nir_tex_info){.op = op, .shape = shape_of(call)}, args, results);
    memcpy(call->result, results, call->type->rows * sizeof(nir_value *));
}

/* The sampler's precision is that of the texel. Coordinates need all that they have. */
static void project(const glsl_builtin_call *call, nir_tex_args *args)
{
    nir_builder *b = call->b;
    shader_precision texel_precision = b->precision;
    b->precision = PRECISION_NONE;
    nir_value *projector = call->arguments[1][call->argument_types[1]->rows - 1];
    nir_value *factor = nir_fdiv(b, nir_imm_float(b, 1), projector);
    for (unsigned i = 0; i < sampler_axis_count(shape_of(call)); i++)
        args->coord[i] = nir_fmul(b, args->coord[i], factor);
    if (args->comparator)
        args->comparator = nir_fmul(b, args->comparator, factor);
    b->precision = texel_precision;
}

void glsl_build_texture(glsl_builtin_call *call)
{
    sampler_shape shape = shape_of(call);
    nir_tex_args args = take_coordinates(call);
    nir_tex_op op = NIR_TEX_SAMPLE;
    unsigned next = 2;
    if (shape.is_shadow) {
        /* It is the third component at the earliest, and an argument of its own if the vector is full. */
        unsigned place = MAX(sampler_axis_count(shape) + shape.is_array, 2);
        args.comparator = place < NIR_MAX_COMPONENTS ? call->arguments[1][place] : call->arguments[next++][0];
    }
    if (call->flags & RECIPE_PROJ)
        project(call, &args);
    if (call->flags & RECIPE_LOD) {
        op = NIR_TEX_SAMPLE_LOD;
        args.lod = call->arguments[next++][0];
    }
    if (call->flags & RECIPE_GRAD) {
        op = NIR_TEX_SAMPLE_GRADIENT;
        take_axes(call, next++, args.ddx);
        take_axes(call, next++, args.ddy);
    }
    if (call->flags & RECIPE_OFFSET)
        take_axes(call, next++, args.offset);
    if (call->flags & RECIPE_BIAS)
        args.bias = call->arguments[next][0];
    finish(call, op, &args);
}

void glsl_build_texture_gather(glsl_builtin_call *call)
{
    nir_tex_info info = {.op = NIR_TEX_GATHER, .shape = shape_of(call)};
    nir_tex_args args = take_coordinates(call);
    args.sampler = call->opaque;
    unsigned next = 2;
    if (info.shape.is_shadow)
        args.comparator = call->arguments[next++][0];
    if (call->flags & RECIPE_COMPONENT)
        info.gather_component = nir_constant_uint(call->arguments[call->argument_count - 1][0]) % NIR_MAX_COMPONENTS;
    if (call->flags & RECIPE_OFFSET)
        take_axes(call, next, args.offset);
    if (call->flags & RECIPE_OFFSETS)
        nir_gather_with_offsets(call->b, info, args, call->arguments[next], call->result);
    else
        nir_tex(call->b, info, &args, call->result);
}

void glsl_build_texel_fetch(glsl_builtin_call *call)
{
    sampler_dim dim = shape_of(call).dim;
    nir_tex_args args = take_coordinates(call);
    unsigned next = 2;
    if (dim == SAMPLER_DIM_MULTISAMPLE)
        args.sample = call->arguments[next++][0];
    else if (dim != SAMPLER_DIM_RECT && dim != SAMPLER_DIM_BUFFER)
        args.lod = call->arguments[next++][0];
    if (call->flags & RECIPE_OFFSET)
        take_axes(call, next, args.offset);
    finish(call, NIR_TEX_FETCH, &args);
}

void glsl_build_texture_size(glsl_builtin_call *call)
{
    bool has_level = call->argument_count > 1 && shape_of(call).dim != SAMPLER_DIM_RECT;
    finish(call, NIR_TEX_QUERY_SIZE, &(nir_tex_args){.lod = has_level ? call->arguments[1][0] : NULL});
}

void glsl_build_texture_samples(glsl_builtin_call *call)
{
    finish(call, NIR_TEX_QUERY_SAMPLES, &(nir_tex_args){0});
}

void glsl_build_texture_levels(glsl_builtin_call *call)
{
    finish(call, NIR_TEX_QUERY_LEVELS, &(nir_tex_args){0});
}

void glsl_build_texture_lod(glsl_builtin_call *call)
{
    nir_tex_args args = {0};
    take_axes(call, 1, args.coord);
    finish(call, NIR_TEX_QUERY_LOD, &args);
}
