/*
 * A variant is a pipe shader made for one key, from a program's stage or from fixed function. It never changes.
 * A program's variants last as long as its executable, and serve all contexts; generated ones belong to one context.
 */
#pragma once

#include "gl/legacy/state_uniform.h"
#include "gl/state_tracker/shader_key.h"
#include "gl/state_tracker/shaders.h"

/* A state uniform, and its place in constant buffer 0, in bytes. */
typedef struct st_state_binding {
    uint64_t dirty_bits;
    gl_state_uniform uniform;
    uint32_t offset;
} st_state_binding;

struct st_variant {
    struct st_variant *next;
    st_shader_key key;
    /* One that is evaluated has only its NIR, and the rest have only a pipe shader. */
    pipe_shader *shader;
    const nir_shader *nir;
    arena pool;
    nir_usage usage;
    /* Of constant buffer 0: the program's own uniforms, and the whole. */
    uint32_t uniform_size;
    uint32_t constant_size;
    /* Where the context's choice for each of the stage's subroutine locations goes. */
    shader_stage stage;
    uint32_t subroutine_offset;
    uint32_t subroutine_count;
    /* Those of all the bindings, and of the subroutines. */
    uint64_t dirty_bits;
    uint32_t binding_count;
    st_state_binding bindings[];
};

/* Finds or makes one. `executable` is NULL for fixed function. Returns NULL when out of memory. */
const st_variant *st_get_variant(gl_context *ctx, gl_executable *executable, shader_stage stage,
                                 const st_shader_key *key);
void st_free_generated_variants(gl_context *ctx);

/* Fills in those of its state uniforms and subroutines that depend on `dirty`. */
void st_write_state_uniforms(gl_context *ctx, const st_variant *variant, uint64_t dirty, uint8_t *constants);
/* Of the last vertex stage: a bit for each distance that it writes and that is enabled. */
uint32_t st_applied_clip_distances(const gl_context *ctx, const st_variant *variant);

/* The executable that supplies a stage; NULL for fixed function, or if the stage does not run. */
gl_executable *st_stage_executable(const gl_context *ctx, shader_stage stage);

/* shader_key.c. These fill a zeroed key. The fragment stage reads `varyings`, which has a bit for each varying_slot. */
void st_make_fragment_key(gl_context *ctx, st_shader_key *key);
void st_make_vertex_key(gl_context *ctx, shader_stage stage, uint64_t varyings, st_shader_key *key);
void st_make_evaluation_key(gl_context *ctx, st_shader_key *key);
/* The one part of a key that the core profile has. */
st_smoothing st_find_smoothing(gl_context *ctx);

/* texturing_key.c */
void st_make_texturing_key(gl_context *ctx, st_fixed_fragment_key *key);
