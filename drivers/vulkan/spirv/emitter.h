/* What the files that turn lowered NIR into SPIR-V share. */
#pragma once

#include "drivers/vulkan/spirv/compile.h"
#include "drivers/vulkan/spirv/module.h"
#include "drivers/vulkan/spirv/subgroups.h"

#define WORD_BITS 32
#define WORD_BYTES 4
#define SLOT_COMPONENTS 4
#define INTERPOLATION_MODES (INTERPOLATE_NOPERSPECTIVE + 1)
#define INTERPOLATION_POINTS (INTERPOLATE_AT_SAMPLE + 1)

/* NIR's values have no type. Each is emitted as the kind that its opcode gives, and cast where another is wanted. */
typedef enum spv_kind {
    KIND_UINT,
    /* Only for what the API sees: vertex attributes, texels and colours. Signed arithmetic takes any integers. */
    KIND_INT,
    KIND_FLOAT,
} spv_kind;

typedef struct spv_value {
    spv_id id;
    spv_kind kind;
    /* Of a result or a parameter of control flow: the variable through which it passes. */
    spv_id variable;
    /* How many of the loops around it may change it from one iteration to the next. */
    uint8_t loop_depth;
} spv_value;

/* A descriptor, with all that sets it apart from the others. */
typedef struct spv_resource {
    vk_binding binding;
    /* Of its variable. */
    spv_id type;
    spv_id variable;
} spv_resource;

/* Up to four outputs that share a variable. Each is its varying_slot * 4 + its component. */
typedef struct spv_output_run {
    spv_id variable;
    spv_kind kind;
    uint8_t location;
    uint8_t count;
    uint8_t stream;
    uint8_t outputs[SLOT_COMPONENTS];
} spv_output_run;

typedef struct spv_emitter {
    spv_module module;
    const vk_shader_features *features;
    const vk_shader_key *key;
    nir_shader *shader;
    /* NULL unless the stage is recorded. */
    const pipe_stream_layout *stream_layout;
    vk_staging staging;
    /* By the index of NIR's value. */
    spv_value *values;
    /* Of the instruction that is being emitted. */
    unsigned loop_depth;
    /* All but the words and the bindings. */
    vk_shader_code code;

    ARRAY_OF(spv_resource) resources;
    /* The variables below are 0 until they are needed. */
    spv_id constant_buffers[VK_PUSH_CONSTANT_BUFFER + 1];
    spv_id storage_buffers[PIPE_MAX_STORAGE_BUFFERS];
    spv_id shared_memory;
    spv_id staging_arrays[STAGING_ARRAYS];
    spv_id scratch;
    spv_id table;
    /* Whether the fragment has been discarded, and how many vertices have been emitted. */
    spv_id is_discarded;
    spv_id emitted_vertices;
    /* The sum of the sizes of the floats that it has used. */
    unsigned float_sizes;
    /* By storage class and SpvBuiltIn. */
    hash_map builtins;

    /* By location. */
    spv_id inputs[VK_MAX_LOCATIONS];
    /* Of a fragment shader: a bit for each location that is interpolated in that way. */
    uint32_t fragment_locations[INTERPOLATION_MODES][INTERPOLATION_POINTS];
    /* By patch_slot: an evaluation shader's inputs, or a control shader's outputs. */
    spv_id patch_variables[PATCH_SLOT_COUNT];
    /* A control shader's outputs: the next stage's inputs, then those that it only reads back. */
    vk_interface control_layout;
    spv_id control_outputs[VK_MAX_LOCATIONS];

    /* What other stages have stored since their last vertex, and where it goes. */
    const nir_value *outputs[SHADER_MAX_SLOTS][SLOT_COMPONENTS];
    ARRAY_OF(spv_output_run) output_runs;
} spv_emitter;

/* Cooperative matrices need it. Barriers then order only the accesses that are marked as not private. */
static inline bool spv_has_vulkan_memory_model(const spv_emitter *e)
{
    return e->staging.subgroup_count;
}

/* values.c. A size of 1 is a boolean, whatever the kind. A count of 1 is a scalar. */
spv_id spv_scalar_type(spv_emitter *e, spv_kind kind, unsigned bits);
spv_id spv_vector_type(spv_emitter *e, spv_kind kind, unsigned count);
spv_id spv_array_type(spv_emitter *e, spv_id element, uint32_t length);
spv_id spv_literal(spv_emitter *e, spv_kind kind, unsigned bits, uint64_t value);
spv_id spv_uint(spv_emitter *e, uint32_t value);
spv_id spv_float(spv_emitter *e, float value);
/* The kind that can hold any value of that size on this device. */
spv_kind spv_plain_kind(const spv_emitter *e, unsigned bits);
spv_kind spv_kind_of_type(type_base type);
spv_kind spv_kind_of_format(pixel_format format);

spv_id spv_get(spv_emitter *e, const nir_value *value, spv_kind kind);
void spv_set(spv_emitter *e, const nir_value *value, spv_kind kind, spv_id id);
/* A vector of 32-bit values. One that is NULL is 0. */
spv_id spv_get_vector(spv_emitter *e, nir_value *const *values, unsigned count, spv_kind kind);
/* Takes the instruction's results from a vector of `count` 32-bit components. Those beyond it are 0. */
void spv_set_results(spv_emitter *e, const nir_instr *instr, spv_kind kind, spv_id vector, unsigned count);
spv_id spv_join(spv_emitter *e, spv_kind kind, const spv_id *components, unsigned count);
/* An index, made no greater than `last`. */
spv_id spv_get_index(spv_emitter *e, const nir_value *index, uint32_t last);
/* A pointer to a part of a variable. `path` is that variable, then the indices. */
spv_id spv_part(spv_emitter *e, SpvStorageClass storage, spv_id part_type, spv_words path);
/* Loads a 32-bit scalar from such a part. */
spv_id spv_load_part(spv_emitter *e, SpvStorageClass storage, spv_kind kind, spv_words path);

