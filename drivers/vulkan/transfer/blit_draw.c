/* Blits by drawing through the context's own functions, which can scale, mirror and convert any pair of formats. */
#include <stdlib.h>

#include "drivers/vulkan/transfer.h"
#include "drivers/vulkan/transfer/blit.h"
#include "drivers/vulkan/transfer/blit_shaders.h"
#include "pipe/state_cache.h"

#define STENCIL_BITS 8
#define ALL_CHANNELS 0xf

typedef struct blit_shader {
    struct blit_shader *next;
    blit_key key;
    pipe_shader *shader;
} blit_shader;

typedef struct vulkan_blitter {
    pipe_state_cache cache;
    pipe_shader *vertex_shader;
    blit_shader *fragment_shaders;
    blit_constants constants;
} vulkan_blitter;

void vulkan_finish_blits(pipe_context *pipe)
{
    vulkan_blitter *blitter = vulkan_recorder_of(pipe)->blitter;
    if (!blitter)
        return;
    while (blitter->fragment_shaders) {
        blit_shader *known = blitter->fragment_shaders;
        blitter->fragment_shaders = known->next;
        pipe->screen->destroy_shader(pipe->screen, known->shader);
        free(known);
    }
    if (blitter->vertex_shader)
        pipe->screen->destroy_shader(pipe->screen, blitter->vertex_shader);
    pipe_state_cache_free(&blitter->cache);
    free(blitter);
    vulkan_recorder_of(pipe)->blitter = NULL;
}

static vulkan_blitter *get_blitter(pipe_context *pipe)
{
    vulkan_recorder *recorder = vulkan_recorder_of(pipe);
    if (!recorder->blitter)
        recorder->blitter = calloc(1, sizeof(vulkan_blitter));
    vulkan_blitter *blitter = recorder->blitter;
    if (blitter && !blitter->vertex_shader) {
        blitter->cache.screen = pipe->screen;
        blitter->vertex_shader = vulkan_create_blit_vertex_shader(pipe->screen);
    }
    return blitter && blitter->vertex_shader ? blitter : NULL;
}

static pipe_shader *get_fragment_shader(vulkan_blitter *blitter, const blit_key *key)
{
    for (const blit_shader *known = blitter->fragment_shaders; known; known = known->next) {
        if (memcmp(&known->key, key, sizeof(*key)) == 0)
            return known->shader;
    }
    blit_shader *added = malloc(sizeof(*added));
    pipe_shader *shader = added ? vulkan_create_blit_fragment_shader(blitter->cache.screen, key) : NULL;
    if (!shader) {
        free(added);
        return NULL;
    }
    *added = (blit_shader){blitter->fragment_shaders, *key, shader};
    blitter->fragment_shaders = added;
    return shader;
}

static pipe_target view_target(const pipe_resource *texture)
{
    static const pipe_target targets[] = {
        [VK_IMAGE_TYPE_1D] = PIPE_TARGET_1D, [VK_IMAGE_TYPE_2D] = PIPE_TARGET_2D, [VK_IMAGE_TYPE_3D] = PIPE_TARGET_3D};
    return targets[vulkan_image_type(texture->desc.target)];
}

static uint8_t value_type(pixel_format format, blit_output output)
{
    const format_info *info = format_describe(format);
    if (output != BLIT_OUTPUT_COLOR)
        return output == BLIT_OUTPUT_DEPTH ? TYPE_FLOAT : TYPE_UINT;
    if (!info->is_integer)
        return TYPE_FLOAT;
    return info->channels[0].type == CHANNEL_SINT ? TYPE_INT : TYPE_UINT;
}

static blit_key make_key(const pipe_blit *blit, blit_output output)
{
    static const uint8_t dims[] = {
        [PIPE_TARGET_1D] = SAMPLER_DIM_1D, [PIPE_TARGET_2D] = SAMPLER_DIM_2D, [PIPE_TARGET_3D] = SAMPLER_DIM_3D};
    unsigned samples = blit->source.texture->desc.samples;
    bool is_linear = blit->filter == PIPE_FILTER_LINEAR;
    bool can_filter = vulkan_view_format(blit->source.texture, blit->source.format)->image_features &
                      VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    blit_key key = {
        .output = output,
        .dim = samples > 1 ? SAMPLER_DIM_MULTISAMPLE : dims[view_target(blit->source.texture)],
        .source_type = value_type(blit->source.format, output),
        .destination_type = value_type(blit->destination.format, output),
        .filters = is_linear && can_filter,
        .interpolates = is_linear && !can_filter,
    };
    /* Integers, depth and stencil resolve to their first sample. */
    if (samples > 1 && samples != blit->destination.texture->desc.samples)
        key.averaged_samples = output == BLIT_OUTPUT_COLOR && key.source_type == TYPE_FLOAT ? samples : 1;
    return key;
}

