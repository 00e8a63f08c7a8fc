/* A shader of the CPU driver, and the kernels compiled from it. Any thread may ask for a variant. */
#pragma once

#include <pthread.h>

#include "drivers/cpu/shader/kernel.h"
#include "drivers/cpu/shader/uniform_facts.h"
#include "drivers/cpu/stream_output.h"
#include "pipe/object.h"
#include "pipe/screen.h"

/* The kernels for one key. They live as long as their shader. */
typedef struct shader_variant {
    struct shader_variant *next;
    /* Over vertices, or over quads. */
    jit_kernel *kernel;
    /* NULL where a second copy of the shader would not pay. */
    jit_kernel *span_kernel;
    size_t workspace_size;
    bool fetches_targets;
    /* Kept only so that it is not compiled, and complained of, at every draw. */
    bool is_refused;
    _Alignas(8) uint8_t key[];
} shader_variant;

struct pipe_shader {
    pipe_object object;
    arena pool;
    kernel_source source;
    /* NULL if it has none. */
    jit_kernel *preamble;
    /* The bytes of uniforms that its constant offsets reach. */
    uint32_t uniforms_size;
    /* Of its texture units and then its image units, each up to the last that it uses. */
    uint32_t texture_slot_count;
    /* Of a fragment shader: its inputs, and a bit for each that is not interpolated, or not with perspective. */
    uint32_t varying_count;
    uint64_t flat_varyings[MAX_VARYING_COMPONENTS / 64];
    uint64_t linear_varyings[MAX_VARYING_COMPONENTS / 64];
    /* NULL unless transform feedback records it. */
    const stream_copies *stream_copies;
    uniform_questions questions;
    bool has_centroid;
    /* Whether it has is_helper_invocation. */
    bool sees_helpers;
    /* Whether it asks which sample it has, or has an input that is interpolated there. */
    bool needs_samples;
    pthread_mutex_t variants_lock;
    shader_variant *variants;
};

pipe_shader *cpu_shader_create(pipe_screen *screen, const nir_shader *nir, const pipe_stream_layout *stream_layout);

/* These compile the variant when it is new, and return NULL if that fails. */
const shader_variant *cpu_vertex_variant(pipe_shader *shader, const vertex_key *key);
const shader_variant *cpu_fragment_variant(pipe_shader *shader, const fragment_key *key);
const shader_variant *cpu_compute_variant(pipe_shader *shader, const sampler_key *samplers);

static inline const nir_usage *cpu_shader_usage(const pipe_shader *shader)
{
    return &shader->source.nir->usage;
}
