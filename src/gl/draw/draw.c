/* The commands that draw from vertex arrays (GL 4.6, 10.4), and what any draw must satisfy. */
#include "gl/draw/draw.h"

#include "gl/draw/array_pointer.h"
#include "gl/draw/commands.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/program/trace/trace.h"
#include "gl/state/advanced_blend.h"
#include "gl/state/setters.h"
#include "gl/state_tracker/state_tracker.h"
#include "pipe/primitive.h"

_Static_assert(GL_PATCHES == PRIMITIVE_PATCHES, "the pipe numbers modes as GL does");

bool gl_check_primitive_mode(gl_context *ctx, GLenum mode)
{
    bool is_valid = mode <= GL_TRIANGLE_FAN;
    if (mode >= GL_QUADS && mode <= GL_POLYGON)
        is_valid = ctx->api == GL_API_COMPATIBILITY;
    else if (mode >= GL_LINES_ADJACENCY && mode <= GL_TRIANGLE_STRIP_ADJACENCY)
        is_valid = gl_knows_enum(ctx, GL_GEOMETRY_SHADER);
    else if (mode == GL_PATCHES)
        is_valid = gl_knows_enum(ctx, GL_PATCH_VERTICES);
    if (!is_valid)
        gl_error_enum(ctx, mode, "a primitive mode");
    return is_valid;
}

/* Follows the draw's primitives through the stages that may change them (GL 4.6, 10.1.15, 11.3.1 and 13.3.2). */
static const char *find_mode_fault(const gl_context *ctx, primitive_mode mode)
{
    const nir_shader *evaluation = gl_stage_shader(&ctx->program, STAGE_TESS_EVALUATION);
    const nir_shader *geometry = gl_stage_shader(&ctx->program, STAGE_GEOMETRY);
    if (mode != PRIMITIVE_PATCHES && ctx->program.stage_mask & TESSELLATION_STAGES)
        return "tessellation shaders take only GL_PATCHES";
    if (mode == PRIMITIVE_PATCHES && !evaluation)
        return "GL_PATCHES needs a tessellation evaluation shader";
    if (evaluation)
        mode = shaded_primitive_class(evaluation);
    if (geometry && (int32_t)primitive_input_class(mode) != geometry->layout.input_primitive)
        return "the geometry shader takes another kind of primitive";
    if (geometry)
        mode = geometry->layout.output_primitive;
    if (!gl_transform_feedback_is_recording(&ctx->transform_feedback))
        return NULL;

    primitive_mode recorded = gl_transform_feedback_is_strict(ctx) ? mode : primitive_class(mode);
    return recorded == ctx->transform_feedback.bound->mode ? NULL
                                                           : "transform feedback takes another kind of primitive";
}

static ALWAYS_INLINE bool may_have_mode_fault(const gl_context *ctx, primitive_mode mode)
{
    return mode == PRIMITIVE_PATCHES || ctx->program.stage_mask & (TESSELLATION_STAGES | BIT(STAGE_GEOMETRY)) ||
           ctx->transform_feedback.bound->is_active;
}

static bool blends_second_source(const gl_target_blend *target)
{
    const GLenum factors[] = {target->color.source, target->color.destination, target->alpha.source,
                              target->alpha.destination};
    for (size_t i = 0; i < ARRAY_SIZE(factors); i++) {
        int factor = gl_blend_factor_to_pipe(factors[i]);
        if (factor >= PIPE_FACTOR_SECOND_COLOR && factor <= PIPE_FACTOR_ONE_MINUS_SECOND_ALPHA)
            return true;
    }
    return false;
}

static const char *find_output_fault(gl_context *ctx)
{
    const gl_framebuffer_setup *setup = gl_draw_setup(ctx);
    if (setup->integer_mask && gl_has_fixed_function(ctx) && !ctx->program.stages[STAGE_FRAGMENT])
        return "an integer colour buffer needs a fragment shader";
    if (setup->color_mask <= 1 || setup->is_front_and_back)
        return NULL;
    bits_foreach (i, ctx->blend.enabled & setup->color_mask) {
        if (blends_second_source(&ctx->blend.targets[i]))
            return "dual-source blending allows only one draw buffer";
    }
    return NULL;
}

