#include "gl/legacy/texture_unit.h"

#include "gl/legacy/fragment.h"
#include "gl/legacy/transform.h"

#define MEMBER(name) offsetof(gl_legacy_texture_unit, name)

#define SOURCE_CHOICES                                                                                                 \
    PARAMETER_CHOICES(GL_TEXTURE, GL_CONSTANT, GL_PRIMARY_COLOR, GL_PREVIOUS, GL_ZERO, GL_ONE, GL_TEXTURE0,            \
                      GL_TEXTURE1, GL_TEXTURE2, GL_TEXTURE3, GL_TEXTURE4, GL_TEXTURE5, GL_TEXTURE6, GL_TEXTURE7)
#define ALPHA_FUNCTIONS                                                                                                \
    GL_REPLACE, GL_MODULATE, GL_ADD, GL_ADD_SIGNED, GL_INTERPOLATE, GL_SUBTRACT, GL_MODULATE_ADD_ATI,                  \
        GL_MODULATE_SIGNED_ADD_ATI, GL_MODULATE_SUBTRACT_ATI
#define ARGUMENT_ROWS(i)                                                                                               \
    {GL_SRC0_RGB + (i), PARAMETER_ENUM, MEMBER(color_combiner.sources[i]), 1, SOURCE_CHOICES},                         \
        {GL_SRC0_ALPHA + (i), PARAMETER_ENUM, MEMBER(alpha_combiner.sources[i]), 1, SOURCE_CHOICES},                   \
        {GL_OPERAND0_RGB + (i), PARAMETER_ENUM, MEMBER(color_combiner.operands[i]), 1,                                 \
         PARAMETER_CHOICES(GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA)},               \
    {                                                                                                                  \
        GL_OPERAND0_ALPHA + (i), PARAMETER_ENUM, MEMBER(alpha_combiner.operands[i]), 1,                                \
            PARAMETER_CHOICES(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA)                                                    \
    }

static bool is_scale(float value)
{
    return value == 1 || value == 2 || value == 4;
}

static bool is_boolean(float value)
{
    return value == 0 || value == 1;
}

static const gl_parameter environment_parameters[] = {
    {GL_TEXTURE_ENV_MODE, PARAMETER_ENUM, MEMBER(environment_mode), 1,
     PARAMETER_CHOICES(GL_MODULATE, GL_REPLACE, GL_DECAL, GL_BLEND, GL_ADD, GL_COMBINE, GL_COMBINE4_NV)},
    {GL_TEXTURE_ENV_COLOR, PARAMETER_COLOR, MEMBER(environment_color), .count = 4},
    {GL_COMBINE_RGB, PARAMETER_ENUM, MEMBER(color_combiner.function), 1,
     PARAMETER_CHOICES(ALPHA_FUNCTIONS, GL_DOT3_RGB, GL_DOT3_RGBA, GL_DOT3_RGB_EXT, GL_DOT3_RGBA_EXT)},
    {GL_COMBINE_ALPHA, PARAMETER_ENUM, MEMBER(alpha_combiner.function), 1, PARAMETER_CHOICES(ALPHA_FUNCTIONS)},
    {GL_RGB_SCALE, PARAMETER_NUMBER, MEMBER(color_combiner.scale), 1, .accepts = is_scale},
    {GL_ALPHA_SCALE, PARAMETER_NUMBER, MEMBER(alpha_combiner.scale), 1, .accepts = is_scale},
    ARGUMENT_ROWS(0),
    ARGUMENT_ROWS(1),
    ARGUMENT_ROWS(2),
    ARGUMENT_ROWS(3),
    {0},
};

static const gl_parameter sprite_parameters[] = {
    {GL_COORD_REPLACE, PARAMETER_BOOL, MEMBER(coord_replace), 1, .accepts = is_boolean},
    {0},
};

static const gl_parameter filter_parameters[] = {
    {GL_TEXTURE_LOD_BIAS, PARAMETER_NUMBER, offsetof(gl_texture_unit, lod_bias), .count = 1},
    {0},
};

#define LINEAR_MODES GL_OBJECT_LINEAR, GL_EYE_LINEAR
#define CUBE_MODES GL_REFLECTION_MAP, GL_NORMAL_MAP
#define GENERATION_ROWS(i, ...)                                                                                        \
    {                                                                                                                  \
        {GL_TEXTURE_GEN_MODE, PARAMETER_ENUM, MEMBER(generation_modes[i]), 1, PARAMETER_CHOICES(__VA_ARGS__)},         \
            {GL_OBJECT_PLANE, PARAMETER_NUMBER, MEMBER(object_planes[i]), .count = 4},                                 \
            {GL_EYE_PLANE, PARAMETER_NUMBER, MEMBER(eye_planes[i]), .count = 4},                                       \
    }

static const gl_parameter generation_parameters[4][4] = {
    GENERATION_ROWS(0, LINEAR_MODES, CUBE_MODES, GL_SPHERE_MAP),
    GENERATION_ROWS(1, LINEAR_MODES, CUBE_MODES, GL_SPHERE_MAP),
    GENERATION_ROWS(2, LINEAR_MODES, CUBE_MODES),
    GENERATION_ROWS(3, LINEAR_MODES),
};

