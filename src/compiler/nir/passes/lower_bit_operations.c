/* Vector units have few of GLSL's integer functions (GLSL 4.60, 8.8), so these become shifts, masks and products. */
#include "compiler/nir/passes/pass.h"

#include "compiler/nir/transcendental_constants.h"

#define WORD_BITS 32
#define HALF_BITS 16
#define EXPONENT_OF_ONE 127

static nir_value *shift_left(nir_builder *b, nir_value *x, unsigned count)
{
    return nir_ishl(b, x, nir_imm_int(b, count));
}

static nir_value *shift_right(nir_builder *b, nir_value *x, unsigned count)
{
    return nir_ushr(b, x, nir_imm_int(b, count));
}

static nir_value *keep(nir_builder *b, nir_value *x, uint32_t mask)
{
    return nir_iand(b, x, nir_imm_int(b, mask));
}

/* All ones for a negative number, else zero. */
static nir_value *sign_mask(nir_builder *b, nir_value *x)
{
    return nir_ishr(b, x, nir_imm_int(b, WORD_BITS - 1));
}

/* Long multiplication, in digits of 16 bits. */
static nir_value *unsigned_high_product(nir_builder *b, nir_value *x, nir_value *y)
{
    nir_value *x_low = keep(b, x, UINT16_MAX);
    nir_value *y_low = keep(b, y, UINT16_MAX);
    nir_value *x_high = shift_right(b, x, HALF_BITS);
    nir_value *y_high = shift_right(b, y, HALF_BITS);
    nir_value *lowest_carry = shift_right(b, nir_imul(b, x_low, y_low), HALF_BITS);
    nir_value *first = nir_iadd(b, nir_imul(b, x_high, y_low), lowest_carry);
    nir_value *second = nir_iadd(b, nir_imul(b, x_low, y_high), keep(b, first, UINT16_MAX));
    nir_value *carries = nir_iadd(b, shift_right(b, first, HALF_BITS), shift_right(b, second, HALF_BITS));
    return nir_iadd(b, nir_imul(b, x_high, y_high), carries);
}

/* Read as unsigned, a negative factor is 2^32 too large, which adds the other factor to the high word. */
static nir_value *signed_high_product(nir_builder *b, nir_value *x, nir_value *y)
{
    nir_value *excess = nir_iadd(b, nir_iand(b, sign_mask(b, x), y), nir_iand(b, sign_mask(b, y), x));
    return nir_isub(b, unsigned_high_product(b, x, y), excess);
}

/* Shifts count modulo 32, so a whole word is a case of its own. */
static nir_value *field_mask(nir_builder *b, nir_value *count)
{
    nir_value *ones = nir_imm_int(b, -1);
    return nir_select(b, nir_ult(b, count, nir_imm_int(b, WORD_BITS)), nir_inot(b, nir_ishl(b, ones, count)), ones);
}

static nir_value *extract_signed(nir_builder *b, nir_value *x, nir_value *offset, nir_value *count)
{
    nir_value *mask = field_mask(b, count);
    nir_value *sign = nir_ixor(b, mask, shift_right(b, mask, 1));
    return nir_isub(b, nir_ixor(b, nir_iand(b, nir_ushr(b, x, offset), mask), sign), sign);
}

static nir_value *insert(nir_builder *b, nir_value *base, nir_value *field, nir_value *offset, nir_value *count)
{
    nir_value *changes = nir_ixor(b, base, nir_ishl(b, field, offset));
    return nir_ixor(b, base, nir_iand(b, changes, nir_ishl(b, field_mask(b, count), offset)));
}

/* The lower group of each pair of groups of `width` bits: 0x55555555, 0x33333333 and so on. */
static uint32_t alternate_groups(unsigned width)
{
    return UINT32_MAX / (BIT(width) + 1);
}

static nir_value *reverse(nir_builder *b, nir_value *x)
{
    for (unsigned width = 1; width < WORD_BITS; width *= 2) {
        uint32_t lower = alternate_groups(width);
        x = nir_ior(b, shift_left(b, keep(b, x, lower), width), keep(b, shift_right(b, x, width), lower));
    }
    return x;
}

/* Counts within each byte. A product then adds the four counts in the top one. */
static nir_value *count_bits(nir_builder *b, nir_value *x)
{
    for (unsigned width = 1; width < 8; width *= 2) {
        uint32_t lower = alternate_groups(width);
        x = nir_iadd(b, keep(b, x, lower), keep(b, shift_right(b, x, width), lower));
    }
    return shift_right(b, nir_imul(b, x, nir_imm_int(b, 0x01010101)), WORD_BITS - 8);
}

/* It is the exponent of the number as a float. With the next bit clear, that conversion cannot round it up. */
static nir_value *highest_bit(nir_builder *b, nir_value *x)
{
    nir_value *sparse = nir_iand(b, x, nir_inot(b, shift_right(b, x, 1)));
    nir_value *exponent = shift_right(b, nir_u2f(b, sparse, WORD_BITS), FLOAT_MANTISSA_BITS);
    return nir_imax(b, nir_isub(b, exponent, nir_imm_int(b, EXPONENT_OF_ONE)), nir_imm_int(b, -1));
}

static nir_value *emit_operation(nir_builder *b, nir_op op, nir_value *const *x)
{
    switch (op) {
    case NIR_OP_UMUL_HIGH:
        return unsigned_high_product(b, x[0], x[1]);
    case NIR_OP_IMUL_HIGH:
        return signed_high_product(b, x[0], x[1]);
    case NIR_OP_UADD_CARRY:
        return nir_b2i(b, nir_ult(b, nir_iadd(b, x[0], x[1]), x[0]), WORD_BITS);
    case NIR_OP_USUB_BORROW:
        return nir_b2i(b, nir_ult(b, x[0], x[1]), WORD_BITS);
    case NIR_OP_UBITFIELD_EXTRACT: {
        nir_value *mask = field_mask(b, x[2]);
        return nir_iand(b, nir_ushr(b, x[0], x[1]), mask);
    }
    case NIR_OP_IBITFIELD_EXTRACT:
        return extract_signed(b, x[0], x[1], x[2]);
    case NIR_OP_BITFIELD_INSERT:
        return insert(b, x[0], x[1], x[2], x[3]);
    case NIR_OP_BITFIELD_REVERSE:
        return reverse(b, x[0]);
    case NIR_OP_BIT_COUNT:
        return count_bits(b, x[0]);
    case NIR_OP_FIND_LSB:
        return highest_bit(b, nir_iand(b, x[0], nir_ineg(b, x[0])));
    case NIR_OP_UFIND_MSB:
        return highest_bit(b, x[0]);
    case NIR_OP_IFIND_MSB:
        return highest_bit(b, nir_ixor(b, x[0], sign_mask(b, x[0])));
    default:
        return NULL;
    }
}

static bool lower_bit_operation(nir_builder *b, nir_instr *instr, UNUSED void *data)
{
    nir_value *result = emit_operation(b, instr->op, instr->sources);
    if (result)
        nir_replace_instr(instr, &result);
    return result;
}

bool nir_lower_bit_operations(nir_shader *shader)
{
    return nir_visit_instrs(shader, lower_bit_operation, NULL);
}
