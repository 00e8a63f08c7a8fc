/* The fragment stage and what follows it are GL's. All before it is replaced for one draw, and then marked dirty. */
#include "gl/state_tracker/pixel_draw.h"

#include "compiler/nir/nir_passes.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/state_tracker/shader_builder.h"
#include "gl/state_tracker/state_tracker.h"

#define RECT_CORNERS 4

typedef struct pixel_vertex {
    float position[2];
    float coordinates[2];
} pixel_vertex;

typedef struct shader_job {
    arena pool;
    nir_shader *shader;
} shader_job;

/* The vertex shader's constant buffer is the raster position itself. */
static st_vector load_raster(nir_builder *b, size_t offset, unsigned count)
{
    st_vector vector = {0};
    for (unsigned i = 0; i < count; i++)
        vector.c[i] = nir_load_constant(b, nir_imm_int(b, (int)(offset + i * sizeof(float))), 0, 32);
    return vector;
}

static void build_vertex_shader(void *data)
{
    shader_job *job = data;
    nir_builder builder = nir_builder_new_shader(&job->pool, STAGE_VERTEX);
    nir_builder *b = &builder;
    st_vector vertex = st_load_inputs(b, 0);
    nir_value *depth = load_raster(b, offsetof(gl_raster_position, window[2]), 1).c[0];
    st_store_outputs(b, VARYING_POSITION, (st_vector){{vertex.c[0], vertex.c[1], depth, nir_imm_float(b, 1)}});
    st_store_outputs(b, VARYING_PIXEL_COORD, (st_vector){{vertex.c[2], vertex.c[3]}});
    st_store_outputs(b, VARYING_COLOR0, load_raster(b, offsetof(gl_raster_position, color), 4));
    st_store_outputs(b, VARYING_COLOR1, load_raster(b, offsetof(gl_raster_position, secondary_color), 4));
    st_store_outputs(b, VARYING_FOG, load_raster(b, offsetof(gl_raster_position, distance), 1));
    for (unsigned unit = 0; unit < GL_LEGACY_TEXTURE_UNITS; unit++) {
        size_t offset = offsetof(gl_raster_position, texcoords) + unit * sizeof(float[4]);
        st_store_outputs(b, VARYING_TEXCOORD0 + unit, load_raster(b, offset, 4));
    }
    nir_gather_usage(b->shader);
    job->shader = b->shader;
}

static bool bind_vertex_stages(gl_context *ctx)
{
    st_pixel_state *state = &ctx->st->pixels;
    pipe_context *pipe = ctx->st->pipe;
    if (!state->vertex_shader) {
        shader_job job = {0};
        if (!arena_guard(build_vertex_shader, &job))
            state->vertex_shader = ctx->screen->create_shader(ctx->screen, job.shader, NULL);
        arena_release(&job.pool);
    }
    bits_foreach (stage, ctx->st->shaders.stage_mask & ~(BIT(STAGE_VERTEX) | BIT(STAGE_FRAGMENT)))
        pipe->bind_shader(pipe, stage, NULL);
    pipe->bind_shader(pipe, STAGE_VERTEX, state->vertex_shader);
    pipe->set_constants(pipe, STAGE_VERTEX, &ctx->legacy.raster, sizeof(ctx->legacy.raster));
    return state->vertex_shader != NULL;
}

static bool bind_rasterizer(gl_context *ctx)
{
    st_context *st = ctx->st;
    pipe_rasterizer_desc desc = {
        .point_size = 1,
        .line_width = 1,
        .scissor_test = true,
        .multisample = ctx->multisample.enabled && st->framebuffer.samples > 1,
        .depth_clamp = true,
        .depth_zero_to_one = true,
    };
    pipe_rasterizer *rasterizer = pipe_cached_rasterizer(&st->cache, &desc);
    if (!rasterizer)
        return false;
    st->pipe->bind_rasterizer(st->pipe, rasterizer);

    float half_width = (float)st->framebuffer.width / 2;
    float half_height = (float)st->framebuffer.height / 2;
    pipe_viewport viewport = {.scale = {half_width, half_height, 1}, .translate = {half_width, half_height, 0}};
    pipe_rect scissor = gl_draw_bounds(ctx);
    st->pipe->set_viewport(st->pipe, 0, &viewport, &scissor);
    return true;
}