static ALWAYS_INLINE void trace_draw(gl_context *ctx)
{
    if (UNLIKELY(ctx->program.is_traced))
        gl_trace_draw(ctx);
}

static ALWAYS_INLINE bool check_draw_state(gl_context *ctx, GLenum mode)
{
    if (!gl_check_draw_framebuffer(ctx))
        return false;
    const char *fault = NULL;
    if (UNLIKELY(gl_programs_may_have_fault(&ctx->program))) {
        fault = gl_find_program_fault(ctx);
        /* The trace names samplers that conflict. */
        if (fault)
            trace_draw(ctx);
    }
    if (UNLIKELY(!fault && may_have_mode_fault(ctx, mode)))
        fault = find_mode_fault(ctx, mode);
    if (!fault)
        fault = find_output_fault(ctx);
    if (!fault && ctx->blend.enabled)
        fault = gl_find_advanced_blend_fault(ctx);
    if (!fault && gl_arb_lacks_text(&ctx->arb, ctx->program.stage_mask))
        fault = "an assembly program is enabled, but has no valid text";
    if (UNLIKELY(fault))
        gl_error(ctx, GL_INVALID_OPERATION, "%s", fault);
    return !fault;
}

bool gl_check_draw_state(gl_context *ctx, GLenum mode)
{
    if (!check_draw_state(ctx, mode))
        return false;
    trace_draw(ctx);
    return true;
}

static bool check_unmapped(gl_context *ctx, bool is_indexed)
{
    const gl_vertex_array *array = ctx->arrays.bound;
    bool is_mapped = is_indexed && gl_buffer_is_busy(array->element_buffer);
    bits_foreach (slot, array->enabled)
        is_mapped |= gl_buffer_is_busy(array->bindings[array->attributes[slot].binding].buffer);
    if (is_mapped)
        gl_error(ctx, GL_INVALID_OPERATION, "a buffer that the draw would read is mapped");
    return !is_mapped;
}

static ALWAYS_INLINE bool check_arrays(gl_context *ctx, GLenum mode, bool is_indexed)
{
    bool any_is_mapped = atomic_load_explicit(&ctx->shared->busy_buffer_count, memory_order_relaxed) > 0;
    return gl_check_primitive_mode(ctx, mode) && check_draw_state(ctx, mode) && gl_check_vertex_array_bound(ctx) &&
           (!any_is_mapped || check_unmapped(ctx, is_indexed));
}

/* Without a vertex shader or program, only the arrays that stand for glVertex make vertices (GL 2.1, 2.8). */
static bool makes_vertices(const gl_context *ctx)
{
    if (ctx->program.stages[STAGE_VERTEX] || ctx->arb.vertex.enabled)
        return true;
    return gl_has_fixed_function(ctx) && ctx->arrays.bound->enabled & POSITION_SLOTS;
}

static ALWAYS_INLINE bool check_counts(gl_context *ctx, GLsizei count, GLsizei instance_count)
{
    return gl_check_not_negative(ctx, count, "the count") &&
           gl_check_not_negative(ctx, instance_count, "the number of instances");
}

static void draw_consecutive(gl_context *ctx, const gl_draw_request *request)
{
    if (request->count == 0 || request->instance_count == 0 || !makes_vertices(ctx))
        return;
    pipe_draw draw = {
        .mode = request->mode,
        .first = request->first,
        .count = request->count,
        .base_instance = request->base_instance,
        .instance_count = request->instance_count,
        .patch_vertices = ctx->patch.vertex_count,
        .draw_id = request->draw_id,
    };
    if (UNLIKELY(gl_transform_feedback_is_recording(&ctx->transform_feedback)) &&
        !gl_transform_feedback_reserve(ctx, &draw))
        return;
    trace_draw(ctx);
    st_draw_arrays(ctx, &draw, NULL);
}

