#include "drivers/cpu/jit/lir/lir.h"

const lir_op_info lir_ops[LIR_OP_COUNT] = {
#define LIR_INFO(name, sources, result, flags) {#name, sources, sizeof(sources) - 1, result, flags},
    LIR_OPS(LIR_INFO)
#undef LIR_INFO
};

void lir_init(lir_function *function, arena *pool, uint32_t expected_instrs)
{
    *function = (lir_function){.pool = pool};
    function->instrs.items = ARENA_NEW_ARRAY(pool, lir_instr, expected_instrs);
    function->instrs.capacity = expected_instrs;
    function->sources.items = ARENA_NEW_ARRAY(pool, lir_ref, 2 * expected_instrs);
    function->sources.capacity = 2 * expected_instrs;
    array_push(pool, &function->instrs, (lir_instr){.op = LIR_NOP});
}

lir_ref lir_append(lir_function *function, lir_instr instr, const lir_ref *sources)
{
    lir_ref ref = function->instrs.count;
    instr.first_source = function->sources.count;
    for (unsigned i = 0; i < instr.source_count; i++)
        array_push(function->pool, &function->sources, sources[i]);
    array_push(function->pool, &function->instrs, instr);
    for (unsigned i = 1; i < instr.result_count; i++)
        array_push(function->pool, &function->instrs,
                   (lir_instr){.op = LIR_RESULT, .is_vector = instr.is_vector, .immediate = (int32_t)i});
    return ref;
}

void lir_connect(lir_function *function, lir_ref edge, lir_ref label, const lir_ref *arguments)
{
    lir_instr *instr = lir_at(function, edge);
    uint32_t first_source = function->sources.count;
    for (unsigned i = 0; i < instr->source_count; i++) {
        lir_ref operand = lir_sources(function, instr)[i];
        array_push(function->pool, &function->sources, operand);
    }

    unsigned argument_count = lir_at(function, label)->result_count;
    for (unsigned i = 0; i < argument_count; i++)
        array_push(function->pool, &function->sources, arguments[i]);
    instr->first_source = first_source;
    instr->source_count += argument_count;
    instr->immediate = (int32_t)label;
}
