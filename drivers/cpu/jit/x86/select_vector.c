/* Vector arithmetic, and moves between lanes. */
#include "drivers/cpu/jit/x86/select.h"

/* Predicates of VCMPPS and VCMPPD. */
enum {
    EQUAL = 0x00,
    LESS = 0x01,
    LESS_OR_EQUAL = 0x02,
    UNEQUAL_OR_NAN = 0x04,
    GREATER_OR_EQUAL = 0x0d,
    GREATER = 0x0e
};

#define ROUND_WITHOUT_EXCEPTION 0x08
#define ZERO_BYTE 0x80
/* Shuffles that take elements 0, 2, 0, 2 or 1, 3, 1, 3. */
#define EVEN_ELEMENTS 0x88
#define ODD_ELEMENTS 0xdd

static void emit_unary(x86_generator *g, const placed_instr *placed, const x86_form *form)
{
    x86_vex(&g->as, form->opcode, result_register(placed, 0), 0, operand_at(g, placed->sources[0]));
}

static void emit_unary_with_immediate(x86_generator *g, const placed_instr *placed, const x86_form *form)
{
    x86_vex_immediate(&g->as, form->opcode, result_register(placed, 0), 0, operand_at(g, placed->sources[0]),
                      form->detail | placed->instr->immediate);
}

/* Only the second operand can be memory. The rules fold the first only if the two may be exchanged. */
static void emit_binary(x86_generator *g, const placed_instr *placed, const x86_form *form)
{
    bool swaps = placed->sources[0].kind != LOCATION_REGISTER;
    x86_vex(&g->as, form->opcode, result_register(placed, 0), source_register(placed, swaps),
            operand_at(g, placed->sources[!swaps]));
}

static void emit_float_compare(x86_generator *g, const placed_instr *placed, const x86_form *form)
{
    bool swaps = placed->sources[0].kind != LOCATION_REGISTER;
    unsigned predicate = form->detail;
    if (swaps && predicate == LESS)
        predicate = GREATER;
    else if (swaps && predicate == GREATER_OR_EQUAL)
        predicate = LESS_OR_EQUAL;
    x86_vex_immediate(&g->as, form->opcode, result_register(placed, 0), source_register(placed, swaps),
                      operand_at(g, placed->sources[!swaps]), predicate);
}

static void emit_shift(x86_generator *g, const placed_instr *placed, const x86_form *form)
{
    location count = placed->sources[1];
    if (count.kind == LOCATION_CONSTANT)
        x86_vector_shift(&g->as, form->detail, result_register(placed, 0), source_register(placed, 0), count.number);
    else
        emit_binary(g, placed, form);
}

/* FMA overwrites one of its sources, and has a form for each choice. */
static void emit_fused(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    unsigned result = result_register(placed, 0);
    x86_operand left = operand_at(g, placed->sources[0]);
    x86_operand right = operand_at(g, placed->sources[1]);
    x86_operand addend = operand_at(g, placed->sources[2]);
    if (x86_is_register(right, result) || left.kind != X86_REGISTER) {
        x86_operand first = left;
        left = right;
        right = first;
    }
    if (!x86_is_register(left, result) && !x86_is_register(addend, result)) {
        x86_vex(&g->as, X86_VMOVUPS, result, 0, addend);
        addend = x86_reg(result);
    }

    /* VFMSUB, VFNMADD and VFNMSUB follow VFMADD in steps of two, and the W bit chooses doubles. */
    unsigned variant = 2 * placed->instr->immediate + (placed->instr->op == LIR_DFMA ? X86_64 : 0);
    if (x86_is_register(addend, result))
        x86_vex(&g->as, X86_VFMADD231PS + variant, result, left.base, right);
    else if (right.kind == X86_REGISTER)
        x86_vex(&g->as, X86_VFMADD213PS + variant, result, right.base, addend);
    else
        x86_vex(&g->as, X86_VFMADD132PS + variant, result, addend.base, right);
}

static void emit_select(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    x86_vex_immediate(&g->as, X86_VBLENDVPS, result_register(placed, 0), source_register(placed, 2),
                      operand_at(g, placed->sources[1]), source_register(placed, 0) << 4);
}

static void extract_upper_quad(x86_generator *g, unsigned to, unsigned from)
{
    x86_vex_immediate(&g->as, X86_VEXTRACTF128_STORE, from, 0, x86_reg(to), 1);
}

