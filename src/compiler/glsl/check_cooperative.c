/* The operators, constructors and functions of cooperative matrices (KHR_cooperative_matrix). */
#include "compiler/glsl/check.h"

#define PRODUCT_OPERAND_COUNT 3

const shader_type *glsl_cooperative_result(glsl_compiler *c, unsigned sign, glsl_expression *operands[2])
{
    if (operands[0]->type == operands[1]->type)
        return sign == '+' || sign == '-' || sign == '*' || sign == '/' ? operands[0]->type : NULL;
    bool matrix_is_first = type_is_cooperative_matrix(operands[0]->type);
    const shader_type *matrix = operands[!matrix_is_first]->type;
    glsl_expression **factor = &operands[matrix_is_first];
    if (sign != '*' || !glsl_converts(c, (*factor)->type, matrix->element))
        return NULL;
    *factor = glsl_convert(c, *factor, matrix->element, "the factor");
    return matrix;
}

void glsl_check_cooperative_constructor(glsl_compiler *c, source_position position, const shader_type *type,
                                        glsl_expression **arguments, uint32_t count)
{
    if (count != 1 || (!type_is_scalar(arguments[0]->type) &&
                       memcmp(&arguments[0]->type->cooperative, &type->cooperative, sizeof(type->cooperative)) != 0))
        glsl_error(c, position, "%s can be made only from a scalar, or from a matrix of its shape and use", type->name);
}

static void check_memory(glsl_compiler *c, const char *name, const glsl_expression *array, bool is_load)
{
    const glsl_symbol *symbol = glsl_root_symbol(array);
    if (!symbol || !(symbol->mode & (NIR_MODE_STORAGE_BLOCK | NIR_MODE_SHARED)) || !glsl_is_array(array->type) ||
        !glsl_is_numeric(array->type->element) || type_is_matrix(array->type->element))
        glsl_error(c, array->position, "%s() needs a buffer or shared array of numeric scalars or vectors", name);
    if (!is_load)
        glsl_check_writable(c, array);
    else if (glsl_access_of(array) & ACCESS_WRITEONLY)
        glsl_error(c, array->position, "%s() cannot read what is writeonly", name);
}

static glsl_expression *check_transfer(glsl_compiler *c, source_position position, const char *name,
                                       glsl_expression_kind kind, glsl_expression **arguments, uint32_t count)
{
    if (count != TRANSFER_OPERAND_COUNT || !type_is_cooperative_matrix(arguments[TRANSFER_MATRIX]->type))
        glsl_error(c, position, "%s() takes a cooperative matrix, an array, an element, a stride and a layout", name);
    if (kind == EXPRESSION_COOPERATIVE_LOAD)
        glsl_check_writable(c, arguments[TRANSFER_MATRIX]);
    check_memory(c, name, arguments[TRANSFER_ARRAY], kind == EXPRESSION_COOPERATIVE_LOAD);
    arguments[TRANSFER_FIRST] = glsl_convert(c, arguments[TRANSFER_FIRST], type_scalar(TYPE_UINT), "the element");
    arguments[TRANSFER_STRIDE] = glsl_convert(c, arguments[TRANSFER_STRIDE], type_scalar(TYPE_UINT), "the stride");
    int64_t layout = glsl_constant_integer(c, arguments[TRANSFER_LAYOUT], "the matrix's layout");
    if (layout != 0 && layout != 1)
        glsl_error(c, position,
                   "the layout must be gl_CooperativeMatrixLayoutRowMajor or gl_CooperativeMatrixLayoutColumnMajor");
    arguments[TRANSFER_LAYOUT] = glsl_fold(c, arguments[TRANSFER_LAYOUT]);

    glsl_expression *node = glsl_expression_create(c, kind, position, type_void(), arguments, count);
    node->has_effects = true;
    return node;
}

static glsl_expression *check_product(glsl_compiler *c, source_position position, glsl_expression **arguments,
                                      uint32_t count)
{
    /* The only flag, saturation, is for integers. */
    if (count == PRODUCT_OPERAND_COUNT + 1 && glsl_constant_integer(c, arguments[--count], "the operands' mask") != 0)
        glsl_error(c, position, "a product of floats takes no operand flags");
    static const cooperative_use uses[PRODUCT_OPERAND_COUNT] = {COOPERATIVE_USE_A, COOPERATIVE_USE_B,
                                                                COOPERATIVE_USE_ACCUMULATOR};
    for (uint32_t i = 0; i < PRODUCT_OPERAND_COUNT; i++) {
        if (count != PRODUCT_OPERAND_COUNT || !type_is_cooperative_matrix(arguments[i]->type) ||
            arguments[i]->type->cooperative.use != uses[i])
            glsl_error(c, position, "coopMatMulAdd() takes cooperative matrices whose uses are A, B and Accumulator");
    }
    cooperative_shape left = arguments[0]->type->cooperative;
    cooperative_shape right = arguments[1]->type->cooperative;
    cooperative_shape sum = arguments[2]->type->cooperative;
    if (left.columns != right.rows || sum.rows != left.rows || sum.columns != right.columns)
        glsl_error(c, position, "%ux%u times %ux%u cannot be added to %ux%u", left.rows, left.columns, right.rows,
                   right.columns, sum.rows, sum.columns);

    glsl_expression *node =
        glsl_expression_create(c, EXPRESSION_COOPERATIVE_PRODUCT, position, arguments[2]->type, arguments, count);
    node->is_constant = false;
    return node;
}

glsl_expression *glsl_check_cooperative_call(glsl_compiler *c, source_position position, const glsl_name *name,
                                             glsl_expression **arguments, uint32_t count)
{
    if (name->functions || name->predefined->overload_count || !glsl_has(c, FEATURE_COOPERATIVE_MATRICES))
        return NULL;
    if (glsl_name_is(name, "coopMatLoad"))
        return check_transfer(c, position, name->text, EXPRESSION_COOPERATIVE_LOAD, arguments, count);
    if (glsl_name_is(name, "coopMatStore"))
        return check_transfer(c, position, name->text, EXPRESSION_COOPERATIVE_STORE, arguments, count);
    return glsl_name_is(name, "coopMatMulAdd") ? check_product(c, position, arguments, count) : NULL;
}