static void write_corners(pixel_vertex *corners, const st_pixel_rect *rect, const pipe_framebuffer *framebuffer)
{
    for (unsigned i = 0; i < RECT_CORNERS; i++) {
        bool is_right = i == 1 || i == 2;
        bool is_top = i >= 2;
        int32_t x = is_right ? rect->window.x1 : rect->window.x0;
        int32_t y = is_top ? rect->window.y1 : rect->window.y0;
        corners[i] = (pixel_vertex){
            .position = {(float)(2.0 * x / framebuffer->width - 1), (float)(2.0 * y / framebuffer->height - 1)},
            .coordinates = {rect->coordinates[is_right ? 2 : 0], rect->coordinates[is_top ? 3 : 1]},
        };
    }
}

static bool bind_vertices(st_context *st, const st_pixel_rect *rects, size_t count)
{
    static const pipe_vertex_layout_desc desc = {.count = 1, .elements = {{.format = FORMAT_R32G32B32A32_FLOAT}}};
    pipe_buffer_range range;
    pipe_vertex_layout *layout = pipe_cached_vertex_layout(&st->cache, &desc);
    pixel_vertex *vertices = pipe_upload_reserve(&st->uploader, count * RECT_CORNERS * sizeof(*vertices), &range);
    if (!layout || !vertices)
        return false;
    for (size_t i = 0; i < count; i++)
        write_corners(&vertices[i * RECT_CORNERS], &rects[i], &st->framebuffer);
    st->pipe->bind_vertex_layout(st->pipe, layout);
    st->pipe->set_vertex_buffers(st->pipe, &(pipe_vertex_buffer){range.buffer, range.offset, sizeof(*vertices)}, 1);
    return true;
}

unsigned st_pixel_sampler(const gl_context *ctx)
{
    const gl_executable *executable = st_stage_executable(ctx, STAGE_FRAGMENT);
    unsigned first_free =
        executable ? executable->linked->stages[STAGE_FRAGMENT].sampler_count : GL_LEGACY_TEXTURE_UNITS;
    return MIN(first_free, PIPE_MAX_SAMPLERS - 1);
}

static bool bind_image(gl_context *ctx, pipe_resource *image)
{
    static const pipe_sampler_desc sampler_desc = {
        .wrap = {PIPE_WRAP_CLAMP_TO_EDGE, PIPE_WRAP_CLAMP_TO_EDGE},
        .mip_filter = PIPE_FILTER_NONE,
        .max_anisotropy = 1,
    };
    pipe_view_desc view_desc = {
        .format = image->desc.format,
        .layer_count = 1,
        .target = PIPE_TARGET_2D,
        .level_count = 1,
        .swizzle = {SWIZZLE_X, SWIZZLE_Y, SWIZZLE_Z, SWIZZLE_W},
    };
    st_context *st = ctx->st;
    pipe_sampler *sampler = pipe_cached_sampler(&st->cache, &sampler_desc);
    pipe_view *view = sampler ? ctx->screen->create_view(ctx->screen, image, &view_desc) : NULL;
    if (!view)
        return false;
    unsigned index = st_pixel_sampler(ctx);
    st->pipe->bind_texture(st->pipe, STAGE_FRAGMENT, index, view, sampler);
    ctx->screen->destroy_view(ctx->screen, view);
    st->textures.bindings[STAGE_FRAGMENT][index] = (st_texture_binding){0};
    st->textures.bound_masks[STAGE_FRAGMENT] |= BIT(index);
    return true;
}

void st_draw_pixel_rects(gl_context *ctx, st_pixel_source source, pipe_resource *image, const st_pixel_rect *rects,
                         size_t count)
{
    static const st_vertex_traits traits = {.texcoords = UINT8_MAX, .projective_texcoords = UINT8_MAX};
    st_context *st = ctx->st;
    st->pixels.is_drawing = true;
    st->pixels.source = source;
    st->shaders.batch_traits = &traits;
    ctx->dirty |= DIRTY_PROGRAM;
    bool is_prepared = st_prepare(ctx, PRIMITIVE_QUADS);
    st->pixels.is_drawing = false;
    st->shaders.batch_traits = NULL;

    pipe_draw draw = {.mode = PRIMITIVE_QUADS, .count = count * RECT_CORNERS, .instance_count = 1};
    if (is_prepared && !(bind_vertex_stages(ctx) && bind_rasterizer(ctx) && bind_vertices(st, rects, count) &&
                         (!image || bind_image(ctx, image)) && st->pipe->draw(st->pipe, &draw)))
        gl_error_out_of_memory(ctx);
    st_forget_shaders(ctx);
    ctx->dirty |= DIRTY_RASTERIZER | DIRTY_VIEWPORT | DIRTY_VERTEX_INPUT | DIRTY_TEXTURES;
}

void st_free_pixel_state(gl_context *ctx)
{
    if (ctx->st->pixels.vertex_shader)
        ctx->screen->destroy_shader(ctx->screen, ctx->st->pixels.vertex_shader);
}