void gl_draw_consecutive(gl_context *ctx, const gl_draw_request *request)
{
    if (gl_check_not_negative(ctx, request->first, "the first vertex") &&
        check_counts(ctx, request->count, request->instance_count) && check_arrays(ctx, request->mode, false))
        draw_consecutive(ctx, request);
}

static ALWAYS_INLINE bool check_indexed(gl_context *ctx, GLenum mode, GLenum type)
{
    bool has_words = gl_version_at_least(ctx, 10, 30) || gl_has(ctx, OES_element_index_uint);
    if (type != GL_UNSIGNED_BYTE && type != GL_UNSIGNED_SHORT && (type != GL_UNSIGNED_INT || !has_words)) {
        gl_error_enum(ctx, type, "a type of index");
        return false;
    }
    if (!check_arrays(ctx, mode, true))
        return false;
    if (gl_transform_feedback_is_recording(&ctx->transform_feedback) && gl_transform_feedback_is_strict(ctx)) {
        gl_error(ctx, GL_INVALID_OPERATION, "in ES 3.0, transform feedback records no indexed draws");
        return false;
    }
    return true;
}

bool gl_check_array_draw(gl_context *ctx, GLenum mode, bool is_indexed, GLenum index_type)
{
    return is_indexed ? check_indexed(ctx, mode, index_type) : check_arrays(ctx, mode, false);
}

static ALWAYS_INLINE pipe_draw describe_indexed(const gl_context *ctx, const gl_draw_request *request)
{
    const gl_array_state *arrays = &ctx->arrays;
    const gl_buffer *buffer = arrays->bound->element_buffer;
    uint32_t index_size = gl_index_size(request->index_type);
    return (pipe_draw){
        .mode = request->mode,
        .index_size = index_size,
        .index_buffer = buffer ? buffer->resource : NULL,
        .index_offset = buffer ? (uintptr_t)request->indices : 0,
        .count = request->count,
        .base_vertex = request->base_vertex,
        .base_instance = request->base_instance,
        .instance_count = request->instance_count,
        .patch_vertices = ctx->patch.vertex_count,
        .draw_id = request->draw_id,
        /* GL_PRIMITIVE_RESTART_FOR_PATCHES_SUPPORTED is false. */
        .primitive_restart =
            (arrays->primitive_restart || arrays->primitive_restart_fixed_index) && request->mode != GL_PATCHES,
        .restart_index = arrays->primitive_restart_fixed_index ? low_bits(index_size * 8) : arrays->restart_index,
    };
}

static void draw_indexed(gl_context *ctx, const gl_draw_request *request)
{
    const gl_buffer *buffer = ctx->arrays.bound->element_buffer;
    uint32_t index_size = gl_index_size(request->index_type);
    uintptr_t offset = (uintptr_t)request->indices;
    /* A misaligned offset has no defined result (GL 4.6, 6), and its indices could reach far outside client arrays. */
    bool has_indices = buffer ? offset < (size_t)buffer->size && !(offset & (index_size - 1)) : offset != 0;
    if (request->count == 0 || request->instance_count == 0 || !has_indices || !makes_vertices(ctx))
        return;

    pipe_draw draw = describe_indexed(ctx, request);
    trace_draw(ctx);
    st_draw_arrays(ctx, &draw, buffer ? NULL : request->indices);
}

void gl_draw_indexed(gl_context *ctx, const gl_draw_request *request)
{
    if (request->highest_index < request->lowest_index) {
        gl_error(ctx, GL_INVALID_VALUE, "the range of indices ends before it starts");
        return;
    }
    if (check_counts(ctx, request->count, request->instance_count) &&
        check_indexed(ctx, request->mode, request->index_type))
        draw_indexed(ctx, request);
}

bool gl_arrays_lie_in_buffers(const gl_vertex_array *array)
{
    bits_foreach (slot, array->enabled) {
        if (!array->bindings[array->attributes[slot].binding].buffer)
            return false;
    }
    return true;
}

