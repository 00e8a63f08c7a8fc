/* Questions about uniforms (GL 4.6, 7.6 and 7.14). Values come from the exact copy, and never from a stage's. */
#include "gl/program/commands.h"
#include "gl/program/program.h"
#include "gl/program/resource.h"
#include "gl/program/trace/trace.h"
#include "gl/program/uniform.h"
#include "gl/state/lookup.h"

const linked_uniform *gl_find_uniform(const linked_program *linked, const char *name, uint32_t *element)
{
    *element = 0;
    const linked_uniform *uniform = map_find_string(&linked->uniforms_by_name, name);
    gl_subscript subscript;
    if (uniform || !gl_parse_subscript(name, &subscript))
        return uniform;

    uniform = map_find(&linked->uniforms_by_name, name, subscript.base_length);
    *element = subscript.index;
    return uniform && uniform->is_array ? uniform : NULL;
}

GLint gl_uniform_name_size(const linked_uniform *uniform)
{
    return gl_string_size(uniform->name) + (uniform->is_array ? strlen("[0]") : 0);
}

GLint gl_get_uniform_location(gl_context *ctx, GLuint program, const GLchar *name)
{
    const gl_executable *executable = gl_executable_lookup(ctx, program);
    if (!executable || !name)
        return -1;
    uint32_t element;
    const linked_uniform *uniform = gl_find_uniform(executable->linked, name, &element);
    bool has_location = uniform && uniform->location >= 0 && element < uniform->element_count;
    GLint location = has_location ? uniform->location + (GLint)element : -1;
    if (ctx->program.is_traced)
        gl_trace_get_location(ctx, executable, name, location);
    return location;
}

static void add_exact_scalar(gl_value *value, type_base base, uint64_t bits)
{
    double wide;
    memcpy(&wide, &bits, sizeof(wide));
    if (base == TYPE_FLOAT || base == TYPE_DOUBLE)
        gl_value_add_float(value, base == TYPE_FLOAT ? bits_to_float(bits) : wide);
    else if (base == TYPE_UINT64 && bits > INT64_MAX)
        gl_value_add_integer(value, INT64_MAX);
    else
        gl_value_add_integer(value, base == TYPE_INT ? (int32_t)bits : (int64_t)bits);
}

void gl_get_uniform(gl_context *ctx, GLuint program, GLint location, GLsizei capacity, GLenum type, void *values)
{
    const gl_executable *executable = gl_executable_lookup(ctx, program);
    if (!executable)
        return;
    const uniform_location *source = gl_find_location(executable->linked, location);
    if (!source) {
        gl_error(ctx, GL_INVALID_OPERATION, "program %u has no uniform at location %d", program, location);
        return;
    }
    const linked_uniform *uniform = source->uniform;
    bool wants_wide = type == GL_DOUBLE || type == GL_INT64_ARB || type == GL_UNSIGNED_INT64_ARB;
    GLsizei size = uniform->type->scalar_count * (wants_wide ? sizeof(uint64_t) : sizeof(uint32_t));
    if (capacity < size) {
        gl_error(ctx, GL_INVALID_OPERATION, "%s takes %d bytes, but the buffer has %d", uniform->name, size, capacity);
        return;
    }

    if (ctx->program.is_traced)
        gl_trace_get_value(ctx, executable, source);

    const uint32_t *words = gl_uniform_words(executable, uniform, source->element);
    /* In its own type a value comes back bit for bit, even if it is a denormal or a signalling NaN. */
    type_base base = uniform->type->base;
    if (base != TYPE_SAMPLER && base != TYPE_BOOL && type == gl_type_enum(type_scalar(base))) {
        memcpy(values, words, size);
        return;
    }
    gl_value value = {0};
    for (uint32_t i = 0; i < uniform->type->scalar_count; i++)
        add_exact_scalar(&value, base, gl_uniform_scalar(words, base, i));
    gl_value_store(&value, type, values);
}

