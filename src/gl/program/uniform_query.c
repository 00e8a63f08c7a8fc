/* glGetUniform (GL 4.6, 7.14). Values come from the exact copy, and never from a stage's. */
#include "gl/program/program.h"
#include "gl/program/trace/trace.h"
#include "gl/program/type_enum.h"
#include "gl/program/uniform.h"
#include "gl/state/lookup.h"

static void add_exact_scalar(gl_value *value, type_base base, uint64_t bits)
{
    if (type_bases[base].kind == TYPE_KIND_FLOAT)
        gl_value_add_float(value, gl_scalar_as_real(base, bits));
    else if (base == TYPE_UINT64 && bits > INT64_MAX)
        gl_value_add_integer(value, INT64_MAX);
    else
        gl_value_add_integer(value, gl_scalar_as_integer(base, bits));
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
    type_base base = gl_uniform_scalar_base(uniform);
    if (base != TYPE_BOOL && type == gl_type_enum(type_scalar(base))) {
        memcpy(values, words, size);
        return;
    }
    gl_value value = {0};
    for (uint32_t i = 0; i < uniform->type->scalar_count; i++)
        add_exact_scalar(&value, base, gl_uniform_scalar(words, base, i));
    gl_value_store(&value, type, values);
}
