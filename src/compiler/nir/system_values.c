/* The system values that follow from others (GLSL 4.60, 7.1.6, and ARB_shader_ballot), so that no driver needs them. */
#include "compiler/nir/nir_builder.h"

_Static_assert(SYSTEM_VALUE_COUNT <= 32, "nir_usage has a bit for each system value");

static nir_value *workgroup_size(nir_builder *b, unsigned axis)
{
    if (b->shader->layout.has_variable_local_size)
        return nir_load_system_value(b, SYSTEM_WORKGROUP_SIZE, axis);
    return nir_imm_int(b, b->shader->layout.local_size[axis]);
}

static nir_value *global_invocation_id(nir_builder *b, unsigned axis)
{
    nir_value *workgroup = nir_load_system_value(b, SYSTEM_WORKGROUP_ID, axis);
    nir_value *first = nir_imul(b, workgroup, workgroup_size(b, axis));
    return nir_iadd(b, first, nir_load_system_value(b, SYSTEM_LOCAL_INVOCATION_ID, axis));
}

static nir_value *local_invocation_index(nir_builder *b)
{
    nir_value *index = nir_imm_int(b, 0);
    for (unsigned axis = 3; axis--;) {
        index = nir_imul(b, index, workgroup_size(b, axis));
        index = nir_iadd(b, index, nir_load_system_value(b, SYSTEM_LOCAL_INVOCATION_ID, axis));
    }
    return index;
}

static nir_value *subgroup_count(nir_builder *b)
{
    nir_value *invocations = workgroup_size(b, 0);
    for (unsigned axis = 1; axis < 3; axis++)
        invocations = nir_imul(b, invocations, workgroup_size(b, axis));
    nir_value *one = nir_imm_int(b, 1);
    nir_value *last = nir_isub(b, invocations, one);
    return nir_iadd(b, nir_udiv(b, last, nir_load_system_value(b, SYSTEM_SUBGROUP_SIZE, 0)), one);
}

/* A subgroup fits the lowest component. */
static nir_value *subgroup_mask(nir_builder *b, system_value mask)
{
    nir_value *one = nir_imm_int(b, 1);
    nir_value *own = nir_ishl(b, one, nir_load_system_value(b, SYSTEM_SUBGROUP_INVOCATION, 0));
    if (mask == SYSTEM_SUBGROUP_EQ_MASK)
        return own;
    nir_value *below = nir_isub(b, own, one);
    if (mask == SYSTEM_SUBGROUP_LE_MASK || mask == SYSTEM_SUBGROUP_GT_MASK)
        below = nir_ior(b, below, own);
    if (mask == SYSTEM_SUBGROUP_LE_MASK || mask == SYSTEM_SUBGROUP_LT_MASK)
        return below;
    nir_value *size = nir_load_system_value(b, SYSTEM_SUBGROUP_SIZE, 0);
    nir_value *spare_bits = nir_isub(b, nir_imm_int(b, 32), size);
    return nir_ixor(b, nir_ushr(b, nir_imm_int(b, -1), spare_bits), below);
}

static nir_value *read_word(nir_builder *b, system_value value, unsigned component)
{
    if (value >= SYSTEM_SUBGROUP_EQ_MASK && value <= SYSTEM_SUBGROUP_LT_MASK)
        return component ? nir_imm_int(b, 0) : subgroup_mask(b, value);
    switch (value) {
    case SYSTEM_WORKGROUP_SIZE:
        return workgroup_size(b, component);
    case SYSTEM_GLOBAL_INVOCATION_ID:
        return global_invocation_id(b, component);
    case SYSTEM_LOCAL_INVOCATION_INDEX:
        return local_invocation_index(b);
    case SYSTEM_SUBGROUP_COUNT:
        return subgroup_count(b);
    default:
        return nir_load_system_value(b, value, component);
    }
}

nir_value *nir_read_system_value(nir_builder *b, system_value value, unsigned component, unsigned bits)
{
    if (bits != 64)
        return read_word(b, value, component);
    nir_value *low = read_word(b, value, 2 * component);
    return nir_pack_64(b, low, read_word(b, value, 2 * component + 1));
}