/* stage.c */
spv_words spv_emit_shader(spv_emitter *e);

/* control_flow.c */
void spv_emit_body(spv_emitter *e);
/* What is emitted between these two runs if the condition holds. The second takes what the first returns. */
spv_id spv_begin_if(spv_emitter *e, spv_id condition);
void spv_end_if(spv_emitter *e, spv_id after);

/* Each of these emits the instruction if its opcode is one of that file's, and returns whether it was. */
bool spv_emit_arithmetic(spv_emitter *e, const nir_instr *instr);
bool spv_emit_conversion(spv_emitter *e, const nir_instr *instr);
bool spv_emit_input(spv_emitter *e, const nir_instr *instr);
bool spv_emit_output(spv_emitter *e, const nir_instr *instr);
bool spv_emit_patch_access(spv_emitter *e, const nir_instr *instr);
bool spv_emit_system_value(spv_emitter *e, const nir_instr *instr);
bool spv_emit_memory_access(spv_emitter *e, const nir_instr *instr);
bool spv_emit_texture(spv_emitter *e, const nir_instr *instr);
bool spv_emit_image(spv_emitter *e, const nir_instr *instr);
bool spv_emit_invocation_op(spv_emitter *e, const nir_instr *instr);

/* invocations.c. `memory` is a mask of the kinds that the barrier orders. */
spv_id spv_barrier_semantics(spv_emitter *e, uint32_t memory);
/* The device's own SubgroupId or SubgroupLocalInvocationId. */
spv_id spv_load_subgroup_value(spv_emitter *e, SpvBuiltIn builtin);

/* matrices.c */
void spv_emit_matrix_product(spv_emitter *e, const nir_instr *instr);

/* system_values.c: finds or declares a built-in variable. */
spv_id spv_builtin(spv_emitter *e, SpvStorageClass storage, SpvBuiltIn builtin, spv_id type);
bool spv_has_builtin(const spv_emitter *e, SpvStorageClass storage, SpvBuiltIn builtin);

/* interface.c. A place is a location * 4 + a component. A set of locations has a bit for each. */
#define NO_PLACE UINT32_MAX
#define ALL_LOCATIONS UINT32_MAX
unsigned spv_interface_locations(const vk_interface *interface);
unsigned spv_location_width(const vk_interface *interface, unsigned location);
spv_kind spv_location_kind(const vk_interface *interface, unsigned location);
/* Packs a mask of components for each slot, but for the position's, into new locations. Returns the set of those. */
uint32_t spv_add_varyings(vk_interface *interface, const uint8_t components[SHADER_MAX_SLOTS]);
unsigned spv_find_place(const vk_interface *interface, uint32_t locations, nir_io io);
spv_id spv_located_variable(spv_emitter *e, SpvStorageClass storage, spv_id type, unsigned location);
/* Where the variable is not an array of vertices, `vertex_count` and `vertex` are 0. */
spv_id spv_declare_location(spv_emitter *e, SpvStorageClass storage, const vk_interface *interface, unsigned location,
                            unsigned vertex_count);
spv_id spv_place_pointer(spv_emitter *e, SpvStorageClass storage, const vk_interface *interface, unsigned place,
                         spv_id variable, spv_id vertex);

/* interface_limits.c: of a shader that has been emitted. The first fails the compile. */
void spv_check_interface_limits(const spv_emitter *e);
uint32_t spv_max_emitted_vertices(const spv_emitter *e);

/* inputs.c */
void spv_declare_inputs(spv_emitter *e);

/* outputs.c: of the stages before the rasteriser, but for the control shader. */
void spv_declare_outputs(spv_emitter *e);
void spv_write_outputs(spv_emitter *e, unsigned stream);
/* What was stored; or else a component of (0, 0, 0, 1). */
spv_id spv_get_output(spv_emitter *e, unsigned slot, unsigned component, spv_kind kind);

/* raster_outputs.c */
void spv_write_raster_outputs(spv_emitter *e);
/* One of those. It does nothing unless the pipeline draws points. */
void spv_write_point_size(spv_emitter *e);
/* A bit for each that the shader writes. */
uint32_t spv_cull_distances(const spv_emitter *e);

/* fragment_outputs.c */
void spv_write_fragment_outputs(spv_emitter *e);

/* patches.c */
void spv_declare_control_outputs(spv_emitter *e);
/* A bit for each patch_slot of a control shader that takes a location. */
uint64_t spv_located_patch_outputs(const spv_emitter *e);

/* memory.c */
spv_id spv_load_push_constant(spv_emitter *e, size_t offset);
/* Finds or declares a descriptor's variable. */
spv_id spv_resource_variable(spv_emitter *e, vk_binding binding, SpvStorageClass storage, spv_id type);
/* On an integer, or exchanging or adding floats. `expected` counts only where the operation compares. */
spv_id spv_atomic(spv_emitter *e, nir_atomic_op op, spv_kind kind, spv_id pointer, const nir_value *operand,
                  const nir_value *expected);

/* textures.c: the type of an image, which is sampled unless it has a format. */
spv_id spv_image_type(spv_emitter *e, sampler_shape shape, spv_kind kind, SpvImageFormat format);

/* images.c: SpvImageFormatUnknown for a format that no image can have. */
SpvImageFormat spv_image_format(pixel_format format);