static bool bind_source(pipe_context *pipe, vulkan_blitter *blitter, const pipe_blit *blit, blit_output output)
{
    const blit_key key = make_key(blit, output);
    pipe_filter filter = key.filters ? PIPE_FILTER_LINEAR : PIPE_FILTER_NEAREST;
    const pipe_sampler_desc sampler_desc = {
        .wrap = {PIPE_WRAP_CLAMP_TO_EDGE, PIPE_WRAP_CLAMP_TO_EDGE, PIPE_WRAP_CLAMP_TO_EDGE},
        .min_filter = filter,
        .mag_filter = filter,
        .mip_filter = PIPE_FILTER_NONE,
        .max_anisotropy = 1,
    };
    const pipe_view_desc view_desc = {
        .format = blit->source.format,
        .first_layer = blit->source.first_layer,
        .layer_count = 1,
        .target = view_target(blit->source.texture),
        .first_level = blit->source.level,
        .level_count = 1,
        .reads_stencil = output == BLIT_OUTPUT_STENCIL || output == BLIT_OUTPUT_STENCIL_BIT,
        .swizzle = {SWIZZLE_X, SWIZZLE_Y, SWIZZLE_Z, SWIZZLE_W},
    };
    pipe_shader *shader = get_fragment_shader(blitter, &key);
    pipe_sampler *sampler = pipe_cached_sampler(&blitter->cache, &sampler_desc);
    pipe_view *view =
        shader && sampler ? pipe->screen->create_view(pipe->screen, blit->source.texture, &view_desc) : NULL;
    if (!view)
        return false;
    pipe->bind_shader(pipe, STAGE_FRAGMENT, shader);
    pipe->bind_texture(pipe, STAGE_FRAGMENT, 0, view, sampler);
    pipe->screen->destroy_view(pipe->screen, view);
    return true;
}

/* It counts from the first pixel that is written, so that floats are exact enough however large the rectangles are. */
static void map_axis(blit_constants *constants, unsigned axis, int32_t first, const int32_t from[2],
                     const int32_t to[2])
{
    double scale = ((double)from[1] - from[0]) / ((double)to[1] - to[0]);
    constants->origin[axis] = (float)first;
    constants->scale[axis] = (float)scale;
    constants->source_origin[axis] = (float)(from[0] + (first + 0.5 - to[0]) * scale);
}

static blit_constants make_constants(const pipe_blit *blit)
{
    const pipe_rect *from = &blit->source_rect;
    const pipe_rect *to = &blit->destination_rect;
    pipe_box source = pipe_level_box(blit->source.texture, blit->source.level);
    blit_constants constants = {
        .source_size = {(float)source.width, (float)source.height, (float)source.depth},
        .slice = (float)blit->source.first_layer + (float)blit->source.layer_count / 2,
    };
    map_axis(&constants, 0, blit->scissor.x0, (int32_t[]){from->x0, from->x1}, (int32_t[]){to->x0, to->x1});
    map_axis(&constants, 1, blit->scissor.y0, (int32_t[]){from->y0, from->y1}, (int32_t[]){to->y0, to->y1});
    return constants;
}

static void bind_destination(pipe_context *pipe, const pipe_blit *blit)
{
    pipe_surface surface = blit->destination;
    surface.layer_count = 1;
    pipe_box size = pipe_level_box(surface.texture, surface.level);
    pipe_framebuffer framebuffer = {
        .width = size.width, .height = size.height, .layers = 1, .samples = surface.texture->desc.samples};
    if (blit->aspects == PIPE_ASPECT_COLOR)
        framebuffer.colors[0] = surface;
    else
        framebuffer.depth_stencil = surface;
    pipe->set_framebuffer(pipe, &framebuffer);

    const pipe_rect *rect = &blit->scissor;
    const pipe_viewport viewport = {
        .scale = {(float)(rect->x1 - rect->x0) / 2, (float)(rect->y1 - rect->y0) / 2, 1},
        .translate = {(float)(rect->x1 + rect->x0) / 2, (float)(rect->y1 + rect->y0) / 2, 0},
    };
    pipe->set_viewport(pipe, 0, &viewport, &blit->scissor);
}

