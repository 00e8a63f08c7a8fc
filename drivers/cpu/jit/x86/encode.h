/* Turns x86-64 instructions into bytes. It knows their formats, and nothing of LIR. */
#pragma once

#include "util/array.h"
#include "util/map.h"

typedef enum x86_register {
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI,
    R8,
    R9,
    R10,
    R11,
    R12,
    R13,
    R14,
    R15,
    X86_NO_REGISTER,
} x86_register;

typedef enum x86_operand_kind {
    X86_REGISTER,
    X86_MEMORY,
    /* A constant that lies before the code, at `displacement` from its start. */
    X86_POOL,
} x86_operand_kind;

/* What the r/m field names. */
typedef struct x86_operand {
    uint8_t kind; /* x86_operand_kind */
    /* Or the register itself. */
    uint8_t base;
    uint8_t index;
    int32_t displacement;
} x86_operand;

/* An opcode packs its byte, its map, its mandatory prefix and the W and L bits, with the values that VEX gives them. */
enum {
    X86_MAP_SHIFT = 8,
    X86_PREFIX_SHIFT = 10,
    X86_0F = 1 << X86_MAP_SHIFT,
    X86_0F38 = 2 << X86_MAP_SHIFT,
    X86_0F3A = 3 << X86_MAP_SHIFT,
    X86_66 = 1 << X86_PREFIX_SHIFT,
    X86_F3 = 2 << X86_PREFIX_SHIFT,
    X86_F2 = 3 << X86_PREFIX_SHIFT,
    X86_256 = 1 << 12,
    X86_64 = 1 << 13,
    /* The reg field names the low byte of a register. */
    X86_BYTE_REGISTER = 1 << 14,
};

