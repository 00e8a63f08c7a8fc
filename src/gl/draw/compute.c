/* Compute dispatches (GL 4.6, 19), and barriers behind what any shader writes (7.13.2). */
#include "gl/buffer/storage.h"
#include "gl/draw/commands.h"
#include "gl/draw/draw.h"
#include "gl/program/program_limits.h"
#include "gl/program/trace/trace.h"
#include "gl/state_tracker/state_tracker.h"

#define REGION_BARRIERS                                                                                                \
    (GL_ATOMIC_COUNTER_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |                 \
     GL_SHADER_STORAGE_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT | GL_UNIFORM_BARRIER_BIT)
#define COMMON_BARRIERS                                                                                                \
    (REGION_BARRIERS | GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_ELEMENT_ARRAY_BARRIER_BIT | GL_COMMAND_BARRIER_BIT |    \
     GL_PIXEL_BUFFER_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT |                      \
     GL_TRANSFORM_FEEDBACK_BARRIER_BIT)

static bool check_program(gl_context *ctx)
{
    const char *fault = gl_find_compute_fault(ctx);
    if (fault)
        gl_error(ctx, GL_INVALID_OPERATION, "%s", fault);
    return !fault;
}

static bool are_within_limit(const GLuint counts[3])
{
    return MAX(counts[0], MAX(counts[1], counts[2])) <= MAX_WORK_GROUP_COUNT;
}

static void dispatch(gl_context *ctx, const GLuint counts[3])
{
    if (!counts[0] || !counts[1] || !counts[2] || gl_condition_discards(ctx))
        return;
    if (ctx->program.is_traced)
        gl_trace_dispatch(ctx);
    st_dispatch(ctx, counts);
}

void gl_dispatch_compute(gl_context *ctx, GLuint x, GLuint y, GLuint z)
{
    const GLuint counts[3] = {x, y, z};
    if (!check_program(ctx))
        return;
    if (are_within_limit(counts))
        dispatch(ctx, counts);
    else
        gl_error(ctx, GL_INVALID_VALUE, "there may be at most %d workgroups along each axis", MAX_WORK_GROUP_COUNT);
}

/* Counts beyond the limit are no error here. Their result is undefined: where the host reads them, nothing runs. */
void gl_dispatch_compute_indirect(gl_context *ctx, GLintptr offset)
{
    gl_buffer *buffer = ctx->buffers.bound[BUFFER_DISPATCH_INDIRECT];
    GLuint counts[3] = {0};
    if (!gl_check_not_negative(ctx, offset, "the offset") || !gl_check_word_aligned(ctx, offset, "the offset") ||
        !check_program(ctx) || !gl_check_indirect_range(ctx, buffer, offset, sizeof(counts)))
        return;
    if (gl_condition_discards(ctx) || (!ctx->program.is_traced && st_dispatch_indirect(ctx, buffer->resource, offset)))
        return;
    gl_buffer_read(ctx, buffer, offset, sizeof(counts), counts);
    if (are_within_limit(counts))
        dispatch(ctx, counts);
}

static void memory_barrier(gl_context *ctx, GLbitfield barriers, GLbitfield known)
{
    if (barriers != GL_ALL_BARRIER_BITS && barriers & ~known)
        gl_error(ctx, GL_INVALID_VALUE, "the bits 0x%X are no barriers for this call", barriers & ~known);
    else if (barriers)
        st_barrier(ctx, PIPE_BARRIER_SHADER_WRITES);
}

void gl_memory_barrier(gl_context *ctx, GLbitfield barriers)
{
    GLbitfield known = COMMON_BARRIERS;
    if (gl_knows_enum(ctx, GL_BUFFER_STORAGE_FLAGS))
        known |= GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT;
    if (gl_knows_enum(ctx, GL_QUERY_BUFFER))
        known |= GL_QUERY_BUFFER_BARRIER_BIT;
    memory_barrier(ctx, barriers, known);
}

void gl_memory_barrier_by_region(gl_context *ctx, GLbitfield barriers)
{
    memory_barrier(ctx, barriers, REGION_BARRIERS);
}
