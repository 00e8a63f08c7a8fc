/* Checks the rules that nir.h and the opcode tables state. It only reads, so it follows forwarding addresses itself. */
#include "compiler/nir/nir.h"

#include "util/array.h"

typedef struct validator {
    const nir_shader *shader;
    arena pool;
    const nir_instr *instr;
    /* By index: the value while it is visible, and whether it was ever defined. */
    const nir_value **visible;
    bool *defined;
    ARRAY_OF(uint32_t) scope;
    const nir_variable **variables;
} validator;

/* What the jumps of a block may leave. */
typedef struct surroundings {
    const nir_instr *branch;
    const nir_instr *loop;
    unsigned depth;
} surroundings;

static void require(bool condition, const char *fault)
{
    if (!condition)
        arena_fail(fault);
}

static void define_values(validator *v, const nir_instr *instr, const nir_value *values, uint32_t count)
{
    for (const nir_value *value = values; value < values + count; value++) {
        require(value->instr == instr, "a value does not point to its instruction");
        require(value->index < v->shader->value_count && !v->defined[value->index], "a value's index is not unique");
        require(value->bits == 1 || (value->bits >= 8 && value->bits <= 64 && is_power_of_two(value->bits)),
                "a value has an impossible size");
        v->defined[value->index] = true;
        v->visible[value->index] = value;
        array_push(&v->pool, &v->scope, value->index);
    }
}

static bool must_be_deref(const nir_instr *instr, uint32_t source)
{
    if (nir_has_tex_info(instr))
        return source == 0 && (instr->tex.present & 1);
    switch (instr->op) {
    case NIR_OP_CALL:
    case NIR_OP_COPY_DEREF:
        return true;
    case NIR_OP_DEREF_ATOMIC:
    case NIR_OP_LOAD_COUNTER:
    case NIR_OP_DEREF_ARRAY_LENGTH:
    case NIR_OP_DEREF_ELEMENT:
    case NIR_OP_DEREF_FIELD:
    case NIR_OP_LOAD_DEREF:
    case NIR_OP_STORE_DEREF:
        return source == 0;
    default:
        return false;
    }
}

static void validate_operands(validator *v, const nir_instr *instr)
{
    const nir_op_info *info = &nir_op_infos[instr->op];
    require(instr->source_count == info->source_count ||
                (info->has_more_sources && instr->source_count > info->source_count),
            "the number of sources is wrong");
    require(info->has_many_results || instr->result_count == info->result_count, "the number of results is wrong");

    for (uint32_t i = 0; i < instr->source_count; i++) {
        require(instr->sources[i], "a source is missing");
        const nir_value *source = nir_resolve(instr->sources[i]);
        require(source->index < v->shader->value_count && v->visible[source->index] == source,
                "a source is not visible here");
        require(source->bits == instr->sources[i]->bits, "a value was replaced by one of another size");
        require(nir_is_deref(source->instr) == must_be_deref(instr, i), "a deref and a value are confused");
    }
    for (uint32_t i = 0; i < info->source_count; i++) {
        unsigned bits = info->sources[i].bits ? info->sources[i].bits : instr->sources[info->sizing_source]->bits;
        require(instr->sources[i]->bits == bits, "a source has the wrong size");
        require(info->sources[i].kind != NIR_OPERAND_FLOAT || bits >= 16, "a float has fewer than 16 bits");
    }
    if (info->result_count) {
        unsigned bits = instr->results->bits;
        require(bits == nir_result_bits(instr->op, instr->sources, bits), "the result has the wrong size");
        require(info->result.kind != NIR_OPERAND_FLOAT || bits >= 16, "a float has fewer than 16 bits");
    }
}

static void validate_carried(const nir_instr *jump, const nir_value *targets, uint32_t count)
{
    require(jump->source_count == count, "it carries the wrong number of values");
    for (uint32_t i = 0; i < count; i++)
        require(jump->sources[i]->bits == targets[i].bits, "it carries a value of the wrong size");
}

static void validate_jump(const nir_instr *jump, surroundings around)
{
    if (jump->op == NIR_OP_RETURN)
        return;
    const nir_instr *target = jump->op == NIR_OP_YIELD ? around.branch : around.loop;
    require(target, "there is nothing for it to leave");
    if (jump->op == NIR_OP_CONTINUE)
        validate_carried(jump, target->parameters, target->source_count);
    else
        validate_carried(jump, target->results, target->result_count);
}

