/* Atomic counters, atomic operations, images and barriers (GLSL 4.60, 8.10 to 8.12, 8.16 and 8.17). */
#include "compiler/glsl/builtin_recipes.h"

static nir_atomic_op atomic_op_of(const glsl_builtin_call *call)
{
    return call->flags >> RECIPE_OPERATION_SHIFT;
}

static nir_value *operand_of(const glsl_builtin_call *call)
{
    return call->arguments[call->argument_count - 1][0];
}

/* It comes before the operand. An operation that does not compare gets NULL. */
static nir_value *expected_of(const glsl_builtin_call *call)
{
    nir_atomic_op op = atomic_op_of(call);
    bool compares = op == NIR_ATOMIC_COMPARE_EXCHANGE || op == NIR_ATOMIC_FCOMPARE_EXCHANGE;
    return compares ? call->arguments[call->argument_count - 2][0] : NULL;
}

static nir_value *add_to_counter(const glsl_builtin_call *call, nir_value *amount)
{
    return nir_deref_atomic(call->b, call->opaque, amount, nir_imm_int(call->b, 0), NIR_ATOMIC_ADD);
}

void glsl_build_atomic(glsl_builtin_call *call)
{
    nir_value *expected = expected_of(call);
    if (!expected)
        expected = nir_imm_int(call->b, 0);
    call->result[0] = nir_deref_atomic(call->b, call->opaque, operand_of(call), expected, atomic_op_of(call));
}

/* KHR_memory_scope_semantics. The barriers give the strongest order that a call can ask for. */
void glsl_build_atomic_load(glsl_builtin_call *call)
{
    nir_memory_barrier(call->b);
    nir_load_deref(call->b, call->opaque, call->result);
    nir_memory_barrier(call->b);
}

void glsl_build_atomic_store(glsl_builtin_call *call)
{
    nir_memory_barrier(call->b);
    nir_deref_atomic(call->b, call->opaque, operand_of(call), nir_imm_int(call->b, 0), NIR_ATOMIC_EXCHANGE);
    nir_memory_barrier(call->b);
}

void glsl_build_counter_read(glsl_builtin_call *call)
{
    call->result[0] = nir_load_counter(call->b, call->opaque);
}

void glsl_build_counter_increment(glsl_builtin_call *call)
{
    call->result[0] = add_to_counter(call, nir_imm_int(call->b, 1));
}

/* This one alone returns the new value. */
void glsl_build_counter_decrement(glsl_builtin_call *call)
{
    nir_value *step = nir_imm_int(call->b, -1);
    call->result[0] = nir_iadd(call->b, add_to_counter(call, step), step);
}

void glsl_build_counter_subtract(glsl_builtin_call *call)
{
    call->result[0] = add_to_counter(call, nir_ineg(call->b, operand_of(call)));
}

static nir_tex_args take_texel_address(const glsl_builtin_call *call)
{
    sampler_shape shape = call->argument_types[0]->sampler;
    bool has_layer = shape.is_array || shape.dim == SAMPLER_DIM_CUBE;
    unsigned axes = call->argument_types[1]->rows - has_layer;
    nir_tex_args args = {0};
    for (unsigned i = 0; i < axes; i++)
        args.coord[i] = call->arguments[1][i];
    if (has_layer)
        args.layer = call->arguments[1][axes];
    if (shape.dim == SAMPLER_DIM_MULTISAMPLE)
        args.sample = call->arguments[2][0];
    if (call->flags & RECIPE_LOD)
        args.lod = call->arguments[2][0];
    return args;
}

static void finish_image(glsl_builtin_call *call, nir_op opcode, nir_tex_op op, nir_tex_args *args)
{
    nir_tex_info info = {.op = op, .shape = call->argument_types[0]->sampler, .atomic_op = atomic_op_of(call)};
    nir_value *results[NIR_MAX_COMPONENTS] = {0};
    args->sampler = call->opaque;
    nir_image(call->b, opcode, info, args, results);
    for (unsigned i = 0; i < call->type->rows; i++)
        call->result[i] = results[i];
}

void glsl_build_image_load(glsl_builtin_call *call)
{
    nir_tex_args args = take_texel_address(call);
    finish_image(call, NIR_OP_IMAGE_LOAD, NIR_TEX_FETCH, &args);
}

void glsl_build_image_store(glsl_builtin_call *call)
{
    nir_tex_args args = take_texel_address(call);
    memcpy(args.data, call->arguments[call->argument_count - 1], sizeof(args.data));
    finish_image(call, NIR_OP_IMAGE_STORE, NIR_TEX_FETCH, &args);
}

void glsl_build_image_atomic(glsl_builtin_call *call)
{
    nir_tex_args args = take_texel_address(call);
    args.data[0] = operand_of(call);
    args.data[1] = expected_of(call);
    finish_image(call, NIR_OP_IMAGE_ATOMIC, NIR_TEX_FETCH, &args);
}

void glsl_build_image_size(glsl_builtin_call *call)
{
    finish_image(call, NIR_OP_IMAGE_QUERY, NIR_TEX_QUERY_SIZE, &(nir_tex_args){0});
}

void glsl_build_image_samples(glsl_builtin_call *call)
{
    finish_image(call, NIR_OP_IMAGE_QUERY, NIR_TEX_QUERY_SAMPLES, &(nir_tex_args){0});
}

/* It also orders the stage's own memory: a workgroup's shared variables, or a patch's outputs. */
void glsl_build_barrier(glsl_builtin_call *call)
{
    nir_control_barrier(call->b);
}

/* Only two stages have anything larger than a subgroup to wait for. */
void glsl_build_control_barrier(glsl_builtin_call *call)
{
    shader_stage stage = call->b->shader->stage;
    if (nir_constant_uint(call->arguments[0][0]) == SCOPE_WORKGROUP &&
        (stage == STAGE_COMPUTE || stage == STAGE_TESS_CONTROL)) {
        nir_memory_barrier(call->b);
        nir_control_barrier(call->b);
    } else {
        nir_subgroup_barrier(call->b);
    }
}

void glsl_build_subgroup_barrier(glsl_builtin_call *call)
{
    nir_subgroup_barrier(call->b);
}

void glsl_build_memory_barrier(glsl_builtin_call *call)
{
    nir_memory_barrier(call->b);
}
