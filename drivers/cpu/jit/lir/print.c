/* LIR as text, for EKA_DEBUG=lir. Vectors are v12 and scalars s12, after the instruction that makes them. */
#include "drivers/cpu/jit/lir/lir.h"

static const char *const condition_names[] = {
    [LIR_EQUAL] = "eq",    [LIR_NOT_EQUAL] = "ne", [LIR_LESS] = "lt",
    [LIR_NOT_LESS] = "ge", [LIR_BELOW] = "ult",    [LIR_NOT_BELOW] = "uge",
};

static void print_value(const lir_function *function, lir_ref ref, text_buffer *text)
{
    const lir_instr *instr = lir_at(function, ref);
    if (ref == LIR_NONE)
        text_printf(text, "_");
    else if (instr->op == LIR_CONSTANT)
        text_printf(text, "%#x", (uint32_t)instr->immediate);
    else
        text_printf(text, "%c%u", instr->is_vector ? 'v' : 's', ref);
}

static void print_results(const lir_function *function, lir_ref ref, text_buffer *text)
{
    for (unsigned i = 0; i < lir_at(function, ref)->result_count; i++) {
        text_printf(text, i ? ", " : "");
        print_value(function, ref + i, text);
    }
}

static void print_operation(const lir_instr *instr, text_buffer *text)
{
    for (const char *letter = lir_ops[instr->op].name; *letter; letter++)
        text_printf(text, "%c", *letter >= 'A' && *letter <= 'Z' ? *letter - 'A' + 'a' : *letter);
    if (instr->op == LIR_BRANCH || instr->op == LIR_S_SELECT)
        text_printf(text, ".%s", condition_names[instr->condition]);
    if (instr->size)
        text_printf(text, ".%u", instr->size);
}

static void print_instr(const lir_function *function, lir_ref ref, text_buffer *text)
{
    const lir_instr *instr = lir_at(function, ref);
    if (lir_is_label(instr)) {
        text_printf(text, "%s L%u(", instr->op == LIR_LOOP ? "loop" : "label", ref);
        print_results(function, ref, text);
        text_printf(text, "):\n");
        return;
    }

    text_printf(text, "    ");
    print_results(function, ref, text);
    text_printf(text, instr->result_count ? " = " : "");
    print_operation(instr, text);
    for (unsigned i = 0; i < instr->source_count; i++) {
        text_printf(text, i ? ", " : " ");
        print_value(function, lir_sources(function, instr)[i], text);
    }
    if (lir_is_edge(instr))
        text_printf(text, " -> L%d%s", instr->immediate, instr->is_unlikely ? " unlikely" : "");
    else if (instr->immediate)
        text_printf(text, " [%d]", instr->immediate);
    text_printf(text, "\n");
}

void lir_print(const lir_function *function, text_buffer *text)
{
    for (lir_ref ref = 1; ref < function->instrs.count; ref++) {
        if (!lir_is_inert(lir_at(function, ref)))
            print_instr(function, ref, text);
    }
}
