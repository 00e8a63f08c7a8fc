/* Scalar arithmetic. Its sources may be anywhere, since the scratch register can make up for what x86 lacks. */
#include "drivers/cpu/jit/x86/select.h"

void x86_load_scalar(x86_generator *g, unsigned reg, location from)
{
    if (from.kind == LOCATION_CONSTANT)
        x86_move_immediate(&g->as, reg, (uint64_t)(int32_t)from.number);
    else if (from.kind != LOCATION_REGISTER || from.number != reg)
        x86_legacy(&g->as, X86_MOV | X86_64, reg, operand_at(g, from));
}

static bool is_wide(const placed_instr *placed)
{
    return placed->instr->size == sizeof(uint64_t);
}

static x86_opcode sized(const placed_instr *placed, x86_opcode opcode)
{
    return is_wide(placed) ? opcode | X86_64 : opcode;
}

static bool is_in(location where, unsigned reg)
{
    return where.kind == LOCATION_REGISTER && where.number == reg;
}

static unsigned in_some_register(x86_generator *g, location where)
{
    if (where.kind == LOCATION_REGISTER)
        return where.number;
    x86_load_scalar(g, SCRATCH, where);
    return SCRATCH;
}

static x86_operand in_register_or_memory(x86_generator *g, location where)
{
    return where.kind == LOCATION_CONSTANT ? x86_reg(in_some_register(g, where)) : operand_at(g, where);
}

static void apply(x86_generator *g, x86_opcode opcode, unsigned reg, location operand)
{
    if (operand.kind != LOCATION_CONSTANT)
        x86_legacy(&g->as, opcode, reg, operand_at(g, operand));
    else if ((opcode & ~X86_64) == X86_IMUL)
        x86_multiply_immediate(&g->as, opcode & X86_64, reg, x86_reg(reg), (int32_t)operand.number);
    else
        x86_arithmetic_immediate(&g->as, opcode, x86_reg(reg), (int32_t)operand.number);
}

static void emit_arithmetic(x86_generator *g, const placed_instr *placed, const x86_form *form)
{
    unsigned result = result_register(placed, 0);
    bool swaps = is_in(placed->sources[1], result) && (lir_ops[placed->instr->op].flags & LIR_COMMUTES);
    location left = placed->sources[swaps];
    location right = placed->sources[!swaps];

    unsigned work = is_in(right, result) ? SCRATCH : result;
    x86_load_scalar(g, work, left);
    apply(g, sized(placed, form->opcode), work, right);
    x86_load_scalar(g, result, (location){LOCATION_REGISTER, false, work});
}

static void emit_add(x86_generator *g, const placed_instr *placed, const x86_form *form)
{
    location left = placed->sources[0];
    location right = placed->sources[1];
    if (left.kind != LOCATION_REGISTER || right.kind == LOCATION_SLOT) {
        emit_arithmetic(g, placed, form);
        return;
    }
    x86_operand sum = right.kind == LOCATION_CONSTANT ? x86_memory(left.number, X86_NO_REGISTER, (int32_t)right.number)
                                                      : x86_memory(left.number, right.number, 0);
    x86_legacy(&g->as, sized(placed, X86_LEA), result_register(placed, 0), sum);
}

static void emit_shift(x86_generator *g, const placed_instr *placed, const x86_form *form)
{
    unsigned result = result_register(placed, 0);
    location count = placed->sources[1];
    if (count.kind == LOCATION_CONSTANT) {
        x86_load_scalar(g, result, placed->sources[0]);
        x86_scalar_shift(&g->as, form->detail, is_wide(placed), result, (uint8_t)count.number);
    } else {
        unsigned count_register = in_some_register(g, count);
        x86_vex(&g->as, sized(placed, form->opcode), result, count_register, x86_reg(source_register(placed, 0)));
    }
}

x86_condition x86_compare(x86_generator *g, const placed_instr *placed)
{
    static const x86_condition conditions[] = {
        [LIR_EQUAL] = X86_EQUAL,       [LIR_NOT_EQUAL] = X86_NOT_EQUAL, [LIR_LESS] = X86_LESS,
        [LIR_NOT_LESS] = X86_NOT_LESS, [LIR_BELOW] = X86_BELOW,         [LIR_NOT_BELOW] = X86_NOT_BELOW,
    };
    unsigned left = in_some_register(g, placed->sources[0]);
    location right = placed->sources[1];
    if (right.kind == LOCATION_CONSTANT && right.number == 0)
        x86_legacy(&g->as, sized(placed, X86_TEST), left, x86_reg(left));
    else
        apply(g, sized(placed, X86_CMP), left, right);
    return conditions[placed->instr->condition];
}

