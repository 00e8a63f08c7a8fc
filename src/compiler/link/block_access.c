/* Turns the accesses of uniform blocks, storage blocks and shared variables into loads and stores at byte offsets. */
#include "compiler/link/blocks.h"

#define WORD_BYTES 4

/* Where a deref leads: bytes into the block that the selector picks, and the type that is there. */
typedef struct memory_place {
    pending_address address;
    const shader_type *type;
} memory_place;

void link_lay_out_shared_memory(link_stage *stage)
{
    uint64_t size = 0;
    nir_foreach_variable (variable, &stage->shader->variables) {
        if (variable->mode != NIR_MODE_SHARED)
            continue;
        shared_variable *shared = ARENA_NEW(&stage->linker->scratch, shared_variable);
        shared->layout = type_with_layout(&stage->shader->types, variable->type, PACKING_STD430, false);
        /* No access needs more than a word's alignment. */
        shared->offset = size;
        size += ALIGN_UP((uint64_t)type_explicit_size(shared->layout), WORD_BYTES);
        stage->roles[variable->index].shared = shared;
    }
    link_check_stage_limit(stage, size, stage->linker->options->max_shared_size, "bytes of shared variables");
    stage->shader->shared_size = size;
}

/* A boolean takes a word. */
static unsigned stored_bits(unsigned bits)
{
    return bits == 1 ? 32 : bits;
}

/* The bytes between the elements of an array, the columns of a matrix or the components of a vector. */
static uint32_t step_stride(const shader_type *type)
{
    uint32_t scalar_size = stored_bits(type_bits(type)) / 8;
    if (type_is_matrix(type) && type->row_major)
        return scalar_size;
    return type->explicit_stride ? type->explicit_stride : scalar_size;
}

static memory_place find_place(link_stage *stage, nir_builder *b, const nir_value *deref, const shader_type *layout)
{
    memory_place place = {.address.selector = nir_imm_int(b, 0), .type = layout};
    deref_path path = deref_path_of(&stage->linker->scratch, deref);
    array_foreach (item, &path) {
        const nir_instr *step = *item;
        const shader_type *parent = deref_parent_type(step);
        if (step->op == NIR_OP_DEREF_FIELD) {
            place.address.first += place.type->fields[step->deref.field].offset;
            place.type = place.type->fields[step->deref.field].type;
        } else if (type_without_arrays(parent)->base == TYPE_BLOCK) {
            nir_value *scaled = nir_imul(b, place.address.selector, nir_imm_int(b, parent->length));
            place.address.selector = nir_iadd(b, scaled, step->sources[1]);
        } else {
            pending_address_add(b, &place.address, step, step_stride(place.type));
            place.type = type_indexed(&stage->shader->types, place.type);
        }
    }
    return place;
}

static nir_value *offset_of(nir_builder *b, const pending_address *address, uint32_t extra_bytes)
{
    nir_value *offset = nir_imm_int(b, address->first + extra_bytes);
    return address->index ? nir_iadd(b, address->index, offset) : offset;
}

static const pending_region *block_region(link_stage *stage, program_block *block, pending_placer *place)
{
    pending_region **region = &block->regions[stage->stage];
    if (!*region) {
        *region = pending_region_create(stage, block->count, place, block);
        (*region)->tracks_selector = true;
    }
    return *region;
}

/* In a buffer, any value but zero is true. */
static nir_value *from_stored_form(nir_builder *b, nir_value *value, unsigned bits)
{
    return bits == 1 ? nir_ine(b, value, nir_imm_int(b, 0)) : value;
}

/* Constant buffers cannot be indexed, so a variable index selects among all the blocks of the array. */
static nir_value *place_block_load(nir_builder *b, const pending_region *region, const pending_address *address,
                                   unsigned bits)
{
    const program_block *block = region->owner;
    nir_value *offset = offset_of(b, address, 0);
    bool is_constant = nir_is_constant(address->selector);
    nir_value *value = nir_imm(b, 0, stored_bits(bits));
    for (uint32_t i = 0; i < block->count; i++) {
        if (is_constant && nir_constant_uint(address->selector) != i)
            continue;
        nir_value *loaded = nir_load_constant(b, offset, block->buffers[region->stage->stage][i], stored_bits(bits));
        value = is_constant ? loaded : nir_select(b, nir_ieq(b, address->selector, nir_imm_int(b, i)), loaded, value);
    }
    return from_stored_form(b, value, bits);
}

bool link_lower_block_load(link_stage *stage, nir_builder *b, nir_instr *load)
{
    program_block *block = stage->roles[load->sources[0]->instr->deref.variable->index].block;
    memory_place place = find_place(stage, b, load->sources[0], block->layout);
    pending_replace_load(b, load, block_region(stage, block, place_block_load), place.address, step_stride(place.type));
    return true;
}

