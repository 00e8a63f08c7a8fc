/* Reads and writes variables and their parts. */
#include "compiler/glsl/emit.h"

/* Bounds the memory that one compile takes. */
#define MAX_VALUES 2000000

nir_value **glsl_new_scalars(glsl_emitter *e, uint32_t count)
{
    if ((uint64_t)e->b.shader->value_count + count > MAX_VALUES)
        glsl_error(e->compiler, e->b.position, "the shader is too large: it computes over %d values", MAX_VALUES);
    return ARENA_NEW_ARRAY(e->compiler->pool, nir_value *, count);
}

/* These three return how many scalars they handled. */
static uint32_t load_parts(nir_builder *b, nir_value *deref, nir_value **scalars)
{
    const shader_type *type = deref->instr->deref.type;
    if (type->columns == 1 || type_is_handle(type)) {
        nir_load_deref(b, deref, scalars);
        return type->scalar_count;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < type_part_count(type); i++)
        count += load_parts(b, nir_deref_part(b, deref, i), scalars + count);
    return count;
}

static uint32_t store_parts(nir_builder *b, nir_value *deref, glsl_scalars scalars)
{
    const shader_type *type = deref->instr->deref.type;
    if (type->columns == 1 || type_is_handle(type)) {
        nir_store_deref(b, deref, scalars);
        return type->scalar_count;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < type_part_count(type); i++)
        count += store_parts(b, nir_deref_part(b, deref, i), scalars + count);
    return count;
}

static uint32_t build_constants(nir_builder *b, const shader_type *type, const uint64_t *bits, nir_value **scalars)
{
    if (glsl_is_basic(type)) {
        for (uint32_t i = 0; i < type->scalar_count; i++)
            scalars[i] = nir_imm(b, bits[i], type_bits(type));
        return type->scalar_count;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < type->length; i++)
        count +=
            build_constants(b, type->element ? type->element : type->fields[i].type, bits + count, scalars + count);
    return count;
}

/* Only here is it known that a value is read, and not merely named. */
static void check_readable(glsl_emitter *e, const nir_value *deref)
{
    if (LIKELY(deref->instr->deref.variable->mode != NIR_MODE_STORAGE_BLOCK))
        return;
    for (const nir_instr *step = deref->instr; step->op != NIR_OP_DEREF_VARIABLE; step = step->sources[0]->instr) {
        if (step->op != NIR_OP_DEREF_FIELD)
            continue;
        const type_field *field = &step->sources[0]->instr->deref.type->fields[step->deref.field];
        if (field->access & ACCESS_WRITEONLY)
            glsl_error(e->compiler, e->b.position, "`%s' is writeonly, and cannot be read", field->name);
    }
}

glsl_scalars glsl_load(glsl_emitter *e, glsl_value value, const shader_type *type)
{
    if (!value.bits && !value.deref)
        return value.scalars;
    nir_value **scalars = glsl_new_scalars(e, type->scalar_count);
    if (value.bits) {
        build_constants(&e->b, type, value.bits, scalars);
    } else {
        check_readable(e, value.deref);
        load_parts(&e->b, value.deref, scalars);
    }
    return scalars;
}

void glsl_store(glsl_emitter *e, nir_value *deref, glsl_value value)
{
    const shader_type *type = deref->instr->deref.type;
    if (value.deref && type_kind_of(type) == TYPE_KIND_AGGREGATE) {
        check_readable(e, value.deref);
        nir_copy_deref(&e->b, deref, value.deref);
    } else {
        store_parts(&e->b, deref, glsl_load(e, value, type));
    }
}

nir_value *glsl_temporary(glsl_emitter *e, const shader_type *type, shader_precision precision)
{
    nir_variable *variable = nir_variable_create(e->b.shader, e->b.function, NIR_MODE_LOCAL, type, "temporary");
    variable->precision = precision;
    return nir_deref_variable(&e->b, variable);
}

nir_value *glsl_place_of(glsl_emitter *e, glsl_value value, const glsl_expression *expression)
{
    if (value.deref)
        return value.deref;
    nir_value *place = glsl_temporary(e, expression->type, expression->precision);
    glsl_store(e, place, value);
    return place;
}

static glsl_value read_variable(glsl_emitter *e, const glsl_expression *expression, bool needs_place)
{
    glsl_symbol *symbol = expression->symbol;
    if (symbol->variable)
        symbol->variable->is_read = true;
    if (symbol->constant && !(needs_place && symbol->variable))
        return (glsl_value){.bits = symbol->constant};
    if (symbol->scalars)
        return (glsl_value){.scalars = symbol->scalars};
    if (!symbol->variable)
        glsl_error(e->compiler, expression->position, "only the members of %s can be used", symbol->name->text);
    e->b.position = expression->position;
    return (glsl_value){.deref = nir_deref_variable(&e->b, symbol->variable)};
}

