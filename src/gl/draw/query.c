/* Query objects (GL 4.6, 4.2) and conditional rendering (10.9). */
#include "gl/buffer/storage.h"
#include "gl/draw/commands.h"
#include "gl/state/lookup.h"
#include "gl/state_tracker/state_tracker.h"

typedef struct query_target {
    GLenum name;
    pipe_query_type type;
    bool is_boolean;
    /* It has an index for each vertex stream, which is added to its type. */
    bool has_streams;
} query_target;

static const query_target targets[] = {
    {GL_SAMPLES_PASSED, .type = PIPE_QUERY_SAMPLES_PASSED},
    {GL_ANY_SAMPLES_PASSED, PIPE_QUERY_SAMPLES_PASSED, .is_boolean = true},
    {GL_ANY_SAMPLES_PASSED_CONSERVATIVE, PIPE_QUERY_SAMPLES_PASSED, .is_boolean = true},
    {GL_PRIMITIVES_GENERATED, PIPE_QUERY_PRIMITIVES_GENERATED, .has_streams = true},
    {GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, PIPE_QUERY_PRIMITIVES_WRITTEN, .has_streams = true},
    {GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW, PIPE_QUERY_STREAM_OVERFLOW, .is_boolean = true, .has_streams = true},
    {GL_TRANSFORM_FEEDBACK_OVERFLOW, PIPE_QUERY_ANY_STREAM_OVERFLOW, .is_boolean = true},
    {GL_VERTICES_SUBMITTED, .type = PIPE_QUERY_VERTICES_SUBMITTED},
    {GL_PRIMITIVES_SUBMITTED, .type = PIPE_QUERY_PRIMITIVES_SUBMITTED},
    {GL_VERTEX_SHADER_INVOCATIONS, .type = PIPE_QUERY_VERTEX_INVOCATIONS},
    {GL_TESS_CONTROL_SHADER_PATCHES, .type = PIPE_QUERY_TESS_CONTROL_PATCHES},
    {GL_TESS_EVALUATION_SHADER_INVOCATIONS, .type = PIPE_QUERY_TESS_EVALUATION_INVOCATIONS},
    {GL_GEOMETRY_SHADER_INVOCATIONS, .type = PIPE_QUERY_GEOMETRY_INVOCATIONS},
    {GL_GEOMETRY_SHADER_PRIMITIVES_EMITTED, .type = PIPE_QUERY_GEOMETRY_PRIMITIVES},
    {GL_CLIPPING_INPUT_PRIMITIVES, .type = PIPE_QUERY_CLIPPING_INPUTS},
    {GL_CLIPPING_OUTPUT_PRIMITIVES, .type = PIPE_QUERY_CLIPPING_OUTPUTS},
    {GL_FRAGMENT_SHADER_INVOCATIONS, .type = PIPE_QUERY_FRAGMENT_INVOCATIONS},
    {GL_COMPUTE_SHADER_INVOCATIONS, .type = PIPE_QUERY_COMPUTE_INVOCATIONS},
    {GL_TIME_ELAPSED, .type = PIPE_QUERY_TIME_ELAPSED},
    {GL_TIMESTAMP, .type = PIPE_QUERY_TIMESTAMP},
};

struct gl_query {
    gl_object object;
    /* Set when it is first used, and stays. */
    const query_target *target;
    /* Of its last use, whose stream may differ from the one before. */
    pipe_query_type type;
    pipe_query *pipe;
    /* Once it has ended, it is in its type's list of pending queries until it has its result. */
    bool is_pending;
    list_link link;
    uint64_t result;
};

static bool is_active(const gl_context *ctx, const gl_query *query)
{
    return ctx->queries.active[query->type] == query;
}

static void stop_pending(gl_query *query)
{
    if (query->is_pending)
        list_remove(&query->link);
    query->is_pending = false;
}