static const nir_instr *source_deref(const nir_instr *instr, uint32_t source)
{
    return nir_resolve(instr->sources[source])->instr;
}

static void validate_deref(const validator *v, const nir_instr *deref)
{
    const nir_variable *variable = deref->deref.variable;
    require(variable && variable->index < v->shader->variable_count && v->variables[variable->index] == variable,
            "its variable is not declared here");
    if (deref->op == NIR_OP_DEREF_VARIABLE)
        return;
    const nir_instr *parent = source_deref(deref, 0);
    const shader_type *type = parent->deref.type;
    require(parent->deref.variable == variable, "its variable is not its parent's");
    if (deref->op == NIR_OP_DEREF_FIELD)
        require(type_has_fields(type) && deref->deref.field < type->length, "there is no such field");
    else
        require(type->base == TYPE_ARRAY || type->rows > 1, "its parent cannot be indexed");
}

static void validate_access(const nir_instr *instr)
{
    require(instr->source_count, "it has no deref");
    const shader_type *type = nir_loaded_type(source_deref(instr, 0));
    require(type->columns == 1, "it reaches neither a scalar nor a vector");
    if (instr->op == NIR_OP_LOAD_DEREF) {
        require(instr->result_count == type->rows, "the number of results is wrong");
        for (uint32_t i = 0; i < instr->result_count; i++)
            require(instr->results[i].bits == type_bits(type), "a result has the wrong size");
        return;
    }
    uint32_t mask = instr->immediates[0];
    require(mask < BIT(type->rows) && instr->source_count == 1u + __builtin_popcount(mask), "its write mask is wrong");
    for (uint32_t i = 1; i < instr->source_count; i++)
        require(instr->sources[i]->bits == type_bits(type), "a source has the wrong size");
}

static void validate_tex(const nir_instr *instr)
{
    require(instr->tex.present < BIT(ARRAY_SIZE(((nir_tex_args *)0)->sources)) &&
                instr->source_count == (uint32_t)__builtin_popcount(instr->tex.present) &&
                (!nir_op_infos[instr->op].has_many_results || instr->result_count == NIR_MAX_COMPONENTS),
            "its operands do not match its description");
    nir_tex_args args = nir_tex_sources(instr);
    require(instr->op != NIR_OP_IMAGE_ATOMIC || args.data[0], "it has no operand");
    if (args.sampler) {
        type_base base = nir_resolve(args.sampler)->instr->deref.type->base;
        require(base == (nir_is_image(instr) ? TYPE_IMAGE : TYPE_SAMPLER), "its deref has the wrong type");
    }
}

static void validate_memory_access(const nir_instr *instr)
{
    const shader_type *type = source_deref(instr, 0)->deref.type;
    if (instr->op == NIR_OP_DEREF_ARRAY_LENGTH)
        require(type->base == TYPE_ARRAY, "its deref is not an array");
    else
        require(type->base == TYPE_ATOMIC_COUNTER ||
                    (instr->op == NIR_OP_DEREF_ATOMIC && type_is_scalar(type) && type_bits(type) == 32),
                "its deref has the wrong type");
}

