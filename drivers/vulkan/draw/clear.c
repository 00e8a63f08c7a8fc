/* Vulkan clears whole texels. Under a mask of channels or of stencil bits, a rectangle is drawn instead. */
#include "compiler/nir/nir_builder.h"
#include "drivers/vulkan/draw/draw.h"
#include "drivers/vulkan/draw/render_pass.h"
#include "drivers/vulkan/transfer/blit_shaders.h"

static bool record_clear(vulkan_context *ctx, const vulkan_attachment_clear *clear, VkRect2D rect)
{
    const pipe_framebuffer *framebuffer = &ctx->bound.framebuffer;
    if (!vulkan_begin_command(&ctx->recorder))
        return false;
    vulkan_declare_attachments(ctx);
    if (!vulkan_order_command(&ctx->recorder))
        return false;
    if (!ctx->recorder.pass_start) {
        if (rect.extent.width == framebuffer->width && rect.extent.height == framebuffer->height)
            return vulkan_begin_render_pass(ctx, clear);
        if (!vulkan_begin_render_pass(ctx, &(vulkan_attachment_clear){0}))
            return false;
    }

    VkClearAttachment attachments[PIPE_MAX_COLOR_TARGETS + 1];
    uint32_t count = 0;
    bits_foreach (i, clear->colors)
        attachments[count++] = (VkClearAttachment){VK_IMAGE_ASPECT_COLOR_BIT, i, clear->color_value};
    if (clear->depth_stencil)
        attachments[count++] = (VkClearAttachment){clear->depth_stencil, 0, clear->depth_stencil_value};
    VkClearRect area = {.rect = rect, .layerCount = framebuffer->layers};
    vulkan_pause_queries(ctx);
    ctx->screen->vk.CmdClearAttachments(ctx->recorder.commands, count, attachments, 1, &area);
    return true;
}

static nir_shader *build_fragment_shader(arena *pool, UNUSED const nir_shader *source)
{
    nir_builder b = nir_builder_new_shader(pool, STAGE_FRAGMENT);
    for (unsigned c = 0; c < 4; c++) {
        nir_store_output(&b, nir_load_constant(&b, nir_imm_int(&b, c * sizeof(float)), 0, 32),
                         (nir_io){.slot = FRAGMENT_RESULT_COLOR, .component = c});
    }
    return b.shader;
}

static bool bind_shaders(vulkan_context *ctx)
{
    pipe_shader **shaders = ctx->clear_shaders;
    if (!shaders[0])
        shaders[0] = vulkan_create_blit_vertex_shader(&ctx->screen->base);
    if (!shaders[1])
        shaders[1] = vulkan_shader_build(ctx->screen, build_fragment_shader, NULL, NULL);
    ctx->base.bind_shader(&ctx->base, STAGE_VERTEX, shaders[0]);
    ctx->base.bind_shader(&ctx->base, STAGE_FRAGMENT, shaders[1]);
    return shaders[0] && shaders[1];
}

static bool bind_state_objects(pipe_context *pipe, const pipe_clear *clear)
{
    pipe_screen *screen = pipe->screen;
    pipe_blend_desc masks = {0};
    for (unsigned i = 0; i < PIPE_MAX_COLOR_TARGETS; i++)
        masks.targets[i].write_mask = clear->color_masks[i];
    pipe_stencil_face replace = {
        .compare = PIPE_COMPARE_ALWAYS, .pass_op = PIPE_STENCIL_REPLACE, .write_mask = clear->stencil_mask};
    pipe_depth_stencil_desc tests = {.stencil_test = clear->stencil_mask != 0, .stencil = {replace, replace}};
    pipe_rasterizer_desc raster = {.line_width = 1, .multisample = true};

    pipe_blend *blend = screen->create_blend(screen, &masks);
    pipe_depth_stencil *depth_stencil = screen->create_depth_stencil(screen, &tests);
    pipe_rasterizer *rasterizer = screen->create_rasterizer(screen, &raster);
    pipe->bind_blend(pipe, blend);
    pipe->bind_depth_stencil(pipe, depth_stencil);
    pipe->bind_rasterizer(pipe, rasterizer);
    pipe_object_release(blend);
    pipe_object_release(depth_stencil);
    pipe_object_release(rasterizer);
    return blend && depth_stencil && rasterizer;
}

