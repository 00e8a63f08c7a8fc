#include "drivers/vulkan/draw/shader_keys.h"

#include "drivers/vulkan/draw/blend.h"
#include "drivers/vulkan/draw/fallbacks.h"
#include "drivers/vulkan/draw/polygon_shaders.h"

static void describe_resources(const vulkan_context *ctx, shader_stage stage, const pipe_shader *shader,
                               vk_shader_key *key)
{
    const nir_usage *usage = &shader->nir->usage;
    const vulkan_stage_resources *resources = &ctx->resources[stage];
    bits_foreach (unit, usage->texture_units)
        key->textures[unit] =
            vk_texture_key_for_lookups(&resources->textures[unit].key, shader->offset_units & BIT(unit));
    bits_foreach (unit, usage->image_units) {
        const pipe_view *view = resources->images[unit];
        if (view && view->stored_format != FORMAT_NONE) {
            key->images[unit] = (vk_image_key){.format = view->stored_format,
                                               .target = view->desc.target,
                                               .is_multisampled = view->resource->desc.samples > 1};
        }
    }

    key->constant_buffers = BIT(0);
    bits_foreach (index, usage->constant_buffers & low_bits(PIPE_MAX_CONSTANT_BUFFERS))
        key->constant_buffers |= resources->constant_buffers[index].buffer ? BIT(index) : 0;
    VkDeviceSize alignment = ctx->screen->properties.core.limits.minStorageBufferOffsetAlignment;
    bits_foreach (index, usage->storage_buffers) {
        key->storage_buffers |= resources->storage_buffers[index].buffer ? BIT(index) : 0;
        key->storage_skews[index] = resources->storage_buffers[index].offset % alignment / sizeof(uint32_t);
    }
}

/* The device converts attributes, so a shader needs to know only what type they arrive as. */
static void describe_vertices(const vulkan_context *ctx, const nir_usage *usage, vk_vertex_key *key)
{
    key->indirection = ctx->vertex_formats.indirection;
    bits_foreach (slot, usage->input_slots) {
        pixel_format format = ctx->vertex_formats.formats[slot];
        key->formats[slot] = format == FORMAT_NONE ? FORMAT_NONE : vulkan_wide_vertex_format(format);
    }
}

static void describe_rasterizer(const vulkan_context *ctx, vk_raster_key *key)
{
    const pipe_rasterizer_desc *raster = &ctx->bound.rasterizer->desc;
    key->is_last = true;
    key->halves_depth = !raster->depth_zero_to_one && !raster->discard_all &&
                        !ctx->screen->features.depth_clip_control.depthClipControl;
    key->clip_distances = raster->clip_distances;
    key->ignores_layer =
        ctx->bound.framebuffer.layers <= 1 && ctx->last_vertex_shader->nir->usage.output_slots & BIT64(VARYING_LAYER);
    if (vulkan_draws_points(ctx)) {
        key->point_size = raster->point_size_from_shader ? VK_POINT_SIZE_FROM_SHADER : VK_POINT_SIZE_PUSHED;
        key->rounds_point_size = !raster->point_sprite;
    }
    vulkan_add_raster_fallbacks(ctx, key);
}

static void describe_targets(const vulkan_context *ctx, const nir_usage *usage, vk_fragment_key *key)
{
    const pipe_framebuffer *framebuffer = &ctx->bound.framebuffer;
    bool is_read = vulkan_blending_reads_targets(&key->blend) || usage->system_values & BIT(SYSTEM_TARGET_COLOR);
    for (unsigned i = 0; i < PIPE_MAX_COLOR_TARGETS; i++) {
        const pipe_surface *target = &framebuffer->colors[i];
        if (!target->texture)
            continue;
        key->targets[i] = is_read ? target->format : vk_output_format(target->format);
        if (is_read && vulkan_image_type(target->texture->desc.target) == VK_IMAGE_TYPE_1D)
            key->row_targets |= BIT(i);
    }
    key->reads_own_layer = is_read && framebuffer->layers > 1;
    key->reads_own_sample =
        is_read && (key->multisample || key->samples_center) && ctx->screen->features.core.sampleRateShading;
}

static void describe_fragments(const vulkan_context *ctx, const nir_usage *usage, bool follows_geometry,
                               vk_fragment_key *key)
{
    const pipe_framebuffer *framebuffer = &ctx->bound.framebuffer;
    const pipe_rasterizer_desc *raster = &ctx->bound.rasterizer->desc;
    const pipe_blend_desc *blend = &ctx->bound.blend->desc;
    key->samples = MAX(framebuffer->samples, 1);
    key->multisample = key->samples > 1 && raster->multisample;
    key->sample_shading = key->multisample && raster->sample_shading;
    key->blend = vulkan_shader_blending(ctx);
    key->dual_source = vulkan_blends_second_color(blend) && !key->blend.targets[0].enabled;
    key->alpha_to_coverage = blend->alpha_to_coverage && !key->blend.alpha_to_coverage;
    vulkan_add_fragment_fallbacks(ctx, key);
    describe_targets(ctx, usage, key);
    if (vulkan_draws_points(ctx) && usage->input_slots & BIT64(VARYING_POINT_COORD))
        key->point_coord = raster->point_coord_from_top ? VK_POINT_COORD_FROM_TOP : VK_POINT_COORD_FROM_BOTTOM;
    key->follows_geometry = follows_geometry && usage->input_slots & BIT64(VARYING_PRIMITIVE_ID);
}

