/* Blending, logic operations, colour masks and sample coverage (GL 4.6, 17.3). */
#include "gl/legacy/fragment.h"
#include "gl/state/advanced_blend.h"
#include "gl/state/commands.h"
#include "gl/state/setters.h"

int gl_blend_factor_to_pipe(GLenum factor)
{
    switch (factor) {
    case GL_ZERO ... GL_ONE:
        return PIPE_FACTOR_ZERO + (int)(factor - GL_ZERO);
    case GL_SRC_COLOR ... GL_ONE_MINUS_SRC_ALPHA:
        return PIPE_FACTOR_SOURCE_COLOR + (int)(factor - GL_SRC_COLOR);
    case GL_DST_ALPHA ... GL_ONE_MINUS_DST_ALPHA:
        return PIPE_FACTOR_TARGET_ALPHA + (int)(factor - GL_DST_ALPHA);
    case GL_DST_COLOR ... GL_ONE_MINUS_DST_COLOR:
        return PIPE_FACTOR_TARGET_COLOR + (int)(factor - GL_DST_COLOR);
    case GL_CONSTANT_COLOR ... GL_ONE_MINUS_CONSTANT_ALPHA:
        return PIPE_FACTOR_CONSTANT_COLOR + (int)(factor - GL_CONSTANT_COLOR);
    case GL_SRC1_COLOR ... GL_ONE_MINUS_SRC1_COLOR:
        return PIPE_FACTOR_SECOND_COLOR + (int)(factor - GL_SRC1_COLOR);
    case GL_SRC1_ALPHA:
        return PIPE_FACTOR_SECOND_ALPHA;
    case GL_ONE_MINUS_SRC1_ALPHA:
        return PIPE_FACTOR_ONE_MINUS_SECOND_ALPHA;
    case GL_SRC_ALPHA_SATURATE:
        return PIPE_FACTOR_SOURCE_ALPHA_SATURATE;
    default:
        return -1;
    }
}

int gl_blend_equation_to_pipe(GLenum equation)
{
    switch (equation) {
    case GL_FUNC_ADD:
        return PIPE_BLEND_ADD;
    case GL_FUNC_SUBTRACT:
        return PIPE_BLEND_SUBTRACT;
    case GL_FUNC_REVERSE_SUBTRACT:
        return PIPE_BLEND_REVERSE_SUBTRACT;
    case GL_MIN:
        return PIPE_BLEND_MIN;
    case GL_MAX:
        return PIPE_BLEND_MAX;
    default:
        return gl_advanced_equation_to_pipe(equation);
    }
}

static bool check_factor(gl_context *ctx, GLenum factor, bool is_source)
{
    bool has_second_source = gl_knows_enum(ctx, GL_SRC1_COLOR);
    bool is_valid = gl_blend_factor_to_pipe(factor) >= 0 && gl_knows_enum(ctx, factor);
    /* Texture combiners have an enum of the same value. */
    if (factor == GL_SRC1_ALPHA)
        is_valid = has_second_source;
    if (factor == GL_SRC_ALPHA_SATURATE && !is_source)
        is_valid = has_second_source || gl_version_at_least(ctx, NO_VERSION, 30);
    if (!is_valid)
        gl_error_enum(ctx, factor, is_source ? "a source blend factor" : "a destination blend factor");
    return is_valid;
}

static bool check_equation(gl_context *ctx, GLenum equation)
{
    bool is_valid = gl_blend_equation_to_pipe(equation) >= 0 && gl_knows_enum(ctx, equation);
    if (!is_valid)
        gl_error_enum(ctx, equation, "a blend equation");
    return is_valid;
}

/* Each setter takes a mask of draw buffers. These two make it; an empty one comes with an error. */
static uint32_t all_targets(const gl_context *ctx)
{
    return low_bits(ctx->caps->max_color_targets);
}

static uint32_t one_target(gl_context *ctx, GLuint index)
{
    return gl_check_index(ctx, index, ctx->caps->max_color_targets, "draw buffer") ? BIT(index) : 0;
}

static void set_factors(gl_context *ctx, uint32_t targets, const GLenum factors[4])
{
    for (unsigned i = 0; i < 4; i++) {
        if (!targets || !check_factor(ctx, factors[i], i % 2 == 0))
            return;
    }
    bits_foreach (i, targets) {
        gl_target_blend *target = &ctx->blend.targets[i];
        gl_update(ctx, target->color.source, factors[0], DIRTY_BLEND);
        gl_update(ctx, target->color.destination, factors[1], DIRTY_BLEND);
        gl_update(ctx, target->alpha.source, factors[2], DIRTY_BLEND);
        gl_update(ctx, target->alpha.destination, factors[3], DIRTY_BLEND);
    }
}

void gl_blend_func_separate(gl_context *ctx, GLenum source, GLenum destination, GLenum source_alpha,
                            GLenum destination_alpha)
{
    set_factors(ctx, all_targets(ctx), (GLenum[]){source, destination, source_alpha, destination_alpha});
}

