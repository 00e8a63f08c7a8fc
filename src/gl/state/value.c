/* Converts state to the type that a query asks for (GL 4.6, 2.2.2). */
#include <math.h>

#include "gl/state/lookup.h"

#define FIXED_ONE 65536.0

void gl_value_add_integer(gl_value *value, int64_t item)
{
    if (value->count < VALUE_MAX_ITEMS)
        value->integers[value->count++] = item;
}

void gl_value_add_float(gl_value *value, double item)
{
    value->is_float = true;
    if (value->count < VALUE_MAX_ITEMS)
        value->floats[value->count++] = item;
}

static double item_as_float(const gl_value *value, unsigned index)
{
    return value->is_float ? value->floats[index] : (double)value->integers[index];
}

static int64_t round_to_integer(double number)
{
    if (isnan(number))
        return 0;
    if (fabs(number) >= (double)INT64_MAX)
        return number < 0 ? INT64_MIN : INT64_MAX;
    return llround(number);
}

static int64_t item_as_integer(const gl_value *value, unsigned index)
{
    if (!value->is_float)
        return value->integers[index];
    double number = value->floats[index];
    if (!value->normalized)
        return round_to_integer(number);
    /* Halves go toward 0, so that 0.5 gives the integer that older versions' formula does. */
    return round_to_integer(copysign(ceil(MIN(fabs(number), 1.0) * INT32_MAX - 0.5), number));
}

static int64_t clamp_integer(int64_t number, int64_t low, int64_t high)
{
    return CLAMP(number, low, high);
}

/* An integer may stand for its bits, as a mask does, so only a float is held at 0. */
static int64_t item_as_unsigned(const gl_value *value, unsigned index)
{
    int64_t number = item_as_integer(value, index);
    return value->is_float ? MAX(number, 0) : number;
}

static void store_item(const gl_value *value, unsigned i, GLenum type, void *destination)
{
    switch (type) {
    case GL_BOOL:
        ((GLboolean *)destination)[i] = item_as_float(value, i) != 0;
        break;
    case GL_INT:
        ((GLint *)destination)[i] = (GLint)clamp_integer(item_as_integer(value, i), INT32_MIN, INT32_MAX);
        break;
    case GL_UNSIGNED_INT:
        ((GLuint *)destination)[i] = (GLuint)clamp_integer(item_as_unsigned(value, i), INT32_MIN, UINT32_MAX);
        break;
    case GL_FIXED:
        ((GLfixed *)destination)[i] =
            (GLfixed)clamp_integer(round_to_integer(item_as_float(value, i) * FIXED_ONE), INT32_MIN, INT32_MAX);
        break;
    case GL_FLOAT:
        ((GLfloat *)destination)[i] = (GLfloat)item_as_float(value, i);
        break;
    case GL_DOUBLE:
        ((GLdouble *)destination)[i] = item_as_float(value, i);
        break;
    case GL_UNSIGNED_INT64_ARB:
        ((GLuint64 *)destination)[i] = item_as_unsigned(value, i);
        break;
    default:
        ((GLint64 *)destination)[i] = item_as_integer(value, i);
        break;
    }
}

void gl_value_store(const gl_value *value, GLenum type, void *destination)
{
    for (unsigned i = 0; destination && i < value->count; i++)
        store_item(value, i, type, destination);
}

void gl_integer_store(int64_t number, GLenum type, void *destination)
{
    gl_value value = {.count = 1, .integers = {number}};
    gl_value_store(&value, type, destination);
}
