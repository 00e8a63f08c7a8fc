/* Variables and their parts: elements, members and swizzles (GLSL 4.60, 5.5 to 5.7). */
#include "compiler/glsl/builtin_variables.h"
#include "compiler/glsl/check.h"

void glsl_fail_unknown_name(glsl_compiler *c, source_position position, const glsl_name *name, const char *expected)
{
    const glsl_keyword *keyword = &name->predefined->keyword;
    if (keyword->token && keyword->token != TOKEN_INVALID && !name->symbol)
        glsl_fail_condition(c, position, arena_printf(c->pool, "`%s'", name->text),
                            &glsl_conditions[keyword->condition]);
    if (name->symbol || name->functions || name->predefined->overload_count)
        glsl_error(c, position, "`%s' is not %s", name->text, expected);
    glsl_error(c, position, "`%s' is not declared", name->text);
}

static glsl_expression *variable_node(glsl_compiler *c, source_position position, glsl_symbol *symbol)
{
    glsl_expression *node = glsl_expression_create(c, EXPRESSION_VARIABLE, position, symbol->type, NULL, 0);
    node->symbol = symbol;
    node->precision = symbol->precision;
    node->is_constant = symbol->constant;
    symbol->is_used = true;
    return node;
}

static glsl_expression *field_node(glsl_compiler *c, source_position position, glsl_expression *base, uint32_t index)
{
    const type_field *field = &base->type->fields[index];
    glsl_expression *node = glsl_expression_create(c, EXPRESSION_FIELD, position, field->type, &base, 1);
    node->field = index;
    node->precision = field->precision;
    return node;
}

glsl_expression *glsl_check_variable(glsl_compiler *c, source_position position, glsl_name *name)
{
    glsl_symbol *symbol = glsl_find_symbol(c, name, position);
    if (!symbol || glsl_names_type(symbol))
        glsl_fail_unknown_name(c, position, name, "a variable");
    if (symbol->kind != SYMBOL_MEMBER)
        return variable_node(c, position, symbol);
    symbol->is_used = true;
    return field_node(c, position, variable_node(c, position, symbol->block), symbol->field);
}

static bool is_part(const glsl_expression *node)
{
    return node->kind == EXPRESSION_INDEX || node->kind == EXPRESSION_FIELD || node->kind == EXPRESSION_SWIZZLE;
}

glsl_symbol *glsl_root_symbol(const glsl_expression *node)
{
    while (is_part(node))
        node = node->operands[0];
    return node->kind == EXPRESSION_VARIABLE ? node->symbol : NULL;
}

unsigned glsl_access_of(const glsl_expression *node)
{
    unsigned access = 0;
    for (; is_part(node); node = node->operands[0]) {
        if (node->kind == EXPRESSION_FIELD)
            access |= node->operands[0]->type->fields[node->field].access;
    }
    return node->kind == EXPRESSION_VARIABLE ? access | node->symbol->access : access;
}

static bool is_unsized_buffer_member(const glsl_expression *node)
{
    const glsl_symbol *block = glsl_root_symbol(node);
    return glsl_is_unsized(node->type) && block && block->mode == NIR_MODE_STORAGE_BLOCK;
}

/* The last member of a storage block, whose buffer decides its size. */
static bool is_runtime_array(const glsl_expression *node)
{
    return is_unsized_buffer_member(node) && node->field + 1 == node->operands[0]->type->length;
}

static uint32_t *member_length(glsl_compiler *c, glsl_symbol *block, const glsl_expression *member)
{
    if (!block->member_lengths)
        block->member_lengths = ARENA_NEW_ARRAY(c->pool, uint32_t, member->operands[0]->type->length);
    return &block->member_lengths[member->field];
}

/* An array without a size grows to hold its highest constant index (GLSL 4.60, 4.1.9). */
static void grow_unsized_array(glsl_compiler *c, source_position position, const glsl_expression *base, int64_t index)
{
    glsl_symbol *symbol = glsl_root_symbol(base);
    uint32_t limit = GLSL_MAX_SCALARS / MAX(base->type->element->scalar_count, 1);
    if (symbol && symbol->length_limit && !(symbol->is_per_vertex && base->kind == EXPRESSION_VARIABLE))
        limit = symbol->length_limit;
    if (!symbol || index >= limit)
        glsl_error(c, position, "the index %lld is too high: the array can have at most %u elements", (long long)index,
                   limit);

    if (base->kind == EXPRESSION_VARIABLE) {
        symbol->highest_index = MAX(symbol->highest_index, (int32_t)index);
    } else if (base->kind == EXPRESSION_FIELD) {
        uint32_t *length = member_length(c, symbol, base);
        *length = MAX(*length, (uint32_t)index + 1);
    } else {
        symbol->inner_length = MAX(symbol->inner_length, (uint32_t)index + 1);
    }
}

static void check_constant_index(glsl_compiler *c, source_position position, const glsl_expression *base, int64_t index)
{
    if (index < 0 || (!glsl_is_unsized(base->type) && index >= type_index_count(base->type)))
        glsl_error(c, position, "the index %lld is outside %s", (long long)index, base->type->name);
    if (glsl_is_unsized(base->type) && !is_runtime_array(base))
        grow_unsized_array(c, position, base, index);
}

