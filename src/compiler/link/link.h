/*
 * The linker: compiled shaders in, one lowered shader per stage and the program's resource lists out.
 *
 * It works on NIR alone. It only reads the shaders that it is given, so several threads may link them at once.
 * A linked program never changes, and lives in an arena that the caller owns.
 *
 * Each list below is one interface of GL 4.6, 7.3.1, in the order of its indices. A name never has the last "[0]" of an
 * array. It is never NULL, but it is empty where a SPIR-V module gives none. A `stage_mask` is "referenced by".
 */
#pragma once

#include "compiler/link/linked_uniform.h"
#include "compiler/nir/matrix_products.h"
#include "compiler/nir/nir_abilities.h"

#define LINK_MAX_SAMPLERS 32
#define LINK_MAX_IMAGES 32
#define LINK_MAX_UNIFORM_BLOCKS 15
/* Storage blocks and atomic counter buffers together. */
#define LINK_MAX_STORAGE_BUFFERS 32
#define LINK_MAX_SUBROUTINES 256
#define LINK_MAX_SUBROUTINE_LOCATIONS 1024
#define LINK_MAX_FEEDBACK_BUFFERS 4
#define LINK_MAX_FEEDBACK_COMPONENTS 256

/* What the device does in one stage. Sizes are in 32-bit components. */
typedef struct link_stage_options {
    nir_abilities abilities;
    uint32_t max_uniform_components;
    uint32_t max_input_components;
    uint32_t max_output_components;
    uint32_t max_samplers;
    uint32_t max_images;
    uint32_t max_uniform_blocks;
    uint32_t max_storage_blocks;
    uint32_t max_atomic_counters;
    uint32_t max_atomic_buffers;
} link_stage_options;

typedef struct link_options {
    link_stage_options stages[STAGE_COUNT];
    /* The bits of a true boolean in a constant buffer, where the stage has integers. */
    uint32_t true_bits;
    /* Whether built-in varyings count against a stage's limits too. */
    bool counts_builtin_varyings;
    /* Whether the context is an ES one, which has its own rules on the stages that a program needs. */
    bool is_es;
    /* Tells REMOVED_WITH_VARYING from REMOVED_WITHOUT_EFFECT, at the cost of optimising more than once. */
    bool traces_dead_outputs;
    uint32_t max_attributes;
    uint32_t max_draw_buffers;
    uint32_t max_dual_source_draw_buffers;
    uint32_t max_clip_distances;
    uint32_t max_cull_distances;
    uint32_t max_combined_clip_and_cull_distances;
    uint32_t max_combined_samplers;
    uint32_t max_combined_images;
    uint32_t max_combined_uniform_blocks;
    uint32_t max_combined_storage_blocks;
    uint32_t max_combined_atomic_counters;
    uint32_t max_combined_atomic_buffers;
    /* Images, storage blocks and fragment outputs together. */
    uint32_t max_combined_output_resources;
    /* In bytes. */
    uint32_t max_uniform_block_size;
    uint32_t max_storage_block_size;
    uint32_t max_shared_size;
    uint32_t max_uniform_locations;
    uint32_t max_patch_vertices;
    uint32_t max_patch_components;
    uint32_t max_tess_control_total_output_components;
    uint32_t max_geometry_total_output_components;
    uint32_t max_interleaved_feedback_components;
    uint32_t max_separate_feedback_components;
    uint32_t max_geometry_output_vertices;
    uint32_t max_geometry_invocations;
    uint32_t max_workgroup_sides[3];
    uint32_t max_workgroup_invocations;
    /* How many of each the context has, for a shader's `binding` to name. */
    uint32_t texture_units;
    uint32_t image_units;
    uint32_t uniform_buffer_bindings;
    uint32_t storage_buffer_bindings;
    uint32_t atomic_buffer_bindings;
    /* Other products of cooperative matrices are lowered. */
    matrix_products matrix_products;
    uint32_t subgroup_size;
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
    /*
     * What transform feedback records: interleaved, or each in its own buffer. The names may include gl_NextBuffer and
     * gl_SkipComponents1 to 4. A shader with xfb qualifiers overrides them.
     */
    const char *const *feedback_names;
    uint32_t feedback_count;
    bool separate_feedback;
    /*
     * GL_PROGRAM_SEPARABLE. The inputs of the first stage and the outputs of the last get slots that follow from their
     * declarations alone, so the stages of programs whose interfaces match (GL 4.6, 7.4.1) fit together as they are.
     */
    bool is_separable;
    /* For tools: any stages will do, and all outputs of the last count as read. */
    bool is_partial;
} link_request;

