#include "gl/legacy/fragment.h"

#include "gl/framebuffer/framebuffer.h"
#include "gl/legacy/commands.h"
#include "gl/legacy/parameter.h"
#include "gl/pixel/client_image.h"

static const gl_parameter fog_parameters[] = {
    {GL_FOG_MODE, PARAMETER_ENUM, offsetof(gl_fog_state, mode), 1, PARAMETER_CHOICES(GL_LINEAR, GL_EXP, GL_EXP2)},
    {GL_FOG_COLOR, PARAMETER_COLOR, offsetof(gl_fog_state, color), .count = 4},
    {GL_FOG_DENSITY, PARAMETER_NUMBER, offsetof(gl_fog_state, density), 1, .accepts = gl_is_not_negative},
    {GL_FOG_START, PARAMETER_NUMBER, offsetof(gl_fog_state, start), .count = 1},
    {GL_FOG_END, PARAMETER_NUMBER, offsetof(gl_fog_state, end), .count = 1},
    {GL_FOG_INDEX, PARAMETER_NUMBER, offsetof(gl_fog_state, index), .count = 1},
    {GL_FOG_COORD_SRC, PARAMETER_ENUM, offsetof(gl_fog_state, coordinate_source), 1,
     PARAMETER_CHOICES(GL_FOG_COORD, GL_FRAGMENT_DEPTH)},
    {GL_FOG_DISTANCE_MODE_NV, PARAMETER_ENUM, offsetof(gl_fog_state, distance_mode), 1,
     PARAMETER_CHOICES(GL_EYE_RADIAL_NV, GL_EYE_PLANE, GL_EYE_PLANE_ABSOLUTE_NV)},
    {0},
};

/* These lie in two structs, so their offsets are within the context. */
static const gl_parameter point_parameters[] = {
    {GL_POINT_SIZE_MIN, PARAMETER_NUMBER, offsetof(gl_context, legacy.point.min_size), 1,
     .accepts = gl_is_not_negative},
    {GL_POINT_SIZE_MAX, PARAMETER_NUMBER, offsetof(gl_context, legacy.point.max_size), 1,
     .accepts = gl_is_not_negative},
    {GL_POINT_DISTANCE_ATTENUATION, PARAMETER_NUMBER, offsetof(gl_context, legacy.point.attenuation), .count = 3},
    {GL_POINT_FADE_THRESHOLD_SIZE, PARAMETER_NUMBER, offsetof(gl_context, raster.point.fade_threshold), 1,
     .accepts = gl_is_not_negative},
    {GL_POINT_SPRITE_COORD_ORIGIN, PARAMETER_ENUM, offsetof(gl_context, raster.point.sprite_origin), 1,
     PARAMETER_CHOICES(GL_LOWER_LEFT, GL_UPPER_LEFT)},
    {0},
};

void gl_set_fog(gl_context *ctx, GLenum name, gl_arguments arguments)
{
    const gl_parameter *parameter = gl_parameter_find(ctx, fog_parameters, name);
    if (gl_parameter_set(ctx, parameter, &ctx->legacy.fog, arguments))
        ctx->dirty |= parameter->kind == PARAMETER_ENUM ? DIRTY_VERTEX_KEY | DIRTY_FRAGMENT_KEY : DIRTY_STATE_UNIFORMS;
}

void gl_set_point_parameter(gl_context *ctx, GLenum name, gl_arguments arguments)
{
    if (gl_parameter_set(ctx, gl_parameter_find(ctx, point_parameters, name), ctx, arguments))
        ctx->dirty |= DIRTY_RASTERIZER | DIRTY_STATE_UNIFORMS;
}

void gl_alpha_func(gl_context *ctx, GLenum function, GLfloat reference)
{
    if (!gl_is_compare_function(function)) {
        gl_error_enum(ctx, function, "a comparison");
        return;
    }
    ctx->legacy.alpha_test.function = function;
    ctx->legacy.alpha_test.reference = reference;
    ctx->dirty |= DIRTY_FRAGMENT_KEY | DIRTY_STATE_UNIFORMS;
}

