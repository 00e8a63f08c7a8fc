/*
 * Writes a shader in the order that deserialize.c reads it. Each struct is kept whole but for its pointers, which
 * follow it. So only a new pointer needs a line in these two files. Values and variables are numbered as they appear.
 */
#include "compiler/nir/nir_serialize.h"

#include "compiler/types/type_serialize.h"

typedef struct shader_writer {
    blob_writer *blob;
    type_writer types;
    /* By index. */
    uint32_t *value_numbers;
    uint32_t *variable_numbers;
    uint32_t value_count;
    uint32_t variable_count;
    const nir_shader *shader;
} shader_writer;

static uint32_t list_length(const list_link *list)
{
    uint32_t length = 0;
    for (const list_link *link = list->next; link != list; link = link->next)
        length++;
    return length;
}

/* From 1, or 0 for NULL. */
static uint32_t function_number(const nir_shader *shader, const nir_function *wanted)
{
    uint32_t number = 0;
    nir_foreach_function (function, shader) {
        number++;
        if (function == wanted)
            return number;
    }
    return 0;
}

static void write_variable(shader_writer *w, const nir_variable *variable)
{
    nir_variable record;
    memcpy(&record, variable, sizeof(record));
    record.link = (list_link){0};
    record.name = NULL;
    record.type = NULL;
    record.index = 0;
    record.initializer = NULL;
    blob_write_record(w->blob, &record, sizeof(record));
    blob_write_string(w->blob, variable->name);
    type_write(&w->types, variable->type);
    blob_write_array(w->blob, variable->initializer, variable->type->scalar_count, sizeof(uint64_t));
    w->variable_numbers[variable->index] = w->variable_count++;
}

static void write_variables(shader_writer *w, const list_link *list)
{
    blob_write_uint(w->blob, list_length(list));
    nir_foreach_variable (variable, list)
        write_variable(w, variable);
}

static void write_values(shader_writer *w, const nir_value *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        blob_write_uint(w->blob, values[i].bits);
        w->value_numbers[values[i].index] = w->value_count++;
    }
}

static void write_instr_record(shader_writer *w, const nir_instr *instr)
{
    nir_instr record;
    memcpy(&record, instr, sizeof(record));
    record.link = (list_link){0};
    record.mark = 0;
    record.sources = NULL;
    record.results = NULL;
    /* The pointers of all these lie where a deref has its two. */
    if (instr->op == NIR_OP_IF || instr->op == NIR_OP_LOOP || instr->op == NIR_OP_CALL || nir_is_deref(instr)) {
        record.deref.type = NULL;
        record.deref.variable = NULL;
    }
    blob_write_record(w->blob, &record, sizeof(record));
}

static void write_block(shader_writer *w, const nir_block *block);

static void write_instr(shader_writer *w, const nir_instr *instr)
{
    write_instr_record(w, instr);
    /* How far back each source is. That is mostly little. */
    for (uint32_t i = 0; i < instr->source_count; i++)
        blob_write_uint(w->blob, w->value_count - 1 - w->value_numbers[nir_resolve(instr->sources[i])->index]);
    write_values(w, instr->results, instr->result_count);

    if (instr->op == NIR_OP_IF) {
        write_block(w, instr->then_block);
        write_block(w, instr->else_block);
    } else if (instr->op == NIR_OP_LOOP) {
        write_values(w, instr->parameters, instr->source_count);
        write_block(w, instr->body);
    } else if (instr->op == NIR_OP_CALL) {
        blob_write_uint(w->blob, function_number(w->shader, instr->callee));
    } else if (nir_is_deref(instr)) {
        type_write(&w->types, instr->deref.type);
        blob_write_uint(w->blob, w->variable_numbers[instr->deref.variable->index]);
    }
}

static void write_block(shader_writer *w, const nir_block *block)
{
    blob_write_uint(w->blob, list_length(&block->instrs));
    nir_foreach_instr (instr, block)
        write_instr(w, instr);
}

static void write_declaration(shader_writer *w, const nir_function *function)
{
    nir_function record;
    memcpy(&record, function, sizeof(record));
    record.link = (list_link){0};
    record.locals = (list_link){0};
    record.name = NULL;
    record.parameters = NULL;
    record.body = NULL;
    record.subroutine_types = NULL;
    record.dispatches = NULL;
    blob_write_record(w->blob, &record, sizeof(record));
    blob_write_string(w->blob, function->name);
    type_write(&w->types, function->dispatches);
    for (uint32_t i = 0; i < function->subroutine_type_count; i++)
        type_write(&w->types, function->subroutine_types[i]);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        blob_write_uint(w->blob, function->parameters[i] != NULL);
        if (function->parameters[i])
            write_variable(w, function->parameters[i]);
    }
}

static void write_shader_record(blob_writer *blob, const nir_shader *shader)
{
    nir_shader record;
    memcpy(&record, shader, sizeof(record));
    record.pool = NULL;
    record.types = (type_table){0};
    record.variables = (list_link){0};
    record.functions = (list_link){0};
    record.entry = NULL;
    record.table = NULL;
    record.value_count = 0;
    record.variable_count = 0;
    blob_write_record(blob, &record, sizeof(record));
    blob_write_array(blob, shader->table, shader->table_words, sizeof(*shader->table));
}

void nir_serialize(blob_writer *blob, const nir_shader *shader)
{
    shader_writer w = {
        .blob = blob,
        .types.blob = blob,
        .value_numbers = ARENA_NEW_ARRAY(blob->bytes.pool, uint32_t, shader->value_count),
        .variable_numbers = ARENA_NEW_ARRAY(blob->bytes.pool, uint32_t, shader->variable_count),
        .shader = shader,
    };
    write_shader_record(blob, shader);
    write_variables(&w, &shader->variables);
    blob_write_uint(blob, list_length(&shader->functions));
    nir_foreach_function (function, shader)
        write_declaration(&w, function);
    blob_write_uint(blob, function_number(shader, shader->entry));
    nir_foreach_function (function, shader) {
        write_variables(&w, &function->locals);
        blob_write_uint(blob, function->body != NULL);
        if (function->body)
            write_block(&w, function->body);
    }
}