void gl_blend_func_separatei(gl_context *ctx, GLuint index, GLenum source, GLenum destination, GLenum source_alpha,
                             GLenum destination_alpha)
{
    set_factors(ctx, one_target(ctx, index), (GLenum[]){source, destination, source_alpha, destination_alpha});
}

static void set_equations(gl_context *ctx, uint32_t targets, GLenum color, GLenum alpha)
{
    if (!targets || !check_equation(ctx, color) || !check_equation(ctx, alpha))
        return;
    bits_foreach (i, targets) {
        gl_update(ctx, ctx->blend.targets[i].color.equation, color, DIRTY_BLEND);
        gl_update(ctx, ctx->blend.targets[i].alpha.equation, alpha, DIRTY_BLEND);
    }
}

static void set_separate_equations(gl_context *ctx, uint32_t targets, GLenum color, GLenum alpha)
{
    if (targets && (gl_advanced_equation_to_pipe(color) >= 0 || gl_advanced_equation_to_pipe(alpha) >= 0))
        gl_error(ctx, GL_INVALID_ENUM, "an advanced equation cannot serve colour or alpha alone");
    else
        set_equations(ctx, targets, color, alpha);
}

void gl_blend_equation(gl_context *ctx, GLenum equation)
{
    set_equations(ctx, all_targets(ctx), equation, equation);
}

void gl_blend_equationi(gl_context *ctx, GLuint index, GLenum equation)
{
    set_equations(ctx, one_target(ctx, index), equation, equation);
}

void gl_blend_equation_separate(gl_context *ctx, GLenum color, GLenum alpha)
{
    set_separate_equations(ctx, all_targets(ctx), color, alpha);
}

void gl_blend_equation_separatei(gl_context *ctx, GLuint index, GLenum color, GLenum alpha)
{
    set_separate_equations(ctx, one_target(ctx, index), color, alpha);
}

static void set_write_mask(gl_context *ctx, uint32_t targets, const bool mask[4])
{
    bits_foreach (i, targets) {
        for (unsigned channel = 0; channel < 4; channel++)
            gl_update(ctx, ctx->blend.targets[i].write_mask[channel], mask[channel], DIRTY_BLEND);
    }
}

void gl_color_mask(gl_context *ctx, GLboolean red, GLboolean green, GLboolean blue, GLboolean alpha)
{
    set_write_mask(ctx, all_targets(ctx), (bool[]){red, green, blue, alpha});
}

void gl_color_maski(gl_context *ctx, GLuint index, GLboolean red, GLboolean green, GLboolean blue, GLboolean alpha)
{
    set_write_mask(ctx, one_target(ctx, index), (bool[]){red, green, blue, alpha});
}

void gl_store_color(const gl_context *ctx, float destination[4], const float color[4])
{
    bool is_unclamped = gl_version_at_least(ctx, 30, 30) || gl_has(ctx, ARB_color_buffer_float) ||
                        gl_has(ctx, ARB_texture_float) || gl_has(ctx, EXT_color_buffer_half_float);
    for (unsigned i = 0; i < 4; i++)
        destination[i] = is_unclamped ? color[i] : (float)gl_saturate(color[i]);
}

void gl_value_add_color(gl_context *ctx, gl_value *value, const float color[4])
{
    bool is_clamped = gl_clamps_fragment_color(ctx);
    value->normalized = true;
    for (unsigned i = 0; i < 4; i++)
        gl_value_add(value, is_clamped ? gl_saturate(color[i]) : color[i]);
}

void gl_blend_color(gl_context *ctx, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha)
{
    gl_store_color(ctx, ctx->blend.color, (float[]){red, green, blue, alpha});
    ctx->dirty |= DIRTY_DYNAMIC;
}

void gl_logic_op(gl_context *ctx, GLenum operation)
{
    if (operation < GL_CLEAR || operation > GL_SET)
        gl_error_enum(ctx, operation, "a logic operation");
    else
        gl_update(ctx, ctx->blend.logic_op, operation, DIRTY_BLEND);
}

void gl_sample_coverage(gl_context *ctx, GLfloat value, GLboolean invert)
{
    gl_update(ctx, ctx->multisample.coverage, (float)gl_saturate(value), DIRTY_DYNAMIC);
    gl_update(ctx, ctx->multisample.coverage_inverted, invert, DIRTY_DYNAMIC);
}

void gl_min_sample_shading(gl_context *ctx, GLfloat value)
{
    gl_update(ctx, ctx->multisample.min_shaded, (float)gl_saturate(value), DIRTY_RASTERIZER);
}

void gl_sample_maski(gl_context *ctx, GLuint word, GLbitfield mask)
{
    if (gl_check_index(ctx, word, 1, "mask word"))
        gl_update(ctx, ctx->multisample.mask, mask, DIRTY_DYNAMIC);
}
