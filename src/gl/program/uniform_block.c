/* Uniform blocks: their queries and their binding points (GL 4.6, 7.6 and 7.6.3). */
#include "gl/program/commands.h"
#include "gl/program/program.h"
#include "gl/program/resource.h"
#include "gl/program/trace/trace.h"

static const GLenum referenced_by[STAGE_COUNT] = {
    [STAGE_VERTEX] = GL_UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER,
    [STAGE_TESS_CONTROL] = GL_UNIFORM_BLOCK_REFERENCED_BY_TESS_CONTROL_SHADER,
    [STAGE_TESS_EVALUATION] = GL_UNIFORM_BLOCK_REFERENCED_BY_TESS_EVALUATION_SHADER,
    [STAGE_GEOMETRY] = GL_UNIFORM_BLOCK_REFERENCED_BY_GEOMETRY_SHADER,
    [STAGE_FRAGMENT] = GL_UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER,
    [STAGE_COMPUTE] = GL_UNIFORM_BLOCK_REFERENCED_BY_COMPUTE_SHADER,
};

/* The executable of a program that has a block of this index. NULL comes with an error. */
static gl_executable *lookup_block_owner(gl_context *ctx, GLuint name, GLuint index)
{
    const gl_program *program = gl_program_lookup(ctx, name);
    if (!program || !gl_check_index(ctx, index, gl_resources_of(program)->blocks.count, "uniform block"))
        return NULL;
    return program->executable;
}

/* The name of an array of blocks stands for its first. */
static GLuint find_block(const linked_program *linked, const char *name)
{
    size_t length = strlen(name);
    array_foreach (block, &linked->blocks) {
        if (strncmp(block->name, name, length) == 0 && (!block->name[length] || !strcmp(&block->name[length], "[0]")))
            return block - linked->blocks.items;
    }
    return GL_INVALID_INDEX;
}

GLuint gl_get_uniform_block_index(gl_context *ctx, GLuint name, const GLchar *block_name)
{
    const gl_program *program = gl_program_lookup(ctx, name);
    if (!program || !program->executable || !block_name)
        return GL_INVALID_INDEX;
    GLuint index = find_block(program->executable->linked, block_name);
    if (ctx->program.is_traced)
        gl_trace_get_block_index(ctx, program->executable, block_name, index);
    return index;
}

void gl_get_active_uniform_block_name(gl_context *ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei *length,
                                      GLchar *name)
{
    const gl_executable *executable = lookup_block_owner(ctx, program, index);
    if (executable && gl_check_not_negative(ctx, capacity, "the buffer's size"))
        gl_copy_resource_name(name, capacity, length, executable->linked->blocks.items[index].name, false);
}

static void get_stage_reference(gl_context *ctx, const linked_block *block, GLenum property, GLint *value)
{
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (referenced_by[stage] == property && gl_knows_enum(ctx, property)) {
            *value = (block->stage_mask & BIT(stage)) != 0;
            return;
        }
    }
    gl_error_enum(ctx, property, "a property of uniform blocks");
}

void gl_get_active_uniform_blockiv(gl_context *ctx, GLuint program, GLuint index, GLenum property, GLint *values)
{
    const gl_executable *executable = lookup_block_owner(ctx, program, index);
    if (!executable)
        return;

    const linked_block *block = &executable->linked->blocks.items[index];
    switch (property) {
    case GL_UNIFORM_BLOCK_BINDING:
        *values = executable->block_bindings[index];
        break;
    case GL_UNIFORM_BLOCK_DATA_SIZE:
        *values = block->size;
        break;
    case GL_UNIFORM_BLOCK_NAME_LENGTH:
        *values = gl_string_size(block->name);
        break;
    case GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS:
        *values = block->uniform_count;
        break;
    case GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES:
        for (uint32_t i = 0; i < block->uniform_count; i++)
            values[i] = block->first_uniform + i;
        break;
    default:
        get_stage_reference(ctx, block, property, values);
        break;
    }
}

void gl_uniform_block_binding(gl_context *ctx, GLuint program, GLuint index, GLuint binding)
{
    gl_executable *executable = lookup_block_owner(ctx, program, index);
    if (!executable || !gl_check_index(ctx, binding, MAX_UNIFORM_BUFFER_BINDINGS, "uniform buffer binding point"))
        return;
    if (ctx->program.is_traced)
        gl_trace_call(ctx, program, executable->linked->blocks.items[index].name, binding);
    if (executable->block_bindings[index] != binding) {
        executable->block_bindings[index] = binding;
        gl_version_advance(&executable->bindings_version);
    }
}
