/* Transform feedback objects (GL 4.6, 13.3). */
#include "gl/draw/commands.h"
#include "gl/state/lookup.h"
#include "gl/state_tracker/state_tracker.h"
#include "pipe/primitive.h"

static void unbind_feedback(gl_context *ctx, gl_object *object)
{
    gl_transform_feedback_state *state = &ctx->transform_feedback;
    if (&state->bound->object == object)
        gl_object_assign(ctx, &state->bound, state->default_object);
}

static void destroy_feedback(gl_context *ctx, gl_object *object)
{
    gl_transform_feedback *feedback = (gl_transform_feedback *)object;
    for (unsigned i = 0; i < MAX_FEEDBACK_BUFFERS; i++)
        gl_object_release(ctx, feedback->bindings[i].buffer);
    gl_executable_release(feedback->executable);
    pipe_resource_release(feedback->paused.counters);
    pipe_resource_release(feedback->ended.counters);
}

const gl_object_class gl_transform_feedback_class = {
    .noun = "transform feedback object",
    .identifier = GL_TRANSFORM_FEEDBACK,
    .names = NAMES_TRANSFORM_FEEDBACK,
    .size = sizeof(gl_transform_feedback),
    .unbind = unbind_feedback,
    .destroy = destroy_feedback,
};

bool gl_transform_feedback_init(gl_context *ctx)
{
    gl_transform_feedback_state *state = &ctx->transform_feedback;
    state->default_object = gl_object_create(ctx, &gl_transform_feedback_class, 0);
    state->bound = gl_object_acquire(state->default_object);
    return state->bound != NULL;
}

void gl_transform_feedback_free(gl_context *ctx)
{
    gl_object_release(ctx, ctx->transform_feedback.bound);
    gl_object_release(ctx, ctx->transform_feedback.default_object);
}

void gl_delete_transform_feedbacks(gl_context *ctx, GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; names && i < count; i++) {
        const gl_transform_feedback *feedback = gl_object_find(ctx, &gl_transform_feedback_class, names[i]);
        if (feedback && feedback->is_active) {
            gl_error(ctx, GL_INVALID_OPERATION, "transform feedback object %u is active", names[i]);
            return;
        }
    }
    gl_objects_delete(ctx, &gl_transform_feedback_class, count, names);
}

void gl_bind_transform_feedback(gl_context *ctx, GLenum target, GLuint name)
{
    gl_transform_feedback_state *state = &ctx->transform_feedback;
    if (target != GL_TRANSFORM_FEEDBACK) {
        gl_error_enum(ctx, target, "GL_TRANSFORM_FEEDBACK");
        return;
    }
    if (gl_transform_feedback_is_recording(state)) {
        gl_error(ctx, GL_INVALID_OPERATION, "the bound object is active and not paused");
        return;
    }
    gl_transform_feedback *feedback =
        name ? gl_object_find_or_create(ctx, &gl_transform_feedback_class, name, true) : state->default_object;
    if (feedback)
        gl_object_assign(ctx, &state->bound, feedback);
}

bool gl_transform_feedback_uses(gl_context *ctx, const gl_executable *executable)
{
    const gl_transform_feedback *feedback = ctx->transform_feedback.default_object;
    GLuint name = 0;
    while (feedback && !(feedback->is_active && feedback->executable == executable))
        feedback = (const gl_transform_feedback *)gl_names_next(ctx->names[NAMES_TRANSFORM_FEEDBACK], &name);
    return feedback != NULL;
}

bool gl_transform_feedback_is_strict(const gl_context *ctx)
{
    return gl_is_es(ctx) && !gl_knows_enum(ctx, GL_GEOMETRY_SHADER);
}

bool gl_transform_feedback_reserve(gl_context *ctx, const pipe_draw *draw)
{
    if (!gl_transform_feedback_is_strict(ctx))
        return true;
    gl_transform_feedback *feedback = ctx->transform_feedback.bound;
    primitive_shape shape = primitive_shape_of(draw->mode);
    uint64_t vertices = (uint64_t)primitive_count_of(shape, draw->count) * shape.corners * draw->instance_count;
    if (vertices > feedback->vertices_left) {
        gl_error(ctx, GL_INVALID_OPERATION, "the transform feedback buffers have no room for this draw");
        return false;
    }
    feedback->vertices_left -= vertices;
    return true;
}

/* Returns the number of vertices that all of the buffers hold. */
static uint32_t start_recording(gl_context *ctx, const gl_transform_feedback *feedback,
                                const pipe_stream_progress *start)
{
    const linked_feedback *layout = &feedback->executable->linked->feedback;
    pipe_buffer_range targets[MAX_FEEDBACK_BUFFERS];
    uint32_t capacity = UINT32_MAX;
    for (unsigned i = 0; i < layout->buffer_count; i++) {
        targets[i] = gl_buffer_binding_range(&feedback->bindings[i]);
        if (layout->byte_strides[i])
            capacity = MIN(capacity, targets[i].size / layout->byte_strides[i]);
    }
    st_bind_stream_targets(ctx, targets, layout->buffer_count, start);
    ctx->dirty |= DIRTY_TRANSFORM_FEEDBACK;
    return capacity;
}

static pipe_stream_progress stop_recording(gl_context *ctx)
{
    ctx->dirty |= DIRTY_TRANSFORM_FEEDBACK;
    return st_bind_stream_targets(ctx, NULL, 0, NULL);
}