static void bind_layer(pipe_context *pipe, pipe_framebuffer framebuffer, uint32_t layer)
{
    for (unsigned i = 0; framebuffer.layers > 1 && i <= PIPE_MAX_COLOR_TARGETS; i++) {
        pipe_surface *surface = i < PIPE_MAX_COLOR_TARGETS ? &framebuffer.colors[i] : &framebuffer.depth_stencil;
        surface->first_layer += layer;
        surface->layer_count = 1;
    }
    framebuffer.layers = 1;
    pipe->set_framebuffer(pipe, &framebuffer);
}

static bool draw_clear(vulkan_context *ctx, const pipe_clear *clear, VkRect2D rect)
{
    pipe_context *pipe = &ctx->base;
    vulkan_saved_state saved;
    vulkan_save_state(pipe, &saved);
    const pipe_framebuffer *framebuffer = &saved.state.framebuffer;
    pipe_viewport viewport = {.scale = {(float)rect.extent.width / 2, (float)rect.extent.height / 2}};
    viewport.translate[0] = (float)rect.offset.x + viewport.scale[0];
    viewport.translate[1] = (float)rect.offset.y + viewport.scale[1];
    pipe->set_viewport(pipe, 0, &viewport, &clear->rect);
    pipe->set_dynamic_state(
        pipe, &(pipe_dynamic_state){.sample_mask = UINT32_MAX, .stencil_reference = {clear->stencil, clear->stencil}});
    pipe->set_constants(pipe, STAGE_FRAGMENT, &clear->color, sizeof(clear->color));

    bool succeeded = bind_shaders(ctx) && bind_state_objects(pipe, clear);
    for (uint32_t layer = 0; succeeded && layer < framebuffer->layers; layer++) {
        bind_layer(pipe, *framebuffer, layer);
        succeeded = vulkan_draw(pipe, &(pipe_draw){.mode = PRIMITIVE_TRIANGLE_STRIP, .count = 4, .instance_count = 1});
    }
    vulkan_restore_state(pipe, &saved);
    return succeeded;
}

static unsigned stored_channels(pixel_format format)
{
    unsigned channels = 0;
    for (unsigned c = 0; c < 4; c++)
        channels |= format_describe(format)->swizzle[c] <= SWIZZLE_W ? BIT(c) : 0;
    return channels;
}

/* These give what is cleared in whole to `whole`, and the rest to `masked`. They return whether there is a rest. */
static bool divide_colors(const pipe_framebuffer *framebuffer, const pipe_clear *clear, vulkan_attachment_clear *whole,
                          pipe_clear *masked)
{
    bool is_masked = false;
    for (unsigned i = 0; i < PIPE_MAX_COLOR_TARGETS; i++) {
        unsigned channels = framebuffer->colors[i].texture ? stored_channels(framebuffer->colors[i].format) : 0;
        unsigned cleared = clear->color_masks[i] & channels;
        if (cleared && cleared == channels) {
            whole->colors |= BIT(i);
        } else if (cleared) {
            masked->color_masks[i] = cleared;
            is_masked = true;
        }
    }
    return is_masked;
}

static bool divide_depth_stencil(const pipe_framebuffer *framebuffer, const pipe_clear *clear,
                                 vulkan_attachment_clear *whole, pipe_clear *masked)
{
    VkImageAspectFlags aspects = vulkan_depth_stencil_aspects(framebuffer);
    if (clear->clears_depth)
        whole->depth_stencil |= aspects & VK_IMAGE_ASPECT_DEPTH_BIT;
    if (clear->stencil_mask == UINT8_MAX)
        whole->depth_stencil |= aspects & VK_IMAGE_ASPECT_STENCIL_BIT;
    else if (aspects & VK_IMAGE_ASPECT_STENCIL_BIT)
        masked->stencil_mask = clear->stencil_mask;
    return masked->stencil_mask != 0;
}

bool vulkan_clear(pipe_context *pipe, const pipe_clear *clear)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    const pipe_framebuffer *framebuffer = &ctx->bound.framebuffer;
    VkRect2D rect = vulkan_clip_rect(framebuffer, &clear->rect);
    if (!rect.extent.width || !rect.extent.height)
        return true;

    vulkan_attachment_clear whole = {.depth_stencil_value.depthStencil = {CLAMP(clear->depth, 0, 1), clear->stencil}};
    memcpy(&whole.color_value.color, &clear->color, sizeof(clear->color));
    pipe_clear masked = {.rect = clear->rect, .color = clear->color, .stencil = clear->stencil};
    bool is_masked = divide_colors(framebuffer, clear, &whole, &masked);
    is_masked |= divide_depth_stencil(framebuffer, clear, &whole, &masked);
    if ((whole.colors || whole.depth_stencil) && !record_clear(ctx, &whole, rect))
        return false;
    return !is_masked || draw_clear(ctx, &masked, rect);
}
