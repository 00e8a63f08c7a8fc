/* Fetches eight vertices, shades them, and projects them into the window. */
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
            index = nir_iadd(b, index, EMIT_WORK_MEMBER(b, vertex_work, base_instance));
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

static bool lower_vertex_input(nir_builder *b, nir_instr *instr, void *data)
{
    vertex_builder *builder = data;
    nir_value *value;
    if (instr->op == NIR_OP_LOAD_INPUT)
        value = builder->attributes[instr->io.slot][instr->io.component];
    else if (instr->op == NIR_OP_LOAD_SYSTEM_VALUE && instr->io.slot == SYSTEM_VERTEX_ID)
        value = builder->vertex_id;
    else if (instr->op == NIR_OP_LOAD_SYSTEM_VALUE)
        value = EMIT_WORK_MEMBER(b, vertex_work, instance);
    else
        return false;
    nir_replace_instr(instr, &value);
    return true;
}

static nir_value *viewport_member(nir_builder *b, size_t array_offset, unsigned index)
{
    return emit_member(b, EMIT_WORK_POINTER(b, vertex_work, viewport), array_offset + index * sizeof(float));
}

/* Returns the planes that it tested, and sets `is_inside` for those. A NaN is outside. */
static uint32_t test_planes(vertex_builder *builder, nir_value *const position[4], nir_value **is_inside)
{
    nir_builder *b = &builder->kernel.b;
    const vertex_key *key = builder->key;
    nir_value *w = position[3];
    nir_value *zero = nir_imm_float(b, 0);
    for (unsigned axis = 0; axis < 2; axis++) {
        nir_value *low = nir_fmul(b, viewport_member(b, offsetof(kernel_viewport, guard_min), axis), w);
        nir_value *high = nir_fmul(b, viewport_member(b, offsetof(kernel_viewport, guard_max), axis), w);
        is_inside[CLIP_MIN_X + 2 * axis] = nir_fge(b, position[axis], low);
        is_inside[CLIP_MAX_X + 2 * axis] = nir_fge(b, high, position[axis]);
    }
    is_inside[CLIP_NEAR] = nir_fge(b, position[2], key->depth_zero_to_one ? zero : nir_fneg(b, w));
    is_inside[CLIP_FAR] = nir_fge(b, w, position[2]);
    is_inside[CLIP_EYE] = nir_fge(b, w, nir_imm_float(b, CLIP_MIN_W));
    bits_foreach (i, key->clip_distances) {
        nir_value *distance = kernel_output(&builder->kernel, VARYING_CLIP_DISTANCE0 + i / 4, i % 4);
        is_inside[CLIP_USER0 + i] = nir_fge(b, distance, zero);
    }

    uint32_t planes = low_bits(CLIP_USER0) | key->clip_distances << CLIP_USER0;
    return key->depth_clamp ? planes & ~(BIT(CLIP_NEAR) | BIT(CLIP_FAR)) : planes;
}

static void mark_outside_vertices(vertex_builder *builder, nir_value *const position[4], nir_value *window[4])
{
    nir_builder *b = &builder->kernel.b;
    nir_value *is_inside[CLIP_PLANE_COUNT];
    uint32_t planes = test_planes(builder, position, is_inside);
    nir_value *is_inside_all = nir_imm_bool(b, true);
    bits_foreach (plane, planes)
        is_inside_all = nir_iand(b, is_inside_all, is_inside[plane]);

    nir_instr *branch = nir_push_if(b, emit_any(b, nir_inot(b, is_inside_all)));
    nir_value *one = nir_imm_int(b, 1);
    nir_store_memory(b, nir_kernel_argument(b, KERNEL_WORK), nir_imm_int(b, 0), &one, 1,
                     offsetof(vertex_work, has_outside), sizeof(uint32_t));
    nir_value *outside_planes = nir_imm_int(b, 0);
    bits_foreach (plane, planes)
        outside_planes =
            nir_ior(b, outside_planes, nir_select(b, is_inside[plane], nir_imm_int(b, 0), nir_imm_int(b, BIT(plane))));
    nir_value *marked[2] = {
        nir_select(b, is_inside_all, window[0], nir_imm_int(b, VERTEX_OUTSIDE)),
        nir_select(b, is_inside_all, window[1], outside_planes),
    };
    emit_end_override(b, branch, marked, window, 2);
}

/* The same steps as project_vertex(), so that clipping leaves a triangle's other corners where they were. */
static void project(vertex_builder *builder, nir_value *const position[4], nir_value *window[4])
{
    nir_builder *b = &builder->kernel.b;
    window[3] = nir_fdiv(b, nir_imm_float(b, 1), position[3]);
    for (unsigned axis = 0; axis < 3; axis++) {
        nir_value *device = nir_fmul(b, position[axis], window[3]);
        nir_value *scaled = nir_fmul(b, device, viewport_member(b, offsetof(kernel_viewport, scale), axis));
        window[axis] = nir_fadd(b, scaled, viewport_member(b, offsetof(kernel_viewport, translate), axis));
        if (axis < 2)
            window[axis] = nir_f2i_round(b, window[axis], 32);
    }
    mark_outside_vertices(builder, position, window);
}

/* Stores four words of each lane's element of an array. */
static void store_group(vertex_builder *builder, nir_value *array, unsigned stride, size_t displacement,
                        nir_value *const words[4])
{
    nir_builder *b = &builder->kernel.b;
    nir_value *first = nir_address_add(b, array, emit_imul_imm(b, builder->first_vertex, stride));
    nir_store_memory(b, first, emit_imul_imm(b, nir_lane_index(b), stride), words, 4, displacement, sizeof(uint32_t));
}