/* Results of one type become available in the order in which their queries ended (GL 4.6, 4.2.3). */
static bool fetch_result(gl_context *ctx, gl_query *query, bool wait)
{
    list_foreach (gl_query, earlier, &ctx->queries.pending[query->type], link) {
        if (!query->is_pending || !st_get_query_result(ctx, earlier->pipe, wait, &earlier->result))
            break;
        stop_pending(earlier);
    }
    return !query->is_pending;
}

static void end_query(gl_context *ctx, gl_query *query)
{
    st_end_query(ctx, query->pipe);
    query->is_pending = true;
    list_append(&ctx->queries.pending[query->type], &query->link);
    gl_object_assign(ctx, &ctx->queries.active[query->type], NULL);
}

static void unbind_query(gl_context *ctx, gl_object *object)
{
    if (is_active(ctx, (gl_query *)object))
        end_query(ctx, (gl_query *)object);
}

static void destroy_query(gl_context *ctx, gl_object *object)
{
    gl_query *query = (gl_query *)object;
    stop_pending(query);
    if (query->pipe)
        st_destroy_query(ctx, query->pipe);
}

const gl_object_class gl_query_class = {
    .noun = "query",
    .identifier = GL_QUERY,
    .names = NAMES_QUERY,
    .size = sizeof(gl_query),
    .unbind = unbind_query,
    .destroy = destroy_query,
};

bool gl_queries_init(gl_context *ctx)
{
    for (unsigned type = 0; type < PIPE_QUERY_TYPE_COUNT; type++)
        list_init(&ctx->queries.pending[type]);
    return true;
}

void gl_queries_free(gl_context *ctx)
{
    for (unsigned type = 0; type < PIPE_QUERY_TYPE_COUNT; type++) {
        if (ctx->queries.active[type])
            end_query(ctx, ctx->queries.active[type]);
    }
    gl_object_release(ctx, ctx->queries.condition);
}

static bool has_target(const gl_context *ctx, GLenum name)
{
    /* This name is older than the statistics, as a parameter of programs. */
    return gl_knows_enum(ctx, name == GL_GEOMETRY_SHADER_INVOCATIONS ? GL_GEOMETRY_SHADER_PRIMITIVES_EMITTED : name);
}

/* NULL comes with an error. */
static const query_target *find_target(gl_context *ctx, GLenum name, GLuint index, bool may_be_timestamp)
{
    for (const query_target *target = targets; target < targets + ARRAY_SIZE(targets); target++) {
        if (target->name != name || !has_target(ctx, name) || (name == GL_TIMESTAMP && !may_be_timestamp))
            continue;
        unsigned index_count = target->has_streams ? ctx->caps->max_streams : 1;
        return gl_check_index(ctx, index, index_count, "the target's index") ? target : NULL;
    }
    gl_error_enum(ctx, name, "a query target for this call");
    return NULL;
}

static bool set_type(gl_context *ctx, gl_query *query, pipe_query_type type)
{
    if (query->pipe && query->type == type)
        return true;
    pipe_query *pipe = st_create_query(ctx, type);
    if (!st_check_memory(ctx, pipe != NULL))
        return false;
    if (query->pipe)
        st_destroy_query(ctx, query->pipe);
    query->pipe = pipe;
    query->type = type;
    return true;
}

/* Finds or makes the query that is to start. NULL comes with an error. */
static gl_query *take_query(gl_context *ctx, const query_target *target, GLuint index, GLuint name)
{
    if (name == 0) {
        gl_error(ctx, GL_INVALID_OPERATION, "0 is no query's name");
        return NULL;
    }
    gl_query *query = gl_object_find_or_create(ctx, &gl_query_class, name, ctx->api != GL_API_COMPATIBILITY);
    if (!query)
        return NULL;
    if (is_active(ctx, query) || query == ctx->queries.condition || (query->target && query->target != target)) {
        gl_error(ctx, GL_INVALID_OPERATION, "query %u is in use, or belongs to another target", name);
        return NULL;
    }
    if (!set_type(ctx, query, target->type + index))
        return NULL;
    query->target = target;
    stop_pending(query);
    return query;
}

