/* Builds constants, arithmetic, derefs, textures, inputs and outputs. */
#include "compiler/nir/nir_builder.h"

#include <assert.h>

nir_builder nir_builder_at_start(nir_shader *shader, nir_function *function)
{
    return (nir_builder){.shader = shader, .function = function, .cursor = function->body->instrs.next};
}

nir_builder nir_builder_at_end(nir_shader *shader, nir_function *function)
{
    return (nir_builder){.shader = shader, .function = function, .cursor = function->body->instrs.previous};
}

nir_builder nir_builder_new_shader(arena *pool, shader_stage stage)
{
    nir_shader *shader = nir_shader_create(pool, stage);
    shader->entry = nir_function_create(shader, "main", 0);
    nir_function_define(shader, shader->entry);
    return nir_builder_at_end(shader, shader->entry);
}

void nir_insert(nir_builder *b, nir_instr *instr)
{
    instr->position = b->position;
    instr->precision = b->precision;
    instr->exact = b->exact;
    list_insert_before(b->cursor, &instr->link);
}

static nir_instr *build(nir_builder *b, nir_op op, nir_value *const *sources, unsigned source_count,
                        unsigned result_count, unsigned result_bits)
{
    nir_instr *instr = nir_instr_create(b->shader, op, source_count, result_count);
    for (unsigned i = 0; i < source_count; i++)
        instr->sources[i] = sources[i];
    for (unsigned i = 0; i < result_count; i++)
        instr->results[i].bits = result_bits;
    nir_insert(b, instr);
    return instr;
}

nir_value *nir_imm(nir_builder *b, uint64_t value, unsigned bits)
{
    nir_instr *instr = build(b, NIR_OP_CONSTANT, NULL, 0, 1, bits);
    instr->constant = value & low_bits(bits);
    return instr->results;
}

nir_value *nir_imm_float_sized(nir_builder *b, double value, unsigned bits)
{
    return nir_imm(b, nir_float_to_bits(value, bits), bits);
}

nir_value *nir_imm_float_like(nir_builder *b, double value, const nir_value *like)
{
    return nir_imm_float_sized(b, value, like->bits);
}

nir_value *nir_imm_float(nir_builder *b, float value)
{
    return nir_imm(b, float_to_bits(value), 32);
}

nir_value *nir_imm_int(nir_builder *b, int64_t value)
{
    return nir_imm(b, value, 32);
}

nir_value *nir_imm_bool(nir_builder *b, bool value)
{
    return nir_imm(b, value, 1);
}

nir_value *nir_alu(nir_builder *b, nir_op op, nir_value *const *sources, unsigned result_bits)
{
    const nir_op_info *info = &nir_op_infos[op];
    assert(info->is_alu);
    result_bits = nir_result_bits(op, sources, result_bits);

    uint64_t constants[NIR_MAX_FIXED_SOURCES] = {0};
    unsigned known = 0;
    for (; known < info->source_count && nir_is_constant(sources[known]); known++)
        constants[known] = sources[known]->instr->constant;
    if (known == info->source_count)
        return nir_imm(b, nir_fold(op, constants, sources[info->sizing_source]->bits, result_bits), result_bits);
    if (op == NIR_OP_SELECT && known)
        return sources[constants[0] ? 1 : 2];
    return build(b, op, sources, info->source_count, 1, result_bits)->results;
}

nir_value *nir_resize_float(nir_builder *b, nir_value *value, unsigned bits)
{
    return value->bits == bits ? value : nir_f2f(b, value, bits);
}

nir_value *nir_resize_uint(nir_builder *b, nir_value *value, unsigned bits)
{
    return value->bits == bits ? value : nir_u2u(b, value, bits);
}

void nir_call(nir_builder *b, nir_function *callee, nir_value *const *argument_derefs)
{
    build(b, NIR_OP_CALL, argument_derefs, callee->parameter_count, 0, 0)->callee = callee;
}

nir_value *nir_deref_variable(nir_builder *b, nir_variable *variable)
{
    nir_instr *instr = build(b, NIR_OP_DEREF_VARIABLE, NULL, 0, 1, 32);
    instr->deref.type = variable->type;
    instr->deref.variable = variable;
    return instr->results;
}

nir_value *nir_deref_element(nir_builder *b, nir_value *parent, nir_value *index)
{
    nir_instr *instr = build(b, NIR_OP_DEREF_ELEMENT, (nir_value *[]){parent, index}, 2, 1, 32);
    instr->deref.type = type_indexed(&b->shader->types, parent->instr->deref.type);
    instr->deref.variable = parent->instr->deref.variable;
    return instr->results;
}

nir_value *nir_deref_field(nir_builder *b, nir_value *parent, unsigned field)
{
    nir_instr *instr = build(b, NIR_OP_DEREF_FIELD, &parent, 1, 1, 32);
    instr->deref.type = parent->instr->deref.type->fields[field].type;
    instr->deref.variable = parent->instr->deref.variable;
    instr->deref.field = field;
    return instr->results;
}

nir_value *nir_deref_part(nir_builder *b, nir_value *parent, uint32_t part)
{
    if (type_has_fields(parent->instr->deref.type))
        return nir_deref_field(b, parent, part);
    return nir_deref_element(b, parent, nir_imm_int(b, part));
}

void nir_load_deref(nir_builder *b, nir_value *deref, nir_value **components)
{
    const shader_type *type = nir_loaded_type(deref->instr);
    assert(type->columns == 1);
    nir_instr *instr = build(b, NIR_OP_LOAD_DEREF, &deref, 1, type->rows, type_bits(type));
    for (unsigned i = 0; i < type->rows; i++)
        components[i] = &instr->results[i];
}

