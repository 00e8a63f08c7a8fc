/* Constructors (GLSL 4.60, 5.4). */
#include "compiler/glsl/check.h"

static void check_basic(glsl_compiler *c, source_position position, const shader_type *type,
                        glsl_expression *const *arguments, uint32_t count)
{
    uint32_t scalars = 0;
    for (uint32_t i = 0; i < count; i++) {
        const shader_type *given = arguments[i]->type;
        if (!glsl_is_basic(given))
            glsl_error(c, arguments[i]->position, "%s cannot be made from %s", type->name, given->name);
        if (scalars >= type->scalar_count)
            glsl_error(c, arguments[i]->position, "%s() has too many arguments: this one is not used", type->name);
        if (type_is_matrix(type) && type_is_matrix(given)) {
            glsl_require(c, position, FEATURE_MATRIX_FROM_MATRIX);
            if (count > 1)
                glsl_error(c, position, "a matrix that is made from a matrix takes no other argument");
            return;
        }
        scalars += given->scalar_count;
    }
    if (scalars != 1 && scalars < type->scalar_count)
        glsl_error(c, position, "%s() needs %u components, and is given %u", type->name, type->scalar_count, scalars);
}

static const shader_type *check_array(glsl_compiler *c, source_position position, const shader_type *type,
                                      glsl_expression **arguments, uint32_t count)
{
    glsl_require(c, position, FEATURE_ARRAY_VALUES);
    if (!count || (type->length && type->length != count))
        glsl_error(c, position, "%s cannot be made from %u elements", type->name, count);
    const shader_type *element = glsl_complete_type(type->element, arguments[0]->type);
    for (uint32_t i = 0; i < count; i++) {
        glsl_check_whole_value(c, arguments[i], "construct from");
        arguments[i] = glsl_convert(c, arguments[i], element, "the element");
    }
    return glsl_array_type(c, position, element, count);
}

static void check_struct(glsl_compiler *c, source_position position, const shader_type *type,
                         glsl_expression **arguments, uint32_t count)
{
    if (count != type->length)
        glsl_error(c, position, "%s has %u members, and is given %u", type->name, type->length, count);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = glsl_convert(c, arguments[i], type->fields[i].type, "the member's value");
}

static bool holds_handle_bits(const shader_type *type)
{
    return type == type_vector(TYPE_UINT, 2) || type == type_scalar(TYPE_UINT64);
}

/* ARB_bindless_texture, 5.4.1. */
static bool is_handle_conversion(glsl_compiler *c, const shader_type *from, const shader_type *to)
{
    bool fits =
        type_is_handle(to) ? from == to || holds_handle_bits(from) : type_is_handle(from) && holds_handle_bits(to);
    return fits && glsl_has(c, FEATURE_HANDLES);
}

static glsl_expression *handle_node(glsl_compiler *c, source_position position, const shader_type *type,
                                    glsl_expression *argument)
{
    glsl_expression *node = glsl_expression_create(c, EXPRESSION_CONSTRUCT, position, type, &argument, 1);
    node->is_constant = false;
    return node;
}

glsl_expression *glsl_check_constructor(glsl_compiler *c, source_position position, const shader_type *type,
                                        glsl_expression **arguments, uint32_t count)
{
    if (count == 1 && is_handle_conversion(c, arguments[0]->type, type))
        return handle_node(c, position, type, arguments[0]);
    if (glsl_is_basic(type))
        check_basic(c, position, type, arguments, count);
    else if (type->base == TYPE_VOID || type_is_handle(type) || glsl_is_opaque(c, type))
        glsl_error(c, position, "%s has no such constructor", type->name);
    else if (type_is_cooperative_matrix(type))
        glsl_check_cooperative_constructor(c, position, type, arguments, count);
    else if (glsl_is_array(type))
        type = check_array(c, position, type, arguments, count);
    else
        check_struct(c, position, type, arguments, count);
    return glsl_expression_create(c, EXPRESSION_CONSTRUCT, position, type, arguments, count);
}
