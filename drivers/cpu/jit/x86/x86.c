/*
 * The frame of a kernel, and the allocator's hooks.
 *
 * The workspace holds what the LIR names, then the staging vectors, then the slots. The stack holds only saved
 * registers.
 */
#include "drivers/cpu/jit/x86/x86.h"

#include "drivers/cpu/jit/jit.h"
#include "drivers/cpu/jit/x86/select.h"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

#define HARDWARE_REGISTERS 16
#define LOOP_ALIGNMENT 32
#define TYPICAL_BYTES_PER_INSTR 9

static const uint8_t callee_saved[] = {RBX, RBP, R12, R13, R14, R15};

bool x86_is_supported(void)
{
#if defined(__x86_64__)
    unsigned eax, ebx, ecx, edx;
    /* Not every compiler's built-in knows F16C. It does check that the system saves the vector registers. */
    bool has_f16c = __get_cpuid(1, &eax, &ebx, &ecx, &edx) && (ecx & bit_F16C);
    return has_f16c && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi2");
#else
    return false;
#endif
}

/*
 * AVX512-FP16 marks the Xeons from Sapphire Rapids on. Intel's earlier cores may have microcode that slows gathers, and
 * its small cores, like AMD's, never had fast ones.
 */
bool x86_has_fast_gathers(void)
{
#if defined(__x86_64__)
    const unsigned extended_features = 7;
    const unsigned avx512_fp16 = BIT(23);
    unsigned eax, ebx, ecx, edx;
    return __builtin_cpu_is("intel") && __get_cpuid_count(extended_features, 0, &eax, &ebx, &ecx, &edx) &&
           (edx & avx512_fp16);
#else
    return false;
#endif
}

static x86_generator *generator_of(jit_target *target)
{
    return CONTAINER_OF(target, x86_generator, target);
}

static const x86_form *find_form(lir_op op)
{
    if (x86_vector_forms[op].emit)
        return &x86_vector_forms[op];
    return x86_memory_forms[op].emit ? &x86_memory_forms[op] : &x86_scalar_forms[op];
}

static operand_rules find_rules(const lir_instr *instr)
{
    operand_rules rules = find_form(instr->op)->rules;
    bool stores_whole_lanes = (instr->op == LIR_STORE_LANES || instr->op == LIR_STORE_QUADS) && instr->size == 4;
    if (stores_whole_lanes || (instr->op == LIR_EXTRACT && instr->immediate < LIR_LANES / 2))
        rules.temporaries = 0;
    return rules;
}

static void emit(jit_target *target, const placed_instr *placed)
{
    const x86_form *form = find_form(placed->instr->op);
    form->emit(generator_of(target), placed, form);
}

static void move_scalar(x86_generator *g, location to, location from)
{
    if (to.kind == LOCATION_REGISTER) {
        x86_load_scalar(g, to.number, from);
        return;
    }
    unsigned reg = from.kind == LOCATION_REGISTER ? from.number : SCRATCH;
    x86_load_scalar(g, reg, from);
    x86_legacy(&g->as, X86_MOV_STORE | X86_64, reg, operand_at(g, to));
}

static void move(jit_target *target, location to, location from)
{
    x86_generator *g = generator_of(target);
    unsigned reg = hardware_register(to.number);
    if (!to.is_vector)
        move_scalar(g, to, from);
    else if (to.kind == LOCATION_SLOT)
        x86_vex(&g->as, X86_VMOVUPS_STORE, hardware_register(from.number), 0, operand_at(g, to));
    else if (from.kind == LOCATION_CONSTANT && from.number == 0)
        x86_vex(&g->as, X86_VXORPS, reg, reg, x86_reg(reg));
    else
        x86_vex(&g->as, X86_VMOVUPS, reg, 0, operand_at(g, from));
}

static uint32_t new_label(jit_target *target)
{
    return x86_new_label(&generator_of(target)->as);
}

