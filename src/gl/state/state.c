/* The initial values of the plain state (GL 4.6, chapter 23), and hints. */
#include "gl/state/commands.h"
#include "gl/state/setters.h"

static void init_fragment_operations(gl_context *ctx)
{
    const gl_blend_function replace = {.equation = GL_FUNC_ADD, .source = GL_ONE, .destination = GL_ZERO};
    ctx->blend = (gl_blend_state){.logic_op = GL_COPY, .dither = true, .advanced_coherent = true};
    for (unsigned i = 0; i < MAX_DRAW_BUFFERS; i++) {
        ctx->blend.targets[i] =
            (gl_target_blend){.color = replace, .alpha = replace, .write_mask = {true, true, true, true}};
    }

    ctx->depth = (gl_depth_state){.write = true, .function = GL_LESS};
    for (unsigned face = 0; face < STENCIL_FACE_COUNT; face++) {
        ctx->stencil.faces[face] = (gl_stencil_face){
            .function = GL_ALWAYS,
            .value_mask = UINT32_MAX,
            .write_mask = UINT32_MAX,
            .fail = GL_KEEP,
            .depth_fail = GL_KEEP,
            .pass = GL_KEEP,
        };
    }
    ctx->multisample = (gl_multisample_state){.enabled = true, .coverage = 1, .mask = UINT32_MAX};
    ctx->clear.depth = 1;
}

bool gl_state_init(gl_context *ctx)
{
    init_fragment_operations(ctx);
    ctx->raster = (gl_raster_state){
        .point =
            {
                .size = 1,
                .fade_threshold = 1,
                .sprite_origin = GL_UPPER_LEFT,
                .sprite = !gl_has_fixed_function(ctx),
                .size_from_program = ctx->api == GL_API_ES2,
            },
        .line = {.width = 1, .stipple_factor = 1, .stipple_pattern = UINT16_MAX},
        .polygon = {.cull_face = GL_BACK, .front_face = GL_CCW, .modes = {GL_FILL, GL_FILL}},
        .provoking_vertex = GL_LAST_VERTEX_CONVENTION,
        .clip_origin = GL_LOWER_LEFT,
        .clip_depth_mode = GL_NEGATIVE_ONE_TO_ONE,
    };
    ctx->patch = (gl_patch_state){
        .vertex_count = 3,
        .outer_levels = {1, 1, 1, 1},
        .inner_levels = {1, 1},
        .bounding_box = {-1, -1, -1, 1, 1, 1, 1, 1},
    };
    for (unsigned i = 0; i < MAX_VIEWPORTS; i++)
        ctx->viewport.depth_ranges[i][1] = 1;
    ctx->hints = (gl_hint_state){GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE,
                                 GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE};
    return true;
}

static GLenum *find_hint(gl_hint_state *hints, GLenum target)
{
    switch (target) {
    case GL_PERSPECTIVE_CORRECTION_HINT:
        return &hints->perspective_correction;
    case GL_POINT_SMOOTH_HINT:
        return &hints->point_smooth;
    case GL_LINE_SMOOTH_HINT:
        return &hints->line_smooth;
    case GL_POLYGON_SMOOTH_HINT:
        return &hints->polygon_smooth;
    case GL_FOG_HINT:
        return &hints->fog;
    case GL_GENERATE_MIPMAP_HINT:
        return &hints->generate_mipmap;
    case GL_TEXTURE_COMPRESSION_HINT:
        return &hints->texture_compression;
    case GL_FRAGMENT_SHADER_DERIVATIVE_HINT:
        return &hints->fragment_shader_derivative;
    default:
        return NULL;
    }
}

void gl_hint(gl_context *ctx, GLenum target, GLenum mode)
{
    GLenum *hint = find_hint(&ctx->hints, target);
    if (!hint || !gl_knows_enum(ctx, target))
        gl_error_enum(ctx, target, "a hint");
    else if (mode != GL_DONT_CARE && mode != GL_FASTEST && mode != GL_NICEST)
        gl_error_enum(ctx, mode, "GL_DONT_CARE, GL_FASTEST or GL_NICEST");
    else
        *hint = mode;
}