/* Names end in _X where the instruction works on 128 bits, and in _STORE where r/m is written. */
#define X86_VEX_OPCODES(OP)                                                                                            \
    OP(VADDPD, X86_256 | X86_66 | X86_0F | 0x58)                                                                       \
    OP(VADDPS, X86_256 | X86_0F | 0x58)                                                                                \
    OP(VANDNPS, X86_256 | X86_0F | 0x55)                                                                               \
    OP(VANDPS, X86_256 | X86_0F | 0x54)                                                                                \
    OP(VBLENDPS, X86_256 | X86_66 | X86_0F3A | 0x0c)                                                                   \
    OP(VBLENDVPS, X86_256 | X86_66 | X86_0F3A | 0x4a)                                                                  \
    OP(VBROADCASTF128, X86_256 | X86_66 | X86_0F38 | 0x1a)                                                             \
    OP(VBROADCASTSD, X86_256 | X86_66 | X86_0F38 | 0x19)                                                               \
    OP(VBROADCASTSS, X86_256 | X86_66 | X86_0F38 | 0x18)                                                               \
    OP(VCMPPD, X86_256 | X86_66 | X86_0F | 0xc2)                                                                       \
    OP(VCMPPS, X86_256 | X86_0F | 0xc2)                                                                                \
    OP(VCVTDQ2PD, X86_256 | X86_F3 | X86_0F | 0xe6)                                                                    \
    OP(VCVTDQ2PS, X86_256 | X86_0F | 0x5b)                                                                             \
    OP(VCVTPD2PS, X86_256 | X86_66 | X86_0F | 0x5a)                                                                    \
    OP(VCVTPH2PS, X86_256 | X86_66 | X86_0F38 | 0x13)                                                                  \
    OP(VCVTPS2DQ, X86_256 | X86_66 | X86_0F | 0x5b)                                                                    \
    OP(VCVTPS2PD, X86_256 | X86_0F | 0x5a)                                                                             \
    OP(VCVTPS2PH_STORE, X86_256 | X86_66 | X86_0F3A | 0x1d)                                                            \
    OP(VCVTTPD2DQ, X86_256 | X86_66 | X86_0F | 0xe6)                                                                   \
    OP(VCVTTPS2DQ, X86_256 | X86_F3 | X86_0F | 0x5b)                                                                   \
    OP(VDIVPD, X86_256 | X86_66 | X86_0F | 0x5e)                                                                       \
    OP(VDIVPS, X86_256 | X86_0F | 0x5e)                                                                                \
    OP(VEXTRACTF128_STORE, X86_256 | X86_66 | X86_0F3A | 0x19)                                                         \
    OP(VFMADD132PS, X86_256 | X86_66 | X86_0F38 | 0x98)                                                                \
    OP(VFMADD213PS, X86_256 | X86_66 | X86_0F38 | 0xa8)                                                                \
    OP(VFMADD231PS, X86_256 | X86_66 | X86_0F38 | 0xb8)                                                                \
    OP(VGATHERDPD, X86_256 | X86_64 | X86_66 | X86_0F38 | 0x92) /* In these two, the index is a vector register. */    \
    OP(VGATHERDPS, X86_256 | X86_66 | X86_0F38 | 0x92)                                                                 \
    OP(VINSERTF128, X86_256 | X86_66 | X86_0F3A | 0x18)                                                                \
    OP(VMAXPD, X86_256 | X86_66 | X86_0F | 0x5f)                                                                       \
    OP(VMAXPS, X86_256 | X86_0F | 0x5f)                                                                                \
    OP(VMINPD, X86_256 | X86_66 | X86_0F | 0x5d)                                                                       \
    OP(VMINPS, X86_256 | X86_0F | 0x5d)                                                                                \
    OP(VMOVD_X, X86_66 | X86_0F | 0x6e)                                                                                \
    OP(VMOVD_X_STORE, X86_66 | X86_0F | 0x7e)                                                                          \
    OP(VMOVHPS_X, X86_0F | 0x16)                                                                                       \
    OP(VMOVMSKPS, X86_256 | X86_0F | 0x50)                                                                             \
    OP(VMOVQ_X, X86_F3 | X86_0F | 0x7e)                                                                                \
    OP(VMOVQ_X_STORE, X86_66 | X86_0F | 0xd6)                                                                          \
    OP(VMOVUPS, X86_256 | X86_0F | 0x10)                                                                               \
    OP(VMOVUPS_STORE, X86_256 | X86_0F | 0x11)                                                                         \
    OP(VMOVUPS_X, X86_0F | 0x10)                                                                                       \
    OP(VMOVUPS_X_STORE, X86_0F | 0x11)                                                                                 \
    OP(VMULPD, X86_256 | X86_66 | X86_0F | 0x59)                                                                       \
    OP(VMULPS, X86_256 | X86_0F | 0x59)                                                                                \
    OP(VORPS, X86_256 | X86_0F | 0x56)                                                                                 \
    OP(VPABSD, X86_256 | X86_66 | X86_0F38 | 0x1e)                                                                     \
    OP(VPACKUSDW_X, X86_66 | X86_0F38 | 0x2b)                                                                          \
    OP(VPADDD, X86_256 | X86_66 | X86_0F | 0xfe)                                                                       \
    OP(VPADDUSB, X86_256 | X86_66 | X86_0F | 0xdc)                                                                     \
    OP(VPADDW, X86_256 | X86_66 | X86_0F | 0xfd)                                                                       \
    OP(VPBROADCASTB, X86_256 | X86_66 | X86_0F38 | 0x78)                                                               \
    OP(VPBROADCASTW, X86_256 | X86_66 | X86_0F38 | 0x79)                                                               \
    OP(VPCMPEQD, X86_256 | X86_66 | X86_0F | 0x76)                                                                     \
    OP(VPCMPGTD, X86_256 | X86_66 | X86_0F | 0x66)                                                                     \
    OP(VPERM2F128, X86_256 | X86_66 | X86_0F3A | 0x06)                                                                 \
    OP(VPERMD, X86_256 | X86_66 | X86_0F38 | 0x36)                                                                     \
    OP(VPERMQ, X86_256 | X86_64 | X86_66 | X86_0F3A | 0x00)                                                            \
    OP(VPEXTRB_X_STORE, X86_66 | X86_0F3A | 0x14)                                                                      \
    OP(VPEXTRD_X_STORE, X86_66 | X86_0F3A | 0x16)                                                                      \
    OP(VPEXTRW_X_STORE, X86_66 | X86_0F3A | 0x15)                                                                      \
    OP(VPINSRD_X, X86_66 | X86_0F3A | 0x22)                                                                            \
    OP(VPMAXSD, X86_256 | X86_66 | X86_0F38 | 0x3d)                                                                    \
    OP(VPMAXUD, X86_256 | X86_66 | X86_0F38 | 0x3f)                                                                    \
    OP(VPMINSD, X86_256 | X86_66 | X86_0F38 | 0x39)                                                                    \
    OP(VPMINUD, X86_256 | X86_66 | X86_0F38 | 0x3b)                                                                    \
    OP(VPMOVZXBD, X86_256 | X86_66 | X86_0F38 | 0x31)                                                                  \
    OP(VPMOVZXDQ, X86_256 | X86_66 | X86_0F38 | 0x35)                                                                  \
    OP(VPMOVZXWD, X86_256 | X86_66 | X86_0F38 | 0x33)                                                                  \
    OP(VPMULHRSW, X86_256 | X86_66 | X86_0F38 | 0x0b)                                                                  \
    OP(VPMULHUW, X86_256 | X86_66 | X86_0F | 0xe4)                                                                     \
    OP(VPMULLD, X86_256 | X86_66 | X86_0F38 | 0x40)                                                                    \
    OP(VPMULLW, X86_256 | X86_66 | X86_0F | 0xd5)                                                                      \
    OP(VPSHUFB, X86_256 | X86_66 | X86_0F38 | 0x00)                                                                    \
    OP(VPSHUFD, X86_256 | X86_66 | X86_0F | 0x70)                                                                      \
    OP(VPSLLVD, X86_256 | X86_66 | X86_0F38 | 0x47)                                                                    \
    OP(VPSRAVD, X86_256 | X86_66 | X86_0F38 | 0x46)                                                                    \
    OP(VPSRLVD, X86_256 | X86_66 | X86_0F38 | 0x45)                                                                    \
    OP(VPSUBD, X86_256 | X86_66 | X86_0F | 0xfa)                                                                       \
    OP(VPSUBUSB, X86_256 | X86_66 | X86_0F | 0xd8)                                                                     \
    OP(VPSUBW, X86_256 | X86_66 | X86_0F | 0xf9)                                                                       \
    OP(VROUNDPD, X86_256 | X86_66 | X86_0F3A | 0x09)                                                                   \
    OP(VROUNDPS, X86_256 | X86_66 | X86_0F3A | 0x08)                                                                   \
    OP(VSHUFPS, X86_256 | X86_0F | 0xc6)                                                                               \
    OP(VSQRTPD, X86_256 | X86_66 | X86_0F | 0x51)                                                                      \
    OP(VSQRTPS, X86_256 | X86_0F | 0x51)                                                                               \
    OP(VSUBPD, X86_256 | X86_66 | X86_0F | 0x5c)                                                                       \
    OP(VSUBPS, X86_256 | X86_0F | 0x5c)                                                                                \
    OP(VUNPCKHPS, X86_256 | X86_0F | 0x15)                                                                             \
    OP(VUNPCKLPS, X86_256 | X86_0F | 0x14)                                                                             \
    OP(VXORPS, X86_256 | X86_0F | 0x57)                                                                                \
    OP(SARX, X86_F3 | X86_0F38 | 0xf7)                                                                                 \
    OP(SHLX, X86_66 | X86_0F38 | 0xf7)                                                                                 \
    OP(SHRX, X86_F2 | X86_0F38 | 0xf7)

