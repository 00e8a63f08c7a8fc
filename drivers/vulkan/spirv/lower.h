/* The passes that leave a shader with only what Vulkan has. compile.c runs them, in this order. */
#pragma once

#include "compiler/nir/nir_builder.h"
#include "drivers/vulkan/spirv/compile.h"

/* Of a colour, a texel or a slot. */
#define COMPONENTS 4
#define ALPHA 3

/* Texture units from this one on stand for the colour targets. */
#define FIRST_TARGET_UNIT PIPE_MAX_SAMPLERS

/* Varyings of the driver's own: the shader's position, and the one that is rasterised. See lower_position.c. */
#define GIVEN_POSITION_SLOT (VARYING_GENERIC0 - 3)
#define ADJUSTED_POSITION_SLOT (VARYING_GENERIC0 - 2)

typedef struct vk_lowering {
    const vk_shader_features *features;
    const vk_shader_key *key;
} vk_lowering;

static inline nir_value *vk_load_pushed(nir_builder *b, size_t offset)
{
    return nir_load_constant(b, nir_imm(b, offset, 32), VK_PUSH_CONSTANT_BUFFER, 32);
}

#define VK_LOAD_RASTER_CONSTANT(b, member, index)                                                                      \
    vk_load_pushed(b, offsetof(vk_push_constants, raster.member) + (index) * sizeof(float))

void vk_swizzle_texel(nir_builder *b, const vk_texture_key *key, nir_value *texel[NIR_MAX_COMPONENTS]);
/* Builds any lookup or query on a unit that `filters_in_shader`. Its shape is no rectangle, and no shadow. */
void vk_read_without_sampler(nir_builder *b, const vk_texture_key *key, nir_tex_info info, const nir_tex_args *args,
                             nir_value *results[NIR_MAX_COMPONENTS]);

/* Replaces each result with 0, and removes the instruction. */
void vk_replace_with_zeros(nir_builder *b, nir_instr *instr);

nir_shader *vk_build_default_control_shader(arena *pool, const vk_shader_key *key);
/* Drops the outputs of a control shader that nothing reads, and writes those that only the next stage names. */
void vk_lower_control_outputs(nir_shader *shader, vk_lowering *lowering);
/* For a stage whose key has `adjusts_position`. */
void vk_lower_position(nir_shader *shader, vk_lowering *lowering);
/* These three are for a fragment shader. */
void vk_lower_lines(nir_shader *shader, vk_lowering *lowering);
void vk_lower_blending(nir_shader *shader, vk_lowering *lowering);
void vk_lower_fragment(nir_shader *shader, vk_lowering *lowering);
void vk_lower_system_values(nir_shader *shader, vk_lowering *lowering);
/* Leaves only the products of cooperative matrices that the device can compute in this shader. */
void vk_lower_matrices(nir_shader *shader, vk_lowering *lowering);
void vk_lower_subgroups(nir_shader *shader, vk_lowering *lowering);
/* Leaves only accesses of whole words, of buffers that are bound. */
void vk_lower_buffers(nir_shader *shader, vk_lowering *lowering);
void vk_lower_textures(nir_shader *shader, vk_lowering *lowering);
void vk_lower_images(nir_shader *shader, vk_lowering *lowering);
