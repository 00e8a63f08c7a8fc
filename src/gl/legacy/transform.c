#include "gl/legacy/transform.h"

#include "gl/legacy/commands.h"
#include "gl/legacy/texture_unit.h"

static bool is_program_matrix(const gl_context *ctx, GLenum mode)
{
    return mode - GL_MATRIX0_ARB < GL_LEGACY_PROGRAM_MATRICES && gl_knows_enum(ctx, mode);
}

void gl_matrix_mode(gl_context *ctx, GLenum mode)
{
    if (mode != GL_MODELVIEW && mode != GL_PROJECTION && mode != GL_TEXTURE && !is_program_matrix(ctx, mode)) {
        gl_error_enum(ctx, mode, "a matrix mode");
        return;
    }
    ctx->legacy.transform.matrix_mode = mode;
}

gl_matrix_stack *gl_current_stack(gl_context *ctx)
{
    gl_matrix_stack *stacks = ctx->legacy.matrices;
    GLenum mode = ctx->legacy.transform.matrix_mode;
    if (mode == GL_MODELVIEW)
        return &stacks[MATRIX_MODELVIEW];
    if (mode == GL_PROJECTION)
        return &stacks[MATRIX_PROJECTION];
    if (mode == GL_TEXTURE)
        return gl_active_legacy_unit(ctx) ? &stacks[MATRIX_TEXTURE0 + gl_active_unit(ctx)] : NULL;
    return &stacks[MATRIX_PROGRAM0 + mode - GL_MATRIX0_ARB];
}

static void top_changed(gl_context *ctx, const gl_matrix_stack *stack)
{
    gl_legacy_state *legacy = &ctx->legacy;
    size_t name = stack - legacy->matrices;
    if (name <= MATRIX_PROJECTION) {
        ctx->dirty |= name == MATRIX_MODELVIEW ? DIRTY_MODELVIEW : DIRTY_PROJECTION;
        return;
    }
    ctx->dirty |= DIRTY_OTHER_MATRICES;
    if (name >= MATRIX_PROGRAM0)
        return;
    uint32_t unit_bit = BIT(name - MATRIX_TEXTURE0);
    bool was_identity = !(legacy->transformed_texcoords & unit_bit);
    if (matrix_is_identity(&stack->top) != was_identity) {
        legacy->transformed_texcoords ^= unit_bit;
        ctx->dirty |= DIRTY_VERTEX_KEY | DIRTY_FRAGMENT_KEY;
    }
}

void gl_matrix_push(gl_context *ctx, gl_matrix_stack *stack)
{
    if (!stack)
        return;
    if (stack->saved_count == ARRAY_SIZE(stack->saved)) {
        gl_error(ctx, GL_STACK_OVERFLOW, "the stack already holds %d matrices", GL_LEGACY_MATRIX_STACK_DEPTH);
        return;
    }
    stack->saved[stack->saved_count++] = stack->top;
}

void gl_matrix_pop(gl_context *ctx, gl_matrix_stack *stack)
{
    if (!stack)
        return;
    if (stack->saved_count == 0) {
        gl_error(ctx, GL_STACK_UNDERFLOW, "the stack holds only one matrix");
        return;
    }
    stack->top = stack->saved[--stack->saved_count];
    top_changed(ctx, stack);
}

static gl_matrix read_matrix(GLenum type, const void *values, bool transpose)
{
    gl_matrix matrix;
    if (type == GL_FLOAT)
        memcpy(&matrix, values, sizeof(matrix));
    else
        gl_arguments_to_floats((gl_arguments){.type = type, .values = values}, 16, false, matrix.m);
    if (transpose)
        matrix_transpose(&matrix, &matrix);
    return matrix;
}

void gl_matrix_load(gl_context *ctx, gl_matrix_stack *stack, GLenum type, const void *values, bool transpose)
{
    if (!stack || !values)
        return;
    stack->top = read_matrix(type, values, transpose);
    top_changed(ctx, stack);
}