void gl_begin_query_indexed(gl_context *ctx, GLenum target_name, GLuint index, GLuint name)
{
    const query_target *target = find_target(ctx, target_name, index, false);
    if (!target)
        return;
    if (ctx->queries.active[target->type + index]) {
        gl_error(ctx, GL_INVALID_OPERATION, "a query of this kind is already active");
        return;
    }
    gl_query *query = take_query(ctx, target, index, name);
    if (!query)
        return;
    gl_object_assign(ctx, &ctx->queries.active[query->type], query);
    st_begin_query(ctx, query->pipe);
}

static gl_query *active_query(const gl_context *ctx, const query_target *target, GLuint index)
{
    gl_query *query = ctx->queries.active[target->type + index];
    return query && query->target == target ? query : NULL;
}

void gl_end_query_indexed(gl_context *ctx, GLenum target_name, GLuint index)
{
    const query_target *target = find_target(ctx, target_name, index, false);
    if (!target)
        return;
    gl_query *query = active_query(ctx, target, index);
    if (query)
        end_query(ctx, query);
    else
        gl_error(ctx, GL_INVALID_OPERATION, "no query of this target is active");
}

void gl_query_counter(gl_context *ctx, GLuint name, GLenum target_name)
{
    if (target_name != GL_TIMESTAMP) {
        gl_error_enum(ctx, target_name, "GL_TIMESTAMP");
        return;
    }
    const query_target *target = find_target(ctx, target_name, 0, true);
    gl_query *query = target ? take_query(ctx, target, 0, name) : NULL;
    if (query)
        end_query(ctx, query);
}

void gl_get_query_indexediv(gl_context *ctx, GLenum target_name, GLuint index, GLenum parameter, GLint *result)
{
    const query_target *target = find_target(ctx, target_name, index, true);
    if (!target)
        return;
    const gl_named_integer parameters[] = {
        {GL_CURRENT_QUERY, gl_object_name(active_query(ctx, target, index))},
        {GL_QUERY_COUNTER_BITS, target->is_boolean ? 1 : 64},
    };
    gl_get_named_integer(ctx, parameters, ARRAY_SIZE(parameters), parameter, GL_INT, result);
}

void gl_create_queries(gl_context *ctx, GLenum target_name, GLsizei count, GLuint *names)
{
    const query_target *target = find_target(ctx, target_name, 0, true);
    if (!target || !gl_objects_create(ctx, &gl_query_class, count, names))
        return;
    for (GLsizei i = 0; i < count; i++)
        ((gl_query *)gl_object_find(ctx, &gl_query_class, names[i]))->target = target;
}

/* Returns whether it stored anything. */
static bool read_query(gl_context *ctx, GLuint name, GLenum parameter, GLenum type, void *result)
{
    gl_query *query = gl_object_lookup(ctx, &gl_query_class, name);
    if (!query)
        return false;
    if (!query->target || is_active(ctx, query)) {
        gl_error(ctx, GL_INVALID_OPERATION, "query %u has not ended", name);
        return false;
    }
    bool is_ready = fetch_result(ctx, query, parameter == GL_QUERY_RESULT);
    bool stores = is_ready || parameter != GL_QUERY_RESULT_NO_WAIT;
    int64_t value = query->target->is_boolean ? query->result != 0 : (int64_t)query->result;
    const gl_named_integer parameters[] = {
        {GL_QUERY_RESULT, value},
        {GL_QUERY_RESULT_NO_WAIT, value},
        {GL_QUERY_RESULT_AVAILABLE, is_ready},
        {GL_QUERY_TARGET, query->target->name},
    };
    return gl_get_named_integer(ctx, parameters, ARRAY_SIZE(parameters), parameter, type, stores ? result : NULL) &&
           stores;
}

/* Of all that can be asked, only the result would make the host wait. */
static bool store_on_device(gl_context *ctx, GLuint name, gl_buffer *buffer, GLintptr offset, GLsizeiptr size)
{
    const gl_query *query = gl_object_find(ctx, &gl_query_class, name);
    if (!query || !query->is_pending || query->target->is_boolean ||
        !st_store_query_result(ctx, query->pipe, &(pipe_buffer_range){buffer->resource, offset, size}))
        return false;
    gl_buffer_note_device_write(buffer);
    return true;
}