#define X86_LEGACY_OPCODES(OP)                                                                                         \
    OP(ADD, 0x03)                                                                                                      \
    OP(AND, 0x23)                                                                                                      \
    OP(CMOVO, X86_0F | 0x40) /* Add a condition. */                                                                    \
    OP(CMP, 0x3b)                                                                                                      \
    OP(IMUL, X86_0F | 0xaf)                                                                                            \
    OP(IMUL_IMMEDIATE, 0x69)                                                                                           \
    OP(LEA, 0x8d)                                                                                                      \
    OP(MOV, 0x8b)                                                                                                      \
    OP(MOV_BYTE_STORE, X86_BYTE_REGISTER | 0x88)                                                                       \
    OP(MOV_STORE, 0x89)                                                                                                \
    OP(MOV_WORD_STORE, X86_66 | 0x89)                                                                                  \
    OP(MOVSXD, X86_64 | 0x63)                                                                                          \
    OP(MOVZX_BYTE, X86_0F | 0xb6)                                                                                      \
    OP(MOVZX_WORD, X86_0F | 0xb7)                                                                                      \
    OP(OR, 0x0b)                                                                                                       \
    OP(SUB, 0x2b)                                                                                                      \
    OP(TEST, 0x85)                                                                                                     \
    OP(XOR, 0x33)

