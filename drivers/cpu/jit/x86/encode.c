/* The formats are those of the Intel 64 and IA-32 Architectures Software Developer's Manual, volume 2, chapter 2. */
#include "drivers/cpu/jit/x86/encode.h"

#define LONGEST_INSTRUCTION 15
#define VECTOR_SIZE (X86_VECTOR_WORDS * sizeof(uint32_t))

#define REX 0x40
#define VEX_TWO_BYTES 0xc5
#define VEX_THREE_BYTES 0xc4

#define MOD_INDIRECT 0x00
#define MOD_DISPLACEMENT_8 0x40
#define MOD_DISPLACEMENT_32 0x80
#define MOD_REGISTER 0xc0
/* Values of the r/m field that do not name their register. */
#define RM_SIB RSP
#define RM_RIP_RELATIVE RBP

/* Opcodes whose reg field is part of the opcode, or that hold a register or a condition in their low bits. */
#define OPCODE_ARITHMETIC_8 0x83
#define OPCODE_ARITHMETIC_32 0x81
#define OPCODE_SHIFT 0xc1
#define OPCODE_VECTOR_SHIFT (X86_256 | X86_66 | X86_0F | 0x72)
#define OPCODE_TEST_BYTE 0xf6
#define OPCODE_MOVE_SIGNED 0xc7
#define OPCODE_MOVE_IMMEDIATE 0xb8
#define OPCODE_INDIRECT 0xff
#define INDIRECT_CALL 2
#define OPCODE_PUSH 0x50
#define OPCODE_POP 0x58
#define OPCODE_JUMP 0xe9
#define OPCODE_JUMP_IF 0x80
#define OPCODE_RETURN 0xc3
#define ESCAPE 0x0f

void x86_init(x86_assembler *as, arena *pool, uint32_t expected_size)
{
    *as = (x86_assembler){
        .pool = pool,
        .code = arena_alloc(pool, expected_size + LONGEST_INSTRUCTION),
        .capacity = expected_size + LONGEST_INSTRUCTION,
        .constant_numbers = {.pool = pool},
    };
    /* No label is 0. */
    x86_new_label(as);
}

/* Returns where the next instruction goes. */
static inline uint8_t *begin(x86_assembler *as)
{
    if (UNLIKELY(as->capacity - as->size < LONGEST_INSTRUCTION))
        as->code = array_grow(as->pool, as->code, &as->capacity, 1);
    return as->code + as->size;
}

static inline void end(x86_assembler *as, const uint8_t *cursor)
{
    as->size = (uint32_t)(cursor - as->code);
}

static void append(x86_assembler *as, const void *bytes, size_t size)
{
    memcpy(begin(as), bytes, size);
    as->size += size;
}

static void append_byte(x86_assembler *as, uint8_t byte)
{
    append(as, &byte, sizeof(byte));
}

static inline uint8_t *put_word(uint8_t *cursor, int32_t word)
{
    memcpy(cursor, &word, sizeof(word));
    return cursor + sizeof(word);
}

static bool fits_byte(int32_t value)
{
    return value >= INT8_MIN && value <= INT8_MAX;
}

/* ModRM, SIB and displacement. A pool operand is relative to the instruction's end, `bytes_after` further on. */
static inline uint8_t *put_operands(const x86_assembler *as, uint8_t *cursor, unsigned reg, x86_operand rm,
                                    unsigned bytes_after)
{
    unsigned reg_field = (reg & 7) << 3;
    unsigned base = rm.base & 7;
    if (rm.kind == X86_REGISTER) {
        *cursor++ = MOD_REGISTER | reg_field | base;
        return cursor;
    }
    if (rm.kind == X86_POOL) {
        *cursor++ = MOD_INDIRECT | reg_field | RM_RIP_RELATIVE;
        return put_word(cursor, rm.displacement - (int32_t)(cursor - as->code + sizeof(int32_t) + bytes_after));
    }

    unsigned mod = fits_byte(rm.displacement) ? MOD_DISPLACEMENT_8 : MOD_DISPLACEMENT_32;
    if (rm.displacement == 0 && base != RM_RIP_RELATIVE)
        mod = MOD_INDIRECT;
    if (rm.index != X86_NO_REGISTER || base == RM_SIB) {
        *cursor++ = mod | reg_field | RM_SIB;
        *cursor++ = (rm.index == X86_NO_REGISTER ? RSP : rm.index & 7) << 3 | base;
    } else {
        *cursor++ = mod | reg_field | base;
    }
    if (mod == MOD_DISPLACEMENT_8)
        *cursor++ = (uint8_t)rm.displacement;
    return mod == MOD_DISPLACEMENT_32 ? put_word(cursor, rm.displacement) : cursor;
}

