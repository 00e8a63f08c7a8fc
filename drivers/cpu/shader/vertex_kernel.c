/* Kernels over a list of vertices: one fetches and shades them, and the other projects raw ones. */
#include "drivers/cpu/shader/kernel.h"
#include "drivers/cpu/shader/pixel.h"

typedef struct vertex_builder {
    kernel_builder kernel;
    const vertex_key *key;
    /* The place of the first lane's vertex in the work's arrays. */
    nir_value *first_vertex;
    nir_value *vertex_id;
    nir_value *attributes[ATTRIBUTE_SLOT_COUNT][4];
} vertex_builder;

static void fetch_attribute(vertex_builder *builder, unsigned slot, unsigned position)
{
    nir_builder *b = &builder->kernel.b;
    attribute_key key = builder->key->attributes[slot];
    if (key.format == FORMAT_NONE) {
        for (unsigned i = 0; i < 4; i++)
            builder->attributes[slot][i] = nir_imm_int(b, 0);
        return;
    }

    nir_value *attributes = EMIT_WORK_POINTER(b, vertex_work, attributes);
    size_t attribute = position * sizeof(kernel_attribute);
    nir_value *offset = nir_imm_int(b, 0);
    if (key.rate != RATE_CONSTANT) {
        nir_value *index = builder->vertex_id;
        if (key.rate == RATE_PER_INSTANCE) {
            nir_value *divisor = emit_member(b, attributes, attribute + offsetof(kernel_attribute, divisor));
            index = nir_udiv(b, EMIT_WORK_MEMBER(b, vertex_work, instance), divisor);
            index = nir_iadd(b, index, EMIT_WORK_MEMBER(b, vertex_work, parameters.base_instance));
        }
        index = nir_isub(b, index, emit_member(b, attributes, attribute + offsetof(kernel_attribute, first)));
        index = nir_umin(b, index, emit_member(b, attributes, attribute + offsetof(kernel_attribute, last)));
        offset = nir_imul(b, index, emit_member(b, attributes, attribute + offsetof(kernel_attribute, stride)));
    }

    /* A buffer is padded, so whole words may be read, and four of them are quicker than three. */
    nir_value *data = emit_pointer_member(b, attributes, attribute + offsetof(kernel_attribute, data));
    unsigned word_count = pixel_word_count(key.format);
    nir_value *words[ELEMENT_MAX_WORDS];
    for (unsigned first = 0; first < word_count; first += 4) {
        nir_load_memory(b, data, offset, first * sizeof(uint32_t), sizeof(uint32_t), MEMORY_FIXED, &words[first],
                        word_count - first > 2 ? 4 : word_count - first);
    }
    emit_unpack_pixel(b, key.format, words, builder->attributes[slot]);
}

static nir_value *system_value_of(nir_builder *b, const vertex_builder *builder, system_value value)
{
    switch (value) {
    case SYSTEM_VERTEX_ID:
        return builder->vertex_id;
    case SYSTEM_INSTANCE_ID:
        return EMIT_WORK_MEMBER(b, vertex_work, instance);
    case SYSTEM_BASE_VERTEX:
        return EMIT_WORK_MEMBER(b, vertex_work, parameters.base_vertex);
    case SYSTEM_BASE_INSTANCE:
        return EMIT_WORK_MEMBER(b, vertex_work, parameters.base_instance);
    case SYSTEM_DRAW_ID:
        return EMIT_WORK_MEMBER(b, vertex_work, parameters.draw_id);
    default:
        arena_fail("a vertex shader has no such system value");
    }
}

static bool lower_vertex_input(nir_builder *b, nir_instr *instr, void *data)
{
    vertex_builder *builder = data;
    nir_value *value;
    if (instr->op == NIR_OP_LOAD_INPUT)
        value = builder->attributes[instr->io.slot][instr->io.component];
    else if (instr->op == NIR_OP_LOAD_SYSTEM_VALUE)
        value = system_value_of(b, builder, instr->io.slot);
    else
        return false;
    nir_replace_instr(instr, &value);
    return true;
}

/* Starts the kernel, and its loop over the vertices. */
static nir_instr *begin_vertex_loop(vertex_builder *builder, arena *pool, const kernel_source *source,
                                    const vertex_key *key)
{
    nir_builder *b = &builder->kernel.b;
    builder->key = key;
    kernel_begin(&builder->kernel, pool, source, key->samplers);
    nir_instr *loop = emit_begin_count(b, nir_imm_int(b, 0));
    builder->first_vertex = &loop->parameters[0];
    nir_value *ids = EMIT_WORK_POINTER(b, vertex_work, vertex_ids);
    nir_value *id_offset = emit_imul_imm(b, builder->first_vertex, sizeof(uint32_t));
    builder->vertex_id = nir_load_lanes(b, ids, id_offset, 0, sizeof(uint32_t), MEMORY_FIXED);
    return loop;
}

nir_shader *build_vertex_kernel(arena *pool, const kernel_source *source, const vertex_key *key)
{
    vertex_builder *builder = ARENA_NEW(pool, vertex_builder);
    kernel_builder *kernel = &builder->kernel;
    nir_builder *b = &kernel->b;
    nir_instr *loop = begin_vertex_loop(builder, pool, source, key);
    unsigned attribute_count = 0;
    bits_foreach (slot, source->nir->usage.input_slots)
        fetch_attribute(builder, slot, attribute_count++);
    nir_value *vertex = nir_iadd(b, builder->first_vertex, nir_lane_index(b));
    kernel_place_padded_body(kernel, nir_ult(b, vertex, EMIT_WORK_MEMBER(b, vertex_work, count)));
    emit_end_count(b, loop, JIT_LANES, EMIT_WORK_MEMBER(b, vertex_work, count));

    kernel_lower_body(kernel, lower_vertex_input, builder);
    kernel_store_vertices(kernel, key, builder->first_vertex);
    return kernel_finish(kernel);
}

nir_shader *build_projection_kernel(arena *pool, const kernel_source *source, const vertex_key *key)
{
    vertex_builder *builder = ARENA_NEW(pool, vertex_builder);
    kernel_builder *kernel = &builder->kernel;
    nir_builder *b = &kernel->b;
    nir_instr *loop = begin_vertex_loop(builder, pool, source, key);
    const uint8_t *layout = source->nir->usage.outputs;
    nir_value *vertices = EMIT_WORK_POINTER(b, vertex_work, raw_vertices);
    nir_value *offset = emit_imul_imm(b, builder->vertex_id, raw_vertex_size(layout));
    for (unsigned slot = 0; slot < VARYING_SLOT_COUNT; slot++) {
        bits_foreach (component, layout[slot])
            kernel->outputs[slot][component] =
                emit_raw_load(b, vertices, offset, layout, (nir_io){.slot = slot, .component = component});
    }
    kernel_store_vertices(kernel, key, builder->first_vertex);
    emit_end_count(b, loop, JIT_LANES, EMIT_WORK_MEMBER(b, vertex_work, count));
    return kernel_finish(kernel);
}
