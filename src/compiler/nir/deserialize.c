/* Reads what serialize.c writes. This checks what it needs in order to build, and the validator checks the rest. */
#include "compiler/nir/nir_serialize.h"

#include "compiler/types/type_serialize.h"

typedef struct shader_reader {
    blob_reader *blob;
    type_reader types;
    nir_shader *shader;
    ARRAY_OF(nir_value *) values;
    ARRAY_OF(nir_variable *) variables;
    ARRAY_OF(nir_function *) functions;
} shader_reader;

static bool read_flag(shader_reader *r)
{
    return blob_read_below(r->blob, 2);
}

/* Each of that many things takes at least a byte. */
static void require_room(const shader_reader *r, uint64_t count)
{
    blob_require(count <= (size_t)(r->blob->end - r->blob->next));
}

static const shader_type *read_type(shader_reader *r)
{
    const shader_type *type = type_read(&r->types);
    blob_require(type);
    return type;
}

static nir_function *read_function_number(shader_reader *r)
{
    uint32_t number = blob_read_below(r->blob, r->functions.count + 1);
    return number ? r->functions.items[number - 1] : NULL;
}

static nir_variable *read_variable(shader_reader *r)
{
    nir_variable *variable = ARENA_NEW(r->shader->pool, nir_variable);
    blob_read_record(r->blob, variable, sizeof(*variable));
    list_init(&variable->link);
    variable->name = blob_read_string(r->blob);
    variable->type = read_type(r);
    variable->index = r->shader->variable_count++;
    variable->initializer = blob_read_array(r->blob, variable->type->scalar_count, sizeof(uint64_t));
    array_push(r->shader->pool, &r->variables, variable);
    return variable;
}

static void read_variables(shader_reader *r, list_link *list)
{
    for (uint32_t count = blob_read_count(r->blob); count; count--)
        list_append(list, &read_variable(r)->link);
}

static void read_values(shader_reader *r, nir_value *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        values[i].bits = blob_read_below(r->blob, 64 + 1);
        array_push(r->shader->pool, &r->values, &values[i]);
    }
}

static nir_instr *read_instr_record(shader_reader *r)
{
    nir_instr record;
    blob_read_record(r->blob, &record, sizeof(record));
    blob_require((unsigned)record.op < NIR_OP_COUNT);
    require_room(r, (uint64_t)record.source_count + record.result_count);
    nir_instr *instr = nir_instr_create(r->shader, record.op, record.source_count, record.result_count);
    record.sources = instr->sources;
    record.results = instr->results;
    memcpy(instr, &record, sizeof(record));
    return instr;
}

static nir_block *read_block(shader_reader *r, unsigned depth);

static nir_instr *read_instr(shader_reader *r, unsigned depth)
{
    nir_instr *instr = read_instr_record(r);
    for (uint32_t i = 0; i < instr->source_count; i++) {
        uint32_t distance = blob_read_below(r->blob, r->values.count);
        instr->sources[i] = r->values.items[r->values.count - 1 - distance];
    }
    read_values(r, instr->results, instr->result_count);

    if (instr->op == NIR_OP_IF) {
        instr->then_block = read_block(r, depth + 1);
        instr->else_block = read_block(r, depth + 1);
    } else if (instr->op == NIR_OP_LOOP) {
        instr->parameters = nir_values_create(r->shader, instr, instr->source_count);
        read_values(r, instr->parameters, instr->source_count);
        instr->body = read_block(r, depth + 1);
    } else if (instr->op == NIR_OP_CALL) {
        instr->callee = read_function_number(r);
        blob_require(instr->callee);
    } else if (nir_is_deref(instr)) {
        instr->deref.type = read_type(r);
        instr->deref.variable = r->variables.items[blob_read_below(r->blob, r->variables.count)];
    }
    return instr;
}

static nir_block *read_block(shader_reader *r, unsigned depth)
{
    blob_require(depth <= NIR_MAX_NESTING);
    nir_block *block = nir_block_create(r->shader);
    for (uint32_t count = blob_read_count(r->blob); count; count--)
        list_append(&block->instrs, &read_instr(r, depth)->link);
    return block;
}

static void read_declaration(shader_reader *r)
{
    arena *pool = r->shader->pool;
    nir_function *function = ARENA_NEW(pool, nir_function);
    blob_read_record(r->blob, function, sizeof(*function));
    function->name = blob_read_string(r->blob);
    blob_require(function->name);
    function->dispatches = type_read(&r->types);
    require_room(r, (uint64_t)function->subroutine_type_count + function->parameter_count);
    function->subroutine_types = ARENA_NEW_ARRAY(pool, const shader_type *, function->subroutine_type_count);
    for (uint32_t i = 0; i < function->subroutine_type_count; i++)
        function->subroutine_types[i] = read_type(r);
    function->parameters = ARENA_NEW_ARRAY(pool, nir_variable *, function->parameter_count);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        function->parameters[i] = read_flag(r) ? read_variable(r) : NULL;
    list_init(&function->locals);
    list_append(&r->shader->functions, &function->link);
    array_push(pool, &r->functions, function);
}

static nir_shader *read_shader_record(blob_reader *blob)
{
    nir_shader *shader = ARENA_NEW(blob->pool, nir_shader);
    blob_read_record(blob, shader, sizeof(*shader));
    blob_require((unsigned)shader->stage < STAGE_COUNT);
    shader->pool = blob->pool;
    shader->types = (type_table){.interned.pool = blob->pool};
    list_init(&shader->variables);
    list_init(&shader->functions);
    shader->table = blob_read_array(blob, shader->table_words, sizeof(*shader->table));
    blob_require(shader->table || !shader->table_words);
    shader->value_count = 0;
    shader->variable_count = 0;
    return shader;
}

nir_shader *nir_deserialize(blob_reader *blob)
{
    nir_shader *shader = read_shader_record(blob);
    shader_reader r = {.blob = blob, .types = {.blob = blob, .table = &shader->types}, .shader = shader};
    read_variables(&r, &shader->variables);
    for (uint32_t count = blob_read_count(blob); count; count--)
        read_declaration(&r);
    shader->entry = read_function_number(&r);
    nir_foreach_function (function, shader) {
        read_variables(&r, &function->locals);
        function->body = read_flag(&r) ? read_block(&r, 0) : NULL;
    }
    const char *fault = nir_validate(shader);
    if (fault)
        arena_fail(fault == ARENA_OUT_OF_MEMORY ? fault : BLOB_DAMAGED);
    return shader;
}
