/*
 * The key is all that the linker reads. It holds the compiled shaders, not their texts, and so covers included strings,
 * specialisation and the compiler's options too. The value is the log, with its terminator, then the linked program.
 */
#include "gl/program/link_cache.h"

#include <stdlib.h>

#include "compiler/nir/nir_serialize.h"
#include "gl/program/build_identity.h"
#include "util/clock.h"
#include "util/disk_cache.h"

/* Most programs link in about the time that reading a file takes, and are neither looked up nor stored. */
#define LEAST_SOURCE_SIZE (16 << 10)
#define LEAST_LINK_NANOSECONDS 5000000

typedef struct cached_link {
    arena *pool;
    const link_request *request;
    disk_cache cache;
    arena scratch;
    blob_writer key;
    link_result result;
} cached_link;

static void write_bindings(blob_writer *key, const link_binding *bindings, uint32_t count)
{
    blob_write_uint(key, count);
    for (uint32_t i = 0; i < count; i++) {
        blob_write_string(key, bindings[i].name);
        blob_write_uint(key, bindings[i].location);
        blob_write_uint(key, bindings[i].index);
    }
}

static void write_key(void *data)
{
    cached_link *job = data;
    const link_request *request = job->request;
    blob_writer *key = &job->key;
    blob_write_uint(key, build_identity());
    blob_write_record(key, request->options, sizeof(*request->options));
    blob_write_uint(key, request->shader_count);
    for (uint32_t i = 0; i < request->shader_count; i++)
        nir_serialize(key, request->shaders[i]);
    write_bindings(key, request->attribute_bindings, request->attribute_binding_count);
    write_bindings(key, request->output_bindings, request->output_binding_count);
    blob_write_uint(key, request->feedback_count);
    for (uint32_t i = 0; i < request->feedback_count; i++)
        blob_write_string(key, request->feedback_names[i]);
    blob_write_uint(key, request->separate_feedback);
    blob_write_uint(key, request->is_separable);
    blob_write_uint(key, request->is_partial);
}

typedef struct value_reader {
    arena *pool;
    const char *value;
    size_t size;
    const link_options *options;
    link_result result;
} value_reader;

static void read_value(void *data)
{
    value_reader *reader = data;
    size_t log_size = strnlen(reader->value, reader->size) + 1;
    blob_require(log_size <= reader->size);
    reader->result.log = arena_copy(reader->pool, reader->value, log_size);
    reader->result.program =
        link_deserialize(reader->pool, reader->value + log_size, reader->size - log_size, reader->options);
}

link_result gl_read_cached_link(arena *pool, const char *value, size_t size, const link_options *options)
{
    value_reader reader = {.pool = pool, .value = value, .size = size, .options = options};
    arena_guard(read_value, &reader);
    return reader.result;
}

static void store_value(void *data)
{
    cached_link *job = data;
    size_t size;
    const char *bytes = link_serialize(&job->scratch, job->result.program, &size);
    if (!bytes)
        return;
    text_buffer value = {.pool = &job->scratch};
    text_append(&value, job->result.log, strlen(job->result.log) + 1);
    text_append(&value, bytes, size);
    disk_cache_store(&job->cache, job->key.bytes.data, job->key.bytes.length, value.data, value.length);
}

static void link_by_key(cached_link *job)
{
    size_t size;
    char *value = disk_cache_load(&job->cache, job->key.bytes.data, job->key.bytes.length, &size);
    if (value)
        job->result = gl_read_cached_link(job->pool, value, size, job->request->options);
    free(value);
    if (job->result.program)
        return;

    uint64_t start = clock_nanoseconds();
    job->result = link_program(job->pool, job->request);
    if (job->result.program && clock_nanoseconds() - start >= LEAST_LINK_NANOSECONDS)
        arena_guard(store_value, job);
}

link_result gl_link_with_cache(arena *pool, const link_request *request, size_t source_size)
{
    cached_link job = {.pool = pool, .request = request, .cache = disk_cache_from_settings()};
    job.key.bytes.pool = &job.scratch;
    if (source_size >= LEAST_SOURCE_SIZE && job.cache.folder && !arena_guard(write_key, &job))
        link_by_key(&job);
    else
        job.result = link_program(pool, request);
    arena_release(&job.scratch);
    return job.result;
}
