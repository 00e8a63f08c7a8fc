#include "gl/legacy/parameter.h"

#include "gl/context.h"
#include "gl/state/lookup.h"

bool gl_is_not_negative(float value)
{
    return value >= 0;
}

void gl_arguments_to_floats(gl_arguments arguments, unsigned count, bool is_color, float *floats)
{
    const GLint *integers = arguments.values;
    for (unsigned i = 0; i < count; i++) {
        if (arguments.type == GL_FLOAT)
            floats[i] = ((const GLfloat *)arguments.values)[i];
        else if (arguments.type == GL_DOUBLE)
            floats[i] = (float)((const GLdouble *)arguments.values)[i];
        else if (arguments.type == GL_FIXED)
            floats[i] = gl_fixed_to_float(integers[i]);
        else
            floats[i] = is_color ? gl_snorm_to_float(integers[i], 32) : (float)integers[i];
    }
}

/* Fixed-point calls pass enums unscaled (ES 1.1, 2.3). */
static GLenum arguments_to_enum(gl_arguments arguments)
{
    if (arguments.type == GL_INT || arguments.type == GL_FIXED)
        return *(const GLint *)arguments.values;
    float value;
    gl_arguments_to_floats(arguments, 1, false, &value);
    return value >= 0 && value <= UINT16_MAX ? (GLenum)value : UINT32_MAX;
}

const gl_parameter *gl_parameter_find(gl_context *ctx, const gl_parameter *table, GLenum name)
{
    for (const gl_parameter *row = table; row->name; row++) {
        if (row->name == name && gl_knows_enum(ctx, name))
            return row;
    }
    gl_error_enum(ctx, name, "one of its parameters");
    return NULL;
}

static bool set_enum(gl_context *ctx, const gl_parameter *parameter, GLenum *place, GLenum value)
{
    for (unsigned i = 0; i < parameter->choice_count; i++) {
        if (parameter->choices[i] == value && gl_knows_enum(ctx, value)) {
            *place = value;
            return true;
        }
    }
    gl_error_enum(ctx, value, "a value of that parameter");
    return false;
}

bool gl_parameter_set(gl_context *ctx, const gl_parameter *parameter, void *object, gl_arguments arguments)
{
    if (!parameter)
        return false;
    if (parameter->count > 1 && !arguments.is_vector) {
        gl_error_enum(ctx, parameter->name, "a parameter with a single value");
        return false;
    }
    void *place = (char *)object + parameter->offset;
    if (parameter->kind == PARAMETER_ENUM)
        return set_enum(ctx, parameter, place, arguments_to_enum(arguments));

    float values[4] = {0};
    gl_arguments_to_floats(arguments, parameter->count, parameter->kind == PARAMETER_COLOR, values);
    if (parameter->accepts && !parameter->accepts(values[0])) {
        gl_error(ctx, GL_INVALID_VALUE, "the value is outside the range of parameter 0x%04x", parameter->name);
        return false;
    }
    if (parameter->kind == PARAMETER_BOOL)
        *(bool *)place = values[0] != 0;
    else
        memcpy(place, values, parameter->count * sizeof(float));
    return true;
}

void gl_parameter_get(const gl_parameter *parameter, const void *object, GLenum type, void *destination)
{
    if (!parameter)
        return;
    const void *place = (const char *)object + parameter->offset;
    gl_value value = {.normalized = parameter->kind == PARAMETER_COLOR};
    if (parameter->kind == PARAMETER_ENUM || parameter->kind == PARAMETER_BOOL) {
        gl_value_add(&value, parameter->kind == PARAMETER_ENUM ? *(const GLenum *)place : *(const bool *)place);
        gl_value_store(&value, type == GL_FIXED ? GL_INT : type, destination);
        return;
    }
    for (unsigned i = 0; i < parameter->count; i++)
        gl_value_add(&value, ((const float *)place)[i]);
    gl_value_store(&value, type, destination);
}
