/*
 * A control kernel runs one invocation of eight patches, so gl_InvocationID is equal in all its lanes, and a barrier
 * suspends it. An evaluation kernel runs eight points of one patch, so all that it reads of the patch is.
 */
#include "drivers/cpu/shader/kernel.h"

#define WORD_SIZE sizeof(uint32_t)

typedef struct tess_builder {
    kernel_builder kernel;
    const vertex_key *key;
    nir_value *patch_id;
    /* Each lane's kernel_patch is `patch_offset` bytes from `patch`. */
    nir_value *patch;
    nir_value *patch_offset;
    /* Of a control shader. */
    nir_value *invocation;
    /* Of an evaluation shader. */
    nir_value *coordinates[3];
} tess_builder;

/* Where a per-patch value is in a kernel_patch. */
static uint32_t patch_member(nir_io io)
{
    size_t slot = io.slot < PATCH_GENERIC0
                      ? MIN(io.slot, PATCH_BOUNDING_BOX0 + 1) * sizeof(float[4])
                      : offsetof(kernel_patch, varyings) + (io.slot - PATCH_GENERIC0) * sizeof(float[4]);
    return slot + io.component * WORD_SIZE;
}

/* In bytes, from the first lane's patch. */
static nir_value *patch_vertex_offset(nir_builder *b, const tess_builder *builder, nir_value *vertex, uint32_t count,
                                      const uint8_t *layout)
{
    nir_value *offset = emit_imul_imm(b, nir_umin(b, vertex, nir_imm_int(b, count - 1)), raw_vertex_size(layout));
    return nir_iadd(b, builder->patch_offset, emit_iadd_imm(b, offset, offsetof(kernel_patch, vertices)));
}

static nir_value *load_control_input(nir_builder *b, const tess_builder *builder, const nir_instr *load)
{
    nir_value *work = nir_kernel_argument(b, KERNEL_WORK);
    nir_value *vertex = load->sources[0];
    nir_value *last = emit_iadd_imm(b, EMIT_WORK_MEMBER(b, tess_control_work, input_count), -1);
    nir_value *row = emit_imul_imm(b, nir_umin(b, vertex, last), JIT_LANES * WORD_SIZE);
    size_t table = offsetof(tess_control_work, input_offsets);
    nir_value *offset;
    if (nir_is_constant(vertex) || vertex == builder->invocation)
        offset = nir_load_lanes(b, work, row, table, WORD_SIZE, MEMORY_FIXED);
    else
        offset = emit_load(b, work, nir_iadd(b, row, emit_imul_imm(b, nir_lane_index(b), WORD_SIZE)), table, WORD_SIZE);
    return emit_raw_load(b, EMIT_WORK_POINTER(b, tess_control_work, inputs), offset, builder->key->inputs, load->io);
}

/* Returns what a load reads, or NULL for a store. */
static nir_value *access_control_output(nir_builder *b, const tess_builder *builder, nir_instr *instr)
{
    const nir_shader *nir = builder->kernel.source->nir;
    bool is_store = instr->result_count == 0;
    nir_io io = instr->io;
    nir_value *offset = builder->patch_offset;
    uint32_t displacement = patch_member(io);
    if (instr->op == NIR_OP_LOAD_VERTEX_OUTPUT || instr->op == NIR_OP_STORE_VERTEX_OUTPUT) {
        offset =
            patch_vertex_offset(b, builder, instr->sources[is_store], nir->layout.tess_vertices, nir->usage.outputs);
        displacement = varying_index(nir->usage.outputs, io.slot, io.component) * WORD_SIZE;
    }

    nir_value *value = NULL;
    if (is_store)
        nir_store_memory(b, builder->patch, offset, instr->sources, 1, displacement, WORD_SIZE);
    else
        nir_load_memory(b, builder->patch, offset, displacement, WORD_SIZE, MEMORY_CHANGES, &value, 1);
    return value;
}

static nir_value *control_system_value(nir_builder *b, const tess_builder *builder, system_value value)
{
    switch (value) {
    case SYSTEM_INVOCATION_ID:
        return builder->invocation;
    case SYSTEM_PRIMITIVE_ID:
        return builder->patch_id;
    case SYSTEM_PATCH_VERTICES:
        return EMIT_WORK_MEMBER(b, tess_control_work, input_count);
    default:
        arena_fail("a tessellation control shader has no such system value");
    }
}

static bool lower_control_instr(nir_builder *b, nir_instr *instr, void *builder)
{
    nir_value *value;
    switch (instr->op) {
    case NIR_OP_LOAD_VERTEX_INPUT:
        value = load_control_input(b, builder, instr);
        break;
    case NIR_OP_LOAD_VERTEX_OUTPUT:
    case NIR_OP_STORE_VERTEX_OUTPUT:
    case NIR_OP_LOAD_PATCH_OUTPUT:
    case NIR_OP_STORE_PATCH_OUTPUT:
        value = access_control_output(b, builder, instr);
        break;
    case NIR_OP_LOAD_SYSTEM_VALUE:
        value = control_system_value(b, builder, instr->io.slot);
        break;
    default:
        return false;
    }
    nir_replace_instr(instr, &value);
    return true;
}