void gl_matrix_multiply(gl_context *ctx, gl_matrix_stack *stack, GLenum type, const void *values, bool transpose)
{
    if (!stack || !values)
        return;
    gl_matrix factor = read_matrix(type, values, transpose);
    matrix_multiply(&stack->top, &stack->top, &factor);
    top_changed(ctx, stack);
}

void gl_matrix_translate(gl_context *ctx, gl_matrix_stack *stack, double x, double y, double z)
{
    if (!stack)
        return;
    matrix_translate(&stack->top, (float)x, (float)y, (float)z);
    top_changed(ctx, stack);
}

void gl_matrix_scale(gl_context *ctx, gl_matrix_stack *stack, double x, double y, double z)
{
    if (!stack)
        return;
    matrix_scale(&stack->top, (float)x, (float)y, (float)z);
    top_changed(ctx, stack);
}

void gl_matrix_rotate(gl_context *ctx, gl_matrix_stack *stack, double degrees, double x, double y, double z)
{
    if (!stack)
        return;
    matrix_rotate(&stack->top, degrees, x, y, z);
    top_changed(ctx, stack);
}

static bool check_volume(gl_context *ctx, const view_volume *volume)
{
    bool is_flat = volume->left == volume->right || volume->bottom == volume->top || volume->near == volume->far;
    if (is_flat)
        gl_error(ctx, GL_INVALID_VALUE, "two opposite planes are equal");
    return !is_flat;
}

void gl_matrix_frustum(gl_context *ctx, gl_matrix_stack *stack, view_volume volume)
{
    if (volume.near <= 0 || volume.far <= 0) {
        gl_error(ctx, GL_INVALID_VALUE, "the near and far distances must be positive");
        return;
    }
    if (!check_volume(ctx, &volume))
        return;
    gl_matrix factor = matrix_frustum(&volume);
    gl_matrix_multiply(ctx, stack, GL_FLOAT, factor.m, false);
}

void gl_matrix_ortho(gl_context *ctx, gl_matrix_stack *stack, view_volume volume)
{
    if (!check_volume(ctx, &volume))
        return;
    gl_matrix factor = matrix_ortho(&volume);
    gl_matrix_multiply(ctx, stack, GL_FLOAT, factor.m, false);
}

void gl_matrix_query(const gl_matrix_stack *stack, bool transpose, gl_value *value)
{
    if (!stack)
        return;
    gl_matrix matrix = read_matrix(GL_FLOAT, stack->top.m, transpose);
    for (unsigned i = 0; i < 16; i++)
        gl_value_add(value, matrix.m[i]);
}

void gl_matrix_query_bits(const gl_matrix_stack *stack, gl_value *value)
{
    for (unsigned i = 0; i < 16; i++)
        gl_value_add(value, (int32_t)float_to_bits(stack->top.m[i]));
}

void gl_plane_to_eye(const gl_context *ctx, float plane[4])
{
    gl_matrix inverse;
    matrix_invert(&inverse, gl_top_matrix(ctx, MATRIX_MODELVIEW));
    matrix_transform_plane(plane, plane, &inverse);
}

static float *find_clip_plane(gl_context *ctx, GLenum plane)
{
    if (plane - GL_CLIP_PLANE0 < GL_LEGACY_CLIP_PLANES)
        return ctx->legacy.transform.clip_planes[plane - GL_CLIP_PLANE0];
    gl_error_enum(ctx, plane, "a clip plane");
    return NULL;
}

void gl_set_clip_plane(gl_context *ctx, GLenum plane, GLenum type, const void *equation)
{
    float *stored = find_clip_plane(ctx, plane);
    if (!stored)
        return;
    gl_arguments_to_floats((gl_arguments){.type = type, .values = equation}, 4, false, stored);
    gl_plane_to_eye(ctx, stored);
    ctx->dirty |= DIRTY_STATE_UNIFORMS;
}

void gl_get_clip_plane(gl_context *ctx, GLenum plane, GLenum type, void *equation)
{
    const float *stored = find_clip_plane(ctx, plane);
    if (stored)
        gl_parameter_get(&(gl_parameter){.kind = PARAMETER_NUMBER, .count = 4}, stored, type, equation);
}