void gl_legacy_texture_units_init(gl_context *ctx)
{
    GLenum generation = gl_is_es(ctx) ? GL_REFLECTION_MAP : GL_EYE_LINEAR;
    gl_combiner combiner = {
        .function = GL_MODULATE,
        .sources = {GL_TEXTURE, GL_PREVIOUS, GL_CONSTANT, GL_ZERO},
        .operands = {GL_SRC_COLOR, GL_SRC_COLOR, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_COLOR},
        .scale = 1,
    };
    gl_legacy_texture_unit unit = {
        .environment_mode = GL_MODULATE,
        .color_combiner = combiner,
        .alpha_combiner = combiner,
        .generation_modes = {generation, generation, generation, GL_EYE_LINEAR},
        .object_planes = {{1, 0, 0, 0}, {0, 1, 0, 0}},
        .eye_planes = {{1, 0, 0, 0}, {0, 1, 0, 0}},
    };
    const GLenum alpha_operands[] = {GL_SRC_ALPHA, GL_SRC_ALPHA, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA};
    memcpy(unit.alpha_combiner.operands, alpha_operands, sizeof(alpha_operands));
    for (unsigned i = 0; i < GL_LEGACY_TEXTURE_UNITS; i++)
        ctx->legacy.texture_units[i] = unit;
}

gl_legacy_texture_unit *gl_active_legacy_unit(gl_context *ctx)
{
    if (gl_active_unit(ctx) < GL_LEGACY_TEXTURE_UNITS)
        return &ctx->legacy.texture_units[gl_active_unit(ctx)];
    gl_error(ctx, GL_INVALID_OPERATION, "the active texture unit is %u, and fixed function has only %d",
             gl_active_unit(ctx), GL_LEGACY_TEXTURE_UNITS);
    return NULL;
}

/* Also finds the struct that holds it. NULL comes with an error. */
static const gl_parameter *find_environment_parameter(gl_context *ctx, GLenum target, GLenum name, void **object)
{
    if (target == GL_TEXTURE_FILTER_CONTROL && gl_knows_enum(ctx, target)) {
        *object = &ctx->textures.units[gl_active_unit(ctx)];
        return gl_parameter_find(ctx, filter_parameters, name);
    }
    if (target != GL_TEXTURE_ENV && target != GL_POINT_SPRITE) {
        gl_error_enum(ctx, target, "a texture environment");
        return NULL;
    }
    *object = gl_active_legacy_unit(ctx);
    if (!*object)
        return NULL;
    return gl_parameter_find(ctx, target == GL_TEXTURE_ENV ? environment_parameters : sprite_parameters, name);
}

void gl_set_texture_environment(gl_context *ctx, GLenum target, GLenum name, gl_arguments arguments)
{
    void *object = NULL;
    const gl_parameter *parameter = find_environment_parameter(ctx, target, name, &object);
    if (name == GL_COORD_REPLACE && arguments.type == GL_FIXED)
        arguments.type = GL_INT;
    if (!gl_parameter_set(ctx, parameter, object, arguments))
        return;
    if (name == GL_TEXTURE_LOD_BIAS)
        ctx->dirty |= DIRTY_TEXTURES;
    else
        ctx->dirty |= name == GL_TEXTURE_ENV_COLOR ? DIRTY_STATE_UNIFORMS : DIRTY_FRAGMENT_KEY;
}

void gl_get_texture_environment(gl_context *ctx, GLenum target, GLenum name, GLenum type, void *destination)
{
    void *object = NULL;
    const gl_parameter *parameter = find_environment_parameter(ctx, target, name, &object);
    if (parameter && name == GL_TEXTURE_ENV_COLOR) {
        gl_value value = {0};
        gl_query_fragment_color(ctx, ((gl_legacy_texture_unit *)object)->environment_color, 4, &value);
        gl_value_store(&value, type, destination);
        return;
    }
    gl_parameter_get(parameter, object, type, destination);
}

/* A bit for each of s, t, r and q. None comes with an error. ES names the first three together. */
static unsigned find_coordinates(gl_context *ctx, GLenum coordinate)
{
    if (gl_is_es(ctx) ? coordinate != GL_TEXTURE_GEN_STR_OES : coordinate - GL_S >= 4) {
        gl_error_enum(ctx, coordinate, "a texture coordinate");
        return 0;
    }
    if (!gl_active_legacy_unit(ctx))
        return 0;
    return gl_is_es(ctx) ? low_bits(3) : BIT(coordinate - GL_S);
}

void gl_set_texture_generation(gl_context *ctx, GLenum coordinate, GLenum name, gl_arguments arguments)
{
    bits_foreach (i, find_coordinates(ctx, coordinate)) {
        gl_legacy_texture_unit *unit = gl_active_legacy_unit(ctx);
        if (!gl_parameter_set(ctx, gl_parameter_find(ctx, generation_parameters[i], name), unit, arguments))
            return;
        if (name == GL_EYE_PLANE)
            gl_plane_to_eye(ctx, unit->eye_planes[i]);
        ctx->dirty |= name == GL_TEXTURE_GEN_MODE ? DIRTY_VERTEX_KEY : DIRTY_STATE_UNIFORMS;
    }
}

void gl_get_texture_generation(gl_context *ctx, GLenum coordinate, GLenum name, GLenum type, void *destination)
{
    unsigned coordinates = find_coordinates(ctx, coordinate);
    if (!coordinates)
        return;
    const gl_parameter *parameter = gl_parameter_find(ctx, generation_parameters[__builtin_ctz(coordinates)], name);
    gl_parameter_get(parameter, gl_active_legacy_unit(ctx), type, destination);
}
