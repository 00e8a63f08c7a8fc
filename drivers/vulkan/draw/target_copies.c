#include "drivers/vulkan/draw/target_copies.h"

#include "drivers/vulkan/draw/fallbacks.h"
#include "drivers/vulkan/draw/render_pass.h"
#include "drivers/vulkan/transfer/copy.h"

static pipe_view *create_copy(pipe_screen *screen, const pipe_framebuffer *framebuffer, const pipe_surface *target)
{
    const pipe_resource_desc *original = &target->texture->desc;
    bool is_row = vulkan_image_type(original->target) == VK_IMAGE_TYPE_1D;
    pipe_resource_desc desc = {
        .target = is_row ? PIPE_TARGET_1D_ARRAY : PIPE_TARGET_2D_ARRAY,
        .format = original->format,
        .width = MAX(framebuffer->width, 1),
        .height = MAX(framebuffer->height, 1),
        .depth = framebuffer->layers,
        .levels = 1,
        .samples = original->samples,
        .usage = PIPE_USAGE_SAMPLED,
    };
    pipe_resource *texture = vulkan_resource_create(screen, &desc);
    if (!texture)
        return NULL;

    pipe_view_desc whole = {
        .format = target->format,
        .target = desc.target,
        .layer_count = desc.depth,
        .level_count = 1,
        .swizzle = {SWIZZLE_X, SWIZZLE_Y, SWIZZLE_Z, SWIZZLE_W},
    };
    pipe_view *view = vulkan_view_create(screen, texture, &whole);
    pipe_resource_release(texture);
    return view;
}

static pipe_box reachable_box(const vulkan_context *ctx)
{
    const pipe_framebuffer *framebuffer = &ctx->bound.framebuffer;
    bool has_one_scissor = ctx->bound.rasterizer->desc.scissor_test && !vulkan_chooses_viewport(ctx);
    VkRect2D rect = vulkan_clip_rect(framebuffer, has_one_scissor ? &ctx->bound.scissors[0] : &VULKAN_EVERYWHERE);
    return (pipe_box){rect.offset.x,
                      rect.offset.y,
                      0,
                      (int32_t)rect.extent.width,
                      (int32_t)rect.extent.height,
                      (int32_t)framebuffer->layers};
}

static bool copy_target(vulkan_context *ctx, unsigned index)
{
    const pipe_surface *target = &ctx->bound.framebuffer.colors[index];
    pipe_view **view = &ctx->target_views[index];
    if (!*view)
        *view = create_copy(ctx->base.screen, &ctx->bound.framebuffer, target);
    if (!*view)
        return false;

    texture_region to = {(*view)->resource, target->format, 0, reachable_box(ctx)};
    texture_region from = {target->texture, target->format, target->level, to.box};
    from.box.z = (int32_t)target->first_layer;
    return !to.box.width || !to.box.height || vulkan_copy_texels(&ctx->recorder, &to, &from, VK_IMAGE_ASPECT_COLOR_BIT);
}

bool vulkan_copy_targets(vulkan_context *ctx)
{
    const vulkan_variant *fragment = ctx->program->stages[STAGE_FRAGMENT];
    for (uint32_t i = 0; fragment && i < fragment->code->binding_count; i++) {
        vk_binding binding = fragment->code->bindings[i];
        if (binding.kind == VK_BINDING_TARGET && !copy_target(ctx, binding.unit))
            return false;
    }
    return true;
}
