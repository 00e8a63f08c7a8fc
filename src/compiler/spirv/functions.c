/*
 * Functions and calls (3.49.9). A NIR call passes places, so a value goes through a local, as does the result.
 * Functions are emitted one after another, as they are found to be called. The linker refuses recursion.
 */
#include "compiler/spirv/reader.h"

static spirv_block *index_label(spirv_reader *r)
{
    spirv_block *block = ARENA_NEW(r->pool, spirv_block);
    block->id = spirv_read_word(r);
    block->offset = r->instruction.end;
    spirv_define(r, block->id, SPIRV_ID_BLOCK)->block = block;
    return block;
}

static void index_merge(spirv_reader *r, spirv_block *block)
{
    spirv_require(r, block && !block->merge_id, "it is in no block, or in one that has another");
    block->merge_id = spirv_read_word(r);
    if (r->instruction.op == SpvOpLoopMerge) {
        block->continue_id = spirv_read_word(r);
        spirv_entry(r, block->continue_id);
    }
    spirv_entry(r, block->merge_id);
}

/* Finds the function's blocks, and leaves the cursor at its end. */
static void index_function(spirv_reader *r)
{
    spirv_function *function = ARENA_NEW(r->pool, spirv_function);
    function->id = r->instruction.result_id;
    function->offset = r->instruction.end;
    spirv_read_word(r);
    function->type = spirv_read_type(r);
    spirv_require(r, function->type->op == SpvOpTypeFunction && function->type->element == r->instruction.result_type,
                  "the function's type is wrong");
    spirv_define(r, function->id, SPIRV_ID_FUNCTION)->function = function;

    r->function = function;
    spirv_block *block = NULL;
    for (SpvOp op; (op = spirv_seek(r, r->instruction.end)) != SpvOpFunctionEnd;) {
        if (op == SpvOpLabel)
            block = index_label(r);
        else if (op == SpvOpLoopMerge || op == SpvOpSelectionMerge)
            index_merge(r, block);
        if (!function->first_block)
            function->first_block = block;
    }
    r->function = NULL;
}

static bool has_result(const spirv_function *function)
{
    return function->type->element->op != SpvOpTypeVoid;
}

static nir_variable *create_parameter(spirv_reader *r, const spirv_type *type, const char *name)
{
    SpvStorageClass storage = spirv_is_data(type) ? SpvStorageClassFunction : SpvStorageClassUniformConstant;
    const shader_type *stored = type->op == SpvOpTypePointer ? spirv_stored_type(r, type->element, type->storage)
                                                             : spirv_stored_type(r, type, storage);
    return nir_variable_create(r->shader, NULL, NIR_MODE_PARAMETER, stored, name);
}

/* Names must be unique, and the module's need not be. */
static const char *function_name(spirv_reader *r, const spirv_function *function)
{
    const char *name = spirv_entry(r, function->id)->name;
    return function->id == r->entry_id ? "main()" : arena_printf(r->pool, "%s%%%u", name ? name : "", function->id);
}

static const spirv_function *declare_function(spirv_reader *r, uint32_t id)
{
    spirv_function *function = spirv_lookup(r, id, SPIRV_ID_FUNCTION)->function;
    if (function->emitted)
        return function;
    if (!function->first_block)
        spirv_fail(r, "function %%%u has no body", id);
    const spirv_type *type = function->type;
    function->emitted =
        nir_function_create(r->shader, function_name(r, function), type->member_count + has_result(function));
    nir_variable **parameter = function->emitted->parameters;
    if (has_result(function)) {
        spirv_require(r, spirv_is_data(type->element), "a function cannot return this type");
        *parameter++ = create_parameter(r, type->element, "result");
    }
    for (uint32_t i = 0; i < type->member_count; i++)
        *parameter++ = create_parameter(r, type->members[i], "parameter");
    array_push(r->pool, &r->functions, function);
    return function;
}

static nir_value *pass_pointer(spirv_reader *r, const spirv_type *type)
{
    const spirv_place *place = spirv_read_pointer(r);
    SpvStorageClass storage = place->variable->storage;
    spirv_require(r, storage == type->storage, "an argument has the wrong storage class");
    nir_value *deref = spirv_deref_to_read(r, place);
    if (spirv_is_writable(storage))
        spirv_deref_to_write(r, place);
    return deref;
}

