/* Most attributes are plain bytes of the context, which one table lists. Only those that live in objects need code. */
#include "gl/legacy/attrib_stack.h"

#include <stdlib.h>

#include "gl/framebuffer/framebuffer.h"
#include "gl/legacy/commands.h"
#include "gl/legacy/lighting.h"
#include "gl/texture/texture.h"

typedef struct attribute {
    /* Any of these saves it. */
    GLbitfield groups;
    uint32_t offset;
    uint32_t size;
    /* For one member of each element of an array. */
    uint32_t stride;
    uint32_t count;
    gl_dirty dirty;
} attribute;

#define MEMBER_SIZE(member) sizeof(((gl_context *)NULL)->member)

/* clang-format off */
#define STATE(groups, member, dirty) {groups, offsetof(gl_context, member), MEMBER_SIZE(member), 0, 1, dirty}
#define SWITCH(groups, member, dirty) STATE((groups) | GL_ENABLE_BIT, member, dirty)
#define VALUES(groups, first, count, dirty)                                                                            \
    {groups, offsetof(gl_context, legacy.current[first]), (count) * sizeof(color_value), 0, 1, dirty}
#define OF_UNITS(groups, member, dirty)                                                                                \
    {groups, offsetof(gl_context, legacy.texture_units[0].member), MEMBER_SIZE(legacy.texture_units[0].member),        \
     sizeof(gl_legacy_texture_unit), GL_LEGACY_TEXTURE_UNITS, dirty}
/* clang-format on */

#define KEYS (DIRTY_VERTEX_KEY | DIRTY_FRAGMENT_KEY)
#define KEYS_AND_UNIFORMS (KEYS | DIRTY_STATE_UNIFORMS)
#define COVERAGE (DIRTY_RASTERIZER | DIRTY_BLEND | DIRTY_DYNAMIC)