static void store_shaded_vertex(vertex_builder *builder, nir_value *const position[4])
{
    nir_builder *b = &builder->kernel.b;
    nir_value *words[4 + MAX_VARYING_COMPONENTS];
    project(builder, position, words);
    unsigned count = 4;
    for (unsigned slot = 0; slot < VARYING_SLOT_COUNT; slot++) {
        bits_foreach (component, builder->key->varyings[slot])
            words[count++] = kernel_output(&builder->kernel, slot, component);
    }
    while (count % 4)
        words[count++] = nir_imm_int(b, 0);

    nir_value *vertices = EMIT_WORK_POINTER(b, vertex_work, vertices);
    for (unsigned first = 0; first < count; first += 4)
        store_group(builder, vertices, count * sizeof(uint32_t), first * sizeof(uint32_t), &words[first]);
}

static void store_extras(vertex_builder *builder)
{
    kernel_builder *kernel = &builder->kernel;
    nir_value *extras = EMIT_WORK_POINTER(&kernel->b, vertex_work, extras);

    for (unsigned first = 0; builder->key->clip_distances >> first; first += 4) {
        nir_value *distances[4];
        for (unsigned i = 0; i < 4; i++)
            distances[i] = kernel_output(kernel, VARYING_CLIP_DISTANCE0 + first / 4, i);
        store_group(builder, extras, sizeof(vertex_extras),
                    offsetof(vertex_extras, clip_distances) + first * sizeof(float), distances);
    }

    if (kernel->source->nir->usage.output_slots &
        (BIT(VARYING_POINT_SIZE) | BIT(VARYING_EDGE_FLAG) | BIT(VARYING_LAYER) | BIT(VARYING_VIEWPORT))) {
        nir_value *rest[4] = {kernel_output(kernel, VARYING_POINT_SIZE, 0), kernel_output(kernel, VARYING_EDGE_FLAG, 0),
                              kernel_output(kernel, VARYING_LAYER, 0), kernel_output(kernel, VARYING_VIEWPORT, 0)};
        store_group(builder, extras, sizeof(vertex_extras), offsetof(vertex_extras, point_size), rest);
    }
}

static void store_for_rasterizer(vertex_builder *builder)
{
    kernel_builder *kernel = &builder->kernel;
    nir_value *position[4];
    for (unsigned i = 0; i < 4; i++)
        position[i] = kernel_output(kernel, VARYING_POSITION, i);
    store_group(builder, EMIT_WORK_POINTER(&kernel->b, vertex_work, positions), sizeof(clip_position), 0, position);
    store_extras(builder);
    store_shaded_vertex(builder, position);
}

static void store_raw(vertex_builder *builder)
{
    nir_builder *b = &builder->kernel.b;
    unsigned size = raw_vertex_size(builder->kernel.source->nir->usage.outputs);
    nir_value *vertices = EMIT_WORK_POINTER(b, vertex_work, raw_vertices);
    nir_value *first = nir_address_add(b, vertices, emit_imul_imm(b, builder->first_vertex, size));
    kernel_store_raw_vertex(&builder->kernel, first, emit_imul_imm(b, nir_lane_index(b), size));
}

static void load_raw(vertex_builder *builder)
{
    kernel_builder *kernel = &builder->kernel;
    nir_builder *b = &kernel->b;
    const uint8_t *layout = kernel->source->nir->usage.outputs;
    nir_value *vertices = EMIT_WORK_POINTER(b, vertex_work, raw_vertices);
    nir_value *offset = emit_imul_imm(b, builder->vertex_id, raw_vertex_size(layout));
    for (unsigned slot = 0; slot < VARYING_SLOT_COUNT; slot++) {
        bits_foreach (component, layout[slot])
            kernel->outputs[slot][component] =
                emit_raw_load(b, vertices, offset, layout, (nir_io){.slot = slot, .component = component});
    }
}

nir_shader *build_vertex_kernel(arena *pool, const kernel_source *source, const vertex_key *key)
{
    vertex_builder *builder = ARENA_NEW(pool, vertex_builder);
    builder->key = key;
    kernel_builder *kernel = &builder->kernel;
    nir_builder *b = &kernel->b;
    kernel_begin(kernel, pool, source, key->samplers);

    nir_instr *loop = emit_begin_count(b, nir_imm_int(b, 0));
    builder->first_vertex = &loop->parameters[0];
    nir_value *ids = EMIT_WORK_POINTER(b, vertex_work, vertex_ids);
    nir_value *id_offset = emit_imul_imm(b, builder->first_vertex, sizeof(uint32_t));
    builder->vertex_id = nir_load_lanes(b, ids, id_offset, 0, sizeof(uint32_t), MEMORY_FIXED);
    if (key->role == VERTEX_FROM_RAW) {
        load_raw(builder);
        store_for_rasterizer(builder);
        emit_end_count(b, loop, JIT_LANES, EMIT_WORK_MEMBER(b, vertex_work, count));
        return kernel_finish(kernel);
    }

    unsigned attribute_count = 0;
    bits_foreach (slot, source->nir->usage.input_slots)
        fetch_attribute(builder, slot, attribute_count++);
    if (source->nir->usage.has_side_effects) {
        nir_value *vertex = nir_iadd(b, builder->first_vertex, nir_lane_index(b));
        kernel_mark_helpers(kernel, nir_ult(b, vertex, EMIT_WORK_MEMBER(b, vertex_work, count)));
    }
    kernel_place_body(kernel);
    emit_end_count(b, loop, JIT_LANES, EMIT_WORK_MEMBER(b, vertex_work, count));

    kernel_lower_body(kernel, lower_vertex_input, builder);
    if (key->role == VERTEX_TO_RAW)
        store_raw(builder);
    else
        store_for_rasterizer(builder);
    return kernel_finish(kernel);
}