static bool bind_fixed_state(pipe_context *pipe, vulkan_blitter *blitter, const pipe_blit *blit)
{
    const pipe_rasterizer_desc rasterizer_desc = {
        .point_size = 1,
        .line_width = 1,
        .scissor_test = true,
        .multisample = blit->destination.texture->desc.samples > 1,
        .depth_zero_to_one = true,
    };
    pipe_blend *blend = pipe_cached_blend(&blitter->cache, &(pipe_blend_desc){.targets[0].write_mask = ALL_CHANNELS});
    pipe_rasterizer *rasterizer = pipe_cached_rasterizer(&blitter->cache, &rasterizer_desc);
    pipe_vertex_layout *layout = pipe_cached_vertex_layout(&blitter->cache, &(pipe_vertex_layout_desc){0});
    if (!blend || !rasterizer || !layout)
        return false;
    pipe->bind_blend(pipe, blend);
    pipe->bind_rasterizer(pipe, rasterizer);
    pipe->bind_vertex_layout(pipe, layout);
    pipe->bind_shader(pipe, STAGE_VERTEX, blitter->vertex_shader);
    pipe->set_constants(pipe, STAGE_VERTEX, NULL, 0);
    return true;
}

static bool draw(pipe_context *pipe, vulkan_blitter *blitter, const pipe_depth_stencil_desc *desc, uint8_t reference)
{
    pipe_depth_stencil *depth_stencil = pipe_cached_depth_stencil(&blitter->cache, desc);
    if (!depth_stencil)
        return false;
    pipe->bind_depth_stencil(pipe, depth_stencil);
    pipe->set_dynamic_state(
        pipe, &(pipe_dynamic_state){.sample_mask = UINT32_MAX, .stencil_reference = {reference, reference}});
    pipe->set_constants(pipe, STAGE_FRAGMENT, &blitter->constants, sizeof(blitter->constants));
    return pipe->draw(pipe, &(pipe_draw){.mode = PRIMITIVE_TRIANGLE_STRIP, .count = 4, .instance_count = 1});
}

static bool replace_stencil(pipe_context *pipe, vulkan_blitter *blitter, uint8_t mask, uint8_t reference)
{
    const pipe_stencil_face face = {
        .compare = PIPE_COMPARE_ALWAYS, .pass_op = PIPE_STENCIL_REPLACE, .write_mask = mask};
    return draw(pipe, blitter, &(pipe_depth_stencil_desc){.stencil_test = true, .stencil = {face, face}}, reference);
}

/* Where shaders cannot write stencil, the first draw zeroes it, and each of eight more sets one bit. */
static bool draw_stencil(pipe_context *pipe, vulkan_blitter *blitter, const pipe_blit *blit)
{
    bool exports = vulkan_recorder_of(pipe)->screen->features.stencil_export;
    bool succeeded = bind_source(pipe, blitter, blit, exports ? BLIT_OUTPUT_STENCIL : BLIT_OUTPUT_STENCIL_BIT) &&
                     replace_stencil(pipe, blitter, UINT8_MAX, 0);
    for (unsigned bit = 0; succeeded && !exports && bit < STENCIL_BITS; bit++) {
        blitter->constants.stencil_bit = BIT(bit);
        succeeded = replace_stencil(pipe, blitter, BIT(bit), UINT8_MAX);
    }
    return succeeded;
}

static bool draw_aspects(pipe_context *pipe, vulkan_blitter *blitter, const pipe_blit *blit)
{
    const pipe_depth_stencil_desc writes_depth = {
        .depth_test = true, .depth_write = true, .depth_compare = PIPE_COMPARE_ALWAYS};
    if (blit->aspects & PIPE_ASPECT_COLOR)
        return bind_source(pipe, blitter, blit, BLIT_OUTPUT_COLOR) &&
               draw(pipe, blitter, &(pipe_depth_stencil_desc){0}, 0);
    if (blit->aspects & PIPE_ASPECT_DEPTH &&
        !(bind_source(pipe, blitter, blit, BLIT_OUTPUT_DEPTH) && draw(pipe, blitter, &writes_depth, 0)))
        return false;
    return !(blit->aspects & PIPE_ASPECT_STENCIL) || draw_stencil(pipe, blitter, blit);
}

bool vulkan_draw_blit(pipe_context *pipe, const pipe_blit *blit)
{
    vulkan_blitter *blitter = get_blitter(pipe);
    if (!blitter)
        return false;

    vulkan_saved_state saved;
    vulkan_save_state(pipe, &saved);
    blitter->constants = make_constants(blit);
    bind_destination(pipe, blit);
    bool succeeded = bind_fixed_state(pipe, blitter, blit) && draw_aspects(pipe, blitter, blit);
    vulkan_restore_state(pipe, &saved);
    return succeeded;
}