void gl_store_query_object(gl_context *ctx, GLuint name, GLenum parameter, GLenum type, gl_buffer *buffer,
                           GLintptr offset)
{
    if (!buffer || !gl_check_not_negative(ctx, offset, "the offset"))
        return;
    GLsizeiptr size = type == GL_INT || type == GL_UNSIGNED_INT ? sizeof(GLint) : sizeof(GLint64);
    if (size > buffer->size - offset || gl_buffer_is_busy(buffer)) {
        gl_error(ctx, GL_INVALID_OPERATION, "buffer %u is mapped, or has no room at that offset", buffer->object.name);
        return;
    }
    if (parameter == GL_QUERY_RESULT && store_on_device(ctx, name, buffer, offset, size))
        return;
    union {
        GLint narrow;
        GLint64 wide;
    } result;
    if (read_query(ctx, name, parameter, type, &result))
        gl_buffer_store(ctx, buffer, offset, size, &result);
}

void gl_get_query_object(gl_context *ctx, GLuint name, GLenum parameter, GLenum type, void *result)
{
    if (ctx->buffers.bound[BUFFER_QUERY])
        gl_store_query_object(ctx, name, parameter, type, ctx->buffers.bound[BUFFER_QUERY], (GLintptr)result);
    else
        read_query(ctx, name, parameter, type, result);
}

static bool may_be_condition(const query_target *target)
{
    return target->is_boolean || target->type == PIPE_QUERY_SAMPLES_PASSED;
}

static void stop_deferring(gl_context *ctx)
{
    if (ctx->queries.condition_is_deferred)
        st_set_condition(ctx, NULL, false);
    ctx->queries.condition_is_deferred = false;
}

void gl_settle_condition(gl_context *ctx)
{
    gl_query_state *state = &ctx->queries;
    if (!state->condition)
        return;
    stop_deferring(ctx);
    fetch_result(ctx, state->condition, true);
    state->condition_discards = (state->condition->result == 0) != state->condition_is_inverted;
}

bool gl_condition_discards(gl_context *ctx)
{
    gl_settle_condition(ctx);
    return ctx->queries.condition_discards;
}

/* Even the modes that need not wait do, so that the picture does not depend on timing. */
void gl_begin_conditional_render(gl_context *ctx, GLuint name, GLenum mode)
{
    gl_query *query = gl_object_find(ctx, &gl_query_class, name);
    if (ctx->queries.condition) {
        gl_error(ctx, GL_INVALID_OPERATION, "conditional rendering has already begun");
    } else if (!query || !query->target) {
        gl_error(ctx, GL_INVALID_VALUE, "query %u does not exist", name);
    } else if (mode < GL_QUERY_WAIT || mode > GL_QUERY_BY_REGION_NO_WAIT_INVERTED || !gl_knows_enum(ctx, mode)) {
        gl_error_enum(ctx, mode, "a mode of conditional rendering");
    } else if (!may_be_condition(query->target) || is_active(ctx, query)) {
        gl_error(ctx, GL_INVALID_OPERATION, "query %u is active, or watches neither samples nor overflow", name);
    } else {
        gl_query_state *state = &ctx->queries;
        state->condition = gl_object_acquire(query);
        state->condition_is_inverted = mode >= GL_QUERY_WAIT_INVERTED;
        state->condition_is_deferred =
            query->is_pending && st_set_condition(ctx, query->pipe, state->condition_is_inverted);
        if (!state->condition_is_deferred)
            gl_settle_condition(ctx);
    }
}

void gl_end_conditional_render(gl_context *ctx)
{
    if (!ctx->queries.condition)
        gl_error(ctx, GL_INVALID_OPERATION, "conditional rendering has not begun");
    stop_deferring(ctx);
    gl_object_assign(ctx, &ctx->queries.condition, NULL);
    ctx->queries.condition_discards = false;
}
