/* Query objects (GL 4.6, 4.2) and conditional rendering (10.9). */
#include "gl/buffer/storage.h"
#include "gl/draw/commands.h"
#include "gl/state/lookup.h"
#include "gl/state_tracker/state_tracker.h"

typedef struct query_target {
    GLenum name;
    pipe_query_type type;
    bool is_boolean;
} query_target;

static const query_target targets[] = {
    {GL_SAMPLES_PASSED, PIPE_QUERY_SAMPLES_PASSED, false},
    {GL_ANY_SAMPLES_PASSED, PIPE_QUERY_SAMPLES_PASSED, true},
    {GL_ANY_SAMPLES_PASSED_CONSERVATIVE, PIPE_QUERY_SAMPLES_PASSED, true},
    {GL_PRIMITIVES_GENERATED, PIPE_QUERY_PRIMITIVES_GENERATED, false},
    {GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, PIPE_QUERY_PRIMITIVES_WRITTEN, false},
    {GL_TIME_ELAPSED, PIPE_QUERY_TIME_ELAPSED, false},
    {GL_TIMESTAMP, PIPE_QUERY_TIMESTAMP, false},
};

struct gl_query {
    gl_object object;
    /* Both are set when it is first used, and stay. */
    const query_target *target;
    pipe_query *pipe;
    /* Once it has ended, it is in its type's list of pending queries until it has its result. */
    bool is_pending;
    list_link link;
    uint64_t result;
};

static bool is_active(const gl_context *ctx, const gl_query *query)
{
    return query->target && ctx->queries.active[query->target->type] == query;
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
    list_foreach (gl_query, earlier, &ctx->queries.pending[query->target->type], link) {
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
    list_append(&ctx->queries.pending[query->target->type], &query->link);
    gl_object_assign(ctx, &ctx->queries.active[query->target->type], NULL);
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

/* NULL comes with GL_INVALID_ENUM. */
static const query_target *find_target(gl_context *ctx, GLenum name, bool may_be_timestamp)
{
    for (size_t i = 0; i < ARRAY_SIZE(targets); i++) {
        if (targets[i].name == name && gl_knows_enum(ctx, name) && (name != GL_TIMESTAMP || may_be_timestamp))
            return &targets[i];
    }
    gl_error_enum(ctx, name, "a query target for this call");
    return NULL;
}

/* Finds or makes the query that is to start. NULL comes with an error. */
static gl_query *take_query(gl_context *ctx, const query_target *target, GLuint name)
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
    if (!query->pipe)
        query->pipe = st_create_query(ctx, target->type);
    if (!query->pipe) {
        gl_error_out_of_memory(ctx);
        return NULL;
    }
    query->target = target;
    stop_pending(query);
    return query;
}

void gl_begin_query(gl_context *ctx, GLenum target_name, GLuint name)
{
    const query_target *target = find_target(ctx, target_name, false);
    if (!target)
        return;
    if (ctx->queries.active[target->type]) {
        gl_error(ctx, GL_INVALID_OPERATION, "a query of this kind is already active");
        return;
    }
    gl_query *query = take_query(ctx, target, name);
    if (!query)
        return;
    gl_object_assign(ctx, &ctx->queries.active[target->type], query);
    st_begin_query(ctx, query->pipe);
}

static gl_query *active_query(const gl_context *ctx, const query_target *target)
{
    gl_query *query = ctx->queries.active[target->type];
    return query && query->target == target ? query : NULL;
}

void gl_end_query(gl_context *ctx, GLenum target_name)
{
    const query_target *target = find_target(ctx, target_name, false);
    if (!target)
        return;
    gl_query *query = active_query(ctx, target);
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
    const query_target *target = find_target(ctx, target_name, true);
    gl_query *query = target ? take_query(ctx, target, name) : NULL;
    if (query)
        end_query(ctx, query);
}

void gl_get_queryiv(gl_context *ctx, GLenum target_name, GLenum parameter, GLint *result)
{
    const query_target *target = find_target(ctx, target_name, true);
    if (!target)
        return;
    const gl_named_integer parameters[] = {
        {GL_CURRENT_QUERY, gl_object_name(active_query(ctx, target))},
        {GL_QUERY_COUNTER_BITS, target->is_boolean ? 1 : 64},
    };
    gl_get_named_integer(ctx, parameters, ARRAY_SIZE(parameters), parameter, GL_INT, result);
}

void gl_create_queries(gl_context *ctx, GLenum target_name, GLsizei count, GLuint *names)
{
    const query_target *target = find_target(ctx, target_name, true);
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
    } else if (query->target->type != PIPE_QUERY_SAMPLES_PASSED || is_active(ctx, query)) {
        gl_error(ctx, GL_INVALID_OPERATION, "query %u is active, or does not count samples", name);
    } else {
        fetch_result(ctx, query, true);
        ctx->queries.condition = gl_object_acquire(query);
        ctx->queries.condition_discards = (query->result == 0) != (mode >= GL_QUERY_WAIT_INVERTED);
    }
}

void gl_end_conditional_render(gl_context *ctx)
{
    if (!ctx->queries.condition)
        gl_error(ctx, GL_INVALID_OPERATION, "conditional rendering has not begun");
    gl_object_assign(ctx, &ctx->queries.condition, NULL);
    ctx->queries.condition_discards = false;
}