static void check_variable_index(glsl_compiler *c, source_position position, const glsl_expression *base)
{
    glsl_symbol *symbol = glsl_root_symbol(base);
    /* Another shader of the stage may say how many vertices the patch has. */
    bool is_patch = base->kind == EXPRESSION_VARIABLE && symbol->is_per_vertex && symbol->mode == NIR_MODE_OUTPUT;
    if (glsl_is_unsized(base->type) && !is_unsized_buffer_member(base) && !is_patch)
        glsl_error(c, position, "an array without a size can have only constant indices");
    if (is_unsized_buffer_member(base))
        *member_length(c, symbol, base) = GLSL_UNBOUNDED_LENGTH;
    if (!symbol || base->type->base != TYPE_ARRAY)
        return;
    symbol->has_variable_index = true;

    /* Earlier versions allow this for samplers, and loops over them are common. */
    const shader_type *element = type_without_arrays(base->type);
    if ((element->base == TYPE_SAMPLER && glsl_version_reaches(c, 130, 300)) ||
        (element->base == TYPE_BLOCK && symbol->mode == NIR_MODE_UNIFORM_BLOCK))
        glsl_require(c, position, FEATURE_VARIABLE_OPAQUE_INDEX);
    if (element->base == TYPE_IMAGE || (element->base == TYPE_BLOCK && symbol->mode == NIR_MODE_STORAGE_BLOCK))
        glsl_require(c, position, FEATURE_VARIABLE_MEMORY_INDEX);
    if (symbol->mode == NIR_MODE_OUTPUT && !symbol->is_builtin && c->stage == STAGE_FRAGMENT &&
        glsl_version_reaches(c, 0, 300))
        glsl_error(c, position, "an array of fragment outputs can have only constant indices");
}

static glsl_expression *swizzle_node(glsl_compiler *c, source_position position, glsl_expression *base,
                                     const uint8_t *components, unsigned count)
{
    glsl_expression *node =
        glsl_expression_create(c, EXPRESSION_SWIZZLE, position, type_vector(base->type->base, count), &base, 1);
    memcpy(node->swizzle, components, count);
    return node;
}

glsl_expression *glsl_check_index(glsl_compiler *c, source_position position, glsl_expression *base,
                                  glsl_expression *index)
{
    if (base->type->base != TYPE_ARRAY && base->type->rows < 2)
        glsl_error(c, position, "%s cannot be indexed", base->type->name);
    index = glsl_promote(c, index);
    if (!glsl_is_index(index->type))
        glsl_error(c, index->position, "an index must be an integer, and not %s", index->type->name);

    if (index->is_constant) {
        index = glsl_fold(c, index);
        /* How many elements an invocation holds differs between devices, so no index is an error. */
        if (type_is_cooperative_matrix(base->type))
            index = glsl_scalar_constant(c, index->position, TYPE_INT, index->bits[0] % base->type->length);
        check_constant_index(c, position, base, glsl_constant_integer(c, index, "an index"));
        if (type_is_vector(base->type)) {
            glsl_expression *component = swizzle_node(c, position, base, &(uint8_t){(uint8_t)index->bits[0]}, 1);
            component->swizzle_is_index = true;
            return component;
        }
    } else {
        check_variable_index(c, position, base);
    }
    glsl_expression *node =
        glsl_expression_create(c, EXPRESSION_INDEX, position, type_indexed(&c->shader->types, base->type),
                               (glsl_expression *[]){base, index}, 2);
    node->precision = base->precision;
    return node;
}

static glsl_expression *check_swizzle(glsl_compiler *c, source_position position, glsl_expression *base,
                                      const glsl_name *name)
{
    /* One more than each letter's place in "xyzwrgbastpq". */
    static const uint8_t places[128] = {['x'] = 1, ['y'] = 2, ['z'] = 3, ['w'] = 4,  ['r'] = 5,  ['g'] = 6,
                                        ['b'] = 7, ['a'] = 8, ['s'] = 9, ['t'] = 10, ['p'] = 11, ['q'] = 12};
    if (type_is_scalar(base->type))
        glsl_require(c, position, FEATURE_SCALAR_SWIZZLES);

    uint8_t components[NIR_MAX_COMPONENTS];
    unsigned set = (places[(uint8_t)name->text[0]] - 1u) / NIR_MAX_COMPONENTS;
    for (uint32_t i = 0; i < name->length; i++) {
        unsigned place = places[(uint8_t)name->text[i]];
        if (!place || i == NIR_MAX_COMPONENTS || (place - 1) / NIR_MAX_COMPONENTS != set)
            glsl_error(c, position, "`%s' is not a swizzle: take up to four of xyzw, of rgba or of stpq", name->text);
        components[i] = (place - 1) % NIR_MAX_COMPONENTS;
        if (components[i] >= base->type->rows)
            glsl_error(c, position, "%s has no component `%c'", base->type->name, name->text[i]);
    }
    return swizzle_node(c, position, base, components, name->length);
}