/* An active input of the first stage, or output of the last: a basic type, or one array of it. */
typedef struct linked_variable {
    /* "color", "Block.member" or "light[1].position". */
    const char *name;
    /* With that array, if it has one. */
    const shader_type *type;
    /*
     * The generic attribute, the draw buffer, or a varying's location from the shader; else -1. An array's elements
     * are `location_stride` apart.
     */
    int32_t location;
    uint32_t location_stride;
    uint32_t component;
    uint32_t blend_index;
    uint32_t stage_mask;
    bool is_patch;
} linked_variable;

/* One of the program's own inputs or outputs, whole, where a separable program meets another. */
typedef struct linked_boundary_variable {
    /* A block's name, or else the variable's. */
    const char *name;
    /* Without the array of vertices. */
    const shader_type *type;
    /* -1 unless the shader gave one. */
    int32_t location;
    uint32_t component;
    shader_precision precision;
    interpolation_mode interpolation;
    bool is_patch;
} linked_boundary_variable;

typedef ARRAY_OF(linked_variable) linked_variable_list;
typedef ARRAY_OF(linked_boundary_variable) linked_boundary;

/* A piece of GL state that a stage reads, such as "gl_TextureMatrix[1]" or "gl_LightSource[2].diffuse". */
typedef struct linked_state_uniform {
    const char *name;
    /* A scalar, a vector or a matrix. It takes 32 bits a scalar, column by column, with no padding. */
    const shader_type *type;
    /* In bytes, from the start of the constant buffer. */
    uint32_t offset;
} linked_state_uniform;

/* One of a stage's sampler units or image units. */
typedef struct linked_sampler {
    sampler_shape shape;
    /* The uniform, and its element, whose value names the texture unit or the image unit. */
    uint32_t uniform;
    uint32_t element;
} linked_sampler;

/* One of a stage's storage buffers. Atomic counters are words in a storage buffer, at their offsets. */
typedef struct linked_storage_buffer {
    bool holds_counters;
    /* Into the program's `atomic_buffers` if it holds counters, else into its `storage_blocks`. */
    uint32_t index;
} linked_storage_buffer;

typedef struct linked_stage {
    /* In the linked form of opcode_table.py, with its usage gathered. NULL if the program lacks the stage. */
    const nir_shader *shader;
    /*
     * Constant buffer 0, in bytes, each a multiple of 4: the program's own uniforms; then the state uniforms; then,
     * from `subroutine_offset`, a word for each subroutine location, which holds the index of the chosen subroutine.
     */
    uint32_t uniform_size;
    uint32_t subroutine_offset;
    uint32_t constant_size;
    const linked_state_uniform *state_uniforms;
    uint32_t state_uniform_count;
    linked_sampler samplers[LINK_MAX_SAMPLERS];
    uint32_t sampler_count;
    linked_sampler images[LINK_MAX_IMAGES];
    uint32_t image_count;
    /* Constant buffer `i + 1` is the program's block `blocks[i]`. */
    uint32_t blocks[LINK_MAX_UNIFORM_BLOCKS];
    uint32_t block_count;
    linked_storage_buffer storage_buffers[LINK_MAX_STORAGE_BUFFERS];
    uint32_t storage_buffer_count;
    /* By subroutine index. An index that no function has is an entry whose name is NULL. */
    ARRAY_OF(linked_subroutine) subroutines;
    ARRAY_OF(linked_subroutine_uniform) subroutine_uniforms;
    /* For each subroutine location: the index of its uniform, or -1. */
    ARRAY_OF(int32_t) subroutine_locations;
} linked_stage;