static void validate_details(const validator *v, const nir_instr *instr)
{
    if (nir_has_tex_info(instr))
        validate_tex(instr);
    if (nir_op_infos[instr->op].reaches_varying) {
        require(instr->io.slot < SHADER_MAX_SLOTS && instr->io.component < NIR_MAX_COMPONENTS, "there is no such slot");
    }
    switch (instr->op) {
    case NIR_OP_CONSTANT:
        require(instr->constant <= low_bits(instr->results->bits), "it has bits beyond its size");
        break;
    case NIR_OP_DEREF_VARIABLE:
    case NIR_OP_DEREF_ELEMENT:
    case NIR_OP_DEREF_FIELD:
        validate_deref(v, instr);
        break;
    case NIR_OP_LOAD_DEREF:
    case NIR_OP_STORE_DEREF:
        validate_access(instr);
        break;
    case NIR_OP_COPY_DEREF:
        require(source_deref(instr, 0)->deref.type->scalar_count == source_deref(instr, 1)->deref.type->scalar_count,
                "it copies between different types");
        break;
    case NIR_OP_CALL:
        require(!instr->callee->body || instr->source_count == instr->callee->parameter_count,
                "the number of arguments is wrong");
        break;
    case NIR_OP_LOOP:
        validate_carried(instr, instr->parameters, instr->source_count);
        break;
    case NIR_OP_DEREF_ATOMIC:
    case NIR_OP_LOAD_COUNTER:
    case NIR_OP_DEREF_ARRAY_LENGTH:
        validate_memory_access(instr);
        break;
    case NIR_OP_SUBGROUP_REDUCE:
        require(instr->immediates[0] < NIR_OP_COUNT && nir_op_infos[instr->immediates[0]].is_alu &&
                    nir_op_infos[instr->immediates[0]].source_count == 2 && instr->results->bits > 1,
                "it cannot combine such values");
        break;
    case NIR_OP_LOAD_SCRATCH:
    case NIR_OP_STORE_SCRATCH:
        require(instr->immediates[1] &&
                    (uint64_t)instr->immediates[0] + instr->immediates[1] <= v->shader->scratch_words,
                "it reaches beyond the shader's scratch");
        break;
    case NIR_OP_LOAD_TABLE:
        require(instr->immediates[1] && (uint64_t)instr->immediates[0] + instr->immediates[1] <= v->shader->table_words,
                "it reaches beyond the shader's table");
        break;
    default:
        break;
    }
}

static void validate_block(validator *v, const nir_block *block, surroundings around)
{
    require(around.depth <= NIR_MAX_NESTING, "blocks are nested too deeply");
    require(!list_is_empty(&block->instrs), "a block is empty");
    uint32_t outer_scope = v->scope.count;
    if (around.loop && around.loop->body == block)
        define_values(v, around.loop, around.loop->parameters, around.loop->source_count);

    nir_foreach_instr (instr, block) {
        v->instr = instr;
        bool is_jump = nir_op_infos[instr->op].is_jump;
        require(instr->link.next->previous == &instr->link, "its links are broken");
        require(is_jump == (instr == nir_block_jump(block)), "a block must end in its only jump");
        validate_operands(v, instr);
        validate_details(v, instr);
        if (is_jump) {
            validate_jump(instr, around);
        } else if (instr->op == NIR_OP_IF) {
            surroundings inner = {.branch = instr, .loop = around.loop, .depth = around.depth + 1};
            validate_block(v, instr->then_block, inner);
            validate_block(v, instr->else_block, inner);
        } else if (instr->op == NIR_OP_LOOP) {
            validate_block(v, instr->body, (surroundings){.loop = instr, .depth = around.depth + 1});
        }
        v->instr = instr;
        define_values(v, instr, instr->results, instr->result_count);
    }
    while (v->scope.count > outer_scope)
        v->visible[v->scope.items[--v->scope.count]] = NULL;
}

static void declare(validator *v, const nir_variable *variable, bool is_visible)
{
    require(variable && variable->index < v->shader->variable_count, "a variable's index is out of range");
    require(!is_visible || !v->variables[variable->index], "a variable's index is not unique");
    v->variables[variable->index] = is_visible ? variable : NULL;
}

static void declare_own_variables(validator *v, const nir_function *function, bool is_visible)
{
    for (uint32_t i = 0; i < function->parameter_count; i++)
        declare(v, function->parameters[i], is_visible);
    nir_foreach_variable (local, &function->locals)
        declare(v, local, is_visible);
}

static void validate_shader(void *data)
{
    validator *v = data;
    v->visible = ARENA_NEW_ARRAY(&v->pool, const nir_value *, v->shader->value_count);
    v->defined = ARENA_NEW_ARRAY(&v->pool, bool, v->shader->value_count);
    v->variables = ARENA_NEW_ARRAY(&v->pool, const nir_variable *, v->shader->variable_count);
    nir_foreach_variable (variable, &v->shader->variables)
        declare(v, variable, true);
    nir_foreach_function (function, v->shader) {
        if (!function->body)
            continue;
        v->instr = NULL;
        declare_own_variables(v, function, true);
        validate_block(v, function->body, (surroundings){0});
        declare_own_variables(v, function, false);
    }
}

const char *nir_validate(const nir_shader *shader)
{
    validator v = {.shader = shader};
    const char *fault = arena_guard(validate_shader, &v);
    arena_release(&v.pool);
    if (!fault || !v.instr)
        return fault;
    return arena_printf(shader->pool, "%s: %s", nir_op_infos[v.instr->op].name, fault);
}