static glsl_value constant_part(glsl_emitter *e, glsl_value whole, uint32_t index, uint32_t scalars_before)
{
    if (whole.deref)
        return (glsl_value){.deref = nir_deref_part(&e->b, whole.deref, index)};
    if (whole.bits)
        return (glsl_value){.bits = whole.bits + scalars_before};
    return (glsl_value){.scalars = whole.scalars + scalars_before};
}

/* Picks one of `count` runs of `size` scalars. An index out of range gives the first. */
static glsl_scalars select_part(glsl_emitter *e, glsl_scalars whole, unsigned count, unsigned size, nir_value *index)
{
    nir_value **part = glsl_new_scalars(e, size);
    memcpy(part, whole, size * sizeof(nir_value *));
    for (unsigned i = 1; i < count; i++) {
        nir_value *is_chosen = nir_ieq(&e->b, index, nir_imm_int(&e->b, i));
        for (unsigned j = 0; j < size; j++)
            part[j] = nir_select(&e->b, is_chosen, whole[i * size + j], part[j]);
    }
    return part;
}

static glsl_value emit_part(glsl_emitter *e, const glsl_expression *expression, bool needs_place);

static glsl_value emit_index(glsl_emitter *e, const glsl_expression *expression, bool needs_place)
{
    const glsl_expression *base = expression->operands[0];
    const glsl_expression *index = expression->operands[1];
    uint32_t size = expression->type->scalar_count;
    if (index->kind == EXPRESSION_CONSTANT)
        return constant_part(e, emit_part(e, base, needs_place), index->bits[0], index->bits[0] * size);

    glsl_value whole = emit_part(e, base, needs_place || glsl_is_array(base->type));
    nir_value *chosen = glsl_emit_scalars(e, index)[0];
    glsl_attribute_to(e, index);
    if (type_is_vector(base->type) || (type_is_matrix(base->type) && !whole.deref)) {
        glsl_scalars scalars = glsl_load(e, whole, base->type);
        e->b.precision = PRECISION_NONE;
        return (glsl_value){.scalars = select_part(e, scalars, type_index_count(base->type), size, chosen)};
    }
    return (glsl_value){.deref = nir_deref_element(&e->b, glsl_place_of(e, whole, base), chosen)};
}

static glsl_scalars swizzle(glsl_emitter *e, glsl_scalars vector, const uint8_t *components, unsigned count)
{
    if (count == 1)
        return vector + components[0];
    nir_value **result = glsl_new_scalars(e, count);
    for (unsigned i = 0; i < count; i++)
        result[i] = vector[components[i]];
    return result;
}

/* `needs_place` says that a variable index follows, so a constant's variable serves better than its bits. */
static glsl_value emit_part(glsl_emitter *e, const glsl_expression *expression, bool needs_place)
{
    const glsl_expression *base = expression->operand_count ? expression->operands[0] : expression;
    switch (expression->kind) {
    case EXPRESSION_VARIABLE:
        return read_variable(e, expression, needs_place);
    case EXPRESSION_INDEX:
        return emit_index(e, expression, needs_place);
    case EXPRESSION_FIELD: {
        glsl_value whole = emit_part(e, base, needs_place);
        uint32_t before = whole.deref ? 0 : type_scalars_before_field(base->type, expression->field);
        return constant_part(e, whole, expression->field, before);
    }
    case EXPRESSION_SWIZZLE:
        return (glsl_value){.scalars =
                                swizzle(e, glsl_emit_scalars(e, base), expression->swizzle, expression->type->rows)};
    default:
        return glsl_emit(e, expression);
    }
}

glsl_value glsl_emit_access(glsl_emitter *e, const glsl_expression *expression)
{
    return emit_part(e, expression, false);
}

static void narrow_target(glsl_target *target, const uint8_t *components, unsigned count)
{
    /* A component that an index has picked is a scalar, and the only swizzle of it that can be written is itself. */
    if (target->index)
        return;
    uint8_t narrowed[NIR_MAX_COMPONENTS] = {0};
    for (unsigned i = 0; i < count; i++)
        narrowed[i] = target->component_count ? target->components[components[i]] : components[i];
    memcpy(target->components, narrowed, sizeof(narrowed));
    target->component_count = count;
}