/* The compiler makes the control shader that passes patches on. */
static nir_shader *build_no_shader(UNUSED arena *pool, UNUSED const nir_shader *source)
{
    return NULL;
}

/* The bound shaders, with those that the driver adds. */
static bool gather_shaders(const vulkan_context *ctx, pipe_shader *shaders[STAGE_COUNT])
{
    memcpy(shaders, ctx->bound.shaders, sizeof(ctx->bound.shaders));
    if (ctx->bound.rasterizer->desc.discard_all)
        shaders[STAGE_FRAGMENT] = NULL;
    if (!shaders[STAGE_TESS_EVALUATION]) {
        shaders[STAGE_TESS_CONTROL] = NULL;
    } else if (!shaders[STAGE_TESS_CONTROL]) {
        shaders[STAGE_TESS_CONTROL] = vulkan_shader_companion(shaders[STAGE_TESS_EVALUATION], build_no_shader);
        return shaders[STAGE_TESS_CONTROL] != NULL;
    }
    if (!ctx->primitive.restores_polygons)
        return true;

    shaders[STAGE_GEOMETRY] = vulkan_shader_companion(shaders[STAGE_VERTEX], vulkan_build_polygon_shader);
    if (ctx->primitive.fill_mode != PIPE_FILL_SOLID)
        shaders[STAGE_FRAGMENT] = vulkan_shader_companion(shaders[STAGE_FRAGMENT], vulkan_build_edge_hiding_shader);
    return shaders[STAGE_GEOMETRY] && shaders[STAGE_FRAGMENT];
}

/* A table of constants may become a buffer. */
static bool may_have_descriptors(const nir_shader *shader)
{
    const nir_usage *usage = &shader->usage;
    return usage->texture_units || usage->image_units || usage->storage_buffers || shader->table_words ||
           usage->constant_buffers & low_bits(PIPE_MAX_CONSTANT_BUFFERS) & ~BIT(0);
}

vulkan_program *vulkan_choose_graphics_program(vulkan_context *ctx)
{
    pipe_shader *shaders[STAGE_COUNT];
    if (!gather_shaders(ctx, shaders))
        return NULL;
    shader_stage last = shaders[STAGE_GEOMETRY]          ? STAGE_GEOMETRY
                        : shaders[STAGE_TESS_EVALUATION] ? STAGE_TESS_EVALUATION
                                                         : STAGE_VERTEX;
    ctx->last_vertex_shader = shaders[last];

    vulkan_variant *variants[STAGE_COUNT] = {0};
    const vk_shader_code *next = NULL;
    uint32_t binding_count = 0;
    for (int stage = STAGE_FRAGMENT; stage >= STAGE_VERTEX; stage--) {
        if (!shaders[stage])
            continue;
        const nir_usage *usage = shaders[stage]->nir ? &shaders[stage]->nir->usage : NULL;
        vk_shader_key key = {.set = VULKAN_RESOURCES_SET};
        if (next)
            key.next = next->inputs;
        if (usage) {
            key.first_binding = may_have_descriptors(shaders[stage]->nir) ? binding_count : 0;
            describe_resources(ctx, stage, shaders[stage], &key);
        } else {
            key.patch_vertices = ctx->primitive.patch_vertices;
        }
        if (stage == STAGE_VERTEX)
            describe_vertices(ctx, usage, &key.vertex);
        if (stage == STAGE_GEOMETRY && shaders[STAGE_TESS_EVALUATION])
            key.follows_tessellation = usage->system_values & BIT(SYSTEM_PRIMITIVE_ID);
        if (stage == (int)last)
            describe_rasterizer(ctx, &key.raster);
        if (stage == STAGE_FRAGMENT)
            describe_fragments(ctx, usage, last != STAGE_VERTEX, &key.fragment);

        variants[stage] = vulkan_shader_variant(shaders[stage], &key);
        if (!variants[stage])
            return NULL;
        next = variants[stage]->code;
        binding_count += next->binding_count;
    }
    return vulkan_program_of(ctx, variants);
}

vulkan_program *vulkan_choose_compute_program(vulkan_context *ctx)
{
    pipe_shader *shader = ctx->bound.shaders[STAGE_COMPUTE];
    vk_shader_key key = {.set = VULKAN_RESOURCES_SET};
    describe_resources(ctx, STAGE_COMPUTE, shader, &key);
    vulkan_variant *variants[STAGE_COUNT] = {[STAGE_COMPUTE] = vulkan_shader_variant(shader, &key)};
    return variants[STAGE_COMPUTE] ? vulkan_program_of(ctx, variants) : NULL;
}