/* The fourth bits of the registers, as REX holds them: R, X and B. */
static inline unsigned high_bits(unsigned reg, x86_operand rm)
{
    return (reg >> 3 & 1) << 2 | (rm.index >> 3 & 1) << 1 | (rm.base >> 3 & 1);
}

static inline uint8_t *put_vex(x86_assembler *as, x86_opcode opcode, unsigned reg, unsigned second, x86_operand rm,
                               unsigned bytes_after)
{
    uint8_t *cursor = begin(as);
    unsigned map = opcode >> X86_MAP_SHIFT & 3;
    unsigned high = high_bits(reg, rm);
    /* vvvv, L and pp */
    unsigned tail = (~second & 15) << 3 | (opcode >> X86_PREFIX_SHIFT & 7);
    if (map == X86_0F >> X86_MAP_SHIFT && !(high & 3) && !(opcode & X86_64)) {
        *cursor++ = VEX_TWO_BYTES;
        *cursor++ = (~high & 4) << 5 | tail;
    } else {
        *cursor++ = VEX_THREE_BYTES;
        *cursor++ = (~high & 7) << 5 | map;
        *cursor++ = (opcode & X86_64 ? 0x80 : 0) | tail;
    }
    *cursor++ = (uint8_t)opcode;
    return put_operands(as, cursor, reg, rm, bytes_after);
}

void x86_vex(x86_assembler *as, x86_opcode opcode, unsigned reg, unsigned second, x86_operand rm)
{
    end(as, put_vex(as, opcode, reg, second, rm, 0));
}

void x86_vex_immediate(x86_assembler *as, x86_opcode opcode, unsigned reg, unsigned second, x86_operand rm,
                       uint8_t immediate)
{
    uint8_t *cursor = put_vex(as, opcode, reg, second, rm, sizeof(immediate));
    *cursor++ = immediate;
    end(as, cursor);
}

void x86_vector_shift(x86_assembler *as, x86_shift shift, unsigned to, unsigned from, uint8_t count)
{
    x86_vex_immediate(as, OPCODE_VECTOR_SHIFT, shift, to, x86_reg(from), count);
}

void x86_vzeroupper(x86_assembler *as)
{
    static const uint8_t bytes[] = {VEX_TWO_BYTES, 0xf8, 0x77};
    append(as, bytes, sizeof(bytes));
}

void x86_legacy(x86_assembler *as, x86_opcode opcode, unsigned reg, x86_operand rm)
{
    uint8_t *cursor = begin(as);
    if (opcode & X86_66)
        *cursor++ = 0x66;
    unsigned rex = high_bits(reg, rm) | (opcode & X86_64 ? 8 : 0);
    /* Without REX, byte registers 4 to 7 are AH to BH. */
    if (rex || (opcode & X86_BYTE_REGISTER && reg >= RSP))
        *cursor++ = REX | rex;
    if (opcode & X86_0F)
        *cursor++ = ESCAPE;
    *cursor++ = (uint8_t)opcode;
    end(as, put_operands(as, cursor, reg, rm, 0));
}

void x86_arithmetic_immediate(x86_assembler *as, x86_opcode opcode, x86_operand rm, int32_t immediate)
{
    /* Bits 3 to 5 of the register form say which operation it is. */
    unsigned operation = opcode >> 3 & 7;
    bool is_short = fits_byte(immediate);
    x86_legacy(as, (opcode & X86_64) | (is_short ? OPCODE_ARITHMETIC_8 : OPCODE_ARITHMETIC_32), operation, rm);
    append(as, &immediate, is_short ? sizeof(int8_t) : sizeof(int32_t));
}

void x86_multiply_immediate(x86_assembler *as, bool is_wide, unsigned reg, x86_operand rm, int32_t immediate)
{
    x86_legacy(as, X86_IMUL_IMMEDIATE | (is_wide ? X86_64 : 0), reg, rm);
    append(as, &immediate, sizeof(immediate));
}

void x86_scalar_shift(x86_assembler *as, x86_shift shift, bool is_wide, unsigned reg, uint8_t count)
{
    x86_legacy(as, OPCODE_SHIFT | (is_wide ? X86_64 : 0), shift, x86_reg(reg));
    append_byte(as, count);
}

void x86_test_byte(x86_assembler *as, x86_operand memory, uint8_t mask)
{
    x86_legacy(as, OPCODE_TEST_BYTE, 0, memory);
    append_byte(as, mask);
}

static void append_with_register(x86_assembler *as, unsigned opcode, unsigned reg)
{
    unsigned rex = (opcode & X86_64 ? 8 : 0) | reg >> 3;
    if (rex)
        append_byte(as, REX | rex);
    append_byte(as, (uint8_t)opcode | (reg & 7));
}