static const char *find_begin_fault(const gl_transform_feedback *feedback, const gl_executable *executable)
{
    if (feedback->is_active)
        return "transform feedback is already active";
    if (!executable || executable->linked->feedback.varyings.count == 0)
        return "no program that records varyings is in use";
    const linked_feedback *layout = &executable->linked->feedback;
    for (unsigned i = 0; i < layout->buffer_count; i++) {
        if (layout->buffer_mask & BIT(i) && !feedback->bindings[i].buffer)
            return "a binding point that the program records to has no buffer";
    }
    return NULL;
}

void gl_begin_transform_feedback(gl_context *ctx, GLenum mode)
{
    if (mode != GL_POINTS && mode != GL_LINES && mode != GL_TRIANGLES) {
        gl_error_enum(ctx, mode, "GL_POINTS, GL_LINES or GL_TRIANGLES");
        return;
    }
    gl_transform_feedback *feedback = ctx->transform_feedback.bound;
    gl_executable *source = gl_feedback_source(&ctx->program);
    const char *fault = find_begin_fault(feedback, source);
    if (fault) {
        gl_error(ctx, GL_INVALID_OPERATION, "%s", fault);
        return;
    }
    feedback->is_active = true;
    feedback->mode = mode;
    feedback->executable = gl_executable_acquire(source);
    feedback->vertices_left = start_recording(ctx, feedback, NULL);
}

void gl_end_transform_feedback(gl_context *ctx)
{
    gl_transform_feedback *feedback = ctx->transform_feedback.bound;
    if (!feedback->is_active) {
        gl_error(ctx, GL_INVALID_OPERATION, "transform feedback is not active");
        return;
    }
    pipe_resource_release(feedback->ended.counters);
    feedback->ended = feedback->is_paused ? feedback->paused : stop_recording(ctx);
    feedback->paused.counters = NULL;
    feedback->is_active = false;
    feedback->is_paused = false;
    feedback->has_ended = true;
    gl_executable_release(feedback->executable);
    feedback->executable = NULL;
}

void gl_pause_transform_feedback(gl_context *ctx)
{
    if (!gl_transform_feedback_is_recording(&ctx->transform_feedback)) {
        gl_error(ctx, GL_INVALID_OPERATION, "transform feedback is not active, or is already paused");
        return;
    }
    ctx->transform_feedback.bound->paused = stop_recording(ctx);
    ctx->transform_feedback.bound->is_paused = true;
}

void gl_resume_transform_feedback(gl_context *ctx)
{
    gl_transform_feedback *feedback = ctx->transform_feedback.bound;
    if (!feedback->is_paused) {
        gl_error(ctx, GL_INVALID_OPERATION, "transform feedback is not paused");
    } else if (feedback->executable != gl_feedback_source(&ctx->program)) {
        gl_error(ctx, GL_INVALID_OPERATION, "the program that transform feedback began with is not in use");
    } else {
        feedback->is_paused = false;
        start_recording(ctx, feedback, &feedback->paused);
        pipe_resource_assign(&feedback->paused.counters, NULL);
    }
}

gl_transform_feedback *gl_named_transform_feedback(gl_context *ctx, GLuint name)
{
    return name ? gl_object_lookup(ctx, &gl_transform_feedback_class, name) : ctx->transform_feedback.default_object;
}

void gl_get_transform_feedbackiv(gl_context *ctx, GLuint name, GLenum parameter, GLint *result)
{
    const gl_transform_feedback *feedback = gl_named_transform_feedback(ctx, name);
    if (!feedback)
        return;
    const gl_named_integer parameters[] = {
        {GL_TRANSFORM_FEEDBACK_ACTIVE, feedback->is_active},
        {GL_TRANSFORM_FEEDBACK_PAUSED, feedback->is_paused},
    };
    gl_get_named_integer(ctx, parameters, ARRAY_SIZE(parameters), parameter, GL_INT, result);
}

static const gl_buffer_binding *find_binding(gl_context *ctx, GLuint name, GLuint index)
{
    const gl_transform_feedback *feedback = gl_named_transform_feedback(ctx, name);
    if (!feedback || !gl_check_index(ctx, index, MAX_FEEDBACK_BUFFERS, "binding point"))
        return NULL;
    return &feedback->bindings[index];
}

void gl_get_transform_feedbacki_v(gl_context *ctx, GLuint name, GLenum parameter, GLuint index, GLint *result)
{
    const gl_buffer_binding *binding = find_binding(ctx, name, index);
    if (!binding)
        return;
    const gl_named_integer row = {GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, gl_object_name(binding->buffer)};
    gl_get_named_integer(ctx, &row, 1, parameter, GL_INT, result);
}

void gl_get_transform_feedbacki64_v(gl_context *ctx, GLuint name, GLenum parameter, GLuint index, GLint64 *result)
{
    const gl_buffer_binding *binding = find_binding(ctx, name, index);
    if (!binding)
        return;
    const gl_named_integer parameters[] = {
        {GL_TRANSFORM_FEEDBACK_BUFFER_START, binding->offset},
        {GL_TRANSFORM_FEEDBACK_BUFFER_SIZE, binding->size},
    };
    gl_get_named_integer(ctx, parameters, ARRAY_SIZE(parameters), parameter, GL_INT64_ARB, result);
}