/* gl_in[i].member is member[i], of a variable of its own. So is gl_out[i].member. */
static glsl_expression *check_vertex_member(glsl_compiler *c, source_position position, glsl_expression *vertex,
                                            glsl_name *name)
{
    glsl_symbol *member = glsl_find_vertex_member(c, vertex->operands[0]->symbol->mode, name, position);
    return glsl_check_index(c, position, variable_node(c, position, member), vertex->operands[1]);
}

glsl_expression *glsl_check_field(glsl_compiler *c, source_position position, glsl_expression *base, glsl_name *name)
{
    const shader_type *type = base->type;
    if (type->columns == 1)
        return check_swizzle(c, position, base, name);
    if (base->kind == EXPRESSION_INDEX && base->operands[0]->kind == EXPRESSION_VARIABLE && type->base == TYPE_BLOCK &&
        base->operands[0]->symbol->is_builtin)
        return check_vertex_member(c, position, base, name);
    for (uint32_t i = 0; type_has_fields(type) && i < type->length; i++) {
        if (glsl_name_is(name, type->fields[i].name))
            return field_node(c, position, base, i);
    }
    glsl_error(c, position, "%s has no member `%s'", type->name, name->text);
}

static glsl_expression *late_length_node(glsl_compiler *c, source_position position, glsl_expression *array)
{
    bool is_per_vertex = array->kind == EXPRESSION_VARIABLE && array->symbol->is_per_vertex;
    if (is_per_vertex || !glsl_root_symbol(array) || !glsl_has(c, FEATURE_LATE_LENGTH))
        glsl_error(c, position, "this array has no size yet, so it has no length");
    glsl_expression *node = glsl_expression_create(c, EXPRESSION_LENGTH, position, type_scalar(TYPE_INT), &array, 1);
    node->is_constant = false;
    node->precision = c->is_es ? PRECISION_HIGH : PRECISION_NONE;
    return node;
}

glsl_expression *glsl_check_length(glsl_compiler *c, source_position position, glsl_expression *operand)
{
    const shader_type *type = operand->type;
    if (type->base != TYPE_ARRAY && type->rows < 2)
        glsl_error(c, position, "%s has no length", type->name);
    glsl_require(c, position, type->base == TYPE_ARRAY ? FEATURE_ARRAY_VALUES : FEATURE_VECTOR_LENGTH);
    if (glsl_is_unsized(type))
        return late_length_node(c, position, operand);
    glsl_expression *length = glsl_scalar_constant(c, position, TYPE_INT, type_index_count(type));
    return operand->has_effects ? glsl_check_binary(c, position, ',', operand, length) : length;
}

static void check_swizzle_is_writable(glsl_compiler *c, const glsl_expression *node)
{
    unsigned seen = 0;
    for (unsigned i = 0; i < node->type->rows; i++) {
        if (seen & BIT(node->swizzle[i]))
            glsl_error(c, node->position, "a swizzle that repeats a component cannot be assigned to");
        seen |= BIT(node->swizzle[i]);
    }
}

/* GLSL 4.60, 4.3.6: an invocation of a control shader writes only its own vertex. */
static void check_writes_own_vertex(glsl_compiler *c, const glsl_expression *target)
{
    const glsl_expression *index = NULL;
    for (const glsl_expression *node = target; is_part(node); node = node->operands[0])
        index = node->kind == EXPRESSION_INDEX ? node->operands[1] : NULL;
    if (!index || index->kind != EXPRESSION_VARIABLE || !glsl_name_is(index->symbol->name, "gl_InvocationID"))
        glsl_error(c, target->position, "a per-vertex output can be written only at the index gl_InvocationID");
}

void glsl_check_writable(glsl_compiler *c, const glsl_expression *target)
{
    glsl_symbol *symbol = glsl_root_symbol(target);
    if (!symbol)
        glsl_error(c, target->position, "only a variable, or a part of one, can be assigned to");
    for (const glsl_expression *node = target; is_part(node); node = node->operands[0]) {
        if (node->kind == EXPRESSION_SWIZZLE)
            check_swizzle_is_writable(c, node);
    }

    const char *nature = NULL;
    if (symbol->is_const)
        nature = "const";
    else if (symbol->mode & (NIR_MODE_UNIFORM | NIR_MODE_UNIFORM_BLOCK))
        nature = "a uniform";
    else if (symbol->mode & (NIR_MODE_INPUT | NIR_MODE_SYSTEM_VALUE))
        nature = "an input";
    else if (symbol->mode == NIR_MODE_STORAGE_BLOCK && (glsl_access_of(target) & ACCESS_READONLY))
        nature = "readonly";
    if (nature)
        glsl_error(c, target->position, "`%s' is %s, and cannot be assigned to",
                   symbol->name ? symbol->name->text : symbol->type->name, nature);
    if (symbol->is_per_vertex)
        check_writes_own_vertex(c, target);
    symbol->is_assigned = true;
}