static const attribute attributes[] = {
    VALUES(GL_CURRENT_BIT, 0, CURRENT_MATERIAL0, DIRTY_CURRENT_ATTRIBUTES),
    STATE(GL_CURRENT_BIT, legacy.raster, 0),
    STATE(GL_CURRENT_BIT, patch.vertex_count, 0),

    STATE(GL_POINT_BIT, raster.point, DIRTY_RASTERIZER | DIRTY_STATE_UNIFORMS),
    STATE(GL_POINT_BIT, legacy.point, KEYS_AND_UNIFORMS),
    OF_UNITS(GL_POINT_BIT, coord_replace, KEYS),
    SWITCH(0, raster.point.smooth, DIRTY_RASTERIZER),
    SWITCH(0, raster.point.sprite, DIRTY_RASTERIZER),
    SWITCH(0, raster.point.size_from_program, DIRTY_RASTERIZER),

    STATE(GL_LINE_BIT, raster.line, DIRTY_RASTERIZER),
    SWITCH(0, raster.line.smooth, DIRTY_RASTERIZER),
    SWITCH(0, raster.line.stipple, DIRTY_RASTERIZER),

    STATE(GL_POLYGON_BIT, raster.polygon, DIRTY_RASTERIZER),
    SWITCH(0, raster.polygon.cull, DIRTY_RASTERIZER),
    SWITCH(0, raster.polygon.smooth, DIRTY_RASTERIZER),
    SWITCH(0, raster.polygon.offset_enabled, DIRTY_RASTERIZER),
    SWITCH(GL_POLYGON_BIT, legacy.polygon_stipple_enabled, KEYS),
    STATE(GL_POLYGON_STIPPLE_BIT, legacy.polygon_stipple, DIRTY_STATE_UNIFORMS),

    STATE(GL_PIXEL_MODE_BIT, pixel.transfer, 0),

    STATE(GL_LIGHTING_BIT, legacy.lighting, KEYS | DIRTY_LIGHTS | DIRTY_MATERIAL),
    VALUES(GL_LIGHTING_BIT, CURRENT_MATERIAL0, CURRENT_VALUE_COUNT - CURRENT_MATERIAL0, KEYS | DIRTY_MATERIAL),
    STATE(GL_LIGHTING_BIT, raster.provoking_vertex, DIRTY_RASTERIZER),
    SWITCH(0, legacy.lighting.enabled, KEYS),
    SWITCH(0, legacy.lighting.enabled_lights, KEYS),
    SWITCH(0, legacy.lighting.color_material, KEYS | DIRTY_MATERIAL),
    SWITCH(0, legacy.lighting.clamp_vertex_color, KEYS),

    SWITCH(0, legacy.program_two_side, KEYS),
    SWITCH(0, arb.vertex.enabled, DIRTY_PROGRAM),
    SWITCH(0, arb.fragment.enabled, DIRTY_PROGRAM),
    SWITCH(0, arb.ati.enabled, KEYS),

    STATE(GL_FOG_BIT, legacy.fog, KEYS_AND_UNIFORMS),
    SWITCH(0, legacy.fog.enabled, KEYS),
    SWITCH(0, legacy.fog.color_sum, KEYS),

    STATE(GL_DEPTH_BUFFER_BIT, depth, DIRTY_DEPTH_STENCIL),
    STATE(GL_DEPTH_BUFFER_BIT, clear.depth, 0),
    SWITCH(0, depth.test, DIRTY_DEPTH_STENCIL),

    STATE(GL_STENCIL_BUFFER_BIT, stencil, DIRTY_DEPTH_STENCIL | DIRTY_DYNAMIC),
    STATE(GL_STENCIL_BUFFER_BIT, clear.stencil, 0),
    SWITCH(0, stencil.test, DIRTY_DEPTH_STENCIL),
    SWITCH(0, stencil.two_side, DIRTY_DEPTH_STENCIL | DIRTY_DYNAMIC),

    STATE(GL_ACCUM_BUFFER_BIT, framebuffers.accumulation_clear, 0),

    STATE(GL_VIEWPORT_BIT, viewport.rects, DIRTY_VIEWPORT),
    STATE(GL_VIEWPORT_BIT, viewport.depth_ranges, DIRTY_VIEWPORT | DIRTY_STATE_UNIFORMS),

    STATE(GL_TRANSFORM_BIT, legacy.transform, KEYS_AND_UNIFORMS),
    STATE(GL_TRANSFORM_BIT, raster.clip_origin, DIRTY_RASTERIZER | DIRTY_VIEWPORT),
    STATE(GL_TRANSFORM_BIT, raster.clip_depth_mode, DIRTY_RASTERIZER | DIRTY_VIEWPORT),
    SWITCH(GL_TRANSFORM_BIT, raster.depth_clamp, DIRTY_RASTERIZER),
    SWITCH(0, raster.discard, DIRTY_RASTERIZER),
    SWITCH(0, legacy.transform.enabled_clip_planes, KEYS),
    SWITCH(0, legacy.transform.unclipped_raster_position, 0),
    SWITCH(0, legacy.transform.normalize, KEYS),
    SWITCH(0, legacy.transform.rescale_normal, KEYS),

    STATE(GL_COLOR_BUFFER_BIT, blend, DIRTY_BLEND | DIRTY_DYNAMIC),
    STATE(GL_COLOR_BUFFER_BIT, clear.color, 0),
    STATE(GL_COLOR_BUFFER_BIT, legacy.color_index, 0),
    STATE(GL_COLOR_BUFFER_BIT, legacy.alpha_test, KEYS_AND_UNIFORMS),
    SWITCH(GL_COLOR_BUFFER_BIT, legacy.clamp_fragment_color, KEYS_AND_UNIFORMS | DIRTY_DYNAMIC),
    SWITCH(GL_COLOR_BUFFER_BIT, pixel.clamp_read_color, 0),
    SWITCH(GL_COLOR_BUFFER_BIT, framebuffers.encodes_srgb, DIRTY_FRAMEBUFFER),
    SWITCH(0, legacy.alpha_test.enabled, KEYS),
    SWITCH(0, blend.enabled, DIRTY_BLEND),
    SWITCH(0, blend.dither, 0),
    SWITCH(0, blend.advanced_coherent, 0),
    SWITCH(0, blend.logic_op_enabled, DIRTY_BLEND),
    SWITCH(0, blend.index_logic_op_enabled, 0),

    STATE(GL_HINT_BIT, hints, 0),

    STATE(GL_EVAL_BIT, legacy.evaluator, 0),
    SWITCH(0, legacy.evaluator.enabled_maps, 0),
    SWITCH(0, legacy.evaluator.auto_normal, 0),

    STATE(GL_LIST_BIT, legacy.lists.base, 0),

    STATE(GL_TEXTURE_BIT, textures.active_unit, 0),
    OF_UNITS(GL_TEXTURE_BIT, environment_mode, KEYS),
    OF_UNITS(GL_TEXTURE_BIT, environment_color, DIRTY_STATE_UNIFORMS),
    OF_UNITS(GL_TEXTURE_BIT, color_combiner, KEYS),
    OF_UNITS(GL_TEXTURE_BIT, alpha_combiner, KEYS),
    OF_UNITS(GL_TEXTURE_BIT, generation_modes, KEYS),
    OF_UNITS(GL_TEXTURE_BIT, object_planes, DIRTY_STATE_UNIFORMS),
    OF_UNITS(GL_TEXTURE_BIT, eye_planes, DIRTY_STATE_UNIFORMS),
    OF_UNITS(GL_TEXTURE_BIT | GL_ENABLE_BIT, enabled_targets, KEYS),
    OF_UNITS(GL_TEXTURE_BIT | GL_ENABLE_BIT, generated_coordinates, KEYS),
    {GL_TEXTURE_BIT, offsetof(gl_context, textures.units[0].lod_bias), sizeof(float), sizeof(gl_texture_unit),
     PIPE_MAX_SAMPLERS, DIRTY_TEXTURES},
    SWITCH(0, textures.seamless_cube, DIRTY_TEXTURES),

    STATE(GL_SCISSOR_BIT, scissor.rects, DIRTY_VIEWPORT),
    SWITCH(GL_SCISSOR_BIT, scissor.enabled, DIRTY_VIEWPORT | DIRTY_RASTERIZER),

    STATE(GL_MULTISAMPLE_BIT, multisample, COVERAGE),
    SWITCH(0, multisample.enabled, COVERAGE),
    SWITCH(0, multisample.sample_shading, COVERAGE),
    SWITCH(0, multisample.alpha_to_coverage, COVERAGE),
    SWITCH(0, multisample.alpha_to_one, COVERAGE),
    SWITCH(0, multisample.coverage_enabled, COVERAGE),
};

