/*
 * A kernel is a linked shader inside a loop over its work, with the fixed stages around it fused in.
 * The functions here work on a copy of the shader, under arena_guard().
 */
#pragma once

#include "drivers/cpu/shader/emit.h"
#include "drivers/cpu/shader/keys.h"

/* The buffer index by which a shader reads its preamble's results. */
#define PREAMBLE_BUFFER PIPE_MAX_CONSTANT_BUFFERS

/* What all kernels of one shader share. */
typedef struct kernel_source {
    const nir_shader *nir;
    /* The bytes of kernel_constants before the uniforms. */
    uint32_t preamble_size;
    /* Where image unit 0 is, among the sampler keys and the kernel_textures. */
    uint32_t first_image_slot;
    bool demotes;
} kernel_source;

typedef enum fragment_loop {
    LOOP_OVER_QUADS,
    LOOP_OVER_SPANS,
} fragment_loop;

nir_shader *build_vertex_kernel(arena *pool, const kernel_source *source, const vertex_key *key);
nir_shader *build_tess_control_kernel(arena *pool, const kernel_source *source, const vertex_key *key);
nir_shader *build_tess_evaluation_kernel(arena *pool, const kernel_source *source, const vertex_key *key);
/* For VERTEX_FROM_RAW. */
nir_shader *build_projection_kernel(arena *pool, const kernel_source *source, const vertex_key *key);
nir_shader *build_geometry_kernel(arena *pool, const kernel_source *source, const vertex_key *key);
nir_shader *build_fragment_kernel(arena *pool, const kernel_source *source, const fragment_key *key,
                                  fragment_loop loop);
nir_shader *build_compute_kernel(arena *pool, const kernel_source *source, const sampler_key *samplers);

/*
 * Moves the arithmetic that depends on uniforms alone out of `shader`, into a kernel that runs once for a draw.
 * Returns that kernel, or NULL if it would not pay.
 */
nir_shader *extract_preamble(arena *pool, nir_shader *shader, uint32_t *preamble_size);

/* Moves what does not change in a loop to just before it. */
void hoist_invariants(nir_shader *shader);

/*
 * Makes a finished kernel run a short loop of its shader for two vectors at once, if it has one. `vectors` is the
 * kernel's own loop, whose counter goes by `step` up to `end`, and none of whose rounds reads what another stores.
 */
void interleave_short_loop(nir_shader *shader, nir_instr *vectors, int32_t step, nir_value *end);

/* The steps that every kind of kernel takes, in this order. */
typedef struct kernel_builder {
    nir_builder b;
    const kernel_source *source;
    const sampler_key *samplers;
    /* The shader's own instructions, while they are in no block. */
    list_link body;
    /* Just after them, once they are placed. */
    nir_builder after_body;
    nir_value *outputs[SHADER_MAX_SLOTS][4];
    /* Set in the lanes that must not write to storage. NULL where all may. */
    nir_variable *is_helper;
    /* Whether the lanes are always 4x2 pixels of one triangle. */
    bool lanes_form_block;
} kernel_builder;

/* Starts with an empty function, in which the caller opens its loops. */
void kernel_begin(kernel_builder *kernel, arena *pool, const kernel_source *source, const sampler_key *samplers);
/* Whether each lane may write to storage and images. */
nir_value *kernel_may_write(nir_builder *b, const kernel_builder *kernel);
/* Keeps the lanes in which `is_real` is false from writing to storage. */
void kernel_mark_helpers(kernel_builder *kernel, nir_value *is_real);
/* Puts the shader at the cursor. The caller then closes its loops. */
void kernel_place_body(kernel_builder *kernel);
/* The same, where the lanes in which `is_real` is false only pad the vector. They store nothing, and join no subgroup.
 */
void kernel_place_padded_body(kernel_builder *kernel, nir_value *is_real);
/* Lowers constants, textures, images and storage, collects the outputs, and leaves the cursor after the shader. */
void kernel_lower_body(kernel_builder *kernel, nir_visitor *lower_stage_instr, void *data);
/* An output's value, or its default from (0, 0, 0, 1). */
nir_value *kernel_output(kernel_builder *kernel, unsigned slot, unsigned component);
/* Stores the outputs at each lane's own offset. */
void kernel_store_raw_vertex(kernel_builder *kernel, nir_value *vertices, nir_value *offset);
/* Stores them as the key's role asks, for the vertices of a vertex_work from `first_vertex` on. */
void kernel_store_vertices(kernel_builder *kernel, const vertex_key *key, nir_value *first_vertex);
nir_shader *kernel_finish(kernel_builder *kernel);

/* One component of the raw vertex at each lane's offset. `layout` is the outputs of the shader that made it. */
nir_value *emit_raw_load(nir_builder *b, nir_value *vertices, nir_value *offset, const uint8_t *layout, nir_io io);

/* A draw's copy of the uniforms is padded to hold such offsets. Any other is clamped as the kernel runs. */
static inline bool is_plain_uniform_offset(const nir_value *offset)
{
    const uint32_t most_uniform_bytes = 1 << 17;
    return nir_is_constant(offset) && nir_constant_uint(offset) < most_uniform_bytes;
}

/* Replaces each access to storage buffers and shared memory. All else of the shader must be lowered already. */
void lower_storage(const kernel_builder *kernel);

/* The value of a load_constant, whose offset is `offset`. */
nir_value *emit_constant_load(nir_builder *b, const nir_instr *load, nir_value *offset, uint32_t preamble_size);
