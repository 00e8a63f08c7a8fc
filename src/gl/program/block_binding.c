/* The binding points that uniform blocks and storage blocks read (GL 4.6, 7.6.3 and 7.8). */
#include "gl/program/commands.h"
#include "gl/program/program.h"
#include "gl/program/resource_query.h"
#include "gl/program/trace/trace.h"

static void bind_block(gl_context *ctx, GLuint name, gl_resource_kind kind, GLuint index, GLuint binding)
{
    const gl_program *program = gl_program_lookup(ctx, name);
    if (!program)
        return;
    gl_executable *executable = program->executable;
    gl_resource_list blocks = gl_list_resources(executable, kind, 0);
    bool is_storage = kind == RESOURCE_STORAGE_BLOCK;
    uint32_t point_count = is_storage ? MAX_STORAGE_BUFFER_BINDINGS : MAX_UNIFORM_BUFFER_BINDINGS;
    if (!gl_check_resource_index(ctx, &blocks, index) || !gl_check_index(ctx, binding, point_count, "binding point"))
        return;

    if (ctx->program.is_traced)
        gl_trace_call(ctx, name, gl_describe_resource(&blocks, index).name, binding);
    uint32_t *bindings = is_storage ? executable->storage_bindings : executable->block_bindings;
    if (bindings[index] != binding) {
        bindings[index] = binding;
        gl_version_advance(&executable->bindings_version);
    }
}

void gl_uniform_block_binding(gl_context *ctx, GLuint program, GLuint index, GLuint binding)
{
    bind_block(ctx, program, RESOURCE_UNIFORM_BLOCK, index, binding);
}

void gl_shader_storage_block_binding(gl_context *ctx, GLuint program, GLuint index, GLuint binding)
{
    bind_block(ctx, program, RESOURCE_STORAGE_BLOCK, index, binding);
}