/* A name that the application gave to transform feedback, as it gave it, or an output with an xfb_offset. */
typedef struct linked_feedback_varying {
    const char *name;
    /* Of one element. NULL for gl_NextBuffer, whose size is 0, and gl_SkipComponents, whose size is their number. */
    const shader_type *type;
    uint32_t size;
    /* In bytes, and the binding point. Both are -1 for those two names. */
    int32_t offset;
    int32_t buffer;
} linked_feedback_varying;

/* One recorded component. */
typedef struct linked_feedback_output {
    /* From the start of the vertex. */
    uint16_t byte_offset;
    /* How many of the component's low bytes are recorded: 4, 2 or 1. If it `is_half`, it is a float that is narrowed.
     */
    uint8_t size;
    bool is_half;
    uint8_t buffer;
    uint8_t slot;
    uint8_t component;
} linked_feedback_output;

/* What transform feedback records from the last stage before the rasteriser. */
typedef struct linked_feedback {
    ARRAY_OF(linked_feedback_varying) varyings;
    ARRAY_OF(linked_feedback_output) outputs;
    uint32_t byte_strides[LINK_MAX_FEEDBACK_BUFFERS];
    /* The vertex stream that each buffer records. */
    uint8_t streams[LINK_MAX_FEEDBACK_BUFFERS];
    /* The binding points that are written to, which are the active buffers, and one more than the highest. */
    uint32_t buffer_mask;
    uint32_t buffer_count;
    bool is_separate;
} linked_feedback;

typedef struct linked_program {
    linked_stage stages[STAGE_COUNT];
    /* A bit for each stage that it has. */
    uint32_t stage_mask;
    bool is_separable;
    /* Its names, where it has any, are only for people: `uniforms_by_name` is empty. */
    bool is_spirv;
    linked_variable_list inputs;
    linked_variable_list outputs;
    /*
     * A bit for each generic attribute that is read as 64-bit values. Its four values take eight 32-bit components: the
     * first two are in its own slot, and the last two in the slot that `wide_attribute_slots` names, or nowhere (0) if
     * the shader reads neither. That slot is one that the shader does not otherwise read.
     */
    uint32_t wide_attributes;
    uint8_t wide_attribute_slots[ATTRIBUTE_SLOT_COUNT - ATTRIBUTE_GENERIC0];
    /* Of a separable program, for link_find_mismatch(). */
    linked_boundary boundary_inputs;
    linked_boundary boundary_outputs;
    linked_feedback feedback;

    /* The active uniforms, in the order of their GL indices, and by name (without a last "[0]"). */
    linked_uniform_list uniforms;
    hash_map uniforms_by_name;
    ARRAY_OF(uniform_location) locations;
    linked_block_list blocks;
    /* Storage blocks, and their members. */
    linked_block_list storage_blocks;
    linked_uniform_list buffer_variables;
    ARRAY_OF(linked_atomic_buffer) atomic_buffers;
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
    /* It failed for lack of memory, and not through a fault of the shaders. */
    bool out_of_memory;
} link_result;

/* Call it under Eka's floating-point mode. It needs no guard, and all of the result lives in `pool`. */
link_result link_program(arena *pool, const link_request *request);

typedef struct link_mismatch {
    /* NULL if the interfaces match exactly. */
    const char *name;
    /* The rest of a sentence that starts with the name: "has another type in the earlier program". */
    const char *reason;
} link_mismatch;

/* Compares the outputs of one separable program with the inputs of the next, as ES 3.2, 7.4.1 has pipelines do. */
link_mismatch link_find_mismatch(const linked_program *producer, const linked_program *consumer);

/*
 * A program as bytes, for the same build of Eka on the same device; the caller checks for that, and for damage. Both
 * need no guard, allocate in `pool`, and return NULL when memory runs out or the bytes break a rule of validate.h.
 */
const void *link_serialize(arena *pool, const linked_program *program, size_t *size);
const linked_program *link_deserialize(arena *pool, const void *bytes, size_t size, const link_options *options);