static nir_value *pass_argument(spirv_reader *r, const spirv_type *type)
{
    if (type->op == SpvOpTypePointer)
        return pass_pointer(r, type);
    if (spirv_has_opaque(type))
        return spirv_deref_to_read(r, spirv_lookup(r, spirv_read_word(r), SPIRV_ID_OPAQUE)->place);
    spirv_value value = spirv_read_value(r);
    nir_value *copy = nir_deref_variable(&r->b, spirv_temporary(r, value.type, "argument"));
    spirv_store_scalars(r, &r->b, copy, value.scalars);
    return copy;
}

static void read_call(spirv_reader *r)
{
    const spirv_function *callee = declare_function(r, spirv_read_word(r));
    const spirv_type *type = callee->type;
    spirv_require(r, spirv_operands_left(r) == type->member_count, "the number of arguments is wrong");
    spirv_spend(r, type->member_count);
    nir_value **places = ARENA_NEW_ARRAY(r->pool, nir_value *, callee->emitted->parameter_count);
    if (has_result(callee))
        places[0] = nir_deref_variable(&r->b, spirv_temporary(r, type->element, "result"));
    for (uint32_t i = 0; i < type->member_count; i++) {
        uint32_t place = i + has_result(callee);
        places[place] = pass_argument(r, type->members[i]);
        if (places[place]->instr->deref.type != callee->emitted->parameters[place]->type)
            spirv_fail(r, "argument %u has the wrong type", i + 1);
    }
    nir_call(&r->b, callee->emitted, places);
    if (!has_result(callee))
        return;
    nir_value **result = spirv_new_scalars(r, type->element);
    spirv_load_scalars(r, &r->b, places[0], result);
    spirv_define_result(r, result, type->element->bare->scalar_count);
}

static void receive_parameter(spirv_reader *r, const spirv_type *type, nir_variable *parameter)
{
    r->instruction.result_type = spirv_read_type(r);
    r->instruction.result_id = spirv_read_word(r);
    bool is_pointer = type->op == SpvOpTypePointer;
    spirv_variable *variable = ARENA_NEW(r->pool, spirv_variable);
    *variable = (spirv_variable){
        .id = r->instruction.result_id,
        .storage = is_pointer ? type->storage : SpvStorageClassUniformConstant,
        .type = is_pointer ? type->element : type,
        .emitted = parameter,
    };
    if (is_pointer)
        spirv_define_pointer(r, spirv_whole_variable(r, variable));
    else
        spirv_define_loaded(r, spirv_whole_variable(r, variable));
}

static void receive_parameters(spirv_reader *r)
{
    const spirv_function *function = r->function;
    nir_variable **parameters = function->emitted->parameters + has_result(function);
    uint32_t count = 0;
    for (uint32_t offset = function->offset; spirv_seek(r, offset) != SpvOpLabel; offset = r->instruction.end) {
        if (r->instruction.op != SpvOpFunctionParameter)
            continue;
        spirv_require(r, count < function->type->member_count, "the function's type has fewer parameters");
        receive_parameter(r, function->type->members[count], parameters[count]);
        count++;
    }
    spirv_require(r, count == function->type->member_count, "the function's type has more parameters");
}

static void emit_function(spirv_reader *r, const spirv_function *function)
{
    nir_function_define(r->shader, function->emitted);
    r->function = function;
    r->b = nir_builder_at_end(r->shader, function->emitted);
    r->locals.count = 0;
    if (function->id == r->entry_id)
        spirv_declare_interface(r);
    receive_parameters(r);
    spirv_emit_body(r);
    nir_end_function(&r->b);
    spirv_find_constant_locals(r);
}

void spirv_emit_functions(spirv_reader *r)
{
    r->instruction = r->interface;
    r->shader->entry = declare_function(r, r->entry_id)->emitted;
    spirv_require(r, r->shader->entry->parameter_count == 0, "an entry point takes and returns nothing");
    for (uint32_t i = 0; i < r->functions.count; i++)
        emit_function(r, r->functions.items[i]);
}

const spirv_opcode spirv_function_opcodes[] = {
    SPIRV_ROW(Function, index_function, SPIRV_DECLARES),
    SPIRV_ROW(FunctionCall, read_call, SPIRV_COMPUTES),
    /* These have their own places, and rows only for their names. */
    SPIRV_ROW(FunctionParameter, spirv_ignore, 0),
    SPIRV_ROW(Label, spirv_ignore, 0),
    SPIRV_ROW(FunctionEnd, spirv_ignore, 0),
    {0},
};