void gl_get_uniform_indices(gl_context *ctx, GLuint program, GLsizei count, const GLchar *const *names, GLuint *indices)
{
    const linked_program *linked = gl_program_resources(ctx, program);
    if (!linked || !gl_check_not_negative(ctx, count, "the count"))
        return;
    for (GLsizei i = 0; i < count; i++) {
        uint32_t element;
        const linked_uniform *uniform = gl_find_uniform(linked, names[i], &element);
        indices[i] = uniform && element == 0 ? (GLuint)(uniform - linked->uniforms.items) : GL_INVALID_INDEX;
        if (ctx->program.is_traced)
            gl_trace_call(ctx, program, names[i], indices[i]);
    }
}

void gl_get_active_uniform(gl_context *ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei *length,
                           GLint *size, GLenum *type, GLchar *name)
{
    const linked_program *linked = gl_program_resources(ctx, program);
    if (!linked || !gl_check_not_negative(ctx, capacity, "the buffer's size") ||
        !gl_check_index(ctx, index, linked->uniforms.count, "active uniform"))
        return;

    const linked_uniform *uniform = &linked->uniforms.items[index];
    if (ctx->program.is_traced)
        gl_trace_call(ctx, program, uniform->name, index);
    gl_copy_resource_name(name, capacity, length, uniform->name, uniform->is_array);
    if (size)
        *size = uniform->element_count;
    if (type)
        *type = gl_type_enum(uniform->type);
}

void gl_get_active_uniform_name(gl_context *ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei *length,
                                GLchar *name)
{
    gl_get_active_uniform(ctx, program, index, capacity, length, NULL, NULL, name);
}

/* Returns false for a property that does not exist. Outside blocks, those of a layout are -1 (GL 4.6, 7.3.1.1). */
static bool get_property(const linked_uniform *uniform, GLenum property, GLint *value)
{
    bool is_in_block = uniform->block >= 0;
    switch (property) {
    case GL_UNIFORM_TYPE:
        *value = gl_type_enum(uniform->type);
        return true;
    case GL_UNIFORM_SIZE:
        *value = uniform->element_count;
        return true;
    case GL_UNIFORM_NAME_LENGTH:
        *value = gl_uniform_name_size(uniform);
        return true;
    case GL_UNIFORM_BLOCK_INDEX:
        *value = uniform->block;
        return true;
    case GL_UNIFORM_OFFSET:
        *value = is_in_block ? (GLint)uniform->layout.offset : -1;
        return true;
    case GL_UNIFORM_ARRAY_STRIDE:
        *value = is_in_block ? (GLint)uniform->layout.array_stride : -1;
        return true;
    case GL_UNIFORM_MATRIX_STRIDE:
        *value = is_in_block ? (GLint)uniform->layout.matrix_stride : -1;
        return true;
    case GL_UNIFORM_IS_ROW_MAJOR:
        *value = uniform->layout.row_major;
        return true;
    default:
        return false;
    }
}

void gl_get_active_uniformsiv(gl_context *ctx, GLuint program, GLsizei count, const GLuint *indices, GLenum property,
                              GLint *values)
{
    const linked_program *linked = gl_program_resources(ctx, program);
    if (!linked || !gl_check_not_negative(ctx, count, "the count"))
        return;
    /* An error leaves all of `values` as it was. */
    for (GLsizei i = 0; i < count; i++) {
        if (!gl_check_index(ctx, indices[i], linked->uniforms.count, "active uniform"))
            return;
    }
    for (GLsizei i = 0; i < count; i++) {
        const linked_uniform *uniform = &linked->uniforms.items[indices[i]];
        if (!get_property(uniform, property, &values[i])) {
            gl_error_enum(ctx, property, "a property of uniforms");
            return;
        }
        if (ctx->program.is_traced)
            gl_trace_call(ctx, program, uniform->name, values[i]);
    }
}
