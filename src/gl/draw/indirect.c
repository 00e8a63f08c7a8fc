/* Draws whose parameters lie in a buffer (GL 4.6, 10.4). Where the driver cannot take them, they are read back. */
#include <stdlib.h>

#include "gl/buffer/storage.h"
#include "gl/context.h"
#include "gl/draw/draw.h"

/* Without indices, the last two words are one: the base instance. */
enum {
    WORD_COUNT,
    WORD_INSTANCES,
    WORD_FIRST,
    WORD_BASE_VERTEX,
    WORD_BASE_INSTANCE,
    INDEXED_WORDS
};

bool gl_check_word_aligned(gl_context *ctx, intptr_t value, const char *what)
{
    if (value % (intptr_t)sizeof(GLuint) != 0)
        gl_error(ctx, GL_INVALID_VALUE, "%s must be a multiple of 4", what);
    return value % (intptr_t)sizeof(GLuint) == 0;
}

bool gl_check_indirect_range(gl_context *ctx, const gl_buffer *buffer, uintptr_t offset, size_t size)
{
    if (buffer && !gl_buffer_is_busy(buffer) && offset <= (size_t)buffer->size && size <= buffer->size - offset)
        return true;
    gl_error(ctx, GL_INVALID_OPERATION, "the parameters do not lie within a bound buffer that is not mapped");
    return false;
}

static void draw_record(gl_context *ctx, const gl_indirect_request *indirect, const void *record, GLuint draw_id)
{
    GLuint words[INDEXED_WORDS];
    memcpy(words, record, (INDEXED_WORDS - !indirect->is_indexed) * sizeof(GLuint));
    gl_draw_request request = {
        .mode = indirect->mode,
        .index_type = indirect->index_type,
        .count = (GLsizei)MIN(words[WORD_COUNT], INT32_MAX),
        .instance_count = (GLsizei)MIN(words[WORD_INSTANCES], INT32_MAX),
        .base_instance = words[WORD_BASE_INSTANCE - !indirect->is_indexed],
        .draw_id = draw_id,
    };
    if (indirect->is_indexed) {
        request.indices = (const void *)((uintptr_t)words[WORD_FIRST] * gl_index_size(indirect->index_type));
        request.base_vertex = (GLint)words[WORD_BASE_VERTEX];
        gl_draw_indexed(ctx, &request);
    } else {
        request.first = (GLint)MIN(words[WORD_FIRST], INT32_MAX);
        gl_draw_consecutive(ctx, &request);
    }
}

/* ES 3.2, 10.5. */
static const char *find_es_fault(const gl_context *ctx)
{
    const gl_vertex_array *array = ctx->arrays.bound;
    if (array == ctx->arrays.default_array)
        return "an indirect draw needs a vertex array object to be bound";
    if (!gl_arrays_lie_in_buffers(array))
        return "an indirect draw's arrays must lie in buffers";
    if (gl_transform_feedback_is_recording(&ctx->transform_feedback) && gl_transform_feedback_is_strict(ctx))
        return "in ES 3.1, transform feedback records no indirect draws";
    return NULL;
}

static bool check_request(gl_context *ctx, const gl_indirect_request *request)
{
    if (!gl_check_not_negative(ctx, request->draw_count, "the number of draws") ||
        !gl_check_not_negative(ctx, request->stride, "the stride") ||
        !gl_check_word_aligned(ctx, request->stride, "the stride") ||
        !gl_check_array_draw(ctx, request->mode, request->is_indexed, request->index_type) ||
        !gl_check_word_aligned(ctx, (intptr_t)request->records, "the offset"))
        return false;
    const char *fault = gl_is_es(ctx) ? find_es_fault(ctx) : NULL;
    if (request->is_indexed && !ctx->arrays.bound->element_buffer)
        fault = "an indirect draw's indices must lie in a buffer, and none is bound";
    if (fault)
        gl_error(ctx, GL_INVALID_OPERATION, "%s", fault);
    return !fault;
}

static bool check_count_offset(gl_context *ctx, GLintptr offset)
{
    return gl_check_word_aligned(ctx, offset, "the count's offset") &&
           gl_check_indirect_range(ctx, ctx->buffers.bound[BUFFER_PARAMETER], offset, sizeof(GLuint));
}

static GLsizei read_draw_count(gl_context *ctx, const gl_indirect_request *request)
{
    if (!request->has_count_offset)
        return request->draw_count;
    GLuint count = 0;
    gl_buffer_read(ctx, ctx->buffers.bound[BUFFER_PARAMETER], request->count_offset, sizeof(count), &count);
    return (GLsizei)MIN(count, (GLuint)request->draw_count);
}

static bool draw_on_device(gl_context *ctx, const gl_indirect_request *request, size_t stride)
{
    const pipe_indirect indirect = {
        .buffer = ctx->buffers.bound[BUFFER_DRAW_INDIRECT]->resource,
        .offset = (uintptr_t)request->records,
        .stride = stride,
        .draw_count = request->draw_count,
        .count_buffer = request->has_count_offset ? ctx->buffers.bound[BUFFER_PARAMETER]->resource : NULL,
        .count_offset = request->count_offset,
    };
    const gl_draw_request shared = {.mode = request->mode, .index_type = request->is_indexed ? request->index_type : 0};
    return gl_draw_on_device(ctx, &shared, &indirect);
}

void gl_draw_indirect(gl_context *ctx, const gl_indirect_request *request)
{
    if (!check_request(ctx, request))
        return;
    size_t record_size = (INDEXED_WORDS - !request->is_indexed) * sizeof(GLuint);
    size_t stride = request->stride ? (size_t)request->stride : record_size;
    size_t size = request->draw_count ? (request->draw_count - 1) * stride + record_size : 0;

    /* The compatibility profile also reads records from the program's memory. */
    gl_buffer *buffer = ctx->buffers.bound[BUFFER_DRAW_INDIRECT];
    bool is_in_memory = !buffer && ctx->api == GL_API_COMPATIBILITY && request->records && !request->has_count_offset;
    if (!is_in_memory && !gl_check_indirect_range(ctx, buffer, (uintptr_t)request->records, size))
        return;
    if ((request->has_count_offset && !check_count_offset(ctx, request->count_offset)) || !request->draw_count ||
        (!is_in_memory && draw_on_device(ctx, request, stride)))
        return;
    GLsizei count = read_draw_count(ctx, request);

    /* A pipe may not draw from a buffer that is mapped, and this one may hold vertices too. */
    char *copy = is_in_memory ? NULL : calloc(size, 1);
    if (!is_in_memory && !copy) {
        gl_error_out_of_memory(ctx);
        return;
    }
    if (copy)
        gl_buffer_read(ctx, buffer, (GLintptr)request->records, (GLsizeiptr)size, copy);
    for (GLsizei i = 0; i < count; i++)
        draw_record(ctx, request, (copy ? copy : (const char *)request->records) + i * stride, i);
    free(copy);
}