nir_shader *build_tess_control_kernel(arena *pool, const kernel_source *source, const vertex_key *key)
{
    tess_builder *builder = ARENA_NEW(pool, tess_builder);
    builder->key = key;
    kernel_builder *kernel = &builder->kernel;
    nir_builder *b = &kernel->b;
    kernel_begin(kernel, pool, source, key->samplers);

    const nir_shader *nir = source->nir;
    nir_value *lane = nir_lane_index(b);
    builder->patch = EMIT_WORK_POINTER(b, tess_control_work, patches);
    builder->patch_offset =
        emit_imul_imm(b, lane, kernel_patch_size(nir->layout.tess_vertices, raw_vertex_size(nir->usage.outputs)));
    builder->patch_id = nir_iadd(b, EMIT_WORK_MEMBER(b, tess_control_work, first_id), lane);
    builder->invocation = EMIT_WORK_MEMBER(b, tess_control_work, invocation);
    kernel_place_padded_body(kernel, nir_ult(b, lane, EMIT_WORK_MEMBER(b, tess_control_work, patch_count)));
    kernel_lower_body(kernel, lower_control_instr, builder);
    return kernel_finish(kernel);
}

static nir_value *evaluation_system_value(nir_builder *b, const tess_builder *builder, nir_io io)
{
    switch (io.slot) {
    case SYSTEM_TESS_COORD:
        return builder->coordinates[io.component];
    case SYSTEM_PRIMITIVE_ID:
        return builder->patch_id;
    case SYSTEM_PATCH_VERTICES:
        return nir_imm_int(b, builder->key->patch_vertices);
    default:
        arena_fail("a tessellation evaluation shader has no such system value");
    }
}

static bool lower_evaluation_instr(nir_builder *b, nir_instr *instr, void *data)
{
    const tess_builder *builder = data;
    const vertex_key *key = builder->key;
    nir_value *value;
    switch (instr->op) {
    case NIR_OP_LOAD_VERTEX_INPUT: {
        nir_value *offset = patch_vertex_offset(b, builder, instr->sources[0], key->patch_vertices, key->inputs);
        value = emit_raw_load(b, builder->patch, offset, key->inputs, instr->io);
        break;
    }
    case NIR_OP_LOAD_PATCH_INPUT:
        value = emit_member(b, builder->patch, patch_member(instr->io));
        break;
    case NIR_OP_LOAD_SYSTEM_VALUE:
        value = evaluation_system_value(b, builder, instr->io);
        break;
    default:
        return false;
    }
    nir_replace_instr(instr, &value);
    return true;
}

static void load_coordinates(tess_builder *builder, nir_value *points, nir_value *first_vertex)
{
    nir_builder *b = &builder->kernel.b;
    nir_value **coordinates = builder->coordinates;
    for (unsigned axis = 0; axis < 2; axis++) {
        nir_value *array =
            emit_pointer_member(b, points, offsetof(domain_points, coordinates) + axis * sizeof(float *));
        coordinates[axis] =
            nir_load_lanes(b, array, emit_imul_imm(b, first_vertex, WORD_SIZE), 0, WORD_SIZE, MEMORY_FIXED);
    }
    coordinates[2] = b->shader->layout.tess_primitive == PRIMITIVE_TRIANGLES
                         ? nir_fsub(b, nir_fsub(b, nir_imm_float(b, 1), coordinates[0]), coordinates[1])
                         : nir_imm_float(b, 0);
}

/* The last vector of a run reaches into the next, which then overwrites what it stored there. */
nir_shader *build_tess_evaluation_kernel(arena *pool, const kernel_source *source, const vertex_key *key)
{
    tess_builder *builder = ARENA_NEW(pool, tess_builder);
    builder->key = key;
    kernel_builder *kernel = &builder->kernel;
    nir_builder *b = &kernel->b;
    kernel_begin(kernel, pool, source, key->samplers);

    nir_value *points = EMIT_WORK_POINTER(b, vertex_work, points);
    nir_instr *runs = emit_begin_count(b, nir_imm_int(b, 0));
    nir_value *run = nir_address_add(b, emit_pointer_member(b, points, offsetof(domain_points, runs)),
                                     emit_imul_imm(b, &runs->parameters[0], sizeof(patch_run)));
    nir_value *end_vertex = emit_member(b, run, offsetof(patch_run, end_vertex));
    builder->patch = nir_address_add(b, emit_pointer_member(b, points, offsetof(domain_points, patches)),
                                     emit_member(b, run, offsetof(patch_run, patch_offset)));
    builder->patch_offset = nir_imm_int(b, 0);
    builder->patch_id = emit_member(b, run, offsetof(patch_run, id));

    nir_instr *vectors = emit_begin_count(b, emit_member(b, run, offsetof(patch_run, first_vertex)));
    nir_value *first_vertex = &vectors->parameters[0];
    load_coordinates(builder, points, first_vertex);
    kernel_place_padded_body(kernel, nir_ult(b, nir_iadd(b, first_vertex, nir_lane_index(b)), end_vertex));
    emit_end_count(b, vectors, JIT_LANES, end_vertex);
    emit_end_count(b, runs, 1, emit_member(b, points, offsetof(domain_points, run_count)));

    kernel_lower_body(kernel, lower_evaluation_instr, builder);
    kernel->outputs[VARYING_PRIMITIVE_ID][0] = builder->patch_id;
    kernel_store_vertices(kernel, key, first_vertex);
    return kernel_finish(kernel);
}