glsl_target glsl_emit_target(glsl_emitter *e, const glsl_expression *expression)
{
    if (expression->kind == EXPRESSION_VARIABLE) {
        e->b.position = expression->position;
        return (glsl_target){.deref = nir_deref_variable(&e->b, expression->symbol->variable)};
    }

    const glsl_expression *base = expression->operands[0];
    glsl_target target = glsl_emit_target(e, base);
    if (expression->kind == EXPRESSION_FIELD) {
        target.deref = nir_deref_field(&e->b, target.deref, expression->field);
    } else if (expression->kind == EXPRESSION_SWIZZLE) {
        narrow_target(&target, expression->swizzle, expression->type->rows);
    } else if (type_is_vector(base->type)) {
        narrow_target(&target, (const uint8_t[]){0, 1, 2, 3}, base->type->rows);
        target.index = glsl_emit_scalars(e, expression->operands[1])[0];
    } else {
        target.deref = nir_deref_element(&e->b, target.deref, glsl_emit_scalars(e, expression->operands[1])[0]);
    }
    return target;
}

glsl_value glsl_read_target(glsl_emitter *e, const glsl_target *target)
{
    glsl_value value = {.deref = target->deref};
    target->deref->instr->deref.variable->is_read = true;
    if (!target->component_count)
        return value;
    glsl_scalars vector = glsl_load(e, value, target->deref->instr->deref.type);
    glsl_scalars scalars = swizzle(e, vector, target->components, target->component_count);
    if (target->index) {
        e->b.precision = PRECISION_NONE;
        scalars = select_part(e, scalars, target->component_count, 1, target->index);
    }
    return (glsl_value){.scalars = scalars};
}

nir_value *glsl_emit_scalar_place(glsl_emitter *e, const glsl_expression *expression)
{
    nir_builder *b = &e->b;
    glsl_target target = glsl_emit_target(e, expression);
    target.deref->instr->deref.variable->is_read = true;
    if (type_is_scalar(target.deref->instr->deref.type))
        return target.deref;
    nir_value *components[NIR_MAX_COMPONENTS] = {0};
    for (unsigned i = 0; i < target.component_count; i++)
        components[i] = nir_imm_int(b, target.components[i]);
    b->precision = PRECISION_NONE;
    nir_value *chosen =
        target.index ? select_part(e, components, target.component_count, 1, target.index)[0] : components[0];
    return nir_deref_element(b, target.deref, chosen);
}

glsl_scalars glsl_emit_length(glsl_emitter *e, const glsl_expression *expression)
{
    nir_value *array = glsl_emit(e, expression->operands[0]).deref;
    uint32_t length = array->instr->deref.type->length;
    nir_value **result = glsl_new_scalars(e, 1);
    glsl_attribute_to(e, expression);
    result[0] = length ? nir_imm_int(&e->b, length) : nir_deref_array_length(&e->b, array);
    return result;
}

static bool is_seen_by_other_invocations(const glsl_emitter *e, const nir_value *deref)
{
    nir_variable_mode mode = deref->instr->deref.variable->mode;
    return (mode & (NIR_MODE_STORAGE_BLOCK | NIR_MODE_SHARED)) ||
           (mode == NIR_MODE_OUTPUT && e->compiler->stage == STAGE_TESS_CONTROL);
}

/* Other invocations may be writing the other components, so these must not be written back. */
static void write_chosen_component_alone(glsl_emitter *e, const glsl_target *target, nir_value *value)
{
    nir_builder *b = &e->b;
    for (unsigned i = 0; i < target->component_count; i++) {
        nir_value *written[NIR_MAX_COMPONENTS] = {0};
        written[target->components[i]] = value;
        nir_instr *branch = nir_push_if(b, nir_ieq(b, target->index, nir_imm_int(b, i)));
        nir_store_deref(b, target->deref, written);
        nir_pop_if(b, branch);
    }
}

static void write_chosen_component(glsl_emitter *e, const glsl_target *target, nir_value *value)
{
    nir_builder *b = &e->b;
    b->precision = PRECISION_NONE;
    if (is_seen_by_other_invocations(e, target->deref)) {
        write_chosen_component_alone(e, target, value);
        return;
    }
    nir_value *old[NIR_MAX_COMPONENTS] = {0};
    nir_value *written[NIR_MAX_COMPONENTS] = {0};
    nir_load_deref(b, target->deref, old);
    for (unsigned i = 0; i < target->component_count; i++) {
        unsigned component = target->components[i];
        written[component] = nir_select(b, nir_ieq(b, target->index, nir_imm_int(b, i)), value, old[component]);
    }
    nir_store_deref(b, target->deref, written);
}

void glsl_write_target(glsl_emitter *e, const glsl_target *target, glsl_value value)
{
    if (!target->component_count) {
        glsl_store(e, target->deref, value);
        return;
    }
    type_base base = target->deref->instr->deref.type->base;
    glsl_scalars given = glsl_load(e, value, type_vector(base, target->index ? 1 : target->component_count));
    if (target->index) {
        write_chosen_component(e, target, given[0]);
        return;
    }
    nir_value *written[NIR_MAX_COMPONENTS] = {0};
    for (unsigned i = 0; i < target->component_count; i++)
        written[target->components[i]] = given[i];
    nir_store_deref(&e->b, target->deref, written);
}
