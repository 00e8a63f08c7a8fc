/*
 * Applications keep program binaries on disk across upgrades and crashes, so nothing is read from one until its header
 * has vouched for it.
 */
#include "gl/program/program_binary.h"

#include <stdlib.h>
#include <zlib.h>

#include "gl/program/build_identity.h"
#include "gl/program/commands.h"
#include "gl/program/compiler_options.h"
#include "gl/program/program.h"
#include "gl/program/trace/trace.h"
#include "gl/texture/texture.h"
#include "util/deflate.h"
#include "util/hash.h"

/* The caps and the API decide how a program is linked. */
static uint64_t device_identity(const gl_context *ctx)
{
    return hash_bytes(ctx->caps, sizeof(*ctx->caps)) + gl_is_es(ctx);
}

uint64_t gl_program_binary_checksum(const void *binary, size_t size)
{
    size_t start = offsetof(program_binary_header, build);
    return hash_bytes((const uint8_t *)binary + start, size - start);
}

struct gl_program_binary *gl_seal_program_binary(const gl_context *ctx, const void *bytes, size_t size, int level)
{
    uLongf deflated_size = compressBound(size);
    struct gl_program_binary *binary = malloc(sizeof(*binary) + deflated_size);
    if (!binary || compress2(binary->deflated, &deflated_size, bytes, size, level) != Z_OK) {
        free(binary);
        return NULL;
    }
    binary->size = sizeof(program_binary_header) + deflated_size;
    binary->header =
        (program_binary_header){.build = build_identity(), .device = device_identity(ctx), .inflated_size = size};
    binary->header.checksum = gl_program_binary_checksum(&binary->header, binary->size);
    struct gl_program_binary *trimmed = realloc(binary, sizeof(*binary) + deflated_size);
    return trimmed ? trimmed : binary;
}

/* It is made once, since applications ask for its length and then for its bytes. NULL comes with an error. */
static const struct gl_program_binary *get_binary(gl_context *ctx, gl_executable *executable)
{
    struct gl_program_binary *known = executable->binary;
    if (known)
        return known;
    arena pool = {0};
    size_t size;
    const void *bytes = link_serialize(&pool, executable->linked, &size);
    struct gl_program_binary *binary = bytes ? gl_seal_program_binary(ctx, bytes, size, Z_BEST_SPEED) : NULL;
    arena_release(&pool);
    if (!binary) {
        gl_error_out_of_memory(ctx);
        return NULL;
    }
    if (atomic_compare_exchange_strong(&executable->binary, &known, binary))
        return binary;
    free(binary);
    return known;
}

GLint gl_program_binary_length(gl_context *ctx, const gl_program *program)
{
    const struct gl_program_binary *binary = program->executable ? get_binary(ctx, program->executable) : NULL;
    return binary ? binary->size : 0;
}

void gl_get_program_binary(gl_context *ctx, GLuint name, GLsizei capacity, GLsizei *length, GLenum *format, void *bytes)
{
    if (length)
        *length = 0;
    gl_executable *executable = gl_executable_lookup(ctx, name);
    if (!executable || !gl_check_not_negative(ctx, capacity, "the buffer's size"))
        return;
    const struct gl_program_binary *binary = get_binary(ctx, executable);
    if (!binary)
        return;
    if (binary->size > (size_t)capacity) {
        gl_error(ctx, GL_INVALID_OPERATION, "the binary takes %zu bytes, but the buffer has %d", binary->size,
                 capacity);
        return;
    }
    memcpy(bytes, &binary->header, binary->size);
    if (length)
        *length = binary->size;
    if (format)
        *format = PROGRAM_BINARY_FORMAT;
}

typedef struct load_job {
    gl_context *ctx;
    const gl_program *program;
    gl_executable *executable;
    const uint8_t *bytes;
    size_t size;
    arena scratch;
    const char *log;
} load_job;

static const char DAMAGED[] = "error: the program binary is damaged\n";

/* Returns the log of a refusal, or NULL. */
static const char *read_header(const load_job *job, program_binary_header *header)
{
    if (job->size < sizeof(*header))
        return DAMAGED;
    memcpy(header, job->bytes, sizeof(*header));
    if (header->checksum != gl_program_binary_checksum(job->bytes, job->size))
        return DAMAGED;
    if (!could_inflate_to(job->size, header->inflated_size))
        return DAMAGED;
    if (header->build != build_identity())
        return "error: the program binary comes from another build of Eka\n";
    if (header->device != device_identity(job->ctx))
        return "error: the program binary is for another device or API\n";
    return NULL;
}

static void run_load_job(void *data)
{
    load_job *job = data;
    program_binary_header header;
    job->log = read_header(job, &header);
    if (job->log)
        return;

    uLongf size = header.inflated_size;
    uint8_t *inflated = arena_alloc(&job->scratch, size);
    const linked_program *linked = NULL;
    link_options options = gl_link_options(job->ctx);
    if (uncompress(inflated, &size, job->bytes + sizeof(header), job->size - sizeof(header)) == Z_OK)
        linked = link_deserialize(&job->executable->pool, inflated, size, &options);
    job->log = linked ? "" : DAMAGED;
    if (!linked)
        return;
    gl_executable_load(job->executable, linked, gl_texture_unit_count(job->ctx));
    if (job->ctx->program.is_traced)
        gl_trace_load(job->program, job->executable, header.checksum);
}

/* A binary that cannot be loaded leaves the program unlinked, and raises no error. */
void gl_program_binary(gl_context *ctx, GLuint name, GLenum format, const void *bytes, GLsizei length)
{
    gl_program *program = gl_program_lookup(ctx, name);
    if (!program || !gl_check_not_negative(ctx, length, "the length") || !gl_check_may_link(ctx, program))
        return;
    if (format != PROGRAM_BINARY_FORMAT) {
        gl_finish_link(ctx, program, NULL, "error: the program binary has an unknown format\n");
        gl_error_enum(ctx, format, "a format of program binaries");
        return;
    }

    load_job job = {
        .ctx = ctx,
        .program = program,
        .executable = gl_executable_create(),
        .bytes = bytes,
        .size = bytes ? length : 0,
    };
    if (job.executable && !arena_guard(run_load_job, &job))
        gl_finish_link(ctx, program, job.executable, job.log);
    else
        gl_abandon_link(ctx, program);
    if (program->executable && program->executable == job.executable)
        program->is_separable = job.executable->linked->is_separable;
    gl_executable_release(job.executable);
    arena_release(&job.scratch);
}