typedef struct saved_texture {
    /* Holds a reference. */
    gl_texture *texture;
    gl_texture_parameters parameters;
} saved_texture;

typedef struct gl_saved_attribs {
    GLbitfield groups;
    /* The choices of buffers belong to the framebuffers that were bound. */
    GLuint draw_framebuffer;
    GLuint read_framebuffer;
    GLenum draw_buffers[MAX_DRAW_BUFFERS];
    GLenum read_buffer;
    /* For each target of each unit that had been used. */
    saved_texture *textures;
    unsigned texture_count;
    uint8_t bytes[];
} gl_saved_attribs;

static size_t saved_size(GLbitfield groups)
{
    size_t size = 0;
    for (const attribute *row = attributes; row < attributes + ARRAY_SIZE(attributes); row++)
        size += row->groups & groups ? row->size * row->count : 0;
    return size;
}

/* Restoring what has not changed dirties nothing, so a push and pop around each object stays cheap. */
static void exchange_bytes(gl_context *ctx, gl_saved_attribs *saved, bool restores)
{
    uint8_t *copy = saved->bytes;
    for (const attribute *row = attributes; row < attributes + ARRAY_SIZE(attributes); row++) {
        for (size_t i = 0; row->groups & saved->groups && i < row->count; i++, copy += row->size) {
            uint8_t *state = (uint8_t *)ctx + row->offset + i * row->stride;
            if (!restores) {
                memcpy(copy, state, row->size);
            } else if (memcmp(state, copy, row->size) != 0) {
                memcpy(state, copy, row->size);
                ctx->dirty |= row->dirty;
            }
        }
    }
}

static unsigned used_bindings(const gl_context *ctx)
{
    return MAX(ctx->textures.used_units, 1) * TEXTURE_TARGET_COUNT;
}

static bool save_textures(gl_context *ctx, gl_saved_attribs *saved)
{
    saved->textures = malloc(used_bindings(ctx) * sizeof(*saved->textures));
    if (!saved->textures)
        return false;
    saved->texture_count = used_bindings(ctx);
    for (unsigned i = 0; i < saved->texture_count; i++) {
        gl_texture *texture = gl_texture_bound(ctx, i / TEXTURE_TARGET_COUNT, i % TEXTURE_TARGET_COUNT);
        saved->textures[i].texture = gl_object_acquire(texture);
        saved->textures[i].parameters = texture->parameters;
    }
    return true;
}

