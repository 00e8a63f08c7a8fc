/* OES_draw_texture: a rectangle in window coordinates, drawn with the vertex state set aside. */
#include "gl/legacy/draw_texture.h"

#include "gl/framebuffer/framebuffer.h"
#include "gl/legacy/commands.h"
#include "gl/legacy/immediate.h"
#include "gl/texture/texture.h"

#define VERTEX_STATE                                                                                                   \
    (DIRTY_MODELVIEW | DIRTY_PROJECTION | DIRTY_VERTEX_KEY | DIRTY_FRAGMENT_KEY | DIRTY_VIEWPORT | DIRTY_RASTERIZER)

typedef struct saved_transform {
    gl_matrix modelview;
    gl_matrix projection;
    uint32_t transformed_texcoords;
} saved_transform;

static void exchange_transform(gl_context *ctx, saved_transform *other)
{
    gl_legacy_state *legacy = &ctx->legacy;
    gl_matrix *modelview = &legacy->matrices[MATRIX_MODELVIEW].top;
    gl_matrix *projection = &legacy->matrices[MATRIX_PROJECTION].top;
    const saved_transform own = {*modelview, *projection, legacy->transformed_texcoords};
    *modelview = other->modelview;
    *projection = other->projection;
    legacy->transformed_texcoords = other->transformed_texcoords;
    *other = own;
    ctx->dirty |= VERTEX_STATE;
}

/* The fog coordinate is 0, since ES cannot set it. */
static void bypass_vertex_processing(gl_context *ctx, const gl_framebuffer_setup *target)
{
    gl_legacy_state *legacy = &ctx->legacy;
    legacy->lighting.enabled = false;
    legacy->transform.enabled_clip_planes = 0;
    legacy->fog.coordinate_source = GL_FOG_COORD;
    for (unsigned unit = 0; unit < GL_LEGACY_TEXTURE_UNITS; unit++)
        legacy->texture_units[unit].generated_coordinates = 0;
    ctx->raster.polygon.cull = false;
    memset(&ctx->raster.polygon.offset_enabled, 0, sizeof(ctx->raster.polygon.offset_enabled));
    memcpy(ctx->viewport.rects[0], (float[]){0, 0, (float)target->width, (float)target->height}, sizeof(float[4]));
}

/* `across` and `up` are 0 or 1. */
static void set_cropped_coordinates(gl_context *ctx, float across, float up)
{
    for (unsigned unit = 0; unit < GL_LEGACY_TEXTURE_UNITS; unit++) {
        bool is_enabled = ctx->legacy.texture_units[unit].enabled_targets & BIT(TEXTURE_2D);
        const gl_texture *texture = is_enabled ? gl_texture_sampled(ctx, unit, TEXTURE_2D) : NULL;
        if (!texture)
            continue;
        const GLint *crop = texture->parameters.crop_rect;
        const gl_image_shape *base = &gl_texture_image(texture, 0, 0)->shape;
        float s = ((float)crop[0] + across * (float)crop[2]) / (float)base->width;
        float t = ((float)crop[1] + up * (float)crop[3]) / (float)base->height;
        gl_set_current(ctx, ATTRIBUTE_TEXCOORD0 + unit, (gl_vec4){s, t, 0, 1});
    }
}

void gl_draw_texture(gl_context *ctx, float x, float y, float z, float width, float height)
{
    static const float corners[][2] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}};
    if (!(width > 0 && height > 0)) {
        gl_error(ctx, GL_INVALID_VALUE, "the width and the height must be positive");
        return;
    }
    const gl_framebuffer_setup *target = gl_draw_setup(ctx);
    uint32_t depth = ctx->legacy.attrib_depth;
    gl_push_attrib(ctx, GL_CURRENT_BIT | GL_ENABLE_BIT | GL_FOG_BIT | GL_VIEWPORT_BIT);
    if (ctx->legacy.attrib_depth == depth)
        return;
    saved_transform saved = {.modelview = matrix_identity, .projection = matrix_identity};
    exchange_transform(ctx, &saved);
    bypass_vertex_processing(ctx, target);

    gl_begin(ctx, GL_TRIANGLE_STRIP);
    if (ctx->detours & DETOUR_IN_PRIMITIVE) {
        for (size_t i = 0; i < ARRAY_SIZE(corners); i++) {
            set_cropped_coordinates(ctx, corners[i][0], corners[i][1]);
            gl_emit_vertex(ctx, (gl_vec4){2 * (x + corners[i][0] * width) / (float)target->width - 1,
                                          2 * (y + corners[i][1] * height) / (float)target->height - 1,
                                          2 * (float)gl_saturate(z) - 1, 1});
        }
        gl_end(ctx);
        gl_legacy_interrupt(ctx);
    }
    exchange_transform(ctx, &saved);
    gl_pop_attrib(ctx);
}