typedef enum x86_opcode {
#define X86_ENUMERATOR(name, bits) X86_##name = (bits),
    X86_VEX_OPCODES(X86_ENUMERATOR) X86_LEGACY_OPCODES(X86_ENUMERATOR)
#undef X86_ENUMERATOR
} x86_opcode;

typedef enum x86_condition {
    X86_BELOW = 2,
    X86_NOT_BELOW = 3,
    X86_EQUAL = 4,
    X86_NOT_EQUAL = 5,
    X86_LESS = 12,
    X86_NOT_LESS = 13,
} x86_condition;

/* The values of the reg field that choose among shifts by an immediate. */
typedef enum x86_shift {
    X86_VECTOR_SHR = 2,
    X86_VECTOR_SAR = 4,
    X86_VECTOR_SHL = 6,
    X86_SCALAR_SHL = 4,
    X86_SCALAR_SHR = 5,
    X86_SCALAR_SAR = 7,
} x86_shift;

#define X86_VECTOR_WORDS 8

typedef struct x86_jump_record {
    /* Of the end of the instruction. */
    uint32_t offset;
    uint32_t label;
} x86_jump_record;

typedef struct x86_assembler {
    arena *pool;
    uint8_t *code;
    uint32_t size;
    uint32_t capacity;
    /* The offset of each label. */
    ARRAY_OF(uint32_t) labels;
    ARRAY_OF(x86_jump_record) jumps;
    /* The first lies just before the code, and each further one before that. */
    ARRAY_OF(const uint32_t *) constants;
    hash_map constant_numbers;
} x86_assembler;

static inline x86_operand x86_reg(unsigned reg)
{
    return (x86_operand){X86_REGISTER, reg, X86_NO_REGISTER, 0};
}

static inline x86_operand x86_memory(unsigned base, unsigned index, int32_t displacement)
{
    return (x86_operand){X86_MEMORY, base, index, displacement};
}

static inline bool x86_is_register(x86_operand operand, unsigned reg)
{
    return operand.kind == X86_REGISTER && operand.base == reg;
}

void x86_init(x86_assembler *as, arena *pool, uint32_t expected_size);
/* Fills in the jumps. Returns the constants as they must lie before the code. */
const void *x86_finish(x86_assembler *as, size_t *constants_size);

x86_operand x86_constant(x86_assembler *as, const uint32_t words[X86_VECTOR_WORDS]);
x86_operand x86_splat(x86_assembler *as, uint32_t word);

/* `second` is the register in the vvvv field: 0 where the instruction has none. */
void x86_vex(x86_assembler *as, x86_opcode opcode, unsigned reg, unsigned second, x86_operand rm);
void x86_vex_immediate(x86_assembler *as, x86_opcode opcode, unsigned reg, unsigned second, x86_operand rm,
                       uint8_t immediate);
void x86_vector_shift(x86_assembler *as, x86_shift shift, unsigned to, unsigned from, uint8_t count);
void x86_vzeroupper(x86_assembler *as);

/* These take opcodes with or without X86_64, and no pool operands. */
void x86_legacy(x86_assembler *as, x86_opcode opcode, unsigned reg, x86_operand rm);
/* ADD, AND, CMP, OR, SUB or XOR. */
void x86_arithmetic_immediate(x86_assembler *as, x86_opcode opcode, x86_operand rm, int32_t immediate);
void x86_multiply_immediate(x86_assembler *as, bool is_wide, unsigned reg, x86_operand rm, int32_t immediate);
void x86_scalar_shift(x86_assembler *as, x86_shift shift, bool is_wide, unsigned reg, uint8_t count);
void x86_test_byte(x86_assembler *as, x86_operand memory, uint8_t mask);
/* Leaves the flags alone. */
void x86_move_immediate(x86_assembler *as, unsigned reg, uint64_t value);
void x86_push(x86_assembler *as, unsigned reg);
void x86_pop(x86_assembler *as, unsigned reg);
void x86_call(x86_assembler *as, unsigned reg);
void x86_return(x86_assembler *as);

uint32_t x86_new_label(x86_assembler *as);
void x86_bind(x86_assembler *as, uint32_t label);
void x86_jump(x86_assembler *as, uint32_t label);
void x86_jump_if(x86_assembler *as, x86_condition condition, uint32_t label);
/* Pads with instructions that do nothing. */
void x86_align(x86_assembler *as, unsigned alignment);