void nir_store_deref(nir_builder *b, nir_value *deref, nir_value *const *components)
{
    const shader_type *type = nir_loaded_type(deref->instr);
    assert(type->columns == 1);
    nir_value *sources[1 + NIR_MAX_COMPONENTS] = {deref};
    unsigned source_count = 1;
    uint32_t write_mask = 0;
    for (unsigned i = 0; i < type->rows; i++) {
        if (components[i]) {
            sources[source_count++] = components[i];
            write_mask |= BIT(i);
        }
    }
    if (write_mask)
        build(b, NIR_OP_STORE_DEREF, sources, source_count, 0, 0)->immediates[0] = write_mask;
}

nir_variable *nir_local(nir_builder *b, unsigned bits, const char *name)
{
    static const type_base by_log2_bits[] = {
        [0] = TYPE_BOOL, [3] = TYPE_UINT8, [4] = TYPE_UINT16, [5] = TYPE_UINT, [6] = TYPE_UINT64,
    };
    const shader_type *type = type_scalar(by_log2_bits[floor_log2(bits)]);
    return nir_variable_create(b->shader, b->function, NIR_MODE_LOCAL, type, name);
}

nir_value *nir_load_local(nir_builder *b, nir_variable *local)
{
    nir_value *components[NIR_MAX_COMPONENTS] = {0};
    nir_load_deref(b, nir_deref_variable(b, local), components);
    return components[0];
}

void nir_store_local(nir_builder *b, nir_variable *local, nir_value *value)
{
    nir_store_deref(b, nir_deref_variable(b, local), (nir_value *[NIR_MAX_COMPONENTS]){value});
}

static void build_tex(nir_builder *b, nir_op op, nir_tex_info info, const nir_tex_args *args, nir_value **results)
{
    nir_value *sources[ARRAY_SIZE(args->sources)];
    unsigned source_count = 0;
    info.present = 0;
    for (unsigned member = 0; member < ARRAY_SIZE(args->sources); member++) {
        if (args->sources[member]) {
            sources[source_count++] = args->sources[member];
            info.present |= BIT(member);
        }
    }
    unsigned result_count = nir_op_infos[op].has_many_results ? NIR_MAX_COMPONENTS : nir_op_infos[op].result_count;
    nir_instr *instr = build(b, op, sources, source_count, result_count, 32);
    instr->tex = info;
    for (unsigned i = 0; i < result_count; i++)
        results[i] = &instr->results[i];
}

void nir_tex(nir_builder *b, nir_tex_info info, const nir_tex_args *args, nir_value *results[4])
{
    build_tex(b, NIR_OP_TEX, info, args, results);
}

void nir_image(nir_builder *b, nir_op op, nir_tex_info info, const nir_tex_args *args, nir_value **results)
{
    build_tex(b, op, info, args, results);
}

void nir_replace_tex(nir_builder *b, nir_instr *instr, nir_tex_info info, const nir_tex_args *args)
{
    nir_value *results[NIR_MAX_COMPONENTS];
    build_tex(b, instr->op, info, args, results);
    nir_replace_instr(instr, results);
}

static nir_value *build_io_load(nir_builder *b, nir_op op, nir_value *vertex, nir_io io, unsigned bits)
{
    nir_instr *instr = build(b, op, &vertex, vertex != NULL, 1, bits);
    instr->io = io;
    return instr->results;
}

nir_value *nir_load_input(nir_builder *b, nir_io io)
{
    return build_io_load(b, NIR_OP_LOAD_INPUT, NULL, io, 32);
}

nir_value *nir_load_vertex_input(nir_builder *b, nir_value *vertex, nir_io io)
{
    return build_io_load(b, NIR_OP_LOAD_VERTEX_INPUT, vertex, io, 32);
}

nir_value *nir_load_system_value(nir_builder *b, system_value value, unsigned component)
{
    bool is_bool = value == SYSTEM_FRONT_FACING || value == SYSTEM_HELPER_INVOCATION;
    nir_io io = {.slot = value, .component = component};
    return build_io_load(b, NIR_OP_LOAD_SYSTEM_VALUE, NULL, io, is_bool ? 1 : 32);
}

void nir_store_output(nir_builder *b, nir_value *value, nir_io io)
{
    build(b, NIR_OP_STORE_OUTPUT, &value, 1, 0, 0)->io = io;
}

nir_value *nir_load_patch_input(nir_builder *b, nir_io io)
{
    return build_io_load(b, NIR_OP_LOAD_PATCH_INPUT, NULL, io, 32);
}

nir_value *nir_load_vertex_output(nir_builder *b, nir_value *vertex, nir_io io)
{
    return build_io_load(b, NIR_OP_LOAD_VERTEX_OUTPUT, vertex, io, 32);
}

void nir_store_vertex_output(nir_builder *b, nir_value *value, nir_value *vertex, nir_io io)
{
    build(b, NIR_OP_STORE_VERTEX_OUTPUT, (nir_value *[]){value, vertex}, 2, 0, 0)->io = io;
}

nir_value *nir_load_patch_output(nir_builder *b, nir_io io)
{
    return build_io_load(b, NIR_OP_LOAD_PATCH_OUTPUT, NULL, io, 32);
}

void nir_store_patch_output(nir_builder *b, nir_value *value, nir_io io)
{
    build(b, NIR_OP_STORE_PATCH_OUTPUT, &value, 1, 0, 0)->io = io;
}