static void bind(jit_target *target, uint32_t label, bool is_loop)
{
    x86_assembler *as = &generator_of(target)->as;
    if (is_loop)
        x86_align(as, LOOP_ALIGNMENT);
    x86_bind(as, label);
}

static void jump(jit_target *target, uint32_t label, bool polls)
{
    x86_generator *g = generator_of(target);
    if (polls) {
        x86_operand cancel = x86_memory(WORKSPACE, X86_NO_REGISTER, offsetof(jit_workspace, cancel));
        x86_arithmetic_immediate(&g->as, X86_CMP, cancel, 0);
        x86_jump_if(&g->as, X86_EQUAL, label);
    }
    x86_jump(&g->as, polls ? g->exit_label : label);
}

static void branch(jit_target *target, const placed_instr *placed, uint32_t label)
{
    x86_generator *g = generator_of(target);
    x86_jump_if(&g->as, x86_compare(g, placed), label);
}

static const jit_target hooks = {
    .allocatable = ((BIT64(HARDWARE_REGISTERS) - 1) & ~(BIT(SCRATCH) | BIT(RSP) | BIT(WORKSPACE))) |
                   (BIT64(HARDWARE_REGISTERS) - 1) << FIRST_VECTOR_REGISTER,
    .argument_registers = {RDX, RCX, RDI, WORKSPACE},
    .frame_register = FRAME,
    .rules = find_rules,
    .emit = emit,
    .move = move,
    .new_label = new_label,
    .bind = bind,
    .jump = jump,
    .branch = branch,
};

/* The return address and seven pushes leave the stack aligned for calls. */
static void emit_prologue(x86_assembler *as)
{
    for (size_t i = 0; i < ARRAY_SIZE(callee_saved); i++)
        x86_push(as, callee_saved[i]);
    x86_push(as, SCRATCH);
    /* The kernel does not need its own address, and the lower register gives shorter instructions. */
    x86_legacy(as, X86_MOV | X86_64, RDI, x86_reg(R8));
}

static void emit_resume(x86_generator *g)
{
    uint32_t count = g->function->suspend_count;
    g->resume_labels = ARENA_NEW_ARRAY(g->function->pool, uint32_t, count + 1);
    for (uint32_t number = 1; number <= count; number++) {
        g->resume_labels[number] = x86_new_label(&g->as);
        x86_arithmetic_immediate(&g->as, X86_CMP, resume_point_operand(), (int32_t)number);
        x86_jump_if(&g->as, X86_EQUAL, g->resume_labels[number]);
    }
}

static void emit_epilogue(x86_assembler *as)
{
    x86_pop(as, SCRATCH);
    for (size_t i = ARRAY_SIZE(callee_saved); i > 0; i--)
        x86_pop(as, callee_saved[i - 1]);
    x86_vzeroupper(as);
    x86_return(as);
}

machine_code x86_generate(const lir_function *function, const lir_liveness *liveness, unsigned register_limit,
                          bool gathers_natively)
{
    x86_generator g = {
        .target = hooks,
        .function = function,
        .gathers_natively = gathers_natively,
        .staging_offset = (int32_t)function->workspace_size,
        .slots_offset = (int32_t)function->workspace_size + STAGED_COUNT * LIR_VECTOR_SIZE,
    };
    x86_init(&g.as, function->pool, function->instrs.count * TYPICAL_BYTES_PER_INSTR);
    g.exit_label = x86_new_label(&g.as);

    emit_prologue(&g.as);
    emit_resume(&g);
    uint32_t slot_count = allocate_registers(function, liveness, &g.target, register_limit);
    x86_bind(&g.as, g.exit_label);
    emit_epilogue(&g.as);

    machine_code code = {
        .instructions = g.as.code,
        .instructions_size = g.as.size,
        .workspace_size = (size_t)g.slots_offset + (size_t)slot_count * LIR_VECTOR_SIZE,
    };
    code.data = x86_finish(&g.as, &code.data_size);
    return code;
}
