/* Queries. The pool counts what only running a draw can tell, and the calling thread counts all else. */
#include <stdlib.h>

#include "drivers/cpu/context.h"
#include "util/clock.h"

_Static_assert(PIPE_QUERY_TYPE_COUNT <= 32, "each type has a bit in active_queries");

struct pipe_query {
    pipe_query_type type;
    /* Each use has a new one, so beginning never waits for the last. NULL if that failed, and the result is 0. */
    query_counter *counter;
};

static pipe_query *create_query(UNUSED pipe_context *pipe, pipe_query_type type)
{
    pipe_query *query = malloc(sizeof(*query));
    if (query)
        *query = (pipe_query){.type = type};
    return query;
}

static void set_active_counter(cpu_context *ctx, pipe_query_type type, query_counter *counter)
{
    ctx->counters[type] = pipe_object_exchange(ctx->counters[type], counter);
    ctx->active_queries = (ctx->active_queries & ~BIT(type)) | (counter ? BIT(type) : 0);
    if (type == PIPE_QUERY_SAMPLES_PASSED || type == PIPE_QUERY_FRAGMENT_INVOCATIONS)
        ctx->stale |= STALE_FRAGMENT_VARIANT;
    if (PRIMITIVE_QUERIES & BIT(type))
        ctx->stale |= STALE_GEOMETRY_STATE;
}

static void destroy_query(pipe_context *pipe, pipe_query *query)
{
    cpu_context *ctx = cpu_context_of(pipe);
    if (ctx->counters[query->type] == query->counter)
        set_active_counter(ctx, query->type, NULL);
    pipe_object_release(query->counter);
    free(query);
}

static void restart(pipe_query *query)
{
    pipe_object_release(query->counter);
    query->counter = pipe_object_create(sizeof(query_counter));
}

static uint64_t time_when_finished(pipe_context *pipe)
{
    cpu_finish(pipe);
    return clock_nanoseconds();
}

static void begin_query(pipe_context *pipe, pipe_query *query)
{
    restart(query);
    set_active_counter(cpu_context_of(pipe), query->type, query->counter);
    if (query->counter && query->type == PIPE_QUERY_TIME_ELAPSED)
        atomic_fetch_sub(&query->counter->value, time_when_finished(pipe));
}

static void end_query(pipe_context *pipe, pipe_query *query)
{
    if (query->type == PIPE_QUERY_TIMESTAMP)
        restart(query);
    if (query->counter && (query->type == PIPE_QUERY_TIME_ELAPSED || query->type == PIPE_QUERY_TIMESTAMP))
        atomic_fetch_add(&query->counter->value, time_when_finished(pipe));
    set_active_counter(cpu_context_of(pipe), query->type, NULL);
}

static bool is_complete(const void *counter)
{
    return atomic_load(&((const query_counter *)counter)->object.references.owners) == 1;
}

static bool get_query_result(pipe_context *pipe, pipe_query *query, bool wait, uint64_t *result)
{
    cpu_context *ctx = cpu_context_of(pipe);
    *result = 0;
    if (!query->counter)
        return true;
    if (unsubmitted_access(ctx, query->counter))
        cpu_submit_scene(ctx);
    if (!thread_pool_wait(is_complete, query->counter, wait ? THREAD_POOL_FOREVER : 0))
        return false;
    *result = atomic_load(&query->counter->value);
    return true;
}

void cpu_init_query_functions(pipe_context *pipe)
{
    pipe->create_query = create_query;
    pipe->destroy_query = destroy_query;
    pipe->begin_query = begin_query;
    pipe->end_query = end_query;
    pipe->get_query_result = get_query_result;
}
