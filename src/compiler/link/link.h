/*
 * The linker: compiled shaders in, one lowered shader per stage and the program's resource lists out.
 *
 * It works on NIR alone. It only reads the shaders that it is given, so several threads may link them at once.
 * A linked program never changes, and lives in an arena that the caller owns.
 */
#pragma once

#include "compiler/link/linked_uniform.h"
#include "compiler/nir/nir_abilities.h"

#define LINK_MAX_SAMPLERS 32
#define LINK_MAX_UNIFORM_BLOCKS 15
#define LINK_MAX_FEEDBACK_BUFFERS 4
#define LINK_MAX_FEEDBACK_COMPONENTS 128

/* What the device does in one stage. Sizes are in 32-bit components. */
typedef struct link_stage_options {
    nir_abilities abilities;
    uint32_t max_uniform_components;
    uint32_t max_input_components;
    uint32_t max_output_components;
    uint32_t max_samplers;
    uint32_t max_uniform_blocks;
} link_stage_options;

typedef struct link_options {
    link_stage_options stages[STAGE_COUNT];
    /* The bits of a true boolean in a constant buffer, where the stage has integers. */
    uint32_t true_bits;
    /* An ES context's programs need both a vertex and a fragment shader. */
    bool is_es;
    /* Tells REMOVED_WITH_VARYING from REMOVED_WITHOUT_EFFECT, at the cost of optimising more than once. */
    bool traces_dead_outputs;
    uint32_t max_attributes;
    uint32_t max_draw_buffers;
    uint32_t max_dual_source_draw_buffers;
    uint32_t max_clip_distances;
    uint32_t max_combined_samplers;
    uint32_t max_combined_uniform_blocks;
    uint32_t max_uniform_block_size;
    uint32_t max_uniform_locations;
    uint32_t max_geometry_total_output_components;
    uint32_t max_interleaved_feedback_components;
    uint32_t max_separate_feedback_components;
} link_options;

/* A location that the application chose for a name. `index` is a fragment output's blend source. */
typedef struct link_binding {
    const char *name;
    uint32_t location;
    uint32_t index;
} link_binding;

typedef struct link_request {
    const link_options *options;
    const nir_shader *const *shaders;
    uint32_t shader_count;
    const link_binding *attribute_bindings;
    uint32_t attribute_binding_count;
    const link_binding *output_bindings;
    uint32_t output_binding_count;
    /* What transform feedback records: interleaved in one buffer, or each in its own. */
    const char *const *feedback_names;
    uint32_t feedback_count;
    bool separate_feedback;
    /* The shaders may be just some of a pipeline: any stages will do, and all outputs of the last count as read. */
    bool is_partial;
} link_request;

/* A vertex attribute or a fragment output. */
typedef struct linked_variable {
    const char *name;
    const shader_type *type;
    /* The generic attribute or the draw buffer; -1 for a built-in. */
    int32_t location;
    uint32_t blend_index;
} linked_variable;

/* A piece of GL state that a stage reads, such as "gl_TextureMatrix[1]" or "gl_LightSource[2].diffuse". */
typedef struct linked_state_uniform {
    const char *name;
    /* A scalar, a vector or a matrix. It takes 32 bits a scalar, column by column, with no padding. */
    const shader_type *type;
    /* In bytes, from the start of the constant buffer. */
    uint32_t offset;
} linked_state_uniform;

/* One of a stage's sampler units. */
typedef struct linked_sampler {
    sampler_shape shape;
    /* The uniform, and its element, whose value names the texture unit. */
    uint32_t uniform;
    uint32_t element;
} linked_sampler;

typedef struct linked_stage {
    /* In the linked form of opcode_table.py, with its usage gathered. NULL if the program lacks the stage. */
    const nir_shader *shader;
    /* Constant buffer 0, in bytes: the program's own uniforms, then the state uniforms. Both are multiples of 4. */
    uint32_t uniform_size;
    uint32_t constant_size;
    const linked_state_uniform *state_uniforms;
    uint32_t state_uniform_count;
    linked_sampler samplers[LINK_MAX_SAMPLERS];
    uint32_t sampler_count;
    /* Constant buffer `i + 1` is the program's block `blocks[i]`. */
    uint32_t blocks[LINK_MAX_UNIFORM_BLOCKS];
    uint32_t block_count;
} linked_stage;

/* A name that the application gave to transform feedback. */
typedef struct linked_feedback_varying {
    const char *name;
    /* Of one element. */
    const shader_type *type;
    uint32_t size;
} linked_feedback_varying;

/* One recorded component. */
typedef struct linked_feedback_output {
    /* In words, from the start of the vertex. */
    uint16_t offset;
    uint8_t buffer;
    uint8_t slot;
    uint8_t component;
} linked_feedback_output;

/* What transform feedback records from the last stage before the rasteriser. */
typedef struct linked_feedback {
    ARRAY_OF(linked_feedback_varying) varyings;
    ARRAY_OF(linked_feedback_output) outputs;
    /* In words. */
    uint32_t strides[LINK_MAX_FEEDBACK_BUFFERS];
    uint32_t buffer_count;
    bool is_separate;
} linked_feedback;

typedef struct linked_program {
    linked_stage stages[STAGE_COUNT];
    /* A bit for each stage that it has. */
    uint32_t stage_mask;
    ARRAY_OF(linked_variable) attributes;
    ARRAY_OF(linked_variable) outputs;
    linked_feedback feedback;

    /* The active uniforms, in the order of their GL indices, and by name (without a last "[0]"). */
    ARRAY_OF(linked_uniform) uniforms;
    hash_map uniforms_by_name;
    ARRAY_OF(uniform_location) locations;
    ARRAY_OF(linked_block) blocks;
    ARRAY_OF(removed_uniform) removed_uniforms;
    /* What the uniforms hold after linking. See linked_uniform's `first_word`. */
    uint32_t *initial_words;
    uint32_t word_count;
    uint32_t true_bits;
} linked_program;

typedef struct link_result {
    /* NULL if the link failed. */
    const linked_program *program;
    /* Errors and warnings, a line each. Never NULL. */
    const char *log;
} link_result;

/* Whether a device with 16-bit numbers may use them for it. */
static inline bool link_precision_is_narrow(shader_precision precision)
{
    return precision == PRECISION_LOW || precision == PRECISION_MEDIUM;
}

/* Call it under Eka's floating-point mode. It needs no guard, and all of the result lives in `pool`. */
link_result link_program(arena *pool, const link_request *request);
