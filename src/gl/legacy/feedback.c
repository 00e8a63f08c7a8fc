/* The render modes, and the buffers that selection and feedback fill. */
#include "gl/legacy/feedback.h"

#include "gl/legacy/commands.h"

static void write_selection(gl_feedback_state *state, GLuint value)
{
    if (state->written < state->select_size)
        state->select_buffer[state->written] = value;
    state->written++;
}

static void write_feedback(gl_feedback_state *state, const float *values, unsigned count)
{
    for (unsigned i = 0; i < count; i++, state->written++) {
        if (state->written < state->feedback_size)
            state->feedback_buffer[state->written] = values[i];
    }
}

static void finish_hit(gl_feedback_state *state)
{
    if (!state->hit)
        return;
    write_selection(state, state->name_count);
    for (unsigned i = 0; i < 2; i++)
        write_selection(state, (GLuint)(gl_saturate(state->hit_depths[i]) * UINT32_MAX + 0.5));
    for (uint32_t i = 0; i < state->name_count; i++)
        write_selection(state, state->names[i]);
    state->hit_count++;
    state->hit = false;
}

void gl_report_hit(gl_context *ctx, float depth)
{
    gl_feedback_state *state = &ctx->legacy.feedback;
    if (state->render_mode != GL_SELECT)
        return;
    state->hit_depths[0] = state->hit ? MIN(state->hit_depths[0], depth) : depth;
    state->hit_depths[1] = state->hit ? MAX(state->hit_depths[1], depth) : depth;
    state->hit = true;
}

void gl_report_primitive(gl_context *ctx, GLenum token, const gl_window_vertex *vertices, unsigned count)
{
    gl_feedback_state *state = &ctx->legacy.feedback;
    if (state->render_mode == GL_SELECT) {
        for (unsigned i = 0; i < count; i++)
            gl_report_hit(ctx, vertices[i].window[2]);
        return;
    }
    GLenum type = state->feedback_type;
    write_feedback(state, (float[]){(float)token, (float)count}, token == GL_POLYGON_TOKEN ? 2 : 1);
    for (unsigned i = 0; i < count; i++) {
        write_feedback(state, vertices[i].window, type == GL_2D ? 2 : type == GL_4D_COLOR_TEXTURE ? 4 : 3);
        if (type >= GL_3D_COLOR)
            write_feedback(state, vertices[i].color, 4);
        if (type >= GL_3D_COLOR_TEXTURE)
            write_feedback(state, vertices[i].texcoord, 4);
    }
}

bool gl_report_pixels(gl_context *ctx, GLenum token)
{
    const gl_raster_position *raster = &ctx->legacy.raster;
    if (ctx->legacy.feedback.render_mode == GL_FEEDBACK) {
        gl_window_vertex vertex = {.color = raster->color, .texcoord = raster->texcoords[0]};
        memcpy(vertex.window, raster->window, sizeof(vertex.window));
        gl_report_primitive(ctx, token, &vertex, 1);
    }
    return ctx->legacy.feedback.render_mode == GL_RENDER;
}

void gl_pass_through(gl_context *ctx, GLfloat token)
{
    if (ctx->legacy.feedback.render_mode == GL_FEEDBACK)
        write_feedback(&ctx->legacy.feedback, (float[]){GL_PASS_THROUGH_TOKEN, token}, 2);
}

GLint gl_render_mode(gl_context *ctx, GLenum mode)
{
    gl_feedback_state *state = &ctx->legacy.feedback;
    if (mode != GL_RENDER && mode != GL_SELECT && mode != GL_FEEDBACK) {
        gl_error_enum(ctx, mode, "a render mode");
        return 0;
    }
    if ((mode == GL_SELECT && !state->select_buffer) || (mode == GL_FEEDBACK && !state->feedback_buffer)) {
        gl_error(ctx, GL_INVALID_OPERATION, "that mode has no buffer yet");
        return 0;
    }
    finish_hit(state);
    bool was_selecting = state->render_mode == GL_SELECT;
    GLint result = (GLint)(was_selecting ? state->hit_count : state->written);
    if (state->written > (was_selecting ? state->select_size : state->feedback_size))
        result = -1;

    state->render_mode = mode;
    state->written = 0;
    state->hit_count = 0;
    state->name_count = 0;
    ctx->dirty |= DIRTY_VERTEX_KEY | DIRTY_RASTERIZER;
    return result;
}

static bool check_new_buffer(gl_context *ctx, GLenum mode, GLsizei size, const void *buffer)
{
    if (ctx->legacy.feedback.render_mode == mode)
        gl_error(ctx, GL_INVALID_OPERATION, "the present buffer is in use");
    else if (size < 0 || (size > 0 && !buffer))
        gl_error(ctx, GL_INVALID_VALUE, "the size is negative, or there is no buffer");
    else
        return true;
    return false;
}

void gl_select_buffer(gl_context *ctx, GLsizei size, GLuint *buffer)
{
    if (!check_new_buffer(ctx, GL_SELECT, size, buffer))
        return;
    ctx->legacy.feedback.select_buffer = buffer;
    ctx->legacy.feedback.select_size = size;
}

void gl_feedback_buffer(gl_context *ctx, GLsizei size, GLenum type, GLfloat *buffer)
{
    if (!check_new_buffer(ctx, GL_FEEDBACK, size, buffer))
        return;
    if (type < GL_2D || type > GL_4D_COLOR_TEXTURE) {
        gl_error_enum(ctx, type, "a type of feedback");
        return;
    }
    ctx->legacy.feedback.feedback_buffer = buffer;
    ctx->legacy.feedback.feedback_size = size;
    ctx->legacy.feedback.feedback_type = type;
}

/* Returns whether the name stack may change, and ends the hit record if so. Outside selection it never does. */
static bool prepare_name_change(gl_context *ctx, bool is_possible, GLenum error)
{
    gl_feedback_state *state = &ctx->legacy.feedback;
    if (state->render_mode != GL_SELECT)
        return false;
    if (is_possible)
        finish_hit(state);
    else
        gl_error(ctx, error, "the name stack is %s", state->name_count ? "full" : "empty");
    return is_possible;
}

void gl_init_names(gl_context *ctx)
{
    if (prepare_name_change(ctx, true, GL_NO_ERROR))
        ctx->legacy.feedback.name_count = 0;
}

void gl_load_name(gl_context *ctx, GLuint name)
{
    gl_feedback_state *state = &ctx->legacy.feedback;
    if (prepare_name_change(ctx, state->name_count > 0, GL_INVALID_OPERATION))
        state->names[state->name_count - 1] = name;
}

void gl_push_name(gl_context *ctx, GLuint name)
{
    gl_feedback_state *state = &ctx->legacy.feedback;
    if (prepare_name_change(ctx, state->name_count < GL_LEGACY_NAME_STACK_DEPTH, GL_STACK_OVERFLOW))
        state->names[state->name_count++] = name;
}

void gl_pop_name(gl_context *ctx)
{
    gl_feedback_state *state = &ctx->legacy.feedback;
    if (prepare_name_change(ctx, state->name_count > 0, GL_STACK_UNDERFLOW))
        state->name_count--;
}
