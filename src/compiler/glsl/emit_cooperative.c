/* Loads, stores and products of cooperative matrices. All else treats one as the elements that an invocation holds. */
#include "compiler/glsl/emit.h"
#include "compiler/nir/nir_library.h"

static nir_cooperative_memory emit_memory(glsl_emitter *e, const glsl_expression *transfer)
{
    nir_cooperative_memory memory = {.is_column_major = transfer->operands[TRANSFER_LAYOUT]->bits[0]};
    memory.array = glsl_emit(e, transfer->operands[TRANSFER_ARRAY]).deref;
    memory.first = glsl_emit_scalars(e, transfer->operands[TRANSFER_FIRST])[0];
    memory.stride = glsl_emit_scalars(e, transfer->operands[TRANSFER_STRIDE])[0];
    glsl_attribute_to(e, transfer);
    return memory;
}

void glsl_emit_cooperative_load(glsl_emitter *e, const glsl_expression *expression)
{
    const glsl_expression *matrix = expression->operands[TRANSFER_MATRIX];
    glsl_target target = glsl_emit_target(e, matrix);
    nir_cooperative_memory memory = emit_memory(e, expression);
    nir_value **elements = glsl_new_scalars(e, matrix->type->scalar_count);
    nir_cooperative_load(&e->b, matrix->type, &memory, elements);
    glsl_write_target(e, &target, (glsl_value){.scalars = elements});
}

void glsl_emit_cooperative_store(glsl_emitter *e, const glsl_expression *expression)
{
    const glsl_expression *matrix = expression->operands[TRANSFER_MATRIX];
    glsl_scalars elements = glsl_emit_scalars(e, matrix);
    nir_cooperative_memory memory = emit_memory(e, expression);
    nir_cooperative_store(&e->b, matrix->type, &memory, elements);
}

glsl_scalars glsl_emit_cooperative_product(glsl_emitter *e, const glsl_expression *expression)
{
    nir_library_call call = {
        .b = &e->b, .type = expression->type, .result = glsl_new_scalars(e, expression->type->scalar_count)};
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        call.argument_types[i] = expression->operands[i]->type;
        call.arguments[i] = glsl_emit_scalars(e, expression->operands[i]);
    }
    glsl_attribute_to(e, expression);
    nir_build_cooperative_multiply_add(&call);
    return call.result;
}