static void restore_textures(gl_context *ctx, const gl_saved_attribs *saved)
{
    for (unsigned i = 0; i < used_bindings(ctx); i++) {
        bool still_exists = i < saved->texture_count && !saved->textures[i].texture->object.is_deleted;
        gl_texture *texture = still_exists ? saved->textures[i].texture : NULL;
        gl_texture_bind(ctx, i / TEXTURE_TARGET_COUNT, i % TEXTURE_TARGET_COUNT, texture);
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): one is a copy of the other. */
        if (texture && memcmp(&texture->parameters, &saved->textures[i].parameters, sizeof(texture->parameters)) != 0) {
            texture->parameters = saved->textures[i].parameters;
            gl_texture_changed(ctx, texture);
        }
    }
}

static void restore_buffer_choice(gl_context *ctx, gl_framebuffer *framebuffer, GLuint saved_name, GLenum *choice,
                                  const GLenum *saved_choice, size_t size)
{
    if (framebuffer->object.name != saved_name || memcmp(choice, saved_choice, size) == 0)
        return;
    memcpy(choice, saved_choice, size);
    gl_framebuffer_changed(ctx, framebuffer);
}

static void free_saved(gl_context *ctx, gl_saved_attribs *saved)
{
    for (unsigned i = 0; i < saved->texture_count; i++)
        gl_object_release(ctx, saved->textures[i].texture);
    free(saved->textures);
    free(saved);
}

void gl_push_attrib(gl_context *ctx, GLbitfield groups)
{
    gl_legacy_state *legacy = &ctx->legacy;
    if (legacy->attrib_depth == GL_LEGACY_ATTRIB_STACK_DEPTH) {
        gl_error(ctx, GL_STACK_OVERFLOW, "the stack already holds %d sets", GL_LEGACY_ATTRIB_STACK_DEPTH);
        return;
    }
    gl_saved_attribs *saved = malloc(sizeof(*saved) + saved_size(groups));
    if (saved) {
        *saved = (gl_saved_attribs){
            .groups = groups,
            .draw_framebuffer = ctx->framebuffers.draw->object.name,
            .read_framebuffer = ctx->framebuffers.read->object.name,
            .read_buffer = ctx->framebuffers.read->read_buffer,
        };
    }
    if (!saved || (groups & GL_TEXTURE_BIT && !save_textures(ctx, saved))) {
        free(saved);
        gl_error_out_of_memory(ctx);
        return;
    }
    memcpy(saved->draw_buffers, ctx->framebuffers.draw->draw_buffers, sizeof(saved->draw_buffers));
    gl_latch_tracked_materials(ctx);
    exchange_bytes(ctx, saved, false);
    legacy->attrib_stack[legacy->attrib_depth++] = saved;
}

void gl_pop_attrib(gl_context *ctx)
{
    gl_legacy_state *legacy = &ctx->legacy;
    if (legacy->attrib_depth == 0) {
        gl_error(ctx, GL_STACK_UNDERFLOW, "the stack is empty");
        return;
    }
    gl_saved_attribs *saved = legacy->attrib_stack[--legacy->attrib_depth];
    gl_latch_tracked_materials(ctx);
    exchange_bytes(ctx, saved, true);

    gl_framebuffer *draw = ctx->framebuffers.draw;
    gl_framebuffer *read = ctx->framebuffers.read;
    if (saved->groups & GL_COLOR_BUFFER_BIT)
        restore_buffer_choice(ctx, draw, saved->draw_framebuffer, draw->draw_buffers, saved->draw_buffers,
                              sizeof(saved->draw_buffers));
    if (saved->groups & GL_PIXEL_MODE_BIT)
        restore_buffer_choice(ctx, read, saved->read_framebuffer, &read->read_buffer, &saved->read_buffer,
                              sizeof(saved->read_buffer));
    if (saved->groups & GL_TEXTURE_BIT)
        restore_textures(ctx, saved);
    free_saved(ctx, saved);
}

void gl_attrib_stack_free(gl_context *ctx)
{
    while (ctx->legacy.attrib_depth)
        free_saved(ctx, ctx->legacy.attrib_stack[--ctx->legacy.attrib_depth]);
}
