/* Runs a geometry shader on eight invocations at once. Each lane emits into a run of raw vertices of its own. */
#include "drivers/cpu/shader/kernel.h"
#include "pipe/primitive.h"

typedef struct geometry_builder {
    kernel_builder kernel;
    const vertex_key *key;
    uint32_t max_vertices;
    /* Each lane's place in the work's primitives, and that place in bytes. */
    nir_value *primitive;
    nir_value *primitive_offset;
    /* How many vertices the lane has emitted, and how many of them are in its open strip. */
    nir_variable *vertex_count;
    nir_variable *strip_length;
} geometry_builder;

static nir_value *load_input(geometry_builder *builder, nir_builder *b, const nir_instr *load)
{
    unsigned last_corner = primitive_shape_of(b->shader->layout.input_primitive).first_elements - 1;
    nir_value *corner = nir_umin(b, load->sources[0], nir_imm_int(b, last_corner));
    nir_value *primitives = EMIT_WORK_POINTER(b, geometry_shader_work, primitives);
    nir_value *place = nir_iadd(b, builder->primitive_offset, emit_imul_imm(b, corner, sizeof(uint32_t)));
    nir_value *offset = emit_load(b, primitives, place, offsetof(kernel_primitive, vertices), sizeof(uint32_t));
    return emit_raw_load(b, EMIT_WORK_POINTER(b, geometry_shader_work, inputs), offset, builder->key->inputs, load->io);
}

/* Vertices beyond the shader's maximum all go to a spare place, so this needs no branch. */
static void emit_vertex(geometry_builder *builder, const nir_builder *place, uint32_t stream)
{
    kernel_builder *kernel = &builder->kernel;
    nir_builder *b = &kernel->b;
    *b = *place;
    nir_value *count = nir_load_local(b, builder->vertex_count);
    nir_value *strip_length = nir_load_local(b, builder->strip_length);
    nir_value *vertex =
        nir_iadd(b, emit_imul_imm(b, builder->primitive, emitted_vertex_places(builder->max_vertices)), count);

    nir_value *offset = emit_imul_imm(b, vertex, raw_vertex_size(kernel->source->nir->usage.outputs));
    kernel_store_raw_vertex(kernel, EMIT_WORK_POINTER(b, geometry_shader_work, outputs), offset);
    nir_value *tag = emit_iadd_imm(b, strip_length, stream << 8 * offsetof(emitted_tag, stream));
    nir_store_memory(b, EMIT_WORK_POINTER(b, geometry_shader_work, tags), emit_imul_imm(b, vertex, sizeof(emitted_tag)),
                     &tag, 1, 0, sizeof(emitted_tag));
    memset(kernel->outputs, 0, sizeof(kernel->outputs));

    count = emit_iadd_imm(b, count, 1);
    nir_store_local(b, builder->vertex_count, nir_umin(b, count, nir_imm_int(b, builder->max_vertices)));
    nir_store_local(b, builder->strip_length, emit_iadd_imm(b, strip_length, 1));
}

static bool lower_geometry_instr(nir_builder *b, nir_instr *instr, void *data)
{
    geometry_builder *builder = data;
    nir_value *value = NULL;
    switch (instr->op) {
    case NIR_OP_LOAD_VERTEX_INPUT:
        value = load_input(builder, b, instr);
        break;
    case NIR_OP_LOAD_SYSTEM_VALUE:
        value = emit_load(b, EMIT_WORK_POINTER(b, geometry_shader_work, primitives), builder->primitive_offset,
                          instr->io.slot == SYSTEM_INVOCATION_ID ? offsetof(kernel_primitive, invocation)
                                                                 : offsetof(kernel_primitive, id),
                          sizeof(uint32_t));
        break;
    case NIR_OP_EMIT_VERTEX:
        emit_vertex(builder, b, instr->immediates[0] % PIPE_MAX_STREAMS);
        break;
    case NIR_OP_END_PRIMITIVE:
        nir_store_local(b, builder->strip_length, nir_imm_int(b, 0));
        break;
    default:
        return false;
    }
    nir_replace_instr(instr, &value);
    return true;
}

nir_shader *build_geometry_kernel(arena *pool, const kernel_source *source, const vertex_key *key)
{
    geometry_builder *builder = ARENA_NEW(pool, geometry_builder);
    builder->key = key;
    builder->max_vertices = source->nir->layout.max_vertices;
    kernel_builder *kernel = &builder->kernel;
    nir_builder *b = &kernel->b;
    kernel_begin(kernel, pool, source, key->samplers);
    builder->vertex_count = nir_local(b, 32, "vertex_count");
    builder->strip_length = nir_local(b, 32, "strip_length");

    nir_instr *loop = emit_begin_count(b, nir_imm_int(b, 0));
    nir_value *first = &loop->parameters[0];
    builder->primitive = nir_iadd(b, first, nir_lane_index(b));
    builder->primitive_offset = emit_imul_imm(b, builder->primitive, sizeof(kernel_primitive));
    nir_store_local(b, builder->vertex_count, nir_imm_int(b, 0));
    nir_store_local(b, builder->strip_length, nir_imm_int(b, 0));
    kernel_place_padded_body(kernel, nir_ult(b, builder->primitive, EMIT_WORK_MEMBER(b, geometry_shader_work, count)));
    nir_value *counts = EMIT_WORK_POINTER(b, geometry_shader_work, vertex_counts);
    nir_value *offset = emit_imul_imm(b, first, sizeof(uint32_t));
    nir_store_lanes(b, counts, offset, nir_load_local(b, builder->vertex_count), 0, sizeof(uint32_t));
    emit_end_count(b, loop, JIT_LANES, EMIT_WORK_MEMBER(b, geometry_shader_work, count));

    kernel_lower_body(kernel, lower_geometry_instr, builder);
    return kernel_finish(kernel);
}
