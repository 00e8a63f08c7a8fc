/*
 * Finds the unit that a texture or image instruction means. Where a shader indexes an array of units, the code is built
 * once for each distinct key among them, and runs once for each distinct index among the lanes.
 */
#include "drivers/cpu/shader/texture.h"

#define MAX_RESULTS 4

typedef struct unit_array {
    const texture_lookup *lookup;
    /* From the array's first unit on. */
    const sampler_key *keys;
    /* Equal in all lanes. */
    nir_value *index;
} unit_array;

nir_value *texture_member(const texture_lookup *lookup, size_t member_offset)
{
    return emit_load(lookup->b, lookup->textures, lookup->slot_offset, lookup->displacement + member_offset,
                     sizeof(uint32_t));
}

nir_value *texture_pointer(const texture_lookup *lookup, size_t member_offset)
{
    return nir_load_address(lookup->b, lookup->textures, lookup->slot_offset, lookup->displacement + member_offset);
}

static void emit_for_key(texture_lookup lookup, const sampler_key *key, nir_value *slot_offset,
                         nir_value *results[MAX_RESULTS])
{
    lookup.key = key;
    lookup.slot_offset = slot_offset;
    nir_value *zero = nir_imm_int(lookup.b, 0);
    for (unsigned i = 0; i < MAX_RESULTS; i++)
        results[i] = zero;
    (lookup.op == NIR_OP_TEX ? emit_texture_work : emit_image_work)(&lookup, results);
}

/* `units` has a bit for each index that is still possible. The depth of recursion is at most their number. */
static void emit_for_units(const unit_array *array, uint32_t units, nir_value *results[MAX_RESULTS])
{
    nir_builder *b = array->lookup->b;
    unsigned first = __builtin_ctz(units);
    uint32_t alike = 0;
    bits_foreach (unit, units)
        alike |= memcmp(&array->keys[unit], &array->keys[first], sizeof(sampler_key)) == 0 ? BIT(unit) : 0;

    nir_value *zero = nir_imm_int(b, 0);
    nir_value *is_alike = nir_ine(b, emit_iand_imm(b, nir_ushr(b, nir_imm_int(b, alike), array->index), 1), zero);
    /* Loads may be moved out of the branch, so even there they must see a unit of this key. */
    nir_value *index = nir_select(b, is_alike, array->index, nir_imm_int(b, first));
    nir_instr *branch = alike != units ? nir_push_if(b, is_alike) : NULL;
    emit_for_key(*array->lookup, &array->keys[first], emit_imul_imm(b, index, sizeof(kernel_texture)), results);
    if (!branch)
        return;

    nir_yield(b, results, MAX_RESULTS);
    nir_push_else(b, branch);
    emit_for_units(array, units & ~alike, results);
    nir_yield(b, results, MAX_RESULTS);
    nir_pop_if(b, branch);
    for (unsigned i = 0; i < MAX_RESULTS; i++)
        results[i] = &branch->results[i];
}

static void emit_for_each_index(unit_array *array, nir_value *results[MAX_RESULTS])
{
    nir_builder *b = array->lookup->b;
    unsigned count = array->lookup->info.unit_count;
    nir_value *index = nir_umin(b, array->lookup->args.unit_offset, nir_imm_int(b, count - 1));
    nir_instr *loop = nir_push_loop(b, NULL, 0);
    array->index = nir_read_first_lane(b, index);
    nir_instr *branch = nir_push_if(b, nir_ieq(b, index, array->index));
    emit_for_units(array, low_bits(count), results);
    nir_break(b, results, MAX_RESULTS);
    nir_pop_if(b, branch);
    nir_pop_loop(b, loop);
    for (unsigned i = 0; i < MAX_RESULTS; i++)
        results[i] = &loop->results[i];
}

void emit_unit_lookup(texture_lookup *lookup, const sampler_key *keys, nir_value *results[4])
{
    sampler_shape shape = lookup->info.shape;
    lookup->dimensions = shape.dim == SAMPLER_DIM_CUBE ? 2 : sampler_axis_count(shape);
    if (lookup->args.unit_offset && lookup->info.unit_count > 1)
        emit_for_each_index(&(unit_array){.lookup = lookup, .keys = keys}, results);
    else
        emit_for_key(*lookup, keys, nir_imm_int(lookup->b, 0), results);
}

static nir_value *widen(nir_builder *b, nir_value *value, type_base kind)
{
    if (!value || value->bits == 32)
        return value;
    return kind == TYPE_FLOAT ? nir_f2f(b, value, 32)
           : kind == TYPE_INT ? nir_i2i(b, value, 32)
                              : nir_u2u(b, value, 32);
}

void replace_with_lookup(texture_lookup lookup, nir_instr *instr, const sampler_key *keys, unsigned slot)
{
    nir_builder *b = lookup.b;
    sampler_shape shape = instr->tex.shape;
    lookup.textures = nir_kernel_argument(b, KERNEL_RESOURCES);
    lookup.displacement = offsetof(kernel_resources, textures) + slot * sizeof(kernel_texture);
    lookup.op = instr->op;
    lookup.info = instr->tex;
    lookup.args = nir_tex_sources(instr);
    for (unsigned i = 0; i < ARRAY_SIZE(lookup.args.data); i++)
        lookup.args.data[i] = widen(b, lookup.args.data[i], shape.result);

    nir_value *results[MAX_RESULTS];
    if (lookup.args.handle)
        emit_handle_lookup(&lookup, results);
    else
        emit_unit_lookup(&lookup, &keys[slot], results);

    for (unsigned i = 0; i < instr->result_count; i++) {
        if (instr->results[i].bits == 16)
            results[i] = shape.result == TYPE_FLOAT ? nir_f2f(b, results[i], 16) : nir_u2u(b, results[i], 16);
    }
    nir_replace_instr(instr, results);
}