bool gl_draw_on_device(gl_context *ctx, const gl_draw_request *request, const pipe_indirect *indirect)
{
    if (!makes_vertices(ctx) || ctx->program.is_traced || !gl_arrays_lie_in_buffers(ctx->arrays.bound))
        return false;
    pipe_draw draw = {
        .mode = request->mode, .instance_count = request->instance_count, .patch_vertices = ctx->patch.vertex_count};
    if (request->index_type)
        draw = describe_indexed(ctx, request);
    return (!draw.index_size || draw.index_buffer) && st_draw_indirect(ctx, &draw, indirect);
}

static bool check_each(gl_context *ctx, const GLint *values, GLsizei count, const char *what)
{
    if (!gl_check_not_negative(ctx, count, "the number of draws"))
        return false;
    for (GLsizei i = 0; i < count; i++) {
        if (!gl_check_not_negative(ctx, values[i], what))
            return false;
    }
    return true;
}

void gl_multi_draw_arrays(gl_context *ctx, GLenum mode, const GLint *firsts, const GLsizei *counts, GLsizei draw_count)
{
    if (!check_each(ctx, counts, draw_count, "a count") || !check_each(ctx, firsts, draw_count, "a first vertex") ||
        !check_arrays(ctx, mode, false))
        return;
    gl_draw_request request = {.mode = mode, .instance_count = 1};
    for (GLsizei i = 0; i < draw_count; i++) {
        request.draw_id = i;
        request.first = firsts[i];
        request.count = counts[i];
        draw_consecutive(ctx, &request);
    }
}

void gl_multi_draw_elements_base_vertex(gl_context *ctx, GLenum mode, const GLsizei *counts, GLenum type,
                                        const void *const *indices, GLsizei draw_count, const GLint *base_vertices)
{
    if (!check_each(ctx, counts, draw_count, "a count") || !check_indexed(ctx, mode, type))
        return;
    gl_draw_request request = {.mode = mode, .index_type = type, .instance_count = 1};
    for (GLsizei i = 0; i < draw_count; i++) {
        request.count = counts[i];
        request.draw_id = i;
        request.indices = indices[i];
        request.base_vertex = base_vertices ? base_vertices[i] : 0;
        draw_indexed(ctx, &request);
    }
}

static void draw_recorded(gl_context *ctx, gl_draw_request *request, const pipe_stream_progress *progress,
                          unsigned stream)
{
    if (!check_counts(ctx, 0, request->instance_count) || !check_arrays(ctx, request->mode, false))
        return;
    const pipe_indirect counter = {.buffer = progress->counters,
                                   .offset = progress->counter_offsets[stream],
                                   .draw_count = 1,
                                   .vertex_size = progress->vertex_sizes[stream]};
    if (counter.vertex_size && !progress->vertices[stream] && gl_draw_on_device(ctx, request, &counter))
        return;
    request->count = (GLsizei)st_recorded_vertices(ctx, progress, stream);
    draw_consecutive(ctx, request);
}

void gl_draw_transform_feedback_stream_instanced(gl_context *ctx, GLenum mode, GLuint name, GLuint stream,
                                                 GLsizei instance_count)
{
    if (!gl_check_index(ctx, stream, ctx->caps->max_streams, "vertex stream"))
        return;
    const gl_transform_feedback *object =
        name ? gl_object_find(ctx, &gl_transform_feedback_class, name) : ctx->transform_feedback.default_object;
    if (!object) {
        gl_error(ctx, GL_INVALID_VALUE, "transform feedback object %u does not exist", name);
    } else if (!object->has_ended) {
        gl_error(ctx, GL_INVALID_OPERATION, "glEndTransformFeedback was never called for object %u", name);
    } else {
        draw_recorded(ctx, &(gl_draw_request){.mode = mode, .instance_count = instance_count}, &object->ended, stream);
    }
}
