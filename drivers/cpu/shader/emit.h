/* Short forms for the code that builds kernels. */
#pragma once

#include "compiler/nir/nir_builder.h"
#include "drivers/cpu/shader/abi.h"

/* The immediate of a load of memory that does not change while the kernel runs, and of one that does. */
#define MEMORY_FIXED 1
#define MEMORY_CHANGES 0

/* For permute_bytes. */
#define NO_BYTE 0x80u
#define BYTE_ORDER4(first, second, third, fourth) ((first) | (second) << 8 | (third) << 16 | (uint32_t)(fourth) << 24)
/* For quad_swizzle. */
#define QUAD_PATTERN(first, second, third, fourth) ((first) | (second) << 2 | (third) << 4 | (fourth) << 6)

static inline nir_value *emit_iadd_imm(nir_builder *b, nir_value *value, int64_t addend)
{
    return addend ? nir_iadd(b, value, nir_imm_int(b, addend)) : value;
}

static inline nir_value *emit_iand_imm(nir_builder *b, nir_value *value, uint32_t mask)
{
    return nir_iand(b, value, nir_imm_int(b, mask));
}

static inline nir_value *emit_ishl_imm(nir_builder *b, nir_value *value, unsigned shift)
{
    return shift ? nir_ishl(b, value, nir_imm_int(b, shift)) : value;
}

static inline nir_value *emit_ushr_imm(nir_builder *b, nir_value *value, unsigned shift)
{
    return shift ? nir_ushr(b, value, nir_imm_int(b, shift)) : value;
}

static inline nir_value *emit_imul_imm(nir_builder *b, nir_value *value, uint32_t factor)
{
    if (is_power_of_two(factor))
        return emit_ishl_imm(b, value, floor_log2(factor));
    return nir_imul(b, value, nir_imm_int(b, factor));
}

static inline nir_value *emit_fadd_imm(nir_builder *b, nir_value *value, float addend)
{
    return nir_fadd(b, value, nir_imm_float(b, addend));
}

static inline nir_value *emit_fmul_imm(nir_builder *b, nir_value *value, float factor)
{
    return nir_fmul(b, value, nir_imm_float(b, factor));
}

static inline nir_value *emit_ffma_imm(nir_builder *b, nir_value *value, float factor, float addend)
{
    return nir_ffma(b, value, nir_imm_float(b, factor), nir_imm_float(b, addend));
}

/* NaN gives `low`. */
static inline nir_value *emit_fclamp(nir_builder *b, nir_value *value, nir_value *low, nir_value *high)
{
    return nir_fmin(b, nir_fmax(b, value, low), high);
}

static inline nir_value *emit_fclamp_imm(nir_builder *b, nir_value *value, float low, float high)
{
    return emit_fclamp(b, value, nir_imm_float(b, low), nir_imm_float(b, high));
}

static inline nir_value *emit_iclamp(nir_builder *b, nir_value *value, nir_value *low, nir_value *high)
{
    return nir_imin(b, nir_imax(b, value, low), high);
}

static inline nir_value *emit_permute(nir_builder *b, nir_value *value, uint32_t order)
{
    return nir_permute_bytes(b, value, nir_imm_int(b, order));
}

/* Bytes 0 and 2, or 1 and 3, widened to two 16-bit halves. */
static inline nir_value *emit_byte_pair(nir_builder *b, nir_value *word, unsigned first)
{
    return first ? emit_permute(b, word, BYTE_ORDER4(1, NO_BYTE, 3, NO_BYTE)) : emit_iand_imm(b, word, 0x00ff00ff);
}

static inline nir_value *emit_quad_broadcast(nir_builder *b, nir_value *value, unsigned lane)
{
    return nir_quad_swizzle(b, value, QUAD_PATTERN(lane, lane, lane, lane));
}

/* Whether the condition holds in any lane. */
static inline nir_value *emit_any(nir_builder *b, nir_value *condition)
{
    return nir_ine(b, nir_ballot(b, condition), nir_imm_int(b, 0));
}

/* One element of fixed memory. */
static inline nir_value *emit_load(nir_builder *b, nir_value *address, nir_value *offset, uint32_t displacement,
                                   unsigned size)
{
    nir_value *value;
    nir_load_memory(b, address, offset, displacement, size, MEMORY_FIXED, &value, 1);
    return value;
}

/* A 32-bit member of a struct in fixed memory. */
static inline nir_value *emit_member(nir_builder *b, nir_value *address, uint32_t displacement)
{
    return emit_load(b, address, nir_imm_int(b, 0), displacement, sizeof(uint32_t));
}

static inline nir_value *emit_pointer_member(nir_builder *b, nir_value *address, uint32_t displacement)
{
    return nir_load_address(b, address, nir_imm_int(b, 0), displacement);
}

#define EMIT_WORK_MEMBER(b, type, member) emit_member(b, nir_kernel_argument(b, KERNEL_WORK), offsetof(type, member))
#define EMIT_WORK_POINTER(b, type, member)                                                                             \
    emit_pointer_member(b, nir_kernel_argument(b, KERNEL_WORK), offsetof(type, member))

/* The address of a table or a routine of the driver. */
static inline nir_value *emit_address(nir_builder *b, uintptr_t address)
{
    return nir_imm(b, address, 64);
}

/* Ends a branch that computed `values` anew, so that they are `otherwise` when it is not taken. */
static inline void emit_end_override(nir_builder *b, nir_instr *branch, nir_value *const *values, nir_value **otherwise,
                                     unsigned count)
{
    nir_yield(b, values, count);
    nir_push_else(b, branch);
    nir_yield(b, otherwise, count);
    nir_pop_if(b, branch);
    for (unsigned i = 0; i < count; i++)
        otherwise[i] = &branch->results[i];
}

/* A loop that runs at least once. Its counter is `loop->parameters[0]`. */
static inline nir_instr *emit_begin_count(nir_builder *b, nir_value *first)
{
    return nir_push_loop(b, &first, 1);
}

static inline void emit_end_count(nir_builder *b, nir_instr *loop, int32_t step, nir_value *end)
{
    nir_value *next = emit_iadd_imm(b, &loop->parameters[0], step);
    nir_break_if(b, nir_ige(b, next, end), NULL, 0);
    nir_continue(b, &next, 1);
    nir_pop_loop(b, loop);
}