/* Leaves the quotients of the lower quads in `work`. Doubles are exact enough for any 32-bit integers. */
static void divide_quad(x86_generator *g, unsigned work, unsigned spare, unsigned dividend, unsigned divisor)
{
    x86_vex(&g->as, X86_VCVTDQ2PD, work, 0, x86_reg(dividend));
    x86_vex(&g->as, X86_VCVTDQ2PD, spare, 0, x86_reg(divisor));
    x86_vex(&g->as, X86_VDIVPD, work, work, x86_reg(spare));
    x86_vex(&g->as, X86_VCVTTPD2DQ, work, 0, x86_reg(work));
}

static void emit_divide(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    unsigned result = result_register(placed, 0);
    unsigned upper = temporary_register(placed, 0);
    unsigned spare = temporary_register(placed, 1);
    divide_quad(g, result, spare, source_register(placed, 0), source_register(placed, 1));
    extract_upper_quad(g, upper, source_register(placed, 0));
    extract_upper_quad(g, spare, source_register(placed, 1));
    divide_quad(g, upper, spare, upper, spare);
    x86_vex_immediate(&g->as, X86_VINSERTF128, result, result, x86_reg(upper), 1);
}

static void emit_float_to_half(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    unsigned result = result_register(placed, 0);
    x86_vex_immediate(&g->as, X86_VCVTPS2PH_STORE, source_register(placed, 0), 0, x86_reg(result), LIR_ROUND_EVEN);
    x86_vex(&g->as, X86_VPMOVZXWD, result, 0, x86_reg(result));
}

static void emit_half_to_float(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    unsigned result = result_register(placed, 0);
    extract_upper_quad(g, result, source_register(placed, 0));
    x86_vex(&g->as, X86_VPACKUSDW_X, result, source_register(placed, 0), x86_reg(result));
    x86_vex(&g->as, X86_VCVTPH2PS, result, 0, x86_reg(result));
}

static void emit_interleave(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    x86_vex(&g->as, placed->instr->immediate ? X86_VUNPCKHPS : X86_VUNPCKLPS, result_register(placed, 0),
            source_register(placed, 0), operand_at(g, placed->sources[1]));
}

static void emit_deinterleave(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    x86_vex_immediate(&g->as, X86_VSHUFPS, result_register(placed, 0), source_register(placed, 0),
                      operand_at(g, placed->sources[1]), placed->instr->immediate ? ODD_ELEMENTS : EVEN_ELEMENTS);
}

static void emit_float_to_double(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    unsigned result = result_register(placed, 0);
    x86_vex_immediate(&g->as, X86_VPSHUFD, result, 0, operand_at(g, placed->sources[0]), EVEN_ELEMENTS);
    x86_vex_immediate(&g->as, X86_VPERMQ, result, 0, x86_reg(result), EVEN_ELEMENTS);
    x86_vex(&g->as, X86_VCVTPS2PD, result, 0, x86_reg(result));
}

static void emit_double_to_float(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    unsigned result = result_register(placed, 0);
    x86_vex(&g->as, X86_VCVTPD2PS, result, 0, operand_at(g, placed->sources[0]));
    x86_vex(&g->as, X86_VPMOVZXDQ, result, 0, x86_reg(result));
}

static void emit_extract(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    unsigned result = result_register(placed, 0);
    unsigned lane = placed->instr->immediate;
    x86_operand source = operand_at(g, placed->sources[0]);
    if (source.kind == X86_POOL) {
        x86_move_immediate(&g->as, result, placed->sources[0].number);
        return;
    }
    if (source.kind == X86_MEMORY) {
        source.displacement += (int32_t)(lane * sizeof(uint32_t));
        x86_legacy(&g->as, X86_MOV, result, source);
        return;
    }

    unsigned quad = source.base;
    if (lane >= QUAD_LANES) {
        quad = temporary_register(placed, 0);
        extract_upper_quad(g, quad, source.base);
    }
    if (lane % QUAD_LANES == 0)
        x86_vex(&g->as, X86_VMOVD_X_STORE, quad, 0, x86_reg(result));
    else
        x86_vex_immediate(&g->as, X86_VPEXTRD_X_STORE, quad, 0, x86_reg(result), lane % QUAD_LANES);
}

static void emit_broadcast(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    unsigned result = result_register(placed, 0);
    location source = placed->sources[0];
    if (source.kind == LOCATION_REGISTER) {
        x86_vex(&g->as, X86_VMOVD_X, result, 0, x86_reg(source.number));
        x86_vex(&g->as, X86_VBROADCASTSS, result, 0, x86_reg(result));
    } else {
        x86_vex(&g->as, X86_VBROADCASTSS, result, 0, operand_at(g, source));
    }
}

static void emit_broadcast_lane(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    unsigned result = result_register(placed, 0);
    unsigned lane = placed->instr->immediate;
    x86_vex_immediate(&g->as, X86_VPSHUFD, result, 0, operand_at(g, placed->sources[0]), lane % QUAD_LANES * 0x55);
    x86_vex_immediate(&g->as, X86_VPERM2F128, result, result, x86_reg(result), lane / QUAD_LANES * 0x11);
}