void x86_move_immediate(x86_assembler *as, unsigned reg, uint64_t value)
{
    size_t size = sizeof(uint32_t);
    if (value <= UINT32_MAX) {
        append_with_register(as, OPCODE_MOVE_IMMEDIATE, reg);
    } else if ((int64_t)value == (int32_t)value) {
        x86_legacy(as, OPCODE_MOVE_SIGNED | X86_64, 0, x86_reg(reg));
    } else {
        append_with_register(as, OPCODE_MOVE_IMMEDIATE | X86_64, reg);
        size = sizeof(uint64_t);
    }
    append(as, &value, size);
}

void x86_push(x86_assembler *as, unsigned reg)
{
    append_with_register(as, OPCODE_PUSH, reg);
}

void x86_pop(x86_assembler *as, unsigned reg)
{
    append_with_register(as, OPCODE_POP, reg);
}

void x86_call(x86_assembler *as, unsigned reg)
{
    x86_legacy(as, OPCODE_INDIRECT, INDIRECT_CALL, x86_reg(reg));
}

void x86_return(x86_assembler *as)
{
    append_byte(as, OPCODE_RETURN);
}

uint32_t x86_new_label(x86_assembler *as)
{
    array_push(as->pool, &as->labels, 0);
    return as->labels.count - 1;
}

void x86_bind(x86_assembler *as, uint32_t label)
{
    as->labels.items[label] = as->size;
}

static void append_distance(x86_assembler *as, uint32_t label)
{
    end(as, put_word(begin(as), 0));
    array_push(as->pool, &as->jumps, (x86_jump_record){as->size, label});
}

void x86_jump(x86_assembler *as, uint32_t label)
{
    append_byte(as, OPCODE_JUMP);
    append_distance(as, label);
}

void x86_jump_if(x86_assembler *as, x86_condition condition, uint32_t label)
{
    append_byte(as, ESCAPE);
    append_byte(as, OPCODE_JUMP_IF | condition);
    append_distance(as, label);
}

void x86_align(x86_assembler *as, unsigned alignment)
{
    /* The manual's recommended sequences of each length. */
    static const uint8_t nops[8][8] = {
        {0x90},
        {0x66, 0x90},
        {0x0f, 0x1f, 0x00},
        {0x0f, 0x1f, 0x40, 0x00},
        {0x0f, 0x1f, 0x44, 0x00, 0x00},
        {0x66, 0x0f, 0x1f, 0x44, 0x00, 0x00},
        {0x0f, 0x1f, 0x80, 0x00, 0x00, 0x00, 0x00},
        {0x0f, 0x1f, 0x84, 0x00, 0x00, 0x00, 0x00, 0x00},
    };
    while (as->size % alignment) {
        size_t length = MIN(alignment - as->size % alignment, ARRAY_SIZE(nops));
        append(as, nops[length - 1], length);
    }
}

/* A key of one word stands for that word in every lane. */
static x86_operand find_constant(x86_assembler *as, const uint32_t *key, unsigned key_words)
{
    size_t key_size = key_words * sizeof(uint32_t);
    const x86_operand *known = map_find(&as->constant_numbers, key, key_size);
    if (known)
        return *known;

    uint32_t *words = arena_alloc(as->pool, VECTOR_SIZE);
    for (unsigned i = 0; i < X86_VECTOR_WORDS; i++)
        words[i] = key[i % key_words];
    array_push(as->pool, &as->constants, words);

    x86_operand operand = {X86_POOL, 0, X86_NO_REGISTER, -(int32_t)(as->constants.count * VECTOR_SIZE)};
    map_find_or_add(&as->constant_numbers, words, key_size)->value = arena_copy(as->pool, &operand, sizeof(operand));
    return operand;
}

x86_operand x86_constant(x86_assembler *as, const uint32_t words[X86_VECTOR_WORDS])
{
    return find_constant(as, words, X86_VECTOR_WORDS);
}

x86_operand x86_splat(x86_assembler *as, uint32_t word)
{
    return find_constant(as, &word, 1);
}

const void *x86_finish(x86_assembler *as, size_t *constants_size)
{
    array_foreach (jump, &as->jumps)
        put_word(as->code + jump->offset - sizeof(int32_t), (int32_t)(as->labels.items[jump->label] - jump->offset));

    *constants_size = as->constants.count * VECTOR_SIZE;
    uint8_t *constants = arena_alloc(as->pool, *constants_size);
    for (unsigned i = 0; i < as->constants.count; i++)
        memcpy(constants + *constants_size - (i + 1) * VECTOR_SIZE, as->constants.items[i], VECTOR_SIZE);
    return constants;
}
