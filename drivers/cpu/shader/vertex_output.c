/* Stores eight shaded vertices: as they are, or tested against the clip planes and projected into the window. */
#include "drivers/cpu/shader/kernel.h"

typedef struct vertex_store {
    kernel_builder *kernel;
    const vertex_key *key;
    /* The place of the first lane's vertex in the work's arrays. */
    nir_value *first_vertex;
} vertex_store;

static nir_value *viewport_member(nir_builder *b, size_t array_offset, unsigned index)
{
    return emit_member(b, EMIT_WORK_POINTER(b, vertex_work, viewport), array_offset + index * sizeof(float));
}

/* Returns the planes that it tested, and sets `is_inside` for those. A NaN is outside. */
static uint32_t test_planes(const vertex_store *store, nir_value *const position[4], nir_value **is_inside)
{
    nir_builder *b = &store->kernel->b;
    const vertex_key *key = store->key;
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
        nir_value *distance = kernel_output(store->kernel, VARYING_CLIP_DISTANCE0 + i / 4, i % 4);
        is_inside[CLIP_USER0 + i] = nir_fge(b, distance, zero);
    }

    const uint8_t *outputs = store->kernel->source->nir->usage.outputs;
    uint32_t cull_distances = outputs[VARYING_CULL_DISTANCE0] | outputs[VARYING_CULL_DISTANCE0 + 1] << 4;
    bits_foreach (i, cull_distances) {
        nir_value *distance = kernel_output(store->kernel, VARYING_CULL_DISTANCE0 + i / 4, i % 4);
        is_inside[CLIP_CULL0 + i] = nir_fge(b, distance, zero);
    }

    uint32_t planes = low_bits(CLIP_USER0) | key->clip_distances << CLIP_USER0 | cull_distances << CLIP_CULL0;
    return key->depth_clamp ? planes & ~(BIT(CLIP_NEAR) | BIT(CLIP_FAR)) : planes;
}

static void mark_outside_vertices(const vertex_store *store, nir_value *const position[4], nir_value *window[4])
{
    nir_builder *b = &store->kernel->b;
    nir_value *is_inside[CLIP_BIT_COUNT];
    uint32_t planes = test_planes(store, position, is_inside);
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
static void project(const vertex_store *store, nir_value *const position[4], nir_value *window[4])
{
    nir_builder *b = &store->kernel->b;
    window[3] = nir_fdiv(b, nir_imm_float(b, 1), position[3]);
    for (unsigned axis = 0; axis < 3; axis++) {
        nir_value *device = nir_fmul(b, position[axis], window[3]);
        nir_value *scaled = nir_fmul(b, device, viewport_member(b, offsetof(kernel_viewport, scale), axis));
        window[axis] = nir_fadd(b, scaled, viewport_member(b, offsetof(kernel_viewport, translate), axis));
        if (axis < 2)
            window[axis] = nir_f2i_round(b, window[axis], 32);
    }
    mark_outside_vertices(store, position, window);
}

/* Stores four words of each lane's element of an array. */
static void store_group(const vertex_store *store, nir_value *array, unsigned stride, size_t displacement,
                        nir_value *const words[4])
{
    nir_builder *b = &store->kernel->b;
    nir_value *first = nir_address_add(b, array, emit_imul_imm(b, store->first_vertex, stride));
    nir_store_memory(b, first, emit_imul_imm(b, nir_lane_index(b), stride), words, 4, displacement, sizeof(uint32_t));
}

static void store_shaded_vertex(const vertex_store *store, nir_value *const position[4])
{
    nir_builder *b = &store->kernel->b;
    nir_value *words[4 + MAX_VARYING_COMPONENTS];
    project(store, position, words);
    unsigned count = 4;
    for (unsigned slot = 0; slot < VARYING_SLOT_COUNT; slot++) {
        bits_foreach (component, store->key->varyings[slot])
            words[count++] = kernel_output(store->kernel, slot, component);
    }
    while (count % 4)
        words[count++] = nir_imm_int(b, 0);

    nir_value *vertices = EMIT_WORK_POINTER(b, vertex_work, vertices);
    for (unsigned first = 0; first < count; first += 4)
        store_group(store, vertices, count * sizeof(uint32_t), first * sizeof(uint32_t), &words[first]);
}

static void store_extras(const vertex_store *store)
{
    kernel_builder *kernel = store->kernel;
    nir_value *extras = EMIT_WORK_POINTER(&kernel->b, vertex_work, extras);

    for (unsigned first = 0; store->key->clip_distances >> first; first += 4) {
        nir_value *distances[4];
        for (unsigned i = 0; i < 4; i++)
            distances[i] = kernel_output(kernel, VARYING_CLIP_DISTANCE0 + first / 4, i);
        store_group(store, extras, sizeof(vertex_extras),
                    offsetof(vertex_extras, clip_distances) + first * sizeof(float), distances);
    }

    if (kernel->source->nir->usage.output_slots &
        (BIT(VARYING_POINT_SIZE) | BIT(VARYING_EDGE_FLAG) | BIT(VARYING_LAYER) | BIT(VARYING_VIEWPORT))) {
        nir_value *rest[4] = {kernel_output(kernel, VARYING_POINT_SIZE, 0), kernel_output(kernel, VARYING_EDGE_FLAG, 0),
                              kernel_output(kernel, VARYING_LAYER, 0), kernel_output(kernel, VARYING_VIEWPORT, 0)};
        store_group(store, extras, sizeof(vertex_extras), offsetof(vertex_extras, point_size), rest);
    }
}

static void store_for_rasterizer(const vertex_store *store)
{
    kernel_builder *kernel = store->kernel;
    nir_builder *b = &kernel->b;
    nir_value *position[4];
    nir_value *positions = EMIT_WORK_POINTER(b, vertex_work, positions);
    nir_value *offset = emit_imul_imm(b, store->first_vertex, sizeof(float));
    for (unsigned i = 0; i < 4; i++) {
        position[i] = kernel_output(kernel, VARYING_POSITION, i);
        nir_store_lanes(b, positions, offset, position[i], i * sizeof(float[BATCH_MAX_VERTICES]), sizeof(float));
    }
    store_extras(store);
    store_shaded_vertex(store, position);
}

static void store_raw(const vertex_store *store)
{
    nir_builder *b = &store->kernel->b;
    unsigned size = raw_vertex_size(store->kernel->source->nir->usage.outputs);
    nir_value *vertices = EMIT_WORK_POINTER(b, vertex_work, raw_vertices);
    nir_value *first = nir_address_add(b, vertices, emit_imul_imm(b, store->first_vertex, size));
    kernel_store_raw_vertex(store->kernel, first, emit_imul_imm(b, nir_lane_index(b), size));
}

void kernel_store_vertices(kernel_builder *kernel, const vertex_key *key, nir_value *first_vertex)
{
    vertex_store store = {kernel, key, first_vertex};
    if (key->role == VERTEX_TO_RAW)
        store_raw(&store);
    else
        store_for_rasterizer(&store);
}
