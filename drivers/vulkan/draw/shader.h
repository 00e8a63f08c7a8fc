/* Shaders, and the variants that are compiled from them as draws call for those. Any thread may call. */
#pragma once

#include "drivers/vulkan/screen.h"
#include "drivers/vulkan/spirv/compile.h"

typedef struct vulkan_variant {
    vulkan_object object;
    vulkan_screen *screen;
    struct vulkan_variant *next;
    /* Its shader is gone, so no draw will ask for it again. */
    atomic_bool is_orphan;
    /* NULL if the device cannot run it. */
    vk_shader_code *code;
    VkShaderModule module;
    vk_shader_key key;
} vulkan_variant;

struct pipe_shader {
    vulkan_object object;
    vulkan_screen *screen;
    arena pool;
    /* NULL in the tessellation control shader that passes patches on. */
    const nir_shader *nir;
    const pipe_stream_layout *stream_layout;
    bool has_flat_inputs;
    /* A bit for each texture unit that it filters with a texel offset. */
    uint32_t offset_units;
    /* Guards additions to the members below. */
    pthread_mutex_t lock;
    _Atomic(vulkan_variant *) variants;
    _Atomic(pipe_shader *) companion;
};

pipe_shader *vulkan_shader_create(pipe_screen *screen, const nir_shader *nir, const pipe_stream_layout *stream_layout);

/* Makes a shader from the NIR that `build` returns, which may be NULL. `build` runs under a guard. */
typedef nir_shader *vulkan_shader_builder(arena *pool, const nir_shader *source);
pipe_shader *vulkan_shader_build(vulkan_screen *screen, vulkan_shader_builder *build, const nir_shader *source,
                                 const pipe_stream_layout *stream_layout);

/* A shader has at most one that the driver derives from it, and owns that. NULL when out of memory. */
pipe_shader *vulkan_shader_companion(pipe_shader *shader, vulkan_shader_builder *build);

/* It lives as long as the shader. NULL on failure. */
vulkan_variant *vulkan_shader_variant(pipe_shader *shader, const vk_shader_key *key);

static inline VkShaderStageFlagBits vulkan_stage_bit(shader_stage stage)
{
    /* Vulkan has the stages in the same order. */
    return (VkShaderStageFlagBits)BIT(stage);
}