static void emit_select(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    unsigned result = result_register(placed, 0);
    x86_condition condition = x86_compare(g, placed);
    bool swaps = is_in(placed->sources[2], result);
    location taken = placed->sources[swaps ? 3 : 2];
    x86_load_scalar(g, result, placed->sources[swaps ? 2 : 3]);
    /* x86 also negates a condition by its lowest bit. */
    x86_legacy(&g->as, (X86_CMOVO + (condition ^ swaps)) | X86_64, result, in_register_or_memory(g, taken));
}

static void emit_extend(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    x86_legacy(&g->as, X86_MOVSXD, result_register(placed, 0), in_register_or_memory(g, placed->sources[0]));
}

static void emit_pair(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    const lir_ref *words = lir_sources(g->function, placed->instr);
    uint64_t low = (uint32_t)lir_at(g->function, words[0])->immediate;
    uint64_t high = (uint32_t)lir_at(g->function, words[1])->immediate;
    x86_move_immediate(&g->as, result_register(placed, 0), high << 32 | low);
}

static void emit_return(x86_generator *g, UNUSED const placed_instr *placed, UNUSED const x86_form *form)
{
    x86_jump(&g->as, g->exit_label);
}

/* The allocator has emptied all registers but those of the arguments. Four pushes keep the stack aligned. */
static void emit_call(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    const uint8_t *arguments = g->target.argument_registers;
    for (int i = 0; i < LIR_ARGUMENT_COUNT; i++)
        x86_push(&g->as, arguments[i]);
    x86_load_scalar(g, SCRATCH, placed->sources[0]);
    x86_load_scalar(g, RDI, placed->sources[1]);
    x86_arithmetic_immediate(&g->as, X86_ADD | X86_64, x86_reg(WORKSPACE), placed->instr->immediate);
    x86_vzeroupper(&g->as);
    x86_call(&g->as, SCRATCH);
    for (int i = LIR_ARGUMENT_COUNT - 1; i >= 0; i--)
        x86_pop(&g->as, arguments[i]);
}

static void set_resume_point(x86_generator *g, uint32_t number)
{
    x86_move_immediate(&g->as, SCRATCH, number);
    x86_legacy(&g->as, X86_MOV_STORE, SCRATCH, resume_point_operand());
}

/* As for a call, all values are in the workspace by now. The next run brings the arguments again. */
static void emit_suspend(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    set_resume_point(g, placed->instr->immediate);
    x86_jump(&g->as, g->exit_label);
    x86_bind(&g->as, g->resume_labels[placed->instr->immediate]);
    set_resume_point(g, 0);
}

#define ANYWHERE                                                                                                       \
    {                                                                                                                  \
        .foldable = UINT8_MAX, .folds_all = true                                                                       \
    }

const x86_form x86_scalar_forms[LIR_OP_COUNT] = {
    [LIR_BRANCH] = {.rules = ANYWHERE},
    [LIR_RETURN] = {.emit = emit_return},
    [LIR_CALL] = {.emit = emit_call, .rules = ANYWHERE},
    [LIR_SUSPEND] = {.emit = emit_suspend},
    [LIR_FRAME] = {emit_add, ANYWHERE, .opcode = X86_ADD},
    [LIR_S_ADD] = {emit_add, ANYWHERE, .opcode = X86_ADD},
    [LIR_S_SUB] = {emit_arithmetic, ANYWHERE, .opcode = X86_SUB},
    [LIR_S_MUL] = {emit_arithmetic, ANYWHERE, .opcode = X86_IMUL},
    [LIR_S_AND] = {emit_arithmetic, ANYWHERE, .opcode = X86_AND},
    [LIR_S_OR] = {emit_arithmetic, ANYWHERE, .opcode = X86_OR},
    [LIR_S_XOR] = {emit_arithmetic, ANYWHERE, .opcode = X86_XOR},
    [LIR_S_SHL] = {emit_shift, {.foldable = BIT(1)}, X86_SHLX, X86_SCALAR_SHL},
    [LIR_S_SHR] = {emit_shift, {.foldable = BIT(1)}, X86_SHRX, X86_SCALAR_SHR},
    [LIR_S_SAR] = {emit_shift, {.foldable = BIT(1)}, X86_SARX, X86_SCALAR_SAR},
    [LIR_S_SELECT] = {.emit = emit_select, .rules = ANYWHERE},
    [LIR_S_EXTEND] = {.emit = emit_extend, .rules = ANYWHERE},
    [LIR_S_PAIR] = {.emit = emit_pair, .rules = ANYWHERE},
};
