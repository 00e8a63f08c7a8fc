/* Vectors and GL state for the code that generates fixed function and variants. All of it runs under arena_guard(). */
#pragma once

#include "compiler/nir/nir_builder.h"
#include "gl/arb_program/ati_shader_state.h"
#include "gl/state_tracker/variant.h"
#include "util/array.h"

typedef struct st_builder {
    nir_builder *b;
    ARRAY_OF(st_state_binding) bindings;
    uint32_t constant_size;
    /* What the key's `shader_hash` stands for, or NULL. */
    const gl_ati_code *ati_code;
} st_builder;

/* Components that a value lacks are NULL. */
typedef struct st_vector {
    nir_value *c[4];
} st_vector;

/* Records that a shader reads the named state at this offset. An unknown name fails the guard. */
void st_bind_state(st_builder *builder, arena *pool, const char *name, uint32_t offset);
/* The offset of the state, which is added to the constant buffer if need be. `index` fills empty brackets. */
uint32_t st_state_offset(st_builder *builder, const char *name, unsigned index);
st_vector st_load_state(st_builder *builder, const char *name, unsigned index);
/* The named 3x3 or 4x4 matrix times the vector, in the order of operations that GLSL's product has. */
st_vector st_transform(st_builder *builder, const char *name, unsigned index, st_vector vector);

st_vector st_load_inputs(nir_builder *b, unsigned slot);
void st_store_outputs(nir_builder *b, unsigned slot, st_vector vector);

st_vector st_splat(nir_value *value);
st_vector st_xyz(st_vector vector);
/* These work on the components that both vectors have. */
st_vector st_add(nir_builder *b, st_vector x, st_vector y);
st_vector st_subtract(nir_builder *b, st_vector x, st_vector y);
st_vector st_multiply(nir_builder *b, st_vector x, st_vector y);
nir_value *st_dot(nir_builder *b, st_vector x, st_vector y);
st_vector st_scale(nir_builder *b, st_vector vector, nir_value *factor);
st_vector st_saturate(nir_builder *b, st_vector vector);
st_vector st_normalize(nir_builder *b, st_vector vector);
/* `from` where the weight is 0, and `to` where it is 1. */
st_vector st_mix(nir_builder *b, st_vector from, st_vector to, st_vector weight);

/* The generators. Each fills the empty shader that the builder is in. */
void st_build_fixed_vertex(st_builder *builder, const st_fixed_vertex_key *key);
void st_build_fixed_fragment(st_builder *builder, const st_fixed_fragment_key *key);
/* These two are parts of that. The second returns the colour. */
st_vector st_sample_unit(nir_builder *b, const st_fixed_fragment_key *key, unsigned unit, st_vector coordinates);
st_vector st_build_ati_shader(st_builder *builder, const st_fixed_fragment_key *key, const gl_ati_code *code);
/* A bit for each varying_slot that fixed function's fragment stage reads, for the key that the context has now. */
uint64_t st_texturing_inputs(const gl_context *ctx, const st_fixed_fragment_key *key);
/* Sets the lit colours in `outputs`, which has a vector for each varying_slot. */
void st_build_lighting(st_builder *builder, const st_lighting_key *key, st_vector eye_position, st_vector normal,
                       st_vector *outputs);

/* These change a linked shader whose usage is gathered. */
void st_lower_vertex_variant(st_builder *builder, nir_shader *shader, const st_variant_key *key);
void st_lower_fragment_variant(st_builder *builder, nir_shader *shader, const st_variant_key *key);