void gl_clamp_color(gl_context *ctx, GLenum target, GLenum setting)
{
    GLenum *place = NULL;
    if (target == GL_CLAMP_READ_COLOR)
        place = &ctx->pixel.clamp_read_color;
    else if (target == GL_CLAMP_VERTEX_COLOR && gl_has_fixed_function(ctx))
        place = &ctx->legacy.lighting.clamp_vertex_color;
    else if (target == GL_CLAMP_FRAGMENT_COLOR && gl_has_fixed_function(ctx))
        place = &ctx->legacy.clamp_fragment_color;
    if (!place) {
        gl_error_enum(ctx, target, "a kind of colour to clamp");
        return;
    }
    if (setting != GL_TRUE && setting != GL_FALSE && setting != GL_FIXED_ONLY) {
        gl_error_enum(ctx, setting, "a way to clamp");
        return;
    }
    *place = setting;
    ctx->dirty |= DIRTY_VERTEX_KEY | DIRTY_FRAGMENT_KEY | DIRTY_STATE_UNIFORMS | DIRTY_DYNAMIC;
}

bool gl_clamps_color(gl_context *ctx, GLenum setting)
{
    return setting == GL_FIXED_ONLY ? !gl_draw_setup(ctx)->float_mask : setting != GL_FALSE;
}

void gl_read_fragment_color(gl_context *ctx, const float *stored, unsigned count, float *color)
{
    bool clamps = gl_clamps_fragment_color(ctx);
    for (unsigned i = 0; i < count; i++)
        color[i] = clamps ? (float)gl_saturate(stored[i]) : stored[i];
}

void gl_query_fragment_color(gl_context *ctx, const float *stored, unsigned count, gl_value *value)
{
    float color[4];
    gl_read_fragment_color(ctx, stored, count, color);
    value->normalized = true;
    for (unsigned i = 0; i < count; i++)
        gl_value_add(value, color[i]);
}

static gl_client_image lay_out_stipple(const gl_context *ctx, const gl_pixel_store *store)
{
    gl_client_format format;
    gl_client_format_find(ctx, GL_COLOR_INDEX, GL_BITMAP, &format);
    pipe_box box = {.width = GL_LEGACY_STIPPLE_SIZE, .height = GL_LEGACY_STIPPLE_SIZE, .depth = 1};
    return gl_client_image_lay_out(store, &format, 2, &box);
}

void gl_polygon_stipple(gl_context *ctx, const GLubyte *pattern)
{
    gl_client_image image = lay_out_stipple(ctx, &ctx->pixel.unpack);
    if (!gl_client_image_open_source(ctx, &image, pattern))
        return;
    for (int y = 0; image.data && y < GL_LEGACY_STIPPLE_SIZE; y++) {
        uint32_t row = 0;
        for (int x = 0; x < GL_LEGACY_STIPPLE_SIZE; x++)
            row |= (uint32_t)gl_client_bit(&image, x, y, 0) << x;
        ctx->legacy.polygon_stipple[y] = row;
    }
    gl_client_image_close(ctx, &image);
    ctx->dirty |= DIRTY_STATE_UNIFORMS;
}

void gl_read_polygon_stipple(gl_context *ctx, int64_t capacity, GLubyte *pattern)
{
    gl_client_image image = lay_out_stipple(ctx, &ctx->pixel.pack);
    if (!gl_client_image_open_destination(ctx, &image, pattern, capacity))
        return;
    for (int y = 0; image.data && y < GL_LEGACY_STIPPLE_SIZE; y++) {
        for (unsigned x = 0; x < GL_LEGACY_STIPPLE_SIZE; x++) {
            unsigned place = image.first_bit + x;
            uint8_t *byte = &image.data[y * image.row_stride + place / 8];
            uint8_t bit = image.lsb_first ? BIT(place % 8) : BIT(7 - place % 8);
            *byte = ctx->legacy.polygon_stipple[y] & BIT(x) ? *byte | bit : *byte & ~bit;
        }
    }
    gl_client_image_close(ctx, &image);
}