static void emit_permute_bytes(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    /* VPSHUFB counts bytes from the start of the quad. */
    uint32_t pattern = (uint32_t)placed->instr->immediate & (ZERO_BYTE | 3) * 0x01010101u;
    uint32_t control[LIR_LANES];
    for (unsigned lane = 0; lane < LIR_LANES; lane++)
        control[lane] = pattern + lane % QUAD_LANES * 0x04040404u;
    x86_vex(&g->as, X86_VPSHUFB, result_register(placed, 0), source_register(placed, 0), x86_constant(&g->as, control));
}

static void emit_lane_index(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    static const uint32_t indices[LIR_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    x86_vex(&g->as, X86_VMOVUPS, result_register(placed, 0), 0, x86_constant(&g->as, indices));
}

static void emit_lane_bit(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    static const uint32_t bits[LIR_LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
    unsigned result = result_register(placed, 0);
    x86_operand own_bit = x86_constant(&g->as, bits);
    x86_vex(&g->as, X86_VANDPS, result, source_register(placed, 0), own_bit);
    x86_vex(&g->as, X86_VPCMPEQD, result, result, own_bit);
}

#define FIRST                                                                                                          \
    {                                                                                                                  \
        .foldable = BIT(0)                                                                                             \
    }
#define SECOND                                                                                                         \
    {                                                                                                                  \
        .foldable = BIT(1)                                                                                             \
    }
#define EITHER                                                                                                         \
    {                                                                                                                  \
        .foldable = BIT(0) | BIT(1)                                                                                    \
    }

const x86_form x86_vector_forms[LIR_OP_COUNT] = {
    [LIR_EXTRACT] = {emit_extract, .rules = {.foldable = BIT(0), .temporaries = 1}},
    [LIR_SIGN_BITS] = {emit_unary, .opcode = X86_VMOVMSKPS},
    [LIR_BROADCAST] = {emit_broadcast, .rules = FIRST},
    [LIR_BROADCAST_LANE] = {emit_broadcast_lane, .rules = FIRST},
    [LIR_SHUFFLE] = {emit_binary, SECOND, .opcode = X86_VPERMD},
    [LIR_QUAD_SWIZZLE] = {emit_unary_with_immediate, FIRST, .opcode = X86_VPSHUFD},
    [LIR_PERMUTE_BYTES] = {.emit = emit_permute_bytes},
    [LIR_LANE_INDEX] = {.emit = emit_lane_index},
    [LIR_LANE_BIT] = {.emit = emit_lane_bit},
    [LIR_FADD] = {emit_binary, EITHER, .opcode = X86_VADDPS},
    [LIR_FSUB] = {emit_binary, SECOND, .opcode = X86_VSUBPS},
    [LIR_FMUL] = {emit_binary, EITHER, .opcode = X86_VMULPS},
    [LIR_FDIV] = {emit_binary, SECOND, .opcode = X86_VDIVPS},
    [LIR_FMIN] = {emit_binary, SECOND, .opcode = X86_VMINPS},
    [LIR_FMAX] = {emit_binary, SECOND, .opcode = X86_VMAXPS},
    [LIR_FFMA] = {emit_fused, .rules = {.foldable = BIT(0) | BIT(1) | BIT(2)}},
    [LIR_FSQRT] = {emit_unary, FIRST, .opcode = X86_VSQRTPS},
    [LIR_FROUND] = {emit_unary_with_immediate, FIRST, X86_VROUNDPS, ROUND_WITHOUT_EXCEPTION},
    [LIR_FLT] = {emit_float_compare, EITHER, X86_VCMPPS, LESS},
    [LIR_FGE] = {emit_float_compare, EITHER, X86_VCMPPS, GREATER_OR_EQUAL},
    [LIR_FEQ] = {emit_float_compare, EITHER, X86_VCMPPS, EQUAL},
    [LIR_FNE] = {emit_float_compare, EITHER, X86_VCMPPS, UNEQUAL_OR_NAN},
    [LIR_F2I] = {emit_unary, FIRST, .opcode = X86_VCVTTPS2DQ},
    [LIR_F2I_ROUND] = {emit_unary, FIRST, .opcode = X86_VCVTPS2DQ},
    [LIR_I2F] = {emit_unary, FIRST, .opcode = X86_VCVTDQ2PS},
    [LIR_FLOAT_TO_HALF] = {.emit = emit_float_to_half},
    [LIR_HALF_TO_FLOAT] = {emit_half_to_float, .rules = {.writes_early = true}},
    [LIR_INTERLEAVE] = {emit_interleave, .rules = SECOND},
    [LIR_DEINTERLEAVE] = {emit_deinterleave, .rules = SECOND},
    [LIR_DADD] = {emit_binary, EITHER, .opcode = X86_VADDPD},
    [LIR_DSUB] = {emit_binary, SECOND, .opcode = X86_VSUBPD},
    [LIR_DMUL] = {emit_binary, EITHER, .opcode = X86_VMULPD},
    [LIR_DDIV] = {emit_binary, SECOND, .opcode = X86_VDIVPD},
    [LIR_DMIN] = {emit_binary, SECOND, .opcode = X86_VMINPD},
    [LIR_DMAX] = {emit_binary, SECOND, .opcode = X86_VMAXPD},
    [LIR_DFMA] = {emit_fused, .rules = {.foldable = BIT(0) | BIT(1) | BIT(2)}},
    [LIR_DSQRT] = {emit_unary, FIRST, .opcode = X86_VSQRTPD},
    [LIR_DROUND] = {emit_unary_with_immediate, FIRST, X86_VROUNDPD, ROUND_WITHOUT_EXCEPTION},
    [LIR_DLT] = {emit_float_compare, EITHER, X86_VCMPPD, LESS},
    [LIR_DGE] = {emit_float_compare, EITHER, X86_VCMPPD, GREATER_OR_EQUAL},
    [LIR_DEQ] = {emit_float_compare, EITHER, X86_VCMPPD, EQUAL},
    [LIR_DNE] = {emit_float_compare, EITHER, X86_VCMPPD, UNEQUAL_OR_NAN},
    [LIR_FLOAT_TO_DOUBLE] = {emit_float_to_double, .rules = FIRST},
    [LIR_DOUBLE_TO_FLOAT] = {emit_double_to_float, .rules = FIRST},
    [LIR_IADD] = {emit_binary, EITHER, .opcode = X86_VPADDD},
    [LIR_ISUB] = {emit_binary, SECOND, .opcode = X86_VPSUBD},
    [LIR_IMUL] = {emit_binary, EITHER, .opcode = X86_VPMULLD},
    [LIR_IDIV] = {emit_divide, .rules = {.writes_early = true, .temporaries = 2}},
    [LIR_IABS] = {emit_unary, FIRST, .opcode = X86_VPABSD},
    [LIR_IMIN] = {emit_binary, EITHER, .opcode = X86_VPMINSD},
    [LIR_IMAX] = {emit_binary, EITHER, .opcode = X86_VPMAXSD},
    [LIR_UMIN] = {emit_binary, EITHER, .opcode = X86_VPMINUD},
    [LIR_UMAX] = {emit_binary, EITHER, .opcode = X86_VPMAXUD},
    [LIR_SHL] = {emit_shift, SECOND, X86_VPSLLVD, X86_VECTOR_SHL},
    [LIR_SHR] = {emit_shift, SECOND, X86_VPSRLVD, X86_VECTOR_SHR},
    [LIR_SAR] = {emit_shift, SECOND, X86_VPSRAVD, X86_VECTOR_SAR},
    [LIR_IEQ] = {emit_binary, EITHER, .opcode = X86_VPCMPEQD},
    [LIR_IGT] = {emit_binary, SECOND, .opcode = X86_VPCMPGTD},
    [LIR_AND] = {emit_binary, EITHER, .opcode = X86_VANDPS},
    [LIR_AND_NOT] = {emit_binary, SECOND, .opcode = X86_VANDNPS},
    [LIR_OR] = {emit_binary, EITHER, .opcode = X86_VORPS},
    [LIR_XOR] = {emit_binary, EITHER, .opcode = X86_VXORPS},
    [LIR_SELECT] = {emit_select, .rules = SECOND},
    [LIR_IADD_2X16] = {emit_binary, EITHER, .opcode = X86_VPADDW},
    [LIR_ISUB_2X16] = {emit_binary, SECOND, .opcode = X86_VPSUBW},
    [LIR_IMUL_2X16] = {emit_binary, EITHER, .opcode = X86_VPMULLW},
    [LIR_UMUL_HIGH_2X16] = {emit_binary, EITHER, .opcode = X86_VPMULHUW},
    [LIR_IMUL_ROUND_2X16] = {emit_binary, EITHER, .opcode = X86_VPMULHRSW},
    [LIR_UADD_SAT_4X8] = {emit_binary, EITHER, .opcode = X86_VPADDUSB},
    [LIR_USUB_SAT_4X8] = {emit_binary, SECOND, .opcode = X86_VPSUBUSB},
};