/* A variable index makes the stage use all the blocks of the array, so their buffers are consecutive. */
static nir_value *place_buffer_index(nir_builder *b, const pending_region *region, const pending_address *address,
                                     unsigned bits UNUSED)
{
    const program_block *block = region->owner;
    const uint8_t *buffers = block->buffers[region->stage->stage];
    if (!nir_is_constant(address->selector)) {
        nir_value *element = nir_umin(b, address->selector, nir_imm_int(b, block->count - 1));
        return nir_iadd(b, element, nir_imm_int(b, buffers[0]));
    }
    if (nir_constant_uint(address->selector) >= block->count)
        link_error(region->stage->linker, "the %s shader uses a storage block beyond the end of the array `%s'",
                   region->stage->name, link_variable_name(&block->declaration));
    return nir_imm_int(b, buffers[nir_constant_uint(address->selector)]);
}

static nir_value *load_scalar(nir_builder *b, nir_value *buffer, const pending_address *address, uint32_t first,
                              unsigned bits)
{
    if (stored_bits(bits) < 32)
        return nir_load_narrow_storage(b, buffer, offset_of(b, address, first), bits);
    nir_value *word = nir_load_storage(b, buffer, offset_of(b, address, first));
    if (bits == 64)
        return nir_pack_64(b, word, nir_load_storage(b, buffer, offset_of(b, address, first + WORD_BYTES)));
    return from_stored_form(b, word, bits);
}

static void lower_load(nir_builder *b, nir_instr *load, nir_value *buffer, const memory_place *place)
{
    nir_value *components[NIR_MAX_COMPONENTS];
    for (unsigned i = 0; i < load->result_count; i++)
        components[i] = load_scalar(b, buffer, &place->address, i * step_stride(place->type), load->results[i].bits);
    nir_replace_instr(load, components);
}

static void store_scalar(nir_builder *b, nir_value *buffer, const pending_address *address, uint32_t first,
                         nir_value *value)
{
    nir_value *offset = offset_of(b, address, first);
    if (value->bits == 64) {
        nir_store_storage(b, buffer, offset, nir_unpack_64_low(b, value));
        offset = offset_of(b, address, first + WORD_BYTES);
        nir_store_storage(b, buffer, offset, nir_unpack_64_high(b, value));
    } else if (stored_bits(value->bits) < 32) {
        nir_store_narrow_storage(b, buffer, offset, value);
    } else {
        nir_store_storage(b, buffer, offset, value->bits == 1 ? nir_b2i(b, value, 32) : value);
    }
}

static void lower_store(nir_builder *b, nir_instr *store, nir_value *buffer, const memory_place *place)
{
    nir_value *const *next = &store->sources[1];
    bits_foreach (component, store->immediates[0])
        store_scalar(b, buffer, &place->address, component * step_stride(place->type), *next++);
    nir_instr_remove(store);
}

/* GL 4.6, 7.8. */
static nir_value *array_length(nir_builder *b, nir_value *buffer, const memory_place *place)
{
    nir_value *offset = offset_of(b, &place->address, 0);
    nir_value *end = nir_umax(b, nir_storage_size(b, buffer), offset);
    return nir_udiv(b, nir_isub(b, end, offset), nir_imm_int(b, step_stride(place->type)));
}

bool link_lower_memory_access(link_stage *stage, nir_builder *b, nir_instr *access)
{
    const nir_variable *variable = access->sources[0]->instr->deref.variable;
    variable_role role = stage->roles[variable->index];
    memory_place place =
        find_place(stage, b, access->sources[0], role.block ? role.block->layout : role.shared->layout);
    nir_value *buffer;
    if (role.block) {
        pending_address choice = {.selector = place.address.selector};
        buffer = pending_load(b, block_region(stage, role.block, place_buffer_index), &choice);
    } else {
        buffer = nir_imm(b, NIR_SHARED_MEMORY, 32);
        place.address.first += role.shared->offset;
    }

    if (access->op == NIR_OP_STORE_DEREF) {
        lower_store(b, access, buffer, &place);
    } else if (access->op == NIR_OP_DEREF_ATOMIC) {
        nir_value *old = nir_storage_atomic(b, buffer, offset_of(b, &place.address, 0), access->sources[1],
                                            access->sources[2], access->immediates[0]);
        nir_replace_instr(access, &old);
    } else if (access->op == NIR_OP_DEREF_ARRAY_LENGTH) {
        nir_value *length = array_length(b, buffer, &place);
        nir_replace_instr(access, &length);
    } else {
        lower_load(b, access, buffer, &place);
    }
    return true;
}
